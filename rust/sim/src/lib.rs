//! What moves by itself among voxels. It works on anything that is made of sections, and knows of no world.

mod flow;
mod paths;
mod standing;

pub use flow::Flow;
pub use paths::{Agent, NoPath, Waypoint};
pub use standing::{ground_under, is_safe_spot, safe_spots};
