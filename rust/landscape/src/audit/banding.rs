//! Measures terraces, which rivers that take their level from their position leave in the land.

use super::map::{Place, SurfaceMap};
use crate::Land;

/// Ground this near to water may be as steep as it likes.
const BANK: i32 = 6;
/// Sea this deep has no land within a square of samples.
const OFFSHORE: i32 = 20;

#[derive(Clone, Debug, Default)]
pub struct Banding {
    /// Places of land, and those away from water whose second difference of height is 3 or more.
    land: usize,
    kinks: usize,
    /// Those of the kinks that are the walls, roofs and levelled ground of planned structures.
    built_kinks: usize,
    /// Places of land by their height above the sea.
    histogram: Vec<usize>,
}

impl Banding {
    /// `is_built` is asked about a place with its height: walls are no terraces.
    pub(super) fn of(map: &SurfaceMap, is_built: impl Fn([i32; 2], i32) -> bool) -> Self {
        let mut banding = Self::default();
        for ([x, z], place) in map.places().filter(|(_, place)| !place.is_wet() && place.ground >= 0) {
            let bend = |[dx, dz]: [i32; 2]| {
                Some(
                    (map.get([x + dx, z + dz])?.ground + map.get([x - dx, z - dz])?.ground
                        - 2 * place.ground)
                        .abs(),
                )
            };
            let is_kink = [[1, 0], [0, 1]].into_iter().filter_map(bend).any(|bend| bend >= 3)
                && !map.any_within([x, z], BANK, |near| near.is_some_and(Place::is_wet));
            banding.land += 1;
            banding.kinks += usize::from(is_kink);
            banding.built_kinks += usize::from(is_kink && is_built([x, z], place.ground.into()));
            banding.count_height(place.ground as usize);
        }
        banding
    }

    /// Only the histogram, from samples `step` apart on the whole continent under (0, 0). An audit's columns follow the
    /// rivers.
    pub fn of_home(land: &Land, step: i32) -> Self {
        let ((centre, radius), mut banding) = (land.home(), Self::default());
        let [xs, zs] = centre.map(|at| (at - radius..at + radius).step_by(16 * step as usize));
        for [x, z] in xs.flat_map(|x| zs.clone().map(move |z| [x, z])) {
            let middle = [x + 8 * step, z + 8 * step];
            if !land.is_home(middle) || land.spot(middle).ground < land.sea_level() - OFFSHORE {
                continue;
            }
            let points: Vec<_> =
                (0..256).map(|index| [x + index / 16 * step, z + index % 16 * step]).collect();
            for spot in land.coarse(&points, 1).iter().filter(|spot| !spot.is_wet()) {
                banding.count_height((spot.ground - land.sea_level()).max(0) as usize);
            }
        }
        banding
    }

    fn count_height(&mut self, height: usize) {
        self.histogram.resize(self.histogram.len().max(height + 1), 0);
        self.histogram[height] += 1;
    }

    pub fn add(&mut self, other: &Self) {
        (self.land, self.kinks) = (self.land + other.land, self.kinks + other.kinks);
        self.built_kinks += other.built_kinks;
        self.histogram.resize(self.histogram.len().max(other.histogram.len()), 0);
        self.histogram.iter_mut().zip(&other.histogram).for_each(|(count, more)| *count += more);
    }

    /// The share of the land that is kinked, and not by a structure.
    pub fn kinks(&self) -> f64 {
        (self.kinks - self.built_kinks) as f64 / self.land.max(1) as f64
    }

    pub fn kinks_with_structures(&self) -> f64 {
        self.kinks as f64 / self.land.max(1) as f64
    }

    /// How far the histogram of heights lies from its own 7-wide moving average, as a share of that.
    pub fn unevenness(&self) -> f64 {
        let (mut distance, mut total) = (0.0, 0.0);
        for window in self.histogram.windows(7) {
            let average = window.iter().sum::<usize>() as f64 / 7.0;
            (distance, total) = (distance + (window[3] as f64 - average).abs(), total + average);
        }
        distance / f64::max(total, 1.0)
    }
}
