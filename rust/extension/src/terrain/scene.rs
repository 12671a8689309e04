//! Carries a world's events into the rendering and physics servers, within a time budget.

use std::cell::Cell;
use std::time::{Duration, Instant};

use godot::prelude::*;
use strata_mesher::SectionMesh;
use strata_voxel::SectionPos;
use strata_world::{Event, World};

use super::colliders::{BodySettings, Colliders};
use super::far::Far;
use crate::render::{DrawSettings, Renderer};
use crate::tracing::Tracing;

/// The view grows again once this share of the pool has come free.
const ROOM_TO_GROW: usize = 8;

// How often the shared pool has run out, and how many columns away the terrain then drew.
thread_local!(static LAST_SHORTAGE: Cell<(u64, u16)> = const { Cell::new((0, 0)) });

pub struct Scene {
    pub renderer: Renderer,
    pub colliders: Colliders,
    pub far: Far,
    pub tracing: Tracing,
    /// Free pages just after the view was last shortened. Growing back waits for more, or it would flicker.
    room_when_shortened: Option<usize>,
    shortages_seen: u64,
}

impl Scene {
    pub fn new(drawing: DrawSettings, bodies: BodySettings) -> Self {
        Self {
            renderer: Renderer::new(drawing),
            colliders: Colliders::new(bodies),
            far: Far::new(),
            tracing: Tracing::default(),
            room_when_shortened: None,
            shortages_seen: LAST_SHORTAGE.get().0,
        }
    }

    /// Returns the events that are for scripts. Whatever the budget, it takes at least one step of streaming.
    pub fn receive(&mut self, world: &World, budget: Duration) -> Vec<Event> {
        let deadline = Instant::now() + budget;
        let mut notices = Vec::new();
        self.colliders.free_leftovers();
        self.colliders.catch_up(deadline - budget / 3);
        self.give_way(world);
        if self.far.is_cramped(&self.renderer) {
            self.draw(world, Vec::new());
        }
        while let Some(event) = world.next_event() {
            let can_wait = matches!(
                event,
                Event::Meshes(_) | Event::Undraw(_) | Event::Colliders(..) | Event::RemoveColliders(_)
            );
            self.far.foresee(&event);
            match event {
                Event::Undraw(column) => self.renderer.undraw(column),
                Event::Meshes(meshes) | Event::Rebuilt(meshes) => self.draw(world, meshes),
                Event::Colliders(column, groups) => self.colliders.replace(column, &groups),
                Event::RemoveColliders(column) => self.colliders.remove(column, deadline),
                Event::Edited(area) => {
                    self.far.horizon.note_edit(area);
                    notices.push(event);
                }
                notice => notices.push(notice),
            }
            if can_wait && Instant::now() + self.renderer.flush_estimate() + self.far.estimate() >= deadline {
                break;
            }
        }
        self.far.receive(world, &mut self.renderer, deadline.saturating_duration_since(Instant::now()));
        self.renderer.flush();
        self.grow_view(world);
        notices
    }

    /// When another terrain ran out of pages, this one draws no further than that does, and both grow from there.
    fn give_way(&mut self, world: &World) {
        let (count, distance) = LAST_SHORTAGE.get();
        if std::mem::replace(&mut self.shortages_seen, count) != count {
            while world.furthest_drawn().is_some_and(|furthest| furthest > distance + 1) {
                world.shorten_view().into_iter().for_each(|column| self.renderer.undraw(column));
                self.room_when_shortened = Some(0);
            }
        }
    }

    /// Somewhere else, the same view may fit.
    pub fn viewers_moved(&mut self) {
        self.room_when_shortened = self.room_when_shortened.map(|_| 0);
    }

    fn draw(&mut self, world: &World, mut meshes: Vec<(SectionPos, SectionMesh)>) {
        meshes.iter().for_each(|(pos, _)| self.renderer.clear(*pos));
        while !self.renderer.has_room_for(meshes.iter().map(|(_, mesh)| mesh))
            || self.far.is_cramped(&self.renderer) && world.furthest_drawn().is_some()
        {
            if self.room_when_shortened.is_none() {
                godot_warn!(
                    "VoxelTerrain: the pool of pages is full, so the view is shortened. \
                     Raise strata/streaming/terrain_pool_mib or lower the view distance."
                );
            }
            let dropped = world.shorten_view();
            dropped.iter().for_each(|&column| self.renderer.undraw(column));
            // If nothing is drawn any more, these are on their way out too.
            meshes.retain(|(pos, _)| !dropped.is_empty() && !dropped.contains(&pos.column()));
            self.room_when_shortened = Some(self.renderer.room().0);
            self.shortages_seen = LAST_SHORTAGE.get().0 + 1;
            LAST_SHORTAGE.set((self.shortages_seen, world.furthest_drawn().unwrap_or(0)));
        }
        meshes.iter().for_each(|(pos, mesh)| self.renderer.draw(*pos, mesh));
    }

    fn grow_view(&self, world: &World) {
        let (free, capacity) = self.renderer.room();
        if self.room_when_shortened.is_some_and(|then| free > then + capacity / ROOM_TO_GROW)
            && world.pending_jobs() == 0
        {
            world.lengthen_view();
        }
    }
}
