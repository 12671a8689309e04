//! Boxes of voxels as plain arrays, in which y counts fastest, then x, then z.

use std::ops::Range;

use crate::{BlockId, Cell, ROWS, ReadVoxels, Section, SectionPos, Stroke, UNWRITTEN, VoxelBox, WriteVoxels};

/// Fills the array of `area` from its part in `readable`. Elements whose voxels are not loaded stay as they are.
pub fn read_flat<T: Copy>(
    voxels: &impl ReadVoxels,
    area: VoxelBox,
    readable: VoxelBox,
    array: &mut [T],
    element: impl Fn(BlockId) -> T,
) {
    let readable = readable.intersection(area);
    for (pos, section) in readable.sections().filter_map(|pos| Some((pos, voxels.section(pos)?))) {
        let section = section.unpacked();
        for_each_run(area, readable, pos, |row, ys, run| {
            let ids = section.row(row);
            array[run].iter_mut().zip(&ids[ys]).for_each(|(out, &id)| *out = element(id));
        });
    }
}

/// As one edit. Elements that give [`UNWRITTEN`] leave their voxels alone.
pub fn write_flat<T: Copy>(
    voxels: &mut impl WriteVoxels,
    area: VoxelBox,
    array: &[T],
    id: impl Fn(T) -> BlockId,
) {
    let clipped = area.intersection(voxels.editable_area());
    for pos in clipped.sections() {
        let mut rows = [[UNWRITTEN; 16]; ROWS];
        for_each_run(area, clipped, pos, |row, ys, run| match <&[T; 16]>::try_from(&array[run.clone()]) {
            Ok(whole) => rows[usize::from(row)] = whole.map(&id),
            Err(_) => {
                rows[usize::from(row)][ys].iter_mut().zip(&array[run]).for_each(|(out, &it)| *out = id(it))
            }
        });
        Section::from_rows(&rows).for_each_id(|id, mask| {
            if let Some(stroke) = Stroke::of(mask).filter(|_| id != UNWRITTEN) {
                voxels.paint(pos, stroke, id);
            }
        });
    }
    voxels.edited(clipped);
}

/// Visits each row of a section that lies in `clipped`, with its part in the row and in the array of `area`.
#[inline(always)]
fn for_each_run(
    area: VoxelBox,
    clipped: VoxelBox,
    pos: SectionPos,
    mut visit: impl FnMut(u8, Range<usize>, Range<usize>),
) {
    let (size, part) = (area.max - area.min, pos.area().intersection(clipped));
    let (low, length) = ((part.min.y & 15) as usize, (part.max.y - part.min.y) as usize);
    for z in part.min.z..part.max.z {
        for x in part.min.x..part.max.x {
            let start =
                (part.min.y - area.min.y + size.y * (x - area.min.x + size.x * (z - area.min.z))) as usize;
            let row = Cell::new((x & 15) as usize, 0, (z & 15) as usize).row;
            visit(row, low..low + length, start..start + length);
        }
    }
}
