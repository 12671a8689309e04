//! Between Godot's values and Strata's.

use glam::{DVec3, IVec3};
use godot::prelude::*;
use strata_voxel::VoxelPos;

use crate::errors::Fallible;

#[inline]
pub fn ivec3(vector: Vector3i) -> IVec3 {
    IVec3::new(vector.x, vector.y, vector.z)
}

#[inline]
pub fn vector3i(vector: IVec3) -> Vector3i {
    Vector3i::new(vector.x, vector.y, vector.z)
}

#[inline]
pub fn dvec3(vector: Vector3) -> DVec3 {
    DVec3::new(vector.x.into(), vector.y.into(), vector.z.into())
}

#[inline]
pub fn vector3(vector: DVec3) -> Vector3 {
    Vector3::from_array(vector.as_vec3().to_array())
}

/// An absolute position from a `Vector3i`, which stays exact, or from a `Vector3`.
pub fn point(value: &Variant) -> Fallible<DVec3> {
    match value.get_type() {
        VariantType::VECTOR3I => Ok(ivec3(value.to()).as_dvec3()),
        VariantType::VECTOR3 if value.to::<Vector3>().is_finite() => Ok(dvec3(value.to())),
        _ => Err(format!("a position is a Vector3i or a finite Vector3, not {value}").into()),
    }
}

/// The voxel that holds a [`point`].
#[inline]
pub fn voxel(value: &Variant) -> Fallible<VoxelPos> {
    match value.try_to::<Vector3i>() {
        Ok(exact) => Ok(VoxelPos(ivec3(exact))),
        Err(_) => point(value).map(|point| VoxelPos(point.floor().as_ivec3())),
    }
}
