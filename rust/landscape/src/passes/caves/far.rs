//! Overhangs and the mouths of caves, from afar.

use std::ops::{Range, RangeInclusive};
use std::task::{Poll, Waker, ready};

use glam::{IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;
use strata_voxel::Surface;
use strata_worldgen::{FarArea, FarGap, FarSample, FarSampler, PassError};

use super::{Caves, REGION};
use crate::burrows::{Burrow, Hollow};

/// Planners survey at step 1, and build on the land as a whole. In wider cells, an overhang is too low to show.
const STEPS: RangeInclusive<i32> = 2..=8;

impl FarSampler for Caves {
    /// What opens in a hillside lies around the middle of its region, so a sample needs only its own.
    fn sample_far(&self, area: &mut FarArea, waker: &Waker) -> Poll<Result<(), PassError>> {
        let Some(land) = self.ground.land.as_ref().filter(|_| STEPS.contains(&area.step)) else {
            return Poll::Ready(Ok(()));
        };
        let region_of = |sample: &FarSample| IVec2::from(sample.spot).div_euclid(IVec2::splat(REGION));
        let is_dry = |sample: &FarSample| sample.surface.water == sample.surface.ground;
        let mut regions: FxHashMap<_, _> = area
            .samples
            .iter()
            .filter(|sample| is_dry(sample))
            .map(|sample| (region_of(sample), None))
            .collect();
        let middles: Vec<_> = regions.keys().map(|region| (region * REGION + REGION / 2).into()).collect();
        ready!(land.poll(&middles, 1, waker));
        for (&region, open) in &mut regions {
            // It is planned last.
            *open = self
                .plan(region, area.ys.start)
                .pop()
                .filter(|burrow| burrow.hollows.iter().any(|hollow| hollow.opens));
        }
        for sample in area.samples.iter_mut().filter(|sample| is_dry(sample)) {
            if let Some(ys) = regions[&region_of(sample)].as_ref().and_then(|open| self.opening(open, sample))
            {
                carve(sample, ys);
            }
        }
        Poll::Ready(Ok(()))
    }
}

impl Caves {
    /// The ys that the open part of a burrow takes from the ground of a sample.
    fn opening(&self, burrow: &Burrow, sample: &FarSample) -> Option<Range<i32>> {
        let (at, wall) =
            ((IVec2::from(sample.spot) - burrow.start.xz()).as_vec2(), self.walls.at(sample.spot));
        let open = burrow.hollows.iter().take_while(|hollow| hollow.opens);
        let lifted = |&hollow: &Hollow| Hollow {
            centre: hollow.centre.with_y(hollow.centre.y + burrow.start.y as f32),
            ..hollow
        };
        open.filter_map(|hollow| lifted(hollow).span_at(at, wall))
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
            .filter(|ys| !ys.is_empty() && ys.start < sample.surface.ground && sample.gap.is_none())
    }
}

fn carve(sample: &mut FarSample, ys: Range<i32>) {
    let floor = Surface { ground: ys.start, water: ys.start };
    if ys.end < sample.surface.ground {
        sample.gap = Some(FarGap { ceiling: ys.end, floor, floor_block: sample.ground_block });
    } else {
        sample.surface = floor;
    }
}
