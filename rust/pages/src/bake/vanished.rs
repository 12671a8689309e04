//! Measures the gap that a part leaves when it collapses to nothing.
//!
//! A quadric charges only the part's own size for that, so a crown of small leaves would disappear whole at a
//! distance where it still covers many pixels.

use glam::Vec3;

use super::geometry::position_ids;
use super::patch::Patch;

/// The farthest that a vertex of a vanished part lies from the `remaining` triangles, or `at_least`.
pub fn largest_gap(patch: &Patch, remaining: &[[u32; 3]], at_least: f32) -> f32 {
    let parts = connected_parts(patch);
    let mut survives = vec![false; parts.len()];
    remaining.iter().for_each(|triangle| survives[parts[triangle[0] as usize] as usize] = true);

    let mut gap = at_least;
    let mut last_nearest = 0;
    for (vertex, _) in (0..).zip(&parts).filter(|&(_, &part)| !survives[part as usize]) {
        let mut nearest = f32::MAX;
        // Consecutive vertices are close, so the last one's triangle mostly ends the search at once.
        for at in (last_nearest..remaining.len()).chain(0..last_nearest) {
            let distance = distance_to(patch.position(vertex), remaining[at].map(|at| patch.position(at)));
            if distance < nearest {
                (nearest, last_nearest) = (distance, at);
            }
            if nearest <= gap {
                break;
            }
        }
        gap = gap.max(nearest);
    }
    gap
}

/// For each vertex, one that stands for all it is connected to, by union-find with path halving.
fn connected_parts(patch: &Patch) -> Vec<u32> {
    fn find(parents: &mut [u32], mut vertex: u32) -> u32 {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    }

    let mut parents = position_ids(&patch.positions);
    for triangle in &patch.triangles {
        let roots = triangle.map(|vertex| find(&mut parents, vertex));
        let lowest = roots[0].min(roots[1]).min(roots[2]);
        roots.into_iter().for_each(|root| parents[root as usize] = lowest);
    }
    (0..parents.len() as u32).map(|vertex| find(&mut parents, vertex)).collect()
}

fn distance_to(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let (edges, normal) = ([(a, b - a), (b, c - b), (c, a - c)], (b - a).cross(c - a));
    if edges.iter().all(|&(from, edge)| edge.cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal).abs() / normal.length();
    }
    let squared_distance = |(from, edge): (Vec3, Vec3)| {
        let along = ((point - from).dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
        point.distance_squared(from + edge * along)
    };
    edges.into_iter().map(squared_distance).fold(f32::MAX, f32::min).sqrt()
}
