//! What stands on one square of far terrain.

use bytemuck::{Pod, Zeroable};
use strata_voxel::{AIR, BlockId, BlockTable, Column, EDGE, Surface, VoxelPos};
use strata_worldgen::{FarGap, FarSample};

/// From this cell size on, the room under a tree's crown is too small to see.
const SOLID_CROWNS: i32 = 4;
/// Less air than this under the ground is a cave, and not the sky under an island or an overhang.
const LEAST_GAP: i32 = 12;

/// Heights count from the bottom of the generator's columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Span {
    pub bottom: i16,
    pub top: i16,
    pub block: BlockId,
}

impl Span {
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.top <= self.bottom
    }
}

/// The land with its water, what floats above that, and what grows on the higher of the two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Cell(pub(crate) [Span; 3]);

impl Cell {
    /// `floor` is the y of the generator's bottom.
    pub fn of(sample: &FarSample, size: i32, floor: i32) -> Self {
        // Steps of a quarter cell keep slopes smooth, and still let level cells merge.
        let step = (size / 4).max(1);
        let rounded =
            |y: i32| if y > floor { ((y + step / 2).div_euclid(step) * step).max(floor + 1) } else { floor };
        let top_of = |Surface { ground, water }: Surface, block: BlockId| match water > ground {
            true => (water, sample.water_block),
            false => (rounded(ground), block),
        };
        let (mut spans, mut below) = ([Span::default(); 3], floor);
        let mut stack = |slot: usize, bottom: i32, (top, block): (i32, BlockId)| {
            let bottom = bottom.max(below);
            if top > bottom && block != AIR {
                (spans[slot], below) =
                    (Span { bottom: (bottom - floor) as i16, top: (top - floor) as i16, block }, top);
            }
        };
        let top = top_of(sample.surface, sample.ground_block);
        match sample.gap {
            Some(gap) => {
                stack(0, floor, top_of(gap.floor, gap.floor_block));
                stack(1, rounded(gap.ceiling).min(top.0 - 1), top);
            }
            None => stack(0, floor, top),
        }
        if let Some((block, height)) = sample.cover {
            let is_raised = size < SOLID_CROWNS && height - top.0 > 4;
            let bottom = if is_raised { top.0 + (height - top.0) / 3 } else { top.0 };
            stack(2, bottom, (rounded(height).max(top.0 + 1), block));
        }
        Self(spans)
    }

    /// The y above its ground or water, from the generator's bottom.
    pub fn surface(&self) -> i32 {
        self.0[0].top.max(self.0[1].top).into()
    }
}

/// What a far sampler should say of a spot in this column.
pub fn sample_column(column: &Column, spot: [i32; 2], blocks: &BlockTable) -> FarSample {
    let bottom = column.heights().start * EDGE;
    let top =
        column.heights().rev().find(|&y| !column.section(y).is_only(AIR)).map_or(bottom, |y| (y + 1) * EDGE);
    let at = |y: i32| column.section(y >> 4).get(strata_voxel::Cell::of(VoxelPos::new(spot[0], y, spot[1])));
    let highest =
        |end: i32, test: &dyn Fn(BlockId) -> bool| (bottom..end).rev().find(|&y| test(at(y))).map(|y| y + 1);
    let is_liquid = |id: BlockId| blocks.type_of(id).is_water || blocks.traits(id).level.is_some();
    let mut water_block = AIR;
    let mut surface_below = |end: i32| {
        let ground = highest(end, &|id| blocks.is_ground(id)).unwrap_or(bottom);
        let water = (ground..end).rev().find(|&y| is_liquid(at(y))).map_or(ground, |y| y + 1);
        if water > ground {
            water_block = at(water - 1);
        }
        (Surface { ground, water }, at(ground - 1))
    };
    let (surface, ground_block) = surface_below(top);
    let gap = highest(surface.ground, &|id| !blocks.is_opaque(id)).and_then(|ceiling| {
        let (floor, floor_block) = surface_below(ceiling);
        (ceiling - floor.water >= LEAST_GAP || floor.ground == bottom).then_some(FarGap {
            ceiling,
            floor,
            floor_block,
        })
    });
    let cover =
        highest(top, &|id| blocks.is_bulky(id)).filter(|&y| y > surface.water).map(|y| (at(y - 1), y));
    FarSample { spot, surface, ground_block, water_block, gap, cover }
}
