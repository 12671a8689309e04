//! Columns as they were at one moment.

use rustc_hash::FxHashMap;

use crate::{ColumnPos, ReadVoxels, Section, SectionPos, SharedColumn};

/// It shares its voxels with the live world, so it is cheap to take and needs no lock.
#[derive(Default)]
pub struct Snapshot(pub FxHashMap<ColumnPos, SharedColumn>);

impl ReadVoxels for Snapshot {
    #[inline]
    fn section(&self, pos: SectionPos) -> Option<&Section> {
        Some(self.0.get(&pos.column())?.section(pos.0.y))
    }
}
