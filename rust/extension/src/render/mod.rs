//! Draws terrain pages through the `RenderingServer`. Streamed meshes share the page texture and the mirror.

mod adaptation;
mod block_textures;
mod far_tiles;
mod inspection;
mod materials;
mod mirror;
mod model_texture;
mod occluders;
mod page_list;
mod page_store;
mod page_texture;
mod region;
mod renderer;
pub mod shader_text;

pub use adaptation::draws_only_terrain;
pub use inspection::inspect_shaders;
pub use materials::Overrides;
pub use mirror::Mirror;
pub use occluders::{OccluderLayer, OccluderTerrain};
pub use page_store::{PageStore, quad_indices};
pub use page_texture::{PageTexture, add_placeholder_surface};
pub use renderer::{DrawSettings, Renderer};
