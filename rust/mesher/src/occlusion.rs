//! Ambient occlusion for every face of a section at once.
//!
//! A corner's level counts the opaque voxels among the three that touch it in front of the face, and is 3 if
//! both that share an edge with the face are opaque (Lysenko 2013).

use strata_voxel::{Cell, Face, Mask};
use wide::u16x8;

use crate::Rectangle;
use crate::neighbourhood::Opaque;

/// The low and high bit of each corner's level.
pub(crate) struct Occlusion([[Mask; 2]; 4]);

impl Occlusion {
    pub const NONE: Self = Self([[Mask::EMPTY; 2]; 4]);

    #[inline(always)]
    pub fn compute(&mut self, opaque: &Opaque, face: Face) {
        let front = face.normal();
        let [u, v] = Rectangle::axes(face).map(Face::normal);
        for (corner, [low, high]) in self.0.iter_mut().enumerate() {
            let (u, v) = (if corner & 1 == 0 { -u } else { u }, if corner & 2 == 0 { -v } else { v });
            let (a, b, diagonal) = (opaque.at(front + u), opaque.at(front + v), opaque.at(front + u + v));
            for row in 0..low.0.len() {
                let (a, b, diagonal) = (a.0[row], b.0[row], diagonal.0[row]);
                low.0[row] = (a ^ b ^ diagonal) | (a & b);
                high.0[row] = (a & b) | (diagonal & (a | b));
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

    /// In the form of [`Rectangle::occlusion`].
    #[inline(always)]
    pub fn at(&self, cell: Cell) -> u8 {
        let planes = self.0.as_flattened();
        let rows = u16x8::from_array(std::array::from_fn(|plane| planes[plane].0[cell.row as usize]));
        (rows << (15 - u32::from(cell.y))).to_bitmask() as u8
    }
}
