//! Carries a world's events into the rendering and physics servers, within a time budget.

use std::time::Instant;

use godot::prelude::*;
use strata_mesher::SectionMesh;
use strata_voxel::SectionPos;
use strata_world::{Event, World};

use super::colliders::{BodySettings, Colliders};
use crate::render::{DrawSettings, Renderer};

/// The view grows again once this share of the pool has come free.
const ROOM_TO_GROW: usize = 8;

pub struct Scene {
    pub renderer: Renderer,
    pub colliders: Colliders,
    /// Free pages just after the view was last shortened. Growing back waits for more, or it would flicker.
    room_when_shortened: Option<usize>,
}

impl Scene {
    pub fn new(drawing: DrawSettings, bodies: BodySettings) -> Self {
        Self {
            renderer: Renderer::new(drawing),
            colliders: Colliders::new(bodies),
            room_when_shortened: None,
        }
    }

    /// Returns the events that are for scripts.
    pub fn receive(&mut self, world: &World, deadline: Instant) -> Vec<Event> {
        let mut notices = Vec::new();
        while let Some(event) = world.next_event() {
            match event {
                // Edits come right after these, and do not wait for the next frame.
                Event::Undraw(column) => {
                    self.renderer.undraw(column);
                    continue;
                }
                Event::Meshes(meshes) => self.draw(world, meshes),
                Event::Colliders(column, groups) => self.colliders.replace(column, &groups),
                Event::RemoveColliders(column) => self.colliders.remove(column),
                notice => notices.push(notice),
            }
            if Instant::now() + self.renderer.flush_estimate() >= deadline {
                break;
            }
        }
        self.renderer.flush();
        self.grow_view(world);
        notices
    }

    /// Somewhere else, the same view may fit.
    pub fn viewers_moved(&mut self) {
        self.room_when_shortened = self.room_when_shortened.map(|_| 0);
    }

    fn draw(&mut self, world: &World, mut meshes: Vec<(SectionPos, SectionMesh)>) {
        meshes.iter().for_each(|(pos, _)| self.renderer.clear(*pos));
        while !self.renderer.has_room_for(meshes.iter().map(|(_, mesh)| mesh)) {
            if self.room_when_shortened.is_none() {
                godot_warn!(
                    "VoxelTerrain: the pool of pages is full, so the view is shortened. \
                     Raise strata/streaming/terrain_pool_mib or lower the view distance."
                );
            }
            for column in world.shorten_view() {
                self.renderer.undraw(column);
                meshes.retain(|(pos, _)| pos.column() != column);
            }
            self.room_when_shortened = Some(self.renderer.room().0);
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
