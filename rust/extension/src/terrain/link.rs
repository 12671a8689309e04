//! What tools and areas hold of a terrain, which they may outlive.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::classes::Os;
use godot::prelude::*;
use parking_lot::Mutex;
use strata_world::World;

use super::Placement;
use super::node::VoxelTerrain;
use crate::errors::Fallible;

pub struct TerrainLink {
    pub(super) world: Arc<World>,
    pub(super) terrain: InstanceId,
    pub(super) placement: Mutex<Placement>,
    /// Set while the world is behind the terrain's settings, and for good once the terrain is freed.
    /// Many settings often change at once, so they are applied only when the world is next used.
    pub(super) is_stale: AtomicBool,
}

impl TerrainLink {
    pub fn placement(&self) -> Placement {
        *self.placement.lock()
    }

    pub(super) fn terrain(&self) -> Fallible<Gd<VoxelTerrain>> {
        Gd::try_from_instance_id(self.terrain).map_err(|_| "its terrain was freed".into())
    }

    /// The terrain must not be bound by the caller.
    #[inline]
    pub fn current_world(&self) -> Fallible<&Arc<World>> {
        if self.is_stale.load(Relaxed) {
            self.catch_up()?;
        }
        Ok(&self.world)
    }

    #[cold]
    fn catch_up(&self) -> Fallible<()> {
        let mut terrain = self.terrain()?;
        if Os::singleton().get_thread_caller_id() == Os::singleton().get_main_thread_id() {
            terrain.bind_mut().apply_settings();
        }
        Ok(())
    }
}
