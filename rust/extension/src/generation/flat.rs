use godot::prelude::*;
use strata_landscape::passes::Flat;
use strata_worldgen::Pass;

use super::native::{Context, NativePass, read_blocks};
use crate::collections::List;
use crate::convert::saturated;
use crate::errors::Fallible;
use crate::resources::changing_setters;

/// Level ground in layers.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelPassFlat {
    /// The y just above the top layer.
    #[export]
    #[var(set)]
    height: i64,
    /// Blocks by id or name, from the top down. The last reaches the bottom.
    #[export]
    #[var(set)]
    #[init(val = List::new(varray!["grass", "dirt", "stone"]))]
    layers: List<Variant>,
    /// Of each layer. Past its end, a layer is 1 thick.
    #[export]
    #[var(set)]
    #[init(val = PackedInt32Array::from([1, 3]))]
    thicknesses: PackedInt32Array,
    base: Base<Resource>,
}

changing_setters!(VoxelPassFlat {
    set_height(height: i64);
    set_layers(layers: List<Variant>);
    set_thicknesses(thicknesses: PackedInt32Array);
});

#[godot_dyn]
impl NativePass for VoxelPassFlat {
    fn compile(&self, context: &Context) -> Fallible<Box<dyn Pass>> {
        let layers = read_blocks("layers", &self.layers)?;
        Ok(Box::new(Flat::new(
            &context.ground.blocks,
            saturated(self.height),
            &layers,
            self.thicknesses.as_slice(),
        )?))
    }
}
