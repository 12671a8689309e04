//! Fills a column from a height for each of its rows.

use std::ops::Range;

use strata_voxel::{AIR, BlockId, ColumnPos, EDGE, Mask, ROWS, ReadVoxels, Stroke, WriteVoxels};

use crate::Canvas;

/// The x and z of a column's rows, in the order of a mask.
pub fn spots_of(column: ColumnPos) -> [[i32; 2]; ROWS] {
    std::array::from_fn(|row| [column.x * EDGE + row as i32 / EDGE, column.z * EDGE + row as i32 % EDGE])
}

/// What a run replaces.
#[derive(PartialEq)]
pub enum Over {
    Air,
    Anything,
}

/// Fills one run of y in each row of the call's own column.
#[inline]
pub fn paint_runs(canvas: &mut Canvas, id: BlockId, over: Over, run: impl Fn(usize) -> Range<i32>) {
    let runs: [_; ROWS] = std::array::from_fn(run);
    let (mut any, mut all) = ((i32::MAX, i32::MIN), (i32::MIN, i32::MAX));
    for run in &runs {
        all = (all.0.max(run.start), all.1.min(run.end));
        if !run.is_empty() {
            any = (any.0.min(run.start), any.1.max(run.end));
        }
    }
    for y in any.0 >> 4..(any.1 + 15) >> 4 {
        let (pos, bottom) = (canvas.column().section(y), y * EDGE);
        let voxels = if all.0 <= bottom && bottom + EDGE <= all.1 {
            Mask::FULL
        } else {
            Mask::from_rows(|row| Mask::span(runs[row].start - bottom, runs[row].end.saturating_sub(bottom)))
        };
        let voxels = match canvas.section(pos) {
            Some(section) if over == Over::Air => voxels & section.mask_where(|old| old == AIR),
            _ => voxels,
        };
        if let Some(stroke) = Stroke::of(&voxels) {
            canvas.paint(pos, stroke, id);
        }
    }
}
