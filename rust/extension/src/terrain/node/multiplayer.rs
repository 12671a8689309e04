//! What a terrain does for its synchronizer.

use std::sync::Arc;

use godot::prelude::*;
use strata_net::PeerId;
use strata_world::{Fingerprint, Viewer, World};

use super::VoxelTerrain;
use crate::terrain::viewer::remote_viewers_of;

impl VoxelTerrain {
    /// Opens the stream's file, or on a client none. Returns whether the world must be configured again.
    pub(super) fn follow_stream_or_server(&mut self, world: &Arc<World>) -> bool {
        let is_client = self.link().role().is_client();
        let has_other_file = self.saver.follow(self.stream.as_ref().filter(|_| !is_client), world);
        match (is_client, world.is_replica()) {
            (true, false) => world.begin_replica(false),
            (false, true) => world.end_replica(),
            _ => {}
        }
        has_other_file
    }

    /// With the settings applied and a fingerprint under way.
    pub fn shared_world(&mut self) -> Arc<World> {
        self.apply_settings();
        let world = self.link().world.clone();
        if world.fingerprint() == Fingerprint::Unchecked {
            let blocks = world.voxels().blocks().clone();
            crate::saving::check_generator(&world, &self.configuration().generator, &blocks);
        }
        world
    }

    pub fn remote_viewers(&self) -> Vec<(PeerId, Viewer)> {
        remote_viewers_of(&self.base(), &self.placement(), self.link().role())
    }
}
