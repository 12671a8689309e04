//! Ground from a 2D noise.

use std::ops::Range;
use std::task::{Poll, Waker};

use strata_voxel::{AIR, BlockId, EDGE, Mask, ROWS, ReadVoxels, Stroke, Surface, WriteVoxels, floor};

use crate::{Canvas, FarArea, FarSampler, Noise, Pass, PassError};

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
        let spots: [_; ROWS] =
            std::array::from_fn(|row| [area.min.x + row as i32 / 16, area.min.z + row as i32 % 16]);
        let grounds = self.grounds(&spots, &ys);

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
        let spots: Vec<_> = area.samples.iter().map(|sample| sample.spot).collect();
        let sea = self.sea.filter(|sea| area.blocks.type_of(sea.block).is_water);
        let sea_level = sea.map_or(i32::MIN, |sea| sea.level.min(area.ys.end));
        for (sample, ground) in area.samples.iter_mut().zip(self.grounds(&spots, &area.ys)) {
            let top = match self.soil {
                Some(soil) if self.is_shore(ground) => soil.shore,
                Some(soil) => soil.top,
                None => self.block,
            };
            let Surface { ground: highest, water } = &mut sample.surface;
            if ground >= *highest && area.blocks.is_ground(top) {
                (*highest, sample.ground_block) = (ground, top);
            }
            *water = (*water).max(*highest).max(sea_level);
        }
        Poll::Ready(Ok(()))
    }
}

#[derive(PartialEq)]
enum Over {
    Air,
    Anything,
}

/// Fills one run of y in each row of the call's own column.
#[inline]
fn paint_runs(canvas: &mut Canvas, id: BlockId, over: Over, run: impl Fn(usize) -> Range<i32>) {
    let runs: [_; ROWS] = std::array::from_fn(run);
    let (mut any, mut all) = ((i32::MAX, i32::MIN), (i32::MIN, i32::MAX));
    for run in &runs {
        all = (all.0.max(run.start), all.1.min(run.end));
        if !run.is_empty() {
            any = (any.0.min(run.start), any.1.max(run.end));
        }
    }
    for y in any.0 >> 4..(any.1 + 15) >> 4 {
        let (pos, bottom) = (canvas.column().section(y), y * EDGE);
        let voxels = if all.0 <= bottom && bottom + EDGE <= all.1 {
            Mask::FULL
        } else {
            Mask::from_rows(|row| Mask::span(runs[row].start - bottom, runs[row].end.saturating_sub(bottom)))
        };
        let voxels = match canvas.section(pos) {
            Some(section) if over == Over::Air => voxels & section.mask_where(|old| old == AIR),
            _ => voxels,
        };
        if let Some(stroke) = Stroke::of(&voxels) {
            canvas.paint(pos, stroke, id);
        }
    }
}
