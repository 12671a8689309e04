//! Meshes and colliders, made outside the lock from a snapshot of a column and its neighbours.

use std::cmp::Reverse;
use std::sync::Arc;

use strata_horizon::Rim;
use strata_mesher::{SectionMesh, collider_boxes, mesh_section};
use strata_voxel::{AIR, BlockTable, ColumnPos, VoxelBox};

use crate::lighting::Surroundings;
use crate::live::Ticket;
use crate::rebuilding::Stale;
use crate::state::State;

pub(crate) struct Order {
    column: ColumnPos,
    ticket: Ticket,
    blocks: Arc<BlockTable>,
    around: Surroundings,
    /// Of the sections to mesh. One that comes with a fingerprint is meshed only if its light has another.
    pub heights: Vec<(i32, Option<u64>)>,
    wants_colliders: bool,
    /// Whether these are the first meshes since the column was last undrawn.
    is_first: bool,
}

pub(crate) struct Built {
    pub column: ColumnPos,
    pub ticket: Ticket,
    /// Each with its height, and the fingerprint of its light.
    pub meshes: Vec<(i32, SectionMesh, u64)>,
    pub colliders: Option<Vec<Vec<VoxelBox>>>,
    /// How many groups of the colliders the scene has.
    pub groups_delivered: usize,
    /// Comes with the first meshes, which take the place of far terrain.
    pub rim: Option<Rim>,
}

impl Order {
    pub fn build(self) -> Built {
        let mesh = |&(y, known): &(i32, Option<u64>)| {
            let light = self.around.light(y, &self.blocks);
            let fingerprint = light.fingerprint();
            (known != Some(fingerprint))
                .then(|| (y, mesh_section(&self.around.sections(y), &light, &self.blocks), fingerprint))
        };
        let own = self.around.middle().filter(|_| self.wants_colliders);
        let colliders = own.map(|column| collider_boxes(column, &self.blocks));
        Built {
            column: self.column,
            ticket: self.ticket,
            meshes: self.heights.iter().filter_map(mesh).collect(),
            colliders,
            groups_delivered: 0,
            rim: self.around.middle().filter(|_| self.is_first).map(|column| Rim::of(column, &self.blocks)),
        }
    }
}

impl State {
    fn can_mesh(&self, pos: ColumnPos) -> bool {
        self.columns.get(&pos).is_some_and(|column| column.lacks_meshes(self.draw_limit()))
            && pos.around(1).all(|near| self.columns.contains_key(&near) || !self.area.touches_column(near))
    }

    /// Queues the column if something can be built for it.
    pub fn queue_build(&mut self, pos: ColumnPos) {
        let is_due = |column: &crate::live::LiveColumn| {
            !column.in_build_queue && (column.lacks_colliders() || self.can_mesh(pos))
        };
        if self.columns.get(&pos).is_some_and(is_due)
            && let Some(column) = self.columns.get_mut(&pos)
        {
            column.in_build_queue = true;
            self.build_queue.push(Reverse((column.demand.distance, pos)));
        }
    }

    /// What the nearest queued column lacks.
    pub fn next_order(&mut self) -> Option<Order> {
        while let Some(Reverse((_, pos))) = self.build_queue.pop() {
            let (meshes, ticket) = (self.can_mesh(pos), self.next_ticket());
            let Some(column) = self.columns.get_mut(&pos) else { continue };
            column.in_build_queue = false;
            let mut heights = Vec::new();
            if meshes {
                column.drawn_since.get_or_insert(ticket);
                column.has_unordered_sections = false;
                for (y, section) in column.voxels.heights().zip(&mut column.sections) {
                    let is_new = section.exposed && !std::mem::replace(&mut section.ordered, true);
                    heights.extend((is_new && !column.voxels.section(y).is_only(AIR)).then_some((y, None)));
                }
            }
            let wants_colliders = column.lacks_colliders();
            if let Some(order) = self.order(pos, ticket, heights, wants_colliders) {
                return Some(order);
            }
        }
        None
    }

    /// Orders again whichever of these sections, and of the column's colliders, the scene has or is getting.
    pub fn reorder(&mut self, pos: ColumnPos, stale: Stale) -> Option<Order> {
        let ticket = self.next_ticket();
        let column = self.columns.get_mut(&pos)?;
        column.bytes = column.voxels.bytes();
        let is_drawn = column.drawn_since.is_some();
        let relit = stale.relit.into_iter().map(|y| (y, column.section(y).and_then(|section| section.light)));
        let mut heights: Vec<_> = stale.reshaped.into_iter().map(|y| (y, None)).chain(relit).collect();
        heights.sort_unstable();
        heights.dedup_by_key(|(y, _)| *y);
        heights.retain(|&(y, _)| {
            let section = column.section_mut(y).filter(|section| is_drawn && section.exposed);
            section.map(|section| section.ordered = true).is_some()
        });
        column.has_unordered_sections =
            column.sections.iter().any(|section| section.exposed && !section.ordered);
        let wants_colliders = stale.colliders && column.colliders.is_some();
        self.order(pos, ticket, heights, wants_colliders)
    }

    fn order(
        &mut self,
        pos: ColumnPos,
        ticket: Ticket,
        heights: Vec<(i32, Option<u64>)>,
        wants_colliders: bool,
    ) -> Option<Order> {
        let column = self.columns.get_mut(&pos)?;
        let is_first = column.drawn_since == Some(ticket);
        (is_first || wants_colliders || !heights.is_empty()).then_some(())?;
        column.unfinished += 1;
        if wants_colliders {
            column.colliders = Some(ticket);
        }
        Some(Order {
            column: pos,
            ticket,
            blocks: self.settings.blocks.clone(),
            around: self.surroundings(pos),
            heights,
            wants_colliders,
            is_first,
        })
    }
}
