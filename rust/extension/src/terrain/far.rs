//! Carries the horizon from the world's workers into the renderer, within the room that the pool has.

use std::time::{Duration, Instant};

use strata_horizon::{Horizon, Room, Sight};
use strata_voxel::VoxelBox;
use strata_world::{Event, World};

use crate::render::Renderer;

/// The least that it takes to show one, when a worker has meshed it.
const TIME_PER_TILE: Duration = Duration::from_micros(100);
/// Near terrain may take all of a frame's time, but the tree is walked at least once in this many frames.
const PLAN_INTERVAL: u32 = 4;
/// Cells that take real columns to make are this much larger.
const WITHOUT_SAMPLERS: f32 = 2.0;
/// The horizon leaves one part in this many of the pool free for real columns.
const RESERVE: usize = 8;
/// It may always have one part in this many, however far they are drawn.
const OWN_SHARE: usize = 6;
/// Of a rugged one.
const PAGES_PER_TILE: usize = 64;
/// Each keeps its cells in main memory, however few pages it takes.
const MOST_TILES: usize = 16_384;

pub struct Far {
    pub horizon: Horizon,
    /// A running average of what it takes to mesh and draw a tile around real columns.
    time_per_cut: Duration,
    /// The same for a walk down the tree.
    time_per_plan: Duration,
    frames_since_plan: u32,
    epoch: Option<u64>,
    sights: Vec<Sight>,
    /// Multiplies the sights' angles. `None` while no tiles can be made.
    scale: Option<f32>,
}

impl Far {
    pub fn new() -> Self {
        Self {
            horizon: Horizon::new(VoxelBox::default()),
            time_per_cut: TIME_PER_TILE,
            time_per_plan: TIME_PER_TILE,
            frames_since_plan: 0,
            epoch: None,
            sights: Vec::new(),
            scale: None,
        }
    }

    pub fn look(&mut self, sights: Vec<Sight>) {
        self.sights = sights;
        self.pass_on_sights();
    }

    /// The longest of the sights' horizons, if there is one to draw.
    pub fn distance(&self) -> Option<i32> {
        self.sights.iter().map(|sight| sight.horizon_distance).max()
    }

    pub fn is_covered(&self) -> bool {
        self.sights.is_empty() || (self.scale.is_some() && self.horizon.is_covered())
    }

    fn pass_on_sights(&mut self) {
        let scaled = self.sights.iter().filter_map(|sight| Some(sight.coarser(self.scale?)));
        self.horizon.look(&scaled.collect::<Vec<_>>());
    }

    /// Notes the tiles that an event will have meshed again in this frame.
    pub fn foresee(&mut self, event: &Event) {
        match event {
            Event::Meshes(meshes) => {
                meshes.iter().take(1).for_each(|(pos, _)| self.horizon.foresee_near(pos.column(), true))
            }
            Event::Undraw(column) => self.horizon.foresee_near(*column, false),
            _ => {}
        }
    }

    /// About how long [`Self::receive`] would take now, which the rest of a frame must leave room for.
    pub fn estimate(&self) -> Duration {
        let is_plan_due = self.frames_since_plan + 1 >= PLAN_INTERVAL;
        self.time_per_cut * self.horizon.changes() as u32 + self.time_per_plan * u32::from(is_plan_due)
    }

    /// Whether real columns have left the horizon too few pages.
    pub fn is_cramped(&self, renderer: &Renderer) -> bool {
        let (free, capacity) = renderer.room();
        let owed = (capacity / OWN_SHARE).saturating_sub(renderer.far_pages());
        !self.sights.is_empty() && self.scale.is_some() && free < owed + slack(capacity)
    }

    /// Must follow the frame's events, so that tiles give way to real columns in the frame in which those appear.
    pub fn receive(&mut self, world: &World, renderer: &mut Renderer, budget: Duration) {
        let (start, news) = (Instant::now(), world.take_far_news());
        if self.epoch.replace(news.epoch) != Some(news.epoch) {
            self.horizon = Horizon::new(news.bounds);
            renderer.clear_far();
        }
        self.scale = news.is_working.then_some(if news.is_sampled { 1.0 } else { WITHOUT_SAMPLERS });
        self.pass_on_sights();
        let has_cuts = !news.near_changes.is_empty();
        news.near_changes.into_iter().for_each(|(pos, rim)| self.horizon.set_near(pos, rim));
        news.tiles.into_iter().for_each(|tile| self.horizon.receive(tile));

        let spare = budget.saturating_sub(start.elapsed() + self.estimate() + renderer.flush_estimate());
        self.frames_since_plan += 1;
        if spare > self.time_per_plan || self.frames_since_plan >= PLAN_INTERVAL {
            self.frames_since_plan = 0;
            // Once real columns have stopped coming, nothing would correct an average that was left too high.
            let time_per_tile = if has_cuts { self.time_per_cut.max(TIME_PER_TILE) } else { TIME_PER_TILE };
            // A large tree takes the whole budget to walk, and would gain one tile for each walk.
            let time = spare.saturating_sub(self.time_per_plan).max(self.time_per_plan);
            self.plan(world, renderer, time.div_duration_f32(time_per_tile) as usize);
        }
        let (start, count) = (Instant::now(), self.horizon.changes() as u32);
        renderer.draw_far(self.horizon.take_changes());
        if let Some(each) = start.elapsed().checked_div(count).filter(|_| has_cuts) {
            follow(&mut self.time_per_cut, each);
        }
    }

    fn plan(&mut self, world: &World, renderer: &Renderer, most_tiles: usize) {
        let (free, capacity) = renderer.room();
        let (own, share, tiles) = (renderer.far_pages(), capacity / OWN_SHARE, self.horizon.tiles().len());
        let (spare, reserve) = (free.saturating_sub(slack(capacity)), capacity / RESERVE);
        let room = match own >= share {
            true if spare < PAGES_PER_TILE => Room::ForNothing,
            true if spare < reserve => Room::ForCover,
            _ if tiles > MOST_TILES => Room::ForCover,
            _ => Room::ForDetail,
        };
        let could_double = (spare > reserve + own || 2 * own < share) && 2 * tiles < MOST_TILES;
        if room != Room::ForDetail && !self.horizon.is_merging() {
            self.horizon.coarsen(1.2);
        } else if self.horizon.pending() == 0 && could_double {
            self.horizon.coarsen(1.0 / 1.2);
        }
        let most_tiles = most_tiles.min(spare / PAGES_PER_TILE).max(1);
        let start = Instant::now();
        if let Some(wanted) = self.horizon.plan(most_tiles, room) {
            world.want_tiles(wanted);
            follow(&mut self.time_per_plan, start.elapsed());
        }
    }
}

/// The pages that stay free, because a tile may be cut or split at any moment, and would have holes without them.
fn slack(capacity: usize) -> usize {
    capacity / 64 + 4 * PAGES_PER_TILE
}

/// Moves a running average, but not far for one time in which the thread was interrupted.
fn follow(average: &mut Duration, time: Duration) {
    *average = (3 * *average + time.min(3 * *average + TIME_PER_TILE)) / 4;
}
