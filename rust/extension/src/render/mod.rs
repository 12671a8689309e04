//! Draws terrain pages through the `RenderingServer`.

mod block_textures;
mod materials;
mod mirror;
mod page_store;
mod region;
mod renderer;

pub use materials::Overrides;
pub use renderer::{DrawSettings, Renderer};
