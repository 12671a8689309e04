//! Keeps clients' worlds the same as their server's, over any transport that is reliable and ordered.
//!
//! The server remembers which version of each column a client has, and sends the difference from that. So edits that
//! pile up behind a slow connection merge, and take no memory. Nothing here reads a clock but to keep a frame's budget.

mod allowance;
mod client;
mod feed;
mod limits;
mod message;
mod plain;
mod request;
mod server;

pub use client::{Client, ClientEvent};
pub use limits::*;
pub use message::{Closure, Refusal, ToClient, ToServer, Update};
pub use plain::is_plain_variant;
pub use request::EditRequest;
pub use server::{Offence, PeerId, Server};

/// What one side has done so far.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    pub bytes_sent: u64,
    pub bytes_received: u64,
    /// Columns that went as edits of what the client generates.
    pub generated_columns: u64,
    pub whole_columns: u64,
    pub accepted_requests: u64,
    pub refused_requests: u64,
}
