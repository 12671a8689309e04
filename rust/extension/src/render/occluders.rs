//! Notes where the pages of opaque terrain lie, so that they can hide streamed meshes.

use std::collections::BTreeMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{IVec3, Vec3};
use godot::prelude::*;
use strata_pages::Page;
use strata_voxel::{VoxelBox, VoxelPos};

use super::mirror::DrawnShader;
use super::page_list::Pages;
use super::{DrawSettings, PageTexture};
use crate::terrain::Placement;

/// `TerrainPage` in `cull_terrain.glsl`. One that hides nothing has no quads.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct OccluderPage {
    corner: IVec3,
    quads: u16,
    terrain: u16,
    /// From the corner.
    centre: Vec3,
    radius: f32,
}

/// By slot. Copied on write, so whoever keeps one can tell whether it has changed.
pub type OccluderLayer = Arc<[OccluderPage]>;

pub struct OccluderTerrain {
    pub scenario: Rid,
    pub placement: Placement,
    pub is_visible: bool,
    pub layers: u32,
    /// That of its opaque blocks.
    pub shader: DrawnShader,
}

pub struct Occluders {
    /// Up to the last that has held an opaque page.
    pub layers: Vec<OccluderLayer>,
    /// Empty for one that has nothing to draw with yet.
    pub terrains: BTreeMap<u16, Option<OccluderTerrain>>,
    pages_per_layer: usize,
}

impl Occluders {
    pub fn new(texture: &PageTexture) -> Self {
        Self {
            layers: Vec::new(),
            terrains: BTreeMap::new(),
            pages_per_layer: texture.pages_per_layer.into(),
        }
    }

    /// Returns its number.
    pub fn add_terrain(&mut self) -> u16 {
        let number = (0..u16::MAX).find(|number| !self.terrains.contains_key(number)).unwrap_or(u16::MAX);
        self.terrains.insert(number, None);
        number
    }

    pub fn configure(&mut self, terrain: u16, settings: &DrawSettings, shader: DrawnShader) {
        let DrawSettings { scenario, placement, is_visible, layers, .. } = *settings;
        self.terrains
            .insert(terrain, Some(OccluderTerrain { scenario, placement, is_visible, layers, shader }));
    }

    /// The quads and their bounds count from the corner.
    pub fn add(&mut self, terrain: u16, pages: &Pages, corner: VoxelPos, bounds: VoxelBox) {
        let (low, high) = (bounds.min.as_vec3(), bounds.max.as_vec3());
        let (corner, centre, radius) = (corner.0, low.midpoint(high), low.distance(high) / 2.0);
        for (page, quads) in pages.with_quads() {
            while self.layers.len() <= usize::from(page.layer) {
                self.layers.push(vec![OccluderPage::zeroed(); self.pages_per_layer].into());
            }
            self.set(page, OccluderPage { corner, quads: quads as u16, terrain, centre, radius });
        }
    }

    pub fn remove(&mut self, page: Page) {
        self.set(page, OccluderPage::zeroed());
    }

    fn set(&mut self, page: Page, occluder: OccluderPage) {
        if let Some(layer) = self.layers.get_mut(usize::from(page.layer)) {
            Arc::make_mut(layer)[usize::from(page.slot)] = occluder;
        }
    }
}
