//! Samples the surface of any part of the world, loaded or not, while the caller waits.

use std::ops::Range;
use std::sync::{Arc, Weak, mpsc};
use std::task::{Poll, Wake, Waker};
use std::time::Duration;

use strata_voxel::{BlockTable, Cell, ColumnPos, SharedColumn, Surface, VoxelBox, VoxelPos, WORLD_LIMIT};
use strata_worldgen::{Crew, PassError, Pipeline, Progress, Scheduler, Work, Workers};

use crate::World;
use crate::edits::Saved;
use crate::state::State;

const MAX_SIDE: i32 = 4096;
const MAX_GENERATED_COLUMNS: usize = 1 << 18;
/// From this step on, far samplers stand in for columns that were not edited.
const FAR_STEP: i32 = 4;
/// How long the caller waits before it looks whether an answer can still come.
const PATIENCE: Duration = Duration::from_millis(50);

/// Sample `i`, `j` lies at x and z `corner + step * (i, j)`.
#[derive(Clone, Copy, Debug)]
pub struct SurfaceGrid {
    pub corner: [i32; 2],
    pub size: [i32; 2],
    pub step: i32,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SurveyError {
    #[error(
        "the size must be 1 to {MAX_SIDE} samples a side and the step at least 1, and no sample may lie past 2^30"
    )]
    BadGrid,
    #[error("this would generate {0} columns, and the limit is {MAX_GENERATED_COLUMNS}")]
    TooManyColumns(usize),
    #[error("a pass cannot wait for other passes")]
    OnWorker,
    #[error("the generator is not usable")]
    NoGenerator,
    #[error("the terrain was changed or freed meanwhile")]
    Interrupted,
    #[error(transparent)]
    Pass(#[from] PassError),
}

impl SurfaceGrid {
    fn is_valid(&self) -> bool {
        let axis_is_valid = |axis: usize| {
            let last = i64::from(self.corner[axis]) + (i64::from(self.size[axis]) - 1) * i64::from(self.step);
            (1..=MAX_SIDE).contains(&self.size[axis])
                && self.corner[axis] >= -WORLD_LIMIT
                && last < WORLD_LIMIT.into()
        };
        self.step >= 1 && axis_is_valid(0) && axis_is_valid(1)
    }

    fn at(&self, axis: usize, index: i32) -> i32 {
        self.corner[axis] + index * self.step
    }

    /// The samples that lie in the column at this x or z.
    fn samples_in(&self, axis: usize, column: i32) -> Range<i32> {
        let first_from = |voxel: i32| {
            let ahead = i64::from(voxel) - i64::from(self.corner[axis]) + i64::from(self.step) - 1;
            ahead.div_euclid(self.step.into()).clamp(0, self.size[axis].into()) as i32
        };
        first_from(column * 16)..first_from(column * 16 + 16)
    }

    fn columns_along(&self, axis: usize) -> Vec<i32> {
        let mut columns: Vec<_> = (0..self.size[axis]).map(|index| self.at(axis, index) >> 4).collect();
        columns.dedup();
        columns
    }

    fn holds_samples_of(&self, column: ColumnPos) -> bool {
        !self.samples_in(0, column.x).is_empty() && !self.samples_in(1, column.z).is_empty()
    }

    fn copy(&self, column: ColumnPos, surface: &[Surface], samples: &mut [Surface]) {
        for j in self.samples_in(1, column.z) {
            for i in self.samples_in(0, column.x) {
                let row = Cell::of(VoxelPos::new(self.at(0, i), 0, self.at(1, j))).row;
                samples[(j * self.size[0] + i) as usize] = surface[row as usize];
            }
        }
    }
}

