//! The edits that no file holds yet. Without a file, that is every edit of the run.

use rustc_hash::{FxHashMap, FxHashSet};
use strata_store::{Batch, Names, Patch, Record, names_of};
use strata_voxel::{BlockId, BlockTable, Column, ColumnPos, Layer, SectionPos, SharedColumn, Stroke};

use crate::Lap;

#[derive(Default)]
pub(crate) struct Edits {
    /// Set aside for the next write to the file, or left by one that failed.
    pub sealed: Batch,
    /// What came after that.
    pub recent: Batch,
    /// Whether edits of a column that is not loaded are among the recent ones.
    pub has_unloaded: bool,
    /// How many columns are on their way to the file.
    pub being_written: usize,
    /// Columns are kept under their homes.
    pub lap: Lap,
    keeps_visited: bool,
    names: Names,
    /// Loaded columns as they were generated, which the file is given with their first edit.
    unkept: FxHashMap<ColumnPos, SharedColumn>,
    /// Loaded for the first time. They count as visited once the game is told, so a save never hides that.
    unannounced: FxHashSet<ColumnPos>,
}

/// What the file has of a column.
#[derive(Default)]
pub(crate) struct Saved {
    pub source: Source,
    /// Its terrain is taken out, to stand in for the generated column.
    pub record: Record,
    pub has_terrain: bool,
    /// What the library lacks of that terrain.
    pub unknown_terrain: Layer,
    pub was_visited: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Source {
    #[default]
    NoFile,
    File,
    /// The file may have more, so nothing in it may be replaced.
    UnreadableFile,
}

impl Edits {
    pub fn column_count(&self) -> usize {
        let only_sealed = self.sealed.columns.keys().filter(|pos| !self.recent.columns.contains_key(pos));
        self.recent.columns.len() + only_sealed.count() + self.being_written
    }

