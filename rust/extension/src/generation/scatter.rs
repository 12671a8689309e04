use godot::prelude::*;
use strata_voxel::{BlockTable, EDGE, Turn};
use strata_worldgen::passes::{Scatter, Stance, StructureScatter};
use strata_worldgen::{MAX_EXTENT, Noise, Pass};

use super::native::{Context, NativePass, block};
use crate::collections::ResourceList;
use crate::errors::{Fallible, in_range};
use crate::resources::changing_setters;
use crate::structures::VoxelStructure;

/// Plants trees or structures, which cross column borders. Blocks are given by id or name.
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
    /// If there are any, they take the place of the trees.
    #[export]
    #[var(set)]
    #[init(val = ResourceList::read_only([]))]
    structures: ResourceList<VoxelStructure>,
    #[export]
    #[var(set)]
    #[init(val = true)]
    random_turns: bool,
    #[export]
    #[var(set)]
    structures_overlap: bool,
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
    set_random_turns(random_turns: bool);
    set_structures_overlap(structures_overlap: bool);
} lists {
    set_structures(structures: VoxelStructure);
});

impl VoxelPassScatter {
    fn stances(&self, blocks: &BlockTable) -> Fallible<Vec<Stance>> {
        let mut stances = Vec::new();
        for structure in self.structures.elements()?.iter().flatten() {
            let (structure, anchor) = structure.bind().anchored()?;
            for turns in 0..if self.random_turns { 4 } else { 1 } {
                let stance = Stance::new(structure.clone(), anchor, Turn::new(turns, false), blocks)?;
                in_range("a structure's reach from its anchor", stance.radius(), 0, MAX_EXTENT * EDGE)?;
                stances.push(stance);
            }
        }
        Ok(stances)
    }
}

#[godot_dyn]
impl NativePass for VoxelPassScatter {
    fn compile(&self, context: &Context) -> Fallible<Box<dyn Pass>> {
        let (blocks, seed) = (&context.ground.blocks, context.ground.seed);
        let forest_size = in_range("forest_size", self.forest_size, 0.0, 1e9)?;
        let ground = block(blocks, "ground_block", &self.ground_block)?;
        let density = in_range("density", self.density, 0.0, 32.0)?;
        // Another seed than the hills', or forests would follow them.
        let forests = (forest_size > 0.0).then(|| Noise::new(!seed, forest_size, 2, 0.5));
        let stances = self.stances(blocks)?;
        if !stances.is_empty() {
            let may_overlap = self.structures_overlap;
            return Ok(Box::new(StructureScatter { stances, ground, density, forests, may_overlap }));
        }
        let shortest = in_range("min_height", self.min_height, 1, 256)?;
        Ok(Box::new(Scatter {
            ground,
            trunk: block(blocks, "trunk_block", &self.trunk_block)?,
            leaves: block(blocks, "leaves_block", &self.leaves_block)?,
            density,
            forests,
            trunk_heights: [shortest as i32, in_range("max_height", self.max_height, shortest, 256)? as i32],
            crown_radius: in_range("crown_radius", self.crown_radius, 0.0, 32.0)?,
        }))
    }
}
