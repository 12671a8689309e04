//! Wood, from the trunk to the board.

use crate::canvas::{Canvas, Ramp, SIDE, from_center, inset};
use crate::cells::Cells;
use crate::noise::Noise;
use crate::random::Random;

pub const DARK_BARK: Ramp = Ramp(&[0x271d1e, 0x322422, 0x3d2b26, 0x48322a, 0x543b2f, 0x614636, 0x70533f]);
const BIRCH: Ramp = Ramp(&[0x3a3634, 0x6b665f, 0xa8a59b, 0xbfbdb2, 0xcecdc2, 0xdbdace]);
pub const BARK: Ramp = Ramp(&[0x352724, 0x43312a, 0x503b2f, 0x5c4534, 0x68503a, 0x765d43, 0x856c4e]);
const TIMBER: Ramp = Ramp(&[0x5a3e2c, 0x7a5638, 0x8d6740, 0x9a7347, 0xa57e4e, 0xaf8956, 0xba9561, 0xc5a36f]);

/// Long plates of bark between deep furrows.
pub fn bark(ramp: Ramp) -> Canvas {
    let mut random = Random::new(83);
    let plates = Cells::new(&mut random, 6, 2, 0.35);
    let fibres = Noise::new(&mut random, 24, 6);
    Canvas::from_fn(|x, y| {
        let plate = plates.at(x, y);
        let relief = if plates.ends_towards(x, y, 1, 0) {
            -2.3
        } else if plates.ends_towards(x, y, -1, 0) {
            1.0
        } else if plates.ends_towards(x, y, 0, 1) {
            -1.2
        } else {
            0.0
        };
        ramp.shade(3.4 + 0.5 * plate.tone + 0.8 * plate.light() + relief + 0.8 * fibres.at(x, y))
    })
}

/// Papery white, with dark scars across it.
pub fn birch_bark() -> Canvas {
    const SCARS: &[&[&str]] = &[&[".10001.", "..121.."], &["1001"], &["21112"], &["100012", ".101.."]];
    let mut random = Random::new(57);
    let peel = Noise::new(&mut random, 5, 18);
    let mut canvas = Canvas::from_fn(|x, y| BIRCH.shade(4.0 + 1.1 * peel.at(x, y)));
    for (x, y) in random.scatter(4) {
        canvas.stamp(x, y, random.pick(SCARS), BIRCH, 0.0);
    }
    canvas
}

/// Growth rings, round at the heart and squarer towards the bark.
pub fn log_top() -> Canvas {
    const RING: [f32; 3] = [0.6, 0.0, -1.6];
    let mut random = Random::new(2);
    let wobble = Noise::new(&mut random, 5, 5);
    let roughness = Noise::new(&mut random, 14, 14);
    Canvas::from_fn(|x, y| {
        let (across, down) = (from_center(x).abs(), from_center(y).abs());
        let round = (across * across + down * down).sqrt();
        let squareness = round / 30.0;
        let radius = round + (across.max(down) - round) * squareness + 0.55 * wobble.at(x, y);
        if inset(x, y) < 2 || radius > 14.6 {
            BARK.shade(2.8 + 1.6 * roughness.at(x, y))
        } else {
            let ring = RING[(radius + 1.3) as usize % RING.len()];
            TIMBER.shade(4.0 + radius / 7.0 + ring + 0.3 * roughness.at(x, y))
        }
    })
}

/// Four pegged boards with staggered joints.
pub fn planks() -> Canvas {
    const JOINTS_AND_TONES: [(i32, f32); 4] = [(6, 0.3), (22, -0.4), (12, 0.5), (28, -0.1)];
    const BOARD_HEIGHT: i32 = SIDE / JOINTS_AND_TONES.len() as i32;
    let grain = Noise::new(&mut Random::new(12), 4, 26);
    Canvas::from_fn(|x, y| {
        let (joint, tone) = JOINTS_AND_TONES[(y / BOARD_HEIGHT) as usize];
        let along = (x - joint).rem_euclid(SIDE);
        let wood = 4.0 + tone + 1.2 * grain.at(along, y);
        TIMBER.shade(match (along, y % BOARD_HEIGHT) {
            (_, 7) => 0.4 + 0.4 * grain.at(along, y),
            (31, _) => 1.0,
            (2 | 28, 2 | 5) => 1.0,
            (0, _) | (_, 0) => 0.5 * wood + 3.6,
            (_, 6) => wood - 0.8,
            _ => wood,
        })
    })
}
