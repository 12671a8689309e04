//! Everything behind the world's lock. The other modules each add one job to [`State`].

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use strata_sim::Flow;
use strata_voxel::{BlockTable, ColumnPos, SectionPos, VoxelBox};
use strata_worldgen::{Pipeline, Scheduler};

use crate::delivery::Outbox;
use crate::editing::Changes;
use crate::edits::Edits;
use crate::far::Far;
use crate::fingerprint::Probing;
use crate::lighting::LightCache;
use crate::live::{LiveColumn, Ticket};
use crate::plan::{Interests, Needs, Plan};
use crate::replica::Replica;
use crate::saving::Saving;

/// Changing any of these regenerates the world.
#[derive(Clone, Default)]
pub struct Settings {
    pub blocks: Arc<BlockTable>,
    /// Without one, nothing loads.
    pub pipeline: Option<Arc<Pipeline>>,
    /// Outside these there is air.
    pub bounds: VoxelBox,
    /// For half-made columns.
    pub cache_bytes: usize,
    /// Meshes hidden sections too.
    pub mesh_everything: bool,
    pub lap: crate::Lap,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Statistics {
    /// All work that is not yet in the scene.
    pub pending_jobs: usize,
    pub loaded_columns: usize,
    pub edited_columns: usize,
    pub flowing_voxels: usize,
    pub voxel_bytes: usize,
    pub cache_bytes: usize,
}

#[derive(Default)]
pub(crate) struct State {
    pub settings: Settings,
    /// The bounds, cut to the heights at which one can build.
    pub area: VoxelBox,
    /// Of the generator's sections.
    pub generated_heights: std::ops::Range<i32>,
    /// `None` once generation has stopped for good.
    pub scheduler: Option<Arc<Scheduler>>,
    /// An outage is reported once.
    pub reported_retry: bool,

    pub interests: Interests,
    pub plan: Plan,
    pub plan_is_stale: bool,
    pub is_planning: bool,
    /// Columns that the plan needs and that are not loaded.
    pub missing: usize,
    pub is_loading: bool,
    /// Columns at this distance or further are not drawn, because the pages ran out.
    pub draw_limit: Option<u16>,

    pub columns: FxHashMap<ColumnPos, LiveColumn>,
    /// Unloaded columns, which a worker frees outside the lock.
    pub discarded: Vec<LiveColumn>,
    pub edits: Edits,
    pub saving: Saving,
    pub probing: Option<Probing>,
    /// Set while the world is a copy of a server's.
    pub replica: Option<Box<Replica>>,
    /// Followed columns that were edited or unloaded.
    pub changed_versions: Vec<ColumnPos>,
    pub changes: Changes,
    pub lights: LightCache,
    pub flow: Flow,
    pub flow_is_off: bool,
    pub far: Far,

    pub sight_queue: VecDeque<SectionPos>,
    pub seen_from_below: bool,

    pub build_queue: BinaryHeap<Reverse<(u16, ColumnPos)>>,
    pub running_builds: usize,
    pub last_ticket: Ticket,
    pub outbox: Outbox,
}

impl State {
    pub fn next_ticket(&mut self) -> Ticket {
        self.last_ticket += 1;
        self.last_ticket
    }

    pub fn draw_limit(&self) -> u16 {
        self.draw_limit.unwrap_or(u16::MAX)
    }

    pub fn has_jobs_for_workers(&self) -> bool {
        self.plan_is_stale
            || !self.discarded.is_empty()
            || self.replica.as_ref().is_some_and(|replica| !replica.to_restore.is_empty())
            || self.changes.for_workers.is_some()
            || !self.sight_queue.is_empty()
            || !self.build_queue.is_empty()
            || self.far.has_jobs()
    }

    pub fn pending_jobs(&self) -> usize {
        let generating = if self.scheduler.is_some() { self.missing } else { 0 };
        let planning = usize::from(self.plan_is_stale || self.is_planning);
        let building = self.sight_queue.len() + self.build_queue.len() + self.running_builds;
        planning + generating + building + self.changes.pending() + self.outbox.len()
    }

    pub fn statistics(&self) -> Statistics {
        Statistics {
            pending_jobs: self.pending_jobs(),
            loaded_columns: self.columns.len(),
            edited_columns: self.edits.column_count(),
            flowing_voxels: self.flow.moving_voxels(),
            voxel_bytes: self.columns.values().map(|column| column.bytes).sum(),
            cache_bytes: self.scheduler.as_ref().map_or(0, |scheduler| scheduler.cached_bytes()),
        }
    }

    /// The columns of `area` within the bounds, whatever its height.
    pub fn columns_of(&self, area: VoxelBox) -> VoxelBox {
        let tall = VoxelBox { min: area.min.with_y(self.area.min.y), max: area.max.with_y(self.area.max.y) };
        tall.intersection(self.area)
    }

    pub fn is_meshed(&self, area: VoxelBox) -> bool {
        let is_meshed =
            |column: &LiveColumn| column.demand.needs.contains(Needs::WATCHED) && column.is_settled(u16::MAX);
        self.settings.pipeline.is_some()
            && self.columns_of(area).columns().all(|pos| self.columns.get(&pos).is_some_and(is_meshed))
    }

    /// Whether the column has what an area asks for, which the plan may not know of yet.
    pub fn serves_area(&self, pos: ColumnPos) -> bool {
        self.columns.get(&pos).is_some_and(|column| {
            column.is_settled(self.draw_limit())
                && (column.colliders.is_some() || !self.interests.areas_collide)
        })
    }
}
