//! The terrain node, and what ties its world to a scene.

mod area;
mod camera;
mod colliders;
mod configuration;
mod far;
mod link;
mod node;
mod placement;
mod scene;
mod ticker;
mod viewer;

pub use link::TerrainLink;
pub use placement::Placement;
