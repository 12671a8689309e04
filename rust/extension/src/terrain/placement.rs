//! Where the voxels lie in the scene.

use glam::{Affine3A, DAffine3, DVec3, IVec3};
use godot::prelude::*;
use strata_voxel::{Cuboid, Ray, VoxelBox, VoxelPos, WORLD_LIMIT};

use crate::convert::{dvec3, vector3};
use crate::errors::{Fallible, in_range};

/// Voxel `origin` lies at the node. The two are subtracted as integers, so drawing and physics see only small numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Placement {
    node: Transform3D,
    to_node: DAffine3,
    origin: IVec3,
}

impl Placement {
    pub fn new(node: Transform3D, origin: IVec3) -> Self {
        let [x, y, z] = node.basis.to_cols().map(dvec3);
        Self { node, to_node: DAffine3::from_cols(x, y, z, dvec3(node.origin)).inverse(), origin }
    }

    pub fn follow(&mut self, node: &Node3D) {
        let transform = transform_of(node);
        if transform != self.node {
            *self = Self::new(transform, self.origin);
        }
    }

    pub fn origin(&self) -> IVec3 {
        self.origin
    }

    pub fn differs_only_in_origin(&self, other: &Self) -> bool {
        self.node == other.node
    }

    /// Of a frame whose zero is the voxel's low corner.
    pub fn transform_at(&self, voxel: VoxelPos) -> Transform3D {
        self.node.translated_local(vector3(voxel.0.as_dvec3() - self.origin.as_dvec3()))
    }

    /// From the scene to voxels that count from this one.
    pub fn inverse_at(&self, voxel: VoxelPos) -> Transform3D {
        let [x, y, z, shift] = self.to_node.to_cols_array_2d().map(DVec3::from);
        let shift = shift + self.origin.as_dvec3() - voxel.0.as_dvec3();
        Transform3D::from_cols(vector3(x), vector3(y), vector3(z), vector3(shift))
    }

    /// Makes a transform into the scene one into voxels that count from `origin`.
    pub fn in_voxels(&self, transform: Affine3A) -> Affine3A {
        (self.to_node * transform.as_daffine3()).as_affine3a()
    }

    fn to_voxel_space(self, point: DVec3) -> Fallible<DVec3> {
        let local = self.to_node.transform_point3(point);
        if !local.is_finite() {
            return Err(format!("{point} is not finite, or the terrain's scale is zero").into());
        }
        Ok(local + self.origin.as_dvec3())
    }

    pub fn voxel_at(&self, point: Vector3) -> Fallible<VoxelPos> {
        Ok(VoxelPos(in_world(self.to_voxel_space(dvec3(point))?.floor())))
    }

    /// The voxels that the box overlaps; at least one, even if it is flat.
    pub fn voxels_in(&self, area: Aabb) -> Fallible<VoxelBox> {
        let (mut low, mut high) = (DVec3::MAX, DVec3::MIN);
        for corner in 0..8 {
            let weights = IVec3::new(corner & 1, (corner >> 1) & 1, corner >> 2).as_dvec3();
            let point = self.to_voxel_space(dvec3(area.position) + dvec3(area.size) * weights)?;
            (low, high) = (low.min(point), high.max(point));
        }
        let min = in_world(low.floor());
        Ok(VoxelBox { min, max: in_world(high.ceil()).max(min + 1) })
    }

    /// The box around `pos + area`, counted from `origin`, and how far 32-bit rounding may have moved it.
    pub fn cuboid(&self, pos: Vector3, area: Aabb) -> Fallible<(Cuboid, DVec3)> {
        let (half, stretch) = (dvec3(area.size) / 2.0, self.to_node.matrix3.abs());
        let middle = self.to_node.transform_point3(dvec3(pos) + dvec3(area.position) + half);
        if !middle.is_finite() {
            return Err(format!("{area} at {pos} is not finite, or the terrain's scale is zero").into());
        }
        let reach = dvec3(pos).abs() + dvec3(area.position).abs() + dvec3(area.size).abs();
        let rounding = stretch * reach * f64::from(2.0 * f32::EPSILON);
        Ok((Cuboid { min: middle, max: middle }.grown(stretch * half.abs()), rounding))
    }

    pub fn motion_in_voxels(&self, motion: Vector3) -> Fallible<DVec3> {
        let voxels = self.to_node.transform_vector3(dvec3(motion));
        voxels
            .is_finite()
            .then_some(voxels)
            .ok_or_else(|| format!("the motion {motion} is not finite").into())
    }

    pub fn motion_in_scene(&self, voxels: DVec3) -> Vector3 {
        self.node.basis * vector3(voxels)
    }

    /// Along the terrain's own y.
    pub fn height_in_voxels(&self, height: f64) -> f64 {
        height * self.to_node.matrix3.row(1).length()
    }

    /// Its distances stay those of the scene.
    pub fn ray(&self, origin: Vector3, direction: Vector3, max_distance: f64) -> Fallible<Ray> {
        let unit =
            dvec3(direction).try_normalize().ok_or_else(|| format!("{direction} is not a direction"))?;
        Ok(Ray {
            origin: self.to_voxel_space(dvec3(origin))?,
            direction: self.to_node.transform_vector3(unit),
            max_distance: in_range("max_distance", max_distance, 0.0, f64::INFINITY)?,
        })
    }
}

fn in_world(point: DVec3) -> IVec3 {
    point.as_ivec3().clamp(IVec3::splat(-WORLD_LIMIT), IVec3::splat(WORLD_LIMIT))
}

pub fn transform_of(node: &Node3D) -> Transform3D {
    if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() }
}
