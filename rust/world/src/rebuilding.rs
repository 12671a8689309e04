//! Works out what the edits of a frame have made stale.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use strata_voxel::{AIR, ColumnPos, SectionPos, SharedColumn, SkyHeights, Stroke, VoxelBox, VoxelPos};

use crate::Event;
use crate::build::Order;
use crate::state::State;

/// How far a frame follows a newly opened cave. Workers follow the rest.
const SIGHT_CHECKS_PER_FRAME: usize = 256;

/// What to build again for one column.
#[derive(Default)]
pub(crate) struct Stale {
    /// Heights whose voxels changed, or those against them.
    pub reshaped: Vec<i32>,
    /// Heights whose light may have changed.
    pub relit: Vec<i32>,
    pub colliders: bool,
}

type StaleColumns = FxHashMap<ColumnPos, Stale>;

impl State {
    /// Orders all that must change together: edited sections, those that they light or shade, and what came into
    /// sight.
    pub fn take_rebuild(&mut self, eyes: impl Iterator<Item = VoxelPos>) -> Vec<Order> {
        for area in self.changes.announcements.drain(..) {
            self.outbox.notify(Event::Edited(area));
        }
        if self.changes.is_rebuilding {
            return Vec::new();
        }
        let (mut stale, mut revealed) = (StaleColumns::default(), Vec::new());
        let edited = std::mem::take(&mut self.changes.sections);
        for (&pos, &loaded_at) in &edited {
            match self.columns.get_mut(&pos.column()) {
                Some(column) if loaded_at == Some(column.loaded_at) => {
                    column.unfinished -= 1;
                    column
                        .section_mut(pos.0.y)
                        .into_iter()
                        .for_each(|section| section.is_being_edited = false);
                    SharedColumn::make_mut(&mut column.voxels).section_mut(pos.0.y).tidy();
                    self.follow_change(pos, &mut stale);
                    self.queue_sight_check_first(pos);
                }
                _ => self.edits.put_away(pos.column()),
            }
        }
        edited.keys().for_each(|pos| self.follow_sky(pos.column(), &mut stale));
        let opened = eyes.filter(|&eye| self.look_from(eye, &mut revealed)).count();
        if opened + edited.len() > 0 {
            self.check_sight(edited.len() + SIGHT_CHECKS_PER_FRAME, &mut revealed);
        }
        for pos in revealed {
            stale.entry(pos.column()).or_default().reshaped.push(pos.0.y);
        }

        let orders: Vec<_> = stale.into_iter().filter_map(|(pos, stale)| self.reorder(pos, stale)).collect();
        self.changes.is_rebuilding = !orders.is_empty();
        orders
    }

    fn follow_change(&mut self, pos: SectionPos, stale: &mut StaleColumns) {
        let (blocks, corner, column) = (&self.settings.blocks, pos.corner().0, &self.columns[&pos.column()]);
        let (before, after) =
            (&column.shown_voxels().section(pos.0.y).unpacked(), column.voxels.section(pos.0.y));
        let changed = after.differences(before, |id| id);
        let light_change = after.differences(before, |id| blocks.traits(id).effect_on_light()).bounds();
        let collision = |id| blocks.type_of(id).has_collider.then(|| blocks.boxes(id));
        stale.entry(pos.column()).or_default().colliders |= !after.differences(before, collision).is_empty();

        for near in changed.bounds().into_iter().flat_map(|area| area.moved(corner).grown(1).sections()) {
            stale.entry(near.column()).or_default().reshaped.push(near.0.y);
        }
        if let Some(area) = light_change {
            self.relight(area.moved(corner), stale);
        }
        if self.is_near_liquid(pos) {
            self.flow.wake(pos, &changed);
        }
        if let Some((column, stroke)) = self.columns.get_mut(&pos.column()).zip(Stroke::of(&changed)) {
            column.edited.paint(pos.0.y, stroke, AIR);
        }
    }

    /// Ends the column's edits.
    fn follow_sky(&mut self, pos: ColumnPos, stale: &mut StaleColumns) {
        if let Some(column) = self.columns.get_mut(&pos)
            && let Some(before) = column.before_edits.take()
        {
            let is_deeper = column.voxels.heights().start < before.heights().start;
            let sky = Arc::new(SkyHeights::of(&column.voxels, &self.settings.blocks));
            if let Some(area) = std::mem::replace(&mut column.sky, sky).differences(&column.sky) {
                self.relight(area.moved(pos.section(0).corner().0), stale);
            }
            if is_deeper {
                self.resume_flow(pos.around(1));
            }
        }
    }

    fn relight(&self, area: VoxelBox, stale: &mut StaleColumns) {
        self.for_each_section_lit_by(area, |near| {
            stale.entry(near.column()).or_default().relit.push(near.0.y)
        });
    }
}
