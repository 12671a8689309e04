//! What a planner knows of the square that it plans.

use std::sync::Arc;
use std::task::{Poll, Wake, Waker};
use std::thread::Thread;

use glam::IVec2;
use strata_voxel::{BlockTable, VoxelBox};

use super::Claims;
use crate::{FarSample, PassError, Pipeline};

/// A rough survey samples this many voxels apart.
const ROUGH_STEP: i32 = 4;

#[derive(Clone)]
pub struct Plot {
    /// It spans the generator's range of y.
    pub area: VoxelBox,
    /// Differs for each generator seed, kind of structure and plot.
    pub seed: u64,
    /// A random x and z, at least the grid's radius from every edge.
    pub site: IVec2,
    pub(super) earlier: Arc<Pipeline>,
    /// For a plan that is only seen from far away: surveys are coarse, and other structures are not known.
    pub(super) is_rough: bool,
}

impl Plot {
    pub fn blocks(&self) -> &Arc<BlockTable> {
        self.earlier.blocks()
    }

    /// The surface that the earlier passes leave, from their far samplers at step 1. It generates no column.
    pub fn survey(&self, spots: &[[i32; 2]]) -> Result<Vec<FarSample>, PassError> {
        wait_for(|waker| self.poll_survey(spots, waker))
    }

    fn poll_survey(&self, spots: &[[i32; 2]], waker: &Waker) -> Poll<Result<Vec<FarSample>, PassError>> {
        self.earlier.sample_far_with(spots, 1, waker, |pass| !self.is_rough || pass.as_planned().is_none())
    }

    /// A square of `side` x `side` samples, with z counting fastest.
    pub fn survey_square(&self, corner: IVec2, side: i32, step: i32) -> Result<Vec<FarSample>, PassError> {
        let (spots, stride) = (square(corner, side, step), ROUGH_STEP / step.max(1));
        if !self.is_rough || stride < 2 {
            return self.survey(&spots);
        }
        let few = (side + stride / 2) / stride + 1;
        let samples = self.survey(&square(corner, few, stride * step))?;
        let nearest = |(spot, index): ([i32; 2], i32)| {
            let [x, z] = [index / side, index % side].map(|at| (at + stride / 2) / stride);
            FarSample { spot, ..samples[(x * few + z) as usize] }
        };
        Ok(spots.into_iter().zip(0..).map(nearest).collect())
    }

    /// What earlier passes have planned in this plot.
    pub fn claims(&self) -> Result<Claims, PassError> {
        if self.is_rough {
            return Ok(Claims::default());
        }
        wait_for(|waker| self.earlier.claims_in(self.area, waker))
    }

    /// Ready once surveys are unlikely to wait: what they depend on, such as a continent, is wider than this lattice.
    pub(super) fn poll(&self, waker: &Waker) -> Poll<Result<(), PassError>> {
        let corner = IVec2::new(self.area.min.x, self.area.min.z);
        let lattice = square(corner, 5, (self.area.max.x - self.area.min.x - 1) / 4);
        self.poll_survey(&lattice, waker).map_ok(drop)
    }
}

fn square(corner: IVec2, side: i32, step: i32) -> Vec<[i32; 2]> {
    (0..side * side).map(|index| (corner + IVec2::new(index / side, index % side) * step).into()).collect()
}

/// For callers that cannot stop halfway, such as scripts.
pub(super) fn wait_for<T>(mut poll: impl FnMut(&Waker) -> Poll<T>) -> T {
    struct Unpark(Thread);
    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }
    thread_local!(static WAKER: Waker = Arc::new(Unpark(std::thread::current())).into());
    loop {
        match WAKER.with(&mut poll) {
            Poll::Ready(value) => return value,
            // A wait within `poll` may have used up this one's wake.
            Poll::Pending => std::thread::park_timeout(std::time::Duration::from_millis(20)),
        }
    }
}
