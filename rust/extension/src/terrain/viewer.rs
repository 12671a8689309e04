use godot::classes::notify::Node3DNotification;
use godot::classes::{Camera3D, INode3D};
use godot::prelude::*;
use strata_horizon::MAX_HORIZON_DISTANCE;
use strata_world::{MAX_DISTANCE, Viewer};

use super::Placement;
use crate::errors::{Report, in_range};

const GROUP: &str = "_strata_viewers";
const DEFAULT_VIEW_DISTANCE: i64 = 256;
const DEFAULT_HORIZON_DISTANCE: i64 = 4096;

/// Makes every terrain in its 3D world load around it. Distances are horizontal and in voxels.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct VoxelViewer {
    #[export(range = (0.0, 2048.0))]
    #[var(set)]
    #[init(val = DEFAULT_VIEW_DISTANCE)]
    view_distance: i64,
    /// Past `view_distance` and out to here, terrain is drawn ever coarser. At 0 there is none.
    #[export(range = (0.0, 65536.0))]
    #[var(set)]
    #[init(val = DEFAULT_HORIZON_DISTANCE)]
    horizon_distance: i64,
    /// At -1 it is the view distance.
    #[export(range = (-1.0, 2048.0))]
    #[var(set)]
    #[init(val = -1)]
    collision_distance: i64,
    #[export]
    #[init(val = true)]
    requires_visuals: bool,
    #[export]
    #[init(val = true)]
    requires_collisions: bool,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for VoxelViewer {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.base_mut().add_to_group(GROUP);
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warning = (self.view_distance == 0 && self.collision_distance <= 0)
            .then_some("Both distances are 0, so nothing loads.");
        warning.into_iter().map(GString::from).collect()
    }
}

#[godot_api]
impl VoxelViewer {
    #[func]
    fn set_view_distance(&mut self, voxels: i64) {
        self.view_distance =
            self.checked("view_distance", voxels, 0, MAX_DISTANCE).unwrap_or(self.view_distance);
    }

    #[func]
    fn set_horizon_distance(&mut self, voxels: i64) {
        self.horizon_distance = self
            .checked("horizon_distance", voxels, 0, MAX_HORIZON_DISTANCE)
            .unwrap_or(self.horizon_distance);
    }

    #[func]
    fn set_collision_distance(&mut self, voxels: i64) {
        self.collision_distance =
            self.checked("collision_distance", voxels, -1, MAX_DISTANCE).unwrap_or(self.collision_distance);
    }
}

impl VoxelViewer {
    fn checked(&mut self, name: &str, voxels: i64, low: i32, high: i32) -> Option<i64> {
        self.base_mut().call_deferred("update_configuration_warnings", &[]);
        in_range(name, voxels, low.into(), high.into()).report("VoxelViewer")
    }
}

fn viewer_nodes(terrain: &Node3D) -> Vec<Gd<VoxelViewer>> {
    let Some(tree) = terrain.get_tree_or_null() else { return Vec::new() };
    let (nodes, world) = (tree.get_nodes_in_group(GROUP), terrain.get_world_3d());
    let nodes = nodes.iter_shared().filter_map(|node| node.try_cast::<VoxelViewer>().ok());
    nodes.filter(|node| node.get_world_3d() == world).collect()
}

pub fn current_camera(terrain: &Node3D) -> Option<Gd<Camera3D>> {
    terrain.get_viewport()?.get_camera_3d()
}

/// The current camera, then the viewers in the terrain's world.
pub fn eyes_of(terrain: &Node3D) -> Vec<Gd<Node3D>> {
    let camera = current_camera(terrain);
    camera.map(Gd::upcast).into_iter().chain(viewer_nodes(terrain).into_iter().map(Gd::upcast)).collect()
}

/// The viewers in the terrain's world, or else its current camera, each with its horizon distance. One at no finite
/// position is passed over.
pub fn viewers_of(terrain: &Node3D, placement: &Placement, collisions: bool) -> Vec<(Viewer, i32)> {
    let viewer_at = |node: &Node3D, view_distance: i64, collision_distance: i64, draws| {
        let eye = placement.voxel_at(node.get_global_position()).ok()?;
        Some(Viewer {
            eye,
            view_distance: view_distance as i32,
            collision_distance: if collisions { collision_distance as i32 } else { 0 },
            draws,
        })
    };
    let nodes = viewer_nodes(terrain);
    if nodes.is_empty() {
        let camera = current_camera(terrain);
        let viewer =
            camera.and_then(|camera| viewer_at(&camera, DEFAULT_VIEW_DISTANCE, DEFAULT_VIEW_DISTANCE, true));
        return Vec::from_iter(viewer.zip(Some(DEFAULT_HORIZON_DISTANCE as i32)));
    }
    let viewer = |node: &Gd<VoxelViewer>| {
        let viewer = node.bind();
        let collision_distance = match viewer.collision_distance {
            _ if !viewer.requires_collisions => 0,
            -1 => viewer.view_distance,
            own => own,
        };
        viewer_at(node, viewer.view_distance, collision_distance, viewer.requires_visuals)
            .zip(Some(viewer.horizon_distance as i32))
    };
    nodes.iter().filter_map(viewer).collect()
}
