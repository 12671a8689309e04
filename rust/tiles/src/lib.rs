//! Fetches, caches and unpacks map tiles, and decodes those that hold elevation.
//!
//! A [`Source`] reads local tiles on the thread that polls it, and remote ones on threads of its own.

mod archive;
mod error;
mod files;
mod heights;
mod info;
mod key;
mod local;
mod location;
mod options;
mod payload;
mod remote;
mod source;
mod template;
mod tilejson;

pub use bytes::Bytes;
pub use error::TileError;
pub use files::{Files, Part, SystemFiles};
pub use heights::{Encoding, Heights, MAX_IMAGE_SIDE, decode_heights};
pub use info::Info;
pub use key::TileKey;
pub use location::{Location, public_name};
pub use options::Options;
pub use payload::MAX_TILE_BYTES;
pub use source::Source;
