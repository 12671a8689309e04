//! Fills one vertical run at each spot of a rectangle, as a heightmap does.

use std::ops::Range;

use crate::{
    BlockId, Cell, ColumnPos, EDGE, Mask, ROWS, SectionPos, Stroke, VoxelBox, VoxelPos, WriteVoxels,
};

/// As one edit, clipped to `area`. `run` is given x and z, and returns a range of y.
pub fn fill_runs(
    voxels: &mut impl WriteVoxels,
    area: VoxelBox,
    id: BlockId,
    run: impl Fn(i32, i32) -> Range<i32>,
) {
    let area = area.intersection(voxels.editable_area());
    for column in area.columns() {
        let (corner, mut runs) = (column.section(0).corner().0, [const { 0..0 }; ROWS]);
        for z in corner.z.max(area.min.z)..(corner.z + EDGE).min(area.max.z) {
            for x in corner.x.max(area.min.x)..(corner.x + EDGE).min(area.max.x) {
                let (Range { start, end }, row) = (run(x, z), Cell::of(VoxelPos::new(x, 0, z)).row);
                let [start, end] = [start, end].map(|y| y.clamp(area.min.y, area.max.y));
                runs[usize::from(row)] = start..end;
            }
        }
        for_each_stroke_of_runs(&runs, column, |pos, stroke| voxels.paint(pos, stroke, id));
    }
    voxels.edited(area);
}

/// `runs` has a range of y for each row of the column.
#[inline]
pub fn for_each_stroke_of_runs(
    runs: &[Range<i32>; ROWS],
    column: ColumnPos,
    mut visit: impl FnMut(SectionPos, Stroke),
) {
    let (mut any, mut all) = ((i32::MAX, i32::MIN), (i32::MIN, i32::MAX));
    for run in runs {
        all = (all.0.max(run.start), all.1.min(run.end));
        if !run.is_empty() {
            any = (any.0.min(run.start), any.1.max(run.end));
        }
    }
    for y in any.0 >> 4..(any.1 + 15) >> 4 {
        let bottom = y * EDGE;
        if all.0 <= bottom && bottom + EDGE <= all.1 {
            visit(column.section(y), Stroke::Whole);
            continue;
        }
        let from_bottom = |y: i32| y.saturating_sub(bottom);
        let mask =
            Mask::from_rows(|row| Mask::span(from_bottom(runs[row].start), from_bottom(runs[row].end)));
        Stroke::of(&mask).into_iter().for_each(|stroke| visit(column.section(y), stroke));
    }
}
