//! Meshes and checks that the tests and the benchmark share.
#![allow(dead_code, reason = "each test binary uses a part")]

pub mod models;
pub mod scene;
pub mod shapes;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use strata_pages::{BakeReport, MeshFile, Surface, bake};

pub type Triangle = [[f32; 3]; 3];

pub fn bake_bytes(surfaces: Vec<Surface>) -> (Vec<u8>, BakeReport) {
    let mut bytes = Vec::new();
    let report = bake(surfaces, b"materials", &mut bytes).unwrap();
    (bytes, report)
}

pub fn open(bytes: Vec<u8>) -> Arc<MeshFile> {
    Arc::new(MeshFile::open(Arc::new(bytes)).unwrap())
}

pub fn triangles_of(surface: &Surface) -> Vec<Triangle> {
    if surface.indices.is_empty() {
        return surface.positions.as_chunks().0.to_vec();
    }
    surface
        .indices
        .as_chunks()
        .0
        .iter()
        .map(|corners| corners.map(|at| surface.positions[at as usize]))
        .collect()
}

fn bits(point: [f32; 3]) -> [u32; 3] {
    point.map(|value| (value + 0.0).to_bits())
}

/// Equal for the same triangles with the same windings, in any order and starting at any corner.
pub fn canonical(triangles: impl IntoIterator<Item = Triangle>) -> Vec<[[u32; 3]; 3]> {
    let real = triangles.into_iter().filter(|[a, b, c]| a != b && b != c && c != a);
    let lowest_rotation = |[a, b, c]: [[u32; 3]; 3]| [a, b, c].min([b, c, a]).min([c, a, b]);
    let mut triangles: Vec<_> = real.map(|triangle| lowest_rotation(triangle.map(bits))).collect();
    triangles.sort_unstable();
    triangles
}

/// Whether there are triangles, and every edge is run along as often in one direction as in the other.
pub fn is_watertight(triangles: &[Triangle]) -> bool {
    let mut balance = FxHashMap::<_, i32>::default();
    for [a, b, c] in triangles.iter().map(|triangle| triangle.map(bits)) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry((from.min(to), from.max(to))).or_default() += if from < to { 1 } else { -1 };
        }
    }
    !triangles.is_empty() && balance.values().all(|&count| count == 0)
}
