//! Spreads the move of all bodies after a shift of the origin over some frames.
//!
//! Godot Physics takes a step for every box to move a body, and as long to switch one off. So a body waits where it
//! is, but only if that is out of everybody's way.

use std::cmp::Reverse;
use std::time::Instant;

use glam::IVec3;
use rustc_hash::{FxHashMap, FxHashSet};
use strata_voxel::{ColumnPos, VoxelBox, VoxelPos};

use super::Colliders;
use crate::terrain::Placement;

#[derive(Default)]
pub(super) struct Lag {
    /// The origin for which each column's bodies are still placed.
    origins: FxHashMap<ColumnPos, IVec3>,
    /// The nearest comes last.
    queue: Vec<ColumnPos>,
}

impl Colliders {
    pub fn lagging_columns(&self) -> usize {
        self.lag.origins.len()
    }

    /// Takes a new origin, and moves nothing yet.
    pub fn fall_behind(&mut self, placement: Placement) {
        if !placement.differs_only_in_origin(&self.settings.placement) {
            return;
        }
        self.free_leftovers();
        let old = std::mem::replace(&mut self.settings.placement, placement).origin();
        for &column in self.bodies.keys() {
            self.lag.origins.entry(column).or_insert(old);
        }
        let middle = VoxelPos(placement.origin()).column();
        self.lag.queue = self.lag.origins.keys().copied().collect();
        self.lag.queue.sort_unstable_by_key(|column| {
            Reverse(column.x.abs_diff(middle.x) + column.z.abs_diff(middle.z))
        });
    }

    /// Moves the bodies that belong in these places, and those that lie in them or in any column with colliders.
    pub fn hurry(&mut self, columns: &FxHashSet<ColumnPos>, areas: &[VoxelBox]) {
        let is_wanted = |column: ColumnPos| {
            columns.contains(&column) || areas.iter().any(|area| area.touches_column(column))
        };
        let origin = self.settings.placement.origin();
        let urgent = self.lag.origins.iter().filter(|&(&column, &old)| {
            let astray = column.section(0).area().moved(origin.wrapping_sub(old).with_y(0));
            is_wanted(column)
                || astray.columns().any(|column| is_wanted(column) || self.bodies.contains_key(&column))
        });
        urgent
            .map(|(&column, _)| column)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|column| self.put_in_place(column));
    }

    /// Moves at least one column, if any lags.
    pub fn catch_up(&mut self, deadline: Instant) {
        while let Some(column) = self.lag.queue.pop() {
            self.put_in_place(column);
            if Instant::now() >= deadline {
                break;
            }
        }
    }

    pub(super) fn put_in_place(&mut self, column: ColumnPos) {
        if self.lag.origins.remove(&column).is_some() {
            for body in self.bodies.get(&column).into_iter().flatten() {
                body.place(&mut self.server, &self.settings.placement);
            }
        }
    }
}
