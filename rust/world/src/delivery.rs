//! What the scene is told, and in which order.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use strata_mesher::SectionMesh;
use strata_voxel::{ColumnPos, SectionPos, VoxelBox};
use strata_worldgen::PassError;

use crate::build::Built;
use crate::state::State;

/// In columns. Colliders this near a viewer go before any mesh, and the others after.
const URGENT_DISTANCE: u16 = 4;

#[derive(Debug)]
pub enum Event {
    Loaded {
        column: ColumnPos,
        first_time: bool,
    },
    Unloaded(ColumnPos),
    Edited(VoxelBox),
    Failed(PassError),
    /// After a fatal one there is no horizon, but near terrain goes on.
    HorizonFailed(PassError),
    /// Each replaces its section's mesh.
    Meshes(Vec<(SectionPos, SectionMesh)>),
    /// The same, after edits. All must show in this very frame.
    Rebuilt(Vec<(SectionPos, SectionMesh)>),
    /// Removes every mesh of the column.
    Undraw(ColumnPos),
    /// Replaces the column's colliders with these groups of boxes, which are in `COLLIDER_UNITS` and whose x
    /// and z count from its corner.
    Colliders(ColumnPos, Vec<Vec<VoxelBox>>),
    RemoveColliders(ColumnPos),
}

#[derive(Default)]
pub(crate) struct Outbox {
    /// These go before any streamed mesh, since an older removal must not come after a newer mesh.
    undrawn: Vec<ColumnPos>,
    /// Its meshes go out as one event.
    rebuilt: Option<Vec<Built>>,
    notices: VecDeque<Event>,
    built: VecDeque<Built>,
    /// Builds whose meshes have gone out, nearest first as of the last frame. Colliders take far longer than meshes.
    colliders: VecDeque<Built>,
    /// One entry a column, so that steady editing cannot pile them up.
    edited_colliders: VecDeque<Built>,
    stale_colliders: FxHashSet<ColumnPos>,
    /// Colliders are slow, so the queues from `built` on take turns.
    turn: usize,
}

impl Outbox {
    pub fn len(&self) -> usize {
        self.undrawn.len() + self.notices.len() + self.edited_colliders.len() + self.streaming_len()
    }

    pub fn streaming_len(&self) -> usize {
        self.built.len() + self.colliders.len() + self.stale_colliders.len()
    }

    pub fn notify(&mut self, event: Event) {
        self.notices.push_back(event);
    }

    pub fn undraw(&mut self, column: ColumnPos) {
        self.undrawn.push(column);
    }

    /// Far terrain is meshed again in each frame in which a column of a tile goes, so those had better go together.
    pub fn group_undrawn(&mut self) {
        self.undrawn.sort_unstable_by_key(|column| (column.x >> 2, column.z >> 2));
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
        let Outbox { undrawn, rebuilt, .. } = &mut self.outbox;
        let is_rebuilt =
            |column: &mut ColumnPos| rebuilt.iter().flatten().any(|built| built.column == *column);
        let overtaken = rebuilt.as_ref().and_then(|_| undrawn.extract_if(.., is_rebuilt).next());
        if let Some(column) = overtaken {
            return Some(self.undraw(column));
        }
        if let Some(rebuilt) = self.outbox.rebuilt.take() {
            self.changes.is_rebuilding = false;
            let mut meshes = Vec::new();
            for mut built in rebuilt {
                meshes.extend(self.take_current_meshes(&mut built));
                self.queue_edited_colliders(built);
            }
            return Some(Event::Rebuilt(meshes));
        }
        if let Some(mut notice) = self.outbox.notices.pop_front() {
            if let Event::Loaded { column, first_time } = &mut notice {
                *first_time = self.replica.is_none() && self.edits.announce(*column);
            }
            return Some(notice);
        }
        if let Some(column) = self.outbox.undrawn.pop() {
            return Some(self.undraw(column));
        }
        let queues = [Self::next_edited, Self::next_built, Self::next_edited, Self::next_removal];
        (0..queues.len()).find_map(|_| {
            self.outbox.turn = (self.outbox.turn + 1) % queues.len();
            queues[self.outbox.turn](self)
        })
    }

    fn undraw(&mut self, column: ColumnPos) -> Event {
        self.far.set_near(column, None);
        Event::Undraw(column)
    }

