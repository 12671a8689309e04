//! Carries packets between the engine and a server or client, frame by frame.

use std::sync::Arc;

use godot::classes::MultiplayerPeer;
use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::prelude::*;
use strata_net::{Client, ClientEvent, Closure, MAX_UPDATE_BYTES, PeerId, Refusal, Server};
use strata_world::World;

use super::edit_request::VoxelEditRequest;
use super::synchronizer::{CLASS, NO_TERRAIN, Side, VoxelTerrainMultiplayerSynchronizer};
use crate::convert::vector3i;
use crate::render::is_headless;
use crate::resources::replace_if_new;
use crate::terrain::{Role, VoxelTerrain};

const RECEIVER: &str = "_receive";

/// A signal, with its arguments.
type Notice = (&'static str, Vec<Variant>);

impl VoxelTerrainMultiplayerSynchronizer {
    pub(super) fn terrain(&self) -> Option<Gd<VoxelTerrain>> {
        self.base().get_parent()?.try_cast().ok()
    }

    pub(super) fn attach(&mut self) {
        let config: VarDictionary = [
            ("rpc_mode".to_variant(), RpcMode::ANY_PEER.ord().to_variant()),
            ("transfer_mode".to_variant(), TransferMode::RELIABLE.ord().to_variant()),
        ]
        .into_iter()
        .collect();
        self.base_mut().rpc_config(RECEIVER, &config.to_variant());
        let Some(terrain) = self.terrain() else {
            godot_error!("{NO_TERRAIN}");
            return;
        };
        self.link = Some(terrain.bind().link().clone());
        self.base().get_tree().connect("process_frame", &self.base().callable("_on_process_frame"));
        // Now, so that a client never opens its stream.
        self.follow_transport();
    }

    pub(super) fn detach(&mut self) {
        let Some(link) = self.link.take() else { return };
        self.base().get_tree().disconnect("process_frame", &self.base().callable("_on_process_frame"));
        let packets = match std::mem::take(&mut self.side) {
            Side::Alone => Vec::new(),
            Side::Server(mut server) => server.close(),
            Side::Client(mut client) => self.addressed_to_server(client.close()),
        };
        self.send(packets);
        self.transport = None;
        link.set_role(Role::Alone);
    }

    fn transport(&self) -> Option<Gd<MultiplayerPeer>> {
        let transport = self.base().get_multiplayer()?.get_multiplayer_peer();
        transport.filter(|transport| !transport.is_class("OfflineMultiplayerPeer"))
    }

    fn connected_peers(&self) -> Vec<PeerId> {
        let is_up =
            self.transport().is_some_and(|peer| peer.get_connection_status() == ConnectionStatus::CONNECTED);
        let api = self.base().get_multiplayer().filter(|_| is_up);
        api.map(|api| api.get_peers().to_vec()).unwrap_or_default()
    }

    /// Takes the role that the game's `MultiplayerPeer` gives. After a lost connection the role stays, and so does the world.
    fn follow_transport(&mut self) -> Vec<Notice> {
        let (transport, Some(link)) = (self.transport(), self.link.clone()) else { return Vec::new() };
        let role = match &transport {
            None => Role::Alone,
            Some(peer) if peer.get_connection_status() == ConnectionStatus::DISCONNECTED => {
                return Vec::new();
            }
            Some(peer) => match peer.get_unique_id() {
                id if id != self.base().get_multiplayer_authority() => Role::Client { id },
                id => Role::Server { id, is_dedicated: is_headless() },
            },
        };
        let transport = transport.map(|peer| peer.instance_id());
        if (role, transport) == (link.role(), self.transport) {
            return Vec::new();
        }
        if let Side::Client(client) = &mut self.side {
            client.close();
        }
        let notices = self.take_notices();
        self.transport = transport;
        link.set_role(role);
        self.side = match role {
            Role::Alone => Side::Alone,
            Role::Server { .. } => Side::Server(Server::default()),
            Role::Client { .. } => Side::Client(Client::default()),
        };
        notices
    }

    pub(super) fn receive(&mut self, packet: &Variant) {
        let Some(sender) = self.base().get_multiplayer().map(|api| api.get_remote_sender_id()) else {
            return;
        };
        let is_bytes = packet.get_type() == VariantType::PACKED_BYTE_ARRAY;
        let packet = if is_bytes { packet.to() } else { PackedByteArray::new() };
        let (authority, now) = (self.base().get_multiplayer_authority(), self.start.elapsed());
        match &mut self.side {
            Side::Server(server) => server.receive(sender, packet.as_slice(), now),
            // Other clients can reach this one through the server's relay.
            Side::Client(client) if sender == authority => client.receive(packet.as_slice()),
            _ => {}
        }
    }

    /// Nothing is bound while a script runs, which may do anything.
    pub(super) fn run_frame(mut this: Gd<Self>) {
        let mut notices = this.bind_mut().follow_transport();
        let terrain = this.bind().terrain().filter(|_| !matches!(this.bind().side, Side::Alone));
        if let Some(mut terrain) = terrain {
            let world = terrain.bind_mut().shared_world();
            if Self::judge_requests(&mut this, &world).is_none() {
                return;
            }
            this.bind_mut().exchange(&world);
            notices.extend(this.bind_mut().take_notices());
        }
        for (signal, arguments) in notices {
            if this.is_instance_valid() {
                this.emit_signal(signal, &arguments);
            }
        }
    }

    /// `None` if a script freed the node.
    fn judge_requests(this: &mut Gd<Self>, world: &Arc<World>) -> Option<()> {
        // One moment for all, or slow handlers would earn the clients more turns for ever.
        let (now, connected) = (this.bind().start.elapsed(), this.bind().connected_peers());
        // First, so that no script is asked about a player that it has removed.
        this.bind_mut().server().into_iter().for_each(|server| server.keep_peers(&connected));
        loop {
            let next = this.bind_mut().server().and_then(|server| server.next_request(world, now));
            let Some((peer, request)) = next else { return Some(()) };
            let mut request = VoxelEditRequest::open(peer, request, world);
            this.emit_signal("edit_requested", &[request.to_variant()]);
            let answer = request.bind_mut().close().then_some(()).ok_or(Refusal::Declined);
            this.is_instance_valid().then_some(())?;
            this.bind_mut().server().into_iter().for_each(|server| server.answer(peer, answer));
        }
    }

    fn server(&mut self) -> Option<&mut Server> {
        let limits = self.limits();
        let Side::Server(server) = &mut self.side else { return None };
        server.limits = limits;
        Some(server)
    }

    fn exchange(&mut self, world: &World) {
        let Some(terrain) = self.terrain() else { return };
        let (connected, now) = (self.connected_peers(), self.start.elapsed());
        let has_server = connected.contains(&self.base().get_multiplayer_authority());
        let packets = match &mut self.side {
            Side::Alone => return,
            Side::Server(server) => server.update(world, &terrain.bind().remote_viewers(), now),
            Side::Client(client) => {
                let packets = client.update(world, has_server, now);
                self.addressed_to_server(packets)
            }
        };
        self.send(packets);
    }

    fn addressed_to_server(&self, packets: Vec<Vec<u8>>) -> Vec<(PeerId, Vec<u8>)> {
        packets.into_iter().map(|packet| (self.base().get_multiplayer_authority(), packet)).collect()
    }

    fn send(&mut self, packets: Vec<(PeerId, Vec<u8>)>) {
        let connected = if packets.is_empty() { return } else { self.connected_peers() };
        for (peer, packet) in packets.into_iter().filter(|(peer, _)| connected.contains(peer)) {
            self.base_mut().rpc_id(peer.into(), RECEIVER, &[PackedByteArray::from(packet).to_variant()]);
        }
    }

    fn take_notices(&mut self) -> Vec<Notice> {
        let (mut notices, mut complaints) = (Vec::new(), Vec::new());
        match &mut self.side {
            Side::Alone => {}
            Side::Server(server) => {
                for (peer, offence) in server.take_offences() {
                    notices
                        .push(("peer_misbehaved", vec![peer.to_variant(), offence.to_string().to_variant()]));
                }
                complaints.extend(server.take_oversized_columns().into_iter().min().map(|pos| {
                    format!(
                        "column ({}, {}) is not sent, since it holds over {} MiB",
                        pos.x,
                        pos.z,
                        MAX_UPDATE_BYTES >> 20
                    )
                }));
            }
            Side::Client(client) => {
                for event in client.take_events() {
                    match event {
                        ClientEvent::Joined { has_same_generator } => {
                            notices.push(("joined", vec![has_same_generator.to_variant()]));
                        }
                        ClientEvent::Answered(bounds, answer) => {
                            let corners =
                                [bounds.min, bounds.max - 1].map(|corner| vector3i(corner).to_variant());
                            let reason = answer.err().map(|refusal| refusal.to_string().to_variant());
                            let signal = if answer.is_ok() { "edit_accepted" } else { "edit_refused" };
                            notices.push((signal, corners.into_iter().chain(reason).collect()));
                        }
                        ClientEvent::Closed(Closure::Left) => {}
                        ClientEvent::Closed(closure) => complaints.push(closure.to_string()),
                        ClientEvent::Malformed => {
                            complaints.push("the server sent something malformed".into())
                        }
                    }
                }
            }
        }
        for complaint in complaints {
            if replace_if_new(&mut self.complaint, complaint) {
                godot_error!("{CLASS}: {}.", self.complaint);
            }
        }
        notices
    }
}
