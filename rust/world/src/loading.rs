//! Columns coming and going.

use strata_voxel::{AIR, ColumnPos, Mask, SharedColumn, Stroke, VoxelBox};

use crate::edits::Saved;
use crate::live::LiveColumn;
use crate::plan::{Needs, Plan};
use crate::state::{Settings, State};
use crate::{Event, Lap};

/// How far above and below the generator's columns one can build, in voxels.
const BUILDING_MARGIN: i32 = 16_384;

impl State {
    /// Starts again with other settings. Edits stay.
    pub fn reset(&mut self, settings: Settings) {
        for pos in self.columns.keys().copied().collect::<Vec<_>>() {
            self.unload(pos);
        }
        self.far.reset();
        self.edits.use_blocks(&settings.blocks);
        // A server sends each lap's columns apart.
        self.edits.lap = if self.replica.is_some() { Lap::default() } else { settings.lap };
        self.saving.reset();
        self.forget_other_generator(settings.pipeline.as_deref());
        if self.replica.as_ref().is_some_and(|replica| !replica.has_same_generator) {
            self.far.switch_off();
        }
        let generated = settings.pipeline.as_ref().map(|pipeline| pipeline.area());
        self.area = generated
            .map_or(VoxelBox::default(), |area| area.grown(BUILDING_MARGIN).intersection(settings.bounds));
        self.generated_heights = generated.unwrap_or_default().section_heights();
        self.settings = settings;
        (self.plan, self.plan_is_stale, self.missing) = (Plan::default(), true, 0);
        (self.draw_limit, self.reported_retry) = (None, false);
    }

    /// Drops what the plan does not keep, and returns those of `needed` that are not loaded.
    pub fn adopt(&mut self, plan: Plan, mut needed: Vec<ColumnPos>) -> Vec<ColumnPos> {
        let draw_limit = self.draw_limit();
        let (mut unwanted, mut unbuilt) = (Vec::new(), Vec::new());
        for (&pos, column) in &mut self.columns {
            column.demand = plan.demand(pos);
            // An area that came while the plan was being made may have been called ready already.
            if self.plan_is_stale && self.interests.areas.iter().any(|area| area.touches_column(pos)) {
                column.demand.needs |= self.interests.area_needs();
            }
            let needs = column.demand.needs;
            if !(needs.contains(Needs::KEEP_MESHES) && column.demand.distance <= draw_limit)
                && column.undraw()
            {
                self.outbox.undraw(pos);
            }
            if !needs.contains(Needs::KEEP_COLLIDERS) && column.colliders.take().is_some() {
                self.outbox.remove_colliders(pos);
            }
            column.in_build_queue = false;
            if !needs.contains(Needs::KEEP_VOXELS) {
                unwanted.push(pos);
            } else if column.lacks_meshes(draw_limit) || column.lacks_colliders() {
                unbuilt.push(pos);
            }
        }
        unwanted.into_iter().for_each(|pos| self.unload(pos));
        self.outbox.group_undrawn();
        self.build_queue.clear();
        unbuilt.into_iter().for_each(|pos| self.queue_build(pos));

        needed.retain(|pos| !self.columns.contains_key(pos));
        (self.plan, self.missing) = (plan, needed.len());
        self.is_loading |= self.missing > self.columns.len();
        needed
    }

    pub fn unload(&mut self, pos: ColumnPos) {
        let Some(mut column) = self.columns.remove(&pos) else { return };
        column.report_change(pos, &mut self.changed_versions);
        if column.drawn_since.is_some() {
            self.outbox.undraw(pos);
        }
        if column.colliders.is_some() {
            self.outbox.remove_colliders(pos);
        }
        self.discarded.push(column);
        self.edits.put_away(pos);
        self.outbox.notify(Event::Unloaded(pos));
    }

    /// Makes a generated column live, if it is still wanted.
    pub fn load(&mut self, pos: ColumnPos, mut column: SharedColumn, saved: Saved) {
        let demand = self.plan.demand(pos);
        if !demand.needs.contains(Needs::VOXELS) || self.columns.contains_key(&pos) {
            return;
        }
        let terrain = column.clone();
        let edited = self.edits.load(pos, &mut column, saved, &self.settings.blocks);
        let (voxels, ticket) = (self.clipped(pos, column), self.next_ticket());
        let column =
            LiveColumn { edited, terrain, ..LiveColumn::new(voxels, demand, ticket, &self.settings.blocks) };
        self.columns.insert(pos, column);
        self.missing -= 1;
        self.notice_recovery();
        // Whether it is the first time is settled on delivery.
        self.outbox.notify(Event::Loaded { column: pos, first_time: false });

        self.let_sky_in(pos);
        self.resume_flow(pos.around(1));
        pos.around(1).for_each(|near| self.queue_build(near));
    }

    /// An outage is over once nothing is wanted any more, near or far.
    pub fn notice_recovery(&mut self) {
        self.reported_retry &= self.missing > 0 || self.far.is_busy();
    }

    pub fn clipped(&self, pos: ColumnPos, mut column: SharedColumn) -> SharedColumn {
        // A save may come from a generator whose columns lay elsewhere.
        let (own, generated, buildable) =
            (column.heights(), &self.generated_heights, self.area.section_heights());
        let kept = own.start.max(buildable.start).min(generated.start)
            ..own.end.min(buildable.end).max(generated.end);
        if kept != own {
            SharedColumn::make_mut(&mut column).set_heights(kept);
        }
        for y in column.heights() {
            let whole = pos.section(y).area();
            let inside = whole.intersection(self.area);
            if inside != whole {
                let section = SharedColumn::make_mut(&mut column).section_mut(y);
                section.paint(Stroke::Mask(&!Mask::from_box(inside.moved(-whole.min))), AIR);
                section.tidy();
            }
        }
        column
    }

    pub fn furthest_drawn(&self) -> Option<u16> {
        self.columns
            .values()
            .filter(|column| column.drawn_since.is_some())
            .map(|column| column.demand.distance)
            .max()
    }

    /// Undraws the furthest ring of columns for good, and returns them.
    pub fn shorten_view(&mut self) -> Vec<ColumnPos> {
        let Some(limit) = self.furthest_drawn() else { return Vec::new() };
        self.draw_limit = Some(limit);
        let beyond = self.columns.iter_mut().filter(|(_, column)| column.demand.distance >= limit);
        let undrawn: Vec<_> = beyond.filter_map(|(&pos, column)| column.undraw().then_some(pos)).collect();
        undrawn.iter().for_each(|&pos| self.far.set_near(pos, None));
        undrawn
    }

    /// Allows one more ring.
    pub fn lengthen_view(&mut self) {
        let Some(limit) = self.draw_limit else { return };
        let is_held_back = |column: &LiveColumn| {
            column.demand.needs.contains(Needs::MESHES) && column.demand.distance > limit
        };
        self.draw_limit = self.columns.values().any(is_held_back).then_some(limit + 1);
        self.plan_is_stale = true;
    }
}
