//! Simplifies what edge collapses cannot, by merging all vertices in each cell of a grid.
//!
//! Rossignac and Borrel, "Multi-Resolution 3D Approximations for Rendering Complex Scenes", 1993. Unlike
//! meshopt's sloppy simplifier, this keeps each triangle's surface, and reports the farthest that a vertex
//! moved.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::geometry::{Corner, Geometry};
use super::patch::Patch;
use super::simplify::Simplified;
use super::vanished::largest_gap;

const FINEST_GRID: f32 = 1024.0;
const SEARCH_STEPS: usize = 8;

/// Uses about the finest grid that leaves at most `target` triangles, but never one that leaves none.
pub fn cluster_vertices(
    geometry: &Geometry,
    patch: &mut Patch,
    is_locked: &[bool],
    target: usize,
) -> Option<Simplified> {
    let (mut coarse, mut fine) = (0.9, FINEST_GRID);
    let mut best = None;
    for _ in 0..SEARCH_STEPS {
        let cells = f32::sqrt(coarse * fine);
        let moves = representatives(patch, is_locked, cells);
        let count = surviving_triangles(patch, &moves).count();
        if count > target {
            fine = cells;
        } else {
            coarse = cells;
        }
        let rank = (count.saturating_sub(target), target.saturating_sub(count));
        if count > 0 && best.as_ref().is_none_or(|(best_rank, _)| rank < *best_rank) {
            best = Some((rank, moves));
        }
    }
    let (_, moves) = best?;
    let distances = (0..).zip(&moves).map(|(from, &to)| patch.position(from).distance(patch.position(to)));
    let mut triangles: Vec<_> = surviving_triangles(patch, &moves).collect();
    let error = largest_gap(patch, &triangles, distances.fold(0.0, f32::max));

    let mut merged = FxHashMap::default();
    for vertex in triangles.as_flattened_mut() {
        let (own, to) = (patch.corners[*vertex as usize], moves[*vertex as usize] as usize);
        let position = patch.corners[to].position;
        if !is_locked[own.position as usize] {
            *vertex = *merged.entry((position, geometry.surface(own))).or_insert_with(|| {
                patch.corners.push(Corner { position, ..own });
                patch.positions.push(patch.positions[to]);
                patch.corners.len() as u32 - 1
            });
        }
    }
    Some(Simplified { triangles, error })
}

/// For each vertex, the one whose position it takes: itself if locked, else the nearest to its cell's mean.
fn representatives(patch: &Patch, is_locked: &[bool], cells_across: f32) -> Vec<u32> {
    struct Cell {
        sum: Vec3,
        count: f32,
        nearest: (f32, u32),
    }

    let (origin, extent) = patch.origin_and_extent();
    let vertices = 0..patch.corners.len() as u32;
    let mut numbers = FxHashMap::with_capacity_and_hasher(vertices.len(), Default::default());
    let mut cells = Vec::new();
    let mut cell_of = Vec::with_capacity(vertices.len());
    for vertex in vertices.clone() {
        let offset = patch.position(vertex) - origin;
        let number = *numbers.entry((offset / extent * cells_across).as_u16vec3()).or_insert_with(|| {
            cells.push(Cell { sum: Vec3::ZERO, count: 0.0, nearest: (f32::MAX, vertex) });
            cells.len() - 1
        });
        cells[number].sum += offset;
        cells[number].count += 1.0;
        cell_of.push(number);
    }
    for (vertex, &number) in vertices.clone().zip(&cell_of) {
        let cell = &mut cells[number];
        let distance = (patch.position(vertex) - origin).distance_squared(cell.sum / cell.count);
        if distance < cell.nearest.0 {
            cell.nearest = (distance, vertex);
        }
    }
    let stays = |vertex: u32| is_locked[patch.corners[vertex as usize].position as usize];
    vertices
        .zip(cell_of)
        .map(|(vertex, cell)| if stays(vertex) { vertex } else { cells[cell].nearest.1 })
        .collect()
}

fn surviving_triangles(patch: &Patch, moves: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    patch.triangles.iter().copied().filter(|triangle| {
        let [a, b, c] = triangle.map(|vertex| patch.corners[moves[vertex as usize] as usize].position);
        a != b && b != c && c != a
    })
}
