//! A private depth buffer for occluders, and the pyramid that is made from it.

use glam::UVec2;
use godot::classes::rendering_device::{DataFormat, TextureUsageBits};
use godot::classes::{RdTextureFormat, RdTextureView};
use godot::prelude::*;

use super::device::{Buffer, Owned, UniformSet, device};
use super::programs::Programs;

pub struct Depth {
    pub size: UVec2,
    /// Goes with the texture.
    pub framebuffer: Rid,
    set: UniformSet,
    pyramid: Buffer,
    texture: Owned,
}

impl Depth {
    pub fn new(size: UVec2) -> Self {
        let mut format = RdTextureFormat::new_gd();
        format.set_format(DataFormat::D32_SFLOAT);
        format.set_width(size.x);
        format.set_height(size.y);
        format
            .set_usage_bits(TextureUsageBits::DEPTH_STENCIL_ATTACHMENT_BIT | TextureUsageBits::SAMPLING_BIT);
        let texture = Owned(device().texture_create(&format, &RdTextureView::new_gd()));
        let framebuffer = device().framebuffer_create(&Array::from_iter([texture.0]));
        let pyramid = Buffer::new(level_texels(size).sum::<usize>() * size_of::<f32>());
        Self { size, framebuffer, set: UniformSet::default(), pyramid, texture }
    }

    /// Set 1 of `cull.glsl`.
    pub fn uniform_set(&mut self, programs: &Programs) -> Rid {
        self.set.get(programs.cull.0, 1, &[self.pyramid.rid()], Some([programs.sampler.0, self.texture.0]))
    }
}

/// The size of each level of the pyramid. The first has a texel for 4 x 4 pixels, and the last one for all.
pub fn level_texels(size: UVec2) -> impl Iterator<Item = usize> {
    let levels = size.max_element().next_power_of_two().ilog2().max(2) - 1;
    (0..levels).map(move |level| (((size - 1) >> (level + 2)) + 1u32).element_product() as usize)
}
