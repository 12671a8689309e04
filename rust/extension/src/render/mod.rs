//! Draws terrain pages through the `RenderingServer`. Streamed meshes share the page texture and the mirror.

mod adaptation;
mod block_textures;
mod far_tiles;
mod inspection;
mod layered_texture;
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

use godot::classes::DisplayServer;
use godot::obj::Singleton;

pub use adaptation::draws_only_terrain;
pub use inspection::inspect_shaders;
pub use layered_texture::LayeredTexture;
pub use materials::{EXTENT_UNIFORM, Overrides, WAVES_UNIFORM, WaterQuality};
pub use mirror::Mirror;
pub use occluders::{OccluderLayer, OccluderTerrain};
pub use page_store::{PageStore, quad_indices};
pub use page_texture::{PageTexture, add_placeholder_surface};
pub use renderer::{Changes, DrawSettings, Renderer};

pub fn is_headless() -> bool {
    DisplayServer::singleton().get_name() == "headless"
}
