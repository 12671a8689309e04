//! What all the methods of `VoxelTool` share: its target, its value, and how mistakes are reported.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};

use godot::prelude::*;
use strata_voxel::AIR;

use super::target::{Locked, Target};
use crate::errors::Fallible;
use crate::terrain::Placement;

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
            _ => {
                godot_error!("{message}.");
            }
        }
    }

    pub(super) fn placement(&self) -> Placement {
        match &self.target {
            Target::Terrain(link) => link.placement(),
            _ => Placement::default(),
        }
    }

    /// `action` returns whether all that it meant to write lay outside the editable area.
    #[inline(always)]
    pub(super) fn edit(&self, member: &str, action: impl FnOnce(&mut Locked) -> Fallible<bool>) {
        self.warn_if_missed(member, self.run(member, action));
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
