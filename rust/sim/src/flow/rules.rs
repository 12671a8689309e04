//! What a voxel becomes, given its neighbours.

use std::time::Duration;

use glam::IVec3;
use strata_voxel::{AIR, BlockId, BlockTable, Face, Level, ReadVoxels, VoxelBox, VoxelPos};

/// How far liquid looks for a drop. It spreads only towards the nearest, which keeps a stream from flooding a hill.
const LOOKOUT: usize = 4;

pub(super) struct Change {
    pub block: BlockId,
    pub delay: Duration,
}

pub(super) struct Rules<'a, V> {
    pub voxels: &'a V,
    pub blocks: &'a BlockTable,
    pub bounds: VoxelBox,
}

impl<V: ReadVoxels> Rules<'_, V> {
    /// `None` if the voxel stays, or if a neighbour is not loaded.
    pub fn change_at(&self, VoxelPos(at): VoxelPos) -> Option<Change> {
        self.bounds.contains(VoxelPos(at)).then_some(())?;
        let own = self.block(at)?;
        let mut neighbours = [AIR; 6];
        for (neighbour, face) in neighbours.iter_mut().zip(Face::ALL) {
            *neighbour = self.block(at + face.normal())?;
        }
        let block = match self.blocks.traits(own).level {
            Some(_) if self.hardens(own) && neighbours.iter().any(|&id| self.quenches(id)) => {
                self.blocks.id(self.blocks.liquid(own)?.hardens_into.as_ref()?, &[]).ok()?
            }
            Some(Level::Source) => return None,
            Some(_) => self.inflow(at, &neighbours, |id| self.are_alike(id, own), false).unwrap_or(AIR),
            None if self.gives_way(own) => self.inflow(at, &neighbours, |_| true, true)?,
            None => return None,
        };
        let liquid = self.blocks.liquid(own).or(self.blocks.liquid(block))?;
        (block != own).then(|| Change { block, delay: Duration::from_secs_f64(liquid.interval) })
    }

    pub fn gives_way(&self, id: BlockId) -> bool {
        id == AIR || self.blocks.type_of(id).is_washable && self.blocks.traits(id).level.is_none()
    }

    pub fn hardens(&self, id: BlockId) -> bool {
        self.blocks.liquid(id).is_some_and(|liquid| liquid.hardens_into.is_some())
    }

    pub fn quenches(&self, id: BlockId) -> bool {
        self.blocks.liquid(id).is_some_and(|liquid| liquid.hardens_into.is_none())
    }

    fn block(&self, at: IVec3) -> Option<BlockId> {
        if self.bounds.contains(VoxelPos(at)) { self.voxels.voxel(VoxelPos(at)) } else { Some(AIR) }
    }

    fn are_alike(&self, a: BlockId, b: BlockId) -> bool {
        self.blocks.type_index(a) == self.blocks.type_index(b)
    }

    /// The fullest liquid that the neighbours which pass `may_feed` give the voxel.
    fn inflow(
        &self,
        at: IVec3,
        neighbours: &[BlockId; 6],
        may_feed: impl Fn(BlockId) -> bool,
        is_dry: bool,
    ) -> Option<BlockId> {
        let feeder = |face: Face| {
            let id = neighbours[face as usize];
            self.blocks.traits(id).level.filter(|_| may_feed(id)).map(|level| (face, id, level))
        };
        let beside = || Face::SIDES.into_iter().filter_map(feeder);

        let sources = || beside().filter(|&(.., level)| level == Level::Source).map(|(_, id, _)| id);
        let below = neighbours[Face::Down as usize];
        let renews = |&id: &BlockId| {
            self.blocks.liquid(id).is_some_and(|liquid| liquid.renews)
                && sources().filter(|&other| self.are_alike(id, other)).count() >= 2
                && (below == id || !self.takes(below, id))
        };
        if let Some(source) = sources().find(renews) {
            return Some(source);
        } else if let Some((_, id, _)) = feeder(Face::Up) {
            return Some(self.blocks.with_level(id, Level::Falling));
        }
        let offers = beside().filter_map(|(face, id, level)| {
            let from = at + face.normal();
            let eighths =
                level.eighths().checked_sub(self.blocks.liquid(id)?.drop).filter(|&left| left > 0)?;
            let spreads = level == Level::Source || !self.is_over_drop(from, id);
            // Liquid that is there stays when a better way opens elsewhere.
            (spreads && (!is_dry || self.leads_down(from, face.opposite(), id))).then_some((eighths, id))
        });
        offers.max().map(|(eighths, id)| self.blocks.with_level(id, Level::Flowing(eighths)))
    }

    /// Whether `liquid` would run into the block, or join it.
    fn takes(&self, id: BlockId, liquid: BlockId) -> bool {
        self.gives_way(id) || self.are_alike(id, liquid)
    }

    fn is_over_drop(&self, at: IVec3, liquid: BlockId) -> bool {
        self.block(at - IVec3::Y).is_some_and(|below| self.takes(below, liquid))
    }

    /// Whether no other way from `from` reaches a drop sooner than this one.
    fn leads_down(&self, from: IVec3, way: Face, liquid: BlockId) -> bool {
        const SIDE: usize = 2 * LOOKOUT + 1;
        // For each spot, the first steps by which it is soonest reached.
        let (mut ways, mut front) = ([0u8; SIDE * SIDE], vec![from]);
        let spot = |at: IVec3| {
            (at.x - from.x + LOOKOUT as i32) as usize * SIDE + (at.z - from.z + LOOKOUT as i32) as usize
        };
        ways[spot(from)] = u8::MAX;
        for distance in 0..LOOKOUT {
            let mut next = Vec::new();
            for (at, side) in front.iter().flat_map(|&at| Face::SIDES.map(|side| (at, side))) {
                let to = at + side.normal();
                let is_open = |id: BlockId| {
                    self.takes(id, liquid) && self.blocks.traits(id).level != Some(Level::Source)
                };
                if ways[spot(to)] == 0
                    && self.bounds.contains(VoxelPos(to))
                    && self.block(to).is_some_and(is_open)
                {
                    next.push(to);
                }
                if next.contains(&to) {
                    ways[spot(to)] |= if distance == 0 { 1 << side as u8 } else { ways[spot(at)] };
                }
            }
            let best = next
                .iter()
                .filter(|&&at| self.is_over_drop(at, liquid))
                .fold(0, |any, &at| any | ways[spot(at)]);
            if best != 0 {
                return best >> way as u8 & 1 == 1;
            }
            front = next;
        }
        true
    }
}
