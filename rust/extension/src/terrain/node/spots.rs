//! Finding places to stand.

use godot::prelude::*;
use strata_voxel::{VoxelBox, VoxelPos};
use strata_world::MAX_SPAWN_DISTANCE;

use super::VoxelTerrain;
use crate::convert::Position;
use crate::errors::{Fallible, Report, in_range};
use crate::terrain::spot::{SpotWait, VoxelSpot, Wanted};

#[godot_api(secondary)]
impl VoxelTerrain {
    /// Searches outwards from `wish` for dry, solid ground with head room, and loads it.
    #[func]
    fn find_spawn(&mut self, wish: Variant, #[opt(default = 16_384)] max_distance: i64) -> Gd<VoxelSpot> {
        let wanted = in_world(&wish).and_then(|wish| {
            let max_distance = in_range("max_distance", max_distance, 1, MAX_SPAWN_DISTANCE.into())? as i32;
            Ok(Wanted::Spawn { wish, max_distance })
        });
        self.find_spot(wanted.report("VoxelTerrain.find_spawn"))
    }

    /// Loads the first floor at or below `pos`, or above it if it is buried.
    #[func]
    fn find_ground(&mut self, pos: Variant) -> Gd<VoxelSpot> {
        self.find_spot(in_world(&pos).map(Wanted::Ground).report("VoxelTerrain.find_ground"))
    }
}

impl VoxelTerrain {
    fn find_spot(&mut self, wanted: Option<Wanted>) -> Gd<VoxelSpot> {
        let wait = SpotWait::new(self.link().clone(), wanted.unwrap_or(Wanted::Ground(VoxelPos::default())));
        if wanted.is_none() {
            return wait.refuse();
        }
        let spot = wait.spot.clone();
        self.waits.add(wait);
        spot
    }
}

fn in_world(position: &Variant) -> Fallible<VoxelPos> {
    let voxel = Position::of(position).voxel()?;
    VoxelBox::WORLD
        .contains(voxel)
        .then_some(voxel)
        .ok_or_else(|| format!("{position} lies past 2^30").into())
}
