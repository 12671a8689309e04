//! The pages of 8 x 8 columns for one material: one `MultiMesh`, one draw call, and one box to cull.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use glam::IVec3;
use godot::classes::RenderingServer;
use godot::classes::rendering_server::{MultimeshTransformFormat, ShadowCastingSetting};
use godot::prelude::*;
use strata_pages::Page;
use strata_voxel::{ColumnPos, EDGE, SectionPos, VoxelPos};

use super::DrawSettings;
use super::page_store::{PageStore, QUADS_PER_PAGE};
use crate::convert::vector3;

const COLUMNS_SHIFT: i32 = 3;
const HALF_SIDE: i32 = 1 << (COLUMNS_SHIFT - 1);
/// A 3 x 4 transform, then the custom data.
type Instance = [f32; 16];

/// One section's quads for one material. Every page but the last is full.
pub struct Pages {
    pub pages: Vec<Page>,
    pub quads: usize,
}

pub struct Region {
    /// Ordered, so that the picture does not depend on which section came first.
    pub sections: BTreeMap<(ColumnPos, i32), Pages>,
    multimesh: Rid,
    instance: Rid,
    capacity: usize,
    /// The voxel at the instance's zero.
    corner: VoxelPos,
    /// Pages are drawn towards this section, if it is set.
    eye: Option<SectionPos>,
}

impl Region {
    /// One region lies around zero, so a small world is a single draw call.
    pub fn key(column: ColumnPos) -> ColumnPos {
        ColumnPos::new((column.x + HALF_SIDE) >> COLUMNS_SHIFT, (column.z + HALF_SIDE) >> COLUMNS_SHIFT)
    }

    pub fn new(first: SectionPos, mesh: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        let (multimesh, instance) = (server.multimesh_create(), server.instance_create());
        server.multimesh_set_mesh(multimesh, mesh);
        server.instance_set_base(instance, multimesh);
        // The engine sorts translucent regions by their zeros, so those are their middles and at a common height.
        server.instance_set_pivot_data(instance, 0.0, false);
        let middle: IVec3 = ((first.0 + HALF_SIDE) >> COLUMNS_SHIFT) << COLUMNS_SHIFT;
        let corner = SectionPos(middle.with_y((first.0.y + 32) & !63)).corner();
        Self { sections: BTreeMap::new(), multimesh, instance, capacity: 0, corner, eye: None }
    }

    pub fn configure(&self, settings: &DrawSettings, material: Rid) {
        let (mut server, instance) = (RenderingServer::singleton(), self.instance);
        let shadows =
            if settings.casts_shadows { ShadowCastingSetting::ON } else { ShadowCastingSetting::OFF };
        server.instance_set_scenario(instance, settings.scenario);
        server.instance_set_transform(instance, settings.placement.transform_at(self.corner));
        server.instance_set_visible(instance, settings.is_visible);
        server.instance_set_layer_mask(instance, settings.layers);
        server.instance_geometry_set_cast_shadows_setting(instance, shadows);
        server.instance_geometry_set_material_override(instance, material);
    }

    /// Returns whether the pages need another order for this eye.
    pub fn look_from(&mut self, eye: SectionPos) -> bool {
        let middle = self.corner.section().0;
        let nearest = SectionPos(eye.0.clamp(middle - HALF_SIDE, middle + HALF_SIDE).with_y(eye.0.y));
        self.eye.replace(nearest) != Some(nearest)
    }

    /// Hands the list of pages to the server.
    pub fn upload(&mut self, store: &PageStore) {
        let mut server = RenderingServer::singleton();
        let count: usize = self.sections.values().map(|section| section.pages.len()).sum();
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
        let (mut low, mut high) = (IVec3::MAX, IVec3::MIN);
        let mut sections: Vec<_> = self.sections.iter().collect();
        if let Some(eye) = self.eye {
            sections.sort_by_key(|&(&(column, y), _)| Reverse(column.section(y).0.manhattan_distance(eye.0)));
        }
        for (&(column, y), section) in sections {
            let offset = column.section(y).corner().0 - self.corner.0;
            (low, high) = (low.min(offset), high.max(offset + EDGE));
            let [x, y, z] = offset.as_vec3().to_array();
            for ((index, &page), instance) in section.pages.iter().enumerate().zip(&mut instances) {
                let [texel, row, layer] = store.texture.address(page);
                let quads = (section.quads - index * QUADS_PER_PAGE).min(QUADS_PER_PAGE) as f32;
                *instance = [1.0, 0.0, 0.0, x, 0.0, 1.0, 0.0, y, 0.0, 0.0, 1.0, z, texel, row, layer, quads];
            }
        }
        // Without a box of its own, the server would work one out from every instance. The margin is for shaders that sway.
        let bounds = Aabb::new(vector3(low.as_dvec3()), vector3((high - low).as_dvec3())).grow(1.0);
        server.multimesh_set_custom_aabb(self.multimesh, bounds);
        server.multimesh_set_buffer(self.multimesh, &buffer);
        server.multimesh_set_visible_instances(self.multimesh, count as i32);
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        [self.instance, self.multimesh]
            .into_iter()
            .for_each(|rid| RenderingServer::singleton().free_rid(rid));
    }
}
