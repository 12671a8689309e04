//! The welded vertices of all surfaces, which every level of detail refers to.

use bytemuck::Pod;
use glam::{Vec3, Vec4};
use meshopt::VertexDataAdapter;
use rayon::prelude::*;

use super::{Surface, shading};
use crate::page::{Vertex, encode_normal, encode_tangent};

/// A vertex of some level. Its parts are apart so that surfaces can move to one position and keep their
/// looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Corner {
    /// The first vertex, of any surface, that has this position.
    pub position: u32,
    /// The vertex that gives the normal, tangent and UV, and so the surface.
    pub attributes: u32,
}

#[derive(Default)]
pub struct Geometry {
    pub vertices: Vec<Vertex>,
    position_ids: Vec<u32>,
    surface_ends: Vec<u32>,
}

impl Geometry {
    /// Also returns each surface's triangles, less those with coinciding corners.
    pub fn weld(surfaces: Vec<Surface>) -> (Self, Vec<Vec<[u32; 3]>>) {
        let welded: Vec<_> = surfaces.into_par_iter().map(weld_surface).collect();
        let mut geometry = Self::default();
        let mut surfaces = Vec::new();
        for (vertices, mut triangles) in welded {
            let first = geometry.vertices.len() as u32;
            triangles.as_flattened_mut().iter_mut().for_each(|index| *index += first);
            geometry.vertices.extend(vertices);
            geometry.surface_ends.push(geometry.vertices.len() as u32);
            surfaces.push(triangles);
        }
        geometry.position_ids = position_ids(&geometry.vertices);
        for triangles in &mut surfaces {
            triangles.retain(|triangle| {
                let [a, b, c] = triangle.map(|index| geometry.position_ids[index as usize]);
                a != b && b != c && c != a
            });
        }
        (geometry, surfaces)
    }

    pub fn surface_count(&self) -> usize {
        self.surface_ends.len()
    }

    pub fn corner(&self, vertex: u32) -> Corner {
        Corner { position: self.position_ids[vertex as usize], attributes: vertex }
    }

    pub fn position(&self, corner: Corner) -> [f32; 3] {
        self.vertices[corner.position as usize].position
    }

    pub fn vertex(&self, corner: Corner) -> Vertex {
        Vertex { position: self.position(corner), ..self.vertices[corner.attributes as usize] }
    }

    pub fn surface(&self, corner: Corner) -> u16 {
        self.surface_ends.partition_point(|&end| end <= corner.attributes) as u16
    }
}

/// `T` must start with a position.
pub fn adapter<T: Pod>(vertices: &[T]) -> VertexDataAdapter<'_> {
    VertexDataAdapter::new(bytemuck::cast_slice(vertices), size_of::<T>(), 0).expect("whole vertices")
}

/// For each vertex, the first that has its position.
pub fn position_ids<T: Pod>(vertices: &[T]) -> Vec<u32> {
    if vertices.is_empty() { Vec::new() } else { meshopt::generate_position_remap(&adapter(vertices)) }
}

fn weld_surface(mut surface: Surface) -> (Vec<Vertex>, Vec<[u32; 3]>) {
    if surface.positions.is_empty() {
        return Default::default();
    }
    if surface.indices.is_empty() {
        surface.indices = (0..surface.positions.len() as u32).collect();
    }
    if surface.normals.is_empty() {
        surface.normals = shading::smooth_normals(&surface.positions, surface.indices.as_chunks().0);
    }
    let encode = |index: usize| {
        let normal = Vec3::from(surface.normals[index]);
        let given_tangent = surface.tangents.get(index).copied().map(Vec4::from);
        let tangent = given_tangent.unwrap_or_else(|| shading::any_tangent(normal).extend(1.0));
        Vertex {
            position: surface.positions[index],
            normal: encode_normal(normal),
            uv: surface.uvs.get(index).copied().unwrap_or_default(),
            tangent: encode_tangent(tangent.truncate(), tangent.w),
        }
    };
    let vertices: Vec<_> = (0..surface.positions.len()).into_par_iter().map(encode).collect();
    let (count, remap) = meshopt::generate_vertex_remap(&vertices, Some(&surface.indices));
    let mut vertices = meshopt::remap_vertex_buffer(&vertices, count, &remap);
    let mut triangles: Vec<_> =
        surface.indices.as_chunks().0.iter().map(|triangle| triangle.map(|at| remap[at as usize])).collect();
    if surface.tangents.is_empty() && !surface.uvs.is_empty() {
        drop(surface);
        shading::compute_tangents(&mut vertices, &mut triangles);
    }
    (vertices, triangles)
}
