//! Builds a piece in a frame of its own.

use glam::IVec3;
use strata_voxel::{BlockId, BlockTable, Turn, VoxelBox, VoxelPos};
use strata_worldgen::plans::Boxes;

use crate::settings::in_state;

/// Takes positions and blocks as they are before the turn.
pub struct Builder<'a> {
    blocks: &'a BlockTable,
    origin: IVec3,
    turn: Turn,
    boxes: Boxes,
}

impl<'a> Builder<'a> {
    pub fn new(blocks: &'a BlockTable, origin: IVec3, turn: Turn) -> Self {
        Self { blocks, origin, turn, boxes: Boxes::default() }
    }

    /// The turn that points north this way.
    pub fn turn_towards(way: IVec3) -> Turn {
        let turns = (0..4).map(|quarters| Turn::new(quarters, false));
        turns.max_by_key(|turn| turn.offset(IVec3::NEG_Z).dot(way)).unwrap_or_default()
    }

    pub fn placed(&self, at: impl Into<IVec3>) -> VoxelPos {
        VoxelPos(self.origin + self.turn.offset(at.into()))
    }

    /// Both corners are included.
    pub fn fill(&mut self, from: impl Into<IVec3>, to: impl Into<IVec3>, id: BlockId) {
        let area = VoxelBox::spanning(self.placed(from), self.placed(to));
        self.boxes.fills.push((area, self.turn.block(id, self.blocks)));
    }

    pub fn set(&mut self, at: impl Into<IVec3> + Copy, id: BlockId) {
        self.fill(at, at, id);
    }

    /// Turns a block that faces north.
    pub fn facing(&self, id: BlockId, way: IVec3) -> BlockId {
        Self::turn_towards(way).block(id, self.blocks)
    }

    pub fn upside_down(&self, id: BlockId) -> BlockId {
        in_state(self.blocks, id, "half", "top")
    }

    /// A log that lies along `way`.
    pub fn lying(&self, id: BlockId, way: IVec3) -> BlockId {
        in_state(self.blocks, id, "axis", if way.x == 0 { "z" } else { "x" })
    }

    /// Hangs a torch on the side of the voxel `wall`.
    pub fn torch(&mut self, wall: impl Into<IVec3>, side: IVec3, id: BlockId) {
        self.set(wall.into() + side, self.facing(in_state(self.blocks, id, "on_wall", "true"), side));
    }

    pub fn finish(self) -> Boxes {
        self.boxes
    }

    pub fn finish_small(self) -> Boxes {
        Boxes { is_unseen_from_afar: true, ..self.boxes }
    }
}
