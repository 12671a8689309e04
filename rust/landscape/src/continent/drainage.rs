//! Which way water runs on a grid of heights.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::ops::Range;

use multiversion::multiversion;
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
    /// The land nodes in the order of memory, and as unbroken runs along x.
    land: Vec<u32>,
    pub runs: Vec<Range<usize>>,
    /// For each land node, four random bits for each neighbour.
    whims: Vec<u32>,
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
        let land: Vec<_> = lattice.nodes().filter(|&node| !is_sea[node]).map(|node| node as u32).collect();
        let whims = land.iter().map(|&node| mix(seed, [node as i32, lattice.side as i32]) as u32).collect();
        let runs = land.chunk_by(|a, b| a + 1 == *b).map(|run| run[0] as usize..run[0] as usize + run.len());
        let (runs, areas) = (runs.collect(), vec![0.0; is_sea.len()]);
        Self { lattice, areas, is_sea, receivers, downhill: Vec::new(), land, runs, whims }
    }

    pub fn land(&self) -> impl ExactSizeIterator<Item = usize> {
        self.land.iter().map(|&node| node as usize)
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
        let mut whims = &self.whims[..];
        for run in &self.runs {
            let own = whims.split_off(..run.len()).expect("each land node has its whims");
            steepest_ways(heights, run.clone(), own, &mut self.receivers[run.clone()]);
            self.areas[run.clone()].fill(self.lattice.spacing * self.lattice.spacing);
        }
        // The sea waits for a donor that never comes.
        let mut awaited: Vec<_> = self.is_sea.iter().map(|&is_sea| u8::from(is_sea)).collect();
        self.land.iter().for_each(|&node| awaited[self.receivers[node as usize] as usize] += 1);
        // Each node is written, and kept only if it is ready: a branch here would be a coin toss.
        self.downhill.resize(self.land.len() + 1, 0);
        let (order, areas, mut ready, mut done) = (&mut self.downhill[..], &mut self.areas[..], 0, 0);
        for &node in &self.land {
            order[ready] = node;
            ready += usize::from(awaited[node as usize] == 0);
        }
        while done < ready {
            let node = order[done] as usize;
            let receiver = self.receivers[node] as usize;
            areas[receiver] += areas[node];
            awaited[receiver] -= 1;
            order[ready] = receiver as u32;
            (ready, done) = (ready + usize::from(awaited[receiver] == 0), done + 1);
        }
        self.downhill.truncate(ready);
    }

    /// The land nodes, each after its receiver.
    pub fn uphill(&self) -> impl Iterator<Item = usize> {
        self.downhill.iter().rev().map(|&node| node as usize)
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn steepest_ways(heights: &Grid<f32>, run: Range<usize>, whims: &[u32], receivers: &mut [u32]) {
    let (own, around) = (&heights.values[run.clone()], heights.around(run.clone()));
    let firsts = heights.lattice.neighbours(run.start).map(|next| next as u32);
    let (whims, receivers) = (&whims[..own.len()], &mut receivers[..own.len()]);
    for at in 0..own.len() {
        let (mut steepest, mut first) = (f32::MIN, 0);
        for step in 0..8 {
            let weight = (10 + (whims[at] >> (4 * step) & 15) as i32) as f32 * (1.0 / STEP_LENGTHS[step]);
            let slope = (own[at] - around[step][at]) * weight;
            (steepest, first) = if slope > steepest { (slope, firsts[step]) } else { (steepest, first) };
        }
        receivers[at] = first + at as u32;
    }
}
