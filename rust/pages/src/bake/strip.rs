//! Orders a few dozen triangles into one strip.
//!
//! A run always moves to the neighbour with the fewest neighbours left, as in Akeley, Haeberli and Burns'
//! `tomesh.c`, described in Evans, Skiena and Varshney, "Optimizing Triangle Strips for Fast Rendering",
//! 1996. A triangle costs one vertex, turning the same way twice one more, and a new run two or four more.

use crate::PAGE_VERTICES;

pub const MAX_TRIANGLES: usize = PAGE_VERTICES - 2;
/// The neighbour across an open edge. Its bit is never set.
pub const NO_NEIGHBOUR: u8 = 63;

/// Edge `e` of a triangle runs from its vertex `e` to the next.
pub struct Cluster {
    pub triangles: [[u32; 3]; 64],
    pub neighbours: [[u8; 3]; 64],
    /// The number that the same edge has in the neighbour.
    pub twin_edges: [[u8; 3]; 64],
}

#[derive(Clone, Copy)]
pub struct Strip {
    vertices: [u32; PAGE_VERTICES],
    /// Keeps counting past the end of the page.
    length: usize,
}

impl Strip {
    /// Strips the first `count` triangles. Each `variant` starts elsewhere.
    pub fn new(cluster: &Cluster, count: usize, variant: u32) -> Self {
        let mut walk = Walk {
            cluster,
            remaining: (1 << count) - 1,
            degrees: [0; 64],
            strip: Self { vertices: [0; PAGE_VERTICES], length: 0 },
        };
        for triangle in 0..count {
            let neighbours = cluster.neighbours[triangle];
            walk.degrees[triangle] = neighbours.iter().map(|&next| u8::from(usize::from(next) < count)).sum();
        }
        while walk.remaining != 0 {
            let (triangle, entry_edge) = walk.start_run(variant * 11 % count as u32);
            walk.follow_run(triangle, entry_edge);
        }
        walk.strip
    }

    /// How many vertices are spare; negative if the strip does not fit a page.
    pub fn room(&self) -> isize {
        PAGE_VERTICES as isize - self.length as isize
    }

    /// The strip must fit.
    pub fn padded(mut self) -> [u32; PAGE_VERTICES] {
        let last = self.back(1);
        self.vertices[self.length..].fill(last);
        self.vertices
    }

    fn push(&mut self, vertex: u32) {
        self.vertices[self.length % PAGE_VERTICES] = vertex;
        self.length += 1;
    }

    fn back(&self, steps: usize) -> u32 {
        self.vertices[(self.length - steps) % PAGE_VERTICES]
    }
}

const NEXT: [usize; 3] = [1, 2, 0];
const PREVIOUS: [usize; 3] = [2, 0, 1];

struct Walk<'a> {
    cluster: &'a Cluster,
    remaining: u64,
    /// How many of each remaining triangle's neighbours remain.
    degrees: [u8; 64],
    strip: Strip,
}

impl Walk<'_> {
    /// Lower is better, and `u8::MAX` is no way out.
    fn exit_rank(&self, triangle: usize, edge: usize) -> u8 {
        let next = self.cluster.neighbours[triangle][edge];
        if self.remaining >> next & 1 == 1 { self.degrees[usize::from(next)] } else { u8::MAX }
    }

    /// Writes the join and the first edge of a new run, and returns its triangle and that edge.
    fn start_run(&mut self, rotation: u32) -> (usize, usize) {
        let last = (self.strip.length > 0).then(|| self.strip.back(1));
        // A strip flips every other triangle, and joins keep the parity.
        let is_flipped = self.strip.length % 2 == 1;
        let mut best = (u8::MAX, 0, None);
        let mut candidates = self.remaining.rotate_right(rotation);
        while candidates != 0 {
            let triangle = ((candidates.trailing_zeros() + rotation) % 64) as usize;
            candidates &= candidates - 1;
            let degree = self.degrees[triangle];
            if 2 * degree >= best.0 {
                continue;
            }
            let shared_corner = self.cluster.triangles[triangle].iter().position(|&at| Some(at) == last);
            let cheap_entry = shared_corner
                .map(|corner| if is_flipped { PREVIOUS[corner] } else { corner })
                .filter(|&edge| degree > 1 || self.exit_rank(triangle, edge) == u8::MAX);
            let rank = 2 * degree + if cheap_entry.is_some() { 0 } else { 3 };
            if rank < best.0 {
                best = (rank, triangle, cheap_entry);
            }
        }

        let (_, triangle, cheap_entry) = best;
        let entry_edge = cheap_entry.unwrap_or_else(|| {
            let exit = (0..3).min_by_key(|&edge| self.exit_rank(triangle, edge)).unwrap_or_default();
            if is_flipped { NEXT[exit] } else { PREVIOUS[exit] }
        });
        let corners = self.cluster.triangles[triangle];
        let (from, to) = (corners[entry_edge], corners[NEXT[entry_edge]]);
        let (first, second) = if is_flipped { (to, from) } else { (from, to) };
        if let Some(last) = last.filter(|&last| last != first) {
            self.strip.push(last);
            self.strip.push(first);
        }
        self.strip.push(first);
        self.strip.push(second);
        (triangle, entry_edge)
    }

    fn follow_run(&mut self, mut triangle: usize, mut entry_edge: usize) {
        loop {
            self.remaining &= !(1 << triangle);
            for next in self.cluster.neighbours[triangle].map(usize::from) {
                self.degrees[next] = self.degrees[next].wrapping_sub(1);
            }
            let (mut exit, mut other_exit) = (NEXT[entry_edge], PREVIOUS[entry_edge]);
            if self.strip.length % 2 == 1 {
                (exit, other_exit) = (other_exit, exit);
            }
            if self.exit_rank(triangle, other_exit) < self.exit_rank(triangle, exit) {
                self.strip.push(self.strip.back(2));
                exit = other_exit;
            }
            self.strip.push(self.cluster.triangles[triangle][PREVIOUS[entry_edge]]);
            if self.exit_rank(triangle, exit) == u8::MAX {
                return;
            }
            entry_edge = self.cluster.twin_edges[triangle][exit].into();
            triangle = self.cluster.neighbours[triangle][exit].into();
        }
    }
}
