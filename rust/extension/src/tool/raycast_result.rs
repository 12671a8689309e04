use godot::prelude::*;
use strata_voxel::Hit;

use crate::convert::{vector3, vector3i};

/// Where `VoxelTool.raycast` hit.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct VoxelRaycastResult {
    /// The voxel that was hit.
    #[var(no_set)]
    position: Vector3i,
    /// The voxel that the ray came from, where a block would be placed.
    #[var(no_set)]
    previous_position: Vector3i,
    /// Of the face that was hit, along the voxels' axes. Zero if the ray started in the voxel.
    #[var(no_set)]
    normal: Vector3,
    #[var(no_set)]
    distance: f64,
    /// The id of the voxel that was hit.
    #[var(no_set)]
    voxel: i64,
}

impl VoxelRaycastResult {
    pub fn create(Hit { voxel, block, normal, distance }: Hit) -> Gd<Self> {
        Gd::from_object(Self {
            position: vector3i(voxel.0),
            previous_position: vector3i(voxel.0 + normal),
            normal: vector3(normal.as_dvec3()),
            distance,
            voxel: block.into(),
        })
    }
}
