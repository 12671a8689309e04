//! Covers a column's solid voxels with boxes.
//!
//! Godot builds a triangle mesh's tree on the main thread, whereas a box needs none. Boxes are also solid, so
//! fast bodies cannot slip through them, and they do not depend on the neighbouring columns.

use glam::IVec3;
use strata_voxel::{BlockTable, Column, EDGE, Mask, VoxelBox};

/// A group is closed at this many boxes, which bounds the cost of rebuilding one after an edit.
const BOXES_PER_GROUP: usize = 256;

/// Groups of boxes from the bottom up, one for each physics body. x and z count from the column's corner.
pub fn collider_boxes(column: &Column, blocks: &BlockTable) -> Vec<Vec<VoxelBox>> {
    let (mut groups, mut boxes) = (Vec::new(), Vec::<VoxelBox>::new());
    let mut below_is_full = false;
    for y in column.heights() {
        let solid = column.section(y).mask_where(|id| blocks.type_of(id).has_collider);
        let is_full = solid.is_full();
        match boxes.last_mut() {
            Some(below) if is_full && below_is_full => below.max.y += EDGE,
            _ => cover(&solid, |local| boxes.push(local.moved(IVec3::Y * y * EDGE))),
        }
        below_is_full = is_full;
        if boxes.len() >= BOXES_PER_GROUP {
            groups.push(std::mem::take(&mut boxes));
        }
    }
    groups.extend((!boxes.is_empty()).then_some(boxes));
    groups
}

/// Boxes may overlap, which takes fewer of them than a partition.
fn cover(solid: &Mask, mut emit: impl FnMut(VoxelBox)) {
    let rows = solid.slices();
    solid.clone().for_each_used_row(|left, row| {
        let (x, z) = (row / 16, row % 16);
        while left.0[row] != 0 {
            let from = left.0[row].trailing_zeros() as i32;
            let to = from + (solid.0[row] >> from).trailing_ones() as i32;
            let span = Mask::span(from, to);
            let holds = |bits: &u16| bits & span == span;
            let end_z = z + rows[x][z..].iter().take_while(|bits| holds(bits)).count();
            let end_x = x + rows[x..].iter().take_while(|slice| slice[z..end_z].iter().all(holds)).count();
            for slice in &mut left.slices_mut()[x..end_x] {
                slice[z..end_z].iter_mut().for_each(|bits| *bits &= !span);
            }
            emit(VoxelBox {
                min: IVec3::new(x as i32, from, z as i32),
                max: IVec3::new(end_x as i32, to, end_z as i32),
            });
        }
    });
}
