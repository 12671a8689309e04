//! The material for each opacity, Strata's or the user's, and those that blocks have of their own.

use godot::classes::{BaseMaterial3D, Material, RenderingServer, Shader, ShaderMaterial};
use godot::prelude::*;
use strata_voxel::{BlockTable, OPAQUE_MATERIAL, SHARED_MATERIALS, WATER_MATERIAL};

use super::adaptation::{PAGES_UNIFORM, adapted, obstacle, shader_of};
use super::block_textures::BlockTextures;
use super::is_headless;
use super::mirror::{DrawnShader, Mirror};
use crate::errors::Report;

const LIGHT_UNIFORM: &str = "strata_terrain_light";
pub const WAVES_UNIFORM: &str = "strata_waves";
/// While it is unset, no ray hits anything.
pub const EXTENT_UNIFORM: &str = "strata_terrain_high";
const PROPERTIES: [&str; SHARED_MATERIALS as usize] = [
    "material_override",
    "cutout_material_override",
    "translucent_material_override",
    "water_material_override",
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum WaterQuality {
    Plain,
    Reflecting,
    #[default]
    Traced,
}

/// What the user has chosen.
#[derive(Clone, PartialEq)]
pub struct Overrides {
    pub shared: [Option<Gd<Material>>; PROPERTIES.len()],
    pub water_quality: WaterQuality,
    /// Those of other nodes that trace rays through the terrain.
    pub guests: Vec<Gd<ShaderMaterial>>,
}

impl Overrides {
    fn usable(&self, index: usize) -> Result<Option<Gd<Material>>, String> {
        self.shared[index].clone().map(|material| usable(material, PROPERTIES[index])).transpose()
    }

    pub fn mistakes(&self) -> Vec<String> {
        (0..PROPERTIES.len())
            .filter_map(|index| self.usable(index).err())
            .map(|mistake| format!("{mistake}."))
            .collect()
    }

    fn built_in(&self, index: usize) -> Gd<Material> {
        let water = match self.water_quality {
            // A server need not parse the largest shader, nor keep a ray volume.
            _ if is_headless() => "translucent",
            WaterQuality::Plain => "water_plain",
            WaterQuality::Reflecting => "water_reflecting",
            WaterQuality::Traced => "water",
        };
        let mut material = built_in(["opaque", "cutout", "translucent", water][index]);
        // Traced water covers all that was drawn before it.
        material.set_render_priority(-i32::from(
            index == usize::from(WATER_MATERIAL) && self.water_quality != WaterQuality::Plain,
        ));
        material
    }
}

pub struct Materials {
    /// Copies, so that terrains with different libraries can share a material.
    mirrors: Vec<Mirror>,
    guests: Vec<Gd<ShaderMaterial>>,
    /// Nothing lies under the horizon's water, so a material that does not know of that cannot draw it.
    draws_far_water: bool,
}

impl Materials {
    /// Numbered as the block table numbers them.
    pub fn new(overrides: &Overrides, blocks: &BlockTable) -> Self {
        let shared = (0..PROPERTIES.len()).map(|index| {
            overrides
                .usable(index)
                .report("VoxelTerrain")
                .flatten()
                .unwrap_or_else(|| overrides.built_in(index))
        });
        let own = blocks.own_materials().iter().map(|&id| {
            let material = Gd::try_from_instance_id(InstanceId::from_i64(id)).ok();
            let usable =
                material.and_then(|material| usable(material, "a block's material").report("VoxelTerrain"));
            usable.unwrap_or_else(|| built_in("cutout"))
        });
        let guests = overrides.guests.iter().filter(|_| !is_headless()).cloned().collect();
        let mut materials =
            Self { mirrors: shared.chain(own).map(Mirror::new).collect(), guests, draws_far_water: false };
        materials.follow_sources();
        let is_water = |(material, _)| material == Some(WATER_MATERIAL);
        let draws_far_water = materials.with_uniform(WAVES_UNIFORM).any(is_water);
        materials.draws_far_water = draws_far_water;
        materials
    }

    /// Invalid for the quads of an earlier library, which are about to go.
    pub fn rid(&self, material: u16) -> Rid {
        self.mirrors.get(usize::from(material)).map_or(Rid::Invalid, |mirror| mirror.rid)
    }

    pub fn far_rid(&self, material: u16) -> Rid {
        self.rid(if self.draws_far_water { material } else { OPAQUE_MATERIAL })
    }

    /// Each with its number. Guests have none, and are taken to have every uniform.
    pub fn with_uniform(&self, name: &str) -> impl Iterator<Item = (Option<u16>, Rid)> {
        let has_it = move |(_, mirror): &(u16, &Mirror)| mirror.own_uniforms.iter().any(|own| own == name);
        let mirrors =
            (0..).zip(&self.mirrors).filter(has_it).map(|(number, mirror)| (Some(number), mirror.rid));
        mirrors.chain(self.guests.iter().map(|guest| (None, guest.get_rid())))
    }

    pub fn drawn_shader(&self, material: u16) -> DrawnShader {
        self.mirrors[usize::from(material)].drawn.clone()
    }

    /// The linear colour of block light, and the minimum light.
    pub fn set_light(&self, light: Vector4) {
        self.set_everywhere(LIGHT_UNIFORM, &light.to_variant());
    }

    pub fn follow_sources(&mut self) {
        for mirror in self.mirrors.iter_mut().filter(|mirror| !is_standard(&mirror.source)) {
            follow(mirror, shader_of(&mirror.source).map_or(Rid::Invalid, |shader| shader.get_rid()));
        }
    }

    /// Those whose shaders the caller must find, and give to [`Self::follow_standard`].
    pub fn standard_sources(&self) -> Vec<Gd<Material>> {
        self.mirrors
            .iter()
            .map(|mirror| &mirror.source)
            .filter(|source| is_standard(source))
            .cloned()
            .collect()
    }

    pub fn follow_standard(&mut self, source: &Gd<Material>, shader: Rid) {
        self.mirrors
            .iter_mut()
            .filter(|mirror| mirror.source == *source)
            .for_each(|mirror| follow(mirror, shader));
    }

    pub fn bind(&self, pages: Rid, blocks: &BlockTextures) {
        for (uniform, texture) in blocks.uniforms().into_iter().chain([(PAGES_UNIFORM, pages)]) {
            self.set_everywhere(uniform, &texture.to_variant());
        }
    }

    fn set_everywhere(&self, uniform: &str, value: &Variant) {
        let rids =
            self.mirrors.iter().map(|mirror| mirror.rid).chain(self.guests.iter().map(|it| it.get_rid()));
        rids.for_each(|rid| RenderingServer::singleton().material_set_param(rid, uniform, value));
    }
}

impl Drop for Materials {
    /// A guest outlives the textures that it was given.
    fn drop(&mut self) {
        for guest in &self.guests {
            RenderingServer::singleton().material_set_param(guest.get_rid(), EXTENT_UNIFORM, &Variant::nil());
        }
    }
}

fn follow(mirror: &mut Mirror, shader: Rid) {
    mirror.follow_shader(shader, |code| adapted(&code.to_string()));
    mirror.copy_parameters();
}

fn built_in(name: &str) -> Gd<Material> {
    let (mut material, path) =
        (ShaderMaterial::new_gd(), format!("res://addons/strata/shaders/{name}.gdshader"));
    let shader = try_load::<Shader>(&path)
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
