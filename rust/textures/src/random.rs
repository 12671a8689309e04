//! Seeded randomness. It is local so that no library update can repaint the textures.

use crate::canvas::SIDE;

/// A 64-bit linear congruential generator, of which only the high bits are used.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// Uniform in `0.0..1.0`.
    pub fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    /// Uniform in `-1.0..1.0`.
    pub fn signed(&mut self) -> f32 {
        self.unit() * 2.0 - 1.0
    }

    /// Uniform in `0..limit`.
    pub fn below(&mut self, limit: usize) -> usize {
        (self.unit() * limit as f32) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// One pixel in each square of a staggered `count` x `count` grid, shuffled.
    ///
    /// An even spread matters: the eye finds any clump again in every tile of a field.
    pub fn scatter(&mut self, count: i32) -> Vec<(i32, i32)> {
        let spacing = SIDE as f32 / count as f32;
        let mut points = Vec::new();
        for row in 0..count {
            for column in 0..count {
                let x = column as f32 + 0.5 * (row % 2) as f32 + 0.8 * self.unit();
                let y = row as f32 + 0.8 * self.unit();
                points.push(((x * spacing) as i32, (y * spacing) as i32));
            }
        }
        for last in (1..points.len()).rev() {
            points.swap(last, self.below(last + 1));
        }
        points
    }
}
