//! Cuts triangles into compact clusters that each fill one strip.
//!
//! How many triangles fit is known only once they are stripped, so a cluster is grown too large, in an order
//! of which every prefix is compact, and the longest prefix that fits is kept.

use glam::Vec3A;

use super::patch::Patch;
use super::strip::{Cluster, MAX_TRIANGLES, NO_NEIGHBOUR, Strip};
use crate::PAGE_VERTICES;

const NONE: u32 = u32::MAX;
/// Few compact clusters that are larger fit a page.
const GROWN_TRIANGLES: usize = 46;
const _: () = assert!(GROWN_TRIANGLES <= MAX_TRIANGLES);
/// Tries at fitting more triangles, after a strip that fits was found.
const ATTEMPTS: u32 = 4;
/// Vertices that joining an unconnected triangle costs on top of its own.
const JUMP_COST: usize = 4;

/// Returns strips of the patch's vertices. Meant for a few thousand triangles: it searches them all for
/// islands.
pub fn split_into_strips(patch: &Patch, triangles: &[[u32; 3]]) -> Vec<[u32; PAGE_VERTICES]> {
    let centroid =
        |triangle: &[u32; 3]| triangle.iter().map(|&at| Vec3A::from(patch.position(at))).sum::<Vec3A>() / 3.0;
    let centroids: Vec<_> = triangles.iter().map(centroid).collect();
    let middle = centroids.iter().sum::<Vec3A>() / centroids.len() as f32;
    let mut seeds: Vec<_> =
        (0..).zip(&centroids).map(|(at, &point)| by_distance(point, middle, at)).collect();
    seeds.sort_unstable();
    let mut pager = Pager {
        triangles,
        twins: twin_half_edges(triangles, patch.positions.len()),
        centroids,
        states: vec![State::Free; triangles.len()],
        seeds: seeds.into_iter().map(|key| key as u32).collect(),
        members: Vec::new(),
        frontier: Vec::new(),
        nearby: Vec::new(),
    };
    std::iter::from_fn(|| pager.next_strip()).collect()
}

/// A key that sorts by distance, and holds the triangle in its low half.
fn by_distance(point: Vec3A, from: Vec3A, triangle: u32) -> u64 {
    u64::from(point.distance_squared(from).to_bits()) << 32 | u64::from(triangle)
}

/// For half-edge `3 * triangle + edge`, the one that runs the other way.
fn twin_half_edges(triangles: &[[u32; 3]], vertex_count: usize) -> Vec<u32> {
    let mut twins = vec![NONE; 3 * triangles.len()];
    let mut first_leaving = vec![NONE; vertex_count];
    let mut target_and_next = Vec::with_capacity(twins.len());
    for &[a, b, c] in triangles {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let half_edge = target_and_next.len();
            let mut other = first_leaving[to as usize];
            while let Some(&(target, next)) = target_and_next.get(other as usize) {
                if target == from && twins[other as usize] == NONE {
                    (twins[half_edge], twins[other as usize]) = (other, half_edge as u32);
                    break;
                }
                other = next;
            }
            target_and_next.push((to, first_leaving[from as usize]));
            if twins[half_edge] == NONE {
                first_leaving[from as usize] = half_edge as u32;
            }
        }
    }
    twins
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Free,
    Frontier,
    Member(u8),
    Paged,
}

struct Pager<'a> {
    triangles: &'a [[u32; 3]],
    twins: Vec<u32>,
    centroids: Vec<Vec3A>,
    states: Vec<State>,
    /// Outermost last. Peeling from the outside keeps the rest in one piece.
    seeds: Vec<u32>,
    members: Vec<u32>,
    /// Triangles next to the cluster, with the factor on their squared distance.
    frontier: Vec<(u32, f32)>,
    /// Where to jump when the frontier runs out, nearest last.
    nearby: Vec<u64>,
}

