//! The terrain node: its properties and its scripting interface.

mod drawing;
mod horizon;
mod multiplayer;
mod running;
mod saving;
mod shifting;
mod spots;
mod structures;

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use godot::classes::image::Format;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, INode3D, Image, Material, ShaderMaterial};
use godot::prelude::*;
use strata_voxel::{BlockTable, VoxelBox, VoxelPos, WORLD_LIMIT};
use strata_world::{MAX_AREA_COLUMNS, SurfaceGrid, World};

use super::area::{Areas, VoxelArea};
use super::camera::CameraFit;
use super::configuration::Configuration;
use super::placement::transform_of;
use super::scene::Scene;
use super::waits::Waits;
use super::{Placement, TerrainLink};
use crate::blocks::VoxelBlockLibrary;
use crate::collections::ResourceList;
use crate::convert::{Position, ivec3, light_vector, saturated, vector3i};
use crate::errors::{Report, in_range};
use crate::generation::VoxelGeneratorMultipass;
use crate::resources::{replace_if_new, rewatch};
use crate::saving::{Saver, VoxelStreamSQLite};
use crate::threads::is_main_thread;
use crate::tool::VoxelTool;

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
    /// Unset: edits last for the run.
    #[export]
    #[var(set)]
    stream: Option<Gd<VoxelStreamSQLite>>,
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
    /// Keeps `origin` near the camera, and moves the nodes of the group `follows_voxel_origin` with it.
    #[export]
    auto_shift_origin: bool,
    /// How many voxels from the scene's zero the camera may go before that.
    #[export(range = (16.0, 8192.0, or_greater))]
    #[init(val = 1024)]
    origin_shift_distance: i64,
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

    /// Whether liquids flow near edits.
    #[export]
    #[init(val = true)]
    flow_enabled: bool,

    #[export_group(name = "Horizon", prefix = "horizon_")]
    /// How large a voxel of far terrain may look. Half the size takes four times the work and memory.
    #[export(range = (1.0, 32.0, or_greater))]
    #[var(set)]
    #[init(val = 6.0)]
    horizon_cell_pixels: f32,
    /// Moves the camera's far plane out to the horizon, and thins fog whose range was never set.
    #[export]
    #[init(val = true)]
    horizon_fits_camera: bool,

    #[export_group(name = "Light")]
    #[export(color_no_alpha)]
    #[init(val = Color::from_rgb(1.0, 0.84, 0.64))]
    block_light_color: Color,
    #[export(range = (0.0, 4.0, or_greater))]
    #[init(val = 1.2)]
    block_light_energy: f32,
    /// The share of ambient light that reaches where no sky light does.
    #[export(range = (0.0, 1.0, 0.001))]
    #[init(val = 0.01)]
    minimum_light: f32,

    #[export_group(name = "Water", prefix = "water_")]
    #[export(enum = (Plain, Reflecting, Traced))]
    #[var(set)]
    #[init(val = Self::WATER_TRACED)]
    water_quality: i64,
    /// 0 makes a mirror.
    #[export(range = (0.0, 4.0))]
    #[init(val = 1.0)]
    water_waves: f32,
    /// About how many units one sees into the water.
    #[export(range = (0.5, 64.0, or_greater))]
    #[init(val = 5.0)]
    water_clarity: f32,
    #[export]
    #[var(set)]
    water_material_override: Option<Gd<Material>>,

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
    /// Those of other nodes, whose shaders trace rays through this terrain.
    #[export]
    tracing_materials: ResourceList<ShaderMaterial>,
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
    saver: Saver,
    has_ticker: bool,
    awaits_place: bool,
    camera_fit: CameraFit,
    /// The blocks that the world runs with, until something else than the library changes.
    running_blocks: Option<Arc<BlockTable>>,
    pub(super) areas: Areas,
    pub(crate) waits: Waits,
    /// They need ground under them while the colliders catch up with a shift.
    shifted_bodies: Vec<Gd<Node3D>>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for VoxelTerrain {
    /// Notifications, unlike `_process` and `_ready`, still arrive when a script extends the class.
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => self.start_streaming(),
            Node3DNotification::EXIT_WORLD => self.place(false),
            Node3DNotification::EXIT_TREE | Node3DNotification::APPLICATION_PAUSED => self.save_and_wait(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warnings = [self.configuration().warnings(), self.overrides().mistakes()].concat();
        let advice = self.stream.as_ref().and_then(|stream| stream.bind().advice());
        warnings.iter().chain(&advice).map(GString::from).collect()
    }
}

#[godot_api]
impl VoxelTerrain {
    #[constant]
    const WATER_PLAIN: i64 = 0;
    #[constant]
    const WATER_REFLECTING: i64 = 1;
    #[constant]
    const WATER_TRACED: i64 = 2;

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
    /// Answers each call of `save_modified_blocks`.
    #[signal]
    fn saved(error: godot::global::Error);
    #[signal]
    fn stream_failed(error: godot::global::Error, message: GString);
    /// The save was made with another generator.
    #[signal]
    fn generator_mismatch();

