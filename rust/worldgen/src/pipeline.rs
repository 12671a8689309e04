//! A checked stack of passes: everything that decides a column, apart from its position.

use std::ops::Range;
use std::sync::Arc;
use std::task::{Poll, Waker};

use strata_voxel::{AIR, BlockTable, Column, ColumnPos, EDGE, SharedColumn, Surface, VoxelBox};

use crate::noise::mix;
use crate::pass::call_pass;
use crate::plans::PlannedPass;
use crate::{Canvas, FarArea, FarSample, Pass, PassError, Reach};

pub const MAX_PASSES: usize = 32;
pub const MAX_EXTENT: i32 = 8;
pub const MAX_HEIGHT_SECTIONS: i32 = 256;
const MAX_BASE_SECTIONS: i32 = 65_536;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PipelineError {
    #[error("a generator has 1 to {MAX_PASSES} passes, not {0}")]
    PassCount(i64),
    #[error("pass {pass} reaches {extent} columns, but an extent is 0 to {MAX_EXTENT}")]
    Extent { pass: usize, extent: i64 },
    #[error("pass 0 sees only its own column, so its extent must be 0")]
    FirstPassReaches,
    #[error("a column is 1 to {MAX_HEIGHT_SECTIONS} blocks of 16 voxels high, not {0}")]
    Height(i64),
    #[error("a column's base lies within {MAX_BASE_SECTIONS} blocks of y = 0, not at {0}")]
    Base(i64),
}

#[derive(Clone)]
pub struct Pipeline {
    blocks: Arc<BlockTable>,
    seed: u64,
    heights: Range<i32>,
    passes: Vec<(Arc<dyn Pass>, Reach)>,
}

impl Pipeline {
    /// `heights` counts sections.
    pub fn new(
        blocks: Arc<BlockTable>,
        seed: u64,
        heights: Range<i32>,
        passes: Vec<Box<dyn Pass>>,
    ) -> Result<Self, PipelineError> {
        Self::check_pass_count(passes.len() as i64)?;
        Self::check_base(heights.start.into())?;
        Self::check_height(i64::from(heights.end) - i64::from(heights.start))?;
        let reaches: Vec<_> = passes.iter().map(|pass| pass.reach()).collect();
        for (index, reach) in reaches.iter().enumerate() {
            Self::check_extent(index, reach.read.into())?;
            Self::check_extent(index, reach.write.into())?;
        }
        let mut pipeline = Self { blocks, seed, heights, passes: Vec::new() };
        for (mut pass, reach) in passes.into_iter().zip(reaches) {
            pass.join(&pipeline);
            pipeline.passes.push((pass.into(), reach));
        }
        Ok(pipeline)
    }

    pub fn check_pass_count(count: i64) -> Result<usize, PipelineError> {
        (1..=MAX_PASSES as i64)
            .contains(&count)
            .then_some(count as usize)
            .ok_or(PipelineError::PassCount(count))
    }

    pub fn check_extent(pass: usize, extent: i64) -> Result<i32, PipelineError> {
        match extent {
            _ if !(0..=MAX_EXTENT.into()).contains(&extent) => Err(PipelineError::Extent { pass, extent }),
            1.. if pass == 0 => Err(PipelineError::FirstPassReaches),
            _ => Ok(extent as i32),
        }
    }

    pub fn check_height(sections: i64) -> Result<i32, PipelineError> {
        let allowed = (1..=MAX_HEIGHT_SECTIONS.into()).contains(&sections);
        allowed.then_some(sections as i32).ok_or(PipelineError::Height(sections))
    }

    pub fn check_base(section: i64) -> Result<i32, PipelineError> {
        let allowed = section.unsigned_abs() <= MAX_BASE_SECTIONS as u64;
        allowed.then_some(section as i32).ok_or(PipelineError::Base(section))
    }

    pub fn blocks(&self) -> &Arc<BlockTable> {
        &self.blocks
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn planned_passes(&self) -> impl Iterator<Item = &PlannedPass> {
        self.passes.iter().filter_map(|(pass, _)| pass.as_planned())
    }

    /// The world, cut to the generator's range of y.
    pub fn area(&self) -> VoxelBox {
        let VoxelBox { min, max } = VoxelBox::WORLD;
        VoxelBox { min: min.with_y(self.heights.start * EDGE), max: max.with_y(self.heights.end * EDGE) }
    }

    /// How many columns away pass 0 must run before a column can be finished.
    pub fn margin(&self) -> i32 {
        self.passes.iter().map(|(_, reach)| reach.read + reach.write).sum()
    }

    pub(crate) fn reaches(&self) -> Vec<Reach> {
        self.passes.iter().map(|(_, reach)| *reach).collect()
    }

    fn pass_seed(&self, pass: usize) -> u64 {
        mix(self.seed, [pass as i32, 0])
    }

    /// Runs one call. `views` holds the previous pass of the columns in read reach.
    pub(crate) fn call(
        &self,
        index: usize,
        column: ColumnPos,
        mut views: Vec<SharedColumn>,
        waker: &Waker,
    ) -> Poll<Result<Canvas, PassError>> {
        let (pass, reach) = &self.passes[index];
        if index == 0 {
            views.push(Column::new(self.heights.clone()).into());
        }
        let result = call_pass(waker, || {
            std::task::ready!(pass.poll_prerequisites(column, waker))?;
            let mut canvas = Canvas::new(column, *reach, self.pass_seed(index), views, self.blocks.clone());
            Poll::Ready(pass.generate(&mut canvas).map(|()| canvas))
        });
        let result = result.unwrap_or_else(|| Poll::Ready(Err(PassError::Fatal("it panicked".into()))));
        let explain = |cause| format!("pass {index} failed at column ({}, {}): {cause}", column.x, column.z);
        result.map_err(|error| error.map_cause(explain))
    }

    pub fn has_far_samplers(&self) -> bool {
        self.passes.iter().all(|(pass, _)| pass.far_sampler().is_some())
    }

    /// The surface at each spot, as the passes that have a far sampler give it.
    pub fn sample_far(
        &self,
        spots: &[[i32; 2]],
        step: i32,
        waker: &Waker,
    ) -> Poll<Result<Vec<FarSample>, PassError>> {
        self.sample_far_with(spots, step, waker, |_| true)
    }

    /// The same, of some of the passes.
    pub(crate) fn sample_far_with(
        &self,
        spots: &[[i32; 2]],
        step: i32,
        waker: &Waker,
        counts: impl Fn(&dyn Pass) -> bool,
    ) -> Poll<Result<Vec<FarSample>, PassError>> {
        let ys = self.area().min.y..self.area().max.y;
        let surface = Surface { ground: ys.start, water: ys.start };
        let mut samples: Vec<_> = spots
            .iter()
            .map(|&spot| FarSample {
                spot,
                surface,
                ground_block: AIR,
                water_block: AIR,
                gap: None,
                cover: None,
            })
            .collect();
        for (index, (pass, _)) in self.passes.iter().enumerate() {
            if let Some(sampler) = pass.far_sampler().filter(|_| counts(&**pass)) {
                let seed = self.pass_seed(index);
                let mut area =
                    FarArea { blocks: &self.blocks, seed, ys: ys.clone(), step, samples: &mut samples };
                let sampled = call_pass(waker, || sampler.sample_far(&mut area, waker));
                let panicked = || PassError::Fatal(format!("the far sampler of pass {index} panicked"));
                std::task::ready!(sampled.unwrap_or_else(|| Poll::Ready(Err(panicked()))))?;
            }
        }
        Poll::Ready(Ok(samples))
    }
}
