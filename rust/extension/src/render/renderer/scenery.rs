//! What a renderer draws, as the ray volume reads it.

use rustc_hash::FxHashSet;
use strata_rays::{QuadPage, Scenery};
use strata_voxel::{BlockTable, ColumnPos, VoxelBox};

use super::Renderer;
use crate::render::page_store::PageStore;
use crate::render::region::Region;

/// Where pages have changed, come or gone.
#[derive(Default)]
pub struct Changes {
    pub columns: FxHashSet<ColumnPos>,
    pub far_areas: Vec<VoxelBox>,
    pub has_new_materials: bool,
}

pub struct Drawn<'a> {
    renderer: &'a Renderer,
    store: &'a PageStore,
}

impl Renderer {
    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }

    pub fn with_scenery(&self, read: impl FnOnce(&Drawn)) {
        read(&Drawn { renderer: self, store: &self.store.borrow() });
    }

    /// Whether something is drawn with a material that has this uniform.
    pub fn draws_with(&self, uniform: &str) -> bool {
        let is_drawn = |material| self.regions.keys().any(|key| key.1 == material) || self.far.uses(material);
        self.materials.with_uniform(uniform).any(|(material, _)| material.is_none_or(is_drawn))
    }
}

impl Scenery for Drawn<'_> {
    fn blocks(&self) -> &BlockTable {
        &self.renderer.blocks
    }

    fn pages_of(&self, column: ColumnPos) -> impl Iterator<Item = QuadPage<'_>> {
        let runs = self.renderer.columns.get(&column).into_iter().flatten();
        runs.flat_map(move |&(y, material)| {
            let pages = &self.renderer.regions[&(Region::key(column), material)].sections[&(column, y)];
            self.store.read(column.section(y).corner(), pages)
        })
    }

    fn far_pages_in(&self, area: VoxelBox) -> impl Iterator<Item = QuadPage<'_>> {
        self.renderer.far.pages_in(area).flat_map(|(corner, pages)| self.store.read(corner, pages))
    }
}
