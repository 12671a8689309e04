//! Pages of one material that are drawn together: one `MultiMesh`, one draw call, and one box to cull.

use glam::IVec3;
use godot::classes::RenderingServer;
use godot::classes::rendering_server::{MultimeshTransformFormat, ShadowCastingSetting};
use godot::prelude::*;
use strata_pages::Page;
use strata_voxel::{VoxelBox, VoxelPos, WATER_MATERIAL};

use super::DrawSettings;
use super::page_store::{PageStore, QUADS_PER_PAGE};
use crate::convert::vector3;

/// A 3 x 4 transform, then the custom data.
type Instance = [f32; 16];

/// Quads that count from one corner. Every page but the last is full.
pub struct Pages {
    pub pages: Vec<Page>,
    pub quads: usize,
}

impl Pages {
    /// Each page, and how many quads it has.
    pub fn with_quads(&self) -> impl Iterator<Item = (Page, usize)> {
        let quads = |index: usize| (self.quads - index * QUADS_PER_PAGE).min(QUADS_PER_PAGE);
        self.pages.iter().enumerate().map(move |(index, &page)| (page, quads(index)))
    }
}

pub struct PageList {
    multimesh: Rid,
    instance: Rid,
    capacity: usize,
    /// The voxel at the instance's zero.
    pub corner: VoxelPos,
}

impl PageList {
    pub fn new(corner: VoxelPos, mesh: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        let (multimesh, instance) = (server.multimesh_create(), server.instance_create());
        server.multimesh_set_mesh(multimesh, mesh);
        server.instance_set_base(instance, multimesh);
        server.instance_set_pivot_data(instance, 0.0, false);
        Self { multimesh, instance, capacity: 0, corner }
    }

    /// `number` is that of the material in the block table.
    pub fn configure(&self, settings: &DrawSettings, number: u16, material: Rid, casts_shadows: bool) {
        let (mut server, instance) = (RenderingServer::singleton(), self.instance);
        let shadows = if casts_shadows { ShadowCastingSetting::ON } else { ShadowCastingSetting::OFF };
        server.instance_set_scenario(instance, settings.scenario);
        server.instance_set_transform(instance, settings.placement.transform_at(self.corner));
        server.instance_set_visible(instance, settings.is_visible);
        let own_layer = settings.water_layer.filter(|_| number == WATER_MATERIAL);
        server.instance_set_layer_mask(instance, own_layer.unwrap_or(settings.layers));
        server.instance_geometry_set_cast_shadows_setting(instance, shadows);
        server.instance_geometry_set_material_override(instance, material);
    }

    /// Hands the pages to the server, in this order. Offsets and bounds count from the corner.
    pub fn upload(&mut self, store: &PageStore, runs: &[(IVec3, &Pages)], bounds: VoxelBox) {
        let mut server = RenderingServer::singleton();
        let count: usize = runs.iter().map(|(_, run)| run.pages.len()).sum();
        if count > self.capacity || 4 * count < self.capacity {
            self.capacity = count + count / 2;
            let format = MultimeshTransformFormat::TRANSFORM_3D;
            server
                .multimesh_allocate_data_ex(self.multimesh, self.capacity as i32, format)
                .custom_data_format(true)
                .done();
        }
        let mut buffer = PackedFloat32Array::new();
        buffer.resize(self.capacity * size_of::<Instance>() / size_of::<f32>());
        let mut instances = bytemuck::cast_slice_mut::<_, Instance>(buffer.as_mut_slice()).iter_mut();
        for (offset, run) in runs {
            let [x, y, z] = offset.as_vec3().to_array();
            for ((page, quads), instance) in run.with_quads().zip(&mut instances) {
                let [texel, row, layer] = store.texture.address(page);
                let quads = quads as f32;
                *instance = [1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, y, 0.0, 0.0, 1.0, z, texel, row, layer, quads];
            }
        }
        // Without a box of its own, the server would work one out from every instance. The margin is for shaders that sway.
        let bounds = Aabb::new(vector3(bounds.min.as_dvec3()), vector3((bounds.max - bounds.min).as_dvec3()));
        server.multimesh_set_custom_aabb(self.multimesh, bounds.grow(1.0));
        server.multimesh_set_buffer(self.multimesh, &buffer);
        server.multimesh_set_visible_instances(self.multimesh, count as i32);
    }
}

impl Drop for PageList {
    fn drop(&mut self) {
        [self.instance, self.multimesh]
            .into_iter()
            .for_each(|rid| RenderingServer::singleton().free_rid(rid));
    }
}
