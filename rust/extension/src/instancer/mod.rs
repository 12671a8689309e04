//! Scatters meshes and scenes on a terrain's surface.

mod batch;
mod footing;
mod item;
mod layer;
mod node;
mod placing;
mod spawned;
