//! The light at the corners of a face.

use glam::IVec3;
use strata_voxel::{Face, Light, LightLevel};

use crate::{Corner, QuadParts};

/// By the number of voxels: 1,024ths that take the sum of their levels to a mean of 0 to 63.
const SHARES: [u32; 5] = [0, 4301, 2151, 1434, 1076];

/// Sky light, block light and a count, a byte each, so that one addition sums all three.
#[inline(always)]
fn tally(level: LightLevel) -> u32 {
    u32::from(level.sky) | u32::from(level.block) << 8 | 1 << 16
}

#[inline(always)]
fn mean(tally: u32) -> Corner {
    let scaled = |sum: u32| (((sum & 255) * SHARES[(tally >> 16) as usize] + 512) >> 10) as u16;
    Corner::lit(scaled(tally), scaled(tally >> 8))
}

/// For a face where [`Light::uneven`] is not set.
#[inline(always)]
pub(crate) fn even_corners(light: &Light, front: IVec3) -> [Corner; 4] {
    [mean(tally(light.at(front))); 4]
}

/// Each is the mean of the voxels that touch it in the layer of `front`. No light comes through a diagonal gap.
#[inline(always)]
pub(crate) fn smooth_corners(light: &Light, front: IVec3, face: Face) -> [Corner; 4] {
    let [u, v] = QuadParts::axes(face).map(Face::normal);
    let mut tallies = [[0; 3]; 3];
    for (sum, level) in tallies.as_flattened_mut().iter_mut().zip(light.around(front, u, v).as_flattened()) {
        *sum = level.map_or(0, tally);
    }
    let mut corners = [Corner::lit(0, 0); 4];
    for (corner, (i, j)) in corners.iter_mut().zip([(0, 0), (2, 0), (0, 2), (2, 2)]) {
        let sides = tallies[i][1] + tallies[1][j];
        *corner = mean(tallies[1][1] + sides + if sides == 0 { 0 } else { tallies[i][j] });
    }
    corners
}
