//! The Godot classes of Strata, and the renderers behind them.
//!
//! A class converts arguments and delegates; the algorithms live in the crates that know no engine.

#![expect(clippy::redundant_field_names, reason = "gdext's derive writes `base: base`")]

mod blocks;
mod collections;
mod convert;
mod errors;
mod export_plugin;
mod generation;
mod instancer;
mod maps;
mod mesh_resource;
mod movement;
mod multiplayer;
mod project_settings;
mod render;
mod resources;
mod saving;
mod streamed;
mod structures;
mod terrain;
mod threads;
mod tool;
mod tracing;
mod unbound;

use godot::init::InitStage;
use godot::prelude::*;

struct Strata;

// SAFETY: the library defines one entry point. It joins its threads before the engine unloads it, or stays loaded.
#[gdextension]
unsafe impl ExtensionLibrary for Strata {
    fn on_stage_init(stage: InitStage) {
        match stage {
            InitStage::Scene => {
                project_settings::declare();
                mesh_resource::MeshLoader::install();
                tool::VoxelTool::register_unbound_methods();
                generation::VoxelFarSamples::register_unbound_methods();
                tool::VoxelBuffer::register_unbound_methods();
                movement::VoxelBoxMover::register_unbound_methods();
                generation::VoxelLand::register_unbound_methods();
                generation::VoxelNoise::register_unbound_methods();
            }
            InitStage::MainLoop => generation::ScriptErrorWatch::start(),
            _ => {}
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        // Scripts must have left the workers before their language shuts down.
        if matches!(stage, InitStage::MainLoop | InitStage::Scene) {
            threads::shut_down_workers();
            generation::ScriptErrorWatch::stop();
        }
        if stage == InitStage::Scene {
            saving::close_all_saves();
            mesh_resource::MeshLoader::remove();
        }
    }
}
