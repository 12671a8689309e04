use godot::prelude::*;

use super::gpu;
use super::system::{PUBLISHED, SYSTEM, Statistics, System};
use crate::project_settings::MESH_POOL_MIB;

/// Streams every `StreamedMesh` through one pool of video memory.
#[derive(GodotClass)]
#[class(init, singleton)]
pub struct StreamedMeshServer {
    /// Leaves out pages that terrain or other streamed meshes hide. It changes no pixel.
    #[var]
    #[init(val = true)]
    pub occlusion_culling: bool,
    base: Base<Object>,
}

#[godot_api]
impl StreamedMeshServer {
    #[func]
    fn get_statistics(&self) -> VarDictionary {
        let current = SYSTEM.with(|system| system.try_borrow().ok()?.as_ref().map(System::statistics));
        let idle = || Statistics { pool_bytes: MESH_POOL_MIB.get() << 20, ..Statistics::default() };
        let figures = current.or(*PUBLISHED.lock()).unwrap_or_else(idle);
        vdict! {
            "pool_bytes" => figures.pool_bytes as i64,
            "resident_bytes" => figures.resident_bytes as i64,
            "pending_pages" => figures.pending_pages as i64,
            "visible_triangles" => figures.visible_triangles as i64,
            "list_overflows" => figures.list_overflows as i64,
        }
    }

    /// A method, because the device may hold a callable past the end of this library.
    #[func(gd_self)]
    fn _on_feedback(_this: Gd<Self>, bytes: PackedByteArray, request: i64) {
        gpu::deliver_feedback(request, bytes.as_slice());
    }
}
