//! Gathers many small writes, so that each section is painted once for each block.

use std::ops::Range;

use strata_voxel::{BlockId, Cell, EDGE, Mask, ReadVoxels, SectionPos, Stroke, VoxelPos, WriteVoxels};
use strata_worldgen::Canvas;

#[derive(Default)]
pub struct Sketch {
    keys: Vec<(SectionPos, BlockId)>,
    masks: Vec<Mask>,
}

impl Sketch {
    #[inline]
    pub fn run(&mut self, [x, z]: [i32; 2], ys: Range<i32>, id: BlockId) {
        if ys.is_empty() {
            return;
        }
        let first = VoxelPos::new(x, ys.start, z);
        for y in ys.start >> 4..(ys.end + 15) >> 4 {
            self.mask(first.column().section(y), id).0[Cell::of(first).row as usize] |=
                Mask::span(ys.start - y * EDGE, ys.end - y * EDGE);
        }
    }

    #[inline]
    fn mask(&mut self, pos: SectionPos, id: BlockId) -> &mut Mask {
        let index = self.keys.iter().rposition(|&key| key == (pos, id)).unwrap_or_else(|| {
            self.keys.push((pos, id));
            self.masks.push(Mask::EMPTY);
            self.keys.len() - 1
        });
        &mut self.masks[index]
    }

    pub fn masks(&self) -> impl Iterator<Item = (SectionPos, BlockId, &Mask)> {
        self.keys.iter().zip(&self.masks).map(|(&(pos, id), voxels)| (pos, id, voxels))
    }

    /// Paints over the voxels that `replaces` allows, within the editable area.
    pub fn paint(self, canvas: &mut Canvas, replaces: impl Fn(BlockId) -> bool) {
        for (pos, id, voxels) in self.masks() {
            if canvas.editable_area().contains(pos.corner()) {
                paint_over(canvas, pos, voxels, id, &replaces);
            }
        }
    }
}

pub fn paint_over(
    canvas: &mut Canvas,
    pos: SectionPos,
    voxels: &Mask,
    id: BlockId,
    replaces: impl Fn(BlockId) -> bool,
) {
    let allowed = canvas.section(pos).map_or(Mask::EMPTY, |section| section.mask_where(replaces));
    if let Some(stroke) = Stroke::of(&(*voxels & allowed)) {
        canvas.paint(pos, stroke, id);
    }
}
