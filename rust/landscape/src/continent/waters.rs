//! Lays a continent's rivers and lakes, the largest first, and shapes the ground to them.

use std::cmp::Reverse;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::benches::even_out;
use super::capsule::Capsule;
use super::course::Surveyor;
use super::drainage::Drainage;
use super::grid::{Grid, Lattice};
use super::lakes::{Basin, LakeRules, sink_basins};
use super::levels::settle;
use super::network::Network;
use crate::land::LandSettings;
use crate::math::{chance, ease, lerp, salted, square};

/// The catchment of a spring on a large continent, in square voxels.
const SPRING_AREA: f32 = 50_000.0;

pub fn lay_waters(
    drainage: &Drainage,
    heights: &mut Grid<f32>,
    settings: &LandSettings,
    seed: u64,
    spawn: Option<Vec2>,
) -> Vec<Capsule> {
    let lattice = drainage.lattice;
    let land_area = drainage.land().len() as f32 * square(lattice.spacing);
    let spring_area = (land_area / 50.0).clamp(0.2 * SPRING_AREA, SPRING_AREA) / settings.river_density;
    let rules = LakeRules {
        seed: salted(seed, "lakes"),
        density: settings.lake_density,
        least_area: 1.5 * spring_area,
        spawn,
    };
    let mut basins: FxHashMap<_, _> =
        sink_basins(drainage, heights, &rules).into_iter().map(|basin| (basin.nodes[0], basin)).collect();
    even_out(drainage, heights, basins.values().flat_map(|basin| basin.nodes.iter().copied()));

    let surveyor =
        Surveyor { drainage, heights, spring_area, width: settings.river_width, seed: salted(seed, "bends") };
    let (mut network, mut lakes) = (Network::new(lattice), Vec::new());
    for own in rivers(drainage, spring_area) {
        // A tributary nearly always meets its river within a few nodes.
        let is_laid = [6, usize::MAX].into_iter().find_map(|further| {
            let onwards = |&node: &usize| Some(drainage.receiver(node)).filter(|&next| next != node);
            let nodes: Vec<_> = std::iter::successors(Some(own[0]), onwards)
                .take(own.len().saturating_add(further))
                .collect();
            let ends_at_sea = nodes.last().and_then(onwards).is_none();
            network.add_river(&surveyor.course(&nodes, own.len()), ends_at_sea)
        });
        for basin in own.iter().rev().filter(|_| is_laid == Some(true)).filter_map(|node| basins.remove(node))
        {
            let (outlet, first) = (basin.nodes[0], network.capsules.len());
            let (at, capsules) = lake_capsules(&basin, drainage, rules.seed);
            if network.add_lake(at, heights[outlet], capsules) {
                lakes.push((basin, first));
            }
        }
    }
    settle(&mut network, settings.waterfalls, salted(seed, "falls"));

    for (capsule, link) in network.capsules.iter().zip(&network.links).skip(1) {
        level_flood_plain(heights, capsule, link.grade);
    }
    for (basin, first) in lakes {
        dig_bed(heights, &basin, network.capsules[first].level.into());
    }
    network.capsules.split_off(1)
}

/// Each river's nodes from its spring to where it joins a larger one, the largest river first.
fn rivers(drainage: &Drainage, spring_area: f32) -> Vec<Vec<usize>> {
    let size = |node: usize| (drainage.areas[node].to_bits(), node);
    let main_donor = |node: usize| {
        drainage
            .donors(node)
            .filter(|&donor| drainage.areas[donor] >= spring_area)
            .max_by_key(|&donor| size(donor))
    };
    let springs =
        drainage.land().filter(|&node| drainage.areas[node] >= spring_area && main_donor(node).is_none());
    let onwards = |&node: &usize| {
        Some(drainage.receiver(node)).filter(|&next| !drainage.is_sea[next] && main_donor(next) == Some(node))
    };
    let mut rivers: Vec<Vec<_>> =
        springs.map(|spring| std::iter::successors(Some(spring), onwards).collect()).collect();
    rivers.sort_by_key(|nodes| Reverse(size(nodes[nodes.len() - 1])));
    rivers
}

/// How many of the node's neighbours lie in the basin, whose nodes are given sorted.
fn company(lattice: Lattice, sorted: &[usize], node: usize) -> usize {
    lattice.neighbours(node).iter().filter(|next| sorted.binary_search(next).is_ok()).count()
}

/// The outlet's position, and capsules between all neighbouring nodes, so that the shore does not scallop.
fn lake_capsules(basin: &Basin, drainage: &Drainage, seed: u64) -> (Vec2, Vec<Capsule>) {
    let (lattice, mut sorted) = (drainage.lattice, basin.nodes.clone());
    sorted.sort_unstable();
    let is_inside = |node: &usize| sorted.binary_search(node).is_ok();
    let disc = |node: usize| {
        // Drawing each node towards its neighbours takes the lattice's stairs out of the shore.
        let around =
            lattice.neighbours(node).into_iter().filter(is_inside).map(|next| lattice.position(next));
        let company = company(lattice, &sorted, node) as f32;
        let at = around.fold(lattice.position(node) * 3.0, |sum, at| sum + at) / (company + 3.0);
        let radius = 0.3 + 0.05 * company + 0.15 * chance(seed, [node as i32, 3]);
        (at, radius * lattice.spacing)
    };
    let mut capsules = Vec::new();
    for &node in &basin.nodes {
        let is_inner = company(lattice, &sorted, node) == 8;
        for (step, next) in lattice.neighbours(node).into_iter().enumerate() {
            let is_needed = step < 4 || !is_inner && company(lattice, &sorted, next) < 8;
            if is_inside(&next) && (next > node && is_needed || next == drainage.receiver(node) && !is_needed)
            {
                let [from, to] = [node, next].map(disc);
                capsules.push(Capsule::new([from.0, to.0], [from.1, to.1]));
            }
        }
    }
    (disc(basin.nodes[0]).0, capsules)
}

fn dig_bed(heights: &mut Grid<f32>, basin: &Basin, level: f32) {
    let (lattice, mut inner) = (heights.lattice, basin.nodes.clone());
    inner.sort_unstable();
    for depth in [1.5, 6.0, 10.0, 13.0] {
        inner.iter().for_each(|&node| heights[node] = level - depth);
        inner = inner.iter().copied().filter(|&node| company(lattice, &inner, node) >= 7).collect();
    }
}

fn level_flood_plain(heights: &mut Grid<f32>, capsule: &Capsule, grade: f32) {
    let (width, floor) = (if capsule.is_lake { 0.0 } else { 9.0 * capsule.radius() }, grade.max(0.0) + 1.5);
    let [low, high] = capsule.bounds(width);
    for node in heights.lattice.cells_in(low, high) {
        let distance = capsule.middle().distance(heights.lattice.position(node));
        // Many capsules reach each node, so each takes it only part of the way.
        let pull = 0.12 * ease(width + 1.0, 0.0, distance);
        heights[node] = heights[node].min(lerp(heights[node], floor + 0.06 * distance, pull));
    }
}
