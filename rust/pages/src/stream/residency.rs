//! Which groups are in the pool, and which others their pages link to.
//!
//! A group is resident or being read only while all pages that were simplified from it are resident. That is
//! what keeps every cut whole, and the methods here state what they need to keep it so.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::MeshId;
use super::reader::Ticket;
use super::slots::Slots;
use crate::MeshFile;
use crate::file::Group;
use crate::file::layout::GroupLink;
use slab::Slab;

pub type NodeId = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum State {
    Absent,
    /// Room is set aside for it.
    Reading(Ticket),
    Resident,
}

/// A resident page that was simplified from some group.
#[derive(Clone, Copy)]
pub struct CoarserPage {
    pub slot: u32,
    pub owner: NodeId,
    pub generation: u64,
}

/// A group that is a root, or that a resident page links to.
pub struct Node {
    pub mesh: MeshId,
    pub link: GroupLink,
    pub state: State,
    /// Empty for a root.
    pub coarser: Vec<CoarserPage>,
    /// The projected error that drawing the coarser pages instead causes.
    pub priority: f32,
    /// Feedbacks in a row that had no use for it.
    pub idle_count: u32,
    /// Its resident pages' slots, and their finer groups.
    pages: Vec<(u32, Option<NodeId>)>,
    parent_error: f32,
    /// How many of its pages have their finer group resident or being read.
    pins: usize,
}

impl Node {
    fn new(mesh: MeshId, link: GroupLink) -> Self {
        Self {
            mesh,
            link,
            state: State::Absent,
            coarser: Vec::new(),
            priority: 0.0,
            idle_count: 0,
            pages: Vec::new(),
            parent_error: 0.0,
            pins: 0,
        }
    }

    pub fn page_count(&self) -> usize {
        self.link.page_count.into()
    }

    pub fn is_readable(&self) -> bool {
        self.state == State::Absent && self.coarser.len() == usize::from(self.link.coarser_page_count)
    }

    pub fn is_evictable(&self) -> bool {
        self.state == State::Resident && self.pins == 0 && !self.coarser.is_empty()
    }

    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.pages.iter().map(|&(slot, _)| slot)
    }
}

pub struct Mesh {
    pub file: Arc<MeshFile>,
    pub root: NodeId,
    pub has_failed: bool,
    pub range: Range<u32>,
    nodes: FxHashMap<GroupLink, NodeId>,
    is_reordered: bool,
}

pub struct Residency {
    pub slots: Slots,
    pub meshes: Slab<Mesh>,
    pub nodes: Slab<Node>,
    pub order: Vec<u32>,
    pub order_version: u64,
    /// Counts the groups that were ever installed.
    pub generation: u64,
    pub reading_pages: usize,
    pub root_pages: usize,
    is_order_stale: bool,
}

impl Residency {
    pub fn new(slots: Slots) -> Self {
        Self {
            slots,
            meshes: Slab::new(),
            nodes: Slab::new(),
            order: Vec::new(),
            order_version: 0,
            generation: 0,
            reading_pages: 0,
            root_pages: 0,
            is_order_stale: false,
        }
    }

    /// The most that detail could ever have.
    pub fn pages_beside_roots(&self) -> usize {
        self.slots.records().len() - self.root_pages
    }

    pub fn has_room_for(&self, pages: usize) -> bool {
        self.slots.available() >= self.reading_pages + pages
    }

    /// There must be room for the root.
    pub fn add_mesh(&mut self, file: Arc<MeshFile>) -> MeshId {
        self.refresh_order();
        let (link, group) = file.root();
        let start = self.order.len() as u32;
        let range = start..start + u32::from(link.page_count);
        let nodes = FxHashMap::default();
        let mesh = Mesh { file: file.clone(), root: 0, has_failed: false, range, nodes, is_reordered: false };
        let id = MeshId(self.meshes.insert(mesh));
        let root = self.nodes.insert(Node::new(id, link));
        self.meshes[id.0].root = root;
        self.fill(root, group);
        self.root_pages += group.entries.len();
        self.order.extend(self.nodes[root].slots());
        self.order_version += 1;
        id
    }