    /// Some may come twice.
    pub fn columns(&self) -> impl Iterator<Item = ColumnPos> {
        self.sealed.columns.keys().chain(self.recent.columns.keys()).copied()
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn use_blocks(&mut self, blocks: &BlockTable) {
        self.names = names_of(blocks);
    }

    /// Where the column's edits are recorded, and the names that they use.
    #[inline]
    pub fn of(&mut self, pos: ColumnPos) -> (&mut Record, &Names) {
        let pos = self.lap.home(pos);
        let record = self.recent.columns.entry(pos).or_insert_with(|| {
            let mut record = Box::<Record>::default();
            record.terrain =
                self.unkept.remove(&pos).map(|column| Patch::of_column(&column, self.names.clone()).into());
            record
        });
        (record, &self.names)
    }

    #[inline]
    pub fn record(&mut self, pos: SectionPos, stroke: Stroke, id: BlockId, is_loaded: bool) {
        let (record, names) = self.of(pos.column());
        if is_loaded {
            record.paint_loaded(pos.0.y, stroke, &names[id as usize]);
        } else {
            record.paint_unloaded(pos.0.y, stroke, &names[id as usize]);
        }
    }

    /// Erases the metadata that does not survive a write to a loaded column.
    #[cold]
    pub fn displace_metadata(
        &mut self,
        column: &mut SharedColumn,
        pos: SectionPos,
        stroke: Stroke,
        id: BlockId,
        blocks: &BlockTable,
    ) {
        for spot in column.metadata.displaced((pos.0.y, column.section(pos.0.y)), stroke, id, blocks) {
            SharedColumn::make_mut(column).metadata.set(spot, None);
            self.of(pos.column()).0.set_metadata(spot, None);
        }
    }

    pub fn with_unsaved(&self, pos: ColumnPos, mut saved: Record) -> Record {
        let pos = self.lap.home(pos);
        for later in [&self.sealed, &self.recent].iter().filter_map(|batch| batch.columns.get(&pos)) {
            saved.absorb(later);
        }
        saved
    }

    /// Turns a generated column into what the player knows. Also returns all its edits as one record, and
    /// whether a journal was among them.
    pub fn apply(
        &self,
        pos: ColumnPos,
        column: &mut SharedColumn,
        saved: Saved,
        blocks: &BlockTable,
    ) -> (Record, bool) {
        let mut record = self.with_unsaved(pos, saved.record);
        if let Some(terrain) = record.terrain.as_ref().filter(|_| !saved.has_terrain) {
            *column = restore(terrain, column.heights(), blocks);
        }
        let had_journal = record.has_journal();
        if record.has_edits() {
            let column = SharedColumn::make_mut(column);
            column.set_heights(record.patches().fold(column.heights(), |all, patch| patch.heights_with(all)));
            record.apply(column, blocks);
        }
        (record, had_journal)
    }

    /// [`Self::apply`], for a column that becomes live. Returns the voxels that were ever edited.
    pub fn load(
        &mut self,
        pos: ColumnPos,
        column: &mut SharedColumn,
        mut saved: Saved,
        blocks: &BlockTable,
    ) -> Layer {
        let unknown = std::mem::take(&mut saved.unknown_terrain);
        let Saved { source, has_terrain, was_visited, .. } = saved;
        let generated = (source != Source::NoFile && !has_terrain).then(|| column.clone());
        let (mut record, had_journal) = self.apply(pos, column, saved, blocks);
        let unknown = if has_terrain { unknown } else { record.unknown_terrain(blocks) };
        let edited = record.written_voxels(unknown, blocks);
        let pos = self.lap.home(pos);
        let (lacks_terrain, has_edits) = (record.terrain.is_none(), record.has_edits());
        if had_journal && source != Source::UnreadableFile {
            record.replaces = source == Source::File;
            self.recent.columns.insert(pos, record.into());
        }
        match generated.filter(|_| lacks_terrain) {
            Some(generated) if has_edits || self.keeps_visited || self.recent.columns.contains_key(&pos) => {
                self.keep(pos, &generated);
            }
            Some(generated) => drop(self.unkept.insert(pos, generated)),
            None => {}
        }
        if !(was_visited || self.sealed.visited.contains(pos) || self.recent.visited.contains(pos)) {
            self.unannounced.insert(pos);
        }
        edited
    }

    fn keep(&mut self, pos: ColumnPos, generated: &Column) {
        let (record, names) = self.of(pos);
        record.terrain = Some(Patch::of_column(generated, names.clone()).into());
    }

    pub fn set_keeps_visited(&mut self, keeps_visited: bool) {
        self.keeps_visited = keeps_visited;
        if keeps_visited {
            std::mem::take(&mut self.unkept).iter().for_each(|(&pos, generated)| self.keep(pos, generated));
        }
    }

    /// For when the game is told that a column is loaded. Returns whether that is for the first time.
    pub fn announce(&mut self, pos: ColumnPos) -> bool {
        let pos = self.lap.home(pos);
        self.unannounced.remove(&pos).then(|| self.recent.visited.insert(pos)).is_some()
    }

    /// For a column that is not loaded, or no longer.
    pub fn put_away(&mut self, pos: ColumnPos) {
        let pos = self.lap.home(pos);
        self.unkept.remove(&pos);
        if let Some(record) = self.recent.columns.get_mut(&pos) {
            record.pack();
            self.has_unloaded = true;
        }
    }

    pub fn seal(&mut self) {
        self.sealed.absorb(std::mem::take(&mut self.recent));
        self.has_unloaded = false;
    }

    /// What one file did not take is kept for the next, of which it replaces nothing.
    pub fn change_file(&mut self) {
        self.seal();
        self.recent.columns = std::mem::take(&mut self.sealed).columns;
        // Visits, and terrain that was only visited, belong to the world that is left.
        self.recent.columns.retain(|_, record| record.has_edits());
        self.recent.columns.values_mut().for_each(|record| record.replaces = false);
        self.unannounced.clear();
    }
}

/// A column from its kept terrain, with at least the generator's `heights`.
pub(crate) fn restore(terrain: &Patch, heights: std::ops::Range<i32>, blocks: &BlockTable) -> SharedColumn {
    let mut column = Column::new(terrain.heights_with(heights));
    terrain.apply(&mut column, blocks);
    column.pack_buried(blocks);
    column.into()
}
