//! Static bodies of boxes, straight in the physics server.

mod lag;

use std::hash::{BuildHasher, RandomState};
use std::time::Instant;

use glam::IVec3;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{PhysicsServer3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use strata_mesher::COLLIDER_UNITS;
use strata_voxel::{ColumnPos, VoxelBox, VoxelPos};

use super::Placement;
use crate::convert::vector3;

/// By one replaced body. Bodies that touch wake each other too.
const MOST_WOKEN: i32 = 1024;

/// What all of a terrain's bodies have in common.
#[derive(Clone, Copy, PartialEq)]
pub struct BodySettings {
    /// Invalid outside the tree.
    pub space: Rid,
    pub placement: Placement,
    pub layer: u32,
    pub mask: u32,
    /// What a hit reports as its collider.
    pub owner: InstanceId,
}

struct Body {
    rid: Rid,
    corner: VoxelPos,
    /// In `COLLIDER_UNITS` from `corner`.
    bounds: VoxelBox,
    boxes_hash: u64,
}

pub struct Colliders {
    server: Gd<PhysicsServer3D>,
    settings: BodySettings,
    bodies: FxHashMap<ColumnPos, Vec<Body>>,
    /// One for each size of box.
    shapes: FxHashMap<IVec3, Rid>,
    hasher: RandomState,
    /// Where a body was replaced, so that something asleep may have lost its ground.
    disturbed: Vec<(VoxelPos, VoxelBox)>,
    lag: lag::Lag,
    /// What is left of a removed column when a frame's time is up.
    leftovers: Vec<Body>,
}

impl Colliders {
    pub fn new(settings: BodySettings) -> Self {
        let (bodies, shapes, hasher, disturbed, lag, leftovers) = Default::default();
        Self {
            server: PhysicsServer3D::singleton(),
            settings,
            bodies,
            shapes,
            hasher,
            disturbed,
            lag,
            leftovers,
        }
    }

    pub fn body_count(&self) -> usize {
        self.bodies.values().map(Vec::len).sum()
    }

    pub fn configure(&mut self, settings: BodySettings) {
        let old = std::mem::replace(&mut self.settings, settings);
        if old.placement != settings.placement {
            self.lag = Default::default();
        }
        if old != settings {
            self.free_leftovers();
            self.bodies
                .values()
                .flatten()
                .for_each(|body| body.configure(&mut self.server, Some(&old), &settings));
        }
    }

    /// Keeps the bodies whose boxes are unchanged.
    pub fn replace(&mut self, column: ColumnPos, groups: &[Vec<VoxelBox>]) {
        self.put_in_place(column);
        let mut old = self.bodies.remove(&column).unwrap_or_default();
        let body = |boxes: &Vec<VoxelBox>| {
            let hash = self.hasher.hash_one(boxes);
            match old.iter().position(|body| body.boxes_hash == hash) {
                Some(index) => old.swap_remove(index),
                None => self.create_body(column, boxes, hash),
            }
        };
        let bodies: Vec<_> = groups.iter().map(body).collect();
        for body in old {
            self.server.free_rid(body.rid);
            self.disturbed.push((body.corner, body.bounds));
        }
        if !bodies.is_empty() {
            self.bodies.insert(column, bodies);
        }
    }

    /// What sleeps on the column stays asleep, and so in place.
    /// Bodies that the deadline leaves wait for [`Self::free_leftovers`].
    pub fn remove(&mut self, column: ColumnPos, deadline: Instant) {
        self.leftovers.extend(self.bodies.remove(&column).into_iter().flatten());
        while let Some(body) = self.leftovers.pop_if(|_| Instant::now() < deadline) {
            self.server.free_rid(body.rid);
        }
    }

    pub fn free_leftovers(&mut self) {
        self.leftovers.drain(..).for_each(|body| self.server.free_rid(body.rid));
    }

    /// Neither engine wakes a body when its ground goes. Spaces may be queried only during a physics frame.
    pub fn wake_bodies(&mut self) {
        for (corner, bounds) in std::mem::take(&mut self.disturbed) {
            let Some(mut space) = self.server.space_get_direct_state(self.settings.space) else { return };
            let (shape, offset) = self.shape_for(bounds.grown(COLLIDER_UNITS));
            let own = corner.column().around(1).filter_map(|column| self.bodies.get(&column)).flatten();
            let mut query = PhysicsShapeQueryParameters3D::new_gd();
            query.set_shape_rid(shape);
            query.set_transform(self.settings.placement.transform_at(corner) * offset);
            query.set_exclude(&own.map(|body| body.rid).collect());
            for hit in space.intersect_shape_ex(&query).max_results(MOST_WOKEN).done().iter_shared() {
                let body: Rid = hit.at("rid").to();
                if self.server.body_get_state(body, BodyState::SLEEPING).booleanize() {
                    self.server.body_set_state(body, BodyState::SLEEPING, &false.to_variant());
                }
            }
        }
    }

    fn shape_for(&mut self, area: VoxelBox) -> (Rid, Transform3D) {
        let size = area.max - area.min;
        let shape = *self.shapes.entry(size).or_insert_with(|| box_shape(&mut self.server, size));
        (shape, Transform3D::IDENTITY.translated(half_in_voxels(area.min + area.max)))
    }

    fn create_body(&mut self, column: ColumnPos, boxes: &[VoxelBox], boxes_hash: u64) -> Body {
        let (server, rid) = (&mut self.server.clone(), self.server.body_create());
        server.body_set_mode(rid, BodyMode::STATIC);
        server.body_attach_object_instance_id(rid, self.settings.owner.to_i64() as u64);
        let bounds = boxes.iter().copied().reduce(VoxelBox::union).unwrap_or_default();
        let top = IVec3::Y * bounds.max.y.div_euclid(COLLIDER_UNITS);
        let lift = top * COLLIDER_UNITS;
        for area in boxes {
            let (shape, offset) = self.shape_for(area.moved(-lift));
            server.body_add_shape_ex(rid, shape).transform(offset).done();
        }
        let corner = VoxelPos(column.section(0).corner().0 + top);
        let body = Body { rid, corner, bounds: bounds.moved(-lift), boxes_hash };
        body.configure(server, None, &self.settings);
        body
    }
}

impl Body {
    fn place(&self, server: &mut PhysicsServer3D, placement: &Placement) {
        server.body_set_state(
            self.rid,
            BodyState::TRANSFORM,
            &placement.transform_at(self.corner).to_variant(),
        );
    }

    /// Each call costs a step for every box, so only what differs from `old` is set.
    fn configure(&self, server: &mut PhysicsServer3D, old: Option<&BodySettings>, new: &BodySettings) {
        if old.is_none_or(|old| (old.layer, old.mask) != (new.layer, new.mask)) {
            server.body_set_collision_layer(self.rid, new.layer);
            server.body_set_collision_mask(self.rid, new.mask);
        }
        if old.is_none_or(|old| old.placement != new.placement) {
            self.place(server, &new.placement);
        }
        // Last, because a body in a space is rebuilt at every change.
        if old.is_none_or(|old| old.space != new.space) {
            server.body_set_space(self.rid, new.space);
        }
    }
}

fn half_in_voxels(units: IVec3) -> Vector3 {
    vector3(units.as_dvec3() / f64::from(2 * COLLIDER_UNITS))
}

fn box_shape(server: &mut PhysicsServer3D, size: IVec3) -> Rid {
    let shape = server.box_shape_create();
    server.shape_set_data(shape, &half_in_voxels(size).to_variant());
    // Jolt rounds edges by the margin, which would leave grooves between boxes.
    server.shape_set_margin(shape, 0.0);
    shape
}

impl Drop for Colliders {
    fn drop(&mut self) {
        let bodies = self.bodies.values().flatten().chain(&self.leftovers).map(|body| body.rid);
        bodies.chain(self.shapes.values().copied()).for_each(|rid| self.server.free_rid(rid));
    }
}
