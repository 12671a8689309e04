//! The material for each opacity, Strata's or the user's, and those that blocks have of their own.

use godot::classes::{BaseMaterial3D, Material, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;
use strata_voxel::BlockTable;

use super::adaptation::{PAGES_UNIFORM, adapted, obstacle, shader_of};
use super::block_textures::BlockTextures;
use super::mirror::{DrawnShader, LIGHT_UNIFORM, Mirror};
use crate::errors::Report;

const SHADERS: [&str; 3] = [
    "res://addons/strata/shaders/opaque.gdshader",
    "res://addons/strata/shaders/cutout.gdshader",
    "res://addons/strata/shaders/translucent.gdshader",
];
const PROPERTIES: [&str; 3] =
    ["material_override", "cutout_material_override", "translucent_material_override"];

/// The user's material for each drawn opacity.
#[derive(Clone, PartialEq)]
pub struct Overrides(pub [Option<Gd<Material>>; 3]);

impl Overrides {
    fn usable(&self, opacity: usize) -> Result<Option<Gd<Material>>, String> {
        self.0[opacity].clone().map(|material| usable(material, PROPERTIES[opacity])).transpose()
    }

    pub fn mistakes(&self) -> Vec<String> {
        (0..PROPERTIES.len())
            .filter_map(|opacity| self.usable(opacity).err())
            .map(|mistake| format!("{mistake}."))
            .collect()
    }
}

/// Copies, so that terrains with different libraries can share a material.
pub struct Materials(Vec<Mirror>);

impl Materials {
    /// Numbered as the block table numbers them.
    pub fn new(overrides: &Overrides, blocks: &BlockTable) -> Self {
        let shared = (0..SHADERS.len()).map(|opacity| {
            overrides
                .usable(opacity)
                .report("VoxelTerrain")
                .flatten()
                .unwrap_or_else(|| built_in(SHADERS[opacity]))
        });
        let own = blocks.own_materials().iter().map(|&id| {
            let material = Gd::try_from_instance_id(InstanceId::from_i64(id)).ok();
            let usable =
                material.and_then(|material| usable(material, "a block's material").report("VoxelTerrain"));
            usable.unwrap_or_else(|| built_in(SHADERS[1]))
        });
        let mut materials = Self(shared.chain(own).map(Mirror::new).collect());
        materials.follow_sources();
        materials
    }

    /// Invalid for the quads of an earlier library, which are about to go.
    pub fn rid(&self, material: u16) -> Rid {
        self.0.get(usize::from(material)).map_or(Rid::Invalid, |mirror| mirror.rid)
    }

    pub fn drawn_shader(&self, material: u16) -> DrawnShader {
        self.0[usize::from(material)].drawn.clone()
    }

    /// The linear colour of block light, and the minimum light.
    pub fn set_light(&self, light: Vector4) {
        for mirror in &self.0 {
            RenderingServer::singleton().material_set_param(mirror.rid, LIGHT_UNIFORM, &light.to_variant());
        }
    }

    pub fn follow_sources(&mut self) {
        for mirror in self.0.iter_mut().filter(|mirror| !is_standard(&mirror.source)) {
            follow(mirror, shader_of(&mirror.source).map_or(Rid::Invalid, |shader| shader.get_rid()));
        }
    }

    /// Those whose shaders the caller must find, and give to [`Self::follow_standard`].
    pub fn standard_sources(&self) -> Vec<Gd<Material>> {
        self.0.iter().map(|mirror| &mirror.source).filter(|source| is_standard(source)).cloned().collect()
    }

    pub fn follow_standard(&mut self, source: &Gd<Material>, shader: Rid) {
        self.0.iter_mut().filter(|mirror| mirror.source == *source).for_each(|mirror| follow(mirror, shader));
    }

    pub fn bind(&self, pages: Rid, blocks: &BlockTextures) {
        for (uniform, texture) in blocks.uniforms().into_iter().chain([(PAGES_UNIFORM, pages)]) {
            self.0.iter().for_each(|mirror| mirror.set_texture(uniform, texture));
        }
    }
}

fn follow(mirror: &mut Mirror, shader: Rid) {
    mirror.follow_shader(shader, |code| adapted(&code.to_string()));
    mirror.copy_parameters();
}

fn built_in(path: &str) -> Gd<Material> {
    let mut material = ShaderMaterial::new_gd();
    let shader = try_load::<Shader>(path)
        .map_err(|_| format!("{path} is missing; the addon must lie in res://addons/strata"));
    material.set_shader(shader.report("VoxelTerrain").as_ref());
    material.upcast()
}

fn usable(material: Gd<Material>, property: &str) -> Result<Gd<Material>, String> {
    let code = shader_of(&material).map(|shader| shader.get_code().to_string()).unwrap_or_default();
    match obstacle(&code).filter(|_| !is_standard(&material)) {
        Some(obstacle) => Err(format!("{property} is ignored, since {obstacle}")),
        None => Ok(material),
    }
}

fn is_standard(material: &Gd<Material>) -> bool {
    material.is_dynamic_class_of::<BaseMaterial3D>()
}
