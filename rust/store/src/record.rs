//! What is known of a column beyond what its generator makes.

use rustc_hash::FxHashMap;
use strata_voxel::{
    AIR, BlockTable, Column, ColumnPos, ColumnSet, Layer, Mask, Metadata, Section, Spot, Spots, Stroke,
    UNWRITTEN,
};

use crate::patch::WIPED;
use crate::{Name, Names, Patch};

/// Marks a voxel that holds a block which the library lacks.
pub const UNKNOWN_BLOCK: strata_voxel::BlockId = 1;

/// All that a file holds of one column, or a part that has yet to be added to that.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The column as it was generated. The first to be kept stays for good.
    pub terrain: Option<Box<Patch>>,
    pub(crate) edits: Patch,
    pub(crate) journal: Vec<Patch>,
    /// Whether this takes the place of the column's earlier edits and journal, instead of adding to them.
    pub replaces: bool,
}

impl Record {
    /// Gives the voxels that `layer` writes its blocks and no metadata but its own, whatever is generated there.
    pub fn overwriting(layer: Layer, names: Names) -> Self {
        let mut wiped = Layer::default();
        for (y, section) in layer.sections() {
            if !section.ids().contains(&UNWRITTEN) {
                wiped.paint(*y, Stroke::Whole, WIPED);
            } else if let Some(stroke) = Stroke::of(&section.mask_where(|id| id != UNWRITTEN)) {
                wiped.paint(*y, stroke, WIPED);
            }
        }
        Self { journal: vec![Patch { names, layer, wiped, over: Vec::new() }], ..Self::default() }
    }

    /// The patch may not be of a journal.
    pub fn of_edits(edits: Patch) -> Self {
        Self { edits, ..Self::default() }
    }

    pub fn of_terrain(mut terrain: Patch) -> Self {
        terrain.pack();
        Self { terrain: Some(terrain.into()), ..Self::default() }
    }

    pub fn has_edits(&self) -> bool {
        !self.edits.is_empty() || self.has_journal()
    }

    pub fn has_journal(&self) -> bool {
        !self.journal.is_empty()
    }

    /// Marks the voxels of the terrain that hold an [`UNKNOWN_BLOCK`].
    pub fn unknown_terrain(&self, blocks: &BlockTable) -> Layer {
        let mut marks = Layer::default();
        let is_unknown = |name: &Name| blocks.nearest_id(name).is_none();
        if let Some(terrain) = self.terrain.as_ref().filter(|terrain| terrain.names.iter().any(is_unknown)) {
            terrain.for_each_write(|y, stroke, name| {
                if is_unknown(name) {
                    marks.paint(y, stroke, UNKNOWN_BLOCK);
                }
            });
        }
        marks
    }

    /// Adds a mark for each voxel that the edits write: air, or [`UNKNOWN_BLOCK`]. The journal does not count.
    pub fn written_voxels(&self, mut written: Layer, blocks: &BlockTable) -> Layer {
        self.edits.for_each_write(|y, stroke, name| {
            written.paint(y, stroke, if blocks.nearest_id(name).is_some() { AIR } else { UNKNOWN_BLOCK });
        });
        written
    }

    /// The edits, and each entry of the journal.
    pub fn patches(&self) -> impl Iterator<Item = &Patch> {
        std::iter::once(&self.edits).chain(&self.journal)
    }

    /// For a loaded column, whose owner erases the metadata that this displaces.
    #[inline]
    pub fn paint_loaded(&mut self, y: i32, stroke: Stroke, name: &Name) {
        if self.has_journal() {
            self.paint_unloaded(y, stroke, name)
        } else {
            self.edits.paint(y, stroke, name)
        }
    }

    pub fn paint_unloaded(&mut self, y: i32, stroke: Stroke, name: &Name) {
        let entry = self.entry(&[], |last| !last.has_loose_metadata(y, stroke));
        entry.wipe_retyped(y, stroke, name);
        entry.paint(y, stroke, name);
    }

    /// Writes only over the blocks in `over`, once the column is loaded.
    pub fn replace_unloaded(&mut self, y: i32, stroke: Stroke, name: &Name, over: &[Name]) {
        if !over.is_empty() {
            let can_join = |last: &Patch| last.wiped.is_empty() && last.names.iter().all(|only| only == name);
            self.entry(over, can_join).paint(y, stroke, name);
        }
    }

