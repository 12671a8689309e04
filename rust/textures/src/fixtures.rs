//! Things that are made: the window, the lights and the chest.

use crate::canvas::{Canvas, Ramp, SIDE, from_center, inset};
use crate::wood;

const GLASS: Ramp = Ramp(&[0x6b8f9f, 0x8db2bd, 0xaed0d6, 0xcbe3e4, 0xeef8f6]);
const BRONZE: Ramp = Ramp(&[0x30262a, 0x43332f, 0x594334, 0x7a5836, 0xa87a3c]);
const GLOW: Ramp = Ramp(&[0xb9582a, 0xd4722e, 0xe78e36, 0xf3aa45, 0xfac45e, 0xfdda83, 0xffecb2, 0xfff9e0]);

const FLAME: &[&str] = &[
    "....1...", "....1...", "...11...", "...121..", "..1221..", "..12221.", ".122221.", ".1222221",
    "12222221", "12222221", "12222221", ".122221.", "..1111..",
];
const BURNER: &[&str] = &["44444433", ".332221.", "...21...", "..3221.."];

/// A bevelled frame round a pane with diagonal glints.
pub fn glass() -> Canvas {
    Canvas::from_fn(|x, y| {
        let diagonal = x + y;
        let is_glint = inset(x, y) > 3 && matches!(diagonal, 15..=17 | 20 | 45 | 48..=49);
        match inset(x, y) {
            0 => GLASS.translucent(if diagonal < 31 { 1.0 } else { 0.0 }, 245),
            1 => GLASS.translucent(if diagonal < 31 { 3.0 } else { 2.0 }, 225),
            2 => GLASS.translucent(2.0, 70),
            _ if is_glint => GLASS.translucent(4.0, 110),
            _ => GLASS.translucent(2.0, 36),
        }
    })
}

/// A flame behind amber glass, in a riveted bronze cage with braced corners.
pub fn lantern() -> Canvas {
    let mut canvas = Canvas::from_fn(|x, y| {
        let (across, down) = (from_center(x).abs(), from_center(y).abs());
        let lit_side = if x + y < 31 { 1.0 } else { 0.0 };
        let towards_corner = (across + down) as i32;
        match (inset(x, y), towards_corner) {
            (0, _) => BRONZE.shade(1.0 + lit_side),
            (2 | 3, 25..=27) if across.min(down) > 12.0 => BRONZE.shade(3.0 + lit_side),
            (1, _) | (_, 23..) => BRONZE.shade(1.0),
            // The flame lights the cage's inner edge.
            (2, _) | (_, 22) => BRONZE.shade(3.0),
            _ => {
                let radius = (across * across + 0.8 * down * down).sqrt();
                let dither = if (x + y) % 2 == 0 { 0.12 } else { -0.12 };
                GLOW.shade((6.2 - 0.38 * radius + dither).min(4.0))
            }
        }
    });
    canvas.stamp(12, 8, FLAME, GLOW, 5.0);
    canvas.stamp(12, 21, BURNER, BRONZE, 0.0);
    canvas
}

/// Bands across the whole width, so that mipmaps keep the colours of the thin stick.
pub fn torch() -> Canvas {
    Canvas::from_fn(|x, y| {
        let lit_side = if x % 4 < 2 { 0.0 } else { 0.6 };
        match y {
            ..=15 => GLOW.shade(6.4 - lit_side),
            16..=18 => GLOW.shade(20.0 - y as f32 - lit_side),
            19 | 20 => BRONZE.shade(0.6 - lit_side),
            _ => BRONZE.shade(2.8 - lit_side),
        }
    })
}

/// Boards in a bronze frame, with a lid.
pub fn chest_side() -> Canvas {
    let mut canvas = wood::planks();
    for (x, y) in (0..SIDE).flat_map(|x| (0..SIDE).map(move |y| (x, y))) {
        match (inset(x, y), y) {
            (..=2, _) | (_, 13) => canvas.set(x, y, BRONZE.shade(1.0)),
            (3 | 4, _) | (_, 12 | 14) => canvas.set(x, y, BRONZE.shade(if x + y < 31 { 3.0 } else { 2.0 })),
            _ => canvas.darken(x, y),
        }
    }
    canvas
}

pub fn chest_front() -> Canvas {
    const LOCK: &[&str] = &[".7665.", "766654", "665543", "65..43", "65..43", "554432", ".4332."];
    let mut canvas = chest_side();
    canvas.stamp(13, 10, LOCK, GLOW, 0.0);
    canvas
}
