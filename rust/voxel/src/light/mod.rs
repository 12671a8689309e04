//! Sky light and block light.
//!
//! Light loses a level with each step, so that of a section follows from the 26 sections around it and from how far
//! the open sky reaches down in their columns. It is worked out when it is needed and never stored.

mod field;
mod sky;
mod spread;

pub use field::{Light, LightLevel};
pub use sky::SkyHeights;

/// The most steps that light takes.
pub const LIGHT_REACH: i32 = 14;

const BRIGHTEST: u8 = 15;
/// A section's side with one voxel beyond each end, which smooth light needs.
const PADDED_SIDE: usize = 18;

/// One bit for each voxel of a padded section, as [`crate::Padded::rows`] gives them.
type Rows = [u32; PADDED_SIDE * PADDED_SIDE];

const NO_ROWS: Rows = [0; PADDED_SIDE * PADDED_SIDE];
const WHOLE_ROW: u32 = (1 << PADDED_SIDE) - 1;
