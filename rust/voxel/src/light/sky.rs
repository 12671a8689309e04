//! How far down the open sky reaches.

use glam::IVec3;
use multiversion::multiversion;

use crate::{AIR, BlockTable, Column, EDGE, Face, Mask, ROWS, VoxelBox};

/// For each vertical row of a column, the lowest y that has the full light of the sky.
#[derive(Clone, Debug, PartialEq)]
pub struct SkyHeights {
    /// Counts from `base`. 0 stands for a row that nothing shades.
    heights: [u16; ROWS],
    base: i32,
}

impl SkyHeights {
    pub const OPEN: Self = Self { heights: [0; ROWS], base: 0 };
    pub const CLOSED: Self = Self { heights: [1; ROWS], base: crate::WORLD_LIMIT };

    /// The column is less than 65,536 voxels high.
    pub fn of(column: &Column, blocks: &BlockTable) -> Self {
        Self { heights: heights_of(column, blocks), base: column.heights().start * EDGE - 1 }
    }

    #[inline(always)]
    pub(super) fn at(&self, row: usize) -> i32 {
        if self.heights[row] == 0 { -crate::WORLD_LIMIT } else { self.base + i32::from(self.heights[row]) }
    }

    /// Around the voxels that are under the open sky in only one of the two. x and z count from the column's corner.
    pub fn differences(&self, other: &Self) -> Option<VoxelBox> {
        let changed = (0..ROWS).filter(|&row| self.at(row) != other.at(row)).map(|row| {
            let (x, z, [a, b]) = (row as i32 / EDGE, row as i32 % EDGE, [self.at(row), other.at(row)]);
            VoxelBox { min: IVec3::new(x, a.min(b), z), max: IVec3::new(x + 1, a.max(b), z + 1) }
        });
        changed.reduce(VoxelBox::union)
    }
}

#[multiversion(targets("x86_64+avx2+lzcnt"))]
fn heights_of(column: &Column, blocks: &BlockTable) -> [u16; ROWS] {
    let mut heights = [0; ROWS];
    for y in column.heights().rev().filter(|&y| !column.section(y).is_only(AIR)) {
        let (section, below) = (column.section(y), ((y - column.heights().start) * EDGE) as u16);
        let roofs =
            section.mask_where(|id| blocks.traits(id).dims_sky_light || blocks.traits(id).seals(Face::Up));
        // A floor, such as a slab's, has the light itself and keeps it from the voxel below.
        let floors: Mask = section.mask_where(|id| blocks.traits(id).seals(Face::Down));
        for (row, height) in heights.iter_mut().enumerate() {
            let shade = u32::from(roofs.0[row]) << 1 | u32::from(floors.0[row]);
            // A float's exponent finds the highest bit, and vectorises.
            let top = (((shade as i32 as f32).to_bits() >> 23) as u16).wrapping_sub(126);
            *height = if *height == 0 && shade != 0 { below + top } else { *height };
        }
        if heights.iter().fold(true, |found, &height| found & (height != 0)) {
            break;
        }
    }
    heights
}
