//! Ambient occlusion for every face of a section at once.
//!
//! A corner's level counts the opaque voxels among the three that touch it in front of the face, and is 3 if
//! both that share an edge with the face are opaque (Lysenko 2013).

use glam::IVec3;
use strata_voxel::{Cell, Face, Mask, Padded};
use wide::u16x8;

use crate::QuadParts;

/// The low and high bit of each corner's level.
pub(crate) struct Occlusion([[Mask; 2]; 4]);

impl Occlusion {
    pub const NONE: Self = Self([[Mask::EMPTY; 2]; 4]);

    #[inline(always)]
    pub fn compute(&mut self, opaque: &Padded, face: Face) {
        let front = face.normal();
        for ([u, v], [low, high]) in corner_steps(face).into_iter().zip(&mut self.0) {
            let (a, b, diagonal) = (opaque.at(front + u), opaque.at(front + v), opaque.at(front + u + v));
            for row in 0..low.0.len() {
                [low.0[row], high.0[row]] = level_bits(a.0[row], b.0[row], diagonal.0[row]);
            }
        }
    }

    /// The faces whose shading does not change along u (`axis` 0) or v (1). Neighbours share corners, so two
    /// such faces side by side are shaded alike.
    #[inline(always)]
    pub fn even_along(&self, axis: usize) -> Mask {
        let (along, across) = (1 << axis, 2 >> axis);
        Mask::from_rows(|row| {
            let differs = |from: usize| {
                let ([a_low, a_high], [b_low, b_high]) = (&self.0[from], &self.0[from + along]);
                (a_low.0[row] ^ b_low.0[row]) | (a_high.0[row] ^ b_high.0[row])
            };
            !(differs(0) | differs(across))
        })
    }

    /// In the form of [`QuadParts::occlusion`].
    #[inline(always)]
    pub fn at(&self, cell: Cell) -> u8 {
        let planes = self.0.as_flattened();
        let rows = u16x8::from_array(std::array::from_fn(|plane| planes[plane].0[cell.row as usize]));
        (rows << (15 - u32::from(cell.y))).to_bitmask() as u8
    }
}

/// For one face, in the form of [`QuadParts::occlusion`].
pub(crate) fn occlusion_around(opaque: &Padded, front: IVec3, face: Face) -> u8 {
    corner_steps(face).into_iter().rfold(0, |corners, [u, v]| {
        let [a, b, diagonal] = [u, v, u + v].map(|step| u16::from(opaque.get(front + step)));
        let [low, high] = level_bits(a, b, diagonal);
        corners << 2 | (low | high << 1) as u8
    })
}

/// From the middle of a face towards each corner, along u and along v.
#[inline(always)]
fn corner_steps(face: Face) -> [[IVec3; 2]; 4] {
    let [u, v] = QuadParts::axes(face).map(Face::normal);
    [[-u, -v], [u, -v], [-u, v], [u, v]]
}

#[inline(always)]
fn level_bits(a: u16, b: u16, diagonal: u16) -> [u16; 2] {
    [(a ^ b ^ diagonal) | (a & b), (a & b) | (diagonal & (a | b))]
}
