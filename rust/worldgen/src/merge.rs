//! Finishes a pass for one column, from the writes of every call that reaches it.

use strata_voxel::{BlockTable, Column, Layer, Metadata, SharedColumn, Spot, Stroke};

/// Where layers overlap, the block of higher priority wins, and then the later layer.
pub(crate) fn merge(mut column: SharedColumn, layers: &[&Layer], blocks: &BlockTable) -> SharedColumn {
    let mut spots: Vec<_> = column.metadata.iter().map(|(spot, _)| spot).collect();
    spots.extend(layers.iter().flat_map(|layer| layer.metadata.iter()).map(|(spot, _)| spot));
    spots.sort_unstable();
    spots.dedup();
    for spot in spots {
        let merged = merged_metadata(spot, &column, layers, blocks);
        if merged.as_ref() != column.metadata.get(spot) {
            SharedColumn::make_mut(&mut column).metadata.set(spot, merged);
        }
    }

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

/// Metadata follows the winning write. Where that sets none and keeps the block's type, or where there is no
/// write, the last call that set only metadata decides.
fn merged_metadata(
    spot: Spot,
    previous: &Column,
    layers: &[&Layer],
    blocks: &BlockTable,
) -> Option<Metadata> {
    let writers = layers.iter().filter_map(|layer| Some((layer, layer.written(spot)?)));
    if let Some((winner, id)) = writers.max_by_key(|&(_, id)| blocks.type_of(id).priority) {
        if let Some(own) = winner.metadata.get(spot) {
            return own.clone();
        } else if blocks.type_index(id) != blocks.type_index(previous.section(spot.height).get(spot.cell)) {
            return None;
        }
    }
    let mut others = layers.iter().rev().filter(|layer| layer.written(spot).is_none());
    match others.find_map(|layer| layer.metadata.get(spot)) {
        Some(set) => set.clone(),
        None => previous.metadata.get(spot).cloned(),
    }
}
