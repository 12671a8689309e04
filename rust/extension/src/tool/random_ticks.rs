//! `VoxelTool.run_blocky_random_tick`.

use godot::global::randi;
use godot::prelude::*;
use strata_voxel::{BlockId, ReadVoxels, VoxelPos, pick_at_random};

use super::callback::Callback;
use super::state::ToolState;
use super::target::Target;
use crate::convert::vector3i;
use crate::errors::{Fallible, Report, in_range};
use crate::terrain::TerrainLink;

const MAX_DRAWS: i64 = 1 << 22;

impl ToolState {
    /// `batch_count` is there for scripts written for Voxel Tools, where it trades evenness for speed.
    pub fn run_blocky_random_tick(&self, area: Aabb, voxel_count: i64, callback: Callable, batch_count: i64) {
        let Target::Terrain(link) = &self.target else {
            return self.report("run_blocky_random_tick", "only the tool of a terrain has this");
        };
        // The callback may free this tool.
        let link = link.clone();
        in_range("batch_count", batch_count, 1, i64::MAX)
            .and_then(|_| tick(&link, area, voxel_count, &callback))
            .report("VoxelTool.run_blocky_random_tick");
    }
}

fn tick(link: &TerrainLink, area: Aabb, count: i64, callback: &Callable) -> Fallible<()> {
    let (count, callback) = (in_range("voxel_count", count, 0, MAX_DRAWS)?, Callback::new(callback)?);
    let (area, seed) = (link.placement().voxels_in(area)?, (randi() << 32 ^ randi()) as u64);
    let voxels = link.current_world()?.voxels();
    let is_tickable = |id| voxels.blocks().type_of(id).is_random_tickable;
    let picked = pick_at_random(&voxels, area, count as u32, seed, is_tickable);
    drop(voxels);
    for pos in picked {
        if let Some(id) = still_tickable(link, pos)
            && !callback.call(vector3i(pos.0), id.to_variant())?
        {
            break;
        }
    }
    Ok(())
}

/// An earlier callback may have changed the voxel, or freed the terrain.
fn still_tickable(link: &TerrainLink, pos: VoxelPos) -> Option<BlockId> {
    let voxels = link.current_world().ok()?.voxels();
    voxels.voxel(pos).filter(|&id| voxels.blocks().type_of(id).is_random_tickable)
}
