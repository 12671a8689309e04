//! Water, snow and lava.

use crate::canvas::{Canvas, Ramp};
use crate::cells::Cells;
use crate::noise::Noise;
use crate::random::Random;

const WATER: Ramp = Ramp(&[0x28648f, 0x2a6a94, 0x2d7199, 0x347b9f, 0x4289a8, 0x5899b3]);
const WATER_ALPHA: u8 = 225;
const LAVA: Ramp = Ramp(&[0x7a1c10, 0xa82a10, 0xcf4210, 0xe86614, 0xf79222, 0xffc445]);
const SNOW: Ramp = Ramp(&[0xc4cfe0, 0xcdd7e5, 0xd5dee9, 0xdce3ec, 0xe3e8ee, 0xf1f3f3]);

/// A wavering net of light, broken up so that a lake does not look paved.
pub fn water() -> Canvas {
    let mut random = Random::new(833);
    let wavelets = Cells::new(&mut random, 3, 4, 0.35);
    let sway = Noise::new(&mut random, 7, 5);
    let shimmer = Noise::new(&mut random, 5, 7);
    Canvas::from_fn(|x, y| {
        let margin = wavelets.at(x, y + (1.8 * sway.at(x, y)).round() as i32).margin;
        let crest = (1.0 - 4.5 * margin).max(0.0) * (1.5 + 1.2 * shimmer.at(x, y));
        WATER.translucent(2.1 - 1.6 * margin + crest, WATER_ALPHA)
    })
}

/// Upright streaks of foam.
pub fn white_water() -> Canvas {
    const FOAM: Ramp = Ramp(&[0x3f86ab, 0x5a9cba, 0x7db5cb, 0xa5cfdd, 0xcde6ec, 0xeef7f8]);
    let mut random = Random::new(17);
    let (streaks, spray) = (Noise::new(&mut random, 14, 2), Noise::new(&mut random, 24, 7));
    Canvas::from_fn(|x, y| FOAM.translucent(2.9 + 2.2 * streaks.at(x, y) + 1.1 * spray.at(x, y), WATER_ALPHA))
}

/// Soft drifts with blue hollows and a few sparkles.
pub fn snow() -> Canvas {
    let mut random = Random::new(414);
    let drifts = Cells::new(&mut random, 3, 6, 0.35);
    let powder = Noise::new(&mut random, 8, 12);
    let mut canvas = Canvas::from_fn(|x, y| {
        let drift = drifts.at(x, y).light() + 0.5 * powder.at(x, y);
        SNOW.shade(2.9 + 1.2 * drift + 0.3 * random.signed())
    });
    for (x, y) in random.scatter(4) {
        canvas.set(x, y, SNOW.shade(5.0));
    }
    canvas
}

/// Darker plates of crust with glowing seams.
pub fn lava() -> Canvas {
    let mut random = Random::new(91);
    let plates = Cells::new(&mut random, 4, 4, 0.4);
    let heat = Noise::new(&mut random, 6, 6);
    Canvas::from_fn(|x, y| LAVA.shade(4.4 - 5.0 * plates.at(x, y).margin + 0.9 * heat.at(x, y)))
}
