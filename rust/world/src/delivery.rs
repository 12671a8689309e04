//! What the scene is told, and in which order.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use strata_mesher::SectionMesh;
use strata_voxel::{ColumnPos, SectionPos, VoxelBox};
use strata_worldgen::PassError;

use crate::build::Built;
use crate::state::State;

#[derive(Debug)]
pub enum Event {
    Loaded {
        column: ColumnPos,
        first_time: bool,
    },
    Unloaded(ColumnPos),
    Edited(VoxelBox),
    Failed(PassError),
    /// Each replaces its section's mesh. All must show in the same frame.
    Meshes(Vec<(SectionPos, SectionMesh)>),
    /// Removes every mesh of the column.
    Undraw(ColumnPos),
    /// Replaces the column's colliders with these groups of boxes, whose x and z count from its corner.
    Colliders(ColumnPos, Vec<Vec<VoxelBox>>),
    RemoveColliders(ColumnPos),
}

#[derive(Default)]
pub(crate) struct Outbox {
    /// These are cheap, and an older removal must not come after a newer mesh.
    undrawn: Vec<ColumnPos>,
    /// Its meshes go out as one event.
    rebuilt: Option<Vec<Built>>,
    notices: VecDeque<Event>,
    built: VecDeque<Built>,
    /// These are slow, so they take turns with `built`.
    stale_colliders: FxHashSet<ColumnPos>,
    removes_next: bool,
}

impl Outbox {
    pub fn len(&self) -> usize {
        self.undrawn.len() + self.notices.len() + self.built.len() + self.stale_colliders.len()
    }

    pub fn notify(&mut self, event: Event) {
        self.notices.push_back(event);
    }

    pub fn undraw(&mut self, column: ColumnPos) {
        self.undrawn.push(column);
    }

    pub fn remove_colliders(&mut self, column: ColumnPos) {
        self.stale_colliders.insert(column);
    }

    pub fn add_built(&mut self, built: Built) {
        self.built.push_back(built);
    }

    pub fn add_rebuilt(&mut self, rebuilt: Vec<Built>) {
        self.rebuilt = Some(rebuilt);
    }
}

impl State {
    /// Results that something newer has overtaken are dropped here.
    pub fn next_event(&mut self) -> Option<Event> {
        if let Some(column) = self.outbox.undrawn.pop() {
            return Some(Event::Undraw(column));
        }
        if let Some(rebuilt) = self.outbox.rebuilt.take() {
            self.changes.is_rebuilding = false;
            let mut meshes = Vec::new();
            for mut built in rebuilt {
                meshes.extend(self.take_current_meshes(&mut built));
                self.outbox.built.push_front(built);
            }
            return Some(Event::Meshes(meshes));
        }
        if let Some(notice) = self.outbox.notices.pop_front() {
            return Some(notice);
        }
        self.outbox.removes_next ^= true;
        if self.outbox.removes_next {
            self.next_removal().or_else(|| self.next_built())
        } else {
            self.next_built().or_else(|| self.next_removal())
        }
    }

    fn next_removal(&mut self) -> Option<Event> {
        let column = self.outbox.stale_colliders.extract_if(|_| true).next()?;
        Some(Event::RemoveColliders(column))
    }

    fn next_built(&mut self) -> Option<Event> {
        while let Some(mut built) = self.outbox.built.pop_front() {
            let meshes = self.take_current_meshes(&mut built);
            let Some(column) =
                self.columns.get_mut(&built.column).filter(|column| column.loaded_at < built.ticket)
            else {
                continue;
            };
            built.colliders.take_if(|_| column.colliders != Some(built.ticket));
            if !meshes.is_empty() && built.colliders.is_some() {
                self.outbox.built.push_front(built);
                return Some(Event::Meshes(meshes));
            }
            column.unfinished -= 1;
            if let Some(groups) = built.colliders {
                self.outbox.stale_colliders.remove(&built.column);
                return Some(Event::Colliders(built.column, groups));
            } else if !meshes.is_empty() {
                return Some(Event::Meshes(meshes));
            }
        }
        None
    }

    fn take_current_meshes(&mut self, built: &mut Built) -> Vec<(SectionPos, SectionMesh)> {
        let (meshes, ticket) = (std::mem::take(&mut built.meshes), built.ticket);
        let column = self.columns.get_mut(&built.column);
        let Some(column) = column.filter(|column| column.drawn_since.is_some_and(|since| since <= ticket))
        else {
            return Vec::new();
        };
        let current = meshes.into_iter().filter_map(|(y, mesh)| {
            column.section_mut(y).filter(|section| section.delivered < ticket)?.delivered = ticket;
            Some((built.column.section(y), mesh))
        });
        current.collect()
    }
}
