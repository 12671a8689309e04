//! The material for each opacity, Strata's or the user's, and those that blocks have of their own.

use godot::classes::{Material, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;
use strata_voxel::BlockTable;

use super::block_textures::BlockTextures;
use super::mirror::Mirror;
use crate::errors::Report;

const SHADERS: [&str; 3] = [
    "res://addons/strata/shaders/opaque.gdshader",
    "res://addons/strata/shaders/cutout.gdshader",
    "res://addons/strata/shaders/translucent.gdshader",
];
const PROPERTIES: [&str; 3] =
    ["material_override", "cutout_material_override", "translucent_material_override"];
const PAGES_UNIFORM: &str = "strata_pages";

/// The user's material for each drawn opacity.
#[derive(Clone, PartialEq)]
pub struct Overrides(pub [Option<Gd<Material>>; 3]);

impl Overrides {
    fn usable(&self, opacity: usize) -> Result<Option<Gd<ShaderMaterial>>, String> {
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
        let mut materials = Self(shared.chain(own).map(|material| Mirror::new(material.upcast())).collect());
        materials.follow_sources();
        materials
    }

    /// Invalid for the quads of an earlier library, which are about to go.
    pub fn rid(&self, material: u16) -> Rid {
        self.0.get(usize::from(material)).map_or(Rid::Invalid, |mirror| mirror.rid)
    }

    /// The linear colour of block light, and the minimum light.
    pub fn set_light(&self, light: Vector4) {
        for mirror in &self.0 {
            RenderingServer::singleton().material_set_param(
                mirror.rid,
                "strata_terrain_light",
                &light.to_variant(),
            );
        }
    }

    pub fn follow_sources(&mut self) {
        for mirror in &mut self.0 {
            let shader = mirror.source.clone().cast::<ShaderMaterial>().get_shader();
            mirror.follow_shader(shader.map_or(Rid::Invalid, |shader| shader.get_rid()), |_| None);
            mirror.copy_parameters();
        }
    }

    pub fn bind(&self, pages: Rid, blocks: &BlockTextures) {
        for (uniform, texture) in blocks.uniforms().into_iter().chain([(PAGES_UNIFORM, pages)]) {
            self.0.iter().for_each(|mirror| mirror.set_texture(uniform, texture));
        }
    }
}

fn built_in(path: &str) -> Gd<ShaderMaterial> {
    let mut material = ShaderMaterial::new_gd();
    let shader = try_load::<Shader>(path)
        .map_err(|_| format!("{path} is missing; the addon must lie in res://addons/strata"));
    material.set_shader(shader.report("VoxelTerrain").as_ref());
    material
}

fn usable(material: Gd<Material>, property: &str) -> Result<Gd<ShaderMaterial>, String> {
    let reads_pages = |shader: Gd<Shader>| {
        let is_pages =
            |uniform: Variant| uniform.to::<AnyDictionary>().get("name") == Some(PAGES_UNIFORM.to_variant());
        shader.get_shader_uniform_list().iter_shared().any(is_pages)
    };
    let material = material
        .try_cast::<ShaderMaterial>()
        .ok()
        .filter(|material| material.get_shader().is_some_and(reads_pages));
    material.ok_or_else(|| {
        format!("{} is ignored, since it is no ShaderMaterial that includes terrain.gdshaderinc", property)
    })
}