impl World {
    /// The surface with its edits, row by row along x.
    pub fn sample_surface(self: &Arc<Self>, grid: SurfaceGrid) -> Result<Vec<Surface>, SurveyError> {
        if Workers::is_current_thread() {
            return Err(SurveyError::OnWorker);
        } else if !grid.is_valid() {
            return Err(SurveyError::BadGrid);
        }
        let corners = [[0, 0], grid.size.map(|size| size - 1)]
            .map(|[i, j]| VoxelPos::new(grid.at(0, i), 0, grid.at(1, j)).column());
        let is_sampled = |column| grid.holds_samples_of(column);
        let edited =
            if grid.step >= FAR_STEP { self.edited_columns(corners, is_sampled) } else { Vec::new() };
        let state = self.state.lock();
        let (pipeline, area) = (state.settings.pipeline.clone().ok_or(SurveyError::NoGenerator)?, state.area);
        let uses_far = grid.step >= FAR_STEP && pipeline.has_far_samplers();
        let mut columns: Vec<_> = if uses_far {
            edited
        } else {
            let [xs, zs] = [0, 1].map(|axis| grid.columns_along(axis));
            if xs.len() * zs.len() > MAX_GENERATED_COLUMNS {
                return Err(SurveyError::TooManyColumns(xs.len() * zs.len()));
            }
            zs.iter().flat_map(|&z| xs.iter().map(move |&x| ColumnPos::new(x, z))).collect()
        };
        columns.retain(|&column| area.touches_column(column));
        let loaded: Vec<_> =
            columns.iter().filter_map(|&pos| Some((pos, state.columns.get(&pos)?.voxels.clone()))).collect();
        columns.retain(|pos| !state.columns.contains_key(pos));
        drop(state);

        let bottom = pipeline.area().min.y;
        let mut samples =
            vec![Surface { ground: bottom, water: bottom }; (grid.size[0] * grid.size[1]) as usize];
        if uses_far {
            self.sample_far(&pipeline, grid, area, &mut samples)?;
        }
        for (pos, column) in loaded {
            grid.copy(pos, &column.surface(pipeline.blocks()), &mut samples);
        }
        let surface_of = |column: &SharedColumn, blocks: &BlockTable| column.surface(blocks).to_vec();
        self.survey(&pipeline, columns, surface_of, |pos, surface| grid.copy(pos, &surface, &mut samples))?;
        Ok(samples)
    }

