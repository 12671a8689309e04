//! Records a frame's culling on the render thread.

use bytemuck::{Pod, Zeroable};
use glam::UVec2;
use godot::classes::RenderingServer;
use godot::classes::rendering_device::DrawFlags;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use strata_pages::PageRecord;

use super::depth::{Depth, level_texels};
use super::device::{Buffer, Owned, UniformSet, device};
use super::programs::{Pass, Programs};
use super::terrain::{PageTable, TerrainBuffers};
use super::{Frame, Lists, StageFrame};
use crate::errors::Report;
use crate::streamed::materials::MAX_MATERIALS;
use crate::streamed::server::StreamedMeshServer;
use crate::streamed::stage::InstanceRecord;
use crate::streamed::views::ViewRecord;

// `cull.glsl` has the same numbers.
const ATTEMPTS: usize = 4;
const HISTORY_BITS: usize = 1 << 21;
const GROUP_SIZE: usize = 64;
/// Passes loop over counts that only the GPU knows, with at most this many groups.
const MAX_GROUPS: usize = 256;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Constants {
    instance_count: u32,
    camera_count: u32,
    view_count: u32,
    capacity: u32,
    pages_per_layer: u32,
    material_count: u32,
    step: u32,
    has_depth: u32,
    terrain_page_count: u32,
    terrain_pages_per_layer: u32,
    padding: [u32; 2],
}

/// What all stages use.
struct Shared {
    programs: Programs,
    page_texture: Rid,
    pages_per_layer: u16,
    kinds: Buffer,
    surfaces: Buffer,
    records: Buffer,
    order: Buffer,
    feedback: Buffer,
    terrain_pages: PageTable,
}

pub struct Culler {
    stages: FxHashMap<Rid, StageBuffers>,
    /// Bound where a pass needs no depth.
    no_depth: Depth,
    shared: Shared,
}

impl Culler {
    pub fn new(pages: Rid, layer_count: u16, pages_per_layer: u16) -> Option<Self> {
        let no_depth = Depth::new(UVec2::ONE);
        let slots = usize::from(layer_count) * usize::from(pages_per_layer);
        let shared = Shared {
            programs: Programs::new(device().framebuffer_get_format(no_depth.framebuffer))
                .report("StreamedMeshServer")?,
            page_texture: RenderingServer::singleton().texture_get_rd_texture(pages),
            pages_per_layer,
            kinds: Buffer::new(0),
            surfaces: Buffer::new(0),
            records: Buffer::new(slots * size_of::<PageRecord>()),
            order: Buffer::new(slots * size_of::<u32>()),
            feedback: Buffer::new((2 + slots) * size_of::<u32>()),
            terrain_pages: PageTable::new(),
        };
        Some(Self { stages: FxHashMap::default(), no_depth, shared })
    }

    pub fn run(&mut self, frame: &Frame) {
        let shared = &mut self.shared;
        frame.records.iter().for_each(|(first, records)| shared.records.write(*first, records));
        if let Some((tables, order)) = &frame.tables {
            shared.kinds.write(0, &tables.kinds);
            shared.surfaces.write(0, &tables.surfaces);
            shared.order.write(0, order);
        }
        frame.terrain_pages.iter().for_each(|pages| shared.terrain_pages.update(pages));
        shared.feedback.clear();
        self.stages.retain(|&scenario, _| frame.stages.iter().any(|stage| stage.scenario == scenario));
        let no_depth = self.no_depth.uniform_set(&shared.programs);
        for stage in &frame.stages {
            let buffers = self.stages.entry(stage.scenario).or_insert_with(|| StageBuffers::new(stage.lists));
            buffers.update(stage);
            buffers.terrain.update(&stage.terrains, &shared.terrain_pages);
            buffers.cull(stage, shared, no_depth, frame.culls_occluded);
        }
        if let Some(request) = frame.feedback_request {
            let callback = StreamedMeshServer::singleton().callable("_on_feedback").bind(vslice![request]);
            device().buffer_get_data_async(shared.feedback.rid(), &callback);
        }
    }
}

