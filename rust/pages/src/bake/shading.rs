//! Computes missing normals and tangents.

use glam::{Vec2, Vec3};

use super::geometry::position_ids;
use crate::page::{Vertex, decode_normal, encode_tangent};

/// Weighted by area, and shared by all vertices at one position, so that UV seams do not show.
pub fn smooth_normals(positions: &[[f32; 3]], triangles: &[[u32; 3]]) -> Vec<[f32; 3]> {
    let ids = position_ids(positions);
    let mut sums = vec![Vec3::ZERO; positions.len()];
    let mut last_faces = sums.clone();
    for triangle in triangles {
        let [a, b, c] = triangle.map(|index| Vec3::from(positions[index as usize]));
        let normal = (c - a).cross(b - a);
        for &index in triangle {
            sums[ids[index as usize] as usize] += normal;
            last_faces[index as usize] = normal;
        }
    }
    // The two sides of a sheet cancel out.
    let normal = |(&id, face): (&u32, Vec3)| match sums[id as usize] {
        sum if sum.length() > 1e-3 * face.length() => sum.normalize_or(Vec3::Y),
        _ => face.normalize_or(Vec3::Y),
    };
    ids.iter().zip(last_faces).map(normal).map(Vec3::into).collect()
}

/// The tangent that Godot gives a vertex that has none.
pub fn any_tangent(normal: Vec3) -> Vec3 {
    Vec3::new(normal.z, -normal.x, normal.y).cross(normal).normalize_or(Vec3::new(1.0, 1.0, 0.0))
}

/// After Mikkelsen, "Simulation of Wrinkled Surfaces Revisited", 2008, but weighted by area. A vertex on the
/// line where UVs are mirrored is split in two.
pub fn compute_tangents(vertices: &mut Vec<Vertex>, triangles: &mut [[u32; 3]]) {
    #[derive(Clone, Copy, Default)]
    struct Frame {
        tangent: Vec3,
        /// 0 until a triangle has set it.
        sign: f32,
        mirrored_twin: Option<u32>,
    }

    let mut frames = vec![Frame::default(); vertices.len()];
    for triangle in triangles {
        let corners = triangle.map(|index| vertices[index as usize]);
        let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
        let [uv_a, uv_b, uv_c] = corners.map(|corner| Vec2::from(corner.uv));
        let uv_area = (uv_b - uv_a).perp_dot(uv_c - uv_a);
        if uv_area == 0.0 {
            continue;
        }
        let face = (c - a).cross(b - a);
        let along_u = ((b - a) * (uv_c.y - uv_a.y) - (c - a) * (uv_b.y - uv_a.y)) * uv_area.signum();
        let tangent = along_u.normalize_or_zero() * face.length();
        // Godot's binormal points against V, which makes it positive where UVs wind as the front face does.
        let faces_normals = face.dot(decode_normal(corners[0].normal)) >= 0.0;
        let sign = if faces_normals { uv_area.signum() } else { -uv_area.signum() };
        for index in triangle {
            let original = *index as usize;
            if frames[original].sign == -sign {
                *index = frames[original].mirrored_twin.unwrap_or_else(|| {
                    vertices.push(vertices[original]);
                    frames.push(Frame::default());
                    vertices.len() as u32 - 1
                });
                frames[original].mirrored_twin = Some(*index);
            }
            frames[*index as usize].tangent += tangent;
            frames[*index as usize].sign = sign;
        }
    }
    for (vertex, frame) in vertices.iter_mut().zip(frames) {
        let across_normal = frame.tangent.reject_from_normalized(decode_normal(vertex.normal));
        if let Some(tangent) = across_normal.try_normalize() {
            vertex.tangent = encode_tangent(tangent, frame.sign);
        }
    }
}
