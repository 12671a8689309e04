//! Boxes and paths in the live world.

use std::sync::{Arc, Weak};
use std::task::Wake;

use glam::{DVec3, IVec3};
use parking_lot::Mutex;
use strata_sim::{Agent, NoPath, Waypoint};
use strata_voxel::{BlockTable, Snapshot, Sweep, VoxelBox, VoxelPos};
use strata_worldgen::{Crew, Work};

use crate::{LiveVoxels, World};

pub type PathResult = Result<Vec<Waypoint>, NoPath>;

#[derive(Clone, Copy, Debug)]
pub struct PathQuery {
    pub agent: Agent,
    pub ends: [VoxelPos; 2],
    /// No path leaves it.
    pub region: VoxelBox,
    /// How many places may be visited.
    pub effort: usize,
}

/// A search on the voxels of the moment when it was made. Dropping it before it starts cancels it.
pub struct PathSearch {
    query: PathQuery,
    input: Mutex<Option<(Snapshot, Arc<BlockTable>)>>,
    result: Mutex<Option<PathResult>>,
}

impl PathSearch {
    pub fn take_result(&self) -> Option<PathResult> {
        self.result.lock().take()
    }
}

impl Work for PathSearch {
    fn work(&self) -> bool {
        let Some((voxels, blocks)) = self.input.lock().take() else { return false };
        let result = self.query.run(&voxels, &blocks);
        *self.result.lock() = Some(result);
        true
    }
}

impl PathQuery {
    fn run(&self, voxels: &Snapshot, blocks: &BlockTable) -> PathResult {
        self.agent.find_path(voxels, blocks, self.ends, self.region, self.effort)
    }
}

impl World {
    /// The loaded columns that the area touches, and the blocks that their ids belong to.
    pub(crate) fn snapshot(&self, area: VoxelBox) -> (Snapshot, Arc<BlockTable>) {
        let state = self.state.lock();
        let columns = if area.column_count() <= state.columns.len() as u64 {
            area.columns().filter_map(|pos| Some((pos, state.columns.get(&pos)?.voxels.clone()))).collect()
        } else {
            let touched = state.columns.iter().filter(|(pos, _)| area.touches_column(**pos));
            touched.map(|(&pos, column)| (pos, column.voxels.clone())).collect()
        };
        (Snapshot(columns), state.settings.blocks.clone())
    }

    pub fn find_path(&self, query: PathQuery) -> PathResult {
        let (voxels, blocks) = self.snapshot(query.region);
        query.run(&voxels, &blocks)
    }

    /// On a worker.
    pub fn start_path_search(&self, query: PathQuery) -> Arc<PathSearch> {
        let input = Mutex::new(Some(self.snapshot(query.region)));
        let search = Arc::new(PathSearch { query, input, result: Mutex::default() });
        let source: Weak<PathSearch> = Arc::downgrade(&search);
        Crew::new(self.workers.clone(), source).wake();
        search
    }
}

impl LiveVoxels<'_> {
    /// See [`Sweep`] for the arguments.
    #[inline]
    pub fn sweep(&self, origin: IVec3, mask: u32, rounding: DVec3) -> Sweep<'_, Self> {
        Sweep { voxels: self, blocks: self.blocks(), bounds: self.0.settings.bounds, origin, mask, rounding }
    }
}
