//! Loose ground.

use crate::canvas::{Canvas, Ramp};
use crate::cells::Cells;
use crate::noise::Noise;
use crate::random::Random;

pub const EARTH: Ramp = Ramp(&[0x4d362d, 0x5a4032, 0x664a37, 0x71543d, 0x7c5e43, 0x896b4c]);
const BURIED_STONE: Ramp = Ramp(&[0x523c32, 0x6e5d4e, 0x7f705f, 0x93846f]);
const SAND: Ramp = Ramp(&[0xb59c73, 0xbfa77b, 0xc7b183, 0xceb98a, 0xd4c193, 0xddcca1]);

const BURIED_STONES: &[&[&str]] = &[&["32", "21", "00"], &["332", "211", ".00"], &["32", "00"]];

/// Crumbling clods with a few stones among them.
pub fn dirt() -> Canvas {
    let mut random = Random::new(211);
    let clods = Cells::new(&mut random, 6, 8, 0.4);
    let crumbs = Noise::new(&mut random, 20, 20);
    let mut canvas = Canvas::from_fn(|x, y| {
        let clod = clods.at(x, y);
        let crevice = if clods.ends_towards(x, y, 0, 1) { 0.5 } else { 0.0 };
        EARTH.shade(3.0 + 0.4 * clod.tone + 1.1 * clod.light() - crevice + 0.6 * crumbs.at(x, y))
    });
    for (x, y) in random.scatter(3) {
        canvas.stamp(x, y, random.pick(BURIED_STONES), BURIED_STONE, 0.0);
    }
    canvas
}

/// Wind ripples: a bright crest over a short, shaded lee.
pub fn sand() -> Canvas {
    const RIPPLE: [f32; 8] = [0.0, 0.1, 0.4, 1.2, -1.2, -0.7, -0.2, 0.0];
    let mut random = Random::new(8);
    let sway = Noise::new(&mut random, 4, 3);
    let strength = Noise::new(&mut random, 4, 6);
    Canvas::from_fn(|x, y| {
        // The slant moves one whole ripple across the tile, so the ripples meet at its edge.
        let phase = (y as f32 + x as f32 / 4.0 + 2.2 * sway.at(x, y) + 8.0) as usize;
        let ripple = RIPPLE[phase % RIPPLE.len()] * (0.9 + 0.5 * strength.at(x, y));
        SAND.shade(3.0 + ripple + 0.56 * random.signed())
    })
}
