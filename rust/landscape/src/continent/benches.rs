//! Takes the benches out of a relief.
//!
//! Erosion grades every plain to the same sea, and the coast is a bluff of much the same height all round, so land piles
//! up at some heights. Those would show as bands.

use super::drainage::Drainage;
use super::grid::Grid;
use crate::math::lerp;

/// Rounds of blurring the histogram. It spreads over about the square root of this, in voxels.
const ROUNDS: usize = 120;

/// Moves the land's heights so that their histogram is smooth. Their order stays, and so does the drainage.
/// The nodes of `lakes` are moved too, but count as no land.
pub fn even_out(drainage: &Drainage, heights: &mut Grid<f32>, lakes: impl Iterator<Item = usize>) {
    let highest = drainage.land().map(|node| heights[node] as usize).max().unwrap_or(0);
    let mut counts = vec![0.0f64; highest + 1];
    drainage.land().for_each(|node| counts[heights[node] as usize] += 1.0);
    lakes.for_each(|node| counts[heights[node] as usize] -= 1.0);
    let mut blurred = counts.clone();
    for _ in 0..ROUNDS {
        let blur = |at: usize| {
            0.25 * (blurred[at.saturating_sub(1)] + blurred[(at + 1).min(highest)]) + 0.5 * blurred[at]
        };
        blurred = (0..=highest).map(blur).collect();
    }

    // For each whole height, the one that has as much land below it in the blurred histogram.
    let (mut moved, mut bin, mut below) = (vec![0.0], 0, 0.0);
    for count in counts {
        below += count;
        while bin < highest && below >= blurred[bin] {
            (below, bin) = (below - blurred[bin], bin + 1);
        }
        moved.push(bin as f32 + (below / blurred[bin].max(1e-9)).min(1.0) as f32);
    }
    for node in drainage.land() {
        let whole = heights[node] as usize;
        heights[node] = lerp(moved[whole], moved[whole + 1], heights[node] - whole as f32);
    }
}
