//! The limits of size and rate.

/// Peers with different numbers do not talk.
pub const PROTOCOL: u32 = 1;

/// No packet is larger, in either direction.
pub const MAX_PACKET_BYTES: usize = 64 << 10;
/// Of one column or its edits, which span as many packets as they need.
pub const MAX_UPDATE_BYTES: usize = 64 << 20;
/// A server sends no more than this ahead of what the client has confirmed.
pub const MAX_UNCONFIRMED_BYTES: usize = 1 << 20;
/// That a client keeps. One viewer at the longest distance needs 54,000.
pub const MAX_CLIENT_COLUMNS: usize = 1 << 18;

pub const MAX_REQUEST_COLUMNS: usize = 256;
/// Sent and not yet answered.
pub const MAX_OPEN_REQUESTS: usize = 32;
/// Waiting on the client for their turn.
pub const MAX_WAITING_REQUESTS: usize = 4096;
/// The highest [`Limits::requests_per_second`], at which an honest client is still no flood.
pub const MAX_REQUESTS_PER_SECOND: u32 = 1000;
/// A request counts once more for each so many bytes.
pub const BYTES_PER_REQUEST: usize = 1 << 10;

/// A client that keeps sending more is cut off.
pub const FLOOD_BYTES_PER_SECOND: usize = 2 << 20;
/// What each packet counts for on top of its length.
pub const PACKET_OVERHEAD: usize = 256;

/// The limits that a game chooses. They hold for each client.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub bytes_per_second: u32,
    pub requests_per_second: u32,
    /// Voxels written, plus values of metadata.
    pub request_voxels: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { bytes_per_second: 1 << 20, requests_per_second: 60, request_voxels: 32_768 }
    }
}