    /// Viewers move on while colliders wait, and some are no longer wanted by their turn.
    pub fn sort_waiting_colliders(&mut self) {
        let mut waiting = Vec::from(std::mem::take(&mut self.outbox.colliders));
        waiting.sort_by_cached_key(|built| {
            self.collider_distance(built).map_or((1, 0), |distance| (0, distance))
        });
        while let Some(stale) = waiting.pop_if(|built| self.collider_distance(built).is_none()) {
            self.finish(stale);
        }
        self.outbox.colliders = waiting.into();
    }

    /// `None` if they are not the column's newest.
    fn collider_distance(&self, built: &Built) -> Option<u16> {
        let column = self.columns.get(&built.column)?;
        (column.colliders == Some(built.ticket)).then_some(column.demand.distance)
    }

    fn is_urgent(&self, built: &Built) -> bool {
        self.collider_distance(built).is_some_and(|distance| distance <= URGENT_DISTANCE)
    }

    fn queue_edited_colliders(&mut self, built: Built) {
        let earlier = self.outbox.edited_colliders.iter_mut().find(|earlier| earlier.column == built.column);
        let finished = match earlier {
            _ if built.colliders.is_none() => built,
            Some(earlier) => std::mem::replace(earlier, built),
            None => return self.outbox.edited_colliders.push_back(built),
        };
        self.finish(Built { colliders: None, ..finished });
    }

    /// Returns the build's colliders, if they are the newest.
    fn finish(&mut self, built: Built) -> Option<Event> {
        let column = self.columns.get_mut(&built.column).filter(|column| column.loaded_at < built.ticket)?;
        column.unfinished -= 1;
        let groups = built.colliders.filter(|_| column.colliders == Some(built.ticket))?;
        self.outbox.stale_colliders.remove(&built.column);
        Some(Event::Colliders(built.column, groups))
    }

    fn next_edited(&mut self) -> Option<Event> {
        loop {
            let built = self.outbox.edited_colliders.pop_front()?;
            if let Some(colliders) = self.finish(built) {
                return Some(colliders);
            }
        }
    }

    fn next_removal(&mut self) -> Option<Event> {
        let column = self.outbox.stale_colliders.extract_if(|_| true).next()?;
        Some(Event::RemoveColliders(column))
    }

    fn next_built(&mut self) -> Option<Event> {
        loop {
            let is_urgent = self.outbox.colliders.front().is_some_and(|built| self.is_urgent(built));
            let event = if !is_urgent && let Some(mut built) = self.outbox.built.pop_front() {
                let meshes = self.take_current_meshes(&mut built);
                match built.colliders {
                    None => drop(self.finish(built)),
                    Some(_) if self.is_urgent(&built) => self.outbox.colliders.push_front(built),
                    Some(_) => self.outbox.colliders.push_back(built),
                }
                (!meshes.is_empty()).then_some(Event::Meshes(meshes))
            } else {
                let built = self.outbox.colliders.pop_front()?;
                self.add_one_group(built)
            };
            if event.is_some() {
                return event;
            }
        }
    }

    /// A whole column may take longer than a frame has, so its groups come one at a time, from the top down.
    fn add_one_group(&mut self, mut built: Built) -> Option<Event> {
        built.groups_delivered += 1;
        let groups = built.colliders.as_deref().unwrap_or_default();
        let first = groups.len().saturating_sub(built.groups_delivered);
        if first == 0 || self.collider_distance(&built).is_none() {
            return self.finish(built);
        }
        let event = Event::Colliders(built.column, groups[first..].to_vec());
        self.outbox.stale_colliders.remove(&built.column);
        self.outbox.colliders.push_front(built);
        Some(event)
    }

    fn take_current_meshes(&mut self, built: &mut Built) -> Vec<(SectionPos, SectionMesh)> {
        let (meshes, ticket) = (std::mem::take(&mut built.meshes), built.ticket);
        let column = self.columns.get_mut(&built.column);
        let Some(column) = column.filter(|column| column.drawn_since.is_some_and(|since| since <= ticket))
        else {
            return Vec::new();
        };
        if built.rim.is_some() {
            self.far.set_near(built.column, built.rim.take());
        }
        let current = meshes.into_iter().filter_map(|(y, mesh, light)| {
            let section = column.section_mut(y).filter(|section| section.delivered < ticket)?;
            (section.delivered, section.light) = (ticket, Some(light));
            Some((built.column.section(y), mesh))
        });
        current.collect()
    }
}
