//! Runs the flow of liquids on the live world.

use std::time::Duration;

use strata_sim::Flow;
use strata_store::UNKNOWN_BLOCK;
use strata_voxel::{Cell, ColumnPos, Section, SectionPos, Shape, Spot, VoxelPos, WriteVoxels};

use crate::LiveVoxels;
use crate::state::State;

/// In voxels. With the meshes that follow, this keeps a flood to about a millisecond a frame.
const EFFORT_PER_FRAME: usize = 512;

impl LiveVoxels<'_> {
    pub(crate) fn flow(&mut self, time: Option<Duration>) {
        // Only the server simulates.
        let time = time.filter(|_| self.0.replica.is_none());
        let was_on = !std::mem::replace(&mut self.0.flow_is_off, time.is_none());
        let Some(time) = time else { return self.0.flow = Flow::default() };
        if !was_on {
            let loaded: Vec<_> = self.0.columns.keys().copied().collect();
            self.0.resume_flow(loaded);
        }
        let mut flow = std::mem::take(&mut self.0.flow);
        let writes = flow.advance(time, EFFORT_PER_FRAME, &*self, self.blocks(), self.editable_area());
        self.0.flow = flow;
        for (pos, id) in writes {
            if self.0.takes_liquid(pos) {
                self.fill(&Shape::voxel(pos), id);
            }
        }
    }
}

impl State {
    /// What runs out below everything around is gone. A block that the library lacks only looks like air.
    fn takes_liquid(&self, pos: VoxelPos) -> bool {
        let spot = Spot { height: pos.section().0.y, cell: Cell::of(pos) };
        let mut around = pos.column().around(1).filter_map(|near| self.columns.get(&near));
        self.columns
            .get(&pos.column())
            .is_some_and(|column| column.edited.written(spot) != Some(UNKNOWN_BLOCK))
            && around.any(|column| column.voxels.heights().start <= spot.height)
    }

    fn has_liquid(&self, section: &Section) -> bool {
        section.ids().iter().any(|&id| self.settings.blocks.traits(id).level.is_some())
    }

    /// Whether a change in the section could move any liquid.
    pub fn is_near_liquid(&self, pos: SectionPos) -> bool {
        let mut columns = pos.column().around(1).filter_map(|near| self.columns.get(&near));
        columns.any(|column| (pos.0.y - 1..=pos.0.y + 1).any(|y| self.has_liquid(column.voxels.section(y))))
    }

    /// Flow stops at columns that are not loaded, and is not saved. So it starts again at the edits in these.
    pub fn resume_flow(&mut self, columns: impl IntoIterator<Item = ColumnPos>) {
        let mut flow = std::mem::take(&mut self.flow);
        for (pos, column) in columns.into_iter().filter_map(|pos| Some((pos, self.columns.get(&pos)?))) {
            for &(y, _) in
                column.edited.sections().iter().filter(|(y, _)| self.is_near_liquid(pos.section(*y)))
            {
                column.edited.for_each_write(y, |_, voxels| flow.wake(pos.section(y), voxels));
            }
        }
        self.flow = flow;
    }
}
