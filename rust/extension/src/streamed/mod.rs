//! Streams and draws `StreamedMesh` instances. Everything here but `gpu` runs on the main thread.

mod batch;
mod catalogue;
mod cpu;
mod driver;
mod gpu;
mod lag;
mod lens;
mod materials;
mod member;
mod nodes;
mod placer;
mod proxies;
mod rewrite;
mod rig;
mod server;
mod stage;
mod system;
mod terrain;
mod views;

pub use proxies::ProxyFeed;
pub use rig::Rig;
