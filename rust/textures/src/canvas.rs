//! A square of pixels that wraps at its edges, and the colour ramps that paint it.

use crate::SIZE;

/// [`SIZE`] as a pixel coordinate.
pub const SIDE: i32 = SIZE as i32;

pub type Rgba = [u8; 4];

/// The shades of one material as `0xRRGGBB`, darkest first.
///
/// Shadows lean to blue or red and highlights to yellow, which reads as light and not as grime.
#[derive(Clone, Copy)]
pub struct Ramp(pub &'static [u32]);

impl Ramp {
    /// The opaque shade nearest to `level`, where 0 is the darkest and each step is 1.
    pub fn shade(self, level: f32) -> Rgba {
        self.translucent(level, u8::MAX)
    }

    pub fn translucent(self, level: f32, alpha: u8) -> Rgba {
        let index = ((level + 0.5) as usize).min(self.0.len() - 1);
        let [_, red, green, blue] = self.0[index].to_be_bytes();
        [red, green, blue, alpha]
    }
}

pub struct Canvas(Vec<Rgba>);

impl Canvas {
    /// Calls `pixel(x, y)` row by row from the top.
    pub fn from_fn(mut pixel: impl FnMut(i32, i32) -> Rgba) -> Self {
        Self((0..SIDE * SIDE).map(|index| pixel(index % SIDE, index / SIDE)).collect())
    }

    pub fn set(&mut self, x: i32, y: i32, color: Rgba) {
        self.0[wrapped_index(x, y)] = color;
    }

    /// Casts a slightly cool shadow on one pixel.
    pub fn darken(&mut self, x: i32, y: i32) {
        let pixel = &mut self.0[wrapped_index(x, y)];
        for (channel, percent) in pixel.iter_mut().zip([82, 83, 88]) {
            *channel = (u16::from(*channel) * percent / 100) as u8;
        }
    }

    /// Draws `sprite` with its top left at (`x`, `y`). A digit adds to `level`; anything else is skipped.
    pub fn stamp(&mut self, x: i32, y: i32, sprite: &[&str], ramp: Ramp, level: f32) {
        for (y, row) in (y..).zip(sprite) {
            for (x, symbol) in (x..).zip(row.chars()) {
                if let Some(digit) = symbol.to_digit(10) {
                    self.set(x, y, ramp.shade(level + digit as f32));
                }
            }
        }
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.into_flattened()
    }
}

pub fn wrapped_index(x: i32, y: i32) -> usize {
    (y.rem_euclid(SIDE) * SIDE + x.rem_euclid(SIDE)) as usize
}

/// How many pixels lie between (`x`, `y`) and the nearest edge of the texture.
pub fn inset(x: i32, y: i32) -> i32 {
    x.min(y).min(SIDE - 1 - x).min(SIDE - 1 - y)
}

/// The offset of a pixel's middle from the middle of the texture, along one axis.
pub fn from_center(coordinate: i32) -> f32 {
    coordinate as f32 - (SIDE - 1) as f32 / 2.0
}
