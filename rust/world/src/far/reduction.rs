//! Tiles for a generator without far samplers: its real columns are made, sampled and dropped.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use strata_horizon::{Cell, TileId, sample_column};
use strata_voxel::{Column, ColumnPos, VoxelBox, VoxelPos};
use strata_worldgen::{Pipeline, Progress, Scheduler};

use super::TileCache;
use crate::World;

const CACHE_BYTES: usize = 8 << 20;
/// A tile from the disk is trusted if this many of its columns still come out the same. A script can change in ways
/// that no setting shows.
const PROBES: usize = 3;

pub(super) struct Reduction {
    pub id: TileId,
    scheduler: Scheduler,
    spots: Vec<[i32; 2]>,
    /// With the cells whose middle lies in each.
    columns: FxHashMap<ColumnPos, Vec<usize>>,
    progress: Mutex<Gathered>,
}

#[derive(Default)]
struct Gathered {
    cells: Vec<Cell>,
    columns_left: usize,
    is_from_disk: bool,
    differs: bool,
}

impl Reduction {
    pub fn has_retries(&self) -> bool {
        self.scheduler.has_retries()
    }

    fn new(id: TileId, scheduler: Scheduler, bounds: VoxelBox) -> Self {
        let (spots, mut columns) = (id.spots(), FxHashMap::<_, Vec<_>>::default());
        for (index, &[x, z]) in spots.iter().enumerate() {
            // A cell that the bounds cut takes after the part that is left.
            let inside = VoxelPos(glam::IVec3::new(x, 0, z).clamp(bounds.min, bounds.max - 1));
            columns.entry(inside.column()).or_default().push(index);
        }
        Self { id, scheduler, spots, columns, progress: Mutex::default() }
    }

    fn start(&self, cached: Option<Vec<Cell>>) {
        let mut columns: Vec<_> = self.columns.keys().copied().collect();
        columns.sort_unstable();
        let is_from_disk = cached.is_some();
        if is_from_disk {
            columns = columns
                .iter()
                .copied()
                .skip(columns.len() / (2 * PROBES))
                .step_by(columns.len().div_ceil(PROBES))
                .collect();
        }
        let cells = cached.unwrap_or_else(|| vec![Cell::default(); self.spots.len()]);
        *self.progress.lock() = Gathered { cells, columns_left: columns.len(), is_from_disk, differs: false };
        self.scheduler.want(columns);
    }

    /// Returns the cells once all are known.
    fn add(&self, pos: ColumnPos, column: &Column, cache: Option<&TileCache>) -> Option<Vec<Cell>> {
        let pipeline = self.scheduler.pipeline();
        let cell_at = |&index: &usize| {
            (
                index,
                Cell::of(
                    &sample_column(column, self.spots[index], pipeline.blocks()),
                    self.id.cell_size(),
                    pipeline.area().min.y,
                ),
            )
        };
        let cells: Vec<_> = self.columns[&pos].iter().map(cell_at).collect();
        let mut progress = self.progress.lock();
        for (index, cell) in cells {
            progress.differs |= std::mem::replace(&mut progress.cells[index], cell) != cell;
        }
        progress.columns_left -= 1;
        let gathered = (progress.columns_left == 0).then(|| std::mem::take(&mut *progress))?;
        drop(progress);
        if gathered.is_from_disk && gathered.differs {
            self.start(None);
            return None;
        }
        cache.filter(|_| !gathered.is_from_disk).inspect(|cache| cache.write(self.id, &gathered.cells));
        Some(gathered.cells)
    }
}

impl World {
    /// Runs one call of one pass, so that nearer work never waits long. Returns false if there was none.
    pub(super) fn work_on_reductions(&self, pipeline: &Arc<Pipeline>, epoch: u64) -> bool {
        let state = self.state.lock();
        let (reductions, cache) = (state.far.reductions.clone(), state.far.cache.clone());
        drop(state);
        for reduction in &reductions {
            match reduction.scheduler.work() {
                Progress::Idle => continue,
                Progress::Worked => {}
                Progress::Failed(error) => self.fail_horizon(error, epoch),
                Progress::Finished(pos, column) => {
                    if let Some(cells) = reduction.add(pos, &column, cache.as_deref()) {
                        self.state.lock().far.reductions.retain(|other| !Arc::ptr_eq(other, reduction));
                        self.finish_tile(reduction.id, cells, pipeline, epoch);
                    }
                }
            }
            return true;
        }

        let mut state = self.state.lock();
        let has_room = state.far.epoch == epoch && state.far.reductions.len() < self.workers.threads();
        let Some(id) = has_room.then(|| state.far.begin_next()).flatten() else { return false };
        let scheduler = Scheduler::new(pipeline.clone(), CACHE_BYTES, self.crew.clone().into());
        let reduction = Arc::new(Reduction::new(id, scheduler, state.area));
        state.far.reductions.push(reduction.clone());
        drop(state);
        reduction.start(cache.and_then(|cache| cache.read(id)));
        true
    }
}
