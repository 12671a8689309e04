//! Turns voxels into packed quads for drawing, and into boxes for physics.

mod colliders;
mod cubes;
mod far_face;
mod greedy;
mod liquids;
mod models;
mod occlusion;
mod polygons;
mod quad;
mod section;
mod smooth_light;

pub use colliders::{COLLIDER_UNITS, collider_boxes};
pub use far_face::FarFace;
pub use quad::{Corner, Extent, Quad, QuadParts};
pub use section::{SectionMesh, mesh_section};
