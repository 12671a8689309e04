//! What a mesh page and its record look like to the GPU.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles};

pub const PAGE_VERTICES: usize = 64;
pub const PAGE_BYTES: usize = PAGE_VERTICES * size_of::<Vertex>();
pub const MAX_SURFACES: usize = 256;

/// Tangents follow in a block of their own, so that the rest of a vertex is three whole texels.
const VERTEX_STRIDE: usize = 24;

/// Describes the page in one slot of the pool. A free slot's record is all zeros.
///
/// Spheres are a centre and a radius, and errors are distances, in the mesh's units.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct PageRecord {
    pub bounds: [f32; 4],
    /// Axis and cutoff. With `d = centre - eye`, every triangle faces away if
    /// `dot(d, axis) >= cutoff * length(d) + radius`.
    pub cone: [f32; 4],
    pub own_sphere: [f32; 4],
    pub parent_sphere: [f32; 4],
    /// 0 at full detail.
    pub own_error: f32,
    /// `f32::MAX` at roots.
    pub parent_error: f32,
    /// `surface | triangles << 16`.
    pub surface_and_triangles: u32,
    /// 1 while the group that this page was simplified from is in the pool.
    pub finer_resident: u32,
}

impl PageRecord {
    pub fn surface(&self) -> usize {
        (self.surface_and_triangles & 0xffff) as usize
    }

    pub fn triangles(&self) -> usize {
        (self.surface_and_triangles >> 16) as usize
    }
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Vertex {
    pub position: [f32; 3],
    pub normal: [u16; 2],
    pub uv: [f32; 2],
    pub tangent: [u16; 2],
}

pub(crate) fn write_page(vertices: &[Vertex; PAGE_VERTICES], out: &mut Vec<u8>) {
    for vertex in vertices {
        out.extend_from_slice(&bytemuck::bytes_of(vertex)[..VERTEX_STRIDE]);
    }
    for vertex in vertices {
        out.extend_from_slice(bytemuck::bytes_of(&vertex.tangent));
    }
}

/// The real triangles of a page, wound clockwise. Panics if `page` is shorter than [`PAGE_BYTES`].
pub fn page_triangles(page: &[u8]) -> impl Iterator<Item = [[f32; 3]; 3]> + use<> {
    let positions: [[f32; 3]; PAGE_VERTICES] =
        std::array::from_fn(|vertex| bytemuck::pod_read_unaligned(&page[vertex * VERTEX_STRIDE..][..12]));
    strip_triangles(positions)
}

pub(crate) fn strip_triangles<T: Copy + PartialEq>(
    strip: [T; PAGE_VERTICES],
) -> impl Iterator<Item = [T; 3]> {
    (0..PAGE_VERTICES - 2)
        .map(move |at| [strip[at + at % 2], strip[at + 1 - at % 2], strip[at + 2]])
        .filter(|[a, b, c]| a != b && b != c && c != a)
}

/// Cigolle et al., "A Survey of Efficient Representations for Independent Unit Vectors", 2014. Rounds as
/// Godot does, so that shading is identical.
fn octahedral(direction: Vec3) -> Vec2 {
    let length = direction.x.abs() + direction.y.abs() + direction.z.abs();
    let unit = if length > 0.0 { direction / length } else { Vec3::Z };
    let folded = if unit.z >= 0.0 { unit.xy() } else { (1.0 - unit.yx().abs()) * signs(unit.xy()) };
    folded * 0.5 + 0.5
}

fn signs(of: Vec2) -> Vec2 {
    Vec2::select(of.cmpge(Vec2::ZERO), Vec2::ONE, Vec2::NEG_ONE)
}

fn quantise(unit: Vec2) -> [u16; 2] {
    (unit * 65535.0).to_array().map(|value| value as u16)
}

pub(crate) fn encode_normal(normal: Vec3) -> [u16; 2] {
    quantise(octahedral(normal))
}

pub(crate) fn decode_normal(encoded: [u16; 2]) -> Vec3 {
    let folded = Vec2::from(encoded.map(f32::from)) * (2.0 / 65535.0) - 1.0;
    let z = 1.0 - folded.abs().element_sum();
    (folded + signs(folded) * z.min(0.0)).extend(z).normalize()
}

pub(crate) fn encode_tangent(tangent: Vec3, binormal_sign: f32) -> [u16; 2] {
    let folded = octahedral(tangent);
    let y = folded.y.max(1.0 / 32767.0) * 0.5 + 0.5;
    match quantise(Vec2::new(folded.x, if binormal_sign >= 0.0 { y } else { 1.0 - y })) {
        // Godot reserves this code to mark compressed meshes. Both mean the same direction.
        [0, u16::MAX] => [u16::MAX; 2],
        encoded => encoded,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_what_shaders_expect() {
        assert_eq!((PAGE_BYTES, size_of::<PageRecord>()), (1792, 80));
    }

    #[test]
    fn normals_survive_encoding() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let normal = (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize();
            assert!(decode_normal(encode_normal(normal)).distance(normal) < 2e-4);
        }
    }

    #[test]
    fn a_tangent_keeps_its_sign_in_the_second_half_word() {
        assert_eq!(encode_tangent(Vec3::X, 1.0), [65535, 49151]);
        assert_eq!(encode_tangent(Vec3::X, -1.0), [65535, 16383]);
    }
}
