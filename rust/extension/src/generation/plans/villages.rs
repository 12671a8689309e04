use godot::prelude::*;
use strata_landscape::VillageSettings;
use strata_worldgen::Pass;

use super::settings::{grid, read_roles, roles_dictionary};
use crate::collections::States;
use crate::errors::Fallible;
use crate::generation::native::{Context, NativePass};
use crate::resources::changing_setters;

/// Builds villages on dry, gentle land.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelPassVillages {
    /// For `VoxelTerrain.find_nearest_structure`.
    #[export]
    #[var(set)]
    #[init(val = GString::from(&VillageSettings::default().grid.name))]
    structure_name: GString,
    /// The side of the squares that each hold at most one.
    #[export(range = (112.0, 4096.0, 16.0))]
    #[var(set)]
    #[init(val = VillageSettings::default().grid.spacing.into())]
    spacing: i64,
    #[export(range = (48.0, 256.0))]
    #[var(set)]
    #[init(val = VillageSettings::default().grid.radius.into())]
    radius: i64,
    #[export(range = (0.0, 1.0))]
    #[var(set)]
    #[init(val = VillageSettings::default().grid.chance)]
    chance: f32,
    /// Each role with a block, or with an array to choose from.
    #[export]
    #[var(set)]
    #[init(val = roles_dictionary(&VillageSettings::default().blocks))]
    blocks: States,
    base: Base<Resource>,
}

changing_setters!(VoxelPassVillages {
    set_structure_name(structure_name: GString);
    set_spacing(spacing: i64);
    set_radius(radius: i64);
    set_chance(chance: f32);
    set_blocks(blocks: States);
});

#[godot_dyn]
impl NativePass for VoxelPassVillages {
    fn compile(&self, context: &Context) -> Fallible<Box<dyn Pass>> {
        let grid = grid(&self.structure_name, self.spacing, self.radius, self.chance);
        Ok(Box::new(
            VillageSettings { grid, blocks: read_roles(&self.blocks)? }.pass(&context.ground.blocks)?,
        ))
    }
}
