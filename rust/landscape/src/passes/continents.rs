//! Turns the land into rock and water.

use std::sync::Arc;
use std::task::{Poll, Waker, ready};

use strata_voxel::{AIR, BlockId, BlockTable, ColumnPos};
use strata_worldgen::{Canvas, FarArea, FarSampler, Over, Pass, PassError, paint_runs};

use crate::Land;
use crate::settings::{Block, SettingError, in_state};

pub struct Continents {
    land: Arc<Land>,
    rock: BlockId,
    water: BlockId,
    falling_water: BlockId,
    /// The top voxel of a fall.
    brink: BlockId,
}

impl Continents {
    pub fn new(
        land: Arc<Land>,
        blocks: &BlockTable,
        rock: &Block,
        water: &Block,
    ) -> Result<Self, SettingError> {
        let (rock, water) = (rock.required(blocks, "block")?, water.required(blocks, "water_block")?);
        let [falling_water, brink] = ["falling", "7"].map(|level| in_state(blocks, water, "level", level));
        Ok(Self { land, rock, water, falling_water, brink })
    }
}

impl Pass for Continents {
    fn poll_prerequisites(&self, column: ColumnPos, waker: &Waker) -> Poll<Result<(), PassError>> {
        self.land.poll_column(column, waker).map(Ok)
    }

    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let (spots, bottom) = (self.land.column(canvas.column()), canvas.main_area().min.y);
        paint_runs(canvas, self.rock, Over::Anything, |row| bottom..spots[row].ground);
        paint_runs(canvas, self.water, Over::Anything, |row| spots[row].ground..spots[row].standing_water);
        paint_runs(canvas, self.brink, Over::Anything, |row| spots[row].standing_water..spots[row].water);
        paint_runs(canvas, self.falling_water, Over::Anything, |row| {
            spots[row].standing_water..spots[row].water - 1
        });
        paint_runs(canvas, AIR, Over::Anything, |row| spots[row].cave[0]..spots[row].cave[1]);
        Ok(())
    }

    fn far_sampler(&self) -> Option<&dyn FarSampler> {
        Some(self)
    }
}

impl FarSampler for Continents {
    fn sample_far(&self, area: &mut FarArea, waker: &Waker) -> Poll<Result<(), PassError>> {
        let spots = ready!(self.land.poll_coarse(&area.spots(), area.step, waker));
        for (index, spot) in spots.iter().enumerate() {
            area.raise_ground(index, spot.ground, self.rock);
            if spot.is_wet() {
                area.flood(index, spot.water, self.water);
            }
        }
        Poll::Ready(Ok(()))
    }
}
