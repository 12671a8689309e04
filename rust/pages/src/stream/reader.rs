//! The thread that reads and unpacks groups.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use super::residency::NodeId;
use crate::file::Group;
use crate::file::layout::GroupLink;
use crate::{FileError, MeshFile};

/// Tells a read apart from an earlier one for the same node that was called off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ticket(pub u64);

pub struct Request {
    pub node: NodeId,
    pub ticket: Ticket,
    pub file: Arc<MeshFile>,
    pub link: GroupLink,
}

pub struct Arrival {
    pub node: NodeId,
    pub ticket: Ticket,
    pub group: Result<Group, FileError>,
}

pub struct Reader {
    /// `None` stops the thread.
    requests: mpsc::Sender<Option<Request>>,
    arrivals: mpsc::Receiver<Arrival>,
    is_closing: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Reader {
    pub fn start() -> Self {
        let (requests, inbox) = mpsc::channel();
        let (outbox, arrivals) = mpsc::channel();
        let is_closing = Arc::new(AtomicBool::new(false));
        let skips_the_rest = is_closing.clone();
        let work = move || {
            while let Ok(Some(Request { node, ticket, file, link })) = inbox.recv()
                && !skips_the_rest.load(Ordering::Relaxed)
            {
                outbox.send(Arrival { node, ticket, group: file.read_group(link) }).ok();
            }
        };
        let thread = thread::Builder::new().name("strata-mesh-reader".into()).spawn(work);
        Self { requests, arrivals, is_closing, thread: Some(thread.expect("a thread for reading meshes")) }
    }

    pub fn request(&self, request: Request) {
        self.requests.send(Some(request)).ok();
    }

    pub fn next_arrival(&self) -> Option<Arrival> {
        self.arrivals.try_recv().ok()
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.is_closing.store(true, Ordering::Relaxed);
        self.requests.send(None).ok();
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}
