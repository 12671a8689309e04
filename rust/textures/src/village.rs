//! Houses and fields.

use crate::canvas::{Canvas, Ramp, SIDE, from_center, inset};
use crate::noise::Noise;
use crate::random::Random;
use crate::rock::{GREY_ROCK, WARM_ROCK};
use crate::soil::EARTH;
use crate::wood::DARK_BARK;

pub const TERRACOTTA: Ramp = Ramp(&[0x4f2a28, 0x68352d, 0x7c3f33, 0x8c4a39, 0x9a5640, 0xa7644a, 0xb47658]);
pub const SLATE: Ramp = Ramp(&[0x272b38, 0x333a4a, 0x3e4859, 0x495567, 0x546275, 0x617083, 0x728193]);
const LIME: Ramp = Ramp(&[0xb9ab92, 0xcdc1a7, 0xd8cdb5, 0xdfd5be, 0xe5dcc7]);
const STRAW: Ramp = Ramp(&[0x5e4628, 0x775a31, 0x8d6f3b, 0xa08247, 0xb19455, 0xc2a766, 0xd3bb7d]);
const TRODDEN: Ramp = Ramp(&[0x7a6448, 0x887151, 0x937c59, 0x9c8662, 0xa6916d, 0xb3a181]);
const FLAME: Ramp = Ramp(&[0xe08a2c, 0xf2ac3e, 0xfbd064, 0xfff0b0]);
const PANE: Ramp = Ramp(&[0x6f93a8, 0x9dbfd0, 0xd0e6ee]);

pub fn plaster() -> Canvas {
    let mut random = Random::new(31);
    let trowel = Noise::new(&mut random, 7, 9);
    Canvas::from_fn(|x, y| LIME.shade(2.9 + 0.7 * trowel.at(x, y) + 0.35 * random.signed()))
}

/// Plaster between two posts and a cross brace.
pub fn half_timber() -> Canvas {
    let (mut canvas, grain) = (plaster(), Noise::new(&mut Random::new(5), 16, 8));
    let is_beam =
        |x: i32, y: i32| !(2..SIDE - 2).contains(&x) || (x - y).abs() < 3 || (x + y - SIDE + 1).abs() < 3;
    for (x, y) in (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE)) {
        if is_beam(x, y) {
            canvas.set(x, y, DARK_BARK.shade(4.2 + grain.at(x, y)));
        } else if is_beam(x, y - 1) {
            canvas.darken(x, y);
        }
    }
    canvas
}

/// Overlapping courses with rounded ends.
pub fn shingles(ramp: Ramp) -> Canvas {
    let mut random = Random::new(44);
    let tones: [f32; 16] = std::array::from_fn(|_| 0.8 * random.signed());
    Canvas::from_fn(|x, y| {
        let along = (x + y / 8 % 2 * 4) % SIDE;
        let tone = 3.3 + tones[(y / 8 * 4 + along / 8) as usize] + 0.25 * random.signed();
        ramp.shade(match (along % 8, y % 8) {
            (0 | 7, 7) | (7, 6) => 0.6,
            (_, 0) | (7, _) => tone - 1.6,
            (_, 7) => tone + 1.2,
            (_, down) => tone + 0.18 * (down - 3) as f32,
        })
    })
}

pub fn thatch() -> Canvas {
    let mut random = Random::new(9);
    let (stalks, ends) = (Noise::new(&mut random, 32, 5), Noise::new(&mut random, 16, 2));
    Canvas::from_fn(|x, y| {
        let down = (y as f32 + 2.0 * ends.at(x, y) + 16.0) % 16.0;
        STRAW.shade(2.0 + 0.5 * down.min(3.0) + 0.05 * down + 1.2 * stalks.at(x, y))
    })
}

/// Dressed stone in two courses.
pub fn stone_bricks() -> Canvas {
    let mut random = Random::new(23);
    let wear = Noise::new(&mut random, 12, 12);
    Canvas::from_fn(|x, y| {
        let along = (x + y / 16 * 8) % SIDE;
        let rock = if (along / 16 + y / 16) % 2 == 0 { WARM_ROCK } else { GREY_ROCK };
        rock.shade(match (along % 16, y % 16) {
            (15, _) | (_, 15) => 1.2,
            (0, _) | (_, 0) => 5.8,
            (14, _) | (_, 14) => 3.6,
            _ => 4.8 + 0.7 * wear.at(x, y),
        })
    })
}

/// A cut-out: four panes in a frame, each with a glint.
pub fn window() -> Canvas {
    Canvas::from_fn(|x, y| match inset(x, y) {
        0..=2 => DARK_BARK.shade(3.0 + inset(x, y) as f32),
        _ if (15..17).contains(&x) || (15..17).contains(&y) => DARK_BARK.shade(5.0),
        _ => {
            let (across, down) = ((x - 3) % 14, (y - 3) % 14);
            PANE.translucent(
                2.0 - 0.2 * (across + down - 4) as f32,
                if matches!(across + down, 4 | 7) { 255 } else { 0 },
            )
        }
    })
}

/// Panes of flame in an iron cage, for a box 16 pixels wide and 20 high with a cap above.
pub fn street_lamp() -> Canvas {
    Canvas::from_fn(|x, y| match (x, y) {
        (10..22, 13..29) => FLAME.shade(3.6 - 0.3 * (from_center(x).abs() + 0.6 * (y - 22).abs() as f32)),
        _ => SLATE.shade(0.0),
    })
}

pub fn path() -> Canvas {
    let mut random = Random::new(66);
    let dust = Noise::new(&mut random, 9, 9);
    let mut canvas = Canvas::from_fn(|x, y| TRODDEN.shade(2.4 + 0.8 * dust.at(x, y) + 0.5 * random.signed()));
    for (x, y) in random.scatter(4) {
        canvas.stamp(x, y, random.pick(&[&["54", "10"][..], &["4", "0"], &["554", ".00"]]), TRODDEN, 0.0);
    }
    canvas
}

pub fn farmland() -> Canvas {
    const FURROW: [f32; 8] = [0.0, 1.4, 2.6, 2.4, 1.8, 1.2, 0.6, 0.0];
    let mut random = Random::new(3);
    Canvas::from_fn(|_, y| EARTH.shade(FURROW[y as usize % FURROW.len()] + 0.7 * random.signed()))
}

/// A cut-out of ripe ears.
pub fn wheat() -> Canvas {
    const EAR: &[&str] = &[".6.", "56.", "465", "564", "454", "353", ".4."];
    let (mut random, mut canvas) = (Random::new(14), Canvas::from_fn(|_, _| STRAW.translucent(4.0, 0)));
    for x in (2..SIDE - 1).step_by(3) {
        let top = 3 + random.below(9) as i32;
        for y in top + 6..SIDE {
            canvas.set(x, y, STRAW.shade(6.5 - 0.1 * y as f32));
            canvas.set(x + 1, y, STRAW.shade(5.5 - 0.1 * y as f32));
        }
        canvas.stamp(x - 1, top, EAR, STRAW, 0.0);
    }
    canvas
}
