//! The terrain node, and what ties its world to a scene.

mod area;
mod camera;
mod colliders;
mod configuration;
mod far;
mod followers;
mod link;
mod node;
mod placement;
mod role;
mod scene;
mod spot;
mod ticker;
mod viewer;
mod waits;

pub use camera::environment_of;
pub use link::TerrainLink;
pub use node::VoxelTerrain;
pub use placement::Placement;
pub use role::Role;
pub use waits::{Wait, Waiting, defer};
