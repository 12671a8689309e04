//! Searches the world, loaded or not, for a place to put a player.

use std::sync::Arc;

use glam::{IVec2, IVec3, Vec3Swizzles};
use rustc_hash::FxHashSet;
use strata_sim::{ground_under, is_safe_spot, safe_spots};
use strata_voxel::{ColumnPos, Snapshot, VoxelBox, VoxelPos, WORLD_LIMIT};
use strata_worldgen::Pipeline;

use crate::{SurfaceGrid, SurveyError, World};

pub const MAX_SPAWN_DISTANCE: i32 = 1 << 20;
/// Samples along a side of each map. Without far samplers, each costs a generated column.
const FAR_MAP_SIDE: i32 = 128;
const GENERATED_MAP_SIDE: i32 = 32;
const FIRST_STEP: i32 = 4;
/// How many columns are generated together to see whether the map was right, and how often for each map.
const BATCH: usize = 4;
const BATCHES_PER_MAP: usize = 8;

impl World {
    /// A safe voxel for the feet, near `wish` along x and z. It maps ever larger squares until one shows dry land, and
    /// blocks until it is done.
    pub fn find_spawn(
        self: &Arc<Self>,
        wish: VoxelPos,
        max_distance: i32,
    ) -> Result<Option<VoxelPos>, SurveyError> {
        let (pipeline, area) = {
            let state = self.state.lock();
            (state.settings.pipeline.clone().ok_or(SurveyError::NoGenerator)?, state.area)
        };
        let distance_to = |spot: IVec2| (spot.as_dvec2() - wish.0.xz().as_dvec2()).length();
        let is_in_reach = |spot: IVec2| distance_to(spot) <= max_distance.into();
        let nearest_among = |columns: &[ColumnPos]| -> Result<_, SurveyError> {
            let voxels = self.generate_snapshot(&pipeline, columns)?;
            let spots = safe_spots(&voxels, pipeline.blocks()).filter(|spot| is_in_reach(spot.0.xz()));
            Ok(spots.min_by_key(|spot| (distance_to(spot.0.xz()).to_bits(), spot.0.x, spot.0.z)))
        };
        let middle = VoxelPos(wish.0.min(area.max - 1).max(area.min));
        let home: Vec<_> = middle.column().around(1).filter(|&column| area.touches_column(column)).collect();
        if let Some(spot) = nearest_among(&home)? {
            return Ok(Some(spot));
        }

        let mut seen = FxHashSet::from_iter(home);
        let side = if pipeline.has_far_samplers() { FAR_MAP_SIDE } else { GENERATED_MAP_SIDE };
        let (mut step, mut mapped) = (FIRST_STEP, 0);
        while mapped < max_distance {
            let corner = (middle.0.xz() - side / 2 * step)
                .clamp(IVec2::splat(-WORLD_LIMIT), IVec2::splat(WORLD_LIMIT - side * step));
            let map = self.sample_surface(SurfaceGrid { corner: corner.into(), size: [side; 2], step })?;
            let dry = (0..).zip(map).filter(|(_, surface)| {
                surface.water == surface.ground && surface.ground > pipeline.area().min.y
            });
            let mut dry: Vec<_> =
                dry.map(|(index, _)| corner + step * IVec2::new(index % side, index / side)).collect();
            // What an earlier map covered has had its turn, or a field of lava would use up every map's.
            dry.retain(|&spot| is_in_reach(spot) && (spot - middle.0.xz()).abs().max_element() >= mapped);
            dry.sort_by_key(|&spot| distance_to(spot).to_bits());
            let columns = dry.iter().map(|spot| VoxelPos::new(spot.x, 0, spot.y).column());
            let columns: Vec<_> = columns.filter(|&column| seen.insert(column)).collect();
            for batch in spread(&columns) {
                if let Some(spot) = nearest_among(batch)? {
                    return Ok(Some(spot));
                }
            }
            (mapped, step) = (side / 2 * step, 2 * step);
        }
        Ok(None)
    }

    /// Whether the live world still agrees with [`Self::find_spawn`].
    pub fn is_safe_spot(&self, feet: VoxelPos) -> bool {
        let voxels = self.voxels();
        is_safe_spot(&voxels, voxels.blocks(), feet)
    }

    /// `None` if the column is not loaded, or has no floor there.
    pub fn ground_under(&self, voxel: VoxelPos) -> Option<f64> {
        let (voxels, blocks) = self.snapshot(VoxelBox::sized(voxel, IVec3::ONE));
        ground_under(&voxels, &blocks, voxel)
    }

    fn generate_snapshot(
        self: &Arc<Self>,
        pipeline: &Arc<Pipeline>,
        columns: &[ColumnPos],
    ) -> Result<Snapshot, SurveyError> {
        let mut voxels = Snapshot::default();
        self.survey(
            pipeline,
            columns.to_vec(),
            |column, _| column.clone(),
            |pos, column| drop(voxels.0.insert(pos, column)),
        )?;
        Ok(voxels)
    }
}

/// Batches from all over the list, beginning with its first.
fn spread(columns: &[ColumnPos]) -> impl Iterator<Item = &[ColumnPos]> {
    columns.chunks(BATCH).step_by(columns.len().div_ceil(BATCH * BATCHES_PER_MAP).max(1))
}
