//! Fills a column from a height for each of its rows.

use std::ops::Range;

use strata_voxel::{AIR, BlockId, ColumnPos, EDGE, ROWS, WriteVoxels, for_each_stroke_of_runs};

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
    for_each_stroke_of_runs(&std::array::from_fn(run), canvas.column(), |pos, stroke| match over {
        Over::Air => canvas.paint_over(pos, stroke, id, |old| old == AIR),
        Over::Anything => canvas.paint(pos, stroke, id),
    });
}
