//! The contract between a pass and the scheduler.

use std::cell::RefCell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::task::{Poll, Waker};

use strata_voxel::{BlockId, BlockTable, ColumnPos, Surface};

use crate::plans::PlannedPass;
use crate::{Canvas, Pipeline};

/// How many columns a call reaches on each side of its own. The margin that a pass needs is their sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Reach {
    pub read: i32,
    pub write: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PassError {
    /// Nothing of the call is kept, and it runs again after a delay.
    #[error("{0}")]
    Retry(String),
    /// The pass is broken, and generation stops.
    #[error("{0}")]
    Fatal(String),
    /// Nothing of the call is kept, and it runs again once its [`call_waker`] is woken.
    #[error("it needs data that has not come yet")]
    Late,
    /// Like `Retry`, but asks for other columns, in sections, in place of those that it was given.
    #[error("the land there reaches past the generator's columns, which grow once it is loaded")]
    Outgrown { given: Range<i32>, wanted: Range<i32> },
}

impl PassError {
    pub fn map_cause(self, explain: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Retry(cause) => Self::Retry(explain(cause)),
            Self::Fatal(cause) => Self::Fatal(explain(cause)),
            Self::Late | Self::Outgrown { .. } => self,
        }
    }
}

thread_local!(static CALL_WAKER: RefCell<Waker> = RefCell::new(Waker::noop().clone()));

/// Of the pass's call that this thread is in, for what a script asks in the middle of one.
pub fn call_waker() -> Waker {
    CALL_WAKER.with_borrow(Waker::clone)
}

/// Calls into a pass. `None` if it panicked.
pub(crate) fn call_pass<T>(
    waker: &Waker,
    call: impl FnOnce() -> Poll<Result<T, PassError>>,
) -> Option<Poll<Result<T, PassError>>> {
    let outer = CALL_WAKER.replace(waker.clone());
    let result = catch_unwind(AssertUnwindSafe(call)).ok();
    CALL_WAKER.set(outer);
    result.map(|result| if let Poll::Ready(Err(PassError::Late)) = result { Poll::Pending } else { result })
}

/// One step of generation. Every method runs on many threads at once.
pub trait Pass: Send + Sync {
    fn reach(&self) -> Reach {
        Reach::default()
    }

    /// Called once, with the passes before this one.
    fn join(&mut self, _earlier: &Pipeline) {}

    /// Asked before each call. On `Pending` the worker moves on, and asks again once `waker` is woken.
    fn poll_prerequisites(&self, _column: ColumnPos, _waker: &Waker) -> Poll<Result<(), PassError>> {
        Poll::Ready(Ok(()))
    }

    /// May run more than once for a column, and must write the same each time.
    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError>;

    fn far_sampler(&self) -> Option<&dyn FarSampler> {
        None
    }

    fn as_planned(&self) -> Option<&PlannedPass> {
        None
    }
}

/// Gives a pass's effect on the surface at a coarse step, without making columns.
pub trait FarSampler {
    /// Changes the samples that the earlier passes left. On `Pending` it must have changed none.
    fn sample_far(&self, area: &mut FarArea, waker: &Waker) -> Poll<Result<(), PassError>>;
}

/// The far sampler of a pass whose work is too small or too deep to show on the horizon.
pub struct UnseenFromAfar;

impl FarSampler for UnseenFromAfar {
    fn sample_far(&self, _: &mut FarArea, _: &Waker) -> Poll<Result<(), PassError>> {
        Poll::Ready(Ok(()))
    }
}

pub struct FarArea<'a> {
    pub blocks: &'a BlockTable,
    /// The generator's seed, mixed with the index of the pass.
    pub seed: u64,
    /// The generator's range of y, in voxels.
    pub ys: Range<i32>,
    /// Voxels between neighbouring samples.
    pub step: i32,
    pub samples: &'a mut [FarSample],
}

impl FarArea<'_> {
    pub fn spots(&self) -> Vec<[i32; 2]> {
        self.samples.iter().map(|sample| sample.spot).collect()
    }

    /// Notes that a sample is solid below `ground`, with `block` on top.
    pub fn raise_ground(&mut self, index: usize, ground: i32, block: BlockId) {
        let sample = &mut self.samples[index];
        if ground >= sample.surface.ground && self.blocks.is_ground(block) {
            sample.surface = Surface { ground, water: sample.surface.water.max(ground) };
            sample.ground_block = block;
        }
    }

    /// Notes that `block` fills the air below `level`.
    pub fn flood(&mut self, index: usize, level: i32, block: BlockId) {
        let (sample, level) = (&mut self.samples[index], level.min(self.ys.end));
        if level > sample.surface.water && self.blocks.type_of(block).is_water {
            (sample.surface.water, sample.water_block) = (level, block);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FarSample {
    /// x and z.
    pub spot: [i32; 2],
    pub surface: Surface,
    pub ground_block: BlockId,
    /// Means nothing where it is dry.
    pub water_block: BlockId,
    /// Where the ground floats, what lies beneath it.
    pub gap: Option<FarGap>,
    /// What grows on the ground, such as a forest's crowns: its block, and the y just above it.
    pub cover: Option<(BlockId, i32)>,
}

/// The air under a floating island.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FarGap {
    /// The y of the island's lowest voxel.
    pub ceiling: i32,
    /// The surface below, and its ground.
    pub floor: Surface,
    pub floor_block: BlockId,
}
