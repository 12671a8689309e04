use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;

use super::node::VoxelTerrain;

/// After the scripts that edit and move viewers, so that their changes show in the same frame.
const PROCESS_PRIORITY: i32 = 1000;

/// A hidden child that runs its terrain, also while the game is paused behind a loading screen. The terrain's own
/// process mode would pass on to its other children.
#[derive(GodotClass)]
#[class(init, internal, rename = StrataTerrainTicker, base = Node)]
pub struct Ticker {
    base: Base<Node>,
}

#[godot_api]
impl INode for Ticker {
    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        if let Some(mut terrain) = terrain_of(&this) {
            terrain.bind_mut().stream(delta);
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        if let Some(mut terrain) = terrain_of(&this) {
            terrain.bind_mut().wake_bodies();
        }
    }
}

impl Ticker {
    pub fn attach_to(terrain: &mut Node) {
        let mut ticker = Self::new_alloc();
        ticker.set_process_mode(ProcessMode::ALWAYS);
        ticker.set_process_priority(PROCESS_PRIORITY);
        terrain.add_child_ex(&ticker).internal(InternalMode::FRONT).done();
    }
}

fn terrain_of(ticker: &Gd<Ticker>) -> Option<Gd<VoxelTerrain>> {
    ticker.get_parent()?.try_cast().ok()
}
