//! Which way water runs on a grid of heights.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use strata_worldgen::mix;

use super::grid::{Grid, Lattice, STEP_LENGTHS};

/// Sea of less landness than this is too deep for a sand bar to close it.
const OPEN_SEA: f32 = -0.09;

/// A forest of nodes, each draining into a neighbour, with its roots in the open sea.
pub struct Drainage {
    pub lattice: Lattice,
    pub is_sea: Vec<bool>,
    /// A node in the open sea is its own receiver.
    pub receivers: Vec<u32>,
    /// The land nodes, each before its receiver.
    pub downhill: Vec<u32>,
    /// The land that drains through each node, in square voxels.
    pub areas: Vec<f32>,
    /// The land nodes in the order of memory, with a random byte for each neighbour.
    land: Vec<(u32, [u8; 8])>,
}

impl Drainage {
    /// Hollows that the sea does not reach count as land.
    pub fn new(landness: &Grid<f32>, seed: u64) -> Self {
        let lattice = landness.lattice;
        let mut is_sea = vec![true; lattice.nodes().len()];
        lattice.inner_nodes().for_each(|node| is_sea[node] = false);
        let mut receivers: Vec<_> = lattice.nodes().map(|node| node as u32).collect();
        // The open sea is flooded first, so that the shallows drain into it by the shortest way.
        let (mut open, mut shallows) = (vec![lattice.side + 1], VecDeque::new());
        is_sea[open[0]] = true;
        while let Some(node) = open.pop().or_else(|| shallows.pop_front()) {
            for &next in &lattice.neighbours(node)[..4] {
                if !is_sea[next] && landness[next] <= 0.0 {
                    is_sea[next] = true;
                    // Next to a steep coast, the spline may lift even a deep node out of the water.
                    let is_offshore = || lattice.neighbours(next).iter().all(|&near| landness[near] <= 0.0);
                    if landness[next] < OPEN_SEA && receivers[node] as usize == node && is_offshore() {
                        open.push(next);
                    } else {
                        receivers[next] = node as u32;
                        shallows.push_back(next);
                    }
                }
            }
        }
        let whims = |node: usize| (node as u32, mix(seed, [node as i32, lattice.side as i32]).to_le_bytes());
        let land = lattice.inner_nodes().filter(|&node| !is_sea[node]).map(whims).collect();
        Self { lattice, areas: vec![0.0; is_sea.len()], is_sea, receivers, downhill: Vec::new(), land }
    }

    pub fn land(&self) -> impl ExactSizeIterator<Item = usize> {
        self.land.iter().map(|&(node, _)| node as usize)
    }

    #[inline]
    pub fn receiver(&self, node: usize) -> usize {
        self.receivers[node] as usize
    }

    pub fn donors(&self, node: usize) -> impl Iterator<Item = usize> {
        self.lattice.neighbours(node).into_iter().filter(move |&donor| self.receiver(donor) == node)
    }

    /// Raises every pit until it drains (Priority-Flood; Barnes, Lehman and Mulla 2014). The sea must be at 0.
    pub fn fill_pits(&self, heights: &mut Grid<f32>) {
        let mut is_reached = self.is_sea.clone();
        // The bits of positive floats sort as the floats do.
        let entry = |height: f32, node: usize| Reverse(u64::from(height.to_bits()) << 32 | node as u64);
        let mut front = BinaryHeap::new();
        for node in self.land() {
            if self.lattice.neighbours(node).iter().any(|&next| self.is_sea[next]) {
                (is_reached[node], heights[node]) = (true, heights[node].max(0.01));
                front.push(entry(heights[node], node));
            }
        }
        while let Some(Reverse(key)) = front.pop() {
            let node = key as u32 as usize;
            for next in self.lattice.neighbours(node) {
                if !std::mem::replace(&mut is_reached[next], true) {
                    // An uneven rise, or water would cross a filled pit in a straight line.
                    let rise = 0.01 + ((next as u32).wrapping_mul(0x9e37_79b1) >> 24) as f32 * 0.0004;
                    heights[next] = heights[next].max(heights[node] + rise);
                    front.push(entry(heights[next], next));
                }
            }
        }
    }

    /// Sends each node down its steepest way, as fixed random weights see it. The heights must have no pit.
    pub fn route(&mut self, heights: &Grid<f32>) {
        let mut donor_counts = vec![0u8; self.receivers.len()];
        for &(node, whims) in &self.land {
            let node = node as usize;
            let (mut steepest, mut receiver) = (f32::MIN, node);
            for (step, next) in self.lattice.neighbours(node).into_iter().enumerate() {
                let weight = (160.0 + f32::from(whims[step])) * (1.0 / STEP_LENGTHS[step]);
                let slope = (heights[node] - heights[next]) * weight;
                (steepest, receiver) = if slope > steepest { (slope, next) } else { (steepest, receiver) };
            }
            self.receivers[node] = receiver as u32;
            donor_counts[receiver] += 1;
            self.areas[node] = self.lattice.spacing * self.lattice.spacing;
        }
        self.downhill.clear();
        self.downhill
            .extend(self.land.iter().map(|land| land.0).filter(|&node| donor_counts[node as usize] == 0));
        let mut done = 0;
        while let Some(&node) = self.downhill.get(done) {
            done += 1;
            let receiver = self.receiver(node as usize);
            if !self.is_sea[receiver] {
                self.areas[receiver] += self.areas[node as usize];
                donor_counts[receiver] -= 1;
                if donor_counts[receiver] == 0 {
                    self.downhill.push(receiver as u32);
                }
            }
        }
    }

    /// The land nodes, each after its receiver.
    pub fn uphill(&self) -> impl Iterator<Item = usize> {
        self.downhill.iter().rev().map(|&node| node as usize)
    }
}
