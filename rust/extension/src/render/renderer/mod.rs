//! Keeps one terrain's quads in pages, and its pages in regions.

mod scenery;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use strata_horizon::{TileId, TileMesh};
use strata_mesher::SectionMesh;
use strata_voxel::{BlockId, BlockTable, ColumnPos, OPAQUE_MATERIAL, Opacity, SectionPos, VoxelBox};

pub use self::scenery::Changes;
use super::block_textures::BlockTextures;
use super::far_tiles::{FarLook, FarTiles};
use super::materials::{Materials, Overrides};
use super::page_store::{PAGE_BYTES, PageStore, QUADS_PER_PAGE};
use super::region::Region;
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
    /// Takes their place for water.
    pub water_layer: Option<u32>,
    pub overrides: Overrides,
    /// The linear colour of block light, and the minimum light.
    pub light: Vector4,
}

#[derive(Clone, Copy, Default)]
pub struct DrawStatistics {
    /// Those with at least one quad.
    pub sections: usize,
    pub quads: usize,
    pub far_quads: usize,
    /// Of near and far terrain.
    pub page_bytes: usize,
}

/// A region, and its material.
type RegionKey = (ColumnPos, u16);

pub struct Renderer {
    // Dropped in this order: instances before their materials, and those before their textures.
    regions: FxHashMap<RegionKey, Region>,
    far: FarTiles,
    pub materials: Materials,
    settings: DrawSettings,
    textures: Option<BlockTextures>,
    blocks: Arc<BlockTable>,
    /// The materials of translucent blocks.
    sorted_materials: FxHashSet<u16>,
    store: Rc<RefCell<PageStore>>,
    /// Among the store's occluders.
    number: u16,
    /// The height and the material of each run of pages in a column.
    columns: FxHashMap<ColumnPos, Vec<(i32, u16)>>,
    changed_regions: FxHashSet<RegionKey>,
    /// A running average.
    upload_time_per_region: Duration,
    statistics: DrawStatistics,
    eye: SectionPos,
    changes: Changes,
}

impl Renderer {
    pub fn new(settings: DrawSettings) -> Self {
        let (regions, textures, columns, changed_regions, upload_time_per_region, statistics) =
            Default::default();
        let blocks = Arc::default();
        let (materials, store) = (Materials::new(&settings.overrides, &blocks), PageStore::shared());
        let number = store.borrow_mut().occluders.add_terrain();
        Self {
            regions,
            far: FarTiles::default(),
            materials,
            settings,
            textures,
            blocks,
            sorted_materials: FxHashSet::default(),
            store,
            number,
            columns,
            changed_regions,
            upload_time_per_region,
            statistics,
            eye: SectionPos(glam::IVec3::ZERO),
            changes: Changes::default(),
        }
    }

    pub fn settings(&self) -> &DrawSettings {
        &self.settings
    }

    pub fn statistics(&self) -> DrawStatistics {
        let page_bytes = self.statistics.page_bytes + self.far.pages * PAGE_BYTES;
        DrawStatistics { far_quads: self.far.quads, page_bytes, ..self.statistics }
    }

    pub fn set_blocks(&mut self, library: &VoxelBlockLibrary, blocks: &Arc<BlockTable>) {
        let textures = BlockTextures::new(library, blocks).report("VoxelTerrain.library");
        let traits = (0..blocks.id_count()).map(|id| blocks.traits(id as BlockId));
        let translucent = traits.filter(|traits| traits.opacity == Opacity::Translucent);
        self.sorted_materials = translucent.map(|traits| traits.material).collect();
        let renews =
            std::mem::replace(&mut self.blocks, blocks.clone()).own_materials() != blocks.own_materials();
        // The old textures live until no material uses them.
        let _replaced = textures.map(|textures| self.textures.replace(textures));
        self.apply_settings(renews);
    }

    pub fn configure(&mut self, settings: DrawSettings) {
        if settings == self.settings {
            return;
        }
        let old = std::mem::replace(&mut self.settings, settings);
        // A game may change the light in every frame.
        if old == (DrawSettings { light: old.light, ..self.settings.clone() }) {
            self.materials.set_light(self.settings.light);
        } else {
            self.apply_settings(old.overrides != self.settings.overrides);
        }
    }

