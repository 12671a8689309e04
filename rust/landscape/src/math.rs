//! Curves and hashes from exactly rounded operations only, so that every machine gets the same bits.

use glam::Vec2;
use strata_worldgen::{Noise, mix};

#[inline(always)]
pub fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

#[inline(always)]
pub fn square(value: f32) -> f32 {
    value * value
}

/// Rises from 0 at `from` to 1 at `to`, with level ends. `from` may be the larger.
#[inline(always)]
pub fn ease(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

#[inline(always)]
pub fn floor(value: f32) -> i32 {
    strata_voxel::floor(value.into())
}

#[inline(always)]
pub fn round(value: f32) -> i32 {
    floor(value + 0.5)
}

/// The sine of an angle in turns, to about a thousandth.
pub fn sine(turns: f32) -> f32 {
    let half_turns = 2.0 * (turns - round(turns) as f32);
    let parabola = 4.0 * half_turns * (1.0 - half_turns.abs());
    parabola * (0.775 + 0.225 * parabola.abs())
}

pub fn heading(turns: f32) -> Vec2 {
    Vec2::new(sine(turns + 0.25), sine(turns))
}

/// Uniform in 0 to 1, the end excluded.
#[inline(always)]
pub fn chance(seed: u64, key: [i32; 2]) -> f32 {
    (mix(seed, key) >> 40) as f32 / (1 << 24) as f32
}

/// A seed of its own for each purpose, so that no two fields follow each other.
pub fn salted(seed: u64, purpose: &str) -> u64 {
    purpose.bytes().fold(seed, |seed, byte| mix(seed, [byte.into(), 0]))
}

pub fn sampled<const N: usize>(noise: &Noise, points: &[[i32; N]]) -> Vec<f32> {
    let mut values = vec![0.0; points.len()];
    noise.fill(points, &mut values);
    values
}
