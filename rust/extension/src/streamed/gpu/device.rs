//! Thin owners of the `RenderingDevice`'s resources. Only for the render thread.

use bytemuck::Pod;
use godot::classes::rendering_device::{StorageBufferUsage, UniformType};
use godot::classes::{RdUniform, RenderingDevice, RenderingServer};
use godot::prelude::*;

pub fn device() -> Gd<RenderingDevice> {
    RenderingServer::singleton()
        .get_rendering_device()
        .expect("GPU culling starts only where there is a device")
}

/// Frees its resource when dropped.
pub struct Owned(pub Rid);

impl Drop for Owned {
    fn drop(&mut self) {
        if self.0.is_valid() {
            device().free_rid(self.0);
        }
    }
}

pub struct Buffer {
    owned: Owned,
    bytes: usize,
}

impl Buffer {
    /// Zeroed.
    pub fn new(bytes: usize) -> Self {
        let bytes = bytes.next_multiple_of(16).max(16);
        let rid = device()
            .storage_buffer_create_ex(bytes as u32)
            .usage(StorageBufferUsage::DISPATCH_INDIRECT)
            .done();
        let buffer = Self { owned: Owned(rid), bytes };
        buffer.clear();
        buffer
    }

    pub fn rid(&self) -> Rid {
        self.owned.0
    }

    pub fn clear(&self) {
        device().buffer_clear(self.rid(), 0, self.bytes as u32);
    }

    /// Grows if it must, and keeps what it holds.
    pub fn reserve(&mut self, bytes: usize) {
        if bytes > self.bytes {
            let larger = Self::new(bytes.max(self.bytes + self.bytes / 2));
            device().buffer_copy(self.rid(), larger.rid(), 0, 0, self.bytes as u32);
            *self = larger;
        }
    }

    /// `first` counts items.
    pub fn write<T: Pod>(&mut self, first: usize, items: &[T]) {
        let (offset, bytes) = (first * size_of::<T>(), bytemuck::cast_slice::<_, u8>(items));
        self.reserve(offset + bytes.len());
        if !bytes.is_empty() {
            device().buffer_update(self.rid(), offset as u32, bytes.len() as u32, &bytes.into());
        }
    }
}

/// Storage buffers from binding 0 on, and then perhaps a sampler with its texture.
#[derive(Default)]
pub struct UniformSet {
    rid: Option<Rid>,
    bound: (Vec<Rid>, Option<[Rid; 2]>),
}

impl UniformSet {
    /// Makes the set anew only when it must. The device frees a set with any of its resources.
    pub fn get(&mut self, shader: Rid, index: u32, buffers: &[Rid], texture: Option<[Rid; 2]>) -> Rid {
        if let Some(rid) = self.rid.filter(|_| (buffers, texture) == (&self.bound.0[..], self.bound.1)) {
            return rid;
        }
        let buffer_uniforms =
            buffers.iter().map(|buffer| (UniformType::STORAGE_BUFFER, std::slice::from_ref(buffer)));
        let texture_uniform = texture.iter().map(|pair| (UniformType::SAMPLER_WITH_TEXTURE, &pair[..]));
        let uniform = |(binding, (kind, rids)): (i32, (UniformType, &[Rid]))| {
            let mut uniform = RdUniform::new_gd();
            uniform.set_binding(binding);
            uniform.set_uniform_type(kind);
            rids.iter().for_each(|&rid| uniform.add_id(rid));
            uniform
        };
        let uniforms = (0..).zip(buffer_uniforms.chain(texture_uniform)).map(uniform).collect();
        let rid = device().uniform_set_create(&uniforms, shader, index);
        *self = Self { rid: Some(rid), bound: (buffers.to_vec(), texture) };
        rid
    }
}

impl Drop for UniformSet {
    fn drop(&mut self) {
        if let Some(rid) = self.rid.filter(|&rid| device().uniform_set_is_valid(rid)) {
            device().free_rid(rid);
        }
    }
}
