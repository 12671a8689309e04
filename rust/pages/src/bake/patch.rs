//! A small piece of the mesh with vertex numbers of its own, so that work on it stays in the cache.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::geometry::{Corner, Geometry};

pub struct Patch {
    pub corners: Vec<Corner>,
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Patch {
    pub fn new(geometry: &Geometry, triangles: impl Iterator<Item = [Corner; 3]>) -> Self {
        let mut numbers = FxHashMap::with_capacity_and_hasher(1024, Default::default());
        let mut corners = Vec::new();
        let mut number = |corner| {
            *numbers.entry(corner).or_insert_with(|| {
                corners.push(corner);
                corners.len() as u32 - 1
            })
        };
        let triangles = triangles.map(|triangle| triangle.map(&mut number)).collect();
        let positions = corners.iter().map(|&corner| geometry.position(corner)).collect();
        Self { corners, positions, triangles }
    }

    pub fn position(&self, vertex: u32) -> Vec3 {
        self.positions[vertex as usize].into()
    }

    /// The lowest corner of the bounding box, and its longest side.
    pub fn origin_and_extent(&self) -> (Vec3, f32) {
        let grow =
            |(min, max): (Vec3, Vec3), &point: &[f32; 3]| (min.min(point.into()), max.max(point.into()));
        let (min, max) = self.positions.iter().fold((Vec3::MAX, Vec3::MIN), grow);
        (min, (max - min).max_element())
    }
}
