//! What tools and areas hold of a terrain, which they may outlive.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use godot::prelude::*;
use parking_lot::Mutex;
use strata_world::World;
use strata_worldgen::Workers;

use super::node::VoxelTerrain;
use super::{Placement, Role};
use crate::errors::Fallible;
use crate::threads::is_main_thread;

/// How long another thread waits for the next frame.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct TerrainLink {
    pub(super) world: Arc<World>,
    pub(super) terrain: InstanceId,
    pub(super) placement: Mutex<Placement>,
    pub(super) role: Mutex<Role>,
    /// Set while the world is behind the terrain's settings, and for good once the terrain is freed.
    /// Many settings often change at once, so they are applied only when the world is next used.
    pub(super) is_stale: AtomicBool,
}

impl TerrainLink {
    /// Other threads may not read a node, and get its placement of the last frame.
    pub fn placement(&self) -> Placement {
        let mut placement = self.placement.lock();
        if is_main_thread()
            && let Ok(node) = Gd::<Node3D>::try_from_instance_id(self.terrain)
        {
            placement.follow(&node);
        }
        *placement
    }

    pub fn role(&self) -> Role {
        *self.role.lock()
    }

    pub fn set_role(&self, role: Role) {
        if std::mem::replace(&mut *self.role.lock(), role).is_client() != role.is_client() {
            self.is_stale.store(true, Relaxed);
        }
    }

    pub fn terrain(&self) -> Fallible<Gd<VoxelTerrain>> {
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
        if is_main_thread() {
            terrain.bind_mut().apply_settings();
            return Ok(());
        }
        let start = Instant::now();
        while self.is_stale.load(Relaxed) && !Workers::is_current_thread() {
            if start.elapsed() > PATIENCE {
                return Err(
                    "the terrain's settings changed, and the main thread has not applied them yet".into()
                );
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    }
}
