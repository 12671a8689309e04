//! Flowers and other small plants.

use crate::canvas::{Canvas, Ramp, SIDE};
use crate::foliage::GRASS;
use crate::random::Random;

/// The heart of each flower, and then its petals.
pub const POPPY: Ramp = Ramp(&[0x2c1c22, 0x9c2222, 0xc73026, 0xe2502f]);
pub const BUTTERCUP: Ramp = Ramp(&[0xb9761c, 0xd9a824, 0xeec833, 0xf8e266]);
pub const CORNFLOWER: Ramp = Ramp(&[0xe8dd9a, 0x4a55b0, 0x5c78d2, 0x8aa4ea]);
const CATTAIL: Ramp = Ramp(&[0x43291f, 0x5e3b27, 0x77502f]);

fn empty() -> Canvas {
    Canvas::from_fn(|_, _| GRASS.translucent(3.0, 0))
}

/// Draws a stem that bends by `lean` at its tip, and returns its pixels from the root up.
fn stem(canvas: &mut Canvas, root: i32, length: i32, lean: f32) -> Vec<(i32, i32)> {
    let pixel = |height: i32| {
        let along = height as f32 / length as f32;
        let (x, y) = (root + (lean * along * along).round() as i32, SIDE - 1 - height);
        canvas.set(x, y, GRASS.shade(2.0 + 3.0 * along));
        (x, y)
    };
    (0..length).map(pixel).collect()
}

pub fn flowers(petals: Ramp, count: i32) -> Canvas {
    const BLOOM: &[&str] = &[".332.", "33222", "32021", "22211", ".211."];
    const LEAVES: &[&str] = &["4....", ".3..4", "...3."];
    let (mut random, mut canvas) = (Random::new(count as u64), empty());
    for index in 0..count {
        let root = 8 + index * 16 / (count - 1);
        let length = 10 + 6 * (index % 2) + random.below(5) as i32;
        let stem = stem(&mut canvas, root, length, 0.3 * (root - SIDE / 2) as f32);
        let [(low_x, low_y), (x, y)] = [stem[5], stem[stem.len() - 1]];
        canvas.stamp(low_x - 2, low_y, LEAVES, GRASS, 0.0);
        canvas.stamp(x - 2, y - 3, BLOOM, petals, 0.0);
    }
    canvas
}

/// Fronds that fan out from the middle.
pub fn fern() -> Canvas {
    let mut canvas = empty();
    for (length, lean) in [(12, -12.0), (13, 12.0), (20, -8.0), (21, 8.0), (26, -1.0)] {
        let frond = stem(&mut canvas, SIDE / 2, length, lean);
        for (height, &(x, y)) in frond.iter().enumerate().skip(4).step_by(2) {
            let width = 1 + (length - height as i32) / 6;
            (-width..=width).for_each(|side| canvas.set(x + side, y, GRASS.shade(2.0 + side.abs() as f32)));
        }
    }
    canvas
}

/// Tall stems, every third with a brown head.
pub fn reeds() -> Canvas {
    let (mut random, mut canvas) = (Random::new(3), empty());
    for root in (4..SIDE - 4).step_by(2) {
        let stem = stem(&mut canvas, root, 19 + random.below(11) as i32, 2.5 * random.signed());
        let (x, y) = stem[stem.len() - 2];
        if root % 3 == 0 {
            canvas.stamp(x, y, &["21", "21", "21", "10", "10"], CATTAIL, 0.0);
        }
    }
    canvas
}

/// Ribs with rows of spines.
pub fn cactus() -> Canvas {
    const RIB: [f32; 8] = [0.3, 2.0, 3.4, 4.0, 3.6, 3.0, 2.0, 1.0];
    let mut random = Random::new(5);
    Canvas::from_fn(|x, y| match (x % 8, (y + x / 8 * 3) % 8) {
        (3, 0) => BUTTERCUP.shade(3.0),
        (rib, _) => GRASS.shade(RIB[rib as usize] + 0.4 * random.signed()),
    })
}
