//! Generated meshes. They use only exactly rounded arithmetic, so they are the same everywhere.

use glam::Vec3;
use strata_pages::Surface;

/// A closed, bumpy ball of radius about 1 with `12 * cells^2` triangles: a cube's six faces, one surface
/// each.
pub fn ball(cells: u32) -> Vec<Surface> {
    let face = |face: usize| {
        let mut surface = grid(cells, |u, v| {
            let (u, v) = (2.0 * u - 1.0, 2.0 * v - 1.0);
            let mut point = if face < 3 { [v, u, 1.0] } else { [u, v, -1.0] };
            point.rotate_left(face % 3);
            let direction = Vec3::from(point).normalize();
            direction * (1.0 + 0.06 * ripple(direction.x * 3.0) * ripple(direction.y * 2.0 + direction.z))
        });
        surface.normals = surface.positions.iter().map(|&at| Vec3::from(at).normalize().into()).collect();
        surface
    };
    assert!(cells.is_power_of_two(), "the faces' edges must meet exactly");
    (0..6).map(face).collect()
}

/// An open landscape over the unit square with `2 * cells^2` triangles, facing up.
pub fn hills(cells: u32) -> Surface {
    grid(cells, |u, v| {
        Vec3::new(u, 0.05 * ripple(u * 5.0) * ripple(v * 4.0) + 0.002 * ripple(u * 61.0 + v * 47.0), v)
    })
}

pub fn grid(cells: u32, position: impl Fn(f32, f32) -> Vec3) -> Surface {
    let side = cells + 1;
    let uvs: Vec<_> =
        (0..side * side).map(|at| [at % side, at / side].map(|n| n as f32 / cells as f32)).collect();
    let corners = (0..cells * cells).map(|cell| cell / cells * side + cell % cells);
    Surface {
        positions: uvs.iter().map(|&[u, v]| position(u, v).into()).collect(),
        indices: corners.flat_map(|at| [at, at + 1, at + side, at + 1, at + side + 1, at + side]).collect(),
        uvs,
        ..Surface::default()
    }
}

/// Like a sine wave of period 1.
fn ripple(x: f32) -> f32 {
    let t = 2.0 * (x - x.floor()) - 1.0;
    4.0 * t * (1.0 - t.abs())
}

/// One unindexed surface in which every triangle has its own normal and its own patch of texture.
pub fn faceted(surfaces: &[Surface]) -> Surface {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut result = Surface::default();
    for triangle in surfaces.iter().flat_map(super::triangles_of) {
        let [a, b, c] = triangle.map(Vec3::from);
        let (u, v) = (rng.f32(), rng.f32());
        result.positions.extend(triangle);
        result.normals.extend([(c - a).cross(b - a).normalize().to_array(); 3]);
        result.uvs.extend([[u, v], [u + 0.01, v], [u, v + 0.01]]);
    }
    result
}

/// Closed stones that do not touch, in one surface.
pub fn gravel(count: usize) -> Surface {
    let mut rng = fastrand::Rng::with_seed(2);
    let stone: Vec<_> = ball(1).iter().flat_map(super::triangles_of).flatten().collect();
    let mut result = Surface::default();
    for _ in 0..count {
        let (place, size) = (Vec3::new(rng.f32(), rng.f32(), rng.f32()), 0.002 + 0.008 * rng.f32());
        result.positions.extend(stone.iter().map(|&point| (place + Vec3::from(point) * size).to_array()));
    }
    result
}
