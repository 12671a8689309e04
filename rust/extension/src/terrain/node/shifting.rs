//! Shifts the origin together with the nodes that follow it.

use glam::{BVec3, IVec3};
use godot::prelude::*;
use strata_voxel::{EDGE, VoxelBox};

use super::VoxelTerrain;
use crate::convert::{ivec3, vector3i};
use crate::errors::{Fallible, Report};
use crate::terrain::followers::Followers;
use crate::terrain::viewer::eyes_of;
use crate::threads::is_main_thread;

pub(super) const TERRAINS: &str = "_strata_terrains";
const LEAST_DISTANCE: i64 = 16;

#[godot_api(secondary)]
impl VoxelTerrain {
    /// Adds `delta` to `origin`, and moves the nodes that follow it so that they stay at their voxels.
    #[func(gd_self)]
    fn shift_origin(this: Gd<Self>, delta: Vector3i) {
        Self::shift(this, ivec3(delta)).report("VoxelTerrain.shift_origin");
    }
}

impl VoxelTerrain {
    /// For the start of a physics frame, when nodes and their bodies agree.
    pub fn keep_origin_near(mut this: Gd<Self>) {
        let delta = this.bind().wanted_shift();
        if let Some(delta) = delta {
            Self::shift(this, delta).report("VoxelTerrain.auto_shift_origin");
        } else {
            this.bind_mut().hurry_colliders(None);
        }
    }

    fn wanted_shift(&self) -> Option<IVec3> {
        self.auto_shift_origin.then_some(())?;
        let (placement, node) = (self.placement(), self.to_gd().upcast::<Node3D>());
        let eye = eyes_of(&node).into_iter().find(|eye| *eye != node && !eye.is_ancestor_of(&node))?;
        let [eye, zero] =
            [eye.get_global_position(), Vector3::ZERO].map(|point| placement.voxel_at(point).ok());
        let away = eye?.0.saturating_sub(zero?.0);
        let limit = self.origin_shift_distance.clamp(LEAST_DISTANCE, i32::MAX.into()) as i32;
        let is_far = away.cmpgt(IVec3::splat(limit)) | away.cmplt(IVec3::splat(-limit));
        // Heights stay while they can, since fog and scripts often go by them.
        let whole_sections = away / EDGE * EDGE;
        is_far.any().then(|| IVec3::select(BVec3::new(true, is_far.y, true), whole_sections, IVec3::ZERO))
    }

    /// No terrain is bound while nodes move, since their scripts are told.
    fn shift(this: Gd<Self>, delta: IVec3) -> Fallible<()> {
        let node = this.clone().upcast::<Node3D>();
        if !is_main_thread() || !node.is_inside_tree() {
            return Err("the terrain must be in the tree, and the call on the main thread".into());
        } else if delta == IVec3::ZERO {
            return Ok(());
        }
        let (followers, offset) =
            (Followers::of(&node), -this.bind().placement().motion_in_scene(delta.as_dvec3()));
        let others = node.get_tree().get_nodes_in_group(TERRAINS);
        let others = others.iter_shared().filter_map(|other| other.try_cast::<Self>().ok()).filter(|other| {
            *other != this
                && other.get_world_3d() == node.get_world_3d()
                && !followers.carry(&other.clone().upcast())
        });
        let mut shifts = vec![(this.clone(), delta, Vector3::ZERO)];
        for other in others {
            // Its voxels may have another size or direction, and then its node takes up the rest.
            let placement = other.bind().placement();
            let own = placement.motion_in_voxels(-offset).unwrap_or_default().round();
            shifts.push((other, own.as_ivec3(), offset + placement.motion_in_scene(own)));
        }
        let bodies = followers.bodies();
        followers.move_by(offset, || {
            for (terrain, delta, rest) in
                shifts.iter_mut().filter(|(terrain, ..)| terrain.is_instance_valid())
            {
                if *rest != Vector3::ZERO {
                    let position = terrain.get_global_position() + *rest;
                    terrain.set_global_position(position);
                }
                terrain.bind_mut().shift_scene(*delta, bodies.clone());
            }
        });
        for (mut terrain, delta, _) in shifts {
            if terrain.is_instance_valid() {
                terrain.emit_signal("origin_shifted", vslice![vector3i(delta)]);
            }
        }
        Ok(())
    }

    fn shift_scene(&mut self, delta: IVec3, bodies: Vec<Gd<Node3D>>) {
        self.origin = vector3i(ivec3(self.origin).wrapping_add(delta));
        self.shifted_bodies = bodies;
        let placement = self.placement();
        if let Some(scene) = &mut self.scene {
            scene.colliders.fall_behind(placement);
        }
        self.place(true);
        self.hurry_colliders(None);
    }

    /// After a shift, moves the colliders that something could touch now, and those of `also`.
    pub(super) fn hurry_colliders(&mut self, also: Option<VoxelBox>) {
        if self.scene.as_ref().is_none_or(|scene| scene.colliders.lagging_columns() == 0) {
            return self.shifted_bodies.clear();
        } else if !is_main_thread() {
            return;
        }
        let (placement, eyes) = (self.placement(), eyes_of(&self.base()));
        let nodes = self
            .shifted_bodies
            .iter()
            .chain(&eyes)
            .filter(|node| node.is_instance_valid() && node.is_inside_tree());
        let voxels = nodes.filter_map(|node| placement.voxel_at(node.get_global_position()).ok());
        let columns = voxels.flat_map(|voxel| voxel.column().around(1)).collect();
        let areas = [self.areas.boxes(), Vec::from_iter(also)].concat();
        if let Some(scene) = &mut self.scene {
            scene.colliders.hurry(&columns, &areas);
        }
    }
}
