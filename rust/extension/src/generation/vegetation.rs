use godot::prelude::*;
use strata_landscape::passes::Vegetation;
use strata_worldgen::Pass;

use super::native::{Context, NativePass};
use crate::errors::Fallible;
use crate::resources::changing_setters;

/// Grows the plants of the biomes in the generator's `VoxelPassBiomes`.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelPassVegetation {
    /// Scales that of every plant.
    #[export(range = (0.0, 16.0))]
    #[var(set)]
    #[init(val = 1.0)]
    density: f32,
    base: Base<Resource>,
}

changing_setters!(VoxelPassVegetation {
    set_density(density: f32);
});

#[godot_dyn]
impl NativePass for VoxelPassVegetation {
    fn compile(&self, context: &Context) -> Fallible<Box<dyn Pass>> {
        Ok(Box::new(Vegetation::new(&context.ground, context.biomes()?, self.density)?))
    }
}
