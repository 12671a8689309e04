//! The synchronizer node: its properties and its scripting interface.

use std::sync::Arc;
use std::time::Instant;

use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use strata_net::{Client, Limits, MAX_REQUESTS_PER_SECOND, Server, Traffic};

use super::edit_request::VoxelEditRequest;
use crate::errors::{Report, in_range};
use crate::terrain::TerrainLink;

pub(super) const CLASS: &str = "VoxelTerrainMultiplayerSynchronizer";
pub(super) const NO_TERRAIN: &str =
    "A VoxelTerrainMultiplayerSynchronizer must be a child of a VoxelTerrain.";

#[derive(Default)]
pub(super) enum Side {
    #[default]
    Alone,
    Server(Server),
    Client(Client),
}

/// Shares its parent, a `VoxelTerrain`, between a server and its clients. The node's multiplayer authority is the server.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct VoxelTerrainMultiplayerSynchronizer {
    /// That the server sends to each client.
    #[export]
    #[var(set)]
    #[init(val = Limits::default().bytes_per_second.into())]
    max_bytes_per_second: i64,
    /// Of each client. More wait for their turn.
    #[export(range = (1.0, 1000.0))]
    #[var(set)]
    #[init(val = Limits::default().requests_per_second.into())]
    max_requests_per_second: i64,
    /// A larger request is refused.
    #[export]
    #[var(set)]
    #[init(val = Limits::default().request_voxels.into())]
    max_request_voxels: i64,

    pub(super) side: Side,
    /// The `MultiplayerPeer` that the side belongs to.
    pub(super) transport: Option<InstanceId>,
    pub(super) link: Option<Arc<TerrainLink>>,
    #[init(val = Instant::now())]
    pub(super) start: Instant,
    /// The last one printed, which a client that keeps trying does not repeat.
    pub(super) complaint: String,
    base: Base<Node>,
}

#[godot_api]
impl INode for VoxelTerrainMultiplayerSynchronizer {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            _ if Engine::singleton().is_editor_hint() => {}
            NodeNotification::ENTER_TREE => self.attach(),
            NodeNotification::EXIT_TREE => self.detach(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.terrain().is_none().then_some(GString::from(NO_TERRAIN)).into_iter().collect()
    }
}

#[godot_api]
impl VoxelTerrainMultiplayerSynchronizer {
    /// On the server. The edit is refused unless a handler calls `request.accept()`.
    #[signal]
    fn edit_requested(request: Gd<VoxelEditRequest>);
    /// On the server, at most once a second for each peer.
    #[signal]
    fn peer_misbehaved(peer_id: i64, reason: GString);
    /// On a client, when the server begins to send the world.
    #[signal]
    fn joined(has_same_generator: bool);
    /// On a client, once its voxels hold the edit. Both corners are included.
    #[signal]
    fn edit_accepted(from: Vector3i, to: Vector3i);
    #[signal]
    fn edit_refused(from: Vector3i, to: Vector3i, reason: GString);

    #[func]
    fn is_server(&self) -> bool {
        matches!(self.side, Side::Server(_))
    }

    #[func]
    fn get_statistics(&self) -> VarDictionary {
        let (traffic, peers, pending) = match &self.side {
            Side::Alone => (Traffic::default(), 0, 0),
            Side::Server(server) => (server.traffic, server.client_count(), server.pending()),
            Side::Client(client) => (client.traffic, client.is_joined().into(), client.pending()),
        };
        let figures = [
            ("peers", peers as u64),
            ("pending_jobs", pending as u64),
            ("bytes_sent", traffic.bytes_sent),
            ("bytes_received", traffic.bytes_received),
            ("generated_columns", traffic.generated_columns),
            ("whole_columns", traffic.whole_columns),
            ("accepted_edits", traffic.accepted_requests),
            ("refused_edits", traffic.refused_requests),
        ];
        figures.into_iter().map(|(name, figure)| (name.to_variant(), (figure as i64).to_variant())).collect()
    }

    #[func]
    fn set_max_bytes_per_second(&mut self, bytes: i64) {
        set_within(&mut self.max_bytes_per_second, "max_bytes_per_second", bytes, [1 << 10, 1 << 27]);
    }

    #[func]
    fn set_max_requests_per_second(&mut self, count: i64) {
        let range = [1, MAX_REQUESTS_PER_SECOND.into()];
        set_within(&mut self.max_requests_per_second, "max_requests_per_second", count, range);
    }

    #[func]
    fn set_max_request_voxels(&mut self, count: i64) {
        set_within(&mut self.max_request_voxels, "max_request_voxels", count, [1, 1 << 22]);
    }

    /// Any peer may call it, with anything.
    #[func]
    fn _receive(&mut self, packet: Variant) {
        self.receive(&packet);
    }

    /// The tree's signal comes after the network is polled and before any node runs, also while the game is paused.
    #[func(gd_self)]
    fn _on_process_frame(this: Gd<Self>) {
        Self::run_frame(this);
    }
}

impl VoxelTerrainMultiplayerSynchronizer {
    pub(super) fn limits(&self) -> Limits {
        Limits {
            bytes_per_second: self.max_bytes_per_second as u32,
            requests_per_second: self.max_requests_per_second as u32,
            request_voxels: self.max_request_voxels as u32,
        }
    }
}

fn set_within(property: &mut i64, name: &str, value: i64, [low, high]: [i64; 2]) {
    *property = in_range(name, value, low, high).report(CLASS).unwrap_or(*property);
}