    /// Like [`Self::replace_unloaded`], but each voxel that is written takes its value in `metadata`, or none.
    pub fn paste_unloaded(
        &mut self,
        y: i32,
        voxels: &Mask,
        name: &Name,
        over: &[Name],
        metadata: &Spots<Metadata>,
    ) {
        let Some(stroke) = Stroke::of(voxels).filter(|_| !over.is_empty()) else { return };
        // Writes to different voxels cannot change each other's conditions.
        let overlaps = |written: &Section| !(written.mask_where(|id| id != UNWRITTEN) & *voxels).is_empty();
        let entry =
            self.entry(over, |last| !last.wiped.is_empty() && !last.layer.section(y).is_some_and(overlaps));
        entry.wipe(y, stroke);
        entry.paint(y, stroke, name);
        metadata.under(y, stroke).for_each(|(spot, value)| entry.set_metadata(spot, Some(value.clone())));
    }

    pub fn wipe_unloaded(&mut self, y: i32, stroke: Stroke) {
        self.entry(&[], |_| true).wipe(y, stroke);
    }

    pub fn set_metadata(&mut self, spot: Spot, value: Option<Metadata>) {
        let patch = if self.has_journal() { self.entry(&[], |_| true) } else { &mut self.edits };
        patch.set_metadata(spot, value);
    }

    /// The journal's last entry if a write can join it, so that steady editing does not lengthen the journal.
    #[inline]
    fn entry(&mut self, over: &[Name], can_join: impl FnOnce(&Patch) -> bool) -> &mut Patch {
        if !self.journal.last().is_some_and(|last| last.over == over && can_join(last)) {
            self.journal.push(Patch { over: over.into(), ..Patch::default() });
        }
        let last = self.journal.len() - 1;
        &mut self.journal[last]
    }

    pub(crate) fn append(&mut self, entry: &Patch) {
        let is_paste_over = !entry.over.is_empty() && !entry.wiped.is_empty();
        if !self.has_journal() || is_paste_over {
            return self.journal.push(entry.clone());
        } else if !entry.over.is_empty() {
            return entry
                .for_each_write(|y, stroke, name| self.replace_unloaded(y, stroke, name, &entry.over));
        }
        for &(y, _) in entry.wiped.sections() {
            entry.wiped.for_each_write(y, |_, voxels| self.wipe_unloaded(y, Stroke::Mask(voxels)));
        }
        entry.for_each_write(|y, stroke, name| self.paint_unloaded(y, stroke, name));
        entry.layer.metadata.iter().for_each(|(spot, value)| self.set_metadata(spot, value.clone()));
    }

    /// Adds what came after.
    pub fn absorb(&mut self, later: &Self) {
        self.terrain = self.terrain.take().or_else(|| later.terrain.clone());
        if later.replaces {
            (self.edits, self.journal, self.replaces) = (Patch::default(), Vec::new(), true);
        }
        if self.has_journal() {
            self.append(&later.edits)
        } else {
            self.edits.overlay(&later.edits)
        }
        later.journal.iter().for_each(|entry| self.append(entry));
    }

    /// Puts the edits and the journal on the column's terrain. The journal becomes part of the edits.
    pub fn apply(&mut self, column: &mut Column, blocks: &BlockTable) {
        self.edits.apply(column, blocks);
        for entry in std::mem::take(&mut self.journal) {
            self.edits.overlay(&entry.replay(column, blocks));
        }
    }

    /// Makes the record as small as it can be, for keeping in memory.
    pub fn pack(&mut self) {
        self.edits.pack();
        self.journal.last_mut().into_iter().for_each(Patch::pack);
    }
}

/// What one save adds to a file: all of it, or after a failure or a kill, none.
#[derive(Debug, Default)]
pub struct Batch {
    pub columns: FxHashMap<ColumnPos, Box<Record>>,
    pub visited: ColumnSet,
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.columns.is_empty() && self.visited.is_empty()
    }

    /// Adds what came after.
    pub fn absorb(&mut self, later: Self) {
        if self.is_empty() {
            *self = later;
            return;
        }
        for (pos, record) in later.columns {
            self.columns.entry(pos).and_modify(|earlier| earlier.absorb(&record)).or_insert(record);
        }
        self.visited.add_all(&later.visited);
    }
}
