//! Culls with compute shaders. This module is the main thread's side: it sends each frame's changes to the
//! render thread, where the others run, and collects what the GPU answers.

mod culler;
mod depth;
mod device;
mod programs;
mod terrain;

use std::sync::Arc;

use godot::classes::RenderingServer;
use godot::prelude::*;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use strata_pages::{PageRecord, Streamer};

use self::culler::Culler;
use super::batch::{Batch, List};
use super::catalogue::Tables;
use super::materials::Materials;
use super::stage::{InstanceRecord, RUN, Stage};
use super::terrain::{TerrainPages, TerrainRecord, terrains_in};
use super::views::Views;
use crate::project_settings::MESH_DRAW_PAGES;
use crate::render::PageTexture;

/// Room for roots grows in these steps, so that adding an instance seldom reallocates.
const ROOT_PAGES_STEP: usize = 16_384;

/// The newest request's number, and its answer once that has come.
static MAILBOX: Mutex<(i64, Option<Vec<u32>>)> = Mutex::new((0, None));

pub struct Feedback {
    /// By slot.
    pub projected_errors: Vec<f32>,
    pub visible_triangles: usize,
    /// How often the draw lists overflowed, each time lowering the detail.
    pub overflows: usize,
    pub generation: u64,
}

pub fn deliver_feedback(request: i64, bytes: &[u8]) {
    let mut mailbox = MAILBOX.lock();
    if mailbox.0 == request {
        mailbox.1 = Some(bytemuck::pod_collect_to_vec(bytes));
    }
}

/// What the render thread needs to know of a frame.
struct Frame {
    /// Runs of changed records, each with its first slot.
    records: Vec<(usize, Vec<PageRecord>)>,
    /// With the order of the pages, if either has changed.
    tables: Option<(Arc<Tables>, Vec<u32>)>,
    stages: Vec<StageFrame>,
    terrain_pages: Option<TerrainPages>,
    culls_occluded: bool,
    feedback_request: Option<i64>,
}

struct StageFrame {
    scenario: Rid,
    instance_count: usize,
    /// Runs of changed instances, each with its first index.
    instances: Vec<(usize, Vec<InstanceRecord>)>,
    terrains: Vec<TerrainRecord>,
    views: Views,
    lists: Lists,
}

/// Where the culling puts its result.
#[derive(Clone, Copy, PartialEq)]
struct Lists {
    multimeshes: [Rid; 2],
    capacity: usize,
    materials: usize,
}

pub struct GpuCulling {
    culler: Arc<Mutex<Option<Culler>>>,
    detail_pages: usize,
    materials_version: u64,
    /// The streamer's generation when the pending request was made.
    requested: Option<u64>,
}

impl GpuCulling {
    /// `None` if the renderer has no compute shaders.
    pub fn new(texture: &PageTexture) -> Option<Self> {
        RenderingServer::singleton().get_rendering_device()?;
        let culler = Arc::new(Mutex::new(None));
        let (pages, layer_count, pages_per_layer) =
            (texture.rid(), texture.layer_count, texture.pages_per_layer);
        on_render_thread(&culler, move |culler| *culler = Culler::new(pages, layer_count, pages_per_layer));
        Some(Self {
            culler,
            detail_pages: MESH_DRAW_PAGES.get(),
            materials_version: u64::MAX,
            requested: None,
        })
    }

    pub fn take_feedback(&mut self) -> Option<Feedback> {
        let generation = self.requested?;
        let words = MAILBOX.lock().1.take()?;
        self.requested = None;
        let (&[triangles, overflows], errors) = words.split_first_chunk()?;
        Some(Feedback {
            projected_errors: bytemuck::cast_slice(errors).to_vec(),
            visible_triangles: triangles as usize,
            overflows: overflows as usize,
            generation,
        })
    }

    pub fn frame(
        &mut self,
        stages: &mut FxHashMap<Rid, Stage>,
        streamer: &mut Streamer,
        tables: Option<Arc<Tables>>,
        materials: &Materials,
        culls_occluded: bool,
    ) {
        let feedback_request = self.requested.is_none().then(|| {
            self.requested = Some(streamer.generation());
            let mut mailbox = MAILBOX.lock();
            *mailbox = (mailbox.0 + 1, None);
            mailbox.0
        });
        let has_new_materials =
            std::mem::replace(&mut self.materials_version, materials.version) != materials.version;
        let changed = streamer.take_changed_slots();
        // Uploading a few unchanged records is cheaper than another call.
        let runs = changed.chunk_by(|slot, next| next - slot < 64);
        let records = |run: &[u32]| {
            (run[0] as usize, streamer.records()[run[0] as usize..=run[run.len() - 1] as usize].to_vec())
        };
        let frame = Frame {
            records: runs.map(records).collect(),
            tables: tables.map(|tables| (tables, streamer.order().to_vec())),
            stages: stages
                .values_mut()
                .map(|stage| self.stage_frame(stage, materials, has_new_materials))
                .collect(),
            terrain_pages: TerrainPages::current().filter(|_| culls_occluded),
            culls_occluded,
            feedback_request,
        };
        on_render_thread(&self.culler, move |culler| culler.iter_mut().for_each(|culler| culler.run(&frame)));
    }

    fn stage_frame(&self, stage: &mut Stage, materials: &Materials, has_new_materials: bool) -> StageFrame {
        let (rids, needed) = (materials.rids(), self.detail_pages + stage.root_pages);
        let fits = |batch: &Batch| batch.capacity >= needed && batch.surfaces >= rids.len();
        // The shadow list is a stand-in until a light casts shadows.
        let has_shadows = !stage.views.shadow_volumes.is_empty();
        let is_usable = matches!(&stage.batches[..], [Some(visible), Some(shadow)] if fits(visible) && (fits(shadow) || !has_shadows));
        if !is_usable {
            let capacity = self.detail_pages + stage.root_pages.next_multiple_of(ROOT_PAGES_STEP);
            for (index, list) in List::BOTH.into_iter().enumerate() {
                let capacity = if list == List::Shadow && !has_shadows { 1 } else { capacity };
                stage.put_batch(
                    index,
                    Batch::new(stage.scenario, list, rids.len().next_power_of_two(), capacity, true),
                );
            }
        }
        let batches: Vec<_> = stage.batches.iter().flatten().collect();
        if has_new_materials || !is_usable {
            batches.iter().for_each(|batch| batch.set_materials(&rids));
        }
        let multimeshes = [batches[0].multimesh, batches[1].multimesh];
        let lists = Lists { multimeshes, capacity: batches[0].capacity, materials: batches[0].surfaces };
        let instances = stage.changed_runs.iter().map(|&run| (run * RUN, stage.run(run).to_vec())).collect();
        StageFrame {
            scenario: stage.scenario,
            instance_count: stage.instances.len(),
            instances,
            terrains: terrains_in(stage.scenario),
            views: stage.views.clone(),
            lists,
        }
    }
}

impl Drop for GpuCulling {
    fn drop(&mut self) {
        on_render_thread(&self.culler, |culler| *culler = None);
    }
}

/// The device refuses commands from any other thread.
fn on_render_thread(
    culler: &Arc<Mutex<Option<Culler>>>,
    mut action: impl FnMut(&mut Option<Culler>) + Send + Sync + 'static,
) {
    let culler = culler.clone();
    RenderingServer::singleton()
        .call_on_render_thread(&Callable::from_sync_fn("cull", move |_| action(&mut culler.lock())));
}
