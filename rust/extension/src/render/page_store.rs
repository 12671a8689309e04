//! The pool that holds the quads of every terrain, and the mesh that draws one page of it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use godot::classes::RenderingServer;
use godot::classes::rendering_server::PrimitiveType;
use godot::prelude::*;
use strata_mesher::Quad;
use strata_pages::PagePool;
use strata_rays::QuadPage;
use strata_voxel::VoxelPos;

use super::occluders::Occluders;
use super::page_list::Pages;
use super::page_texture::{PageTexture, add_placeholder_surface};
use crate::project_settings::TERRAIN_POOL_MIB;

pub const QUADS_PER_PAGE: usize = 32;
pub const PAGE_BYTES: usize = QUADS_PER_PAGE * size_of::<Quad>();

/// `cull_terrain.glsl` has the same number.
const PAGES_PER_ROW: usize = 32;

thread_local!(static SHARED: RefCell<Weak<RefCell<PageStore>>> = const { RefCell::new(Weak::new()) });

pub struct PageStore {
    pub pool: PagePool,
    pub texture: PageTexture,
    pub mesh: Rid,
    pub occluders: Occluders,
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

    /// If any terrain uses it.
    pub fn existing() -> Option<Rc<RefCell<Self>>> {
        SHARED.with_borrow(Weak::upgrade)
    }

    fn new(pool_bytes: usize) -> Self {
        let texture = PageTexture::new(pool_bytes, PAGE_BYTES, PAGES_PER_ROW);
        Self {
            pool: PagePool::new(texture.layer_count, texture.pages_per_layer),
            occluders: Occluders::new(&texture),
            texture,
            mesh: page_mesh(),
        }
    }

    /// As many as the pool has room for.
    pub fn write_all(&mut self, quads: &[Quad]) -> Pages {
        let write = |quads| {
            self.pool.allocate().inspect(|&page| self.texture.write(page, bytemuck::cast_slice(quads)))
        };
        let pages: Vec<_> = quads.chunks(QUADS_PER_PAGE).map_while(write).collect();
        Pages { quads: quads.len().min(pages.len() * QUADS_PER_PAGE), pages }
    }

    /// `trace.gdshaderinc` takes the addresses apart.
    pub fn read<'a>(&'a self, corner: VoxelPos, pages: &'a Pages) -> impl Iterator<Item = QuadPage<'a>> {
        pages.with_quads().map(move |(page, count)| QuadPage {
            corner,
            address: u32::from(page.layer) << 24 | (u32::from(page.slot) * QUADS_PER_PAGE as u32),
            quads: &bytemuck::cast_slice(self.texture.read(page))[..count],
        })
    }

    pub fn free(&mut self, pages: &Pages) {
        for &page in &pages.pages {
            self.pool.free(page);
            self.occluders.remove(page);
        }
    }
}

impl Drop for PageStore {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.mesh);
    }
}

/// Each vertex holds its corner in x and y, and the index of its quad in z.
fn page_mesh() -> Rid {
    let corners = |quad: usize| {
        [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)].map(|(u, v)| Vector3::new(u, v, quad as f32))
    };
    let vertices: PackedVector3Array = (0..QUADS_PER_PAGE).flat_map(corners).collect();
    let mesh = RenderingServer::singleton().mesh_create();
    add_placeholder_surface(mesh, PrimitiveType::TRIANGLES, &vertices, Some(quad_indices().collect()));
    mesh
}

/// The triangles of a page whose quads have four vertices each.
pub fn quad_indices() -> impl Iterator<Item = i32> {
    (0..QUADS_PER_PAGE as i32).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|at| 4 * quad + at))
}