    pub fn remove_mesh(&mut self, id: MeshId) {
        let Some(mesh) = self.meshes.try_remove(id.0) else { return };
        self.root_pages -= mesh.file.root_page_count();
        let mut ids: Vec<_> = mesh.nodes.into_values().chain([mesh.root]).collect();
        ids.sort_unstable();
        for node in ids.into_iter().filter_map(|id| self.nodes.try_remove(id)) {
            if let State::Reading(_) = node.state {
                self.reading_pages -= node.page_count();
            }
            node.slots().for_each(|slot| self.slots.free(slot));
        }
        self.is_order_stale = true;
    }

    /// The node must be readable. The caller then makes room, or calls the read off.
    pub fn begin_read(&mut self, id: NodeId, ticket: Ticket) {
        self.nodes[id].state = State::Reading(ticket);
        self.reading_pages += self.nodes[id].page_count();
        self.for_each_coarser(id, |owner| owner.pins += 1);
    }

    pub fn cancel_read(&mut self, id: NodeId) {
        self.nodes[id].state = State::Absent;
        self.reading_pages -= self.nodes[id].page_count();
        self.for_each_coarser(id, |owner| owner.pins -= 1);
    }

    pub fn finish_read(&mut self, id: NodeId, group: &Group) {
        self.reading_pages -= self.nodes[id].page_count();
        self.fill(id, group);
        self.announce(id, true);
    }

    /// The node must be evictable.
    pub fn evict(&mut self, id: NodeId) {
        self.nodes[id].state = State::Absent;
        self.for_each_coarser(id, |owner| owner.pins -= 1);
        self.announce(id, false);
        for (slot, finer) in std::mem::take(&mut self.nodes[id].pages) {
            self.slots.free(slot);
            let Some(finer) = finer else { continue };
            let node = &mut self.nodes[finer];
            node.coarser.retain(|page| page.slot != slot);
            if node.coarser.is_empty() {
                self.meshes[node.mesh.0].nodes.remove(&node.link);
                self.nodes.remove(finer);
            }
        }
    }

    fn fill(&mut self, id: NodeId, group: &Group) {
        self.generation += 1;
        let mesh = self.nodes[id].mesh;
        for entry in &group.entries {
            let slot = self.slots.fill(group.record(entry));
            let known = &mut self.meshes[mesh.0].nodes;
            let finer = entry
                .finer()
                .map(|link| *known.entry(link).or_insert_with(|| self.nodes.insert(Node::new(mesh, link))))
                // Only a file that understates its count of coarser pages can have that group in already.
                .filter(|&finer| self.nodes[finer].state == State::Absent);
            if let Some(finer) = finer {
                self.nodes[finer].coarser.push(CoarserPage { slot, owner: id, generation: self.generation });
            }
            self.nodes[id].pages.push((slot, finer));
        }
        let node = &mut self.nodes[id];
        (node.state, node.parent_error, node.idle_count) = (State::Resident, group.header.parent_error, 0);
    }

    fn announce(&mut self, id: NodeId, is_resident: bool) {
        for page in &self.nodes[id].coarser {
            self.slots.edit(page.slot).finer_resident = is_resident.into();
        }
        self.meshes[self.nodes[id].mesh.0].is_reordered = true;
        self.is_order_stale = true;
    }

    fn for_each_coarser(&mut self, id: NodeId, visit: impl Fn(&mut Node)) {
        for index in 0..self.nodes[id].coarser.len() {
            let owner = self.nodes[id].coarser[index].owner;
            visit(&mut self.nodes[owner]);
        }
    }

    /// Sorts only the meshes that changed, and copies the rest.
    pub fn refresh_order(&mut self) {
        if !std::mem::take(&mut self.is_order_stale) {
            return;
        }
        let mut order = Vec::with_capacity(self.order.len());
        for (_, mesh) in &mut self.meshes {
            let start = order.len() as u32;
            if std::mem::take(&mut mesh.is_reordered) {
                let nodes = mesh.nodes.values().chain([&mesh.root]).map(|&id| &self.nodes[id]);
                let mut resident: Vec<_> = nodes.filter(|node| node.state == State::Resident).collect();
                resident.sort_unstable_by(|a, b| b.parent_error.total_cmp(&a.parent_error));
                order.extend(resident.into_iter().flat_map(Node::slots));
            } else {
                order.extend_from_slice(&self.order[mesh.range.start as usize..mesh.range.end as usize]);
            }
            mesh.range = start..order.len() as u32;
        }
        self.order = order;
        self.order_version += 1;
    }
}
