//! What the methods of `VoxelTool` do.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};

use godot::classes::RandomNumberGenerator;
use godot::prelude::*;
use strata_voxel::{AIR, BlockId, Buffer, Ray, ReadVoxels, Shape, VoxelBox, VoxelPos, WriteVoxels};
use strata_worldgen::PassError;

use super::VoxelBuffer;
use super::pass_call::Running;
use super::raycast_result::VoxelRaycastResult;
use super::target::{Locked, Target, with_voxels};
use crate::blocks::find_id;
use crate::collections::{States, elements};
use crate::convert::{Position, light_vector, vector3i};
use crate::errors::{Fallible, in_range};
use crate::terrain::Placement;

/// As many as in a cube of 1,024 voxels a side.
const MAX_EDIT_SECTIONS: u64 = 1 << 18;
const EDIT_SIZE: &str = "the number of 16 x 16 x 16 sections in one edit";
const MAX_RADIUS: f64 = 1e6;

pub struct ToolState {
    pub target: Target,
    value: AtomicI64,
    warned_of_outside: AtomicBool,
}

impl ToolState {
    pub fn new(target: Target) -> Self {
        Self { target, value: AtomicI64::new(AIR.into()), warned_of_outside: AtomicBool::new(false) }
    }

    pub fn get_value(&self) -> i64 {
        self.value.load(Relaxed)
    }

    pub fn set_value(&self, id: i64) {
        self.value.store(id, Relaxed);
    }

    pub fn get_voxel(&self, pos: Position) -> i64 {
        let id = self.run("get_voxel", |locked| {
            let pos = pos.voxel()?;
            Ok(match locked {
                Locked::Pass(running, _) if !running.canvas.editable_area().contains(pos) => None,
                _ => with_voxels!(locked, |voxels| voxels.voxel(pos)),
            })
        });
        id.flatten().map_or(-1, i64::from)
    }

    pub fn get_light(&self, pos: Position) -> Vector2i {
        let level = self.run("get_light", |locked| match locked {
            Locked::Terrain(voxels) => Ok(voxels.light(pos.voxel()?)),
            _ => Err("only the tool of a terrain has this".into()),
        });
        light_vector(level.flatten())
    }

    pub fn set_voxel(&self, pos: Position, id: i64) {
        self.fill("set_voxel", id, || Ok([Shape::voxel(pos.voxel()?)]));
    }

    pub fn do_point(&self, pos: Position) {
        self.fill("do_point", self.get_value(), || Ok([Shape::voxel(pos.voxel()?)]));
    }

    pub fn do_box(&self, begin: Position, end: Position) {
        self.fill("do_box", self.get_value(), || {
            Ok([Shape::Box(VoxelBox::spanning(begin.voxel()?, end.voxel()?))])
        });
    }

