use std::sync::Arc;

use godot::classes::RandomNumberGenerator;
use godot::prelude::*;
use strata_worldgen::{Canvas, PassError};

use super::VoxelBuffer;
use super::pass_call::{PassCall, PassShared};
use super::raycast_result::VoxelRaycastResult;
use super::state::ToolState;
use super::target::Target;
use crate::collections::States;
use crate::convert::Position;
use crate::terrain::TerrainLink;
use crate::unbound::{Unbound, register_unbound};

/// Reads and edits a terrain, a buffer, or the columns of one call of a pass.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct VoxelTool {
    state: Arc<ToolState>,
}

impl Unbound for VoxelTool {
    type State = ToolState;

    fn state(&self) -> &Arc<ToolState> {
        &self.state
    }
}

impl VoxelTool {
    pub fn register_unbound_methods() {
        register_unbound!(VoxelTool {
            fn get_value() -> i64;
            fn set_value(id: i64) -> ();
            fn get_voxel(pos: Position) -> i64;
            fn set_voxel(pos: Position, id: i64) -> ();
            fn do_point(pos: Position) -> ();
            fn do_box(begin: Position, end: Position) -> ();
            fn do_sphere(centre: Position, radius: f64) -> ();
            fn do_path(points: Variant, radii: Variant) -> ();
            fn copy(pos: Position, buffer: Option<Gd<VoxelBuffer>>) -> ();
            fn paste(pos: Position, source: Option<Gd<RefCounted>>) -> ();
            fn paste_masked(pos: Position, source: Option<Gd<RefCounted>>, skipped_id: i64) -> ();
            fn paste_masked_writable_list(pos: Position, source: Option<Gd<RefCounted>>, skipped_id: i64, over: Variant)
                -> ();
            fn paste_rotated(
                pos: Position, source: Option<Gd<RefCounted>>, turns: i64,
                skipped_id: i64 = -1, mirrored: bool = false, over: Variant = Variant::nil()
            ) -> ();
            fn replace_in_box(begin: Position, end: Position, from: Variant, to: Variant) -> ();
            fn replace_in_sphere(centre: Position, radius: f64, from: Variant, to: Variant) -> ();
            fn get_voxels(pos: Position, size: Vector3i) -> PackedInt32Array;
            fn set_voxels(pos: Position, size: Vector3i, ids: PackedInt32Array) -> ();
            fn do_heightmap(corner: Position, size: Vector2i, heights: Variant, scale: f64 = 1.0, offset: f64 = 0.0) -> ();
            fn do_runs(corner: Vector2i, size: Vector2i, bottoms: Variant, tops: Variant) -> ();
            fn raycast(origin: Vector3, direction: Vector3, max_distance: f64 = 10.0, collision_mask: i64 = 0xffff_ffff)
                -> Option<Gd<VoxelRaycastResult>>;
            fn get_voxel_metadata(pos: Position) -> Variant;
            fn set_voxel_metadata(pos: Position, value: Variant) -> ();
            fn for_each_voxel_metadata_in_area(area: Aabb, callback: Callable) -> ();
            fn run_blocky_random_tick(area: Aabb, voxel_count: i64, callback: Callable, batch_count: i64 = 16) -> ();
            fn get_light(pos: Position) -> Vector2i;
            fn is_area_editable(area: Aabb) -> bool;
            fn get_block_id(name: GString, states: States = States::default()) -> i64;
            fn get_main_area_min() -> Vector3i;
            fn get_main_area_max() -> Vector3i;
            fn get_editable_area_min() -> Vector3i;
            fn get_editable_area_max() -> Vector3i;
            fn get_rng() -> Gd<RandomNumberGenerator>;
            fn retry_later(reason: GString) -> ();
        });
        godot::register::private::register_var::<Self, i64>("value", "get_value", "set_value", None, None);
    }

    pub(super) fn create(target: Target) -> Gd<Self> {
        Gd::from_object(Self { state: Arc::new(ToolState::new(target)) })
    }

    pub fn for_terrain(link: Arc<TerrainLink>) -> Gd<Self> {
        Self::create(Target::Terrain(link))
    }

    /// Gives `call` a tool that works on the canvas until it returns. Also returns the tool's first error.
    pub fn lend<T>(
        canvas: &mut Canvas,
        shared: &Arc<PassShared>,
        call: impl FnOnce(&Gd<Self>) -> T,
    ) -> (T, Option<PassError>) {
        let tool = Self::create(Target::Pass(PassCall::new(canvas.clone(), shared.clone())));
        let result = call(&tool);
        let ended = match &tool.bind().state.target {
            Target::Pass(pass) => pass.end(),
            _ => None,
        };
        let ended = ended.expect("a call ends once");
        *canvas = ended.canvas;
        (result, ended.error)
    }
}
