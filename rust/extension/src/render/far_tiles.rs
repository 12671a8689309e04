//! The tiles of the horizon, each a list of pages. They cast no shadows, since those end far nearer.

use glam::IVec3;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use strata_horizon::{TileId, TileMesh};

use super::DrawSettings;
use super::page_list::{PageList, Pages};
use super::page_store::PageStore;

#[derive(Default)]
pub struct FarTiles {
    tiles: FxHashMap<TileId, (PageList, Pages)>,
    pub quads: usize,
    pub pages: usize,
}

impl FarTiles {
    /// `None` removes a tile.
    pub fn apply(
        &mut self,
        changes: Vec<(TileId, Option<TileMesh>)>,
        store: &mut PageStore,
        settings: &DrawSettings,
        material: Rid,
        terrain: u16,
    ) {
        // All are freed first, so that a swap needs room only for the difference.
        let lists: Vec<_> = changes.iter().map(|(id, _)| self.remove(*id, store)).collect();
        for ((id, mesh), list) in changes.into_iter().zip(lists) {
            let Some(mesh) = mesh.filter(|mesh| !mesh.quads.is_empty()) else { continue };
            let pages = store.write_all(&mesh.quads);
            store.occluders.add(terrain, &pages, mesh.corner, mesh.bounds);
            let mut list = list.unwrap_or_else(|| {
                let list = PageList::new(mesh.corner, store.mesh);
                list.configure(settings, material, false);
                list
            });
            list.upload(store, &[(IVec3::ZERO, &pages)], mesh.bounds);
            (self.quads, self.pages) = (self.quads + pages.quads, self.pages + pages.pages.len());
            self.tiles.insert(id, (list, pages));
        }
    }

    pub fn configure(&self, settings: &DrawSettings, material: Rid) {
        self.tiles.values().for_each(|(list, _)| list.configure(settings, material, false));
    }

    pub fn clear(&mut self, store: &mut PageStore) {
        self.tiles
            .keys()
            .copied()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|id| drop(self.remove(id, store)));
    }

    fn remove(&mut self, id: TileId, store: &mut PageStore) -> Option<PageList> {
        let (list, pages) = self.tiles.remove(&id)?;
        (self.quads, self.pages) = (self.quads - pages.quads, self.pages - pages.pages.len());
        store.free(&pages);
        Some(list)
    }
}