    fn apply_settings(&mut self, renews_materials: bool) {
        // The old materials live until no instance uses them.
        let _replaced = renews_materials.then(|| {
            std::mem::replace(&mut self.materials, Materials::new(&self.settings.overrides, &self.blocks))
        });
        if let Some(textures) = &self.textures {
            self.materials.bind(self.store.borrow().texture.rid(), textures);
            let shader = self.materials.drawn_shader(OPAQUE_MATERIAL);
            self.store.borrow_mut().occluders.configure(self.number, &self.settings, shader);
        }
        self.materials.set_light(self.settings.light);
        for (&(_, material), region) in &self.regions {
            region.list.configure(
                &self.settings,
                material,
                self.materials.rid(material),
                self.settings.casts_shadows,
            );
        }
        self.far.configure(&self.settings, &self.materials);
        self.changes.has_new_materials |= renews_materials;
    }

    /// Translucent sections are drawn from far to near.
    pub fn look_from(&mut self, eye: SectionPos) {
        if std::mem::replace(&mut self.eye, eye) != eye {
            let translucent =
                self.regions.iter_mut().filter(|((_, material), _)| self.sorted_materials.contains(material));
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
        meshes.flat_map(|mesh| &mesh.0).map(|(_, quads)| quads.len().div_ceil(QUADS_PER_PAGE)).sum::<usize>()
            <= self.room().0
    }

    /// The section must be clear, and there must be room.
    pub fn draw(&mut self, pos: SectionPos, mesh: &SectionMesh) {
        let mut store = self.store.borrow_mut();
        for &(material, ref quads) in &mesh.0 {
            let pages = store.write_all(quads);
            if material == OPAQUE_MATERIAL {
                store.occluders.add(self.number, &pages, pos.corner(), pos.area().moved(-pos.corner().0));
            }
            self.statistics.quads += pages.quads;
            self.statistics.page_bytes += pages.pages.len() * PAGE_BYTES;
            let key = (Region::key(pos.column()), material);
            let region = self.regions.entry(key).or_insert_with(|| {
                let mut region = Region::new(pos, store.mesh);
                if self.sorted_materials.contains(&material) {
                    region.look_from(self.eye);
                }
                region.list.configure(
                    &self.settings,
                    material,
                    self.materials.rid(material),
                    self.settings.casts_shadows,
                );
                region
            });
            region.sections.insert((pos.column(), pos.0.y), pages);
            self.changed_regions.insert(key);
            self.columns.entry(pos.column()).or_default().push((pos.0.y, material));
        }
        self.changes.columns.insert(pos.column());
        self.statistics.sections += usize::from(!mesh.0.is_empty());
    }

    pub fn clear(&mut self, pos: SectionPos) {
        if let Some(runs) = self.columns.get_mut(&pos.column()) {
            let runs = runs.extract_if(.., |(y, _)| *y == pos.0.y).collect();
            self.release(pos.column(), runs);
        }
    }

    pub fn undraw(&mut self, column: ColumnPos) {
        let runs = self.columns.remove(&column).unwrap_or_default();
        self.release(column, runs);
    }

    /// The runs of one section lie together.
    fn release(&mut self, column: ColumnPos, runs: Vec<(i32, u16)>) {
        self.changes.columns.extend((!runs.is_empty()).then_some(column));
        self.statistics.sections -= runs.chunk_by(|a, b| a.0 == b.0).count();
        for (y, material) in runs {
            let key = (Region::key(column), material);
            if let Some(old) =
                self.regions.get_mut(&key).and_then(|region| region.sections.remove(&(column, y)))
            {
                self.statistics.quads -= old.quads;
                self.statistics.page_bytes -= old.pages.len() * PAGE_BYTES;
                self.store.borrow_mut().free(&old);
                self.changed_regions.insert(key);
            }
        }
    }

    pub fn draw_far(&mut self, changes: Vec<(TileId, Option<TileMesh>)>) {
        self.changes.far_areas.extend(changes.iter().map(|(id, _)| id.area()));
        let Self { settings, materials, blocks, number: terrain, .. } = self;
        let look = FarLook { settings, materials, blocks, terrain: *terrain };
        self.far.apply(changes, &mut self.store.borrow_mut(), &look);
    }

    pub fn clear_far(&mut self) {
        self.changes.far_areas.push(VoxelBox::WORLD);
        self.far.clear(&mut self.store.borrow_mut());
    }

    pub fn far_pages(&self) -> usize {
        self.far.pages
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
        sections.for_each(|pages| self.store.borrow_mut().free(pages));
        self.clear_far();
        self.store.borrow_mut().occluders.terrains.remove(&self.number);
    }
}
