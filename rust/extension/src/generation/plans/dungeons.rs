use godot::prelude::*;
use strata_landscape::DungeonSettings;
use strata_worldgen::Pass;

use super::settings::{grid, read_roles, roles_dictionary};
use crate::collections::States;
use crate::convert::saturated;
use crate::errors::Fallible;
use crate::generation::native::{Context, NativePass};
use crate::resources::changing_setters;

/// Digs rooms and corridors under a ruined tower.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelPassDungeons {
    /// For `VoxelTerrain.find_nearest_structure`.
    #[export]
    #[var(set)]
    #[init(val = GString::from(&DungeonSettings::default().grid.name))]
    structure_name: GString,
    /// The side of the squares that each hold at most one.
    #[export(range = (80.0, 16384.0, 16.0))]
    #[var(set)]
    #[init(val = DungeonSettings::default().grid.spacing.into())]
    spacing: i64,
    #[export(range = (32.0, 256.0))]
    #[var(set)]
    #[init(val = DungeonSettings::default().grid.radius.into())]
    radius: i64,
    #[export(range = (0.0, 1.0))]
    #[var(set)]
    #[init(val = DungeonSettings::default().grid.chance)]
    chance: f32,
    /// The most. Fewer may fit in the radius.
    #[export(range = (2.0, 512.0))]
    #[var(set)]
    #[init(val = DungeonSettings::default().rooms.into())]
    rooms: i64,
    /// Each role with a block, or with an array to choose from.
    #[export]
    #[var(set)]
    #[init(val = roles_dictionary(&DungeonSettings::default().blocks))]
    blocks: States,
    base: Base<Resource>,
}

changing_setters!(VoxelPassDungeons {
    set_structure_name(structure_name: GString);
    set_spacing(spacing: i64);
    set_radius(radius: i64);
    set_chance(chance: f32);
    set_rooms(rooms: i64);
    set_blocks(blocks: States);
});

#[godot_dyn]
impl NativePass for VoxelPassDungeons {
    fn compile(&self, context: &Context) -> Fallible<Box<dyn Pass>> {
        let grid = grid(&self.structure_name, self.spacing, self.radius, self.chance);
        Ok(Box::new(
            DungeonSettings { grid, rooms: saturated(self.rooms), blocks: read_roles(&self.blocks)? }
                .pass(&context.ground.blocks)?,
        ))
    }
}
