//! Edits of the live world, and the rebuilds that follow them.

use parking_lot::MutexGuard;
use rustc_hash::FxHashMap;
use strata_voxel::{
    BlockId, BlockTable, ColumnPos, Metadata, ReadVoxels, Section, SectionPos, SharedColumn, Spot, Spots,
    Stroke, VoxelBox, VoxelPos, WriteVoxels,
};

use crate::Event;
use crate::build::Order;
use crate::live::Ticket;
use crate::state::State;

/// Past this many in a frame, edits are announced together.
const MOST_ANNOUNCEMENTS: usize = 1024;
/// How far a frame follows a newly opened cave. Workers follow the rest.
const SIGHT_CHECKS_PER_FRAME: usize = 256;

/// Edits that the scene does not show yet.
#[derive(Default)]
pub(crate) struct Changes {
    sections: FxHashMap<SectionPos, Change>,
    announcements: Vec<VoxelBox>,
    /// A rebuild too large for the main thread.
    pub for_workers: Option<Vec<Order>>,
    /// Rebuilds go one at a time, or a later one could show half of an earlier edit.
    pub is_rebuilding: bool,
}

struct Change {
    /// The sides that were written, as [`Stroke::sides`] gives them.
    sides: u8,
    /// Of the column that counts this change as unfinished.
    loaded_at: Option<Ticket>,
}

impl Changes {
    pub fn pending(&self) -> usize {
        self.sections.len() + self.announcements.len() + usize::from(self.is_rebuilding)
    }
}

/// Locks the world for reading and editing. Edits of columns that are not loaded show once they are.
pub struct LiveVoxels<'a>(pub(crate) MutexGuard<'a, State>);

impl LiveVoxels<'_> {
    #[inline]
    pub fn blocks(&self) -> &BlockTable {
        &self.0.settings.blocks
    }

    pub fn is_loaded(&self, area: VoxelBox) -> bool {
        area.columns().all(|column| self.0.columns.contains_key(&column))
    }
}

impl ReadVoxels for LiveVoxels<'_> {
    #[inline]
    fn section(&self, pos: SectionPos) -> Option<&Section> {
        Some(self.0.columns.get(&pos.column())?.voxels.section(pos.0.y))
    }

    fn column_metadata(&self, pos: ColumnPos) -> Option<&Spots<Metadata>> {
        Some(&self.0.columns.get(&pos)?.voxels.metadata)
    }

    fn metadata_in(&self, area: VoxelBox) -> Vec<(VoxelPos, Metadata)> {
        // The area may be far larger than what is loaded.
        if area.column_count() <= self.0.columns.len() as u64 {
            return self.metadata_among(area.columns(), area);
        }
        let mut loaded: Vec<_> =
            self.0.columns.keys().copied().filter(|&pos| area.touches_column(pos)).collect();
        loaded.sort_unstable();
        self.metadata_among(loaded.into_iter(), area)
    }
}

