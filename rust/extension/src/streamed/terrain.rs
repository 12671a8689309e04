//! The terrain that may hide streamed meshes in one frame.

use bytemuck::{Pod, Zeroable};
use glam::IVec3;
use godot::classes::RenderingServer;
use godot::prelude::*;
use strata_voxel::VoxelPos;

use super::rewrite;
use super::stage::{Appearance, InstanceRecord};
use crate::render::{OccluderLayer, OccluderTerrain, PageStore};

/// `Terrain` in `common.glsl`. One that hides nothing is in no render layer.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct TerrainRecord {
    instance: InstanceRecord,
    /// The voxel at the instance's zero.
    origin: IVec3,
    layers: u32,
}

/// What all terrains share.
pub struct TerrainPages {
    pub texture: Rid,
    pub pages_per_layer: u16,
    pub layers: Vec<OccluderLayer>,
}

impl TerrainPages {
    /// `None` if there is no terrain.
    pub fn current() -> Option<Self> {
        let store = PageStore::existing()?;
        let PageStore { texture, occluders, .. } = &*store.borrow();
        let layers = occluders.layers.clone();
        Some(Self { texture: texture.rid(), pages_per_layer: texture.pages_per_layer, layers })
    }
}

/// All terrains by their numbers, or none if none hides anything in this world.
pub fn terrains_in(scenario: Rid) -> Vec<TerrainRecord> {
    let Some(store) = PageStore::existing() else { return Vec::new() };
    let store = store.borrow();
    let terrains = &store.occluders.terrains;
    let record = |number| record_of(terrains.get(&number)?.as_ref()?, scenario);
    let numbers = terrains.keys().last().into_iter().flat_map(|&last| 0..=last);
    let records: Vec<_> = numbers.map(|number| record(number).unwrap_or(Zeroable::zeroed())).collect();
    if records.iter().any(|record| record.layers != 0) { records } else { Vec::new() }
}

fn record_of(terrain: &OccluderTerrain, scenario: Rid) -> Option<TerrainRecord> {
    let origin = terrain.placement.origin();
    let appearance = Appearance { is_shown: terrain.is_visible, casts_shadows: false, cull_margin: 0.0 };
    let instance = InstanceRecord::new(terrain.placement.transform_at(VoxelPos(origin)), 0, appearance);
    let hides = terrain.scenario == scenario && instance.is_shown() && terrain.shader.verdict(is_solid);
    hides.then_some(TerrainRecord { instance, origin, layers: terrain.layers })
}

/// A shader that did not compile has no uniforms, and draws no terrain.
fn is_solid(shader: Rid) -> bool {
    let server = RenderingServer::singleton();
    shader.is_valid()
        && !server.get_shader_parameter_list(shader).is_empty()
        && rewrite::Shader::parse(&server.shader_get_code(shader).to_string()).draws_solid_terrain()
}