    pub fn do_sphere(&self, centre: Position, radius: f64) {
        self.fill("do_sphere", self.get_value(), || {
            Ok([Shape::Sphere {
                centre: centre.point()?,
                radius: in_range("a radius", radius, 0.0, MAX_RADIUS)?,
            }])
        });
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

    /// What is not loaded reads as air.
    pub fn copy(&self, pos: Position, buffer: Option<Gd<VoxelBuffer>>) {
        let destination = buffer.map(|buffer| buffer.bind().voxels().clone());
        let size = destination.as_ref().map(|buffer| buffer.lock().size());
        let copied = self.run("copy", |locked| {
            let mut copied = Buffer::new(size.ok_or("the buffer is null")?)?;
            let from = VoxelBox::sized(pos.voxel()?, copied.size());
            let inside = from.intersection(VoxelBox::WORLD);
            if !inside.is_empty() {
                with_voxels!(locked, |voxels| copied.copy_from(
                    &*voxels,
                    inside,
                    VoxelPos(inside.min - from.min),
                    None
                ));
            }
            Ok(copied)
        });
        if let (Some(destination), Some(copied)) = (destination, copied) {
            *destination.lock() = copied;
        }
    }

    pub fn paste(&self, pos: Position, buffer: Option<Gd<VoxelBuffer>>) {
        self.paste_except("paste", &pos, buffer, None);
    }

    pub fn paste_masked(&self, pos: Position, buffer: Option<Gd<VoxelBuffer>>, skipped_id: i64) {
        self.paste_except("paste_masked", &pos, buffer, skipped_id.try_into().ok());
    }

    pub fn raycast(
        &self,
        origin: Vector3,
        direction: Vector3,
        max_distance: f64,
        mask: i64,
    ) -> Option<Gd<VoxelRaycastResult>> {
        let hit = self.run("raycast", |locked| {
            let ray: Ray = self.placement().ray(origin, direction, max_distance)?;
            Ok(match locked {
                Locked::Buffer(buffer) => ray.cast(&**buffer, |id| id != AIR),
                Locked::Terrain(voxels) => ray.cast_at_blocks(voxels, voxels.blocks(), mask as u32),
                Locked::Pass(running, blocks) => ray.cast_at_blocks(&running.canvas, blocks, mask as u32),
            })
        });
        hit.flatten().map(VoxelRaycastResult::create)
    }

    pub fn is_area_editable(&self, area: Aabb) -> bool {
        let is_editable = self.run("is_area_editable", |locked| {
            let area = self.placement().voxels_in(area)?;
            let is_inside = with_voxels!(locked, |voxels| area.intersection(voxels.editable_area()) == area);
            Ok(is_inside && !matches!(locked, Locked::Terrain(voxels) if !voxels.is_loaded(area)))
        });
        is_editable.unwrap_or(false)
    }

    pub fn get_block_id(&self, name: GString, states: States) -> i64 {
        let id = self.run("get_block_id", |locked| {
            find_id(locked.blocks().ok_or("a buffer has no block library")?, &name, &states)
        });
        id.map_or(-1, i64::from)
    }

    pub fn get_main_area_min(&self) -> Vector3i {
        self.in_pass("get_main_area_min", |running| vector3i(running.canvas.main_area().min))
            .unwrap_or_default()
    }

    pub fn get_main_area_max(&self) -> Vector3i {
        self.in_pass("get_main_area_max", |running| vector3i(running.canvas.main_area().max))
            .unwrap_or_default()
    }

    pub fn get_editable_area_min(&self) -> Vector3i {
        vector3i(self.editable_area("get_editable_area_min").min)
    }

    pub fn get_editable_area_max(&self) -> Vector3i {
        vector3i(self.editable_area("get_editable_area_max").max)
    }

    /// Never null, so that a mistake gives one error and not a second in the caller.
    pub fn get_rng(&self) -> Gd<RandomNumberGenerator> {
        self.in_pass("get_rng", Running::rng).unwrap_or_else(RandomNumberGenerator::new_gd)
    }

    pub fn retry_later(&self, reason: GString) {
        self.in_pass("retry_later", |running| {
            running.error.get_or_insert(PassError::Retry(reason.to_string()));
        });
    }

    /// Runs `action` with the target locked, and reports its error once the lock is free.
    #[inline(always)]
    pub(super) fn run<T>(&self, member: &str, action: impl FnOnce(&mut Locked) -> Fallible<T>) -> Option<T> {
        let result = self.target.lock().and_then(|mut locked| action(&mut locked));
        result.map_err(|error| self.report(member, error)).ok()
    }

    #[cold]
    pub(super) fn report(&self, member: &str, error: impl Display) {
        let message = format!("VoxelTool.{member}: {error}");
        match &self.target {
            Target::Pass(call) => call.report(message),
            _ => godot_error!("{message}."),
        }
    }

    fn in_pass<T>(&self, member: &str, action: impl FnOnce(&mut Running) -> T) -> Option<T> {
        self.run(member, |locked| match locked {
            Locked::Pass(running, _) => Ok(action(running)),
            _ => Err("only the tool of a pass has this".into()),
        })
    }

    fn editable_area(&self, member: &str) -> VoxelBox {
        self.run(member, |locked| Ok(with_voxels!(locked, |voxels| voxels.editable_area())))
            .unwrap_or_default()
    }

    pub(super) fn placement(&self) -> Placement {
        match &self.target {
            Target::Terrain(link) => link.placement(),
            _ => Placement::default(),
        }
    }

    #[inline(always)]
    fn fill<S: AsRef<[Shape]>>(&self, member: &str, id: i64, shapes: impl FnOnce() -> Fallible<S>) {
        let missed = self.run(member, |locked| {
            let (shapes, id) = (shapes()?, locked.check_id(id)?);
            let shapes = shapes.as_ref();
            with_voxels!(locked, |voxels| {
                let sections = checked_size(shapes.iter().map(Shape::bounds), voxels.editable_area())?;
                voxels.fill_all(shapes, id);
                Ok(sections == 0 && id != AIR && shapes.iter().any(|shape| !shape.bounds().is_empty()))
            })
        });
        self.warn_if_missed(member, missed);
    }

    fn paste_except(
        &self,
        member: &str,
        pos: &Position,
        buffer: Option<Gd<VoxelBuffer>>,
        skipped: Option<BlockId>,
    ) {
        // A copy shares its voxels, and lets a buffer be pasted into itself.
        let source = buffer.map(|buffer| {
            let buffer = buffer.bind();
            let mut voxels = buffer.voxels().lock();
            (voxels.highest_id(skipped), voxels.clone())
        });
        let missed = self.run(member, |locked| {
            let ((highest_id, source), to) = (source.ok_or("the buffer is null")?, pos.voxel()?);
            locked.check_id(highest_id.into())?;
            with_voxels!(locked, |voxels| {
                let sections = checked_size([VoxelBox::sized(to, source.size())], voxels.editable_area())?;
                voxels.copy_from(&source, source.editable_area(), to, skipped);
                Ok(sections == 0 && highest_id != AIR)
            })
        });
        self.warn_if_missed(member, missed);
    }

    #[inline]
    pub(super) fn warn_if_missed(&self, member: &str, missed: Option<bool>) {
        if missed == Some(true)
            && matches!(self.target, Target::Terrain(_))
            && !self.warned_of_outside.swap(true, Relaxed)
        {
            godot_warn!(
                "VoxelTool.{member}: nothing was written, since it lies outside the terrain's bounds, or too far above or below its generator's columns."
            );
        }
    }
}

/// How many sections the parts of an edit touch.
#[inline(always)]
fn checked_size(parts: impl IntoIterator<Item = VoxelBox>, editable: VoxelBox) -> Fallible<u64> {
    let sections = parts
        .into_iter()
        .map(|part| part.intersection(editable).section_count())
        .fold(0, u64::saturating_add);
    in_range(EDIT_SIZE, sections, 0, MAX_EDIT_SECTIONS)
}
