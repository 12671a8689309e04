//! What the passes so far have made of a column, and the climate there.

use std::sync::Arc;
use std::task::{Poll, Waker};

use glam::Vec2;
use strata_voxel::{AIR, BlockId, BlockTable, ColumnPos, EDGE, Mask, ROWS, ReadVoxels};
use strata_worldgen::{Canvas, FarArea, spots_of};

use crate::land::Climate;
use crate::{Land, LandSettings, Spot};

/// Lets a pass work on any ground, and know more where that is a [`Land`].
#[derive(Clone)]
pub struct Ground {
    pub seed: u64,
    pub blocks: Arc<BlockTable>,
    pub land: Option<Arc<Land>>,
    /// Serves where there is no land.
    climate: Arc<Climate>,
}

impl Ground {
    pub fn new(seed: u64, blocks: Arc<BlockTable>, land: Option<Arc<Land>>) -> Self {
        let climate = Arc::new(Climate::new(seed, LandSettings::default().climate_size, 0));
        Self { seed, blocks, land, climate }
    }

    pub(crate) fn sea_level(&self) -> i32 {
        self.land.as_ref().map_or(0, |land| land.sea_level())
    }

    pub(crate) fn poll_column(&self, column: ColumnPos, waker: &Waker) -> Poll<()> {
        self.land.as_ref().map_or(Poll::Ready(()), |land| land.poll_column(column, waker))
    }

    pub(crate) fn spots(&self, canvas: &Canvas) -> Vec<Spot> {
        let grounds = tops(canvas, |id| self.blocks.is_ground(id));
        let waters = tops(canvas, |id| self.blocks.is_ground(id) || self.blocks.type_of(id).is_water);
        let mut spots =
            self.land.as_ref().map_or_else(|| sloped(&grounds), |land| land.column(canvas.column()).to_vec());
        for (row, spot) in spots.iter_mut().enumerate() {
            (spot.ground, spot.water) = (grounds[row], waters[row]);
        }
        self.with_climate(&spots_of(canvas.column()), spots)
    }

    pub(crate) fn far_spots(&self, area: &FarArea, points: &[[i32; 2]], waker: &Waker) -> Poll<Vec<Spot>> {
        let mut spots = match &self.land {
            Some(land) => std::task::ready!(land.poll_coarse(points, area.step, waker)).to_vec(),
            None => vec![unsurveyed(0.0); points.len()],
        };
        for (spot, sample) in spots.iter_mut().zip(area.samples.iter()) {
            (spot.ground, spot.water) = (sample.surface.ground, sample.surface.water);
        }
        Poll::Ready(self.with_climate(points, spots))
    }

    fn with_climate(&self, points: &[[i32; 2]], mut spots: Vec<Spot>) -> Vec<Spot> {
        if self.land.is_none() {
            self.climate.apply(points, &mut spots);
        }
        spots
    }
}

/// For each row of the call's column, the y just above its top voxel that passes `test`, or else its bottom.
pub fn tops(canvas: &Canvas, test: impl Fn(BlockId) -> bool) -> [i32; ROWS] {
    let area = canvas.main_area();
    let (mut tops, mut unfound) = ([area.min.y; ROWS], Mask::FULL);
    for y in area.section_heights().rev() {
        let Some(section) =
            canvas.section(canvas.column().section(y)).filter(|section| !section.is_only(AIR))
        else {
            continue;
        };
        (section.mask_where(&test) & unfound).for_each_used_row(|found, row| {
            (tops[row], unfound.0[row]) = ((y + 1) * EDGE - found.0[row].leading_zeros() as i32, 0);
        });
        if unfound.is_empty() {
            break;
        }
    }
    tops
}

/// Without a land, any ground near sea level may be a beach.
fn unsurveyed(slope: f32) -> Spot {
    Spot { slope, sea_distance: 0.0, ..Spot::default() }
}

fn sloped(grounds: &[i32; ROWS]) -> Vec<Spot> {
    let spot = |row: usize| {
        let rise = |at: usize, stride: usize| {
            let (back, on) = (at.min(2), (15 - at).min(2));
            (grounds[row + on * stride] - grounds[row - back * stride]) as f32 / (back + on) as f32
        };
        unsurveyed(Vec2::new(rise(row / 16, 16), rise(row % 16, 1)).length())
    };
    (0..ROWS).map(spot).collect()
}
