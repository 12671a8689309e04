//! What villages and dungeons are built with.

mod builder;
mod palette;

pub(crate) use builder::Builder;
pub(crate) use palette::Palette;
pub use palette::Roles;
