use godot::classes::notify::Node3DNotification;
use godot::classes::{Camera3D, INode3D};
use godot::prelude::*;
use strata_horizon::MAX_HORIZON_DISTANCE;
use strata_net::PeerId;
use strata_world::{MAX_DISTANCE, Viewer};

use super::{Placement, Role};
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
    /// On a server, that peer is sent the world around this viewer. At -1 it belongs to whichever machine it is on.
    #[export]
    #[var(set)]
    #[init(val = -1)]
    network_peer_id: i64,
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
    fn set_network_peer_id(&mut self, id: i64) {
        self.network_peer_id =
            self.checked("network_peer_id", id, -1, PeerId::MAX).unwrap_or(self.network_peer_id);
    }

    #[func]
    fn set_collision_distance(&mut self, voxels: i64) {
        self.collision_distance =
            self.checked("collision_distance", voxels, -1, MAX_DISTANCE).unwrap_or(self.collision_distance);
    }
}

impl VoxelViewer {
    fn peer(&self) -> PeerId {
        self.network_peer_id as PeerId
    }

    fn viewer(&self, placement: &Placement) -> Option<Viewer> {
        let collision_distance = match self.collision_distance {
            _ if !self.requires_collisions => 0,
            -1 => self.view_distance,
            own => own,
        };
        Some(Viewer {
            eye: placement.voxel_at(self.base().get_global_position()).ok()?,
            view_distance: self.view_distance as i32,
            collision_distance: collision_distance as i32,
            draws: self.requires_visuals,
        })
    }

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

/// The viewers in the terrain's world, and its current camera if none is this machine's, each with its horizon distance.
/// One at no finite position is passed over.
pub fn viewers_of(
    terrain: &Node3D,
    placement: &Placement,
    collisions: bool,
    role: Role,
) -> Vec<(Viewer, i32)> {
    let nodes = viewer_nodes(terrain);
    let has_own = nodes.iter().any(|node| !role.is_remote(node.bind().peer()));
    let of_camera = current_camera(terrain).filter(|_| !has_own).and_then(|camera| {
        let (eye, distance) =
            (placement.voxel_at(camera.get_global_position()).ok()?, DEFAULT_VIEW_DISTANCE as i32);
        let viewer = Viewer { eye, view_distance: distance, collision_distance: distance, draws: true };
        role.adapt(viewer, -1).zip(Some(DEFAULT_HORIZON_DISTANCE as i32))
    });
    let of_node = |node: &Gd<VoxelViewer>| {
        let node = node.bind();
        role.adapt(node.viewer(placement)?, node.peer()).zip(Some(node.horizon_distance as i32))
    };
    let mut viewers: Vec<_> = of_camera.into_iter().chain(nodes.iter().filter_map(of_node)).collect();
    if !collisions {
        viewers.iter_mut().for_each(|(viewer, _)| viewer.collision_distance = 0);
    }
    viewers
}

/// On a server, what each client is to be sent.
pub fn remote_viewers_of(terrain: &Node3D, placement: &Placement, role: Role) -> Vec<(PeerId, Viewer)> {
    let of_node = |node: &Gd<VoxelViewer>| {
        let node = Some(node.bind()).filter(|node| role.is_remote(node.peer()))?;
        Some((node.peer(), Viewer { collision_distance: 0, ..node.viewer(placement)?.remote() }))
    };
    viewer_nodes(terrain).iter().filter_map(of_node).collect()
}
