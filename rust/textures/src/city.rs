//! Streets, façades and playing fields.

use crate::canvas::{Canvas, Ramp, SIDE, inset};
use crate::noise::Noise;
use crate::random::Random;
use crate::rock::gravel;
use crate::wood::DARK_BARK;

pub const ASPHALT: Ramp = Ramp(&[0x3f4146, 0x45474c, 0x4a4c51, 0x505257, 0x5a5c60]);
pub const PAINT: Ramp = Ramp(&[0xb4b5b2, 0xc6c7c3, 0xd0d1cc, 0xd7d8d3, 0xdededa]);
pub const STEEL: Ramp = Ramp(&[0x5b5552, 0x6b6867, 0x77777a, 0x83858a, 0x94979d]);
pub const CONCRETE: Ramp = Ramp(&[0x94938f, 0x9d9c97, 0xa3a29d, 0xa9a8a2, 0xb1b0aa]);
pub const TURF: Ramp = Ramp(&[0x356b36, 0x3a7439, 0x3f7b3c, 0x458240, 0x4d8b46]);
pub const CLAY: Ramp = Ramp(&[0x95503a, 0x9e573e, 0xa55d42, 0xab6347, 0xb36c4e]);
pub const KERB: Ramp = Ramp(&[0x73726f, 0x858380, 0x8c8a86, 0x92908b, 0x9a9892]);
pub const SETTS: Ramp = Ramp(&[0x827b70, 0x948d80, 0x9b9486, 0xa19a8c, 0xa9a293]);
pub const POOL: Ramp = Ramp(&[0x8fb9c4, 0xa9d3dc, 0xb3dce3, 0xbce2e8, 0xc8eaee]);
const LIMESTONE: Ramp = Ramp(&[0xab9c80, 0xc3b596, 0xcabc9e, 0xd0c3a5, 0xd8ccb0]);
const ZINC: Ramp = Ramp(&[0x505a66, 0x616c79, 0x697582, 0x707c89, 0x85919d]);
const PANE: Ramp = Ramp(&[0x232e3b, 0x2a3848, 0x334557, 0x3f5468, 0x52697e]);
const GRAIN: Ramp = Ramp(&[0x8a7a3c, 0x9c8a44, 0xab984d, 0xb8a458, 0xc6b368]);

/// An even, grainy surface.
pub fn speckled(ramp: Ramp, seed: u64) -> Canvas {
    let mut random = Random::new(seed);
    let wear = Noise::new(&mut random, 11, 11);
    Canvas::from_fn(|x, y| ramp.shade(2.0 + 0.6 * wear.at(x, y) + 1.2 * random.signed()))
}

/// Square stones of `side` pixels.
pub fn flagstones(ramp: Ramp, side: i32) -> Canvas {
    let mut random = Random::new(27);
    let tones: [f32; 16] = std::array::from_fn(|_| 0.7 * random.signed());
    Canvas::from_fn(|x, y| match (x % side, y % side) {
        (0, _) | (_, 0) => ramp.shade(0.3 + 0.4 * random.signed()),
        _ => ramp.shade(2.5 + tones[(y / side * 4 + x / side) as usize] + 0.6 * random.signed()),
    })
}

/// Large dressed blocks with fine joints.
pub fn ashlar() -> Canvas {
    let mut random = Random::new(52);
    let weathering = Noise::new(&mut random, 6, 9);
    Canvas::from_fn(|x, y| match ((x + y / 16 * 16) % SIDE, y % 16) {
        (_, 15) => LIMESTONE.shade(0.2),
        (8, _) => LIMESTONE.shade(0.8),
        (_, 0) => LIMESTONE.shade(3.8),
        _ => LIMESTONE.shade(2.5 + 0.7 * weathering.at(x, y) + 0.4 * random.signed()),
    })
}

/// Two dark panes that mirror the sky, in a pale frame.
pub fn glazing() -> Canvas {
    Canvas::from_fn(|x, y| match (inset(x, y), x) {
        (0, _) => PAINT.shade(0.0),
        (_, 1 | 15 | 16 | 30) => PAINT.shade(1.0),
        _ => PANE.shade(2.4 - 0.05 * y as f32 + if (x + y) % 22 < 5 { 1.2 } else { 0.0 }),
    })
}

/// Sheets with standing seams.
pub fn zinc() -> Canvas {
    let mut random = Random::new(71);
    let streaks = Noise::new(&mut random, 12, 3);
    Canvas::from_fn(|x, y| match x % 16 {
        7 => ZINC.shade(4.0),
        8 => ZINC.shade(0.0),
        _ => ZINC.shade(2.0 + 0.8 * streaks.at(x, y) + 0.3 * random.signed()),
    })
}

/// Timber in ballast. It is square, since a track may run any way.
pub fn sleepers() -> Canvas {
    let (mut canvas, grain) = (gravel(), Noise::new(&mut Random::new(12), 4, 16));
    for (x, y) in (0..SIDE * SIDE).map(|index| (index % SIDE, index / SIDE)).filter(|&(x, y)| inset(x, y) > 3)
    {
        canvas.set(x, y, DARK_BARK.shade(3.4 + grain.at(x, y)));
    }
    canvas
}

/// A ripe field in rows, as seen from above.
pub fn crops() -> Canvas {
    const ROW: [f32; 8] = [0.6, 1.8, 2.6, 3.0, 2.8, 2.4, 1.8, 1.0];
    let mut random = Random::new(37);
    Canvas::from_fn(|x, _| GRAIN.shade(ROW[x as usize % ROW.len()] + 1.1 * random.signed()))
}
