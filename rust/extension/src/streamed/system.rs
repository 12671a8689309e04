//! The one pool of mesh pages, and everything that draws from it.

use std::cell::RefCell;
use std::sync::Arc;

use godot::classes::{Light3D, RenderingServer};
use godot::prelude::*;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};
use strata_pages::{PAGE_BYTES, ReadFailure, Streamer};

use super::catalogue::{Catalogue, Tables};
use super::cpu::{self, Scenery};
use super::gpu::{Feedback, GpuCulling};
use super::lag::Lag;
use super::lens::Camera;
use super::materials::Materials;
use super::stage::Stage;
use super::views::Views;
use crate::project_settings::MESH_POOL_MIB;
use crate::render::PageTexture;

/// `common.glsl` has the same number. It keeps addresses within what a half float holds exactly.
const PAGES_PER_ROW: usize = 8;
const PAGES_INSTALLED_PER_FRAME: usize = 1024;

thread_local!(pub static SYSTEM: RefCell<Option<System>> = const { RefCell::new(None) });

/// As of the last frame, for other threads.
pub static PUBLISHED: Mutex<Option<Statistics>> = Mutex::new(None);

#[derive(Clone, Copy, Default)]
pub struct Statistics {
    pub pool_bytes: usize,
    pub resident_bytes: usize,
    pub pending_pages: usize,
    pub visible_triangles: usize,
    pub list_overflows: usize,
}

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
    visible_triangles: usize,
    overflows: usize,
    lag: Lag,
    /// Nodes that are between two physics ticks, and so move with every frame.
    pub gliding: FxHashSet<InstanceId>,
    /// Nodes that there was no room for.
    pub refused: FxHashSet<InstanceId>,
    pub has_made_room: bool,
    /// Whether the driver has been told of new materials.
    pub awaits_shaders: bool,
}

impl Drop for System {
    fn drop(&mut self) {
        *PUBLISHED.lock() = None;
    }
}

impl System {
    pub fn new() -> Self {
        let texture = PageTexture::new(MESH_POOL_MIB.get() << 20, PAGE_BYTES, PAGES_PER_ROW);
        Self {
            gpu: GpuCulling::new(&texture),
            stages: FxHashMap::default(),
            materials: Materials::new(texture.rid()),
            streamer: Streamer::new(texture.layer_count, texture.pages_per_layer),
            texture,
            catalogue: Catalogue::default(),
            tables: Arc::default(),
            table_versions: [u64::MAX; 3],
            cpu_feedback: None,
            visible_triangles: 0,
            overflows: 0,
            lag: Lag::default(),
            gliding: FxHashSet::default(),
            refused: FxHashSet::default(),
            has_made_room: false,
            awaits_shaders: false,
        }
    }

    pub fn is_unused(&self) -> bool {
        self.stages.is_empty() && self.materials.is_empty()
    }

    /// In the editor and in low-processor mode, a frame is drawn only after the server was told of a change.
    pub fn ask_for_frame_if_needed(&self) {
        if self.has_changed()
            || !self.lag.is_current()
            || !self.streamer.is_settled()
            || !self.gliding.is_empty()
        {
            RenderingServer::singleton().texture_set_path(self.texture.rid(), "StreamedMesh pool");
        }
    }

    fn has_changed(&self) -> bool {
        self.stages.values().any(|stage| stage.has_changed)
    }

    /// Streams, and chooses what this frame draws.
    pub fn frame(&mut self, cameras: &[Camera], lights: &[Gd<Light3D>], culls_occluded: bool) {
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
        let mut is_cut = false;
        for stage in self.stages.values_mut() {
            stage.has_changed |= has_new_tables;
            is_cut |= stage.set_views(Views::of(stage.scenario, cameras, lights));
        }
        let has_changed = self.has_changed() || stage_count != self.stages.len();
        self.lag.frame(arrived.is_some() || self.gpu.is_none(), has_changed, is_cut);

        let is_outdated =
            self.cpu_feedback.as_ref().is_none_or(|last| last.generation != self.streamer.generation());
        if let Some(gpu) = &mut self.gpu {
            let tables = has_new_tables.then(|| self.tables.clone());
            gpu.frame(&mut self.stages, &mut self.streamer, tables, &self.materials, culls_occluded);
        } else if is_outdated || has_changed {
            self.cull_on_cpu();
        }
        self.stages.values_mut().for_each(|stage| stage.end_frame(&self.tables));
        *PUBLISHED.lock() = Some(self.statistics());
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

    pub fn statistics(&self) -> Statistics {
        let may_want_more = self.lag.hides_news(self.has_changed()) || !self.streamer.is_settled();
        Statistics {
            pool_bytes: self.streamer.capacity() * PAGE_BYTES,
            resident_bytes: self.streamer.resident_pages() * PAGE_BYTES,
            pending_pages: self.streamer.pending_pages().max(may_want_more.into()),
            visible_triangles: self.visible_triangles,
            list_overflows: self.overflows,
        }
    }
}
