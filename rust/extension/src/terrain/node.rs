use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use godot::classes::image::Format;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, INode3D, Image, Material};
use godot::prelude::*;
use strata_voxel::{BlockTable, ColumnPos, VoxelBox, VoxelPos, WORLD_LIMIT};
use strata_world::{Event, MAX_AREA_COLUMNS, SurfaceGrid, Viewer, World};
use strata_worldgen::PassError;

use super::area::{Areas, VoxelArea};
use super::colliders::BodySettings;
use super::configuration::Configuration;
use super::placement::transform_of;
use super::scene::Scene;
use super::ticker::Ticker;
use super::viewer::viewers_of;
use super::{Placement, TerrainLink};
use crate::blocks::VoxelBlockLibrary;
use crate::convert::{ivec3, saturated, vector3i};
use crate::errors::{Report, in_range};
use crate::generation::VoxelGeneratorMultipass;
use crate::render::{DrawSettings, Overrides};
use crate::resources::{replace_if_new, rewatch};
use crate::threads::is_main_thread;
use crate::tool::VoxelTool;

/// How long freeing a terrain waits for its scripts' calls, which may use nodes that are freed next.
const PATIENCE: Duration = Duration::from_millis(250);

/// An endless, editable block world that streams around viewers.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct VoxelTerrain {
    /// Unset: the default world.
    #[export]
    #[var(set)]
    generator: Option<Gd<VoxelGeneratorMultipass>>,
    /// Unset: the default library.
    #[export]
    #[var(set)]
    library: Option<Gd<VoxelBlockLibrary>>,
    #[export]
    #[var(set)]
    #[init(val = Vector3i::splat(-WORLD_LIMIT))]
    bounds_min: Vector3i,
    /// Excluded.
    #[export]
    #[var(set)]
    #[init(val = Vector3i::splat(WORLD_LIMIT))]
    bounds_max: Vector3i,
    /// The voxel that lies at this node.
    #[export]
    #[var(set)]
    origin: Vector3i,
    /// Off meshes hidden sections too.
    #[export]
    #[var(set)]
    #[init(val = true)]
    surface_only: bool,
    /// Main-thread time for streaming in each frame.
    #[export(range = (0.1, 16.0, or_greater))]
    #[init(val = 1.5)]
    frame_budget_ms: f64,
    /// Takes its place while most of the view is missing: at the start, and after a teleport or a regeneration.
    #[export(range = (0.1, 16.0, or_greater))]
    #[init(val = 6.0)]
    loading_budget_ms: f64,

    #[export_group(name = "Drawing")]
    #[export]
    #[var(set)]
    material_override: Option<Gd<Material>>,
    #[export]
    #[var(set)]
    cutout_material_override: Option<Gd<Material>>,
    #[export]
    #[var(set)]
    translucent_material_override: Option<Gd<Material>>,
    #[export]
    #[init(val = true)]
    cast_shadows: bool,
    #[export(flags_3d_render)]
    #[init(val = 1)]
    render_layers: i64,

    #[export_group(name = "Collisions")]
    #[export]
    #[init(val = true)]
    generate_collisions: bool,
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_layer: i64,
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    collision_mask: i64,

    /// Made on first use, so that the editor's many throwaway instances start no threads.
    link: OnceCell<Arc<TerrainLink>>,
    scene: Option<Scene>,
    has_ticker: bool,
    /// The blocks that the world runs with, until something else than the library changes.
    running_blocks: Option<Arc<BlockTable>>,
    pub(super) areas: Areas,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for VoxelTerrain {
    /// Notifications, unlike `_process` and `_ready`, still arrive when a script extends the class.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => self.start_streaming(),
            Node3DNotification::EXIT_WORLD => self.place(false),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warnings = [self.configuration().warnings(), self.overrides().mistakes()].concat();
        warnings.iter().map(GString::from).collect()
    }
}

