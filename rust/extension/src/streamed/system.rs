//! The one pool of mesh pages, and everything that draws from it.

use std::cell::RefCell;
use std::sync::Arc;

use godot::classes::{Camera3D, Light3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use strata_pages::{PAGE_BYTES, ReadFailure, Streamer};

use super::catalogue::{Catalogue, Tables};
use super::cpu::{self, Scenery};
use super::gpu::{Feedback, GpuCulling};
use super::materials::Materials;
use super::stage::Stage;
use super::views::Views;
use crate::project_settings::MESH_POOL_MIB;
use crate::render::PageTexture;

/// `common.glsl` has the same number. It keeps addresses within what a half float holds exactly.
const PAGES_PER_ROW: usize = 8;
const PAGES_INSTALLED_PER_FRAME: usize = 1024;

thread_local!(pub static SYSTEM: RefCell<Option<System>> = const { RefCell::new(None) });

pub struct System {
    // Dropped in this order: whatever uses a resource goes before it.
    gpu: Option<GpuCulling>,
    pub stages: FxHashMap<Rid, Stage>,
    pub materials: Materials,
    texture: PageTexture,
    pub streamer: Streamer,
    pub catalogue: Catalogue,
    tables: Arc<Tables>,
    /// Of the streamer, the catalogue and the materials, when the tables were made.
    table_versions: [u64; 3],
    /// The last that was gathered on the CPU.
    cpu_feedback: Option<Feedback>,
    pub visible_triangles: usize,
    pub overflows: usize,
}

impl System {
    pub fn new() -> Self {
        let texture = PageTexture::new(MESH_POOL_MIB.get() << 20, PAGE_BYTES, PAGES_PER_ROW);
        Self {
            gpu: GpuCulling::new(&texture),
            stages: FxHashMap::default(),
            materials: Materials::new(texture.rid),
            streamer: Streamer::new(texture.layer_count, texture.pages_per_layer),
            texture,
            catalogue: Catalogue::default(),
            tables: Arc::default(),
            table_versions: [u64::MAX; 3],
            cpu_feedback: None,
            visible_triangles: 0,
            overflows: 0,
        }
    }

    pub fn is_unused(&self) -> bool {
        self.stages.is_empty() && self.materials.is_empty()
    }

    /// Streams, and chooses what this frame draws.
    pub fn frame(&mut self, cameras: &[Gd<Camera3D>], lights: &[Gd<Light3D>], culls_occluded: bool) {
        let arrived = self.gpu.as_mut().and_then(GpuCulling::take_feedback);
        if let Some(feedback) = arrived.as_ref().or(self.cpu_feedback.as_ref()) {
            self.streamer.feedback(&feedback.projected_errors, feedback.generation);
            (self.visible_triangles, self.overflows) = (feedback.visible_triangles, feedback.overflows);
        }
        let failures =
            self.streamer.update(PAGES_INSTALLED_PER_FRAME, |page, bytes| self.texture.write(page, bytes));
        failures.into_iter().for_each(|failure| self.report(failure));
        self.texture.upload();

        let versions = [self.streamer.order_version(), self.catalogue.version, self.materials.version];
        let has_new_tables = std::mem::replace(&mut self.table_versions, versions) != versions;
        if has_new_tables {
            self.tables = Arc::new(self.catalogue.tables(&self.streamer, &self.materials));
        }
        let stage_count = self.stages.len();
        self.stages.retain(|_, stage| stage.members > 0);
        for stage in self.stages.values_mut() {
            let views = Views::of(stage.scenario, cameras, lights);
            stage.has_changed |= has_new_tables || views != stage.views;
            stage.views = views;
        }

        let is_outdated =
            self.cpu_feedback.as_ref().is_none_or(|last| last.generation != self.streamer.generation());
        if let Some(gpu) = &mut self.gpu {
            let tables = has_new_tables.then(|| self.tables.clone());
            gpu.frame(&mut self.stages, &mut self.streamer, tables, &self.materials, culls_occluded);
        } else if is_outdated
            || stage_count != self.stages.len()
            || self.stages.values().any(|stage| stage.has_changed)
        {
            self.cull_on_cpu();
        }
        self.stages.values_mut().for_each(Stage::end_frame);
    }

    fn cull_on_cpu(&mut self) {
        let (streamer, catalogue, tables, texture) =
            (&self.streamer, &self.catalogue, &self.tables, &self.texture);
        let scenery = Scenery { streamer, catalogue, tables, texture, materials: &self.materials.rids() };
        let mut projected_errors = vec![0.0; streamer.capacity()];
        let visible_triangles =
            self.stages.values_mut().map(|stage| cpu::cull(stage, &scenery, &mut projected_errors)).sum();
        self.visible_triangles = visible_triangles;
        self.cpu_feedback = Some(Feedback {
            projected_errors,
            visible_triangles,
            overflows: 0,
            generation: streamer.generation(),
        });
    }

    fn report(&self, ReadFailure { mesh, error }: ReadFailure) {
        let name = self
            .catalogue
            .kinds
            .iter()
            .find(|(_, kind)| kind.mesh == mesh)
            .map(|(_, kind)| kind.name.clone());
        godot_error!("StreamedMesh {}: {error}. It gains no more detail.", name.unwrap_or_default());
    }

    /// At least 1 while more detail may yet be asked for.
    pub fn pending_pages(&self) -> usize {
        let awaits_feedback = self.gpu.as_ref().is_some_and(GpuCulling::awaits_feedback);
        let has_news = awaits_feedback || self.stages.values().any(|stage| stage.has_changed);
        self.streamer.pending_pages().max(usize::from(has_news || !self.streamer.is_settled()))
    }
}
