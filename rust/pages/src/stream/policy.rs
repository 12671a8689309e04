//! Decides what to read and what to evict.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::reader::{Reader, Request, Ticket};
use super::residency::{Node, NodeId, Residency, State};

/// A group is read above a priority of 1 and idles only below this, so a swaying camera reloads nothing.
const IDLE_PRIORITY: f32 = 0.7;
/// How many feedbacks in a row a group may idle for.
const IDLE_LIMIT: u32 = 120;
/// A group displaces only those that are this many times less important.
const DISPLACEMENT_RATIO: f32 = 1.5;
/// Keeps the queue short, so that it follows the camera.
const MAX_READING_PAGES: usize = 2048;

/// Returns whether there may be something to read or evict that there was not before.
pub fn apply_feedback(residency: &mut Residency, feedback: &[f32], generation: u64) -> bool {
    let (mut has_changed, mut is_any_wanted, mut is_any_expired) = (false, false, false);
    for (_, node) in &mut residency.nodes {
        let informed = node.coarser.iter().filter(|page| page.generation <= generation);
        let values = informed.filter_map(|page| feedback.get(page.slot as usize));
        // The comparison also turns NaN and negative zero into zero.
        if let Some(priority) = values.map(|&value| if value > 0.0 { value } else { 0.0 }).reduce(f32::max) {
            has_changed |= priority != node.priority;
            node.priority = priority;
            node.idle_count = if priority < IDLE_PRIORITY { node.idle_count.saturating_add(1) } else { 0 };
        }
        is_any_wanted |= is_wanted(node);
        is_any_expired |= is_expired(node);
    }
    has_changed && is_any_wanted || is_any_expired
}

fn is_wanted(node: &Node) -> bool {
    node.priority > 1.0 && node.is_readable()
}

fn is_expired(node: &Node) -> bool {
    node.idle_count > IDLE_LIMIT && node.is_evictable()
}

pub fn evict_expired(residency: &mut Residency) {
    let expired: Vec<_> =
        residency.nodes.iter().filter(|(_, node)| is_expired(node)).map(|(id, _)| id).collect();
    expired.into_iter().for_each(|id| residency.evict(id));
}

/// Starts reads, most important first. Returns the pages that wait only for a place in the queue.
pub fn issue_reads(residency: &mut Residency, reader: &Reader, last_ticket: &mut Ticket) -> usize {
    let can_come = |node: &Node| {
        !residency.meshes[node.mesh.0].has_failed && node.page_count() <= residency.pages_beside_roots()
    };
    let wanted = residency.nodes.iter().filter(|(_, node)| is_wanted(node) && can_come(node));
    let mut wanted: Vec<_> = wanted.map(|(id, node)| (Reverse(node.priority.to_bits()), id)).collect();
    wanted.sort_unstable();

    let mut victims = None;
    let mut waiting_pages = 0;
    for (_, id) in wanted {
        // Making room for an earlier one may have taken its coarser pages.
        let Some(node) = residency.nodes.get(id).filter(|node| node.is_readable()) else { continue };
        if residency.reading_pages >= MAX_READING_PAGES {
            waiting_pages += node.page_count();
            continue;
        }
        let (link, priority, file) = (node.link, node.priority, residency.meshes[node.mesh.0].file.clone());
        last_ticket.0 += 1;
        residency.begin_read(id, *last_ticket);
        while !residency.has_room_for(0) {
            let victims = victims.get_or_insert_with(|| Victims::new(residency));
            if !victims.evict_one(residency, |victim| victim * DISPLACEMENT_RATIO < priority) {
                // Letting lesser groups take the room that was just made would start the same round again.
                residency.cancel_read(id);
                return 0;
            }
        }
        reader.request(Request { node: id, ticket: *last_ticket, file, link });
    }
    waiting_pages.min(residency.pages_beside_roots().saturating_sub(residency.reading_pages))
}

/// Roots come before any detail. They must fit beside the other roots.
pub fn make_room_for_roots(residency: &mut Residency, pages: usize) {
    if residency.has_room_for(pages) {
        return;
    }
    let reads = residency.nodes.iter().filter(|(_, node)| matches!(node.state, State::Reading(_)));
    for id in reads.map(|(id, _)| id).collect::<Vec<_>>() {
        residency.cancel_read(id);
    }
    let mut victims = Victims::new(residency);
    while !residency.has_room_for(pages) && victims.evict_one(residency, |_| true) {}
}

/// Evictable groups, least important first. Priorities are not negative, so their bits sort as they do.
struct Victims(BinaryHeap<Reverse<(u32, NodeId)>>);

impl Victims {
    fn new(residency: &Residency) -> Self {
        let evictable = residency.nodes.iter().filter(|(_, node)| node.is_evictable());
        Self(evictable.map(|(id, node)| Reverse((node.priority.to_bits(), id))).collect())
    }

    fn evict_one(&mut self, residency: &mut Residency, may_go: impl Fn(f32) -> bool) -> bool {
        while let Some(Reverse((_, id))) = self.0.pop() {
            let Some(node) = residency.nodes.get(id).filter(|node| node.is_evictable()) else { continue };
            if !may_go(node.priority) {
                return false;
            }
            residency.evict(id);
            for page in &residency.nodes[id].coarser {
                let owner = &residency.nodes[page.owner];
                self.0
                    .extend(owner.is_evictable().then_some(Reverse((owner.priority.to_bits(), page.owner))));
            }
            return true;
        }
        false
    }
}