#[godot_api]
impl VoxelTerrain {
    /// `pos` counts columns of 16 x 16 voxels along x and z.
    #[signal]
    fn column_loaded(pos: Vector2i, first_time: bool);
    #[signal]
    fn column_unloaded(pos: Vector2i);
    /// Both corners are included.
    #[signal]
    fn voxels_changed(from: Vector3i, to: Vector3i);
    #[signal]
    fn origin_shifted(delta: Vector3i);
    #[signal]
    fn generation_failed(message: GString);

    #[func]
    fn get_voxel_tool(&mut self) -> Gd<VoxelTool> {
        self.apply_settings();
        VoxelTool::for_terrain(self.link().clone())
    }

    /// Whether the box is drawn or known to be hidden, with its colliders.
    #[func]
    fn is_area_meshed(&mut self, r#box: Aabb) -> bool {
        if self.link().is_stale.load(Relaxed) {
            self.apply_settings();
        }
        let voxels = self.placement().voxels_in(r#box).report("VoxelTerrain.is_area_meshed");
        voxels.is_some_and(|voxels| self.link().world.is_meshed(voxels))
    }

    #[func]
    fn load_area(&mut self, r#box: Aabb) -> Gd<VoxelArea> {
        let voxels = self.placement().voxels_in(r#box).and_then(|voxels| {
            let bounds = self.bounds();
            // Clipped now, or wider bounds would take it past the limit later.
            let flat =
                VoxelBox { min: voxels.min.with_y(bounds.min.y), max: voxels.max.with_y(bounds.max.y) };
            in_range(
                "the number of columns in an area",
                flat.intersection(bounds).column_count(),
                0,
                MAX_AREA_COLUMNS,
            )?;
            Ok(flat.intersection(bounds))
        });
        let area = self.areas.add(self.link().clone(), voxels.report("VoxelTerrain.load_area"));
        self.tell_world();
        area
    }

    /// Blocks until done. Red is the y just above the ground, and green just above the water on it.
    #[func(gd_self)]
    fn sample_surface(
        mut this: Gd<Self>,
        corner: Vector2i,
        size: Vector2i,
        #[opt(default = 1)] step: i64,
    ) -> Option<Gd<Image>> {
        this.bind_mut().apply_settings();
        // Not bound while it waits, since passes may use the terrain.
        let link = this.bind().link().clone();
        let grid =
            SurfaceGrid { corner: [corner.x, corner.y], size: [size.x, size.y], step: saturated(step) };
        let samples = link.current_world().and_then(|world| Ok(world.sample_surface(grid)?));
        let samples = samples.report("VoxelTerrain.sample_surface")?;
        let texels: Vec<_> =
            samples.iter().map(|surface| [surface.ground as f32, surface.water as f32]).collect();
        Image::create_from_data(
            size.x,
            size.y,
            false,
            Format::RGF,
            &bytemuck::cast_slice::<_, u8>(&texels).into(),
        )
    }

    #[func]
    fn get_statistics(&mut self) -> VarDictionary {
        self.tell_world();
        let world = self.link().world.statistics();
        let drawn = self.scene.as_ref().map(|scene| scene.renderer.statistics()).unwrap_or_default();
        let figures = [
            ("pending_jobs", world.pending_jobs),
            ("loaded_columns", world.loaded_columns),
            ("edited_columns", world.edited_columns),
            ("meshed_sections", drawn.sections),
            ("quads", drawn.quads),
            ("collision_bodies", self.scene.as_ref().map_or(0, |scene| scene.colliders.body_count())),
            ("voxel_bytes", world.voxel_bytes),
            ("page_bytes", drawn.page_bytes),
            ("cache_bytes", world.cache_bytes),
        ];
        figures.into_iter().map(|(name, figure)| (name.to_variant(), (figure as i64).to_variant())).collect()
    }

    /// The voxel that holds a point of the scene.
    #[func]
    fn world_to_voxel(&self, point: Vector3) -> Vector3i {
        vector3i(self.placement().voxel_at(point).report("VoxelTerrain.world_to_voxel").unwrap_or_default().0)
    }

    /// The voxel's low corner in the scene.
    #[func]
    fn voxel_to_world(&self, voxel: Vector3i) -> Vector3 {
        self.placement().transform_at(VoxelPos(ivec3(voxel))).origin
    }

