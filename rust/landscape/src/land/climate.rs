//! Temperature and moisture.

use glam::IVec2;
use strata_worldgen::Noise;

use super::Spot;
use crate::math::{ease, lerp, salted, sampled};

/// How much colder each voxel of altitude is.
const LAPSE: f32 = 1.0 / 520.0;

pub struct Climate {
    warmth: Noise,
    rain: Noise,
    size: f32,
    sea_level: i32,
}

impl Climate {
    /// `size` is the width of a climate zone, in voxels.
    pub fn new(seed: u64, size: f32, sea_level: i32) -> Self {
        let noise = |purpose, scale: f32| Noise::new(salted(seed, purpose), (scale * size).into(), 4, 0.42);
        Self { warmth: noise("warmth", 2.2), rain: noise("rain", 1.0), size, sea_level }
    }

    /// Sets the temperature and moisture of spots that have their ground and their distance to a river.
    pub fn apply(&self, points: &[[i32; 2]], spots: &mut [Spot]) {
        let (warmth, rain) = (sampled(&self.warmth, points), sampled(&self.rain, points));
        for (index, spot) in spots.iter_mut().enumerate() {
            // Players start at (0, 0), and should find it mild.
            let mildness = ease(1.2 * self.size, 0.0, IVec2::from(points[index]).as_vec2().length());
            let altitude = (spot.water - self.sea_level).max(0) as f32;
            let temperature = lerp(0.6 + 0.75 * warmth[index], 0.58, mildness) - LAPSE * altitude;
            let moisture = lerp(0.48 + 0.65 * rain[index], 0.44, 0.7 * mildness)
                + 0.1 * ease(70.0, 0.0, spot.river_distance);
            (spot.temperature, spot.moisture) = (temperature.clamp(0.0, 1.0), moisture.clamp(0.0, 1.0));
        }
    }
}
