//! A `MultiMesh` whose instances are mesh pages, in a scenario.

use godot::classes::RenderingServer;
use godot::classes::rendering_server::{MultimeshTransformFormat, PrimitiveType, ShadowCastingSetting};
use godot::prelude::*;
use strata_pages::PAGE_VERTICES;

use crate::render::add_placeholder_surface;

/// Shadows have a list of their own, or casters off screen would be lost.
#[derive(Clone, Copy, PartialEq)]
pub enum List {
    Visible,
    Shadow,
}

impl List {
    pub const BOTH: [Self; 2] = [Self::Visible, Self::Shadow];
}

pub struct Batch {
    pub multimesh: Rid,
    pub list: List,
    /// In pages.
    pub capacity: usize,
    /// One for each material.
    pub surfaces: usize,
    mesh: Rid,
    instance: Rid,
}

impl Batch {
    pub fn new(scenario: Rid, list: List, surfaces: usize, capacity: usize, is_indirect: bool) -> Self {
        let mut server = RenderingServer::singleton();
        let (mesh, multimesh) = (server.mesh_create(), server.multimesh_create());
        // One vertex more than a page has, for mirrored instances.
        let vertices: PackedVector3Array = vec![Vector3::ZERO; PAGE_VERTICES + 1].into();
        (0..surfaces)
            .for_each(|_| add_placeholder_surface(mesh, PrimitiveType::TRIANGLE_STRIP, &vertices, None));
        let allocation = server.multimesh_allocate_data_ex(
            multimesh,
            capacity as i32,
            MultimeshTransformFormat::TRANSFORM_3D,
        );
        allocation.custom_data_format(true).use_indirect(is_indirect).done();
        // After the allocation, because this makes the buffer of draw commands.
        server.multimesh_set_mesh(multimesh, mesh);
        server.multimesh_set_custom_aabb(multimesh, Aabb::new(Vector3::ZERO, Vector3::ONE));
        let instance = server.instance_create2(multimesh, scenario);
        let shadows =
            if list == List::Shadow { ShadowCastingSetting::SHADOWS_ONLY } else { ShadowCastingSetting::OFF };
        server.instance_geometry_set_cast_shadows_setting(instance, shadows);
        Self { multimesh, list, capacity, surfaces, mesh, instance }
    }

    pub fn set_materials(&self, materials: &[Rid]) {
        for surface in 0..self.surfaces {
            let material = materials.get(surface).copied().unwrap_or(Rid::Invalid);
            RenderingServer::singleton().mesh_surface_set_material(self.mesh, surface as i32, material);
        }
    }

    /// Also makes the engine redraw the shadows that the batch is in.
    pub fn set_bounds(&self, bounds: Aabb) {
        RenderingServer::singleton().instance_set_custom_aabb(self.instance, bounds);
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        [self.instance, self.multimesh, self.mesh]
            .into_iter()
            .for_each(|rid| RenderingServer::singleton().free_rid(rid));
    }
}
