//! Edits of the live world.

use std::sync::Arc;

use parking_lot::MutexGuard;
use rustc_hash::FxHashMap;
use strata_store::{Names, Record};
use strata_voxel::{
    AIR, BlockId, BlockTable, ColumnPos, Layer, LightLevel, Mask, Metadata, ReadVoxels, Section, SectionPos,
    SharedColumn, Spot, Spots, Stroke, VoxelBox, VoxelPos, WriteVoxels,
};

use crate::build::Order;
use crate::live::Ticket;
use crate::state::State;

/// Past this many in a frame, edits are announced together.
const MOST_ANNOUNCEMENTS: usize = 1024;

/// Edits that the scene does not show yet.
#[derive(Default)]
pub(crate) struct Changes {
    /// With the `loaded_at` of the column that counts the change as unfinished.
    pub sections: FxHashMap<SectionPos, Option<Ticket>>,
    pub announcements: Vec<VoxelBox>,
    /// A rebuild too large for the main thread.
    pub for_workers: Option<Vec<Order>>,
    /// Rebuilds go one at a time, or a later one could show half of an earlier edit.
    pub is_rebuilding: bool,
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
    pub fn blocks(&self) -> &Arc<BlockTable> {
        &self.0.settings.blocks
    }

    /// `None` where nothing is loaded.
    pub fn light(&mut self, pos: VoxelPos) -> Option<LightLevel> {
        let block = self.voxel(pos).filter(|_| VoxelBox::WORLD.contains(pos))?;
        Some(self.0.light_at(pos, block))
    }

    /// A loaded column's sections, and the voxels that were ever edited in it, up to the last frame.
    pub fn heights_and_edits(&self, pos: ColumnPos) -> Option<(std::ops::Range<i32>, &Layer)> {
        self.0.columns.get(&pos).map(|column| (column.voxels.heights(), &column.edited))
    }

    pub fn is_loaded(&self, area: VoxelBox) -> bool {
        area.columns().all(|column| self.0.columns.contains_key(&column))
    }

    /// Makes the writes of a layer, as far as they lie in the editable area.
    pub fn write_layer(&mut self, pos: ColumnPos, layer: &Layer) {
        let (area, mut written) = (self.0.area, None);
        for section in layer.sections().iter().map(|&(y, _)| pos.section(y)) {
            let (whole, corner) = (section.area(), section.corner().0);
            let inside = Some(whole.intersection(area)).filter(|inside| !inside.is_empty());
            let inside = inside.map_or(Mask::EMPTY, |inside| Mask::from_box(inside.moved(-corner)));
            layer.for_each_write(section.0.y, |id, voxels| {
                let voxels = *voxels & inside;
                if let Some((stroke, bounds)) = Stroke::of(&voxels).zip(voxels.bounds()) {
                    self.paint(section, stroke, id);
                    written = Some(bounds.moved(corner).union(written.unwrap_or(bounds.moved(corner))));
                }
            });
        }
        for (spot, value) in layer.metadata.iter().filter(|(spot, _)| area.contains(spot.in_column(pos))) {
            self.set_metadata(spot.in_column(pos), value.clone());
        }
        self.edited(written.unwrap_or_default());
    }

    /// For edits that are judged once the column loads. A client cannot ask for those.
    fn journal_of(&mut self, pos: SectionPos) -> Option<(&mut Record, &Names)> {
        self.0.replica.is_none().then(|| self.0.edits.of(pos.column()))
    }
}

impl Drop for LiveVoxels<'_> {
    /// What a client writes under one lock is one request.
    #[inline]
    fn drop(&mut self) {
        if let Some(replica) = &mut self.0.replica {
            replica.end_draft();
        }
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
        let State { columns, edits, changes, settings, replica, changed_versions, .. } = &mut *self.0;
        if let Some(replica) = replica {
            return replica.draft_of(pos.column()).paint(pos.0.y, stroke, id);
        }
        let column = columns.get_mut(&pos.column());
        edits.record(pos, stroke, id, column.is_some());
        let Some(column) = column else {
            changes.sections.entry(pos).or_default();
            return;
        };
        if !column.voxels.metadata.is_empty() {
            edits.displace_metadata(&mut column.voxels, pos, stroke, id, &settings.blocks);
        }
        if !column.section(pos.0.y).is_some_and(|section| section.is_being_edited) {
            if id == AIR && column.section(pos.0.y).is_none() {
                return;
            }
            changes.sections.insert(pos, Some(column.loaded_at));
            column.begin_edit(pos.0.y);
        }
        column.writes += 1;
        column.report_change(pos.column(), changed_versions);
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
        let Some((record, names)) = self.journal_of(pos) else { return };
        let over: Vec<_> =
            (0..).zip(names.iter()).filter(|&(id, _)| replaces(id)).map(|(_, name)| name.clone()).collect();
        record.replace_unloaded(pos.0.y, stroke, &names[id as usize], &over);
        self.0.changes.sections.entry(pos).or_default();
    }

    fn paste_over_later(
        &mut self,
        pos: SectionPos,
        voxels: &Mask,
        id: BlockId,
        over: &[BlockId],
        metadata: &Spots<Metadata>,
    ) {
        let Some((record, names)) = self.journal_of(pos) else { return };
        let over: Vec<_> = over.iter().map(|&id| names[id as usize].clone()).collect();
        record.paste_unloaded(pos.0.y, voxels, &names[id as usize], &over, metadata);
        self.0.changes.sections.entry(pos).or_default();
    }

    fn set_metadata(&mut self, pos: VoxelPos, value: Option<Metadata>) {
        let State { columns, replica, changed_versions, .. } = &mut *self.0;
        if let Some(replica) = replica {
            return replica.draft_of(pos.column()).metadata.set(Spot::of(pos), Some(value));
        } else if let Some(column) = columns.get_mut(&pos.column()) {
            if column.voxels.metadata.get(Spot::of(pos)) == value.as_ref() {
                return;
            }
            column.report_change(pos.column(), changed_versions);
            SharedColumn::make_mut(&mut column.voxels).metadata.set(Spot::of(pos), value.clone());
        }
        self.0.edits.of(pos.column()).0.set_metadata(Spot::of(pos), value);
    }

    fn wipe_metadata_later(&mut self, pos: SectionPos, stroke: Stroke) {
        if let Some((record, _)) = self.journal_of(pos) {
            record.wipe_unloaded(pos.0.y, stroke);
        }
    }

    #[inline]
    fn edited(&mut self, area: VoxelBox) {
        let is_request = self.0.replica.is_some();
        let announcements = &mut self.0.changes.announcements;
        match announcements.get_mut(MOST_ANNOUNCEMENTS - 1) {
            _ if area.is_empty() || is_request => {}
            Some(last) => *last = last.union(area),
            None => announcements.push(area),
        }
    }
}
