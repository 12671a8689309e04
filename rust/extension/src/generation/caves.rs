use godot::prelude::*;
use strata_landscape::passes::{CaveSettings, Caves};
use strata_worldgen::Pass;

use super::native::{Context, NativePass, block_variant, read_block};
use crate::convert::saturated;
use crate::errors::Fallible;
use crate::resources::changing_setters;

/// Carves caves and overhangs, and leaves every voxel that touches water.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelPassCaves {
    #[export(range = (0.0, 16.0))]
    #[var(set)]
    #[init(val = CaveSettings::default().density)]
    density: f32,
    /// Scales the width of tunnels and chambers.
    #[export(range = (0.5, 4.0))]
    #[var(set)]
    #[init(val = CaveSettings::default().size)]
    size: f32,
    /// For each square kilometre of hillside.
    #[export(range = (0.0, 100.0))]
    #[var(set)]
    #[init(val = CaveSettings::default().entrances)]
    entrances: f32,
    /// For each square kilometre of steep slope.
    #[export(range = (0.0, 100.0))]
    #[var(set)]
    #[init(val = CaveSettings::default().overhangs)]
    overhangs: f32,
    /// By id or name. Without it the deepest caves are dry.
    #[export]
    #[var(set)]
    #[init(val = block_variant(&CaveSettings::default().lava))]
    lava_block: Variant,
    /// Caves are full of lava up to this far above the bottom of the columns.
    #[export(range = (0.0, 256.0, or_greater))]
    #[var(set)]
    #[init(val = CaveSettings::default().lava_depth.into())]
    lava_depth: i64,
    base: Base<Resource>,
}

changing_setters!(VoxelPassCaves {
    set_density(density: f32);
    set_size(size: f32);
    set_entrances(entrances: f32);
    set_overhangs(overhangs: f32);
    set_lava_block(lava_block: Variant);
    set_lava_depth(lava_depth: i64);
});

#[godot_dyn]
impl NativePass for VoxelPassCaves {
    fn compile(&self, context: &Context) -> Fallible<Box<dyn Pass>> {
        let settings = CaveSettings {
            density: self.density,
            size: self.size,
            entrances: self.entrances,
            overhangs: self.overhangs,
            lava: read_block("lava_block", &self.lava_block)?,
            lava_depth: saturated(self.lava_depth),
        };
        Ok(Box::new(Caves::new(&context.ground, &settings)?))
    }
}
