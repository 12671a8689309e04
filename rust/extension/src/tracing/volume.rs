//! The ray volume in its texture.

use std::time::Instant;

use godot::prelude::*;
use strata_rays::{LAYER_COUNT, LAYER_TEXELS, LAYER_WIDTH, RayVolume, Texel};
use strata_voxel::VoxelPos;

use super::Uniforms;
use crate::convert::vector3i;
use crate::render::{Changes, EXTENT_UNIFORM, LayeredTexture, Renderer};
use crate::streamed::ProxyFeed;
use crate::terrain::Placement;

pub const RAYS_UNIFORM: &str = "strata_rays";
const LAYER_BYTES: usize = LAYER_TEXELS * size_of::<Texel>();

pub struct Volume {
    volume: RayVolume,
    texture: LayeredTexture,
    proxies: ProxyFeed,
}

impl Volume {
    pub const BYTES: usize = LAYER_COUNT * LAYER_BYTES;

    pub fn new(eye: VoxelPos) -> Self {
        let texture = LayeredTexture::new(LAYER_WIDTH * size_of::<Texel>(), LAYER_BYTES, LAYER_COUNT);
        Self { volume: RayVolume::new(eye), texture, proxies: ProxyFeed::default() }
    }

    pub fn pending(&self) -> usize {
        self.volume.pending() + self.proxies.pending()
    }

    pub fn update(&mut self, renderer: &Renderer, changes: Changes, eye: VoxelPos, deadline: Instant) {
        changes.columns.into_iter().for_each(|column| self.volume.note_column(column));
        changes.far_areas.into_iter().for_each(|area| self.volume.note_area(area));
        self.proxies.feed(&mut self.volume, renderer.settings(), deadline);
        renderer.with_scenery(|scenery| self.volume.update(eye, scenery, deadline));
        for (layer, texels) in self.volume.take_changed_layers() {
            self.texture.update(layer, &bytemuck::cast_slice::<_, u8>(texels).into());
        }
    }

    pub fn uniforms(&mut self, placement: &Placement) -> Uniforms {
        let (anchor, centre) = (self.volume.anchor(), self.volume.centre());
        let (extent, [x, y, z]) = (self.volume.extent().moved(-anchor.0), anchor.0.to_array());
        vec![
            (RAYS_UNIFORM, self.texture.rid.to_variant()),
            ("strata_terrain_to_volume", placement.inverse_at(anchor).to_variant()),
            ("strata_terrain_anchor", Vector4i::new(x, z, centre.x - x, centre.y - z).to_variant()),
            ("strata_terrain_anchor_y", y.to_variant()),
            ("strata_terrain_low", vector3i(extent.min).to_variant()),
            (EXTENT_UNIFORM, vector3i(extent.max).to_variant()),
        ]
    }
}
