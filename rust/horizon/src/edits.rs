//! Shows in far terrain what players built and dug.

use glam::{IVec2, IVec3, Vec3Swizzles};
use strata_voxel::{AIR, BlockTable, Column, ColumnPos, EDGE, Layer, Mask, Spot, VoxelPos};

use crate::Tile;
use crate::cell::Span;
use crate::tile::{SIDE, TileId};

/// In coarser tiles, a building would be far smaller than a cell.
pub(crate) const COARSEST_WITH_EDITS: u8 = 6;

impl TileId {
    pub fn shows_edits(self) -> bool {
        self.level <= COARSEST_WITH_EDITS
    }
}

impl Tile {
    /// `placed` holds what the edits of one of its columns wrote, and `written` marks where they wrote.
    pub fn add_edits(&mut self, pos: ColumnPos, placed: &Column, written: &Layer, blocks: &BlockTable) {
        let corner = pos.section(0).corner().0.xz() - self.id.corner();
        self.dig(corner, placed, written);
        self.build(corner, placed, blocks);
    }

    pub(crate) fn built_index(&self, local: IVec2) -> usize {
        let place: IVec2 = local >> (self.id.level - 1);
        (place.x * 2 * SIDE + place.y) as usize
    }

    /// A cell sinks as far as the voxels in its middle were taken away.
    fn dig(&mut self, corner: IVec2, placed: &Column, written: &Layer) {
        let (size, floor) = (self.id.cell_size(), self.floor);
        let middles = |from: i32| (from..from + EDGE).filter(move |at| at % size == size / 2);
        for local in middles(corner.x).flat_map(|x| middles(corner.y).map(move |z| IVec2::new(x, z))) {
            let is_dug = |height: i16| {
                let voxel = VoxelPos::new(local.x, floor + i32::from(height), local.y);
                let spot = Spot { height: voxel.section().0.y, cell: strata_voxel::Cell::of(voxel) };
                written.written(spot).is_some() && placed.section(spot.height).get(spot.cell) == AIR
            };
            let index = self.cell_index(local);
            for span in &mut self.cells[index].0 {
                // Rounding may have put the top above the real ground.
                let mut surface = (span.bottom..span.top).rev().take(size as usize / 8 + 1);
                if let Some(first) = surface.find(|&height| is_dug(height)) {
                    span.top = (span.bottom..=first)
                        .rev()
                        .take_while(|&height| is_dug(height))
                        .last()
                        .unwrap_or(first);
                }
            }
        }
    }

    /// The highest run of blocks in each row counts, so that a thin tower shows in a wide cell.
    fn build(&mut self, corner: IVec2, placed: &Column, blocks: &BlockTable) {
        let mut unfound = Mask::FULL;
        for height in placed.heights().rev() {
            (placed.section(height).mask_where(|id| blocks.is_bulky(id)) & unfound).for_each_used_row(
                |found, row| {
                    unfound.0[row] = 0;
                    let local = corner + IVec2::new(row as i32 / EDGE, row as i32 % EDGE);
                    let at = |y: i32| {
                        placed
                            .section(y >> 4)
                            .get(strata_voxel::Cell::of(VoxelPos(IVec3::new(local.x, y, local.y))))
                    };
                    let top = (height + 1) * EDGE - found.0[row].leading_zeros() as i32;
                    let ground = self.floor + i32::from(self.cells[self.cell_index(local)].0[0].top);
                    let bottom = (ground..top).rev().take_while(|&y| blocks.is_bulky(at(y))).last();
                    // What stands on the real ground must stand on the cell, which may be lower.
                    if let Some(bottom) =
                        bottom.map(|y| if y - ground <= self.id.cell_size() { ground } else { y })
                    {
                        self.raise(
                            local,
                            Span {
                                bottom: self.height_of(bottom),
                                top: self.height_of(top),
                                block: at(top - 1),
                            },
                        );
                    }
                },
            );
        }
    }

    fn raise(&mut self, local: IVec2, span: Span) {
        self.built.resize((4 * SIDE * SIDE) as usize, Span::default());
        let index = self.built_index(local);
        let known = self.built[index];
        self.built[index] = match known.is_empty() {
            true => span,
            false => Span {
                bottom: span.bottom.min(known.bottom),
                ..if span.top > known.top { span } else { known }
            },
        };
    }
}
