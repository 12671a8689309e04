//! The meshes of one item in a few columns: one `MultiMesh`, and no node.

use glam::Affine3A;
use godot::classes::rendering_server::{MultimeshTransformFormat, ShadowCastingSetting};
use godot::classes::{Material, Mesh, RenderingServer};
use godot::prelude::*;
use strata_voxel::VoxelPos;

use super::placing::Instance;
use crate::terrain::Placement;

pub struct Look {
    pub mesh: Gd<Mesh>,
    pub material: Option<Gd<Material>>,
    pub casts_shadows: bool,
    pub layers: u32,
}

/// Where and whether an instancer shows.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Stage {
    pub scenario: Option<Rid>,
    pub placement: Placement,
    pub origin: VoxelPos,
    pub is_visible: bool,
}

pub struct Batch {
    multimesh: Rid,
    instance: Rid,
    corner: VoxelPos,
    pub instances: Vec<Instance>,
}

impl Batch {
    pub fn new(look: &Look, corner: VoxelPos, instances: Vec<Instance>, stage: &Stage) -> Self {
        let mut server = RenderingServer::singleton();
        let (multimesh, instance) = (server.multimesh_create(), server.instance_create());
        server.multimesh_allocate_data(
            multimesh,
            instances.len() as i32,
            MultimeshTransformFormat::TRANSFORM_3D,
        );
        server.multimesh_set_mesh(multimesh, look.mesh.get_rid());
        let buffer: Vec<_> = instances.iter().map(|instance| rows(instance.pose_from(corner))).collect();
        server.multimesh_set_buffer(multimesh, &buffer.as_flattened().as_flattened().into());
        server.instance_set_base(instance, multimesh);
        let shadows = if look.casts_shadows { ShadowCastingSetting::ON } else { ShadowCastingSetting::OFF };
        server.instance_geometry_set_cast_shadows_setting(instance, shadows);
        server.instance_set_layer_mask(instance, look.layers);
        if let Some(material) = &look.material {
            server.instance_geometry_set_material_override(instance, material.get_rid());
        }
        let batch = Self { multimesh, instance, corner, instances };
        batch.follow(stage);
        batch
    }

    pub fn follow(&self, stage: &Stage) {
        let mut server = RenderingServer::singleton();
        server.instance_set_scenario(self.instance, stage.scenario.unwrap_or(Rid::Invalid));
        server.instance_set_transform(self.instance, stage.placement.transform_at(self.corner));
        server.instance_set_visible(self.instance, stage.is_visible);
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let mut server = RenderingServer::singleton();
        server.free_rid(self.instance);
        server.free_rid(self.multimesh);
    }
}

fn rows(pose: Affine3A) -> [[f32; 4]; 3] {
    [0, 1, 2].map(|row| pose.matrix3.row(row).extend(pose.translation[row]).into())
}

pub fn transform(pose: Affine3A) -> Transform3D {
    let [x, y, z, origin] = pose.to_cols_array_2d().map(Vector3::from_array);
    Transform3D::from_cols(x, y, z, origin)
}
