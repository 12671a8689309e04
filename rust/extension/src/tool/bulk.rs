//! Reads and writes through packed arrays.

use glam::IVec3;
use godot::prelude::*;
use strata_voxel::{AIR, BlockId, VoxelBox, VoxelPos, WriteVoxels, fill_runs, floor, read_flat, write_flat};

use super::state::ToolState;
use super::target::{Locked, with_voxels};
use crate::collections::elements;
use crate::convert::{Position, ivec3};
use crate::errors::{Fallible, in_range};

const MAX_ELEMENTS: i128 = 1 << 26;

impl ToolState {
    /// -1 wherever `get_voxel` gives that.
    pub fn get_voxels(&self, pos: Position, size: Vector3i) -> PackedInt32Array {
        let ids = self.run("get_voxels", |locked| {
            let (area, count) = array_box(pos.voxel()?, ivec3(size))?;
            let mut ids = PackedInt32Array::new();
            ids.resize(count);
            ids.as_mut_slice().fill(-1);
            let is_terrain = matches!(locked, Locked::Terrain(_));
            with_voxels!(locked, |voxels| {
                let readable = if is_terrain { VoxelBox::WORLD } else { voxels.editable_area() };
                read_flat(&*voxels, area, readable, ids.as_mut_slice(), i32::from);
            });
            Ok(ids)
        });
        ids.unwrap_or_default()
    }

    /// -1 leaves a voxel as it is.
    pub fn set_voxels(&self, pos: Position, size: Vector3i, ids: PackedInt32Array) {
        let ids = ids.as_slice();
        let (lowest, highest) = ids.iter().fold((0, 0), |(low, high), &id| (id.min(low), id.max(high)));
        self.edit("set_voxels", |locked| {
            let (area, count) = array_box(pos.voxel()?, ivec3(size))?;
            check_length("ids", ids.len(), count)?;
            locked.check_id(if lowest < -1 { lowest } else { highest }.into())?;
            let is_outside = locked.check_edit([area])?;
            // -1 becomes `UNWRITTEN`.
            with_voxels!(locked, |voxels| write_flat(voxels, area, ids, |id| id as BlockId));
            Ok(is_outside && highest > 0)
        });
    }

    /// From `corner`'s y up to, but without, each `offset + scale * height`.
    pub fn do_heightmap(&self, corner: Position, size: Vector2i, heights: Variant, scale: f64, offset: f64) {
        let runs = corner.voxel().and_then(|corner| {
            let (area, count) = array_box(corner, IVec3::new(size.x, 1, size.y))?;
            let tops = levels("heights", &heights, count, |height| offset + scale * height)?;
            Ok((area, vec![corner.0.y; count], tops))
        });
        self.fill_runs("do_heightmap", runs);
    }

    /// From each bottom up to, but without, its top.
    pub fn do_runs(&self, corner: Vector2i, size: Vector2i, bottoms: Variant, tops: Variant) {
        let runs = array_box(VoxelPos::new(corner.x, 0, corner.y), IVec3::new(size.x, 1, size.y));
        let runs = runs.and_then(|(area, count)| {
            Ok((area, levels("bottoms", &bottoms, count, |y| y)?, levels("tops", &tops, count, |y| y)?))
        });
        self.fill_runs("do_runs", runs);
    }

    fn fill_runs(&self, member: &str, runs: Fallible<(VoxelBox, Vec<i32>, Vec<i32>)>) {
        self.edit(member, |locked| {
            let ((mut area, bottoms, tops), id) = (runs?, locked.check_id(self.get_value())?);
            let used = bottoms.iter().zip(&tops).filter(|(bottom, top)| bottom < top);
            (area.min.y, area.max.y) = used
                .fold((i32::MAX, i32::MIN), |(low, high), (&bottom, &top)| (low.min(bottom), high.max(top)));
            let is_outside = locked.check_edit([area])?;
            let run = |x: i32, z: i32| {
                let index = (x - area.min.x + (area.max.x - area.min.x) * (z - area.min.z)) as usize;
                bottoms[index]..tops[index]
            };
            with_voxels!(locked, |voxels| fill_runs(voxels, area, id, run));
            Ok(is_outside && id != AIR && !area.is_empty())
        });
    }
}

/// With the length of its array.
fn array_box(corner: VoxelPos, size: IVec3) -> Fallible<(VoxelBox, usize)> {
    in_range("each side of the size", size.min_element(), 0, i32::MAX)?;
    let count = size.to_array().map(i128::from).iter().product();
    Ok((VoxelBox::sized(corner, size), in_range("the length of an array", count, 0, MAX_ELEMENTS)? as usize))
}

fn check_length(name: &str, given: usize, expected: usize) -> Fallible<()> {
    if given == expected {
        Ok(())
    } else {
        Err(format!("that size takes {expected} {name}, not {given}").into())
    }
}

/// A y for each spot, from one number or an array of them.
fn levels(name: &str, value: &Variant, count: usize, y_of: impl Fn(f64) -> f64) -> Fallible<Vec<i32>> {
    let number = |value: &Variant| match value.get_type() {
        VariantType::INT => Some(value.to::<i64>() as f64),
        _ => value.try_to::<f64>().ok(),
    };
    let numbers: Option<Vec<f64>> = match value.get_type() {
        VariantType::PACKED_FLOAT32_ARRAY => Some(widened(value.to::<PackedFloat32Array>().as_slice())),
        VariantType::PACKED_INT32_ARRAY => Some(widened(value.to::<PackedInt32Array>().as_slice())),
        VariantType::INT | VariantType::FLOAT => number(value).map(|all| vec![all; count]),
        _ => elements(value).and_then(|all| all.iter().map(number).collect()),
    };
    let mut numbers = numbers.ok_or_else(|| format!("{name} is a number or an array of numbers"))?;
    check_length(name, numbers.len(), count)?;
    numbers.iter_mut().for_each(|number| *number = y_of(*number));
    if numbers.iter().any(|y| y.is_nan()) {
        return Err(format!("{name} gives a y that is NaN").into());
    }
    Ok(numbers.into_iter().map(floor).collect())
}

fn widened<T: Copy + Into<f64>>(numbers: &[T]) -> Vec<f64> {
    numbers.iter().map(|&number| number.into()).collect()
}