    /// Generates columns with their edits. Workers `digest` each, and the caller waits to `take` the results.
    pub(crate) fn survey<T: Send + 'static>(
        self: &Arc<Self>,
        pipeline: &Arc<Pipeline>,
        columns: Vec<ColumnPos>,
        digest: fn(&SharedColumn, &BlockTable) -> T,
        mut take: impl FnMut(ColumnPos, T),
    ) -> Result<(), SurveyError> {
        let (sender, digests) = mpsc::channel();
        let (count, cache_bytes) = (columns.len(), self.state.lock().settings.cache_bytes);
        let survey = Arc::new_cyclic(|survey: &Weak<Survey<T>>| {
            let crew = Crew::new(self.workers.clone(), survey.clone());
            Survey {
                world: self.clone(),
                scheduler: Scheduler::new(pipeline.clone(), cache_bytes, crew.into()),
                digest,
                sender,
            }
        });
        survey.scheduler.want(columns);
        let next = || loop {
            match digests.recv_timeout(PATIENCE) {
                Ok(result) => return result,
                Err(_) => self.check_still_runs(&self.state.lock(), pipeline)?,
            }
        };
        let result = (0..count).try_for_each(|_| next().map(|(pos, digest)| take(pos, digest)));
        survey.scheduler.cancel();
        result
    }

    /// Those from the first of `corners` to the second that pass `is_sampled`, which no others may.
    pub(crate) fn edited_columns(
        &self,
        corners: [ColumnPos; 2],
        is_sampled: impl Fn(ColumnPos) -> bool + Copy,
    ) -> Vec<ColumnPos> {
        let (disk, lap) = self.state.lock().disk_and_lap();
        let mut disk = disk.as_ref().map(|disk| disk.lock());
        let mut columns = Vec::new();
        for start in lap.starts(corners[0].x, corners[1].x) {
            let here = |home: ColumnPos| ColumnPos::new(home.x + start, home.z);
            let homes = corners.map(|corner| ColumnPos::new(corner.x - start, corner.z));
            let is_wanted = |home| is_sampled(here(home));
            let saved = disk.as_mut().and_then(|disk| disk.file().ok()?.columns(homes, is_wanted).ok());
            columns.extend(saved.into_iter().flatten().map(here));
            columns.extend(self.state.lock().edits.columns().filter(|&home| is_wanted(home)).map(here));
        }
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    fn check_still_runs(&self, state: &State, pipeline: &Pipeline) -> Result<(), SurveyError> {
        let is_current =
            state.settings.pipeline.as_deref().is_some_and(|current| std::ptr::eq(current, pipeline));
        (is_current && self.workers.is_running()).then_some(()).ok_or(SurveyError::Interrupted)
    }

    fn sample_far(
        &self,
        pipeline: &Pipeline,
        grid: SurfaceGrid,
        area: VoxelBox,
        samples: &mut [Surface],
    ) -> Result<(), SurveyError> {
        let waker = Waker::from(Arc::new(Unpark(std::thread::current())));
        for (j, row) in (0..).zip(samples.chunks_mut(grid.size[0] as usize)) {
            let spots: Vec<_> = (0..grid.size[0]).map(|i| [grid.at(0, i), grid.at(1, j)]).collect();
            let far = loop {
                match pipeline.sample_far(&spots, grid.step, &waker) {
                    Poll::Ready(far) => break far?,
                    Poll::Pending => std::thread::park_timeout(PATIENCE),
                }
                self.check_still_runs(&self.state.lock(), pipeline)?;
            };
            for (sample, far) in row.iter_mut().zip(far) {
                if area.contains(VoxelPos::new(far.spot[0], area.min.y, far.spot[1])) {
                    let Surface { ground, water } = far.surface;
                    *sample = Surface { ground: ground.min(area.max.y), water: water.min(area.max.y) };
                }
            }
        }
        Ok(())
    }
}

/// Generates with a scheduler of its own, so that the viewers' columns keep their turn.
struct Survey<T> {
    world: Arc<World>,
    scheduler: Scheduler,
    digest: fn(&SharedColumn, &BlockTable) -> T,
    sender: mpsc::Sender<Result<(ColumnPos, T), SurveyError>>,
}

impl<T> Survey<T> {
    fn digest_of(&self, pos: ColumnPos, mut column: SharedColumn) -> Result<T, SurveyError> {
        let blocks = self.scheduler.pipeline().blocks();
        let (disk, lap) = self.world.state.lock().disk_and_lap();
        let (mut disk, mut saved, mut error) =
            (disk.as_ref().map(|disk| disk.lock()), Saved::default(), None);
        if let Some(read) = disk.as_mut().map(|disk| disk.read(lap.home(pos), column.heights(), blocks)) {
            (column, saved, error) = (read.terrain.unwrap_or(column), read.saved, read.error);
        }
        let mut state = self.world.state.lock();
        error.inspect(|error| state.saving.report(error));
        self.world.check_still_runs(&state, self.scheduler.pipeline())?;
        state.edits.apply(pos, &mut column, saved, blocks);
        let column = state.clipped(pos, column);
        drop((state, disk));
        Ok((self.digest)(&column, blocks))
    }
}

impl<T: Send> Work for Survey<T> {
    fn work(&self) -> bool {
        let result = match self.scheduler.work() {
            Progress::Idle => return false,
            Progress::Worked => return true,
            Progress::Finished(pos, column) => self.digest_of(pos, column).map(|digest| (pos, digest)),
            Progress::Failed(error) => Err(error.into()),
        };
        self.sender.send(result).is_ok()
    }
}

struct Unpark(std::thread::Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}
