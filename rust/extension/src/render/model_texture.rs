//! The quads of every block model, as a texture for the shader.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use godot::classes::ImageTexture;
use godot::classes::image::Format;
use godot::prelude::*;
use strata_voxel::{BlockTable, Polygon, Vertex};

use super::block_textures::table;
use crate::errors::Fallible;

/// `quads.gdshaderinc` has the same number.
const QUADS_PER_ROW: usize = 128;
const TEXEL_BYTES: usize = 16;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Entry {
    vertices: [Vertex; 4],
    color: [f32; 4],
    tangent: [f32; 3],
    /// Plus 8 if both sides have the same normal.
    texture: f32,
}

pub fn model_texture(blocks: &BlockTable) -> Fallible<Gd<ImageTexture>> {
    let mut entries: Vec<_> =
        blocks.models().flat_map(|model| &model.quads).map(|quad| entry(&quad.polygon)).collect();
    entries.resize(entries.len().max(1).next_multiple_of(QUADS_PER_ROW), Entry::zeroed());
    let width = QUADS_PER_ROW * size_of::<Entry>() / TEXEL_BYTES;
    table(width, bytemuck::cast_slice::<_, [u8; TEXEL_BYTES]>(&entries), Format::RGBAF)
}

fn entry(polygon: &Polygon) -> Entry {
    // A normal that lies in the polygon, as a plant's does, belongs to neither side.
    let is_edge_on = Vec3::from(polygon.vertices[0].normal).dot(polygon.normal()).abs() < 0.01;
    Entry {
        vertices: polygon.vertices,
        color: polygon.color,
        tangent: polygon.tangent().into(),
        texture: (polygon.texture + 8 * u32::from(is_edge_on)) as f32,
    }
}
