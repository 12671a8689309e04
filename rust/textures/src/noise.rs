//! Smooth value noise that repeats with the texture.

use crate::canvas::{SIDE, wrapped_index};
use crate::random::Random;

pub struct Noise(Vec<f32>);

impl Noise {
    /// Interpolates `columns` x `rows` random values. Unequal counts stretch the noise into streaks.
    pub fn new(random: &mut Random, columns: usize, rows: usize) -> Self {
        let lattice: Vec<f32> = (0..columns * rows).map(|_| random.signed()).collect();
        let across = spans(columns);
        let mut values = Vec::with_capacity((SIDE * SIDE) as usize);
        for down in spans(rows) {
            values.extend(
                across
                    .iter()
                    .map(|span| down.blend(|row| span.blend(|column| lattice[row * columns + column]))),
            );
        }
        Self(values)
    }

    /// A value in `-1.0..1.0`.
    pub fn at(&self, x: i32, y: i32) -> f32 {
        self.0[wrapped_index(x, y)]
    }
}

/// Where a pixel lies between two lattice lines.
struct Span {
    before: usize,
    after: usize,
    weight: f32,
}

impl Span {
    fn blend(&self, value: impl Fn(usize) -> f32) -> f32 {
        value(self.before) * (1.0 - self.weight) + value(self.after) * self.weight
    }
}

fn spans(lines: usize) -> Vec<Span> {
    (0..SIDE)
        .map(|pixel| {
            let position = pixel as f32 * lines as f32 / SIDE as f32;
            let before = position as usize;
            let along = position - before as f32;
            Span { before, after: (before + 1) % lines, weight: along * along * (3.0 - 2.0 * along) }
        })
        .collect()
}
