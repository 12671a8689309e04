//! What villages and dungeons are built with.

mod builder;
mod palette;

pub(crate) use builder::Builder;
pub use palette::{Palette, Roles};
