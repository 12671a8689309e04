use godot::prelude::*;
use strata_pages::PAGE_BYTES;

use super::gpu;
use super::system::SYSTEM;
use crate::project_settings::MESH_POOL_MIB;

/// Streams every `StreamedMesh` through one pool of video memory.
#[derive(GodotClass)]
#[class(init, singleton)]
pub struct StreamedMeshServer {
    /// Leaves out pages that other streamed meshes hide. It changes no pixel.
    #[var]
    #[init(val = true)]
    pub occlusion_culling: bool,
    base: Base<Object>,
}

#[godot_api]
impl StreamedMeshServer {
    #[func]
    fn get_statistics(&self) -> VarDictionary {
        let figures = SYSTEM.with(|system| match system.try_borrow().as_deref() {
            Ok(Some(system)) => [
                system.streamer.capacity() * PAGE_BYTES,
                system.streamer.resident_pages() * PAGE_BYTES,
                system.pending_pages(),
                system.visible_triangles,
                system.overflows,
            ],
            _ => [MESH_POOL_MIB.get() << 20, 0, 0, 0, 0],
        });
        let names = ["pool_bytes", "resident_bytes", "pending_pages", "visible_triangles", "list_overflows"];
        names
            .into_iter()
            .zip(figures)
            .map(|(name, figure)| (name.to_variant(), (figure as i64).to_variant()))
            .collect()
    }

    /// A method, because the device may hold a callable past the end of this library.
    #[func(gd_self)]
    fn _on_feedback(_this: Gd<Self>, bytes: PackedByteArray, request: i64) {
        gpu::deliver_feedback(request, bytes.as_slice());
    }
}
