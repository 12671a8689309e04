//! The side that has authority.

use std::collections::{BTreeMap, VecDeque};
use std::mem::take;
use std::time::{Duration, Instant};

use strata_voxel::{ColumnPos, WriteVoxels};
use strata_world::{Fingerprint, Viewer, World};

use crate::allowance::Allowance;
use crate::feed::{Encoder, Feed};
use crate::limits::*;
use crate::{Closure, EditRequest, Refusal, ToClient, ToServer, Traffic, Update};

pub type PeerId = i32;

/// For encoding in one frame. Each client gets one update whatever the time.
const FRAME_BUDGET: Duration = Duration::from_millis(2);
/// How many seconds' worth each rate allows at once.
const SENDING_BURST: f64 = 0.125;
const REQUEST_BURST: f64 = 0.5;
const FLOOD_BURST: f64 = 2.0;

/// What no honest client does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Offence {
    #[error("malformed")]
    Malformed,
    #[error("flood")]
    Flood,
}

#[derive(Default)]
pub struct Server {
    pub limits: Limits,
    pub traffic: Traffic,
    peers: BTreeMap<PeerId, Peer>,
    packets: Vec<(PeerId, Vec<u8>)>,
    offences: Vec<(PeerId, Offence)>,
    oversized: Vec<ColumnPos>,
}

/// Its allowances outlast its sessions, or a new session would renew them.
#[derive(Default)]
struct Peer {
    session: Option<Session>,
    received: Allowance,
    sent: Allowance,
    requests: Allowance,
    welcomes: Allowance,
    reports: Allowance,
}

#[derive(Default)]
struct Session {
    number: u32,
    fingerprint: u32,
    /// The world's epoch when the client was welcomed.
    epoch: Option<u64>,
    feed: Feed,
    stream: VecDeque<u8>,
    unconfirmed: usize,
    /// Their packets.
    requests: VecDeque<Vec<u8>>,
    answers: Vec<Result<(), Refusal>>,
    /// From their arrival until their answer is in the stream.
    open_requests: usize,
}

impl Server {
    /// `now` counts from any fixed moment. This decodes no patch, so its time is in proportion to the packet's length.
    pub fn receive(&mut self, id: PeerId, packet: &[u8], now: Duration) {
        self.traffic.bytes_received += packet.len() as u64;
        let peer = self.peers.entry(id).or_default();
        if peer.received.left(now, FLOOD_BYTES_PER_SECOND as f64, FLOOD_BURST) <= 0.0 {
            return self.report(id, Offence::Flood, now);
        }
        peer.received.spend(packet.len() + PACKET_OVERHEAD);
        match (ToServer::decode(packet), &mut peer.session) {
            (None, _) => self.report(id, Offence::Malformed, now),
            (Some(ToServer::Hello { protocol, session, .. }), _) if protocol != PROTOCOL => {
                if peer.welcomes.left(now, 1.0, 1.0) > 0.0 {
                    peer.welcomes.spend(1);
                    self.packets.push((id, ToClient::Closed(session, Closure::Protocol).encode()));
                }
            }
            (Some(ToServer::Hello { session: number, fingerprint, .. }), session) => {
                // A client says it again until it is welcomed.
                if session.as_ref().is_none_or(|session| session.number != number) {
                    *session = Some(Session { number, fingerprint, ..Session::default() });
                }
            }
            // It was on its way when the session ended.
            (Some(_), None) => {}
            (Some(ToServer::Bye), session) => *session = None,
            (Some(ToServer::Confirm(bytes)), Some(session)) => {
                session.unconfirmed = session.unconfirmed.saturating_sub(bytes as usize);
            }
            (Some(ToServer::Dispute(columns)), Some(session)) => {
                columns.into_iter().rev().for_each(|pos| session.feed.dispute(pos));
            }
            (Some(ToServer::Request(_)), Some(session)) if session.open_requests < MAX_OPEN_REQUESTS => {
                session.open_requests += 1;
                session.requests.push_back(packet.into());
            }
            (Some(ToServer::Request(_)), Some(_)) => self.report(id, Offence::Flood, now),
        }
    }

    /// A flood ends the session, since what is dropped would leave the two sides at odds.
    fn report(&mut self, id: PeerId, offence: Offence, now: Duration) {
        let peer = self.peers.entry(id).or_default();
        if peer.reports.left(now, 1.0, 1.0) >= 1.0 {
            peer.reports.spend(1);
            self.offences.push((id, offence));
        }
        if let Some(session) = peer.session.take_if(|_| offence == Offence::Flood) {
            self.packets.push((id, ToClient::Closed(session.number, Closure::Flood).encode()));
        }
    }

    /// Forgets the peers that have gone.
    pub fn keep_peers(&mut self, connected: &[PeerId]) {
        self.peers.retain(|id, _| connected.contains(id));
    }

    /// The next request that its client's rate allows and that passes the checks. The caller applies it or not, and
    /// then calls [`Self::answer`].
    pub fn next_request(&mut self, world: &World, now: Duration) -> Option<(PeerId, EditRequest)> {
        let Limits { requests_per_second, request_voxels, .. } = self.limits;
        loop {
            let (id, packet, session) = self.peers.iter_mut().find_map(|(&id, peer)| {
                let session = peer.session.as_mut().filter(|session| session.epoch.is_some())?;
                let has_turn = peer.requests.left(now, requests_per_second.into(), REQUEST_BURST) > 0.0;
                let packet = session.requests.pop_front_if(|_| has_turn)?;
                peer.requests.spend(1 + packet.len() / BYTES_PER_REQUEST);
                Some((id, packet, session))
            })?;
            let Some(ToServer::Request(patches)) = ToServer::decode(&packet) else { continue };
            match EditRequest::check(&patches, world, &session.feed.coverage, request_voxels as usize) {
                Ok(request) => return Some((id, request)),
                Err(refusal) => {
                    self.answer(id, Err(refusal));
                    if refusal == Refusal::Malformed {
                        self.report(id, Offence::Malformed, now);
                    }
                }
            }
        }
    }

