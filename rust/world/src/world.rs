//! The world's public face, and the loop that its workers run.

use std::sync::{Arc, Weak};
use std::task::{Wake, Waker};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use rayon::prelude::*;
use strata_voxel::{ColumnPos, SharedColumn, VoxelBox};
use strata_worldgen::{Crew, PassError, Pipeline, Progress, Scheduler, Work, Workers};

use crate::build::Order;
use crate::edits::Saved;
use crate::plan::{Interests, Plan, Watch};
use crate::state::State;
use crate::{Event, LiveVoxels, Settings, Statistics, Viewer};

/// Edits up to this size are meshed within the frame. Larger ones go to the workers.
const SECTIONS_MESHED_IN_FRAME: usize = 128;
/// Sight checks between chances for others to take the lock.
const SIGHT_CHECKS_PER_LOCK: usize = 32;
const COLUMNS_FREED_PER_JOB: usize = 256;

/// Any thread may call any method.
pub struct World {
    pub(crate) state: Mutex<State>,
    pub(crate) workers: Arc<Workers>,
    pub(crate) crew: Arc<Crew>,
}

impl World {
    /// Empty until it is configured.
    pub fn new(workers: Arc<Workers>) -> Arc<Self> {
        Arc::new_cyclic(|world: &Weak<Self>| {
            let crew = Crew::new(workers.clone(), world.clone());
            Self { state: Mutex::default(), workers, crew }
        })
    }

    /// Regenerates everything, and puts the edits back on top.
    pub fn configure(&self, settings: Settings) {
        let waker = Waker::from(self.crew.clone());
        let scheduler =
            settings.pipeline.clone().map(|pipeline| Scheduler::new(pipeline, settings.cache_bytes, waker));
        let mut state = self.state.lock();
        // Dropping a pass may run a script, which must find the lock free.
        let previous =
            (std::mem::replace(&mut state.scheduler, scheduler.map(Arc::new)), state.settings.clone());
        previous.0.iter().for_each(|scheduler| scheduler.cancel());
        state.reset(settings);
        self.unlock(state);
        drop(previous);
    }

    /// Stops generating, and gives calls that are running up to `patience` to end.
    pub fn close(&self, patience: Duration) {
        self.configure(Settings::default());
        self.crew.wait_until_idle(patience);
    }

    /// Returns whether this changes what is wanted. Areas are loaded but not drawn.
    pub fn set_interests(&self, viewers: &[Viewer], areas: Vec<VoxelBox>, areas_collide: bool) -> bool {
        let mut state = self.state.lock();
        let areas = areas.into_iter().map(|area| state.columns_of(area)).collect();
        let interests =
            Interests { watches: viewers.iter().map(Watch::from).collect(), areas, areas_collide };
        let changed = interests != state.interests;
        state.interests = interests;
        state.plan_is_stale |= changed;
        let bottom = state.area.min.y.max(state.generated_heights.start * strata_voxel::EDGE);
        state.set_seen_from_below(viewers.iter().any(|viewer| viewer.draws && viewer.eye.0.y < bottom));
        self.unlock(state);
        changed
    }

    /// Lets liquids flow for this long. `None` switches flow off, after which it starts again at the edits.
    pub fn flow(&self, time: Option<Duration>) {
        self.voxels().flow(time);
    }

    /// Rebuilds what was edited and what the viewers have walked in on. Call it once a frame.
    pub fn update(&self, viewers: &[Viewer]) {
        let mut state = self.state.lock();
        state.autosave();
        state.sort_waiting_colliders();
        let orders =
            state.take_rebuild(viewers.iter().filter(|viewer| viewer.draws).map(|viewer| viewer.eye));
        let is_large =
            orders.iter().map(|order| order.heights.len().max(1)).sum::<usize>() > SECTIONS_MESHED_IN_FRAME;
        // A large rebuild that no worker took up for a whole frame, behind slow passes, waits no longer.
        let own = if is_large {
            state.changes.for_workers.replace(orders)
        } else {
            state.changes.for_workers.take().or(Some(orders))
        };
        if let Some(orders) = own.filter(|orders| !orders.is_empty()) {
            let rebuilt = MutexGuard::unlocked(&mut state, || orders.into_iter().map(Order::build).collect());
            state.outbox.add_rebuilt(rebuilt);
        }
        if state.scheduler.as_ref().is_some_and(|scheduler| scheduler.has_retries()) {
            self.crew.wake_by_ref();
        }
        self.unlock(state);
    }

    /// The scene must act on each event before it asks anything else of the world.
    pub fn next_event(&self) -> Option<Event> {
        self.state.lock().next_event()
    }

