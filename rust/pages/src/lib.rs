//! The fixed pool that streamed geometry lives in.

mod pool;

pub use pool::{Page, PagePool};
