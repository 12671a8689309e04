//! Covers a column's solid voxels with boxes.
//!
//! Godot builds a triangle mesh's tree on the main thread, whereas a box needs none. Boxes are also solid, so
//! fast bodies cannot slip through them, and they do not depend on the neighbouring columns.

use glam::{BVec3, IVec3};
use strata_voxel::{BlockId, BlockTable, Column, EDGE, Mask, VoxelBox};

/// Boxes are measured in this many parts of a voxel.
pub const COLLIDER_UNITS: i32 = 64;

/// A group is closed at this many boxes, which bounds the cost of rebuilding one after an edit.
const BOXES_PER_GROUP: usize = 256;
const WHOLE: VoxelBox = VoxelBox { min: IVec3::ZERO, max: IVec3::splat(COLLIDER_UNITS) };

/// Groups of boxes from the bottom up, one for each physics body. x and z count from the column's corner.
pub fn collider_boxes(column: &Column, blocks: &BlockTable) -> Vec<Vec<VoxelBox>> {
    let (mut groups, mut boxes) = (Vec::new(), Vec::<VoxelBox>::new());
    let mut below_is_full = false;
    for y in column.heights() {
        let (section, lift) = (column.section(y), IVec3::Y * y * EDGE);
        let collides = |id: BlockId, whole: bool| {
            blocks.type_of(id).has_collider && blocks.traits(id).fills_voxel == whole
        };
        let solid = section.mask_where(|id| collides(id, true));
        let is_full = solid.is_full();
        match boxes.last_mut() {
            Some(below) if is_full && below_is_full => below.max.y += EDGE * COLLIDER_UNITS,
            _ => cover(&solid, WHOLE, lift, &mut boxes),
        }
        below_is_full = is_full;
        for &id in section.ids().iter().filter(|&&id| collides(id, false)) {
            let voxels = section.mask_where(|other| other == id);
            for part in blocks.boxes(id) {
                let [min, max] =
                    [part.min, part.max].map(|at| (at * COLLIDER_UNITS as f32).round().as_ivec3());
                cover(&voxels, VoxelBox { min, max: max.max(min + 1) }, lift, &mut boxes);
            }
        }
        if boxes.len() >= BOXES_PER_GROUP {
            groups.push(std::mem::take(&mut boxes));
        }
    }
    groups.extend((!boxes.is_empty()).then_some(boxes));
    groups
}

/// Covers `part` of each of these voxels. Boxes may overlap, which takes fewer of them than a partition.
#[inline(always)]
fn cover(solid: &Mask, part: VoxelBox, lift: IVec3, boxes: &mut Vec<VoxelBox>) {
    let spans: BVec3 = (part.max - part.min).cmpeq(WHOLE.max);
    let longest = IVec3::select(spans, IVec3::splat(EDGE), IVec3::ONE).as_usizevec3();
    let rows = solid.slices();
    solid.clone().for_each_used_row(|left, row| {
        let (x, z) = (row / 16, row % 16);
        while left.0[row] != 0 {
            let from = left.0[row].trailing_zeros() as i32;
            let to = from + (solid.0[row] >> from).trailing_ones().min(longest.y as u32) as i32;
            let span = Mask::span(from, to);
            let holds = |bits: &u16| bits & span == span;
            let end_z = z + rows[x][z..].iter().take(longest.z).take_while(|bits| holds(bits)).count();
            let end_x = x + rows[x..]
                .iter()
                .take(longest.x)
                .take_while(|slice| slice[z..end_z].iter().all(holds))
                .count();
            for slice in &mut left.slices_mut()[x..end_x] {
                slice[z..end_z].iter_mut().for_each(|bits| *bits &= !span);
            }
            let (first, end) =
                (IVec3::new(x as i32, from, z as i32), IVec3::new(end_x as i32, to, end_z as i32));
            let [first, last] = [first, end - 1].map(|voxel| (voxel + lift) * COLLIDER_UNITS);
            boxes.push(VoxelBox { min: first + part.min, max: last + part.max });
        }
    });
}
