//! Brings terrain to the depth buffer of the occluders.

use std::sync::Arc;

use godot::classes::RenderingServer;
use godot::classes::rendering_device::IndexBufferFormat;
use godot::prelude::*;

use super::device::{Buffer, Owned, UniformSet, device};
use super::programs::Programs;
use crate::render::{OccluderLayer, quad_indices};
use crate::streamed::terrain::{TerrainPages, TerrainRecord};

// `cull_terrain.glsl` has the same sizes.
const SURVEY_WORDS: usize = 6 + 32 * 32;
const CHOSEN_PAGE_BYTES: usize = 32;

/// The device's copy of [`TerrainPages`].
pub struct PageTable {
    pub buffer: Buffer,
    pub pages_per_layer: u16,
    texture: Rid,
    layers: Vec<OccluderLayer>,
    /// Goes with its buffer.
    indices: Rid,
    _index_buffer: Owned,
}

impl PageTable {
    pub fn new() -> Self {
        let indices: Vec<_> = quad_indices().collect();
        let count = indices.len() as u32;
        let index_buffer = device()
            .index_buffer_create_ex(count, IndexBufferFormat::UINT32)
            .data(&bytemuck::cast_slice::<_, u8>(&indices).into())
            .done();
        Self {
            buffer: Buffer::new(0),
            pages_per_layer: 0,
            texture: Rid::Invalid,
            layers: Vec::new(),
            indices: device().index_array_create(index_buffer, 0, count),
            _index_buffer: Owned(index_buffer),
        }
    }

    pub fn page_count(&self) -> usize {
        self.layers.len() * usize::from(self.pages_per_layer)
    }

    pub fn update(&mut self, pages: &TerrainPages) {
        for (index, layer) in pages.layers.iter().enumerate() {
            if !self.layers.get(index).is_some_and(|known| Arc::ptr_eq(known, layer)) {
                self.buffer.write(index * layer.len(), layer);
            }
        }
        self.layers.clone_from(&pages.layers);
        self.pages_per_layer = pages.pages_per_layer;
        self.texture = RenderingServer::singleton().texture_get_rd_texture(pages.texture);
    }
}

/// The terrains of one world, and those of their pages that were chosen for a camera.
pub struct TerrainBuffers {
    set: UniformSet,
    pub terrains: Buffer,
    /// Begins with the draw command.
    pub survey: Buffer,
    pub chosen: Buffer,
}

impl TerrainBuffers {
    pub fn new() -> Self {
        Self {
            set: UniformSet::default(),
            terrains: Buffer::new(size_of::<TerrainRecord>()),
            survey: Buffer::new(SURVEY_WORDS * size_of::<u32>()),
            chosen: Buffer::new(CHOSEN_PAGE_BYTES),
        }
    }

    pub fn update(&mut self, terrains: &[TerrainRecord], table: &PageTable) {
        if !terrains.is_empty() {
            self.terrains.write(0, terrains);
            self.chosen.reserve(table.page_count() * CHOSEN_PAGE_BYTES);
        }
    }

    pub fn draw(&mut self, list: i64, programs: &Programs, table: &PageTable, constants: &[u8]) {
        let (buffers, texture) =
            ([self.terrains.rid(), self.chosen.rid()], [programs.sampler.0, table.texture]);
        let set = self.set.get(programs.terrain.shader.0, 0, &buffers, Some(texture));
        programs.terrain.bind(list, set, constants);
        device().draw_list_bind_index_array(list, table.indices);
        device().draw_list_draw_indirect(list, true, self.survey.rid());
    }
}
