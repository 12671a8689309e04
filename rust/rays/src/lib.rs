//! The volume around the camera that shaders trace rays through.
//!
//! It is an index of what is drawn. Nearby, each voxel that has quads points at them in the terrain's pages. Beyond,
//! the same quads and those of the horizon are sampled into ever larger cells. `docs/architecture.md` specifies the
//! texels, and `ray_volume.gdshaderinc` reads them.

mod cell;
mod coarse;
mod exact;
mod memory;
mod proxies;
mod pyramid;
mod scenery;
mod volume;

pub use memory::{LAYER_COUNT, LAYER_TEXELS, LAYER_WIDTH, Texel};
pub use proxies::{Facet, Proxy};
pub use scenery::{QuadPage, Scenery};
pub use volume::{EXACT_COLUMNS, RayVolume};
