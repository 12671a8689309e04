//! What moves by itself among voxels. It works on anything that is made of sections, and knows of no world.

mod flow;

pub use flow::Flow;
