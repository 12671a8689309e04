//! Ground from a 2D noise.

use std::ops::Range;
use std::task::{Poll, Waker};

use strata_voxel::{BlockId, floor};

use crate::{Canvas, FarArea, FarSampler, Noise, Over, Pass, PassError, paint_runs, spots_of};

/// Land up to this far above the sea is shore.
const SHORE_HEIGHT: i32 = 1;

pub trait HeightNoise: Send + Sync {
    /// Gives -1 to 1 for each x and z.
    fn fill(&self, spots: &[[i32; 2]], values: &mut [f32]);
}

impl HeightNoise for Noise {
    fn fill(&self, spots: &[[i32; 2]], values: &mut [f32]) {
        Noise::fill(self, spots, values);
    }
}

/// Solid below `start + range * (noise + 1) / 2`.
pub struct Heightmap {
    pub noise: Box<dyn HeightNoise>,
    pub start: f64,
    pub range: f64,
    pub block: BlockId,
    pub soil: Option<Soil>,
    pub sea: Option<Sea>,
}

/// The top voxels of the ground.
#[derive(Clone, Copy)]
pub struct Soil {
    pub top: BlockId,
    pub below: BlockId,
    /// The top voxel included.
    pub depth: i32,
    /// Takes the place of both under the sea and beside it.
    pub shore: BlockId,
}

#[derive(Clone, Copy)]
pub struct Sea {
    pub block: BlockId,
    /// The y just above the water.
    pub level: i32,
}

impl Heightmap {
    /// The y just above the ground, kept within `ys` so that the soil is never cut off.
    fn grounds(&self, spots: &[[i32; 2]], ys: &Range<i32>) -> Vec<i32> {
        let mut values = vec![0.0; spots.len()];
        self.noise.fill(spots, &mut values);
        let ground = |value: f32| {
            let height = self.start + self.range * (f64::from(value) + 1.0) / 2.0;
            floor(-height).saturating_neg().clamp(ys.start, ys.end)
        };
        values.into_iter().map(ground).collect()
    }

    fn is_shore(&self, ground: i32) -> bool {
        self.sea.is_some_and(|sea| ground - SHORE_HEIGHT <= sea.level)
    }
}

impl Pass for Heightmap {
    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let area = canvas.main_area();
        let ys = area.min.y..area.max.y;
        let grounds = self.grounds(&spots_of(canvas.column()), &ys);

        if let Some(sea) = self.sea {
            paint_runs(canvas, sea.block, Over::Air, |row| grounds[row]..sea.level.min(ys.end));
        }
        let depth = self.soil.map_or(0, |soil| soil.depth);
        paint_runs(canvas, self.block, Over::Anything, |row| ys.start..grounds[row] - depth);
        if let Some(soil) = self.soil {
            let mut paint = |id, on_shore: bool, from: i32, to: i32| {
                paint_runs(canvas, id, Over::Anything, |row| match grounds[row] {
                    ground if self.is_shore(ground) == on_shore => (ground - from).max(ys.start)..ground - to,
                    _ => 0..0,
                });
            };
            paint(soil.shore, true, depth, 0);
            paint(soil.below, false, depth, 1);
            paint(soil.top, false, 1, 0);
        }
        Ok(())
    }

    fn far_sampler(&self) -> Option<&dyn FarSampler> {
        Some(self)
    }
}

impl FarSampler for Heightmap {
    fn sample_far(&self, area: &mut FarArea, _: &Waker) -> Poll<Result<(), PassError>> {
        for (index, ground) in self.grounds(&area.spots(), &area.ys).into_iter().enumerate() {
            let top = match self.soil {
                Some(soil) if self.is_shore(ground) => soil.shore,
                Some(soil) => soil.top,
                None => self.block,
            };
            area.raise_ground(index, ground, top);
            self.sea.inspect(|sea| area.flood(index, sea.level, sea.block));
        }
        Poll::Ready(Ok(()))
    }
}
