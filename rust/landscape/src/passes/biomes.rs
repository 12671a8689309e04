//! Covers the rock with each biome's soil, beaches and strata.

use std::task::{Poll, Waker, ready};

use strata_voxel::{BlockId, ColumnPos};
use strata_worldgen::{Canvas, FarArea, FarSampler, Noise, Pass, PassError, spots_of};

use crate::biomes::{Biome, BiomeMap, BiomeSettings};
use crate::math::{ease, round, salted, sampled};
use crate::settings::{SettingError, within};
use crate::sketch::Sketch;
use crate::{Ground, Spot};

/// How far below the surface strata reach.
const STRATA_DEPTH: i32 = 14;

pub struct Biomes {
    ground: Ground,
    map: BiomeMap,
    soils: Vec<Soil>,
    beach_height: f32,
    /// Frays the edges of beaches, banks and cliffs.
    fraying: Noise,
    /// Bends the strata.
    folding: Noise,
}

struct Soil {
    surface: BlockId,
    below: BlockId,
    depth: i32,
    shore: BlockId,
    bed: BlockId,
    cliff_slope: f32,
    strata: Vec<BlockId>,
    strata_thickness: i32,
}

/// What lies on the rock at one spot.
struct Cover<'a> {
    top: BlockId,
    below: BlockId,
    /// 0 on bare rock.
    depth: i32,
    soil: &'a Soil,
    fold: i32,
}

impl Cover<'_> {
    /// The block at `y` and the y at which its band ends, if there are strata.
    fn stratum(&self, y: i32) -> Option<(BlockId, i32)> {
        let Soil { strata, strata_thickness, .. } = self.soil;
        let band = (y + self.fold).div_euclid(*strata_thickness);
        let index = band.checked_rem_euclid(strata.len() as i32)?;
        Some((strata[index as usize], (band + 1) * strata_thickness - self.fold))
    }
}

impl Biomes {
    pub fn new(ground: &Ground, settings: &BiomeSettings) -> Result<Self, SettingError> {
        let blocks = &ground.blocks;
        let soil = |biome: &Biome| {
            let surface = biome.surface.required(blocks, "surface_block")?;
            let shore = biome.shore.optional(blocks, "shore_block")?.unwrap_or(surface);
            Ok(Soil {
                surface,
                below: biome.soil.optional(blocks, "soil_block")?.unwrap_or(surface),
                depth: within("soil_depth", biome.soil_depth, 1, 64)?,
                shore,
                bed: biome.bed.optional(blocks, "bed_block")?.unwrap_or(shore),
                cliff_slope: within("cliff_slope", biome.cliff_slope, 0.0, 1000.0)?,
                strata: biome
                    .strata
                    .iter()
                    .map(|block| block.required(blocks, "strata"))
                    .collect::<Result<_, _>>()?,
                strata_thickness: within("strata_thickness", biome.strata_thickness, 1, 256)?,
            })
        };
        Ok(Self {
            map: BiomeMap::new(settings, ground.seed, ground.sea_level())?,
            soils: settings.each(soil)?,
            beach_height: within("beach_height", settings.beach_height, 0.0, 64.0)?,
            fraying: Noise::new(salted(ground.seed, "fraying"), 30.0, 3, 0.55),
            folding: Noise::new(salted(ground.seed, "folding"), 170.0, 1, 0.5),
            ground: ground.clone(),
        })
    }

    fn covers(&self, points: &[[i32; 2]], spots: &[Spot]) -> Vec<Cover<'_>> {
        let (fraying, folding) = (sampled(&self.fraying, points), sampled(&self.folding, points));
        let cover = |(index, biome): (usize, usize)| {
            let (spot, soil, fray) = (&spots[index], &self.soils[biome], fraying[index]);
            let altitude = (spot.water - self.ground.sea_level()) as f32;
            let is_beach = altitude <= self.beach_height * (1.0 + 0.8 * fray)
                && spot.sea_distance < 48.0 + 30.0 * fray
                && altitude >= 0.0;
            let is_bank = spot.is_wet() || spot.river_distance < 7.0 * (fray - 0.1);
            // Turf clings to steeper ground in the damp beside a river.
            let grip = soil.cliff_slope * (1.0 + 0.8 * ease(40.0, 15.0, spot.river_distance));
            let steepness = spot.slope * (1.0 + 0.6 * fray) / grip;
            let (top, below, depth) = match () {
                // Spray keeps the crags by a river green.
                _ if steepness > 1.0 && spot.river_distance < 4.0 + 12.0 * fray && !spot.is_wet() => {
                    (soil.surface, soil.below, 1)
                }
                _ if steepness > 1.0 && !spot.is_wet() => (soil.surface, soil.below, 0),
                _ if is_beach => (soil.shore, soil.shore, 3),
                // Lakes are sandy in places.
                _ if is_bank && spot.slope < 0.3 && fray > 0.3 => (soil.shore, soil.shore, 2),
                _ if is_bank => (soil.bed, soil.bed, 1),
                _ => (soil.surface, soil.below, if spot.slope > 1.2 { 1 } else { soil.depth }),
            };
            Cover { top, below, depth, soil, fold: round(5.0 * folding[index]) }
        };
        self.map.choose(points, spots).into_iter().enumerate().map(cover).collect()
    }
}

impl Pass for Biomes {
    fn poll_prerequisites(&self, column: ColumnPos, waker: &Waker) -> Poll<Result<(), PassError>> {
        self.ground.poll_column(column, waker).map(Ok)
    }

    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let (points, spots, mut sketch) =
            (spots_of(canvas.column()), self.ground.spots(canvas), Sketch::default());
        for ((&point, spot), cover) in points.iter().zip(&spots).zip(self.covers(&points, &spots)) {
            let rock = spot.ground - cover.depth;
            sketch.run(point, rock..spot.ground - 1, cover.below);
            sketch.run(point, rock.max(spot.ground - 1)..spot.ground, cover.top);
            let mut y = spot.ground - STRATA_DEPTH;
            while let Some((block, end)) = cover.stratum(y).filter(|_| y < rock) {
                sketch.run(point, y..end.min(rock), block);
                y = end;
            }
        }
        sketch.paint(canvas, |id| self.ground.blocks.is_ground(id));
        Ok(())
    }

    fn far_sampler(&self) -> Option<&dyn FarSampler> {
        Some(self)
    }
}

impl FarSampler for Biomes {
    fn sample_far(&self, area: &mut FarArea, waker: &Waker) -> Poll<Result<(), PassError>> {
        let points = area.spots();
        let spots = ready!(self.ground.far_spots(area, &points, waker));
        for (sample, cover) in area.samples.iter_mut().zip(self.covers(&points, &spots)) {
            let stratum = || cover.stratum(sample.surface.ground - 1).map(|(block, _)| block);
            let top = (cover.depth > 0).then_some(cover.top).or_else(stratum);
            if let Some(top) = top.filter(|_| area.blocks.is_ground(sample.ground_block)) {
                sample.ground_block = top;
            }
        }
        Poll::Ready(Ok(()))
    }
}
