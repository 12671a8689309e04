//! Chooses the places of one item's instances in a column.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use glam::{Affine3A, IVec3, Quat, Vec3};
use strata_voxel::{ColumnPos, ROWS, VoxelPos};
use strata_worldgen::{mix, spots_of};

use super::footing::Footings;

pub struct Rules {
    pub seed: u64,
    /// For each square voxel.
    pub density: f32,
    /// By id.
    pub is_ground: Vec<bool>,
    pub heights: RangeInclusive<i64>,
    /// Rise over run.
    pub slopes: RangeInclusive<f32>,
    pub under_water: bool,
    pub random_turn: bool,
    pub scales: [f32; 2],
    pub vertical_offset: f32,
}

pub struct Instance {
    /// Stays the same whatever happens to the column.
    pub number: u32,
    /// The voxel just above its ground.
    voxel: IVec3,
    /// From that voxel's low corner.
    pose: Affine3A,
}

impl Instance {
    pub fn voxel(&self) -> VoxelPos {
        VoxelPos(self.voxel)
    }

    /// In a frame whose zero is the low corner of `origin`.
    pub fn pose_from(&self, origin: VoxelPos) -> Affine3A {
        let offset = (self.voxel.as_dvec3() - origin.0.as_dvec3()).as_vec3a();
        Affine3A { translation: self.pose.translation + offset, ..self.pose }
    }
}

impl Rules {
    /// Each try draws from a hash of its own, so one that fails moves no other.
    pub fn place(&self, column: ColumnPos, footings: &Footings) -> impl Iterator<Item = Instance> {
        let (seed, spots) = (mix(self.seed, [column.x, column.z]), spots_of(column));
        let share = |bits: u64, byte: u32| f32::from((bits >> (8 * byte)) as u8) / 255.0;
        let fraction = f64::from((seed >> 32) as u32) / (1u64 << 32) as f64;
        let tries = (f64::from(self.density) * ROWS as f64 + fraction) as u32;
        (0..tries).filter_map(move |number| {
            let bits = mix(seed, [number as i32, 0]);
            let row = (bits >> 56) as usize;
            let footing = footings.0[row].filter(|footing| {
                self.is_ground.get(usize::from(footing.block)) == Some(&true)
                    && footing.is_under_water == self.under_water
                    && self.heights.contains(&footing.y.into())
                    && self.slopes.contains(&footings.slope(row))
            })?;
            let scale = self.scales[0] + (self.scales[1] - self.scales[0]) * share(bits, 3);
            let turn = Quat::from_rotation_y(if self.random_turn { TAU * share(bits, 4) } else { 0.0 });
            // Off the very edge, where it would hang over a step.
            let [x, z] = [5, 6].map(|byte| 0.15 + 0.7 * share(bits, byte));
            Some(Instance {
                number,
                voxel: IVec3::new(spots[row][0], footing.y, spots[row][1]),
                pose: Affine3A::from_scale_rotation_translation(
                    Vec3::splat(scale),
                    turn,
                    Vec3::new(x, self.vertical_offset * scale, z),
                ),
            })
        })
    }
}
