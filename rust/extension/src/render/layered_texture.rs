//! An array of 16-bit integer texels, allocated once. It needs no `RenderingDevice`, so all renderers share it.

use godot::classes::image::Format;
use godot::classes::rendering_server::TextureLayeredType;
use godot::classes::{Image, RenderingServer};
use godot::prelude::*;

pub const TEXEL_BYTES: usize = 8;

pub struct LayeredTexture {
    pub rid: Rid,
    row_bytes: usize,
}

impl LayeredTexture {
    pub fn new(row_bytes: usize, layer_bytes: usize, layer_count: usize) -> Self {
        let blanks: Array<_> =
            std::iter::repeat_n(layer_image(&zeros(layer_bytes), row_bytes), layer_count).collect();
        let rid = RenderingServer::singleton()
            .texture_2d_layered_create(&blanks, TextureLayeredType::LAYERED_2D_ARRAY);
        Self { rid, row_bytes }
    }

    /// A layer can only be uploaded whole.
    pub fn update(&self, layer: usize, bytes: &PackedByteArray) {
        RenderingServer::singleton().texture_2d_update(
            self.rid,
            &layer_image(bytes, self.row_bytes),
            layer as i32,
        );
    }
}

impl Drop for LayeredTexture {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.rid);
    }
}

pub fn zeros(count: usize) -> PackedByteArray {
    let mut bytes = PackedByteArray::new();
    bytes.resize(count);
    bytes
}

fn layer_image(bytes: &PackedByteArray, row_bytes: usize) -> Gd<Image> {
    let (width, height) = ((row_bytes / TEXEL_BYTES) as i32, (bytes.len() / row_bytes) as i32);
    Image::create_from_data(width, height, false, Format::RGBA16I, bytes).expect("a layer is whole rows")
}
