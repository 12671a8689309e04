//! Finds the columns that a place needs.

use std::future::poll_fn;
use std::ops::Range;
use std::task::{Poll, Waker, ready};

use glam::IVec2;
use strata_voxel::EDGE;
use strata_worldgen::{MAX_HEIGHT_SECTIONS, PassError};

use crate::atlas::Reader;
use crate::grid::voxels_per_metre;
use crate::raster::Window;
use crate::{Answer, Atlas};

/// The land is measured at this many points a side, this many voxels apart.
const SIDE: i32 = 65;
const SPACING: i32 = 128;
/// Room for the tallest building, and for tunnels and what players dig.
const SKY_METRES: f32 = 840.0;
const DEPTH: f32 = 64.0;

/// How the height of a generator's columns came about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fit {
    #[default]
    ByHand,
    Measured,
    /// The place could not be read.
    Guessed,
}

impl Fit {
    /// Sections in place of `given` that also hold a range of y, with room to spare. Only a guess is given up for that,
    /// or two places could take turns for ever.
    pub(crate) fn grown(self, given: &Range<i32>, ys: &Range<i32>, z: i32) -> Option<Range<i32>> {
        let roomy = roomy_sections(ys.start as f32, ys.end as f32, z);
        let start = given.start.min(roomy.start);
        let joined = start..given.end.max(roomy.end).min(start + MAX_HEIGHT_SECTIONS);
        let start = roomy.start - MAX_HEIGHT_SECTIONS / 2;
        let moved = start..start + MAX_HEIGHT_SECTIONS;
        let holds =
            |sections: &Range<i32>| ys.end <= sections.end * EDGE && sections.start * EDGE <= ys.start;
        match self {
            Self::ByHand => None,
            Self::Measured => Some(joined).filter(|joined| holds(joined) && joined.end >= given.end),
            Self::Guessed => [joined, moved].into_iter().find(holds),
        }
    }
}

fn section(y: f32) -> i32 {
    (y.clamp(-30_000.0, 30_000.0) / EDGE as f32).floor() as i32
}

/// For land from `low` to `high`, and whatever may be built on it.
fn roomy_sections(low: f32, high: f32, z: i32) -> Range<i32> {
    section(low - DEPTH)..section(high + SKY_METRES * voxels_per_metre(z.into())) + 1
}

impl Atlas {
    /// Waits for [`Self::poll_sections_around`].
    pub fn sections_around(&self, spot: [i32; 2]) -> Result<Range<i32>, PassError> {
        pollster::block_on(poll_fn(|context| self.poll_sections_around(spot, context.waker())))
    }

    /// The sections that hold the land within 4,096 voxels of a spot, and whatever may be built on it. Where that is
    /// more than a column can have, they lie around the ground at the spot.
    pub fn poll_sections_around(&self, spot: [i32; 2], waker: &Waker) -> Answer<Range<i32>> {
        let spot = IVec2::from_array(spot);
        let mut near = ready!(Reader::poll_new(self, spot, 1, waker))?;
        ready!(near.survey(Window { corner: spot, step: 1, side: 1 }, 0))?;
        let here = near.ground(spot.as_dvec2());
        let (mut low, mut high) = (here, here);
        if !near.is_flat() {
            let mut far = ready!(Reader::poll_new(self, spot, SPACING / 2, waker))?;
            let grid = Window { corner: spot - SIDE / 2 * SPACING, step: SPACING, side: SIDE };
            for ground in (0..grid.len()).map(|cell| far.ground(grid.spot(cell).as_dvec2())) {
                (low, high) = (low.min(ground), high.max(ground));
            }
            ready!(far.check())?;
        }
        ready!(near.check())?;
        let Range { start, end } = roomy_sections(low, high, spot.y);
        // Rock costs nearly nothing, so the columns reach down to the sea if they can.
        let start = start.min(section(-DEPTH).max(end - MAX_HEIGHT_SECTIONS));
        let start = start.max((section(here) - MAX_HEIGHT_SECTIONS / 2).min(end - MAX_HEIGHT_SECTIONS));
        Poll::Ready(Ok(start..end.min(start + MAX_HEIGHT_SECTIONS)))
    }
}
