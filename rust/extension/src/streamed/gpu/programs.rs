//! The shaders and pipelines of the culling.

use godot::classes::rendering_device::{CompareOperator, PolygonCullMode, RenderPrimitive, ShaderStage};
use godot::classes::{
    RdPipelineColorBlendState, RdPipelineDepthStencilState, RdPipelineMultisampleState,
    RdPipelineRasterizationState, RdPipelineSpecializationConstant, RdSamplerState, RdShaderSource,
};
use godot::prelude::*;

use super::device::{Owned, device};
use crate::errors::Fallible;

const COMMON: &str = include_str!("common.glsl");
const CULL: &str = concat!(include_str!("cull.glsl"), include_str!("cull_terrain.glsl"));
const OCCLUDERS: &str = include_str!("occluders.glsl");
const TERRAIN: &str = include_str!("terrain.glsl");

/// In the order of `main` in `cull.glsl`.
#[derive(Clone, Copy)]
pub enum Pass {
    ChooseInstances,
    ChoosePages,
    GatherOccluders,
    SurveyMeshes,
    ChooseTerrain,
    WeighTerrain,
    ReduceDepth,
    TestOcclusion,
    Rank,
    WriteCommands,
    WriteLists,
}

/// Pipelines go with their shaders.
pub struct Programs {
    pub cull: Owned,
    pub passes: Vec<Rid>,
    pub occluders: DepthProgram,
    pub terrain: DepthProgram,
    pub sampler: Owned,
}

impl Programs {
    /// `depth_format` is that of the framebuffers that occluders are drawn to.
    pub fn new(depth_format: i64) -> Fallible<Self> {
        let cull = compile(&[(ShaderStage::COMPUTE, CULL)])?;
        let pipeline = |pass: i32| {
            let mut constant = RdPipelineSpecializationConstant::new_gd();
            constant.set_value(&pass.to_variant());
            device()
                .compute_pipeline_create_ex(cull.0)
                .specialization_constants(&Array::from_iter([constant]))
                .done()
        };
        let passes = (0..=Pass::WriteLists as i32).map(pipeline).collect();

        let occluders = DepthProgram::new(OCCLUDERS, RenderPrimitive::TRIANGLE_STRIPS, depth_format)?;
        let terrain = DepthProgram::new(TERRAIN, RenderPrimitive::TRIANGLES, depth_format)?;
        let sampler = Owned(device().sampler_create(&RdSamplerState::new_gd()));
        Ok(Self { cull, passes, occluders, terrain, sampler })
    }
}

/// Draws only depth.
pub struct DepthProgram {
    pub shader: Owned,
    pipeline: Rid,
}

impl DepthProgram {
    fn new(vertex_code: &str, primitive: RenderPrimitive, depth_format: i64) -> Fallible<Self> {
        let shader =
            compile(&[(ShaderStage::VERTEX, vertex_code), (ShaderStage::FRAGMENT, "void main() {}")])?;
        let (mut raster, mut depth) =
            (RdPipelineRasterizationState::new_gd(), RdPipelineDepthStencilState::new_gd());
        raster.set_cull_mode(PolygonCullMode::BACK);
        depth.set_enable_depth_test(true);
        depth.set_enable_depth_write(true);
        depth.set_depth_compare_operator(CompareOperator::GREATER);
        let (samples, blend) = (RdPipelineMultisampleState::new_gd(), RdPipelineColorBlendState::new_gd());
        let no_vertex_format = -1;
        let pipeline = device().render_pipeline_create(
            shader.0,
            depth_format,
            no_vertex_format,
            primitive,
            &raster,
            &samples,
            &depth,
            &blend,
        );
        Ok(Self { shader, pipeline })
    }

    pub fn bind(&self, list: i64, set: Rid, constants: &[u8]) {
        let mut device = device();
        device.draw_list_bind_render_pipeline(list, self.pipeline);
        device.draw_list_bind_uniform_set(list, set, 0);
        device.draw_list_set_push_constant(list, &constants.into(), constants.len() as u32);
    }
}

fn compile(stages: &[(ShaderStage, &str)]) -> Fallible<Owned> {
    let mut source = RdShaderSource::new_gd();
    stages.iter().for_each(|&(stage, code)| {
        source.set_stage_source(stage, &format!("#version 450\n{COMMON}\n{code}"))
    });
    let spirv = device()
        .shader_compile_spirv_from_source(&source)
        .ok_or("this build of Godot compiles no shaders")?;
    match stages
        .iter()
        .map(|&(stage, _)| spirv.get_stage_compile_error(stage))
        .find(|error| !error.is_empty())
    {
        Some(error) => Err(error.to_string().into()),
        None => Ok(Owned(device().shader_create_from_spirv(&spirv))),
    }
}