/// The buffers behind a stage's two `MultiMesh`es, and those of the same length.
struct Outputs {
    lists: Lists,
    /// The engine does not free these with their `MultiMesh`.
    commands: [Owned; 2],
    instances: [Rid; 2],
    tasks: Buffer,
    candidates: Buffer,
}

impl Outputs {
    fn new(lists: Lists) -> Self {
        let server = RenderingServer::singleton();
        Self {
            lists,
            commands: lists
                .multimeshes
                .map(|multimesh| Owned(server.multimesh_get_command_buffer_rd_rid(multimesh))),
            instances: lists.multimeshes.map(|multimesh| server.multimesh_get_buffer_rd_rid(multimesh)),
            tasks: Buffer::new(lists.capacity * size_of::<[u32; 2]>()),
            candidates: Buffer::new(lists.capacity * size_of::<[u32; 4]>()),
        }
    }
}

struct StageBuffers {
    cull_set: UniformSet,
    occluder_set: UniformSet,
    terrain: TerrainBuffers,
    /// For each camera that has occlusion culling.
    depths: Vec<Option<Depth>>,
    outputs: Outputs,
    instances: Buffer,
    views: Buffer,
    counters: Buffer,
    history: Buffer,
    occluder_command: Buffer,
}

impl StageBuffers {
    fn new(lists: Lists) -> Self {
        Self {
            cull_set: UniformSet::default(),
            occluder_set: UniformSet::default(),
            terrain: TerrainBuffers::new(),
            depths: Vec::new(),
            outputs: Outputs::new(lists),
            instances: Buffer::new(0),
            views: Buffer::new(16 * size_of::<ViewRecord>()),
            counters: Buffer::new((2 * ATTEMPTS + 4 * MAX_MATERIALS) * size_of::<u32>()),
            history: Buffer::new(HISTORY_BITS / 8),
            occluder_command: Buffer::new(size_of::<[u32; 4]>()),
        }
    }

    fn update(&mut self, stage: &StageFrame) {
        if self.outputs.lists != stage.lists {
            self.outputs = Outputs::new(stage.lists);
        }
        self.instances.reserve(stage.instance_count * size_of::<InstanceRecord>());
        stage.instances.iter().for_each(|(first, records)| self.instances.write(*first, records));
        self.views.write(0, &[&stage.views.cameras[..], &stage.views.shadow_volumes].concat());
    }

    fn cull(&mut self, stage: &StageFrame, shared: &Shared, no_depth: Rid, culls_occluded: bool) {
        let (views, lists) = (&stage.views, stage.lists);
        if views.cameras.is_empty() {
            return;
        }
        let recorder = Recorder {
            programs: &shared.programs,
            sets: [self.uniform_set(shared), no_depth],
            constants: Constants {
                instance_count: stage.instance_count as u32,
                camera_count: views.cameras.len() as u32,
                view_count: (views.cameras.len() + views.shadow_volumes.len()) as u32,
                capacity: lists.capacity as u32,
                pages_per_layer: shared.pages_per_layer.into(),
                material_count: lists.materials as u32,
                terrain_page_count: shared.terrain_pages.page_count() as u32,
                terrain_pages_per_layer: shared.terrain_pages.pages_per_layer.into(),
                ..Constants::zeroed()
            },
        };
        self.counters.clear();
        for attempt in 0..ATTEMPTS {
            recorder.dispatch(Pass::ChooseInstances, attempt, stage.instance_count);
            recorder.dispatch(Pass::ChoosePages, attempt, lists.capacity);
        }
        if culls_occluded {
            self.occluder_command.clear();
            recorder.dispatch(Pass::GatherOccluders, 0, lists.capacity);
        }
        self.depths.resize_with(self.depths.len().max(views.cameras.len()), || None);
        for (index, (camera, size)) in views.cameras.iter().zip(&views.sizes).enumerate() {
            let mut recorder = recorder;
            if let Some(size) = size.filter(|_| culls_occluded) {
                let mut depth = self.depths[index]
                    .take()
                    .filter(|depth| depth.size == size)
                    .unwrap_or_else(|| Depth::new(size));
                let has_terrain = !stage.terrains.is_empty();
                if has_terrain {
                    self.terrain.survey.clear();
                    recorder.dispatch(Pass::SurveyMeshes, index, lists.capacity);
                    recorder.dispatch(Pass::ChooseTerrain, index, shared.terrain_pages.page_count());
                    recorder.dispatch(Pass::WeighTerrain, index, 1);
                }
                self.draw_occluders(shared, &depth, camera, has_terrain);
                (recorder.sets[1], recorder.constants.has_depth) = (depth.uniform_set(&shared.programs), 1);
                level_texels(size)
                    .enumerate()
                    .for_each(|(level, texels)| recorder.dispatch(Pass::ReduceDepth, level, texels));
                self.depths[index] = Some(depth);
            }
            recorder.dispatch(Pass::TestOcclusion, index, lists.capacity);
        }
        self.history.clear();
        recorder.dispatch(Pass::Rank, 0, lists.capacity);
        recorder.dispatch(Pass::WriteCommands, 0, lists.materials);
        recorder.dispatch(Pass::WriteLists, 0, lists.capacity);
    }

