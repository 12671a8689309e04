//! A server and its clients in one process, with a network that delays packets and a clock that the test turns.

#![allow(dead_code, reason = "each test uses a part")]

#[path = "../../../world/tests/support/mod.rs"]
mod scene;

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

pub use scene::*;
use strata_net::*;
use strata_voxel::*;
use strata_world::*;
use strata_worldgen::Workers;

pub const WATER: BlockId = 3;
pub const FRAME: Duration = Duration::from_millis(20);
pub const HERE: VoxelPos = VoxelPos::new(3, -8, 4);

pub fn world_of(shapes: &[(Shape, BlockId)]) -> Settings {
    settings_with(&[BlockType::liquid("water", Liquid::default())], shapes)
}

/// An integer, as the engine encodes it.
pub fn number(value: u32) -> Option<Metadata> {
    Some([2, value].map(u32::to_le_bytes).as_flattened().into())
}

pub fn put(scene: &Scene, pos: VoxelPos, id: BlockId) {
    scene.world.voxels().fill(&Shape::voxel(pos), id);
}

pub fn at(scene: &Scene, pos: VoxelPos) -> Option<BlockId> {
    scene.world.voxels().voxel(pos)
}

pub fn configure(scene: &Scene, settings: Settings) {
    scene.world.configure(settings);
    scene.world.check_generator(0, true);
}

pub fn scene_of(settings: Settings) -> Scene {
    static WORKERS: LazyLock<Arc<Workers>> = LazyLock::new(|| Workers::new(2).unwrap());
    let (viewers, meshes, colliders) = Default::default();
    let scene = Scene { world: World::new(WORKERS.clone()), viewers, meshes, colliders };
    configure(&scene, settings);
    scene
}

pub struct Player {
    pub scene: Scene,
    pub client: Client,
    pub events: Vec<ClientEvent>,
    /// From the server. While the line is stalled, they stay here.
    pub inbox: VecDeque<Vec<u8>>,
    pub is_stalled: bool,
}

impl Player {
    pub fn answers(&mut self) -> Vec<Result<(), Refusal>> {
        let answer = |event| if let ClientEvent::Answered(_, answer) = event { Some(answer) } else { None };
        self.events.drain(..).filter_map(answer).collect()
    }
}

/// A player's peer id is its index.
pub struct Game {
    pub host: Scene,
    pub server: Server,
    pub players: Vec<Player>,
    pub accepts: fn(&EditRequest) -> bool,
    pub now: Duration,
}

impl Game {
    pub fn new(settings: Settings) -> Self {
        let (server, players, now) = Default::default();
        Self { host: scene_of(settings), server, players, accepts: |_| true, now }
    }

    /// With this many players, who have the server's generator and have caught up.
    pub fn of(players: usize) -> Self {
        let mut game = Self::new(world_of(&[]));
        (0..players).for_each(|_| game.join(scene_of(world_of(&[]))));
        game.settle();
        game
    }

    pub fn join(&mut self, mut scene: Scene) {
        scene.viewers = vec![Viewer { eye: HERE, view_distance: 16, collision_distance: 0, draws: true }];
        scene.world.begin_replica(false);
        let (client, events, inbox) = Default::default();
        self.players.push(Player { scene, client, events, inbox, is_stalled: false });
    }

    pub fn frame(&mut self) {
        self.now += FRAME;
        while let Some((peer, request)) = self.server.next_request(&self.host.world, self.now) {
            let answer = (self.accepts)(&request).then(|| request.apply(&self.host.world));
            self.server.answer(peer, answer.ok_or(Refusal::Declined));
        }
        let viewers: Vec<_> =
            (0..).zip(&self.players).map(|(id, player)| (id, player.scene.viewers[0].remote())).collect();
        self.host.viewers = viewers.iter().map(|&(_, viewer)| viewer).collect();
        for (peer, packet) in self.server.update(&self.host.world, &viewers, self.now) {
            assert!(packet.len() <= MAX_PACKET_BYTES);
            self.players
                .get_mut(peer as usize)
                .into_iter()
                .for_each(|player| player.inbox.push_back(packet.clone()));
        }
        self.host.world.flow(Some(FRAME));
        self.host.frame(usize::MAX);
        for (id, player) in (0..).zip(&mut self.players).filter(|(_, player)| !player.is_stalled) {
            player.inbox.drain(..).for_each(|packet| player.client.receive(&packet));
            for packet in player.client.update(&player.scene.world, true, self.now) {
                self.server.receive(id, &packet, self.now);
            }
            player.events.extend(player.client.take_events());
            player.scene.world.flow(Some(FRAME));
            player.scene.frame(usize::MAX);
        }
    }

    pub fn frames(&mut self, count: usize) {
        (0..count).for_each(|_| self.frame());
    }

    pub fn settle(&mut self) {
        let (start, mut quiet_frames) = (Instant::now(), 0);
        while quiet_frames < 4 {
            assert!(start.elapsed() < Duration::from_secs(60), "{:?}", self.server.traffic);
            std::thread::yield_now();
            self.frame();
            let is_busy = |player: &Player| {
                !player.client.is_joined() || player.client.pending() + player.scene.world.pending_jobs() > 0
            };
            let host = self.host.world.statistics();
            let is_quiet = self.server.pending() + host.pending_jobs + host.flowing_voxels == 0
                && !self.players.iter().any(is_busy);
            quiet_frames = if is_quiet { quiet_frames + 1 } else { 0 };
        }
    }

    /// Every player has the columns around its viewer, and each that it has is the server's, by name.
    #[track_caller]
    pub fn assert_same(&self) {
        for Player { scene, .. } in &self.players {
            let middle = scene.viewers[0].eye.column();
            assert!(middle.around(1).all(|pos| scene.world.follow_column(pos).is_some()));
            for (pos, own) in
                middle.around(8).filter_map(|pos| Some((pos, scene.world.follow_column(pos)?.voxels)))
            {
                let servers = self.host.world.follow_column(pos).unwrap().voxels;
                let hashes = [(&own, scene), (&servers, &self.host)]
                    .map(|(column, scene)| strata_store::hash_column(column, &scene.world.names()));
                assert_eq!((hashes[0], &own.metadata), (hashes[1], &servers.metadata), "{pos:?}");
            }
        }
    }
}
