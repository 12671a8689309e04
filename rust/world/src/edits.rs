//! Every edit of the run, apart from the generated voxels, so that unloading or regenerating undoes none.

use rustc_hash::FxHashMap;
use strata_voxel::{BlockId, BlockTable, ColumnPos, Layer, SectionPos, SharedColumn, Stroke};

/// Layers hold ids of their own that stand for block names, so they outlive a change of library.
#[derive(Default)]
pub(crate) struct Edits {
    layers: FxHashMap<ColumnPos, Layer>,
    stored_ids: FxHashMap<String, BlockId>,
    /// By stored id. `None` while the library lacks the block.
    to_live: Vec<Option<BlockId>>,
    /// By live id. `None` until the block is first written.
    to_stored: Vec<Option<BlockId>>,
}

impl Edits {
    pub fn column_count(&self) -> usize {
        self.layers.len()
    }

    pub fn columns(&self) -> impl Iterator<Item = ColumnPos> {
        self.layers.keys().copied()
    }

    pub fn use_blocks(&mut self, blocks: &BlockTable) {
        self.to_stored = vec![None; blocks.id_count()];
        self.to_live.fill(None);
        if self.stored_ids.is_empty() {
            return;
        }
        for live in 0..blocks.id_count() as BlockId {
            if let Some(&stored) = self.stored_ids.get(&blocks.stable_name(live)) {
                (self.to_live[stored as usize], self.to_stored[live as usize]) = (Some(live), Some(stored));
            }
        }
    }

    #[inline]
    pub fn record(&mut self, pos: SectionPos, stroke: Stroke, id: BlockId, blocks: &BlockTable) {
        let stored = *self.to_stored[id as usize].get_or_insert_with(|| {
            let stored = self.to_live.len() as BlockId;
            self.stored_ids.insert(blocks.stable_name(id), stored);
            self.to_live.push(Some(id));
            stored
        });
        self.layers.entry(pos.column()).or_default().paint(pos.0.y, stroke, stored);
    }

    pub fn apply(&self, pos: ColumnPos, column: &mut SharedColumn) {
        let Some(layer) = self.layers.get(&pos) else { return };
        let column = SharedColumn::make_mut(column);
        for y in column.heights() {
            layer.for_each_write(y, |stored, voxels| {
                if let Some(id) = self.to_live[stored as usize] {
                    column.section_mut(y).paint(Stroke::Mask(voxels), id);
                }
            });
        }
        column.tidy();
    }

    pub fn pack(&mut self, column: ColumnPos) {
        if let Some(layer) = self.layers.get_mut(&column) {
            layer.pack();
        }
    }
}
