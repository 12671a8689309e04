//! Makes the tiles of the horizon, whenever the workers have nothing nearer to do.

mod cache;
mod edits;
mod reduction;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::task::{Poll, Wake, Waker};
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use strata_horizon::{Cell, Rim, Tile, TileId};
use strata_voxel::{ColumnPos, VoxelBox};
use strata_worldgen::{Crew, PassError, Pipeline};

pub use self::cache::TileCache;
use self::reduction::Reduction;
use crate::state::State;
use crate::{Event, World};

const RETRY_INTERVAL: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct Far {
    /// Counts the world's resets.
    epoch: u64,
    waiting: VecDeque<TileId>,
    begun: FxHashSet<TileId>,
    parked: Vec<(TileId, Until)>,
    reductions: Vec<Arc<Reduction>>,
    cache: Option<Arc<TileCache>>,
    /// Counts the wake-ups of far samplers' prerequisites.
    wakes: Arc<AtomicU64>,
    has_failed: bool,
    tiles: Vec<Tile>,
    near_changes: Vec<(ColumnPos, Option<Rim>)>,
}

enum Until {
    WakeAfter(u64),
    Time(Instant),
}

/// What the scene must know to show the horizon. It goes with the events that were taken before it.
pub struct FarNews {
    /// When this changes, all earlier tiles are void.
    pub epoch: u64,
    pub bounds: VoxelBox,
    /// Whether tiles can be made.
    pub is_working: bool,
    /// Whether tiles come from far samplers, and not from real columns.
    pub is_sampled: bool,
    pub tiles: Vec<Tile>,
    /// Columns whose meshes have come or gone.
    pub near_changes: Vec<(ColumnPos, Option<Rim>)>,
}

struct FarWaker(Arc<AtomicU64>, Arc<Crew>);

impl Wake for FarWaker {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, SeqCst);
        self.1.wake_by_ref();
    }
}

impl Far {
    pub fn reset(&mut self) {
        *self = Self { epoch: self.epoch + 1, cache: self.cache.take(), ..Self::default() };
    }

    /// Until the next reset.
    pub fn switch_off(&mut self) {
        self.has_failed = true;
    }

    pub fn set_near(&mut self, pos: ColumnPos, rim: Option<Rim>) {
        self.near_changes.push((pos, rim));
    }

    pub fn has_jobs(&self) -> bool {
        (!self.waiting.is_empty() && !self.has_failed)
            || self.reductions.iter().any(|reduction| reduction.has_retries())
            || self.parked.iter().any(|(_, until)| self.has_passed(until))
    }

    pub fn is_busy(&self) -> bool {
        !self.begun.is_empty() && !self.has_failed
    }

    fn has_passed(&self, until: &Until) -> bool {
        match *until {
            Until::WakeAfter(wakes) => self.wakes.load(SeqCst) != wakes,
            Until::Time(time) => Instant::now() >= time,
        }
    }

    fn begin_next(&mut self) -> Option<TileId> {
        let due = self.parked.iter().position(|(_, until)| self.has_passed(until));
        let id = due.map(|index| self.parked.remove(index).0).or_else(|| self.waiting.pop_front())?;
        self.begun.insert(id);
        Some(id)
    }
}

impl World {
    /// Replaces the tiles that are wanted, most urgent first.
    pub fn want_tiles(&self, mut tiles: Vec<TileId>) {
        let mut state = self.state.lock();
        let (far, wanted) = (&mut state.far, tiles.iter().copied().collect::<FxHashSet<_>>());
        far.parked.retain(|(id, _)| wanted.contains(id));
        let _dropped: Vec<_> =
            far.reductions.extract_if(.., |reduction| !wanted.contains(&reduction.id)).collect();
        far.begun.retain(|id| wanted.contains(id));
        tiles.retain(|id| !far.begun.contains(id));
        far.waiting = tiles.into();
        self.unlock(state);
    }

    /// Where tiles that were made from real columns are kept, for the current generator.
    pub fn set_tile_cache(&self, cache: Option<TileCache>) {
        self.state.lock().far.cache = cache.map(Arc::new);
    }

    /// Changes whenever the world starts again.
    pub fn epoch(&self) -> u64 {
        self.state.lock().far.epoch
    }

    pub fn take_far_news(&self) -> FarNews {
        let mut state = self.state.lock();
        state.notice_recovery();
        let State { far, settings, scheduler, area, .. } = &mut *state;
        let tiles = std::mem::take(&mut far.tiles);
        far.begun.retain(|id| tiles.iter().all(|tile| tile.id != *id));
        FarNews {
            epoch: far.epoch,
            bounds: *area,
            is_working: scheduler.is_some() && !far.has_failed,
            is_sampled: settings.pipeline.as_ref().is_some_and(|pipeline| pipeline.has_far_samplers()),
            tiles,
            near_changes: std::mem::take(&mut far.near_changes),
        }
    }

    /// Runs one job. Returns false if there was none.
    pub(crate) fn work_on_horizon(&self) -> bool {
        let mut state = self.state.lock();
        let is_due = state.scheduler.is_some() && !state.is_planning && !state.far.has_failed;
        let Some(pipeline) = state.settings.pipeline.clone().filter(|_| is_due) else { return false };
        let epoch = state.far.epoch;
        if !pipeline.has_far_samplers() {
            drop(state);
            return self.work_on_reductions(&pipeline, epoch);
        }
        let Some(id) = state.far.begin_next() else { return false };
        let (wakes, waker) =
            (state.far.wakes.load(SeqCst), FarWaker(state.far.wakes.clone(), self.crew.clone()));
        self.unlock(state);
        let until = match pipeline.sample_far(&id.spots(), id.cell_size(), &Waker::from(Arc::new(waker))) {
            Poll::Ready(Ok(samples)) => {
                let floor = pipeline.area().min.y;
                self.finish_tile(
                    id,
                    samples.iter().map(|sample| Cell::of(sample, id.cell_size(), floor)).collect(),
                    &pipeline,
                    epoch,
                );
                return true;
            }
            Poll::Ready(Err(error)) => {
                self.fail_horizon(error, epoch);
                Until::Time(Instant::now() + RETRY_INTERVAL)
            }
            Poll::Pending => Until::WakeAfter(wakes),
        };
        let far = &mut self.state.lock().far;
        if far.epoch == epoch && far.begun.contains(&id) {
            far.parked.push((id, until));
        }
        true
    }

    fn finish_tile(&self, id: TileId, cells: Vec<Cell>, pipeline: &Pipeline, epoch: u64) {
        let bounds = self.state.lock().area;
        let mut tile = Tile::new(id, cells, pipeline.area().min.y, bounds);
        if id.shows_edits() {
            self.add_edits(&mut tile, pipeline.blocks());
        }
        tile.prepare();
        let far = &mut self.state.lock().far;
        if far.epoch == epoch {
            far.tiles.push(tile);
        }
    }

    fn fail_horizon(&self, error: PassError, epoch: u64) {
        let State { far, outbox, reported_retry, scheduler, .. } = &mut *self.state.lock();
        let reported = match error {
            PassError::Fatal(_) => &mut far.has_failed,
            PassError::Retry(_) => reported_retry,
            PassError::Late | PassError::Outgrown { .. } => &mut false,
        };
        // After a fatal error nearby, the same one from afar says nothing new.
        if far.epoch == epoch && !std::mem::replace(reported, true) && scheduler.is_some() {
            outbox.notify(Event::HorizonFailed(error));
        }
    }
}
