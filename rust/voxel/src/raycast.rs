//! Finds the first voxel along a ray (Amanatides and Woo 1987), crossing empty sections in one step.

use glam::{DVec3, IVec3};

use crate::{BlockId, Cell, ReadVoxels, VoxelPos, WORLD_LIMIT};

/// Longer rays end here.
pub const MAX_RAY_LENGTH: f64 = 65_536.0;

/// In voxel space: voxel `v` spans `v` to `v + 1`.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin: DVec3,
    /// Finite and not zero. Distances are in multiples of this.
    pub direction: DVec3,
    pub max_distance: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub voxel: VoxelPos,
    pub block: BlockId,
    /// Of the face that was entered; zero if the ray started in the voxel.
    pub normal: IVec3,
    pub distance: f64,
}

impl Ray {
    /// The first voxel whose id passes `stops`. The ray goes through what is not loaded.
    pub fn cast(&self, voxels: &impl ReadVoxels, stops: impl Fn(BlockId) -> bool) -> Option<Hit> {
        if self.origin.abs().max_element() > f64::from(WORLD_LIMIT) {
            return None;
        }
        let limit = self.max_distance.min(MAX_RAY_LENGTH / self.direction.length());
        let inverse = self.direction.recip();
        let mut walk = Walk { voxel: self.origin.floor().as_ivec3(), normal: IVec3::ZERO, distance: 0.0 };
        while walk.distance <= limit {
            let pos = VoxelPos(walk.voxel).section();
            match voxels.section(pos).filter(|section| section.ids().iter().any(|&id| stops(id))) {
                None => self.leave_cube(&mut walk, inverse, pos.corner().0, 16),
                Some(section) => {
                    while VoxelPos(walk.voxel).section() == pos && walk.distance <= limit {
                        let Walk { voxel, normal, distance } = walk;
                        let block = section.get(Cell::of(VoxelPos(voxel)));
                        if stops(block) {
                            return Some(Hit { voxel: VoxelPos(voxel), block, normal, distance });
                        }
                        self.leave_cube(&mut walk, inverse, voxel, 1);
                    }
                }
            }
        }
        None
    }

    #[inline(always)]
    fn leave_cube(&self, walk: &mut Walk, inverse: DVec3, corner: IVec3, size: i32) {
        let forwards = self.direction.cmpgt(DVec3::ZERO);
        let walls = IVec3::select(forwards, corner + size, corner);
        let exits = (walls.as_dvec3() - self.origin) * inverse;
        let exits = DVec3::select(inverse.is_finite_mask(), exits, DVec3::INFINITY);
        let axis = exits.min_position();
        walk.distance = exits[axis].abs();
        if size > 1 {
            // Rounding must not step back, or the walk could circle between sections.
            let reached = (self.origin + self.direction * walk.distance).floor().as_ivec3();
            let ahead = IVec3::select(forwards, reached.max(walk.voxel), reached.min(walk.voxel));
            walk.voxel = ahead.clamp(corner, corner + (size - 1));
        }
        let step = if forwards.test(axis) { 1 } else { -1 };
        walk.voxel[axis] = walls[axis] + step.min(0);
        walk.normal = IVec3::AXES[axis] * -step;
    }
}

struct Walk {
    voxel: IVec3,
    normal: IVec3,
    distance: f64,
}
