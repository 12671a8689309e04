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
    let beside = |step: IVec3| light.beside(front + step).map_or(0, tally);
    let (own, along_u, along_v) = (tally(light.at(front)), [beside(-u), beside(u)], [beside(-v), beside(v)]);
    let mut corners = [Corner::lit(0, 0); 4];
    for (index, corner) in corners.iter_mut().enumerate() {
        let sides = along_u[index & 1] + along_v[index >> 1];
        let diagonal = if sides == 0 { 0 } else { beside([-u, u][index & 1] + [-v, v][index >> 1]) };
        *corner = mean(own + sides + diagonal);
    }
    corners
}
