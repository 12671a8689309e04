//! Keeps the system's instances in step with a node.

use std::ops::Range;

use godot::builtin::math::ApproxEq;
use godot::classes::Material;
use godot::prelude::*;

use super::driver::on_system;
use super::member::Member;
use super::stage::Appearance;
use crate::errors::{Fallible, Report};
use crate::mesh_resource::StreamedMesh;
use crate::threads::is_main_thread;

/// What a node keeps between calls.
#[derive(Default)]
pub struct Placement {
    member: Option<Member>,
    deferred: Option<Deferred>,
}

/// What other threads have changed. Only the main thread can tell the system.
#[derive(Default)]
struct Deferred {
    rejoins: bool,
    indices: Vec<Range<usize>>,
}

/// A node of either class, for the length of one call.
pub struct Placer<'a> {
    pub node: Gd<Node3D>,
    pub mesh: Option<&'a Gd<StreamedMesh>>,
    pub material: Option<&'a Gd<Material>>,
    pub casts_shadows: bool,
    pub cull_margin: f32,
    pub transforms: &'a [Transform3D],
    pub placement: &'a mut Placement,
}

impl Placer<'_> {
    pub fn rejoin(&mut self) {
        if !self.defer(|deferred| deferred.rejoins = true) {
            let joined = self.join();
            self.report(joined);
        }
    }

    /// Joins before it leaves, so that the mesh keeps its pages.
    pub fn join(&mut self) -> Fallible<()> {
        let joined = Member::join(&self.node, self.mesh, self.material);
        self.leave();
        self.placement.member = joined.transpose().inspect_err(|_| self.wait_for_room())?;
        self.place_at(Node3D::get_global_transform, 0..self.transforms.len())
    }

    pub fn leave(&mut self) {
        self.placement.member = None;
        on_system(|system| system.refused.remove(&self.node.instance_id()));
    }

    pub fn place_all(&mut self) {
        self.place(0..self.transforms.len());
    }

    pub fn place(&mut self, indices: Range<usize>) {
        if self.placement.member.is_some() && !self.defer(|deferred| deferred.indices.push(indices.clone())) {
            let placed = self.place_at(Node3D::get_global_transform, indices);
            self.report(placed);
        }
    }

    /// For a new number of instances, which may let a refused node in.
    pub fn place_from(&mut self, first: usize) {
        if self.placement.member.is_some() {
            self.place(first..self.transforms.len());
        } else if !self.defer(|deferred| deferred.rejoins = true) {
            self.join().ok();
        }
    }

    pub fn follow_node(&mut self) {
        let interpolates = |tree: Gd<SceneTree>| tree.is_physics_interpolation_enabled();
        if is_main_thread() && self.node.get_tree_or_null().is_some_and(interpolates) {
            self.keep_gliding();
        } else {
            self.place_all();
        }
    }

    /// Moves to where physics interpolation has the node in this frame.
    pub fn glide(&mut self) {
        if self.placement.member.is_none() {
            return;
        }
        let (now, goal) = (self.node.get_global_transform_interpolated(), self.node.get_global_transform());
        let has_arrived = now.approx_eq(&goal);
        let placed = self.place_at(|_| if has_arrived { goal } else { now }, 0..self.transforms.len());
        self.report(placed);
        if !has_arrived {
            self.keep_gliding();
        }
    }

    pub fn catch_up(&mut self) {
        let Deferred { rejoins, indices } = self.placement.deferred.take().unwrap_or_default();
        if rejoins {
            return self.rejoin();
        }
        indices.into_iter().for_each(|indices| self.place(indices));
    }

    /// Also gives the system the number of instances.
    fn place_at(&mut self, pose: impl FnOnce(&Node3D) -> Transform3D, indices: Range<usize>) -> Fallible<()> {
        let Some(member) = &mut self.placement.member else { return Ok(()) };
        if let Err(error) = member.resize(self.transforms.len()) {
            self.leave();
            self.wait_for_room();
            return Err(error);
        }
        let Self { casts_shadows, cull_margin, transforms, .. } = *self;
        let appearance = Appearance { is_shown: self.node.is_visible_in_tree(), casts_shadows, cull_margin };
        let (pose, indices) = (pose(&self.node), indices.start..indices.end.min(transforms.len()));
        member.place(appearance, indices.map(|index| (index, pose * transforms[index])));
        Ok(())
    }

    /// Returns whether the change has to wait for the main thread.
    fn defer(&mut self, note: impl FnOnce(&mut Deferred)) -> bool {
        let is_elsewhere = !is_main_thread();
        if is_elsewhere && self.node.is_inside_tree() {
            if self.placement.deferred.is_none() {
                self.node.call_deferred("_catch_up", &[]);
            }
            note(self.placement.deferred.get_or_insert_default());
        }
        is_elsewhere
    }

    fn keep_gliding(&self) {
        on_system(|system| system.gliding.insert(self.node.instance_id()));
    }

    fn wait_for_room(&self) {
        on_system(|system| system.refused.insert(self.node.instance_id()));
    }

    fn report(&self, result: Fallible<()>) {
        if result.is_err() {
            result.report(&self.node.get_class().to_string());
        }
    }
}
