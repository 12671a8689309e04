//! The side whose world is a replica.

use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::mem::take;
use std::time::Duration;

use strata_store::{Patch, Reader};
use strata_voxel::{VoxelBox, WriteVoxels};
use strata_world::{Fingerprint, ServerColumn, World};

use crate::limits::*;
use crate::{Closure, EditRequest, Refusal, ToClient, ToServer, Traffic, Update, is_plain_variant};

/// The server's node may not be there yet.
const HELLO_INTERVAL: Duration = Duration::from_secs(2);
const DISPUTE_INTERVAL: Duration = Duration::from_millis(50);
const DISPUTES_PER_PACKET: usize = 4096;
/// In voxels. The server's generator and bounds may reach higher or lower than the client's.
const HEIGHT_MARGIN: i32 = 32_768;
const BYTES_PER_CONFIRMATION: usize = 32 << 10;

#[derive(Clone, Debug, PartialEq)]
pub enum ClientEvent {
    /// The world is empty, and the server has begun to send it.
    Joined {
        has_same_generator: bool,
    },
    /// One for each edit, with its bounds.
    Answered(VoxelBox, Result<(), Refusal>),
    /// After these two, the client tries to join again.
    Closed(Closure),
    Malformed,
}

#[derive(Default)]
pub struct Client {
    pub traffic: Traffic,
    session: Option<Session>,
    next_hello: Duration,
    next_dispute: Duration,
    packets: Vec<Vec<u8>>,
    events: Vec<ClientEvent>,
}

#[derive(Default)]
struct Session {
    number: u32,
    fingerprint: u32,
    is_welcomed: bool,
    /// Takes effect after the stream that came before it.
    end: Option<ClientEvent>,
    stream: Vec<u8>,
    unconfirmed: usize,
    waiting_requests: VecDeque<(VoxelBox, Vec<u8>)>,
    open_requests: VecDeque<VoxelBox>,
}

impl Client {
    /// The world changes in the next [`Self::update`].
    pub fn receive(&mut self, packet: &[u8]) {
        self.traffic.bytes_received += packet.len() as u64;
        let Some(session) = self.session.as_mut().filter(|session| session.end.is_none()) else { return };
        match ToClient::decode(packet) {
            Some(ToClient::Stream(number, _) | ToClient::Closed(number, _)) if number != session.number => {}
            Some(ToClient::Stream(_, bytes))
                if session.unconfirmed + bytes.len() <= MAX_UNCONFIRMED_BYTES =>
            {
                session.stream.extend_from_slice(bytes);
                session.unconfirmed += bytes.len();
            }
            Some(ToClient::Closed(_, closure)) => session.end = Some(ClientEvent::Closed(closure)),
            _ => session.end = Some(ClientEvent::Malformed),
        }
    }

    /// Call it once a frame, with a world that is a replica. `now` counts from any fixed moment. Returns the packets to
    /// send.
    pub fn update(&mut self, world: &World, is_connected: bool, now: Duration) -> Vec<Vec<u8>> {
        let fingerprint = match world.fingerprint() {
            Fingerprint::Known(fingerprint) if is_connected => Some(fingerprint),
            _ => None,
        };
        let malformed = self.read_stream(world).is_none().then_some(ClientEvent::Malformed);
        if let Some(end) = malformed.or_else(|| self.session.as_mut()?.end.take()) {
            self.end_session(Some(end));
            self.next_hello = now + HELLO_INTERVAL;
        } else if self.session.as_ref().is_some_and(|session| Some(session.fingerprint) != fingerprint) {
            self.end_session(None);
            self.next_hello = now;
        }
        if let Some(fingerprint) = fingerprint.filter(|_| !self.is_joined() && now >= self.next_hello) {
            // Random, so that what was meant for an earlier node is told apart.
            let number = RandomState::new().hash_one(now) as u32;
            let session =
                self.session.get_or_insert_with(|| Session { number, fingerprint, ..Session::default() });
            self.packets
                .push(ToServer::Hello { protocol: PROTOCOL, session: session.number, fingerprint }.encode());
            self.next_hello = now + HELLO_INTERVAL;
        }
        self.queue_requests(world);
        self.write_packets(world, now);
        self.traffic.bytes_sent += self.packets.iter().map(|packet| packet.len() as u64).sum::<u64>();
        take(&mut self.packets)
    }

    /// Returns the packets that tell the server.
    pub fn close(&mut self) -> Vec<Vec<u8>> {
        self.end_session(None);
        take(&mut self.packets)
    }

    pub fn take_events(&mut self) -> Vec<ClientEvent> {
        take(&mut self.events)
    }

