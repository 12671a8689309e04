use godot::prelude::*;
use strata_voxel::BlockTable;
use strata_worldgen::passes::Scatter;
use strata_worldgen::{Noise, Pass};

use super::native::{NativePass, block};
use crate::errors::{Fallible, in_range};
use crate::resources::changing_setters;

/// Plants trees, whose crowns cross column borders. Blocks are given by id or name.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct VoxelPassScatter {
    /// Trees stand only where this is the top voxel.
    #[export]
    #[var(set)]
    #[init(val = "grass".to_variant())]
    ground_block: Variant,
    #[export]
    #[var(set)]
    #[init(val = "log".to_variant())]
    trunk_block: Variant,
    #[export]
    #[var(set)]
    #[init(val = "leaves".to_variant())]
    leaves_block: Variant,
    /// Trees for each column, in the heart of a forest.
    #[export(range = (0.0, 32.0))]
    #[var(set)]
    #[init(val = 3.0)]
    density: f32,
    /// The size of forests and clearings, in voxels. At 0 trees spread evenly.
    #[export(range = (0.0, 2048.0, or_greater))]
    #[var(set)]
    #[init(val = 200.0)]
    forest_size: f64,
    #[export(range = (1.0, 256.0))]
    #[var(set)]
    #[init(val = 5)]
    min_height: i64,
    #[export(range = (1.0, 256.0))]
    #[var(set)]
    #[init(val = 9)]
    max_height: i64,
    #[export(range = (0.0, 32.0))]
    #[var(set)]
    #[init(val = 3.4)]
    crown_radius: f64,
    base: Base<Resource>,
}

changing_setters!(VoxelPassScatter {
    set_ground_block(ground_block: Variant);
    set_trunk_block(trunk_block: Variant);
    set_leaves_block(leaves_block: Variant);
    set_density(density: f32);
    set_forest_size(forest_size: f64);
    set_min_height(min_height: i64);
    set_max_height(max_height: i64);
    set_crown_radius(crown_radius: f64);
});

#[godot_dyn]
impl NativePass for VoxelPassScatter {
    fn compile(&self, blocks: &BlockTable, seed: u64) -> Fallible<Box<dyn Pass>> {
        let forest_size = in_range("forest_size", self.forest_size, 0.0, 1e9)?;
        let shortest = in_range("min_height", self.min_height, 1, 256)?;
        Ok(Box::new(Scatter {
            ground: block(blocks, "ground_block", &self.ground_block)?,
            trunk: block(blocks, "trunk_block", &self.trunk_block)?,
            leaves: block(blocks, "leaves_block", &self.leaves_block)?,
            density: in_range("density", self.density, 0.0, 32.0)?,
            // Another seed than the hills', or forests would follow them.
            forests: (forest_size > 0.0).then(|| Noise::new(!seed, forest_size, 2, 0.5)),
            trunk_heights: [shortest as i32, in_range("max_height", self.max_height, shortest, 256)? as i32],
            crown_radius: in_range("crown_radius", self.crown_radius, 0.0, 32.0)?,
        }))
    }
}
