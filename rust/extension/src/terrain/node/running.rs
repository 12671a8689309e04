//! Keeps a terrain's world and scene in step with the node, frame by frame.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use godot::prelude::*;
use strata_maps::Fit;
use strata_voxel::{ColumnPos, VoxelPos};
use strata_world::{Event, Viewer, World};
use strata_worldgen::PassError;

use super::VoxelTerrain;
use super::horizon::tile_cache;
use crate::convert::{ivec3, vector3i};
use crate::render::DrawSettings;
use crate::terrain::colliders::BodySettings;
use crate::terrain::scene::Scene;
use crate::terrain::ticker::Ticker;
use crate::terrain::viewer::viewers_of;
use crate::threads::is_main_thread;

/// How long freeing a terrain waits for its scripts' calls, which may use nodes that are freed next.
const PATIENCE: Duration = Duration::from_millis(250);

impl VoxelTerrain {
    /// Regenerates, if a setting has changed.
    pub fn apply_settings(&mut self) {
        if !is_main_thread() {
            return;
        }
        if let Some(mut generator) =
            self.generator.clone().filter(|generator| generator.bind().has_changed_slots())
        {
            let _reentrant = self.base_mut();
            generator.bind_mut().notice_changed_slots();
        }
        self.move_to_place();
        if self.link().is_stale.load(Relaxed) {
            self.reconfigure();
            self.link().is_stale.store(false, Relaxed);
        }
    }

    /// Zero is a map's north-west corner, so a terrain that still lies there moves once the map has a place.
    pub(super) fn move_to_place(&mut self) {
        let generator = self.generator.as_ref().filter(|_| self.awaits_place);
        if let Some(start) = generator.and_then(|generator| generator.bind().map()?.bind().chosen_start()) {
            self.set_origin(start);
        }
    }

    fn reconfigure(&mut self) {
        let world = self.link().world.clone();
        if self.follow_stream_or_server(&world) {
            self.running_blocks = None;
        }
        let configuration = self.configuration();
        let (settings, result) = configuration.compile();
        let blocks = settings.blocks.clone();
        self.scene().renderer.set_blocks(&configuration.library.bind(), &blocks);
        // A new colour or texture must not take the ground from under the players.
        if self.running_blocks.replace(blocks.clone()).as_ref() == Some(&blocks) && result.is_ok() {
            return;
        }
        let land = configuration.generator.bind().land().ok().flatten();
        self.scene().tracing.set_land(land);
        world.set_tile_cache(tile_cache(&settings, &configuration.generator));
        world.configure(settings);
        self.saver.check_generator(&world, &configuration.generator, &blocks);
        if let Err(error) = result {
            self.running_blocks = None;
            self.announce(Event::Failed(PassError::Fatal(error.to_string())));
        }
    }

    /// For drawing and for physics. Outside a world, they name no scenario and no space.
    fn scene_settings(&self, in_world: bool) -> (DrawSettings, BodySettings) {
        let (node, placement) = (self.base(), self.placement());
        let world = (in_world && node.is_inside_tree()).then(|| node.get_world_3d()).flatten();
        let Color { r, g, b, .. } = self.block_light_color.srgb_to_linear() * self.block_light_energy;
        let drawing = DrawSettings {
            light: Vector4::new(r, g, b, self.minimum_light),
            scenario: world.as_ref().map_or(Rid::Invalid, |world| world.get_scenario()),
            placement,
            is_visible: world.is_some() && node.is_visible_in_tree(),
            casts_shadows: self.cast_shadows,
            layers: self.render_layers as u32,
            water_layer: self.scene.as_ref().and_then(|scene| scene.tracing.water_layer()),
            overrides: self.overrides(),
        };
        let space = world.map_or(Rid::Invalid, |world| world.get_space());
        (
            drawing,
            BodySettings {
                space,
                placement,
                layer: self.collision_layer as u32,
                mask: self.collision_mask as u32,
                owner: node.instance_id(),
            },
        )
    }

    pub fn scene(&mut self) -> &mut Scene {
        let scene = self.scene.take().unwrap_or_else(|| {
            let (drawing, bodies) = self.scene_settings(true);
            Scene::new(drawing, bodies)
        });
        self.scene.insert(scene)
    }

    /// Brings what is already in the servers up to date with the node.
    pub(super) fn place(&mut self, in_world: bool) {
        let Some(link) = self.link.get() else { return };
        let (drawing, bodies) = self.scene_settings(in_world);
        *link.placement.lock() = bodies.placement;
        if let Some(scene) = &mut self.scene {
            scene.renderer.configure(drawing);
            scene.colliders.configure(bodies);
        }
    }