    pub fn answer(&mut self, id: PeerId, answer: Result<(), Refusal>) {
        self.traffic.accepted_requests += u64::from(answer.is_ok());
        self.traffic.refused_requests += u64::from(answer.is_err());
        if let Some(session) = self.peers.get_mut(&id).and_then(|peer| peer.session.as_mut()) {
            session.answers.push(answer);
        }
    }

    /// Call it once a frame, with each client's viewers. Returns the packets to send.
    pub fn update(
        &mut self,
        world: &World,
        viewers: &[(PeerId, Viewer)],
        now: Duration,
    ) -> Vec<(PeerId, Vec<u8>)> {
        let deadline = Instant::now() + FRAME_BUDGET;
        let (changed, epoch, bounds) =
            (world.take_changed_columns(), world.epoch(), world.voxels().editable_area());
        let mut turns = Vec::new();
        for (&id, Peer { session, sent, welcomes, .. }) in &mut self.peers {
            let Some(session) = session else { continue };
            if session.epoch != Some(epoch) {
                let Fingerprint::Known(fingerprint) = world.fingerprint() else { continue };
                if welcomes.left(now, 1.0, 2.0) <= 0.0 {
                    continue;
                }
                welcomes.spend(1);
                session.welcome(epoch, fingerprint);
            }
            let own: Vec<_> =
                viewers.iter().filter(|(peer, _)| *peer == id).map(|(_, viewer)| *viewer).collect();
            session.feed.follow(&own, bounds);
            changed.iter().for_each(|&pos| session.feed.note_change(pos));
            session.answers.drain(..).for_each(|answer| session.feed.answer(answer));
            let by_rate = sent.left(now, self.limits.bytes_per_second.into(), SENDING_BURST) as usize;
            let room = by_rate.min(MAX_UNCONFIRMED_BYTES.saturating_sub(session.unconfirmed));
            turns.push((id, session, sent, room));
        }

        let mut encoder = Encoder::new(world, &mut self.traffic);
        let mut unfinished: Vec<_> = turns.iter_mut().collect();
        while !unfinished.is_empty() {
            let has_time = Instant::now() < deadline;
            unfinished
                .retain_mut(|(_, session, _, room)| session.write_next(&mut encoder, *room) && has_time);
        }
        self.oversized.append(&mut encoder.oversized);

        for (id, session, sent, room) in turns {
            let bytes: Vec<_> = session.stream.drain(..room.min(session.stream.len())).collect();
            if session.stream.is_empty() {
                session.stream.shrink_to(MAX_PACKET_BYTES);
            }
            sent.spend(bytes.len());
            session.unconfirmed += bytes.len();
            let parts = bytes.chunks(ToClient::MAX_STREAM_BYTES);
            self.packets.extend(parts.map(|part| (id, ToClient::Stream(session.number, part).encode())));
        }
        self.traffic.bytes_sent += self.packets.iter().map(|(_, packet)| packet.len() as u64).sum::<u64>();
        take(&mut self.packets)
    }

    /// Ends every session, and returns the packets that say so.
    pub fn close(&mut self) -> Vec<(PeerId, Vec<u8>)> {
        let sessions = self.peers.iter_mut().filter_map(|(&id, peer)| Some((id, peer.session.take()?)));
        sessions.map(|(id, session)| (id, ToClient::Closed(session.number, Closure::Left).encode())).collect()
    }

    /// At most one a second for each peer.
    pub fn take_offences(&mut self) -> Vec<(PeerId, Offence)> {
        take(&mut self.offences)
    }

    /// Columns that were not sent, because they pass [`MAX_UPDATE_BYTES`].
    pub fn take_oversized_columns(&mut self) -> Vec<ColumnPos> {
        take(&mut self.oversized)
    }

    pub fn client_count(&self) -> usize {
        self.sessions().count()
    }

    /// Columns, changes and requests that wait, over all clients.
    pub fn pending(&self) -> usize {
        let of = |session: &Session| {
            let is_behind = session.epoch.is_none() || !session.stream.is_empty();
            session.feed.pending() + session.requests.len() + session.answers.len() + usize::from(is_behind)
        };
        self.sessions().map(of).sum()
    }

    fn sessions(&self) -> impl Iterator<Item = &Session> {
        self.peers.values().filter_map(|peer| peer.session.as_ref())
    }
}

impl Session {
    fn welcome(&mut self, epoch: u64, fingerprint: u32) {
        let has_same_generator = fingerprint == self.fingerprint;
        self.epoch = Some(epoch);
        self.feed.restart(has_same_generator);
        self.stream.extend(Update::Welcome { has_same_generator }.encode());
    }

    /// Returns whether there may be more.
    fn write_next(&mut self, encoder: &mut Encoder, room: usize) -> bool {
        let wrote_answer =
            (self.stream.len() < room).then(|| self.feed.write_next(encoder, &mut self.stream)).flatten();
        self.open_requests = self.open_requests.saturating_sub(usize::from(wrote_answer == Some(true)));
        wrote_answer.is_some()
    }
}
