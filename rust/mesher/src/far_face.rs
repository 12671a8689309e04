//! The quads of far terrain, which are measured in voxels however large they are.

use std::ops::Range;

use glam::IVec3;
use strata_voxel::{BlockId, Face};

use crate::Quad;

/// Stands where a model's quad has the high bits of its number.
const IS_FAR: u16 = 0xff;
/// The foot of a wall is shaded as if it stood on ground, as the steps of real slopes are.
const WALL_OCCLUSION: u16 = 0b00_10_00_10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FarFace {
    /// Its lowest point. x and z are 0 to 65,535, and y is at least `-Quad::FAR_DEPTH`.
    pub corner: IVec3,
    pub face: Face,
    /// Along [`crate::QuadParts::axes`].
    pub size: [i32; 2],
    pub block: BlockId,
}

impl From<FarFace> for Quad {
    #[inline(always)]
    fn from(FarFace { corner, face, size, block }: FarFace) -> Self {
        let occlusion = if face.axis() == 1 { 0 } else { WALL_OCCLUSION };
        let [y, x, z, u, v] =
            [corner.y + Self::FAR_DEPTH, corner.x, corner.z, size[0], size[1]].map(|at| at as u16);
        bytemuck::cast([1 << 15 | (face as u16) << 12, occlusion << 8 | IS_FAR, block, y, x, z, u, v])
    }
}

impl From<Quad> for FarFace {
    #[inline(always)]
    fn from(quad: Quad) -> Self {
        let [place, _, block, y, x, z, u, v] = bytemuck::cast::<_, [u16; 8]>(quad).map(i32::from);
        let face = Face::ALL[(place >> 12 & 7) as usize];
        Self { corner: IVec3::new(x, y - Quad::FAR_DEPTH, z), face, size: [u, v], block: block as BlockId }
    }
}

impl Quad {
    /// How far a quad of far terrain may lie below its page's origin.
    pub const FAR_DEPTH: i32 = 16_384;

    pub fn far_heights(&self) -> Range<i32> {
        let FarFace { corner, face, size, .. } = (*self).into();
        corner.y..corner.y + if face.axis() == 1 { 0 } else { size[0] }
    }
}