    /// Passes on settings, viewers and areas as they are now.
    pub(super) fn tell_world(&mut self) -> Vec<Viewer> {
        self.apply_settings();
        let viewers =
            viewers_of(&self.base(), &self.placement(), self.generate_collisions, self.link().role());
        let sights = self.sights(&viewers);
        self.scene().far.look(sights);
        let viewers: Vec<_> = viewers.into_iter().map(|(viewer, _)| viewer).collect();
        let areas = self.areas.boxes();
        if self.link().world.set_interests(&viewers, areas, self.generate_collisions) {
            self.scene().viewers_moved();
        }
        viewers
    }

    /// What a child needs in order to stream along: the world, its viewers and the origin.
    pub fn outlook(&self) -> (Arc<World>, Vec<Viewer>, VoxelPos) {
        let viewers =
            viewers_of(&self.base(), &self.placement(), self.generate_collisions, self.link().role());
        let viewers = viewers.into_iter().map(|(viewer, _)| viewer).collect();
        (self.link().world.clone(), viewers, VoxelPos(ivec3(self.origin)))
    }

    pub(super) fn start_streaming(&mut self) {
        if !std::mem::replace(&mut self.has_ticker, true) {
            Ticker::attach_to(&mut self.base_mut());
            self.base_mut().add_to_group(super::shifting::TERRAINS);
        }
        self.place(true);
    }

    pub fn wake_bodies(&mut self) {
        if let Some(scene) = &mut self.scene {
            scene.colliders.wake_bodies();
        }
    }

    pub fn stream(&mut self, delta: f64) {
        let viewers = self.tell_world();
        self.place(true);
        let world = self.link().world.clone();
        let budget_ms = if world.is_loading() { self.loading_budget_ms } else { self.frame_budget_ms };
        let budget = Duration::try_from_secs_f64(budget_ms.min(1000.0) / 1000.0).unwrap_or_default();
        if self.base().can_process() || !self.flow_enabled {
            world.flow(Duration::try_from_secs_f64(delta).ok().filter(|_| self.flow_enabled));
        }
        world.update(&viewers);
        self.fit_camera();
        let eye =
            self.camera().and_then(|camera| self.placement().voxel_at(camera.get_global_position()).ok());
        let eye = eye.or(viewers.first().map(|viewer| viewer.eye));
        if let Some(eye) = eye {
            self.scene().renderer.look_from(eye.section());
        }
        for notice in self.scene().receive(&world, budget) {
            self.announce(notice);
        }
        self.follow_with_rays(eye, budget);
        self.apply_settings();
        self.announce_saves();
        self.hurry_colliders(None);
        self.areas.end_finished_waits();
        self.waits.poll(&mut self.areas);
    }

    /// Signals are deferred to the end of the frame, because a handler may do anything, even free the terrain.
    fn announce(&mut self, event: Event) {
        let column = |pos: ColumnPos| Vector2i::new(pos.x, pos.z).to_variant();
        let (signal, arguments) = match event {
            Event::Loaded { column: pos, first_time } => {
                ("column_loaded", vec![column(pos), first_time.to_variant()])
            }
            Event::Unloaded(pos) => ("column_unloaded", vec![column(pos)]),
            Event::Edited(area) => {
                ("voxels_changed", [area.min, area.max - 1].map(|at| vector3i(at).to_variant()).into())
            }
            Event::Failed(PassError::Outgrown { given, wanted })
            | Event::HorizonFailed(PassError::Outgrown { given, wanted }) => {
                if let Some(mut generator) = self.generator.clone().filter(|it| it.bind().heights() == given)
                {
                    let _reentrant = self.base_mut();
                    generator.bind_mut().set_heights(wanted, Fit::Measured);
                }
                return;
            }
            Event::Failed(ref error) | Event::HorizonFailed(ref error) => {
                let message = match error {
                    PassError::Fatal(cause) if matches!(event, Event::HorizonFailed(_)) => {
                        format!("{cause}. There is no horizon until a setting changes.")
                    }
                    PassError::Fatal(cause) => {
                        format!("{cause}. Nothing is generated until a setting changes.")
                    }
                    cause => format!("{cause}. It will be retried."),
                };
                godot_error!("VoxelTerrain: {message}");
                ("generation_failed", vec![message.to_variant()])
            }
            Event::Meshes(_)
            | Event::Rebuilt(_)
            | Event::Undraw(_)
            | Event::Colliders(..)
            | Event::RemoveColliders(_) => return,
        };
        let mut node = self.to_gd().upcast::<Node3D>();
        if node.has_connections(signal) {
            node.call_deferred("emit_signal", &[vec![signal.to_variant()], arguments].concat());
        }
    }
}

impl Drop for VoxelTerrain {
    fn drop(&mut self) {
        if let Some(link) = self.link.get() {
            link.is_stale.store(true, Relaxed);
            link.world.close(PATIENCE);
        }
        self.close_stream();
        self.areas.end_all_waits();
        self.waits.abandon();
    }
}
