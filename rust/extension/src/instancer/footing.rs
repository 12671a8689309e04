//! Where in a column something can stand.

use glam::Vec2;
use strata_voxel::{AIR, BlockId, ColumnPos, EDGE, Mask, ROWS, ReadVoxels, VoxelPos};
use strata_world::LiveVoxels;
use strata_worldgen::spots_of;

/// The generated ground of one row, while neither it nor the voxel above has been edited.
#[derive(Clone, Copy)]
pub struct Footing {
    /// Just above the ground.
    pub y: i32,
    pub block: BlockId,
    pub is_under_water: bool,
}

/// In the order of a mask's rows.
pub struct Footings(pub [Option<Footing>; ROWS]);

impl Footings {
    /// `None` if the column is not loaded.
    pub fn of(voxels: &LiveVoxels, column: ColumnPos) -> Option<Self> {
        let (blocks, (mut tops, mut unfound)) = (voxels.blocks(), ([None; ROWS], Mask::FULL));
        let (heights, edits) = voxels.heights_and_edits(column)?;
        for y in heights.rev() {
            let section = voxels.section(column.section(y))?;
            if section.is_only(AIR) {
                continue;
            }
            // What was built on top is passed over, so that a roof takes nothing from the ground under it.
            let mut ground = section.mask_where(|id| blocks.is_ground(id)) & unfound;
            edits.for_each_write(y, |_, edited| ground = ground & !*edited);
            ground.for_each_used_row(|found, row| {
                (tops[row], unfound.0[row]) = (Some((y + 1) * EDGE - found.0[row].leading_zeros() as i32), 0);
            });
            if unfound.is_empty() {
                break;
            }
        }
        let spots = spots_of(column);
        Some(Self(std::array::from_fn(|row| {
            let ([x, z], y) = (spots[row], tops[row]?);
            let above = VoxelPos::new(x, y, z);
            let (cover, is_edited) =
                (voxels.voxel(above)?, edits.written(strata_voxel::Spot::of(above)).is_some());
            let is_under_water = blocks.type_of(cover).is_water;
            let is_open = cover == AIR || is_under_water || !blocks.type_of(cover).has_collider;
            let block = voxels.voxel(VoxelPos::new(x, y - 1, z))?;
            (is_open && !is_edited).then_some(Footing { y, block, is_under_water })
        })))
    }

    /// Rise over run, from the rows within two of this one. It looks at no other column, which may not be loaded.
    pub fn slope(&self, row: usize) -> f32 {
        let rise = |at: usize, stride: usize| {
            let line = (at.saturating_sub(2)..=(at + 2).min(15))
                .map(|other| (other, row + other * stride - at * stride));
            let mut heights = line.filter_map(|(other, row)| Some((other, self.0[row]?.y)));
            let ends = heights.next().zip(heights.next_back());
            ends.map_or(0.0, |(first, last)| (last.1 - first.1) as f32 / (last.0 - first.0) as f32)
        };
        Vec2::new(rise(row / 16, 16), rise(row % 16, 1)).length()
    }
}
