//! The material for each opacity: Strata's own, or the user's.

use godot::classes::{Material, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;

use super::block_textures::BlockTextures;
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

pub struct Materials([Gd<ShaderMaterial>; 3]);

impl Materials {
    /// `material_override` also serves the opacities that have no override of their own.
    pub fn new(overrides: &Overrides) -> Self {
        let usable = [0, 1, 2].map(|opacity| overrides.usable(opacity).report("VoxelTerrain").flatten());
        Self([0, 1, 2].map(|opacity| {
            usable[opacity].clone().or(usable[0].clone()).unwrap_or_else(|| built_in(SHADERS[opacity]))
        }))
    }

    pub fn rid(&self, opacity: usize) -> Rid {
        self.0[opacity].get_rid()
    }

    /// Goes past the resources, so that none of this is saved with the user's materials.
    pub fn bind(&self, pages: Rid, blocks: &BlockTextures) {
        for material in &self.0 {
            for (uniform, texture) in blocks.uniforms().into_iter().chain([(PAGES_UNIFORM, pages)]) {
                RenderingServer::singleton().material_set_param(
                    material.get_rid(),
                    uniform,
                    &texture.to_variant(),
                );
            }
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
