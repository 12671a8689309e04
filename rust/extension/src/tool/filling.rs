//! Writes one block to a voxel or a shape.

use godot::prelude::*;
use strata_voxel::{AIR, Shape, VoxelBox, WriteVoxels};

use super::state::ToolState;
use super::target::{EDIT_SIZE, MAX_EDIT_SECTIONS, with_voxels};
use crate::collections::elements;
use crate::convert::Position;
use crate::errors::{Fallible, in_range};

const MAX_RADIUS: f64 = 1e6;

impl ToolState {
    pub fn set_voxel(&self, pos: Position, id: i64) {
        self.fill("set_voxel", id, || Ok([Shape::voxel(pos.voxel()?)]));
    }

    pub fn do_point(&self, pos: Position) {
        self.fill("do_point", self.get_value(), || Ok([Shape::voxel(pos.voxel()?)]));
    }

    pub fn do_box(&self, begin: Position, end: Position) {
        self.fill("do_box", self.get_value(), || Ok([box_shape(&begin, &end)?]));
    }

    pub fn do_sphere(&self, centre: Position, radius: f64) {
        self.fill("do_sphere", self.get_value(), || Ok([sphere_shape(&centre, radius)?]));
    }

    /// Both are arrays, packed or not.
    pub fn do_path(&self, points: Variant, radii: Variant) {
        self.fill("do_path", self.get_value(), || {
            let elements =
                |array| elements(array).ok_or_else(|| format!("points and radii are arrays, not {array}"));
            let points: Vec<_> = elements(&points)?
                .iter()
                .map(|value| Position::of(value).point())
                .collect::<Fallible<_>>()?;
            let radius = |value: &Variant| {
                in_range("a radius", value.try_to_relaxed().unwrap_or(f64::NAN), 0.0, MAX_RADIUS)
            };
            let radii: Vec<_> = elements(&radii)?.iter().map(radius).collect::<Fallible<_>>()?;
            if points.len() != radii.len() {
                return Err(format!("there are {} points but {} radii", points.len(), radii.len()).into());
            }
            let segment = |to: usize| {
                let ends = [to.saturating_sub(1), to];
                Shape::segment_pieces(ends.map(|end| points[end]), ends.map(|end| radii[end]))
            };
            let pieces = (usize::from(points.len() > 1)..points.len()).flat_map(segment);
            let pieces: Vec<_> = pieces.take(MAX_EDIT_SECTIONS as usize + 1).collect();
            in_range(EDIT_SIZE, pieces.len() as u64, 0, MAX_EDIT_SECTIONS)?;
            Ok(pieces)
        });
    }

    #[inline(always)]
    fn fill<S: AsRef<[Shape]>>(&self, member: &str, id: i64, shapes: impl FnOnce() -> Fallible<S>) {
        self.edit(member, |locked| {
            let (shapes, id) = (shapes()?, locked.check_id(id)?);
            let shapes = shapes.as_ref();
            let is_outside = locked.check_edit(shapes.iter().map(Shape::bounds))?;
            with_voxels!(locked, |voxels| voxels.fill_all(shapes, id));
            Ok(is_outside && id != AIR && shapes.iter().any(|shape| !shape.bounds().is_empty()))
        });
    }
}

#[inline(always)]
pub fn box_shape(begin: &Position, end: &Position) -> Fallible<Shape> {
    Ok(Shape::Box(VoxelBox::spanning(begin.voxel()?, end.voxel()?)))
}

pub fn sphere_shape(centre: &Position, radius: f64) -> Fallible<Shape> {
    Ok(Shape::Sphere { centre: centre.point()?, radius: in_range("a radius", radius, 0.0, MAX_RADIUS)? })
}