impl Pager<'_> {
    fn next_strip(&mut self) -> Option<[u32; PAGE_VERTICES]> {
        let mut seed = self.seeds.pop()?;
        while self.states[seed as usize] == State::Paged {
            seed = self.seeds.pop()?;
        }
        self.grow(seed);
        let (count, strip) = longest_fit(&self.cluster(), self.members.len());
        for (rank, triangle) in self.members.drain(..).enumerate() {
            self.states[triangle as usize] = if rank < count { State::Paged } else { State::Free };
        }
        for (triangle, _) in self.frontier.drain(..) {
            self.states[triangle as usize] = State::Free;
        }
        self.nearby.clear();
        Some(strip.padded())
    }

    fn grow(&mut self, seed: u32) {
        let mut centroid_sum = Vec3A::ZERO;
        let mut least_length = 2;
        let mut next = Some(seed);
        while let Some(triangle) = next {
            self.add_member(triangle);
            centroid_sum += self.centroids[triangle as usize];
            least_length += 1 + if self.frontier.is_empty() { JUMP_COST } else { 0 };
            if self.members.len() == GROWN_TRIANGLES || least_length >= PAGE_VERTICES {
                return;
            }
            let centre = centroid_sum / self.members.len() as f32;
            next = self.take_from_frontier(centre).or_else(|| self.nearest_free(centre));
        }
    }

    fn neighbours(&self, triangle: u32) -> [Option<u32>; 3] {
        self.twins.as_chunks::<3>().0[triangle as usize].map(|twin| (twin != NONE).then_some(twin / 3))
    }

    fn is_available(&self, triangle: u32) -> bool {
        matches!(self.states[triangle as usize], State::Free | State::Frontier)
    }

    fn add_member(&mut self, triangle: u32) {
        self.states[triangle as usize] = State::Member(self.members.len() as u8);
        self.members.push(triangle);
        for next in self.neighbours(triangle).into_iter().flatten() {
            if !self.is_available(next) {
                continue;
            }
            // Notches come first: they would be left as islands, and a ragged outline needs more runs.
            let open_sides = self.neighbours(next).into_iter().flatten().filter(|&at| self.is_available(at));
            let factor = [0.0, 0.4, 1.0][open_sides.count()];
            match std::mem::replace(&mut self.states[next as usize], State::Frontier) {
                State::Free => self.frontier.push((next, factor)),
                _ => self
                    .frontier
                    .iter_mut()
                    .filter(|entry| entry.0 == next)
                    .for_each(|entry| entry.1 = factor),
            }
        }
    }

    fn take_from_frontier(&mut self, centre: Vec3A) -> Option<u32> {
        let key = |(place, &(triangle, factor)): (u64, &(u32, f32))| {
            let cost = self.centroids[triangle as usize].distance_squared(centre) * factor;
            u64::from(cost.to_bits()) << 32 | place
        };
        let place = (0..).zip(&self.frontier).map(key).min()? as u32;
        Some(self.frontier.swap_remove(place as usize).0)
    }

    fn nearest_free(&mut self, centre: Vec3A) -> Option<u32> {
        const MAX_JUMPS: usize = PAGE_VERTICES / JUMP_COST;
        let states = &self.states;
        self.nearby.retain(|&key| states[key as u32 as usize] == State::Free);
        if self.nearby.is_empty() {
            self.seeds.retain(|&at| states[at as usize] != State::Paged);
            let free = self.seeds.iter().filter(|&&at| states[at as usize] == State::Free);
            self.nearby.extend(free.map(|&at| by_distance(self.centroids[at as usize], centre, at)));
            if self.nearby.len() > MAX_JUMPS {
                self.nearby.select_nth_unstable(MAX_JUMPS);
                self.nearby.truncate(MAX_JUMPS);
            }
            self.nearby.sort_unstable_by(|a, b| b.cmp(a));
        }
        self.nearby.pop().map(|key| key as u32)
    }

    fn cluster(&self) -> Cluster {
        let mut cluster = Cluster {
            triangles: [[0; 3]; 64],
            neighbours: [[NO_NEIGHBOUR; 3]; 64],
            twin_edges: [[0; 3]; 64],
        };
        for (member, &triangle) in self.members.iter().enumerate() {
            cluster.triangles[member] = self.triangles[triangle as usize];
            for (edge, &twin) in self.twins[3 * triangle as usize..][..3].iter().enumerate() {
                if let Some(&State::Member(neighbour)) = self.states.get(twin as usize / 3) {
                    cluster.neighbours[member][edge] = neighbour;
                    cluster.twin_edges[member][edge] = (twin % 3) as u8;
                }
            }
        }
        cluster
    }
}

fn longest_fit(cluster: &Cluster, available: usize) -> (usize, Strip) {
    // A triangle takes about one and a half vertices.
    let triangles_in = |vertices: isize| (vertices.unsigned_abs() * 2 / 3).max(1);
    let mut count = available.min(38);
    let mut strip = Strip::new(cluster, count, 0);
    while strip.room() < 0 {
        count -= triangles_in(strip.room()).min(count / 4);
        strip = Strip::new(cluster, count, 0);
    }
    for variant in 1..=ATTEMPTS {
        if count == available {
            break;
        }
        let more = (count + triangles_in(strip.room() + 2)).min(available);
        let longer = Strip::new(cluster, more, variant);
        if longer.room() >= 0 {
            (count, strip) = (more, longer);
        }
    }
    (count, strip)
}
