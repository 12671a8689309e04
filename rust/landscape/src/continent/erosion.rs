//! Mountains and valleys as the steady state of uplift against stream power, solved on ever finer grids
//! (Cordonnier et al. 2016; Tzathas et al. 2024).

use glam::Vec2;
use strata_worldgen::Noise;

use super::drainage::Drainage;
use super::grid::{Grid, Lattice, STEP_LENGTHS};
use super::outline::{Fields, Outline, Rise};
use crate::math::{chance, lerp, salted, sampled};

const STEEPEST: f32 = 1.15;

pub struct Relief {
    /// Above the sea, which is at 0 here.
    pub heights: Grid<f32>,
    pub landness: Grid<f32>,
    pub drainage: Drainage,
}

/// Runs through the lattices from coarse to fine. No height ends above `peak`.
pub fn erode(outline: &Outline, lattices: &[Lattice], peak: f32, seed: u64) -> Relief {
    let mut coarser: Option<Relief> = None;
    let mut strength = 20.0;
    for (level, &lattice) in lattices.iter().enumerate() {
        let Fields { landness, rise } = outline.fields(lattice);
        let mut drainage = Drainage::new(&landness, seed);
        let mut heights = Grid::filled(lattice, 0.0);
        match &coarser {
            Some(coarser) => refine(&coarser.heights, &drainage, &mut heights, seed),
            None => {
                let start = |node: usize| 20.0 * landness[node] + 4.0 * chance(seed, [node as i32, 0]);
                drainage.land().for_each(|node| heights[node] = start(node));
            }
        }
        drainage.fill_pits(&mut heights);
        let iterations = if level == 0 {
            30
        } else if lattice.spacing > 32.0 {
            10
        } else {
            6
        };
        let mut steady = Grid::filled(lattice, 0.0);
        for _ in 0..iterations {
            drainage.route(&heights);
            let highest = integrate(&drainage, &rise, strength, &mut steady);
            let fit = (peak / highest).clamp(0.5, 2.0);
            // Without a limit, a continent that has no range would have its plains lifted into one.
            strength = (strength * fit).clamp(2.0, 70.0);
            let fit = fit.min(1.0);
            let both = heights.values.iter_mut().zip(&steady.values);
            both.for_each(|(height, steady)| *height = 0.5 * (*height + steady * fit));
            crumble(&drainage, &mut heights);
        }
        coarser = Some(Relief { heights, landness, drainage });
    }
    let mut relief = coarser.expect("there is at least one lattice");
    relief.drainage.route(&relief.heights);
    let highest = relief.heights.values.iter().copied().fold(peak, f32::max);
    relief.heights.values.iter_mut().for_each(|height| *height *= peak / highest);
    relief
}

/// Warps by about a cell, or rivers would follow the axes of the coarse lattice.
fn refine(coarse: &Grid<f32>, drainage: &Drainage, fine: &mut Grid<f32>, seed: u64) {
    let (lattice, cell) = (fine.lattice, coarse.lattice.spacing);
    let points: Vec<_> = drainage.land().map(|node| lattice.position(node).as_ivec2().to_array()).collect();
    let [xs, zs] = ["refine x", "refine z"].map(|name| {
        sampled(&Noise::new(salted(seed, name) ^ cell as u64, (3.0 * cell).into(), 1, 0.5), &points)
    });
    for (index, node) in drainage.land().enumerate() {
        let at = lattice.position(node) + Vec2::new(xs[index], zs[index]) * 0.9 * cell;
        fine[node] = coarse.bilinear(at, |height| [height])[0];
    }
}

/// Integrates slope ~ uplift / area^0.375 up from the sea, and returns the greatest height.
fn integrate(drainage: &Drainage, rise: &Grid<Rise>, strength: f32, steady: &mut Grid<f32>) -> f32 {
    let (lattice, mut highest) = (drainage.lattice, 1.0f32);
    for node in drainage.uphill() {
        let receiver = drainage.receiver(node);
        let is_side = (node.abs_diff(receiver) == 1) | (node.abs_diff(receiver) == lattice.side);
        let length = lattice.spacing * STEP_LENGTHS[4 * usize::from(!is_side)];
        let fourth_root = drainage.areas[node].sqrt().sqrt();
        let slope = strength * rise[node].uplift / (fourth_root * fourth_root.sqrt());
        steady[node] = steady[receiver] + length * slope.max(rise[node].least_slope).min(STEEPEST);
        highest = highest.max(steady[node]);
    }
    highest
}

/// Takes down what stands too steeply over any neighbour. That leaves no pit.
fn crumble(drainage: &Drainage, heights: &mut Grid<f32>) {
    let mut lowest = vec![0.0; drainage.lattice.side];
    for run in &drainage.runs {
        heights.lowest_through_neighbours(run.clone(), STEEPEST * drainage.lattice.spacing, &mut lowest);
        let values = heights.values[run.clone()].iter_mut().zip(&lowest);
        values.for_each(|(height, &lowest)| *height = lerp(*height, lowest, 0.9));
    }
}
