//! Lake basins. Each is cut down to the height of its outlet, so none needs a dam.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;
use strata_worldgen::mix;

use super::drainage::Drainage;
use super::grid::Grid;
use crate::math::{chance, lerp, square};

const FEWEST_NODES: usize = 7;
/// In square voxels.
const LARGEST_LAKE: f32 = 400_000.0;
const SPAWN_CLEARANCE: f32 = 110.0;

pub struct Basin {
    /// The outlet first, and each other node after its receiver.
    pub nodes: Vec<usize>,
}

pub struct LakeRules {
    pub seed: u64,
    /// For each square kilometre of land.
    pub density: f32,
    /// The least catchment of an outlet.
    pub least_area: f32,
    /// No lake covers this.
    pub spawn: Option<Vec2>,
}

pub fn sink_basins(drainage: &Drainage, heights: &mut Grid<f32>, rules: &LakeRules) -> Vec<Basin> {
    let lattice = drainage.lattice;
    let land_area = drainage.land().len() as f32 * square(lattice.spacing);
    let wanted = (land_area * 1e-6 * rules.density + rules.density.min(0.8)) as usize;
    let mut outlets: Vec<_> = drainage
        .land()
        .filter(|&node| drainage.areas[node] >= rules.least_area && heights[node] > 4.0)
        .collect();
    outlets.sort_by_cached_key(|&node| mix(rules.seed, [node as i32, 0]));

    let mut is_barred = drainage.is_sea.clone();
    if let Some(spawn) = rules.spawn {
        lattice
            .cells_in(spawn - SPAWN_CLEARANCE, spawn + SPAWN_CLEARANCE)
            .for_each(|node| is_barred[node] = true);
    }
    let (mut basins, mut cuts) = (Vec::new(), Grid::filled(lattice, 0.0f32));
    for outlet in outlets {
        if basins.len() == wanted {
            break;
        }
        let largest = LARGEST_LAKE.min(land_area / 30.0);
        let nodes = flood(drainage, heights, &is_barred, outlet, largest, rules.seed);
        if nodes.len() >= FEWEST_NODES {
            for &node in &nodes {
                cuts[node] = heights[node] - heights[outlet];
                let (at, apart) = (lattice.position(node), 110.0);
                lattice.cells_in(at - apart, at + apart).for_each(|near| is_barred[near] = true);
            }
            basins.push(Basin { nodes });
        }
    }
    // The slopes above a basin sink with it, or its shore would be the rim of a crater.
    let fading = 1.0 - lattice.spacing / 260.0;
    for node in drainage.uphill() {
        if cuts[node] == 0.0 {
            cuts[node] = cuts[drainage.receiver(node)] * fading;
        }
        heights[node] -= cuts[node];
    }
    basins
}

/// The lowest land upstream of the outlet.
fn flood(
    drainage: &Drainage,
    heights: &Grid<f32>,
    is_barred: &[bool],
    outlet: usize,
    largest: f32,
    seed: u64,
) -> Vec<usize> {
    let lattice = drainage.lattice;
    let [size, depth] = [1, 2].map(|index| chance(seed, [outlet as i32, index]));
    let area = (largest * lerp(0.06, 1.0, size * size * size)).min(0.3 * drainage.areas[outlet]);
    let (level, deepest_cut) = (heights[outlet], lerp(7.0, 19.0, depth));
    let (mut nodes, mut front) = (Vec::new(), BinaryHeap::from([Reverse((0, outlet))]));
    while let Some(Reverse((_, node))) = front.pop()
        && (nodes.len() as f32) < area / square(lattice.spacing)
    {
        let distance = lattice.position(node).distance(lattice.position(outlet));
        let would_spill = distance > 1.5 * lattice.spacing
            && lattice.neighbours(node).iter().any(|&next| heights[next] < level - 1.0);
        if is_barred[node] || would_spill || heights[node] > level + deepest_cut {
            continue;
        }
        nodes.push(node);
        let cost = |donor: usize| (heights[donor] + 0.025 * distance).to_bits();
        front.extend(drainage.donors(node).map(|donor| Reverse((cost(donor), donor))));
    }
    nodes
}
