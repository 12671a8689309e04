//! The tiles of the horizon, each a list of pages for its land and one for its water. They cast no shadows, since
//! those end far nearer.

use glam::IVec3;
use rustc_hash::FxHashMap;
use strata_horizon::{TileId, TileMesh};
use strata_mesher::{FarFace, Quad};
use strata_voxel::{BlockTable, Face, OPAQUE_MATERIAL, VoxelBox, VoxelPos, WATER_MATERIAL};

use super::DrawSettings;
use super::materials::Materials;
use super::page_list::{PageList, Pages};
use super::page_store::PageStore;

/// From afar, even leaves and glass are opaque.
const MATERIALS: [u16; 2] = [OPAQUE_MATERIAL, WATER_MATERIAL];

#[derive(Default)]
pub struct FarTiles {
    /// For each of the [`MATERIALS`].
    lists: [FxHashMap<TileId, (PageList, Pages)>; 2],
    pub quads: usize,
    pub pages: usize,
}

/// What a terrain draws its tiles with.
pub struct FarLook<'a> {
    pub settings: &'a DrawSettings,
    pub materials: &'a Materials,
    pub blocks: &'a BlockTable,
    /// Among the store's occluders.
    pub terrain: u16,
}

impl FarTiles {
    /// `None` removes a tile.
    pub fn apply(&mut self, changes: Vec<(TileId, Option<TileMesh>)>, store: &mut PageStore, look: &FarLook) {
        // All are freed first, so that a swap needs room only for the difference.
        let old: Vec<_> = changes.iter().map(|(id, _)| self.remove(*id, store)).collect();
        for ((id, mesh), old) in changes.into_iter().zip(old) {
            let Some(TileMesh { corner, bounds, mut quads }) = mesh else { continue };
            let is_water = |quad: &mut Quad| {
                let FarFace { face, block, .. } = (*quad).into();
                let is_known = usize::from(block) < look.blocks.id_count();
                face == Face::Up && is_known && look.blocks.traits(block).material == WATER_MATERIAL
            };
            let water = quads.extract_if(.., is_water).collect();
            for (index, (quads, list)) in [quads, water].into_iter().zip(old).enumerate() {
                if quads.is_empty() {
                    continue;
                }
                let pages = store.write_all(&quads);
                if MATERIALS[index] == OPAQUE_MATERIAL {
                    store.occluders.add(look.terrain, &pages, corner, bounds);
                }
                let mut list = list.unwrap_or_else(|| {
                    let list = PageList::new(corner, store.mesh);
                    list.configure(
                        look.settings,
                        MATERIALS[index],
                        look.materials.far_rid(MATERIALS[index]),
                        false,
                    );
                    list
                });
                list.upload(store, &[(IVec3::ZERO, &pages)], bounds);
                (self.quads, self.pages) = (self.quads + pages.quads, self.pages + pages.pages.len());
                self.lists[index].insert(id, (list, pages));
            }
        }
    }

    pub fn configure(&self, settings: &DrawSettings, materials: &Materials) {
        for (lists, material) in self.lists.iter().zip(MATERIALS) {
            lists
                .values()
                .for_each(|(list, _)| list.configure(settings, material, materials.far_rid(material), false));
        }
    }

    pub fn uses(&self, material: u16) -> bool {
        self.lists.iter().zip(MATERIALS).any(|(lists, used)| used == material && !lists.is_empty())
    }

    /// Each with the corner that its quads count from.
    pub fn pages_in(&self, area: VoxelBox) -> impl Iterator<Item = (VoxelPos, &Pages)> {
        let touched =
            self.lists.iter().flatten().filter(move |(id, _)| !id.area().intersection(area).is_empty());
        touched.map(|(_, (list, pages))| (list.corner, pages))
    }

    pub fn clear(&mut self, store: &mut PageStore) {
        std::mem::take(self).lists.iter().flatten().for_each(|(_, (_, pages))| store.free(pages));
    }

    fn remove(&mut self, id: TileId, store: &mut PageStore) -> [Option<PageList>; 2] {
        self.lists.each_mut().map(|lists| {
            let (list, pages) = lists.remove(&id)?;
            (self.quads, self.pages) = (self.quads - pages.quads, self.pages - pages.pages.len());
            store.free(&pages);
            Some(list)
        })
    }
}
