//! A texture array of pages.

use godot::classes::RenderingServer;
use godot::classes::rendering_server::{ArrayType, PrimitiveType};
use godot::obj::IndexEnum;
use godot::prelude::*;
use strata_pages::Page;

use super::layered_texture::{LayeredTexture, TEXEL_BYTES, zeros};

/// What every GPU allows in a texture array.
const MAX_LAYERS: usize = 256;
const MIN_ROWS: usize = 4;

pub struct PageTexture {
    texture: LayeredTexture,
    pub layer_count: u16,
    pub pages_per_layer: u16,
    page_bytes: usize,
    pages_per_row: usize,
    /// A layer can only be uploaded whole, so those in use are kept here too.
    layers: Vec<PackedByteArray>,
    changed_layers: Vec<u16>,
}

impl PageTexture {
    /// Takes at most `pool_bytes`.
    pub fn new(pool_bytes: usize, page_bytes: usize, pages_per_row: usize) -> Self {
        let row_bytes = page_bytes * pages_per_row;
        let rows = (pool_bytes / row_bytes).div_ceil(MAX_LAYERS).max(MIN_ROWS);
        let layer_count = pool_bytes / (rows * row_bytes);
        Self {
            texture: LayeredTexture::new(row_bytes, rows * row_bytes, layer_count),
            layer_count: layer_count as u16,
            pages_per_layer: (rows * pages_per_row) as u16,
            page_bytes,
            pages_per_row,
            layers: vec![PackedByteArray::new(); layer_count],
            changed_layers: Vec::new(),
        }
    }

    pub fn rid(&self) -> Rid {
        self.texture.rid
    }

    /// A page that was written.
    pub fn read(&self, page: Page) -> &[u8] {
        &self.layers[usize::from(page.layer)].as_slice()[usize::from(page.slot) * self.page_bytes..]
            [..self.page_bytes]
    }

    pub fn write(&mut self, page: Page, bytes: &[u8]) {
        let layer = &mut self.layers[usize::from(page.layer)];
        if layer.is_empty() {
            *layer = zeros(usize::from(self.pages_per_layer) * self.page_bytes);
        }
        layer.as_mut_slice()[usize::from(page.slot) * self.page_bytes..][..bytes.len()]
            .copy_from_slice(bytes);
        if !self.changed_layers.contains(&page.layer) {
            self.changed_layers.push(page.layer);
        }
    }

    pub fn upload(&mut self) {
        for layer in self.changed_layers.drain(..) {
            self.texture.update(layer.into(), &self.layers[usize::from(layer)]);
        }
    }

    /// The first texel's x and y, and the layer. Each is small enough for the half floats of Compatibility.
    pub fn address(&self, page: Page) -> [f32; 3] {
        let (row, place) =
            (usize::from(page.slot) / self.pages_per_row, usize::from(page.slot) % self.pages_per_row);
        [(place * self.page_bytes / TEXEL_BYTES) as f32, row as f32, page.layer.into()]
    }
}

/// A surface whose shader pulls the real vertices from pages.
pub fn add_placeholder_surface(
    mesh: Rid,
    primitive: PrimitiveType,
    vertices: &PackedVector3Array,
    indices: Option<PackedInt32Array>,
) {
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    // The engine warns of a shader that uses normals or tangents which its mesh lacks.
    let normals: PackedVector3Array = vec![Vector3::UP; vertices.len()].into();
    let tangents: PackedFloat32Array = [1.0, 0.0, 0.0, 1.0].repeat(vertices.len()).into();
    arrays.set(ArrayType::VERTEX.to_index(), &vertices.to_variant());
    arrays.set(ArrayType::NORMAL.to_index(), &normals.to_variant());
    arrays.set(ArrayType::TANGENT.to_index(), &tangents.to_variant());
    arrays.set(ArrayType::INDEX.to_index(), &indices.map_or(Variant::nil(), |indices| indices.to_variant()));
    RenderingServer::singleton().mesh_add_surface_from_arrays(mesh, primitive, &arrays);
}
