//! Natural rock, whole and broken.

use crate::canvas::{Canvas, Ramp};
use crate::cells::Cells;
use crate::noise::Noise;
use crate::random::Random;

pub const GREY_ROCK: Ramp =
    Ramp(&[0x4c4d58, 0x5b5c66, 0x686971, 0x73747a, 0x7d7e82, 0x88888a, 0x959492, 0xa5a39c]);
pub const WARM_ROCK: Ramp =
    Ramp(&[0x524b50, 0x625a5c, 0x706866, 0x7c746e, 0x877f76, 0x928a7e, 0x9f9788, 0xaea694]);
pub const BLUE_ROCK: Ramp =
    Ramp(&[0x464a58, 0x535866, 0x5f6571, 0x69707a, 0x737b83, 0x7e868c, 0x8b9396, 0x9ba2a1]);
pub const PALE_SANDSTONE: Ramp = Ramp(&[0x9c7f58, 0xae9166, 0xbb9f71, 0xc5aa7a, 0xceb484, 0xd8c091]);
pub const RED_SANDSTONE: Ramp = Ramp(&[0x7c4532, 0x8f5138, 0x9e5c3d, 0xa96643, 0xb3714a, 0xbf7f55]);
pub const COAL: Ramp = Ramp(&[0x15151b, 0x1d1d24, 0x26262d, 0x32323a, 0x4a4a52]);
pub const IRON: Ramp = Ramp(&[0x6b4638, 0x8f6046, 0xb07c58, 0xc99a72, 0xe0bd98]);
pub const GOLD: Ramp = Ramp(&[0x7a5420, 0xb07f22, 0xd9a62b, 0xf0c944, 0xfce98c]);
pub const DIAMOND: Ramp = Ramp(&[0x1f6573, 0x2b93a0, 0x45bec4, 0x7fe0dc, 0xd0faf2]);

const SMALL_PEBBLE: &[&str] = &["43.", "321", ".10"];
const PEBBLES: &[&[&str]] = &[
    &[".443.", "44332", "33322", ".211."],
    &[".44.", "4332", "3321", ".11."],
    &[".4443.", "443332", "333322", "233221", ".1111."],
    &["443.", "4332", ".211"],
    &[".43..", "4433.", "33332", "23321", ".111."],
];

/// Flat-lying facets, each a ledge with a lit lip and a crack that fades in and out beneath it.
pub fn stone() -> Canvas {
    let mut random = Random::new(460);
    let facets = Cells::new(&mut random, 3, 4, 0.45);
    let cracks = Noise::new(&mut random, 5, 5);
    let grain = Noise::new(&mut random, 11, 22);
    Canvas::from_fn(|x, y| {
        let facet = facets.at(x, y);
        let crack = 1.1 + 1.1 * cracks.at(x, y);
        let relief = if facets.ends_towards(x, y, 0, 1) {
            -crack
        } else if facets.ends_towards(x, y, 0, -1) {
            0.8 * crack
        } else if facets.ends_towards(x, y, 1, 0) {
            -0.6 * crack
        } else {
            0.0
        };
        GREY_ROCK.shade(3.9 + 0.3 * facet.tone + 0.9 * facet.light() + relief + 0.6 * grain.at(x, y))
    })
}

/// Pebbles of three rocks, heaped on grit.
pub fn gravel() -> Canvas {
    let mut random = Random::new(619);
    let mut canvas = Canvas::from_fn(|_, _| WARM_ROCK.shade(1.9 + random.signed()));
    for (x, y) in random.scatter(8) {
        canvas.stamp(x, y, SMALL_PEBBLE, random.pick(&[GREY_ROCK, WARM_ROCK]), 1.6);
    }
    for (x, y) in random.scatter(6) {
        let pebble = random.pick(PEBBLES);
        for along in 1..pebble[0].len() as i32 {
            canvas.darken(x + along, y + pebble.len() as i32);
        }
        let rock = random.pick(&[GREY_ROCK, WARM_ROCK, WARM_ROCK, BLUE_ROCK]);
        canvas.stamp(x, y, pebble, rock, 2.1 + 0.6 * random.signed());
    }
    canvas
}

/// Stone with nuggets in it.
pub fn ore(metal: Ramp) -> Canvas {
    let (mut random, mut canvas) = (Random::new(77), stone());
    for (x, y) in random.scatter(3) {
        let nugget = random.pick(PEBBLES);
        (1..nugget[0].len() as i32).for_each(|along| canvas.darken(x + along, y + nugget.len() as i32));
        canvas.stamp(x, y, nugget, metal, 0.0);
    }
    canvas
}

/// Thin, wavering beds.
pub fn sandstone(ramp: Ramp) -> Canvas {
    let mut random = Random::new(29);
    let (beds, sway) = (Noise::new(&mut random, 2, 16), Noise::new(&mut random, 5, 3));
    Canvas::from_fn(|x, y| {
        ramp.shade(3.0 + 1.6 * beds.at(x, y + (1.6 * sway.at(x, y)) as i32) + 0.5 * random.signed())
    })
}