    /// Generates everything again and keeps the edits. A change of any setting does this by itself.
    #[func]
    fn regenerate(&mut self) {
        self.running_blocks = None;
        self._on_library_changed();
    }

    #[func]
    fn _on_library_changed(&mut self) {
        if let Some(link) = self.link.get() {
            link.is_stale.store(true, Relaxed);
        }
        self.refresh_warnings();
    }

    #[func]
    fn set_generator(&mut self, generator: Option<Gd<VoxelGeneratorMultipass>>) {
        rewatch(&self.to_gd().callable("regenerate"), self.generator.clone(), generator.clone());
        self.regenerate_with(|terrain| &mut terrain.generator, generator);
    }

    #[func]
    fn set_library(&mut self, library: Option<Gd<VoxelBlockLibrary>>) {
        let old = std::mem::replace(&mut self.library, library.clone());
        rewatch(&self.to_gd().callable("_on_library_changed"), old, library);
        self._on_library_changed();
    }

    #[func]
    fn set_bounds_min(&mut self, voxel: Vector3i) {
        self.regenerate_with(|terrain| &mut terrain.bounds_min, voxel);
    }

    #[func]
    fn set_bounds_max(&mut self, voxel: Vector3i) {
        self.regenerate_with(|terrain| &mut terrain.bounds_max, voxel);
    }

    #[func]
    fn set_surface_only(&mut self, enabled: bool) {
        self.regenerate_with(|terrain| &mut terrain.surface_only, enabled);
    }

    #[func]
    fn set_origin(&mut self, voxel: Vector3i) {
        let delta = ivec3(voxel).wrapping_sub(ivec3(std::mem::replace(&mut self.origin, voxel)));
        if delta != glam::IVec3::ZERO {
            self.place(true);
            self.base_mut().emit_signal("origin_shifted", vslice![vector3i(delta)]);
        }
    }

    #[func]
    fn set_material_override(&mut self, material: Option<Gd<Material>>) {
        self.material_override = material;
        self.refresh_warnings();
    }

    #[func]
    fn set_cutout_material_override(&mut self, material: Option<Gd<Material>>) {
        self.cutout_material_override = material;
        self.refresh_warnings();
    }

    #[func]
    fn set_translucent_material_override(&mut self, material: Option<Gd<Material>>) {
        self.translucent_material_override = material;
        self.refresh_warnings();
    }
}

impl VoxelTerrain {
    fn link(&self) -> &Arc<TerrainLink> {
        self.link.get_or_init(|| {
            let world = World::new(crate::threads::workers());
            let terrain = self.base().instance_id();
            Arc::new(TerrainLink {
                world,
                terrain,
                placement: self.placement().into(),
                is_stale: true.into(),
            })
        })
    }

    fn bounds(&self) -> VoxelBox {
        VoxelBox { min: ivec3(self.bounds_min), max: ivec3(self.bounds_max) }
    }

    fn placement(&self) -> Placement {
        Placement::new(transform_of(&self.base()), ivec3(self.origin))
    }

    fn overrides(&self) -> Overrides {
        Overrides(
            [&self.material_override, &self.cutout_material_override, &self.translucent_material_override]
                .map(Option::clone),
        )
    }

    fn configuration(&self) -> Configuration {
        Configuration {
            generator: self.generator.clone().unwrap_or_else(VoxelGeneratorMultipass::create_default),
            library: self.library.clone().unwrap_or_else(VoxelBlockLibrary::create_default),
            bounds: self.bounds(),
            surface_only: self.surface_only,
        }
    }

    fn regenerate_with<T: PartialEq>(&mut self, setting: fn(&mut Self) -> &mut T, value: T) {
        if replace_if_new(setting(self), value) {
            self.regenerate();
        }
    }

    fn refresh_warnings(&mut self) {
        if Engine::singleton().is_editor_hint() {
            self.base_mut().call_deferred("update_configuration_warnings", &[]);
        }
    }

