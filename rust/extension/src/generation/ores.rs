use godot::prelude::*;
use strata_landscape::passes::{Ore, Ores, default_ores};
use strata_worldgen::Pass;

use super::native::{Context, NativePass, block_variant, read_block, read_each};
use crate::collections::ResourceList;
use crate::convert::saturated;
use crate::errors::Fallible;
use crate::resources::changing_setters;

/// One kind of vein.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelOre {
    /// By id or name.
    #[export]
    #[var(set)]
    #[init(val = block_variant(&Ore::default().block))]
    block: Variant,
    /// Veins start between this and `max_y`.
    #[export]
    #[var(set)]
    #[init(val = Ore::default().heights[0].into())]
    min_y: i64,
    #[export]
    #[var(set)]
    #[init(val = Ore::default().heights[1].into())]
    max_y: i64,
    /// Veins in each cube of 16 voxels.
    #[export(range = (0.0, 64.0))]
    #[var(set)]
    #[init(val = Ore::default().density)]
    density: f32,
    /// In voxels. A vein is about two thick.
    #[export(range = (1.0, 14.0))]
    #[var(set)]
    #[init(val = Ore::default().length.into())]
    length: i64,
    base: Base<Resource>,
}

changing_setters!(VoxelOre {
    set_block(block: Variant);
    set_min_y(min_y: i64);
    set_max_y(max_y: i64);
    set_density(density: f32);
    set_length(length: i64);
});

impl VoxelOre {
    fn of(ore: &Ore) -> Gd<Self> {
        let [min_y, max_y, length] = [ore.heights[0], ore.heights[1], ore.length].map(i64::from);
        Gd::from_init_fn(|base| Self {
            block: block_variant(&ore.block),
            min_y,
            max_y,
            density: ore.density,
            length,
            base,
        })
    }

    fn settings(&self) -> Fallible<Ore> {
        let heights = [self.min_y, self.max_y].map(saturated);
        Ok(Ore {
            block: read_block("block", &self.block)?,
            heights,
            density: self.density,
            length: saturated(self.length),
        })
    }
}

/// Threads the rock with veins of ore.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelPassOres {
    /// Veins replace only this block, which is given by id or name.
    #[export]
    #[var(set)]
    #[init(val = "stone".to_variant())]
    host_block: Variant,
    /// Read-only: assign a changed duplicate.
    #[export]
    #[var(set)]
    #[init(val = ResourceList::read_only([]))]
    ores: ResourceList<VoxelOre>,
    base: Base<Resource>,
}

changing_setters!(VoxelPassOres {
    set_host_block(host_block: Variant);
} lists {
    set_ores(ores: VoxelOre);
});

#[godot_api(secondary)]
impl VoxelPassOres {
    /// With the ores of the default world.
    #[func]
    pub fn create_default() -> Gd<Self> {
        let mut pass = Self::new_gd();
        pass.bind_mut().set_ores(ResourceList::read_only(default_ores().iter().map(VoxelOre::of).map(Some)));
        pass
    }
}

#[godot_dyn]
impl NativePass for VoxelPassOres {
    fn compile(&self, context: &Context) -> Fallible<Box<dyn Pass>> {
        let ores = read_each("ore", &self.ores, VoxelOre::settings)?;
        Ok(Box::new(Ores::new(&context.ground, &read_block("host_block", &self.host_block)?, &ores)?))
    }
}
