//! Grass and leaves.

use crate::canvas::{Canvas, Ramp, SIDE};
use crate::noise::Noise;
use crate::random::Random;
use crate::soil;

pub const GRASS: Ramp = Ramp(&[0x355c33, 0x416c36, 0x4b7838, 0x54823a, 0x5e8b3d, 0x6a9642, 0x7aa24a]);
pub const LEAF: Ramp = Ramp(&[0x22422e, 0x294f31, 0x315c33, 0x3b6a35, 0x487838, 0x57863d, 0x6b9645]);
pub const MOSS: Ramp = Ramp(&[0x2f4d35, 0x385a39, 0x42653c, 0x4a6e3f, 0x537743, 0x5f8248, 0x6f8e50]);
pub const STRAW: Ramp = Ramp(&[0x6b6a38, 0x7d793c, 0x8c8541, 0x988f47, 0xa3984e, 0xb0a358, 0xbfb066]);
pub const BIRCH_LEAF: Ramp = Ramp(&[0x36552e, 0x416432, 0x4e7335, 0x5c8239, 0x6c903e, 0x7e9e45, 0x94ad50]);
pub const AUTUMN_LEAF: Ramp = Ramp(&[0x6b2f24, 0x833a24, 0x9a4926, 0xae5b28, 0xbf702d, 0xcd8735, 0xd9a142]);
pub const BLOSSOM: Ramp = Ramp(&[0x8f566f, 0xa96782, 0xbe7b94, 0xce8fa5, 0xdba4b5, 0xe6bac6, 0xf0d3d8]);
const NEEDLE: Ramp = Ramp(&[0x1b342e, 0x203e33, 0x264938, 0x2d543d, 0x366043, 0x426d4a, 0x537c54]);

const TUFTS: &[&[&str]] = &[
    &["..4..", "4.4.4", "3.3.3", ".323.", ".101."],
    &["4...", "4..4", ".3.3", ".32.", ".10."],
    &["..4", ".4.", ".3.", ".3.", ".10"],
    &["...4", "4.4.", "3.3.", "3.2.", ".10."],
];

const LEAF_SHAPES: &[&[&str]] = &[
    &["333..", "32331", "23221", ".1211", "..100"],
    &["..333", "33322", "32211", "2211.", "100.."],
    &[".33.", "3332", "3221", "2211", ".10.", ".0.."],
    &[".3332.", "332221", ".21100"],
];

/// Short tufts over a mottled lawn.
pub fn turf_top(ramp: Ramp) -> Canvas {
    let mut random = Random::new(43);
    let mottle = Noise::new(&mut random, 14, 10);
    let mut canvas = Canvas::from_fn(|x, y| ramp.shade(2.7 + 0.6 * mottle.at(x, y)));
    for (x, y) in random.scatter(6) {
        canvas.stamp(x, y, random.pick(TUFTS), ramp, 1.3 + 0.4 * random.signed());
    }
    canvas
}

/// Rows of pointed locks of turf, the longer behind, shading the dirt below.
///
/// They hang low, because a slope is mostly sides, and would look brown from afar.
pub fn turf_side(ramp: Ramp) -> Canvas {
    const LONG_LOCK: &[&str] = &["2221", "2321", "3321", "3221", ".21.", ".21.", ".1.."];
    const SHORT_LOCK: &[&str] = &["2332", "2332", "3432", "3431", ".32.", "..2."];
    const LOCK_WIDTH: usize = 4;
    let mut random = Random::new(4);
    let mut canvas = soil::dirt();
    for left in (0..SIDE).step_by(LOCK_WIDTH) {
        let top = 18 + random.below(4) as i32;
        for (x, length) in (left..).zip([4, 7, 6, 4]) {
            (0..top).for_each(|y| canvas.set(x, y, ramp.shade(1.6 + random.signed())));
            (0..2).for_each(|below| canvas.darken(x, top + length + below));
            canvas.darken(x, top + length);
        }
        canvas.stamp(left, top, LONG_LOCK, ramp, 0.0);
    }
    for left in (2..SIDE).step_by(LOCK_WIDTH) {
        for (row, level) in [(2, 0.0), (1, 0.4), (0, 0.9)] {
            let top = 6 * row + random.below(3) as i32;
            for x in left..left + LOCK_WIDTH as i32 {
                ((top - 2).max(0)..top)
                    .for_each(|y| canvas.set(x, y, ramp.shade(2.6 + level + random.signed())));
            }
            canvas.stamp(left + 2 * (row & 1), top, SHORT_LOCK, ramp, level);
        }
    }
    canvas
}

/// Three layers of leaves, brighter towards the viewer.
pub fn leaves(ramp: Ramp) -> Canvas {
    let mut random = Random::new(140);
    let mut canvas = Canvas::from_fn(|_, _| ramp.translucent(3.0, 0));
    for (count, level) in [(6, 0.0), (5, 1.4), (4, 2.7)] {
        for (x, y) in random.scatter(count) {
            canvas.stamp(x, y, random.pick(LEAF_SHAPES), ramp, level + 0.5 * random.signed());
        }
    }
    canvas
}

/// Blades that lean away from the middle and brighten towards their tips.
pub fn blades(ramp: Ramp) -> Canvas {
    let mut random = Random::new(7);
    let mut canvas = Canvas::from_fn(|_, _| ramp.translucent(3.0, 0));
    for root in (3..SIDE - 3).step_by(2) {
        let outwards = (root - SIDE / 2) as f32 / SIDE as f32;
        let length = 24.0 - 24.0 * outwards.abs() - 9.0 * random.unit();
        let (lean, tone) = (7.0 * outwards + 2.0 * random.signed(), random.signed());
        for height in 0..length as i32 {
            let along = height as f32 / length;
            let x = (root + (lean * along * along).round() as i32).clamp(1, SIDE - 3);
            for x in x..=x + i32::from(along < 0.45) {
                canvas.set(x, SIDE - 1 - height, ramp.shade(2.0 + 4.0 * along + tone));
            }
        }
    }
    canvas
}

/// Drooping sprigs, in three layers.
pub fn needles() -> Canvas {
    const SPRIG: &[&str] = &["..3..", ".323.", "32123", "2.2.2", ".212.", "1.1.1", "..0.."];
    let mut random = Random::new(31);
    let mut canvas = Canvas::from_fn(|_, _| NEEDLE.translucent(3.0, 0));
    for (count, level) in [(7, 0.0), (5, 1.3), (4, 2.6)] {
        random.scatter(count).into_iter().for_each(|(x, y)| canvas.stamp(x, y, SPRIG, NEEDLE, level));
    }
    canvas
}