    /// Regenerates, if a setting has changed.
    pub(super) fn apply_settings(&mut self) {
        if !is_main_thread() {
            return;
        }
        if let Some(mut generator) =
            self.generator.clone().filter(|generator| generator.bind().has_changed_slots())
        {
            let _reentrant = self.base_mut();
            generator.bind_mut().notice_changed_slots();
        }
        if self.link().is_stale.load(Relaxed) {
            self.reconfigure();
            self.link().is_stale.store(false, Relaxed);
        }
    }

    fn reconfigure(&mut self) {
        let configuration = self.configuration();
        let (settings, result) = configuration.compile();
        let blocks = settings.blocks.clone();
        self.scene().renderer.set_blocks(&configuration.library.bind(), &blocks);
        // A new colour or texture must not take the ground from under the players.
        if self.running_blocks.replace(blocks.clone()) == Some(blocks) && result.is_ok() {
            return;
        }
        self.link().world.configure(settings);
        if let Err(error) = result {
            self.running_blocks = None;
            self.announce(Event::Failed(PassError::Fatal(error.to_string())));
        }
    }

    /// For drawing and for physics. Outside a world, they name no scenario and no space.
    fn scene_settings(&self, in_world: bool) -> (DrawSettings, BodySettings) {
        let (node, placement) = (self.base(), self.placement());
        let world = (in_world && node.is_inside_tree()).then(|| node.get_world_3d()).flatten();
        let drawing = DrawSettings {
            scenario: world.as_ref().map_or(Rid::Invalid, |world| world.get_scenario()),
            placement,
            is_visible: world.is_some() && node.is_visible_in_tree(),
            casts_shadows: self.cast_shadows,
            layers: self.render_layers as u32,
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

    fn scene(&mut self) -> &mut Scene {
        let scene = self.scene.take().unwrap_or_else(|| {
            let (drawing, bodies) = self.scene_settings(true);
            Scene::new(drawing, bodies)
        });
        self.scene.insert(scene)
    }

    /// Brings what is already in the servers up to date with the node.
    fn place(&mut self, in_world: bool) {
        let Some(link) = self.link.get() else { return };
        let (drawing, bodies) = self.scene_settings(in_world);
        *link.placement.lock() = bodies.placement;
        if let Some(scene) = &mut self.scene {
            scene.renderer.configure(drawing);
            scene.colliders.configure(bodies);
        }
    }

    /// Passes on settings, viewers and areas as they are now.
    fn tell_world(&mut self) -> Vec<Viewer> {
        self.apply_settings();
        let viewers = viewers_of(&self.base(), &self.placement(), self.generate_collisions);
        let areas = self.areas.boxes();
        if self.link().world.set_interests(&viewers, areas, self.generate_collisions) {
            self.scene().viewers_moved();
        }
        viewers
    }

    fn start_streaming(&mut self) {
        if !std::mem::replace(&mut self.has_ticker, true) {
            Ticker::attach_to(&mut self.base_mut());
        }
        self.place(true);
    }

    pub(super) fn wake_bodies(&mut self) {
        if let Some(scene) = &mut self.scene {
            scene.colliders.wake_bodies();
        }
    }

    pub(super) fn stream(&mut self) {
        let viewers = self.tell_world();
        self.place(true);
        let world = self.link().world.clone();
        let budget_ms = if world.is_loading() { self.loading_budget_ms } else { self.frame_budget_ms };
        let budget = Duration::try_from_secs_f64(budget_ms.min(1000.0) / 1000.0).unwrap_or_default();
        world.update(&viewers);
        let camera = self.base().get_viewport().and_then(|viewport| viewport.get_camera_3d());
        let eye = camera.and_then(|camera| self.placement().voxel_at(camera.get_global_position()).ok());
        if let Some(eye) = eye.or(viewers.first().map(|viewer| viewer.eye)) {
            self.scene().renderer.look_from(eye.section());
        }
        for notice in self.scene().receive(&world, budget) {
            self.announce(notice);
        }
        self.apply_settings();
        self.areas.end_finished_waits();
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
            Event::Failed(error) => {
                let message = match error {
                    PassError::Retry(cause) => format!("{cause}. It will be retried."),
                    PassError::Fatal(cause) => {
                        format!("{cause}. Nothing is generated until a setting changes.")
                    }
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
        self.areas.end_all_waits();
    }
}
