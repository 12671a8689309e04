//! Floating islands from 3D noise.

use std::ops::Range;
use std::task::{Poll, Waker};

use strata_voxel::{AIR, BlockId, BlockTable};
use strata_worldgen::{Canvas, FarArea, FarGap, FarSampler, Noise, Pass, PassError, spots_of};

use crate::Block;
use crate::math::{floor, lerp, salted, sampled, square};
use crate::settings::{SettingError, within};
use crate::sketch::Sketch;

/// The noise is sampled this many voxels apart, and interpolated.
const CELL: i32 = 4;
/// The share of the thickness that lies above the altitude. Islands are flat on top and taper below.
const TOP_SHARE: f32 = 0.2;

#[derive(Clone, Debug, PartialEq)]
pub struct IslandSettings {
    /// The y at which islands are widest.
    pub altitude: i32,
    pub thickness: i32,
    /// The size of islands and of the gaps between, in voxels.
    pub wavelength: f32,
    /// 0 gives an empty sky, and 1 a nearly closed one.
    pub coverage: f32,
    pub block: Block,
    pub surface: Block,
    pub soil: Block,
    /// The top voxel included.
    pub soil_depth: i32,
}

impl Default for IslandSettings {
    fn default() -> Self {
        Self {
            altitude: 120,
            thickness: 72,
            wavelength: 110.0,
            coverage: 0.35,
            block: "stone".into(),
            surface: "grass".into(),
            soil: "dirt".into(),
            soil_depth: 3,
        }
    }
}

pub struct Islands {
    settings: IslandSettings,
    /// The rock, the soil and the top voxel.
    blocks: [BlockId; 3],
    outlines: Noise,
    bulges: Noise,
    /// The y of each sample in a profile.
    ys: Vec<i32>,
}

impl Islands {
    pub fn new(seed: u64, blocks: &BlockTable, settings: &IslandSettings) -> Result<Self, SettingError> {
        let altitude = within("altitude", settings.altitude, -(1 << 21), 1 << 21)?;
        let thickness = within("thickness", settings.thickness, 8, 1024)?;
        let wavelength = f64::from(within("wavelength", settings.wavelength, 8.0, 1e6)?);
        within("coverage", settings.coverage, 0.0, 1.0)?;
        within("soil_depth", settings.soil_depth, 1, 64)?;
        let rock = settings.block.required(blocks, "block")?;
        let soil = settings.soil.optional(blocks, "soil_block")?.unwrap_or(rock);
        let top = altitude + (TOP_SHARE * thickness as f32) as i32;
        Ok(Self {
            blocks: [rock, soil, settings.surface.optional(blocks, "surface_block")?.unwrap_or(soil)],
            outlines: Noise::new(salted(seed, "island outlines"), wavelength, 2, 0.4),
            bulges: Noise::new(salted(seed, "island bulges"), wavelength / 3.0, 2, 0.55),
            ys: (top - thickness - CELL..=top + 2 * CELL).step_by(CELL as usize).collect(),
            settings: settings.clone(),
        })
    }

    /// The solidity up through each point, one after the other. It is positive in rock, and never at either end.
    fn profiles(&self, points: &[[i32; 2]]) -> Vec<f32> {
        let IslandSettings { altitude, thickness, coverage, .. } = self.settings;
        let mut profiles = vec![-1.0; points.len() * self.ys.len()];
        let outlines = sampled(&self.outlines, points)
            .into_iter()
            .map(|outline| outline + lerp(-1.3, 0.7, coverage.sqrt()) - 0.1);
        for ((&[x, z], outline), profile) in
            points.iter().zip(outlines).zip(profiles.chunks_mut(self.ys.len()))
        {
            const BULGE: f32 = 0.3;
            if outline < -2.0 * BULGE {
                continue;
            }
            let bulges = sampled(&self.bulges, &self.ys.iter().map(|&y| [x, y, z]).collect::<Vec<_>>());
            for ((solidity, y), bulge) in profile.iter_mut().zip(&self.ys).zip(bulges) {
                let above = (y - altitude) as f32 / thickness as f32;
                let out = if above > 0.0 { above / TOP_SHARE } else { -above / (1.0 - TOP_SHARE) };
                let taper = if above > 0.0 { square(out) } else { out };
                *solidity = (outline + BULGE * bulge - 0.75 * taper).min(1.0 - out);
            }
        }
        profiles
    }

    /// The solid ranges of y, from the bottom up.
    fn runs(&self, profile: impl Iterator<Item = f32>) -> impl Iterator<Item = Range<i32>> {
        let (mut below, mut start) = (-1.0, 0);
        profile.zip(&self.ys).filter_map(move |(solidity, y)| {
            let before: f32 = std::mem::replace(&mut below, solidity);
            let crossing = || y - CELL + 1 + floor(CELL as f32 * before / (before - solidity));
            match (before > 0.0, solidity > 0.0) {
                (false, true) => start = crossing(),
                (true, false) => return Some(start..crossing()).filter(|ys| !ys.is_empty()),
                _ => {}
            }
            None
        })
    }
}

impl Pass for Islands {
    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let (points, [rock, soil, surface]) = (spots_of(canvas.column()), self.blocks);
        let corners: Vec<_> =
            (0..25).map(|index| [points[0][0] + index / 5 * CELL, points[0][1] + index % 5 * CELL]).collect();
        let profiles = self.profiles(&corners);
        if profiles.iter().all(|&solidity| solidity <= 0.0) {
            return Ok(());
        }
        let mut sketch = Sketch::default();
        for (row, &point) in points.iter().enumerate() {
            let (x, z, count) = (row / 16, row % 16, self.ys.len());
            let [a, b, c, d] =
                [0, 1, 5, 6].map(|step| &profiles[(x / 4 * 5 + z / 4 + step) * count..][..count]);
            let (across, along) = ((x % 4) as f32 / 4.0, (z % 4) as f32 / 4.0);
            for ys in
                self.runs((0..count).map(|y| lerp(lerp(a[y], b[y], along), lerp(c[y], d[y], along), across)))
            {
                let soil_start = (ys.end - self.settings.soil_depth).max(ys.start);
                sketch.run(point, ys.start..soil_start, rock);
                sketch.run(point, soil_start..ys.end - 1, soil);
                sketch.run(point, ys.end - 1..ys.end, surface);
            }
        }
        sketch.paint(canvas, |id| id == AIR);
        Ok(())
    }

    fn far_sampler(&self) -> Option<&dyn FarSampler> {
        Some(self)
    }
}

impl FarSampler for Islands {
    fn sample_far(&self, area: &mut FarArea, _: &Waker) -> Poll<Result<(), PassError>> {
        for (index, profile) in self.profiles(&area.spots()).chunks(self.ys.len()).enumerate() {
            let below = area.samples[index];
            let runs = self
                .runs(profile.iter().copied())
                .filter(|ys| ys.start < area.ys.end && ys.end > below.surface.water);
            if let Some(ys) = runs.reduce(|lowest, higher| lowest.start..higher.end) {
                area.raise_ground(index, ys.end.min(area.ys.end), self.blocks[2]);
                let gap = FarGap { ceiling: ys.start, floor: below.surface, floor_block: below.ground_block };
                let sample = &mut area.samples[index];
                (sample.gap, sample.cover) = ((ys.start > below.surface.water).then_some(gap), None);
            }
        }
        Poll::Ready(Ok(()))
    }
}
