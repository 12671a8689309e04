//! Between Godot's values and Strata's.

use glam::{DVec3, IVec3};
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use strata_voxel::{LightLevel, VoxelPos, floor};

use crate::errors::Fallible;
use crate::unbound::Argument;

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

pub fn light_vector(level: Option<LightLevel>) -> Vector2i {
    level.map_or(Vector2i::splat(-1), |level| Vector2i::new(level.sky.into(), level.block.into()))
}

/// Scripts' integers are taken whole, since gdext would abort the caller over one that does not fit.
#[inline]
pub fn saturated(number: i64) -> i32 {
    number.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

/// An absolute position, given as a `Vector3i`, which stays exact, or as a `Vector3`.
#[derive(Debug)]
pub enum Position {
    Voxel(IVec3),
    Point(Vector3),
    /// Reported by whoever uses it, which knows how errors should reach the user.
    Wrong(Variant),
}

impl Position {
    #[inline]
    pub fn of(value: &Variant) -> Self {
        match value.get_type() {
            VariantType::VECTOR3I => Self::Voxel(ivec3(value.to())),
            VariantType::VECTOR3 if value.to::<Vector3>().is_finite() => Self::Point(value.to()),
            _ => Self::Wrong(value.clone()),
        }
    }

    pub fn point(&self) -> Fallible<DVec3> {
        match self {
            Self::Voxel(voxel) => Ok(voxel.as_dvec3()),
            Self::Point(point) => Ok(dvec3(*point)),
            Self::Wrong(value) => {
                Err(format!("a position is a Vector3i or a finite Vector3, not {value}").into())
            }
        }
    }

    /// The voxel that holds the position.
    #[inline(always)]
    pub fn voxel(&self) -> Fallible<VoxelPos> {
        match self {
            Self::Voxel(voxel) => Ok(VoxelPos(*voxel)),
            _ => self.point().map(|point| VoxelPos(point.to_array().map(floor).into())),
        }
    }
}

impl GodotConvert for Position {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl FromGodot for Position {
    fn try_from_godot(value: Variant) -> Result<Self, ConvertError> {
        Ok(Self::of(&value))
    }
}

impl Argument for Position {
    #[inline]
    fn read(value: &Variant) -> Option<Self> {
        Some(Self::of(value))
    }
}
