//! Keeps one terrain's quads in pages, and its pages in regions.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use strata_mesher::{DRAWN_OPACITIES, SectionMesh};
use strata_voxel::{BlockTable, ColumnPos, Opacity, SectionPos};

use super::block_textures::BlockTextures;
use super::materials::{Materials, Overrides};
use super::page_store::{PAGE_BYTES, PageStore, QUADS_PER_PAGE};
use super::region::{Pages, Region};
use crate::blocks::VoxelBlockLibrary;
use crate::errors::Report;
use crate::terrain::Placement;

/// What all of a terrain's instances have in common.
#[derive(Clone, PartialEq)]
pub struct DrawSettings {
    pub scenario: Rid,
    pub placement: Placement,
    pub is_visible: bool,
    pub casts_shadows: bool,
    pub layers: u32,
    pub overrides: Overrides,
}

#[derive(Clone, Copy, Default)]
pub struct DrawStatistics {
    /// Those with at least one quad.
    pub sections: usize,
    pub quads: usize,
    pub page_bytes: usize,
}

/// A region, and the index of its opacity in [`DRAWN_OPACITIES`].
type RegionKey = (ColumnPos, usize);

fn is_translucent((_, opacity): &RegionKey) -> bool {
    DRAWN_OPACITIES[*opacity] == Opacity::Translucent
}

pub struct Renderer {
    // Dropped in this order: instances before their materials, and those before their textures.
    regions: FxHashMap<RegionKey, Region>,
    materials: Materials,
    settings: DrawSettings,
    textures: Option<BlockTextures>,
    store: Rc<RefCell<PageStore>>,
    /// The heights of each column's sections that have quads.
    columns: FxHashMap<ColumnPos, Vec<i32>>,
    changed_regions: FxHashSet<RegionKey>,
    /// A running average.
    upload_time_per_region: Duration,
    statistics: DrawStatistics,
    eye: SectionPos,
}

impl Renderer {
    pub fn new(settings: DrawSettings) -> Self {
        let (regions, textures, columns, changed_regions, upload_time_per_region, statistics) =
            Default::default();
        let (materials, store) = (Materials::new(&settings.overrides), PageStore::shared());
        Self {
            regions,
            materials,
            settings,
            textures,
            store,
            columns,
            changed_regions,
            upload_time_per_region,
            statistics,
            eye: SectionPos(glam::IVec3::ZERO),
        }
    }

    pub fn statistics(&self) -> DrawStatistics {
        self.statistics
    }

    pub fn set_blocks(&mut self, library: &VoxelBlockLibrary, blocks: &BlockTable) {
        if let Some(textures) = BlockTextures::new(library, blocks).report("VoxelTerrain.library") {
            self.materials.bind(self.store.borrow().texture.rid, &textures);
            self.textures = Some(textures);
        }
    }

    pub fn configure(&mut self, settings: DrawSettings) {
        if settings == self.settings {
            return;
        }
        // The old materials live until no instance uses them.
        let _replaced = (settings.overrides != self.settings.overrides).then(|| {
            let materials = Materials::new(&settings.overrides);
            self.textures
                .iter()
                .for_each(|textures| materials.bind(self.store.borrow().texture.rid, textures));
            std::mem::replace(&mut self.materials, materials)
        });
        self.settings = settings;
        self.regions.iter().for_each(|(&(_, opacity), region)| {
            region.configure(&self.settings, self.materials.rid(opacity))
        });
    }

    /// Translucent sections are drawn from far to near.
    pub fn look_from(&mut self, eye: SectionPos) {
        if std::mem::replace(&mut self.eye, eye) != eye {
            let translucent = self.regions.iter_mut().filter(|(key, _)| is_translucent(key));
            self.changed_regions
                .extend(translucent.filter_map(|(key, region)| region.look_from(eye).then_some(key)));
        }
    }

    /// Free pages, and all pages.
    pub fn room(&self) -> (usize, usize) {
        let pool = &self.store.borrow().pool;
        (pool.available(), pool.capacity())
    }

    pub fn has_room_for<'a>(&self, meshes: impl Iterator<Item = &'a SectionMesh>) -> bool {
        meshes.flat_map(|mesh| &mesh.0).map(|quads| quads.len().div_ceil(QUADS_PER_PAGE)).sum::<usize>()
            <= self.room().0
    }

    /// The section must be clear, and there must be room.
    pub fn draw(&mut self, pos: SectionPos, mesh: &SectionMesh) {
        let mut store = self.store.borrow_mut();
        for (opacity, quads) in mesh.0.iter().enumerate().filter(|(_, quads)| !quads.is_empty()) {
            let pages: Vec<_> = quads.chunks(QUADS_PER_PAGE).map_while(|quads| store.write(quads)).collect();
            self.statistics.quads += quads.len();
            self.statistics.page_bytes += pages.len() * PAGE_BYTES;
            let key = (Region::key(pos.column()), opacity);
            let region = self.regions.entry(key).or_insert_with(|| {
                let mut region = Region::new(pos, store.mesh);
                if is_translucent(&key) {
                    region.look_from(self.eye);
                }
                region.configure(&self.settings, self.materials.rid(opacity));
                region
            });
            region.sections.insert((pos.column(), pos.0.y), Pages { pages, quads: quads.len() });
            self.changed_regions.insert(key);
        }
        if mesh.quad_count() > 0 {
            self.columns.entry(pos.column()).or_default().push(pos.0.y);
            self.statistics.sections += 1;
        }
    }

    pub fn clear(&mut self, pos: SectionPos) {
        if let Some(heights) = self.columns.get_mut(&pos.column())
            && let Some(index) = heights.iter().position(|&y| y == pos.0.y)
        {
            heights.swap_remove(index);
            self.release(pos);
        }
    }

    pub fn undraw(&mut self, column: ColumnPos) {
        self.columns.remove(&column).into_iter().flatten().for_each(|y| self.release(column.section(y)));
    }

    fn release(&mut self, pos: SectionPos) {
        self.statistics.sections -= 1;
        for key in (0..DRAWN_OPACITIES.len()).map(|opacity| (Region::key(pos.column()), opacity)) {
            if let Some(old) =
                self.regions.get_mut(&key).and_then(|region| region.sections.remove(&(pos.column(), pos.0.y)))
            {
                self.statistics.quads -= old.quads;
                self.statistics.page_bytes -= old.pages.len() * PAGE_BYTES;
                old.pages.into_iter().for_each(|page| self.store.borrow_mut().pool.free(page));
                self.changed_regions.insert(key);
            }
        }
    }

    /// About how long [`Self::flush`] would take now.
    pub fn flush_estimate(&self) -> Duration {
        self.upload_time_per_region * self.changed_regions.len() as u32
    }

    /// Shows all changes since the last flush at once.
    pub fn flush(&mut self) {
        self.materials.follow_sources();
        let (start, count) = (Instant::now(), self.changed_regions.len() as u32);
        self.store.borrow_mut().texture.upload();
        for key in self.changed_regions.drain() {
            match self.regions.get_mut(&key) {
                Some(region) if !region.sections.is_empty() => region.upload(&self.store.borrow()),
                _ => drop(self.regions.remove(&key)),
            }
        }
        if let Some(per_region) = start.elapsed().checked_div(count) {
            self.upload_time_per_region = (self.upload_time_per_region + per_region) / 2;
        }
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        let sections = self.regions.values().flat_map(|region| region.sections.values());
        sections.flat_map(|section| &section.pages).for_each(|&page| self.store.borrow_mut().pool.free(page));
    }
}
