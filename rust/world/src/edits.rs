//! Every edit of the run, apart from the generated voxels, so that unloading or regenerating undoes none.

use rustc_hash::FxHashMap;
use strata_voxel::{BlockId, BlockName, BlockTable, ColumnPos, Layer, SectionPos, SharedColumn, Stroke};

/// Layers hold ids of their own that stand for block names, so they outlive a change of library.
#[derive(Default)]
pub(crate) struct Edits {
    layers: FxHashMap<ColumnPos, Layer>,
    stored_ids: FxHashMap<BlockName, BlockId>,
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
        for (name, &stored) in &self.stored_ids {
            self.to_live[stored as usize] = blocks.nearest_id(name);
        }
    }

    #[inline]
    pub fn record(&mut self, pos: SectionPos, stroke: Stroke, id: BlockId, blocks: &BlockTable) {
        let stored = *self.to_stored[id as usize].get_or_insert_with(|| {
            *self.stored_ids.entry(blocks.name_of(id)).or_insert_with(|| {
                self.to_live.push(Some(id));
                (self.to_live.len() - 1) as BlockId
            })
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
