//! The texture that holds the quads of every terrain, and the mesh that draws one page of it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::image::Format;
use godot::classes::rendering_server::{ArrayType, PrimitiveType, TextureLayeredType};
use godot::classes::{Image, RenderingServer};
use godot::obj::IndexEnum;
use godot::prelude::*;
use strata_mesher::Quad;
use strata_pages::{Page, PagePool};

use crate::project_settings::TERRAIN_POOL_MIB;

pub const QUADS_PER_PAGE: usize = 32;
pub const PAGE_BYTES: usize = QUADS_PER_PAGE * size_of::<Quad>();

const TEXEL_BYTES: usize = 8;
/// `terrain.gdshaderinc` needs no other layout than a page's texels lying in one row.
const PAGES_PER_ROW: usize = 32;
/// What every GPU allows in a texture array.
const MAX_LAYERS: usize = 256;
const MIN_LAYER_BYTES: usize = 64 << 10;

thread_local!(static SHARED: RefCell<Weak<RefCell<PageStore>>> = const { RefCell::new(Weak::new()) });

pub struct PageStore {
    pub pool: PagePool,
    pub texture: Rid,
    pub mesh: Rid,
    layer_bytes: usize,
    /// A layer can only be uploaded whole, so those in use are kept here too.
    layers: Vec<PackedByteArray>,
    changed_layers: Vec<u16>,
}

impl PageStore {
    /// Allocated once, for as long as any terrain uses it.
    pub fn shared() -> Rc<RefCell<Self>> {
        SHARED.with_borrow_mut(|shared| {
            let store = shared
                .upgrade()
                .unwrap_or_else(|| Rc::new(RefCell::new(Self::new(TERRAIN_POOL_MIB.get() << 20))));
            *shared = Rc::downgrade(&store);
            store
        })
    }

    fn new(pool_bytes: usize) -> Self {
        let layer_bytes = pool_bytes.div_ceil(MAX_LAYERS).next_multiple_of(MIN_LAYER_BYTES);
        let layer_count = pool_bytes / layer_bytes;
        let blanks: Array<_> = std::iter::repeat_n(layer_image(&zeros(layer_bytes)), layer_count).collect();
        Self {
            pool: PagePool::new(layer_count as u16, (layer_bytes / PAGE_BYTES) as u16),
            texture: RenderingServer::singleton()
                .texture_2d_layered_create(&blanks, TextureLayeredType::LAYERED_2D_ARRAY),
            mesh: page_mesh(),
            layer_bytes,
            layers: Vec::new(),
            changed_layers: Vec::new(),
        }
    }

    /// `None` if the pool is full.
    pub fn write(&mut self, quads: &[Quad]) -> Option<Page> {
        let page = self.pool.allocate()?;
        if self.layers.len() == usize::from(page.layer) {
            self.layers.push(zeros(self.layer_bytes));
        }
        let bytes: &[u8] = bytemuck::cast_slice(quads);
        let layer = self.layers[usize::from(page.layer)].as_mut_slice();
        layer[usize::from(page.slot) * PAGE_BYTES..][..bytes.len()].copy_from_slice(bytes);
        if !self.changed_layers.contains(&page.layer) {
            self.changed_layers.push(page.layer);
        }
        Some(page)
    }

    pub fn upload(&mut self) {
        for layer in self.changed_layers.drain(..) {
            let image = layer_image(&self.layers[usize::from(layer)]);
            RenderingServer::singleton().texture_2d_update(self.texture, &image, layer.into());
        }
    }

    /// The first texel's x and y, and the layer. Each is small enough for the half floats of Compatibility.
    pub fn address(page: Page) -> [f32; 3] {
        let slot = usize::from(page.slot);
        [
            (slot % PAGES_PER_ROW * PAGE_BYTES / TEXEL_BYTES) as f32,
            (slot / PAGES_PER_ROW) as f32,
            page.layer.into(),
        ]
    }
}

impl Drop for PageStore {
    fn drop(&mut self) {
        [self.mesh, self.texture].into_iter().for_each(|rid| RenderingServer::singleton().free_rid(rid));
    }
}

fn zeros(count: usize) -> PackedByteArray {
    let mut bytes = PackedByteArray::new();
    bytes.resize(count);
    bytes
}

fn layer_image(bytes: &PackedByteArray) -> Gd<Image> {
    let row_bytes = PAGES_PER_ROW * PAGE_BYTES;
    let (width, height) = ((row_bytes / TEXEL_BYTES) as i32, (bytes.len() / row_bytes) as i32);
    Image::create_from_data(width, height, false, Format::RGBA16I, bytes).expect("a layer is whole rows")
}

/// Each vertex holds its corner in x and y, and the index of its quad in z.
fn page_mesh() -> Rid {
    let corners = |quad: usize| {
        [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(u, v)| Vector3::new(u, v, quad as f32))
    };
    let vertices: PackedVector3Array = (0..QUADS_PER_PAGE).flat_map(corners).collect();
    let indices: PackedInt32Array =
        (0..QUADS_PER_PAGE as i32).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|at| 4 * quad + at)).collect();
    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
    arrays.set(ArrayType::VERTEX.to_index(), &vertices.to_variant());
    // The shader replaces these, but the engine wants them there.
    let normals: PackedVector3Array = std::iter::repeat_n(Vector3::UP, vertices.len()).collect();
    let tangents: PackedFloat32Array = [1.0, 0.0, 0.0, 1.0].repeat(vertices.len()).into();
    arrays.set(ArrayType::NORMAL.to_index(), &normals.to_variant());
    arrays.set(ArrayType::TANGENT.to_index(), &tangents.to_variant());
    arrays.set(ArrayType::INDEX.to_index(), &indices.to_variant());
    let mut server = RenderingServer::singleton();
    let mesh = server.mesh_create();
    server.mesh_add_surface_from_arrays(mesh, PrimitiveType::TRIANGLES, &arrays);
    mesh
}