    #[inline]
    pub fn voxels(&self) -> LiveVoxels<'_> {
        LiveVoxels(self.state.lock())
    }

    /// Whether a viewer covers the area, and the scene has its meshes and colliders as they are now.
    pub fn is_meshed(&self, area: VoxelBox) -> bool {
        self.state.lock().is_meshed(area)
    }

    /// The share of the area's columns that have all that is wanted of them.
    pub fn area_progress(&self, area: VoxelBox) -> f64 {
        let state = self.state.lock();
        let area = state.columns_of(area);
        match area.column_count() {
            0 => state.settings.pipeline.is_some().into(),
            all => area.columns().filter(|&column| state.serves_area(column)).count() as f64 / all as f64,
        }
    }

    pub fn pipeline(&self) -> Option<Arc<Pipeline>> {
        self.state.lock().settings.pipeline.clone()
    }

    pub fn is_generating(&self) -> bool {
        self.state.lock().scheduler.is_some()
    }

    /// True from when more than half of the needed columns are missing until the work has all but caught up.
    pub fn is_loading(&self) -> bool {
        let mut state = self.state.lock();
        let columns = state.columns.len();
        state.is_loading &=
            50 * (state.missing + state.build_queue.len() + state.outbox.streaming_len()) > columns;
        state.is_loading
    }

    pub fn pending_jobs(&self) -> usize {
        self.state.lock().pending_jobs()
    }

    pub fn statistics(&self) -> Statistics {
        self.state.lock().statistics()
    }

    /// In columns from the nearest viewer.
    pub fn furthest_drawn(&self) -> Option<u16> {
        self.state.lock().furthest_drawn()
    }

    /// For when pages run out: stops drawing the furthest ring, and returns the columns to undraw.
    pub fn shorten_view(&self) -> Vec<ColumnPos> {
        self.state.lock().shorten_view()
    }

    /// Undoes one ring of [`Self::shorten_view`].
    pub fn lengthen_view(&self) {
        let mut state = self.state.lock();
        state.lengthen_view();
        self.unlock(state);
    }

    pub(crate) fn unlock(&self, state: MutexGuard<State>) {
        let has_jobs = state.has_jobs_for_workers();
        drop(state);
        if has_jobs {
            self.crew.wake_by_ref();
        }
    }

    fn replan(&self, mut state: MutexGuard<State>) {
        (state.plan_is_stale, state.is_planning) = (false, true);
        let (interests, area, scheduler) = (state.interests.clone(), state.area, state.scheduler.clone());
        let (needed, plan) = MutexGuard::unlocked(&mut state, || {
            let plan = Plan::new(&interests, area);
            (plan.load_order(), plan)
        });
        if state.scheduler.as_ref().map(Arc::as_ptr) == scheduler.as_ref().map(Arc::as_ptr) {
            let missing = state.adopt(plan, needed);
            let missing = state.sort_sent_columns(missing);
            if let Some(missing) = state.saving.pass_on_wanted(missing) {
                MutexGuard::unlocked(&mut state, || scheduler.inspect(|scheduler| scheduler.want(missing)));
            }
        }
        state.is_planning = false;
        self.unlock(state);
    }

    pub(crate) fn make_live(
        &self,
        mut state: MutexGuard<State>,
        pos: ColumnPos,
        column: SharedColumn,
        saved: Saved,
    ) {
        state.load(pos, column, saved);
        state.check_sight(SIGHT_CHECKS_PER_LOCK, &mut Vec::new());
        self.unlock(state);
    }

    fn generate(&self, scheduler: &Arc<Scheduler>) -> bool {
        let lock_if_current = || {
            let state = self.state.lock();
            state.scheduler.as_ref().is_some_and(|current| Arc::ptr_eq(current, scheduler)).then_some(state)
        };
        match scheduler.work() {
            Progress::Idle => return false,
            Progress::Worked => {}
            Progress::Finished(pos, mut column) => {
                SharedColumn::make_mut(&mut column).pack_buried(scheduler.pipeline().blocks());
                let hash = self.hash_for_server(pos, &column);
                if let Some(mut state) = lock_if_current()
                    && state.server_agrees(pos, hash)
                    && let Some(column) = state.saving.pass_on_column(pos, column)
                {
                    self.make_live(state, pos, column, Saved::default());
                }
            }
            Progress::Failed(error) => {
                let Some(mut state) = lock_if_current() else { return true };
                if let PassError::Fatal(_) = error {
                    state.scheduler = None;
                } else if matches!(error, PassError::Retry(_))
                    && std::mem::replace(&mut state.reported_retry, true)
                {
                    return true;
                }
                state.outbox.notify(Event::Failed(error));
            }
        }
        true
    }
}

impl Work for World {
    fn work(&self) -> bool {
        let mut state = self.state.lock();
        if let Some(orders) = state.changes.for_workers.take() {
            let rebuilt =
                MutexGuard::unlocked(&mut state, || orders.into_par_iter().map(Order::build).collect());
            state.outbox.add_rebuilt(rebuilt);
        } else if state.plan_is_stale && !state.is_planning {
            self.replan(state);
        } else if !state.sight_queue.is_empty() {
            state.check_sight(SIGHT_CHECKS_PER_LOCK, &mut Vec::new());
            MutexGuard::unlock_fair(state);
        } else if let Some(order) = state.next_order() {
            state.running_builds += 1;
            self.unlock(state);
            let built = order.build();
            let mut state = self.state.lock();
            state.running_builds -= 1;
            state.outbox.add_built(built);
        } else if let Some((pos, air)) = state.next_to_restore() {
            self.make_live(state, pos, air, Saved::default());
        } else if !state.discarded.is_empty() {
            let kept = state.discarded.len().saturating_sub(COLUMNS_FREED_PER_JOB);
            let discarded = state.discarded.split_off(kept);
            drop(state);
            drop(discarded);
        } else {
            let (scheduler, probe) = (state.scheduler.clone(), state.probe());
            drop(state);
            return probe.is_some_and(|probe| self.work_on_probe(&probe))
                || scheduler.is_some_and(|scheduler| self.generate(&scheduler))
                || self.work_on_horizon();
        }
        true
    }
}
