//! Reduces the triangles of a group, leaving its border to other groups as it is.
//!
//! The edge collapses are meshopt's, after Hoppe, "New Quadric Metric for Simplifying Meshes with Appearance
//! Attributes", 1999. Surfaces are simplified together, so that the seams between them coarsen and stay
//! closed.

use glam::Vec2;
use meshopt::{SimplifyOptions, SimplifyVertex};

use super::geometry::{Geometry, adapter, position_ids};
use super::patch::Patch;
use super::vanished::largest_gap;
use super::vertex_clustering::cluster_vertices;
use crate::page::decode_normal;

/// A normal that is off by a radian counts as this many edge lengths of error.
const NORMAL_WEIGHT: f32 = 0.25;
/// Sliding a texture is less visible than moving a silhouette as far.
const UV_WEIGHT: f32 = 0.5;

pub struct Simplified {
    /// Of the patch's vertices.
    pub triangles: Vec<[u32; 3]>,
    pub error: f32,
}

/// Aims at `target` triangles, by ever rougher means. `None` if none leaves both few enough and any at all.
/// May add vertices to the patch. `is_locked` is by position id.
pub fn simplify(
    geometry: &Geometry,
    patch: &mut Patch,
    is_locked: &[bool],
    target: usize,
) -> Option<Simplified> {
    let enough = (2 * target + patch.triangles.len()) / 3;
    let is_useful = |result: &Simplified| (1..=enough).contains(&result.triangles.len());
    let collapser = Collapser::new(geometry, patch, is_locked);
    // Past this, keeping seams does more harm to the shape than it does good to the texture.
    let gentle_error = collapser.edge_length;
    let collapse = |uv_seams, max_error| {
        let result = Some(collapser.collapse(uv_seams, target, max_error)).filter(is_useful)?;
        Some(Simplified { error: largest_gap(patch, &result.triangles, result.error), ..result })
    };

    if let Some(keeping_seams) = collapse(UvSeams::Keep, gentle_error) {
        return Some(keeping_seams);
    }
    let crossing_seams = collapse(UvSeams::Cross, f32::MAX);
    if crossing_seams.as_ref().is_some_and(|result| result.error <= gentle_error) {
        return crossing_seams;
    }
    let clustered = cluster_vertices(geometry, patch, is_locked, target).filter(is_useful);
    crossing_seams.into_iter().chain(clustered).min_by(|a, b| a.error.total_cmp(&b.error))
}

#[derive(Clone, Copy, PartialEq)]
enum UvSeams {
    Keep,
    Cross,
}

struct Collapser<'a> {
    geometry: &'a Geometry,
    patch: &'a Patch,
    is_locked: &'a [bool],
    /// Normal and UV.
    attributes: Vec<[f32; 5]>,
    weights: [f32; 5],
    edge_length: f32,
}

impl<'a> Collapser<'a> {
    fn new(geometry: &'a Geometry, patch: &'a Patch, is_locked: &'a [bool]) -> Self {
        let vertices = patch.corners.iter().map(|&corner| geometry.vertex(corner));
        let uv_origin = Vec2::from(geometry.vertex(patch.corners[0]).uv);
        let attributes: Vec<_> = vertices
            .map(|vertex| (decode_normal(vertex.normal), Vec2::from(vertex.uv) - uv_origin))
            .map(|(normal, uv)| [normal.x, normal.y, normal.z, uv.x, uv.y])
            .collect();
        let uv = |vertex: u32| Vec2::from_slice(&attributes[vertex as usize][3..]);
        let (mut length, mut uv_length) = (0.0, 0.0);
        for &[a, b, _] in &patch.triangles {
            length += patch.position(a).distance(patch.position(b));
            uv_length += uv(a).distance(uv(b));
        }
        let edge_length = length / patch.triangles.len() as f32;
        // meshopt weighs attributes against positions that it has scaled into a unit cube.
        let extent = patch.origin_and_extent().1;
        let weight = |units: f32| Some(units / extent).filter(|weight| weight.is_finite()).unwrap_or(0.0);
        let (normal, uv) = (weight(NORMAL_WEIGHT * edge_length), weight(UV_WEIGHT * length / uv_length));
        Self {
            geometry,
            patch,
            is_locked,
            attributes,
            weights: [normal, normal, normal, uv, uv],
            edge_length,
        }
    }

    fn vertex_flags(&self, uv_seams: UvSeams) -> Vec<SimplifyVertex> {
        let corners = &self.patch.corners;
        let firsts = position_ids(&self.patch.positions);
        let mut flags = vec![SimplifyVertex::None; corners.len()];
        for (vertex, first) in firsts.iter().map(|&first| first as usize).enumerate() {
            if self.is_locked[corners[vertex].position as usize] {
                flags[first] |= SimplifyVertex::Lock;
            }
            if vertex != first
                && (uv_seams == UvSeams::Keep && self.attributes[vertex][3..] != self.attributes[first][3..]
                    || self.geometry.surface(corners[vertex]) != self.geometry.surface(corners[first]))
            {
                flags[first] |= SimplifyVertex::Protect;
            }
        }
        firsts.iter().map(|&first| flags[first as usize]).collect()
    }

    /// meshopt's pruning is not used, because it would also remove parts that hold locked vertices.
    fn collapse(&self, uv_seams: UvSeams, target: usize, max_error: f32) -> Simplified {
        let mut error = 0.0;
        let indices = meshopt::simplify_with_attributes_and_locks(
            self.patch.triangles.as_flattened(),
            &adapter(&self.patch.positions),
            self.attributes.as_flattened(),
            &self.weights,
            size_of::<[f32; 5]>(),
            &self.vertex_flags(uv_seams),
            3 * target,
            max_error,
            SimplifyOptions::ErrorAbsolute | SimplifyOptions::Permissive | SimplifyOptions::ErrorClamped,
            Some(&mut error),
        );
        let triangles = if error.is_finite() { indices.as_chunks().0.to_vec() } else { Vec::new() };
        Simplified { triangles, error }
    }
}
