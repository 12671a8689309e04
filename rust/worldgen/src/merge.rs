//! Finishes a pass for one column, from the writes of every call that reaches it.

use strata_voxel::{BlockTable, Layer, SharedColumn, Stroke};

/// Where layers overlap, the block of higher priority wins, and then the later layer.
pub(crate) fn merge(mut column: SharedColumn, layers: &[&Layer], blocks: &BlockTable) -> SharedColumn {
    let mut writes = Vec::new();
    for y in column.heights() {
        for layer in layers {
            layer.for_each_write(y, |id, voxels| writes.push((id, *voxels)));
        }
        if writes.is_empty() {
            continue;
        }
        // Stable, and sorts indices instead of moving masks.
        writes.sort_by_cached_key(|&(id, _)| blocks.type_of(id).priority);
        let section = SharedColumn::make_mut(&mut column).section_mut(y);
        writes.iter().for_each(|(id, voxels)| section.paint(Stroke::Mask(voxels), *id));
        section.tidy();
        writes.clear();
    }
    column
}