    pub fn is_joined(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.is_welcomed)
    }

    /// Edits that have no answer yet.
    pub fn pending(&self) -> usize {
        self.session
            .as_ref()
            .map_or(0, |session| session.waiting_requests.len() + session.open_requests.len())
    }

    fn end_session(&mut self, cause: Option<ClientEvent>) {
        let Some(session) = self.session.take() else { return };
        if !matches!(cause, Some(ClientEvent::Closed(_))) {
            self.packets.push(ToServer::Bye.encode());
        }
        self.events.extend(cause);
        let waiting = session.waiting_requests.into_iter().map(|(bounds, _)| bounds);
        for bounds in session.open_requests.into_iter().chain(waiting) {
            self.answer(bounds, Err(Refusal::NotConnected));
        }
    }

    fn answer(&mut self, bounds: VoxelBox, answer: Result<(), Refusal>) {
        self.traffic.accepted_requests += u64::from(answer.is_ok());
        self.traffic.refused_requests += u64::from(answer.is_err());
        self.events.push(ClientEvent::Answered(bounds, answer));
    }

    fn queue_requests(&mut self, world: &World) {
        for request in world.take_requests().into_iter().map(EditRequest::new) {
            let bounds = request.bounds;
            let queued = match self.session.as_mut().filter(|session| session.is_welcomed) {
                None => Err(Refusal::NotConnected),
                Some(session) if session.waiting_requests.len() >= MAX_WAITING_REQUESTS => {
                    Err(Refusal::TooMany)
                }
                Some(session) => request
                    .into_packet(world)
                    .map(|packet| session.waiting_requests.push_back((bounds, packet))),
            };
            if queued.is_err() {
                self.answer(bounds, queued);
            }
        }
    }

    fn write_packets(&mut self, world: &World, now: Duration) {
        let Some(session) = self.session.as_mut().filter(|session| session.is_welcomed) else { return };
        if session.unconfirmed >= BYTES_PER_CONFIRMATION {
            self.packets.push(ToServer::Confirm(take(&mut session.unconfirmed) as u32).encode());
        }
        if now >= self.next_dispute {
            self.next_dispute = now + DISPUTE_INTERVAL;
            let disputed = world.take_disputed_columns();
            self.packets.extend(
                disputed.chunks(DISPUTES_PER_PACKET).map(|some| ToServer::Dispute(some.into()).encode()),
            );
        }
        while session.open_requests.len() < MAX_OPEN_REQUESTS
            && let Some((bounds, packet)) = session.waiting_requests.pop_front()
        {
            session.open_requests.push_back(bounds);
            self.packets.push(packet);
        }
    }

    /// Acts on each update that is complete. `None` if one is malformed.
    fn read_stream(&mut self, world: &World) -> Option<()> {
        let Some(session) = &mut self.session else { return Some(()) };
        let mut stream = take(&mut session.stream);
        let mut unread = &stream[..];
        loop {
            Reader(unread).count().is_none_or(|length| length as usize <= MAX_UPDATE_BYTES).then_some(())?;
            let mut input = Reader(unread);
            let Some(body) = input.bytes() else { break };
            self.apply(Update::decode(body)?, world)?;
            unread = input.0;
        }
        stream.drain(..stream.len() - unread.len());
        if stream.is_empty() {
            stream.shrink_to(MAX_PACKET_BYTES);
        }
        self.session.as_mut()?.stream = stream;
        Some(())
    }

    fn apply(&mut self, update: Update, world: &World) -> Option<()> {
        let session = self.session.as_mut()?;
        let decode = |bytes: &[u8]| {
            let heights = world.voxels().editable_area().grown(HEIGHT_MARGIN).section_heights();
            let mut patch = Patch::from_bytes(bytes, &heights)?;
            // One bad value in the server's save must not keep every client out.
            patch.sift_metadata(is_plain_variant);
            Some(patch)
        };
        match update {
            Update::Welcome { has_same_generator } => {
                session.is_welcomed = true;
                world.begin_replica(has_same_generator);
                self.events.push(ClientEvent::Joined { has_same_generator });
            }
            _ if !session.is_welcomed => return None,
            Update::Generated(pos, terrain_hash, bytes) => {
                let edits = if bytes.is_empty() { Patch::default() } else { decode(bytes)? };
                world.receive_column(pos, Some(ServerColumn::Edits { terrain_hash, edits }));
                self.traffic.generated_columns += 1;
            }
            Update::Whole(pos, bytes) => {
                world.receive_column(pos, Some(ServerColumn::Whole(decode(bytes)?)));
                self.traffic.whole_columns += 1;
            }
            Update::Changed(pos, bytes) => {
                let blocks = world.voxels().blocks().clone();
                world.receive_edits(pos, &decode(bytes)?.to_layer(&blocks).0);
            }
            Update::Forget(pos) => world.receive_column(pos, None),
            Update::Answer(answer) => {
                let bounds = session.open_requests.pop_front()?;
                self.answer(bounds, answer);
            }
        }
        (world.sent_column_count() <= MAX_CLIENT_COLUMNS).then_some(())
    }
}
