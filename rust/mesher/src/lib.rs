//! Turns voxels into packed quads for drawing, and into boxes for physics.

mod colliders;
mod greedy;
mod neighbourhood;
mod occlusion;
mod quad;
mod section;

pub use colliders::collider_boxes;
pub use neighbourhood::Neighbourhood;
pub use quad::{Quad, Rectangle};
pub use section::{DRAWN_OPACITIES, SectionMesh, mesh_section};
