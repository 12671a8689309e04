//! Walls and paving.

use crate::canvas::{Canvas, Ramp, SIDE};
use crate::cells::Cells;
use crate::noise::Noise;
use crate::random::Random;
use crate::rock::{BLUE_ROCK, GREY_ROCK, WARM_ROCK};

const CLAY: Ramp = Ramp(&[0x633432, 0x753d36, 0x85463a, 0x92503e, 0x9d5b44, 0xa9684c, 0xb67858]);
const MORTAR: Ramp = Ramp(&[0x786c66, 0x8a7f75, 0x9b9183, 0xa69d8d]);
const JOINT: Ramp = Ramp(&[0x3f3e46, 0x49484d, 0x4d5446]);

/// A running bond of unevenly fired bricks, with their shadows on the mortar.
pub fn bricks() -> Canvas {
    const LENGTH: i32 = 16;
    const HEIGHT: i32 = 8;
    const FIRING: [[f32; 2]; 4] = [[0.5, -0.3], [-0.7, 0.3], [0.0, 0.8], [0.2, -0.5]];
    let mut random = Random::new(17);
    let pitting = Noise::new(&mut random, 13, 18);
    Canvas::from_fn(|x, y| {
        let course = y / HEIGHT;
        let along = (x + LENGTH / 4 + course % 2 * LENGTH / 2) % SIDE;
        let clay = 3.1 + FIRING[course as usize][(along / LENGTH) as usize] + 0.75 * pitting.at(x, y);
        match (along % LENGTH, y % HEIGHT) {
            (_, 7) => MORTAR.shade(1.8 + 0.8 * random.signed()),
            (15, _) => MORTAR.shade(1.2 + 0.8 * random.signed()),
            (0 | 14, 0 | 6) if random.unit() < 0.4 => MORTAR.shade(0.0),
            (_, 6) | (14, _) => CLAY.shade(clay - 1.6),
            (_, 0) | (0, _) => CLAY.shade(clay + 1.4),
            _ => CLAY.shade(clay),
        }
    })
}

/// Domed field stones with a trace of moss in the joints.
pub fn cobblestone() -> Canvas {
    const ROCKS: [Ramp; 5] = [GREY_ROCK, WARM_ROCK, GREY_ROCK, BLUE_ROCK, GREY_ROCK];
    let mut random = Random::new(19);
    let stones = Cells::new(&mut random, 3, 4, 0.27);
    let wear = Noise::new(&mut random, 14, 14);
    let is_joint = |x, y| {
        let (across, down) = stones.at(x, y).offset;
        let is_corner = across * across + down * down > 0.36 && stones.at(x, y).margin < 0.17;
        is_corner || stones.ends_towards(x, y, 1, 0) || stones.ends_towards(x, y, 0, 1)
    };
    Canvas::from_fn(|x, y| {
        if is_joint(x, y) {
            return JOINT.shade(1.0 + 1.2 * wear.at(x, y));
        }
        let bevel = if is_joint(x, y + 1) || is_joint(x + 1, y) {
            -1.1
        } else if is_joint(x, y - 1) || is_joint(x - 1, y) {
            0.9
        } else {
            0.0
        };
        let stone = stones.at(x, y);
        let level = 4.2 + 0.6 * stone.tone + 1.5 * stone.light() + bevel + 0.5 * wear.at(x, y);
        ROCKS[stone.id % ROCKS.len()].shade(level)
    })
}
