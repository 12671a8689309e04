use godot::classes::{Material, Mesh};
use godot::prelude::*;
use strata_voxel::{BlockId, BlockTable, WORLD_LIMIT};
use strata_world::MAX_DISTANCE;
use strata_worldgen::mix;

use super::batch::Look;
use super::layer::{Kind, Layer};
use super::placing::Rules;
use crate::collections::List;
use crate::errors::{Fallible, in_range};
use crate::generation::read_blocks;
use crate::resources::changing_setters;

/// The most that one viewer may ask for, were all the ground fit.
const MOST_MESHES: f64 = 4e6;
const MOST_SCENES: f64 = 1e5;

/// One kind of thing that a `VoxelInstancer` scatters.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelInstanceItem {
    /// Drawn without nodes. Set either this or `scene`.
    #[export]
    #[var(set)]
    mesh: Option<Gd<Mesh>>,
    /// Its root is a `Node3D`.
    #[export]
    #[var(set)]
    scene: Option<Gd<PackedScene>>,
    /// For each square voxel of fit ground.
    #[export(range = (0.0, 16.0, 0.0001, exp))]
    #[var(set)]
    #[init(val = 0.02)]
    density: f32,
    /// From a viewer, in voxels.
    #[export(range = (1.0, 2048.0))]
    #[var(set)]
    #[init(val = 96)]
    distance: i64,

    #[export_group(name = "Ground")]
    /// By id, or by name for a type in any state. Empty: any.
    #[export]
    #[var(set)]
    ground_blocks: List<Variant>,
    #[export]
    #[var(set)]
    #[init(val = (-WORLD_LIMIT).into())]
    min_height: i64,
    #[export]
    #[var(set)]
    #[init(val = WORLD_LIMIT.into())]
    max_height: i64,
    #[export(range = (0.0, 90.0))]
    #[var(set)]
    min_slope_degrees: f32,
    #[export(range = (0.0, 90.0))]
    #[var(set)]
    #[init(val = 90.0)]
    max_slope_degrees: f32,
    /// Whether it stands under water, and not on dry ground.
    #[export]
    #[var(set)]
    under_water: bool,

    #[export_group(name = "Pose")]
    #[export]
    #[var(set)]
    #[init(val = true)]
    random_turn: bool,
    #[export]
    #[var(set)]
    #[init(val = 1.0)]
    min_scale: f32,
    #[export]
    #[var(set)]
    #[init(val = 1.0)]
    max_scale: f32,
    /// Before scaling.
    #[export]
    #[var(set)]
    vertical_offset: f32,

    #[export_group(name = "Mesh")]
    #[export]
    #[var(set)]
    material_override: Option<Gd<Material>>,
    #[export]
    #[var(set)]
    #[init(val = true)]
    cast_shadows: bool,
    #[export(flags_3d_render)]
    #[var(set)]
    #[init(val = 1)]
    render_layers: i64,
    base: Base<Resource>,
}

changing_setters!(VoxelInstanceItem {
    set_mesh(mesh: Option<Gd<Mesh>>);
    set_scene(scene: Option<Gd<PackedScene>>);
    set_density(density: f32);
    set_distance(distance: i64);
    set_ground_blocks(ground_blocks: List<Variant>);
    set_min_height(min_height: i64);
    set_max_height(max_height: i64);
    set_min_slope_degrees(min_slope_degrees: f32);
    set_max_slope_degrees(max_slope_degrees: f32);
    set_under_water(under_water: bool);
    set_random_turn(random_turn: bool);
    set_min_scale(min_scale: f32);
    set_max_scale(max_scale: f32);
    set_vertical_offset(vertical_offset: f32);
    set_material_override(material_override: Option<Gd<Material>>);
    set_cast_shadows(cast_shadows: bool);
    set_render_layers(render_layers: i64);
});

impl VoxelInstanceItem {
    /// `index` is its place in the instancer's list.
    pub fn compile(&self, blocks: &BlockTable, seed: u64, index: usize) -> Fallible<Layer> {
        let (kind, most) = match (self.mesh.clone(), self.scene.clone()) {
            (Some(mesh), None) => {
                let (material, casts_shadows) = (self.material_override.clone(), self.cast_shadows);
                (
                    Kind::Mesh(Look { mesh, material, casts_shadows, layers: self.render_layers as u32 }),
                    MOST_MESHES,
                )
            }
            (None, Some(scene)) if scene.can_instantiate() => (Kind::Scene(scene), MOST_SCENES),
            (None, Some(_)) => return Err("its scene is empty".into()),
            _ => return Err("it needs either a mesh or a scene".into()),
        };
        let density = in_range("density", self.density, 0.0, 16.0)?;
        let distance = in_range("distance", self.distance, 1, MAX_DISTANCE.into())? as i32;
        let count = f64::from(density) * std::f64::consts::PI * f64::from(distance * distance);
        if count > most {
            return Err(format!(
                "its density and distance ask for {count:.0} instances, and the limit is {most}"
            )
            .into());
        }
        let gentlest = in_range("min_slope_degrees", self.min_slope_degrees, 0.0, 90.0)?;
        let steepest = in_range("max_slope_degrees", self.max_slope_degrees, gentlest, 90.0)?;
        let slope = |degrees: f32| degrees.min(89.99).to_radians().tan();
        let smallest = in_range("min_scale", self.min_scale, 0.001, 1000.0)?;
        let rules = Rules {
            seed: mix(seed, [index as i32, -1]),
            density,
            is_ground: self.ground_by_id(blocks)?,
            heights: self.min_height..=in_range("max_height", self.max_height, self.min_height, i64::MAX)?,
            // Slopes such as 45 degrees are common, and must not hang on the last bit of a tangent.
            slopes: slope(gentlest) * 0.9999..=slope(steepest) * 1.0001,
            under_water: self.under_water,
            random_turn: self.random_turn,
            scales: [smallest, in_range("max_scale", self.max_scale, smallest, 1000.0)?],
            vertical_offset: in_range("vertical_offset", self.vertical_offset, -1000.0, 1000.0)?,
        };
        Ok(Layer::new(kind, rules, distance))
    }

    fn ground_by_id(&self, blocks: &BlockTable) -> Fallible<Vec<bool>> {
        let chosen = read_blocks("ground_blocks", &self.ground_blocks)?;
        let mut is_ground = vec![chosen.is_empty(); blocks.id_count()];
        for block in chosen {
            let first: BlockId = block.required(blocks, "ground_blocks")?;
            let is_named = matches!(block, strata_landscape::Block::Name(_));
            is_ground[first.into()..][..if is_named { blocks.type_of(first).id_count() } else { 1 }]
                .fill(true);
        }
        Ok(is_ground)
    }
}
