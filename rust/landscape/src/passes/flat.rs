//! Level ground in layers.

use std::task::{Poll, Waker};

use strata_voxel::{BlockId, BlockTable};
use strata_worldgen::{Canvas, FarArea, FarSampler, Over, Pass, PassError, paint_runs};

use crate::Block;
use crate::settings::{SettingError, within};

const LIMIT: i32 = 1 << 21;

pub struct Flat {
    /// Each block with the y just above it, from the bottom up.
    layers: Vec<(BlockId, i32)>,
}

impl Flat {
    /// `layers` runs from `height` downwards. A layer past the end of `thicknesses` is 1 thick, and the last has no end.
    pub fn new(
        blocks: &BlockTable,
        height: i32,
        layers: &[Block],
        thicknesses: &[i32],
    ) -> Result<Self, SettingError> {
        within("the number of layers", layers.len(), 1, 256)?;
        let (mut top, mut stack) = (within("height", height, -LIMIT, LIMIT)?, Vec::new());
        for (index, block) in layers.iter().enumerate() {
            stack.insert(0, (block.required(blocks, &format!("layer {index}"))?, top));
            top -= within("a thickness", thicknesses.get(index).copied().unwrap_or(1), 1, LIMIT)?;
        }
        Ok(Self { layers: stack })
    }

    /// Each layer's block and its range of y, as far as that lies in `ys`.
    fn within(&self, ys: std::ops::Range<i32>) -> impl Iterator<Item = (BlockId, std::ops::Range<i32>)> {
        let clipped = move |bottom: &mut i32, &(id, top): &(BlockId, i32)| {
            let top = top.clamp(ys.start, ys.end);
            Some((id, std::mem::replace(bottom, top)..top))
        };
        self.layers.iter().scan(ys.start, clipped).filter(|(_, ys)| !ys.is_empty())
    }
}

impl Pass for Flat {
    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let area = canvas.main_area();
        self.within(area.min.y..area.max.y)
            .for_each(|(id, ys)| paint_runs(canvas, id, Over::Anything, |_| ys.clone()));
        Ok(())
    }

    fn far_sampler(&self) -> Option<&dyn FarSampler> {
        Some(self)
    }
}

impl FarSampler for Flat {
    fn sample_far(&self, area: &mut FarArea, _: &Waker) -> Poll<Result<(), PassError>> {
        for (id, ys) in self.within(area.ys.clone()) {
            for index in 0..area.samples.len() {
                area.raise_ground(index, ys.end, id);
                area.flood(index, ys.end, id);
            }
        }
        Poll::Ready(Ok(()))
    }
}