    /// Starts saving every edit so far. Once `saved` reports OK, they are on the disk.
    #[func]
    fn save_modified_blocks(&mut self) {
        self.start_saving();
    }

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
        self.hurry_colliders(voxels);
        voxels.is_some_and(|voxels| self.link().world.is_meshed(voxels))
    }

    /// Whether far terrain is drawn all the way to the horizon, if only coarsely.
    #[func]
    fn is_horizon_covered(&mut self) -> bool {
        self.tell_world();
        self.scene().far.is_covered()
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
        self.hurry_colliders(None);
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

    /// Sky light and block light, each 0 to 15. Both are -1 where nothing is loaded.
    #[func(gd_self)]
    fn get_light(this: Gd<Self>, pos: Variant) -> Vector2i {
        let link = this.bind().link().clone();
        let level = Position::of(&pos).voxel().and_then(|pos| Ok(link.current_world()?.voxels().light(pos)));
        light_vector(level.report("VoxelTerrain.get_light").flatten())
    }

    #[func]
    fn get_statistics(&mut self) -> VarDictionary {
        self.tell_world();
        let world = self.link().world.statistics();
        let drawn = self.scene.as_ref().map(|scene| scene.renderer.statistics()).unwrap_or_default();
        let lagging = self.scene.as_ref().map_or(0, |scene| scene.colliders.lagging_columns());
        let horizon = self.scene.as_ref().map(|scene| &scene.far.horizon);
        let [tracing, ray_bytes] =
            self.scene.as_ref().map_or_default(|it| [it.tracing.pending(), it.tracing.bytes()]);
        let figures = [
            (
                "pending_jobs",
                world.pending_jobs + lagging + tracing + horizon.map_or(0, |horizon| horizon.pending()),
            ),
            ("horizon_tiles", horizon.map_or(0, |horizon| horizon.tiles().count())),
            ("horizon_quads", drawn.far_quads),
            ("loaded_columns", world.loaded_columns),
            ("edited_columns", world.edited_columns),
            ("flowing_voxels", world.flowing_voxels),
            ("meshed_sections", drawn.sections),
            ("quads", drawn.quads),
            ("collision_bodies", self.scene.as_ref().map_or(0, |scene| scene.colliders.body_count())),
            ("voxel_bytes", world.voxel_bytes),
            ("page_bytes", drawn.page_bytes),
            ("ray_bytes", ray_bytes),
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
        self._on_resource_changed();
    }

    #[func]
    fn _on_resource_changed(&mut self) {
        if let Some(link) = self.link.get() {
            link.is_stale.store(true, Relaxed);
        }
        self.refresh_warnings();
    }

    #[func]
    fn set_generator(&mut self, generator: Option<Gd<VoxelGeneratorMultipass>>) {
        rewatch(&self.to_gd().callable("regenerate"), self.generator.clone(), generator.clone());
        self.regenerate_with(|terrain| &mut terrain.generator, generator);
        // The editor would store the origin, and so keep it after the place changed.
        self.awaits_place = self.origin == Vector3i::ZERO && !Engine::singleton().is_editor_hint();
        self.move_to_place();
    }

    #[func]
    fn set_library(&mut self, library: Option<Gd<VoxelBlockLibrary>>) {
        let old = std::mem::replace(&mut self.library, library.clone());
        rewatch(&self.to_gd().callable("_on_resource_changed"), old, library);
        self._on_resource_changed();
    }

    #[func]
    fn set_stream(&mut self, stream: Option<Gd<VoxelStreamSQLite>>) {
        let old = std::mem::replace(&mut self.stream, stream.clone());
        // At once, since the caller may go on to delete or replace the file.
        if let Some(link) = self.link.get().filter(|_| old != stream && is_main_thread())
            && self.saver.follow(None, &link.world)
        {
            self.running_blocks = None;
        }
        rewatch(&self.to_gd().callable("_on_resource_changed"), old, stream);
        self._on_resource_changed();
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
            self.awaits_place = false;
            self.place(true);
            self.base_mut().emit_signal("origin_shifted", vslice![vector3i(delta)]);
        }
    }

    #[func]
    fn set_horizon_cell_pixels(&mut self, pixels: f32) {
        let pixels = in_range("horizon_cell_pixels", pixels, 1.0, 1000.0).report("VoxelTerrain");
        self.horizon_cell_pixels = pixels.unwrap_or(self.horizon_cell_pixels);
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

    #[func]
    fn set_water_material_override(&mut self, material: Option<Gd<Material>>) {
        self.water_material_override = material;
        self.refresh_warnings();
    }

    #[func]
    fn set_water_quality(&mut self, quality: i64) {
        let known = in_range("the quality", quality, Self::WATER_PLAIN, Self::WATER_TRACED);
        self.water_quality = known.report("VoxelTerrain.water_quality").unwrap_or(self.water_quality);
    }
}

impl VoxelTerrain {
    pub fn link(&self) -> &Arc<TerrainLink> {
        self.link.get_or_init(|| {
            let world = World::new(crate::threads::workers());
            let terrain = self.base().instance_id();
            Arc::new(TerrainLink {
                world,
                terrain,
                placement: self.placement().into(),
                role: Default::default(),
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
}
