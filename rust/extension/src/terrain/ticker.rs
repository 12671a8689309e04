use std::collections::VecDeque;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{DisplayServer, Material};
use godot::prelude::*;

use super::node::VoxelTerrain;
use crate::render::inspect_shaders;

/// After the scripts that edit and move viewers, so that their changes show in the same frame.
const PROCESS_PRIORITY: i32 = 1000;

/// A hidden child that runs its terrain, also while the game is paused behind a loading screen. The terrain's own
/// process mode would pass on to its other children.
#[derive(GodotClass)]
#[class(init, internal, rename = StrataTerrainTicker, base = Node)]
pub struct Ticker {
    /// Their shaders are told in this order, by the end of the frame.
    inspected: VecDeque<Gd<Material>>,
    base: Base<Node>,
}

#[godot_api]
impl INode for Ticker {
    #[func(gd_self)]
    fn process(mut this: Gd<Self>, delta: f64) {
        if let Some(mut terrain) = terrain_of(&this) {
            terrain.bind_mut().stream(delta);
            let mut standard = terrain.bind_mut().scene().renderer.materials.standard_sources();
            if !standard.is_empty() && DisplayServer::singleton().get_name() != "headless" {
                inspect_shaders(this.clone().upcast(), &mut standard);
                this.bind_mut().inspected = standard.into();
            }
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        if let Some(mut terrain) = terrain_of(&this) {
            terrain.bind_mut().wake_bodies();
            VoxelTerrain::keep_origin_near(terrain);
        }
    }
}

#[godot_api]
impl Ticker {
    #[func]
    fn _inspect_shader(&mut self, shader: Rid) {
        if let Some((material, mut terrain)) = self.inspected.pop_front().zip(terrain_of(&self.to_gd())) {
            terrain.bind_mut().scene().renderer.materials.follow_standard(&material, shader);
        }
    }

    pub fn attach_to(terrain: &mut Node) {
        let mut ticker = Self::new_alloc();
        ticker.set_process_mode(ProcessMode::ALWAYS);
        ticker.set_process_priority(PROCESS_PRIORITY);
        // Before the scripts that move bodies, so that a shift of the origin does not fall between two of them.
        ticker.set_physics_process_priority(-PROCESS_PRIORITY);
        terrain.add_child_ex(&ticker).internal(InternalMode::FRONT).done();
    }
}

fn terrain_of(ticker: &Gd<Ticker>) -> Option<Gd<VoxelTerrain>> {
    ticker.get_parent()?.try_cast().ok()
}