impl WriteVoxels for LiveVoxels<'_> {
    #[inline]
    fn editable_area(&self) -> VoxelBox {
        self.0.area
    }

    #[inline]
    fn paint(&mut self, pos: SectionPos, stroke: Stroke, id: BlockId) {
        let State { columns, edits, changes, settings, .. } = &mut *self.0;
        let column = columns.get_mut(&pos.column());
        edits.record(pos, stroke, id, column.is_some());
        let change = changes.sections.entry(pos).or_insert(Change { sides: 0, loaded_at: None });
        let Some(column) = column else { return };
        if !column.voxels.metadata.is_empty() {
            edits.displace_metadata(&mut column.voxels, pos, stroke, id, &settings.blocks);
        }
        change.sides |= stroke.sides();
        if change.loaded_at.replace(column.loaded_at) != Some(column.loaded_at) {
            column.unfinished += 1;
        }
        column.prepare_for_edit(pos.0.y, &settings.blocks);
        SharedColumn::make_mut(&mut column.voxels).section_mut(pos.0.y).paint(stroke, id);
    }

    fn paint_over_later(
        &mut self,
        pos: SectionPos,
        stroke: Stroke,
        id: BlockId,
        replaces: impl Fn(BlockId) -> bool,
    ) {
        let (record, names) = self.0.edits.of(pos.column());
        let over: Vec<_> =
            (0..).zip(names.iter()).filter(|&(id, _)| replaces(id)).map(|(_, name)| name.clone()).collect();
        record.replace_unloaded(pos.0.y, stroke, &names[id as usize], &over);
    }

    fn set_metadata(&mut self, pos: VoxelPos, value: Option<Metadata>) {
        if let Some(column) = self.0.columns.get_mut(&pos.column()) {
            if column.voxels.metadata.get(Spot::of(pos)) == value.as_ref() {
                return;
            }
            SharedColumn::make_mut(&mut column.voxels).metadata.set(Spot::of(pos), value.clone());
        }
        self.0.edits.of(pos.column()).0.set_metadata(Spot::of(pos), value);
    }

    fn wipe_metadata_later(&mut self, pos: SectionPos, stroke: Stroke) {
        self.0.edits.of(pos.column()).0.wipe_unloaded(pos.0.y, stroke);
    }

    #[inline]
    fn edited(&mut self, area: VoxelBox) {
        let announcements = &mut self.0.changes.announcements;
        match announcements.get_mut(MOST_ANNOUNCEMENTS - 1) {
            _ if area.is_empty() => {}
            Some(last) => *last = last.union(area),
            None => announcements.push(area),
        }
    }
}

impl State {
    /// Orders all that must change together: edited sections, their neighbours, and what came into sight.
    pub fn take_rebuild(&mut self, eyes: impl Iterator<Item = VoxelPos>) -> Vec<Order> {
        for area in self.changes.announcements.drain(..) {
            self.outbox.notify(Event::Edited(area));
        }
        if self.changes.is_rebuilding {
            return Vec::new();
        }
        // For each column: the sections to mesh, and whether its own voxels changed.
        let mut stale: FxHashMap<ColumnPos, (Vec<i32>, bool)> = FxHashMap::default();
        let mut revealed = Vec::new();
        let edited = std::mem::take(&mut self.changes.sections);
        for (&pos, change) in &edited {
            match self.columns.get_mut(&pos.column()) {
                Some(column) if change.loaded_at == Some(column.loaded_at) => {
                    column.unfinished -= 1;
                    SharedColumn::make_mut(&mut column.voxels).section_mut(pos.0.y).tidy();
                    stale.entry(pos.column()).or_default().1 = true;
                    for near in affected(pos, change.sides) {
                        stale.entry(near.column()).or_default().0.push(near.0.y);
                    }
                    self.queue_sight_check_first(pos);
                }
                _ => self.edits.put_away(pos.column()),
            }
        }
        let opened = eyes.filter(|&eye| self.look_from(eye, &mut revealed)).count();
        if opened + edited.len() > 0 {
            self.check_sight(edited.len() + SIGHT_CHECKS_PER_FRAME, &mut revealed);
        }
        for pos in revealed {
            stale.entry(pos.column()).or_default().0.push(pos.0.y);
        }

        let orders: Vec<_> = stale
            .into_iter()
            .filter_map(|(pos, (heights, was_edited))| self.reorder(pos, heights, was_edited))
            .collect();
        self.changes.is_rebuilding = !orders.is_empty();
        orders
    }
}

/// The section, and those whose faces or shading depend on its written sides.
fn affected(pos: SectionPos, sides: u8) -> impl Iterator<Item = SectionPos> {
    let written =
        |side: usize| glam::IVec3::from([0, 2, 4].map(|axis| i32::from(sides >> (axis + side)) & 1));
    let VoxelBox { min, max } = pos.area();
    VoxelBox { min: min - written(0), max: max + written(1) }.sections()
}