    /// Set 0 of `cull.glsl`.
    fn uniform_set(&mut self, shared: &Shared) -> Rid {
        let Outputs { commands, instances, tasks, candidates, .. } = &self.outputs;
        let inputs =
            [&self.instances, &shared.kinds, &shared.surfaces, &shared.records, &shared.order, &self.views];
        let scratch =
            [&shared.feedback, &self.counters, tasks, candidates, &self.history, &self.occluder_command];
        let outputs = [commands[0].0, instances[0], commands[1].0, instances[1]];
        let TerrainBuffers { terrains, survey, chosen, .. } = &self.terrain;
        let terrain = [terrains, &shared.terrain_pages.buffer, survey, chosen].map(Buffer::rid);
        let buffers = [&inputs.map(Buffer::rid)[..], &scratch.map(Buffer::rid), &outputs, &terrain].concat();
        self.cull_set.get(shared.programs.cull.0, 0, &buffers, None)
    }

    fn draw_occluders(&mut self, shared: &Shared, depth: &Depth, camera: &ViewRecord, has_terrain: bool) {
        let Shared { programs, page_texture, pages_per_layer, .. } = shared;
        let buffers = [self.instances.rid(), self.outputs.tasks.rid()];
        let set = self.occluder_set.get(
            programs.occluders.shader.0,
            0,
            &buffers,
            Some([programs.sampler.0, *page_texture]),
        );
        let layer_size = u32::from(*pages_per_layer).to_ne_bytes();
        let constants =
            [bytemuck::bytes_of(&camera.clip_from_eye), bytemuck::bytes_of(&camera.eye), &layer_size]
                .concat();
        let mut device = device();
        let list = device
            .draw_list_begin_ex(depth.framebuffer)
            .draw_flags(DrawFlags::CLEAR_DEPTH)
            .clear_depth_value(0.0)
            .done();
        programs.occluders.bind(list, set, &constants);
        device.draw_list_draw_indirect(list, false, self.occluder_command.rid());
        if has_terrain {
            self.terrain.draw(list, programs, &shared.terrain_pages, &constants);
        }
        device.draw_list_end();
    }
}

#[derive(Clone, Copy)]
struct Recorder<'a> {
    programs: &'a Programs,
    sets: [Rid; 2],
    constants: Constants,
}

impl Recorder<'_> {
    fn dispatch(&self, pass: Pass, step: usize, most_items: usize) {
        let constants = Constants { step: step as u32, ..self.constants };
        let mut device = device();
        let list = device.compute_list_begin();
        device.compute_list_bind_compute_pipeline(list, self.programs.passes[pass as usize]);
        (0..).zip(self.sets).for_each(|(index, set)| device.compute_list_bind_uniform_set(list, set, index));
        device.compute_list_set_push_constant(
            list,
            &bytemuck::bytes_of(&constants).into(),
            size_of::<Constants>() as u32,
        );
        device.compute_list_dispatch(list, most_items.div_ceil(GROUP_SIZE).clamp(1, MAX_GROUPS) as u32, 1, 1);
        device.compute_list_end();
    }
}
