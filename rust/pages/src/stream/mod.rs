//! Keeps the pages that matter most, of all meshes, in one pool.

mod policy;
mod reader;
mod residency;
mod slots;

use std::ops::Range;
use std::sync::Arc;

use reader::{Arrival, Reader, Ticket};
use residency::{NodeId, Residency, State};
use slots::Slots;

use crate::file::Group;
use crate::{FileError, MeshFile, Page, PageRecord};

/// A small index, which is reused after its mesh is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MeshId(pub usize);

#[derive(Debug, thiserror::Error)]
#[error("the mesh's coarsest level needs {needed} pages, and those of other meshes leave {available}")]
pub struct PoolFull {
    pub needed: usize,
    pub available: usize,
}

/// Reported once. The mesh stays whole, and gains no more detail.
#[derive(Debug)]
pub struct ReadFailure {
    pub mesh: MeshId,
    pub error: FileError,
}

/// Each frame: [`Self::feedback`], [`Self::update`], upload what changed, draw.
///
/// A page's slot is `layer * pages_per_layer + slot`. Dropping the streamer waits for the read in progress.
pub struct Streamer {
    residency: Residency,
    reader: Reader,
    last_ticket: Ticket,
    /// An arrival that the last update had no budget for.
    held_back: Option<Arrival>,
    unwritten_roots: Vec<MeshId>,
    waiting_pages: usize,
    feedback_generation: u64,
    needs_plan: bool,
}

impl Streamer {
    pub fn new(layer_count: u16, pages_per_layer: u16) -> Self {
        Self {
            residency: Residency::new(Slots::new(layer_count, pages_per_layer)),
            reader: Reader::start(),
            last_ticket: Ticket(0),
            held_back: None,
            unwritten_roots: Vec::new(),
            waiting_pages: 0,
            feedback_generation: 0,
            needs_plan: false,
        }
    }

    /// The root pages get their slots and records at once, evicting detail if need be. The next
    /// [`Self::update`] writes their bytes, whatever its budget, so call it before drawing.
    pub fn add_mesh(&mut self, file: Arc<MeshFile>) -> Result<MeshId, PoolFull> {
        let (needed, available) = (file.root_page_count(), self.residency.pages_beside_roots());
        if needed > available {
            return Err(PoolFull { needed, available });
        }
        policy::make_room_for_roots(&mut self.residency, needed);
        let mesh = self.residency.add_mesh(file);
        self.unwritten_roots.push(mesh);
        self.needs_plan = true;
        Ok(mesh)
    }

    /// Does nothing for an unknown mesh.
    pub fn remove_mesh(&mut self, mesh: MeshId) {
        self.residency.remove_mesh(mesh);
        self.unwritten_roots.retain(|&other| other != mesh);
        self.needs_plan = true;
    }

    pub fn file(&self, mesh: MeshId) -> Option<&Arc<MeshFile>> {
        self.residency.meshes.get(mesh.0).map(|mesh| &mesh.file)
    }

    /// Sample this when gathering feedback begins, and pass it along with that feedback.
    pub fn generation(&self) -> u64 {
        self.residency.generation
    }

    /// Takes, for each slot, the largest projected own error of some recent frame: above 1 to ask for its
    /// finer group, and 0 if unseen. Slots filled since `generation` are ignored. Unneeded groups age by
    /// these calls.
    pub fn feedback(&mut self, projected_errors: &[f32], generation: u64) {
        self.needs_plan |= policy::apply_feedback(&mut self.residency, projected_errors, generation);
        self.feedback_generation = generation;
    }

    /// Installs the groups that have arrived, evicts, and starts reads. A group is installed whole, so the
    /// first of a call may exceed a `max_pages` that is not 0.
    pub fn update(&mut self, max_pages: usize, mut write: impl FnMut(Page, &[u8])) -> Vec<ReadFailure> {
        for mesh in std::mem::take(&mut self.unwritten_roots) {
            let mesh = &self.residency.meshes[mesh.0];
            self.write_pages(mesh.root, mesh.file.root().1, &mut write);
        }
        let failures = self.install_arrivals(max_pages, &mut write);
        if std::mem::take(&mut self.needs_plan) {
            policy::evict_expired(&mut self.residency);
            self.waiting_pages =
                policy::issue_reads(&mut self.residency, &self.reader, &mut self.last_ticket);
        }
        self.residency.refresh_order();
        failures
    }

    fn install_arrivals(
        &mut self,
        max_pages: usize,
        write: &mut impl FnMut(Page, &[u8]),
    ) -> Vec<ReadFailure> {
        let mut failures = Vec::new();
        let mut installed = 0;
        while installed < max_pages
            && let Some(arrival) = self.held_back.take().or_else(|| self.reader.next_arrival())
        {
            let node = self.residency.nodes.get(arrival.node);
            let Some(node) = node.filter(|node| node.state == State::Reading(arrival.ticket)) else {
                continue;
            };
            let (mesh, page_count) = (node.mesh, node.page_count());
            if installed > 0 && installed + page_count > max_pages {
                self.held_back = Some(arrival);
                break;
            }
            self.needs_plan = true;
            match arrival.group {
                Ok(group) => {
                    self.residency.finish_read(arrival.node, &group);
                    self.write_pages(arrival.node, &group, write);
                    installed += page_count;
                }
                Err(error) => {
                    self.residency.cancel_read(arrival.node);
                    if !std::mem::replace(&mut self.residency.meshes[mesh.0].has_failed, true) {
                        failures.push(ReadFailure { mesh, error });
                    }
                }
            }
        }
        failures
    }

    fn write_pages(&self, node: NodeId, group: &Group, write: &mut impl FnMut(Page, &[u8])) {
        for (slot, bytes) in self.residency.nodes[node].slots().zip(group.page_bytes()) {
            write(self.residency.slots.page(slot), bytes);
        }
    }

    /// Pages that are wanted and able to come, as of the last update. It is also 0 between one level's
    /// arrival and the feedback that asks for the next, which [`Self::is_settled`] tells apart.
    pub fn pending_pages(&self) -> usize {
        self.residency.reading_pages + self.waiting_pages
    }

    /// Nothing is pending, and feedback has been heard and acted on for every resident page.
    pub fn is_settled(&self) -> bool {
        self.pending_pages() == 0 && !self.needs_plan && self.feedback_generation == self.generation()
    }

    pub fn resident_pages(&self) -> usize {
        self.capacity() - self.residency.slots.available()
    }

    pub fn capacity(&self) -> usize {
        self.records().len()
    }

    /// By slot.
    pub fn records(&self) -> &[PageRecord] {
        self.residency.slots.records()
    }

    /// The slots whose records changed since the last call, ascending.
    pub fn take_changed_slots(&mut self) -> Vec<u32> {
        self.residency.slots.take_changed()
    }

    /// Resident slots, mesh by mesh, each mesh's by falling parent error. Never longer than the capacity.
    pub fn order(&self) -> &[u32] {
        &self.residency.order
    }

    /// The mesh's part of [`Self::order`]; empty for an unknown mesh.
    pub fn range(&self, mesh: MeshId) -> Range<u32> {
        self.residency.meshes.get(mesh.0).map_or(0..0, |mesh| mesh.range.clone())
    }

    /// Changes whenever the order or a range does.
    pub fn order_version(&self) -> u64 {
        self.residency.order_version
    }
}
