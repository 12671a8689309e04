//! Flood fill within one section.

use multiversion::multiversion;

use crate::{Face, Mask};

/// The voxels of `open` that connect to `seeds` through shared faces.
#[multiversion(targets("x86_64+avx2"))]
pub fn flood(seeds: &Mask, open: &Mask) -> Mask {
    let mut reached = *seeds & *open;
    loop {
        let filled = Mask::from_rows(|row| fill_runs(reached.0[row], open.0[row]));
        if filled == *open {
            return filled;
        }
        let mut grown = filled;
        for side in Face::SIDES {
            grown = (grown | grown.looking(side, &Mask::EMPTY)) & *open;
        }
        if grown == filled {
            return filled;
        }
        reached = grown;
    }
}

/// Spreads each seed over its whole run of open bits, doubling the distance at each step (Kogge-Stone).
#[inline(always)]
fn fill_runs(mut seeds: u16, open: u16) -> u16 {
    let (mut upward, mut downward) = (open, open);
    for step in [1, 2, 4, 8] {
        seeds |= upward & seeds << step | downward & seeds >> step;
        upward &= upward << step;
        downward &= downward >> step;
    }
    seeds
}
