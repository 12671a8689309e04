use std::sync::Arc;

use godot::prelude::*;
use strata_net::{EditRequest, PeerId};
use strata_world::World;

use crate::convert::{Position, vector3i};
use crate::errors::{Fallible, Report};
use crate::tool::decode_metadata;

/// An edit that a client asks for. It is refused unless a handler of `edit_requested` accepts it.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct VoxelEditRequest {
    #[var(no_set)]
    peer_id: i64,
    /// The corners of its voxels and metadata, both included.
    #[var(no_set)]
    from: Vector3i,
    #[var(no_set)]
    to: Vector3i,
    /// How many voxels it writes.
    #[var(no_set)]
    voxel_count: i64,
    request: EditRequest,
    /// With its epoch, until the request is answered.
    world: Option<(Arc<World>, u64)>,
    is_accepted: bool,
}

#[godot_api]
impl VoxelEditRequest {
    /// Makes the edit at once.
    #[func]
    fn accept(&mut self) {
        self.apply().report("VoxelEditRequest.accept");
    }

    /// The id that it writes there, or -1.
    #[func]
    fn get_voxel(&self, pos: Position) -> i64 {
        let pos = pos.voxel().report("VoxelEditRequest.get_voxel");
        pos.and_then(|pos| self.request.voxel(pos)).map_or(-1, i64::from)
    }

    /// Those that it writes, in ascending order.
    #[func]
    fn get_block_ids(&self) -> PackedInt32Array {
        self.request.blocks().into_iter().map(i32::from).collect()
    }

    /// The values that it sets, by position. Null erases.
    #[func]
    fn get_metadata(&self) -> VarDictionary {
        let all = self.request.metadata();
        all.map(|(pos, value)| (vector3i(pos.0).to_variant(), decode_metadata(value.clone()))).collect()
    }
}

impl VoxelEditRequest {
    pub(super) fn open(peer: PeerId, request: EditRequest, world: &Arc<World>) -> Gd<Self> {
        Gd::from_object(Self {
            peer_id: peer.into(),
            from: vector3i(request.bounds.min),
            to: vector3i(request.bounds.max - 1),
            voxel_count: request.voxel_count as i64,
            request,
            world: Some((world.clone(), world.epoch())),
            is_accepted: false,
        })
    }

    /// Returns whether it was accepted.
    pub(super) fn close(&mut self) -> bool {
        self.world = None;
        self.is_accepted
    }

    fn apply(&mut self) -> Fallible<()> {
        let (world, epoch) = self
            .world
            .as_ref()
            .ok_or("the request has been answered, so accept it before the handler returns or awaits")?;
        if world.epoch() != *epoch {
            return Err("the terrain has been regenerated since the request came".into());
        } else if !std::mem::replace(&mut self.is_accepted, true) {
            self.request.apply(world);
        }
        Ok(())
    }
}
