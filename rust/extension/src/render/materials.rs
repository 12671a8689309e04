//! The material for each opacity: Strata's own, or the user's.

use godot::classes::{Material, Shader, ShaderMaterial};
use godot::prelude::*;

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
        let Some(material) = self.0[opacity].clone() else { return Ok(None) };
        let reads_pages = |shader: Gd<Shader>| {
            let is_pages = |uniform: Variant| {
                uniform.to::<AnyDictionary>().get("name") == Some(PAGES_UNIFORM.to_variant())
            };
            shader.get_shader_uniform_list().iter_shared().any(is_pages)
        };
        let material = material
            .try_cast::<ShaderMaterial>()
            .ok()
            .filter(|material| material.get_shader().is_some_and(reads_pages));
        material.map(Some).ok_or_else(|| {
            format!(
                "{} is ignored, since it is no ShaderMaterial that includes terrain.gdshaderinc",
                PROPERTIES[opacity]
            )
        })
    }

    pub fn mistakes(&self) -> Vec<String> {
        (0..PROPERTIES.len())
            .filter_map(|opacity| self.usable(opacity).err())
            .map(|mistake| format!("{mistake}."))
            .collect()
    }
}

/// Copies, so that terrains with different libraries can share a material.
pub struct Materials([Mirror; 3]);

impl Materials {
    pub fn new(overrides: &Overrides) -> Self {
        let mut materials = Self([0, 1, 2].map(|opacity| {
            let usable = overrides.usable(opacity).report("VoxelTerrain").flatten();
            Mirror::new(usable.unwrap_or_else(|| built_in(SHADERS[opacity])).upcast())
        }));
        materials.follow_sources();
        materials
    }

    pub fn rid(&self, opacity: usize) -> Rid {
        self.0[opacity].rid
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
