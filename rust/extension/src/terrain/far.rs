//! Carries the horizon from the world's workers into the renderer, within the room that the pool has.

use std::time::{Duration, Instant};

use strata_horizon::{Horizon, Sight};
use strata_voxel::VoxelBox;
use strata_world::World;

use crate::render::Renderer;

/// About what it takes to show one.
const TIME_PER_TILE: Duration = Duration::from_micros(100);
/// Cells that take real columns to make are this much larger.
const WITHOUT_SAMPLERS: f32 = 2.0;
/// The horizon leaves this share of the pool free for real columns.
const RESERVE: usize = 8;

pub struct Far {
    pub horizon: Horizon,
    /// A running average of what [`Self::receive`] takes, which the rest of a frame must leave room for.
    pub usual_time: Duration,
    epoch: Option<u64>,
    sights: Vec<Sight>,
    /// Multiplies the sights' angles. `None` while no tiles can be made.
    scale: Option<f32>,
}

impl Far {
    pub fn new() -> Self {
        Self {
            horizon: Horizon::new(VoxelBox::default()),
            usual_time: Duration::ZERO,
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

    /// Must follow the frame's events, so that tiles give way to real columns in the frame in which those appear.
    pub fn receive(&mut self, world: &World, renderer: &mut Renderer, budget: Duration) {
        let (start, news) = (Instant::now(), world.take_far_news());
        if self.epoch.replace(news.epoch) != Some(news.epoch) {
            self.horizon = Horizon::new(news.bounds);
            renderer.clear_far();
        }
        self.scale = news.is_working.then_some(if news.is_sampled { 1.0 } else { WITHOUT_SAMPLERS });
        self.pass_on_sights();
        news.near_changes.into_iter().for_each(|(pos, rim)| self.horizon.set_near(pos, rim));
        news.tiles.into_iter().for_each(|tile| self.horizon.receive(tile));

        let (free, capacity) = renderer.room();
        let is_short = free < capacity / RESERVE;
        if is_short && !self.horizon.is_merging() {
            self.horizon.coarsen(1.2);
        } else if self.horizon.pending() == 0 && free > capacity / RESERVE + renderer.far_pages() {
            self.horizon.coarsen(1.0 / 1.2);
        }
        if let Some(wanted) =
            self.horizon.plan(budget.div_duration_f32(TIME_PER_TILE).max(1.0) as usize, !is_short)
        {
            world.want_tiles(wanted);
        }
        renderer.draw_far(self.horizon.take_changes());
        self.usual_time = (self.usual_time + start.elapsed()) / 2;
    }
}
