//! Merges faces into rectangles, a row of bits at a time.

use strata_voxel::{Cell, Face, Mask};

use crate::QuadParts;

/// Faces that point one way, and which of them may merge with the next one along u and along v.
pub(crate) struct Faces {
    visible: Mask,
    joins: [Mask; 2],
}

impl Faces {
    /// Two faces join along u or v if both are `mergeable` that way and the `same` along that axis.
    #[inline(always)]
    pub fn new(visible: Mask, mergeable: &[Mask; 2], same: &[Mask; 3], face: Face) -> Self {
        let mut joins = [Mask::EMPTY; 2];
        for ((joins, mergeable), along) in joins.iter_mut().zip(mergeable).zip(QuadParts::axes(face)) {
            *joins = *mergeable & mergeable.looking(along, &Mask::EMPTY) & same[along.axis()];
        }
        Self { visible, joins }
    }

    /// Calls `emit` with the lowest voxel and the size of each rectangle.
    #[inline(always)]
    pub fn merge(&mut self, face: Face, mut emit: impl FnMut(Cell, [u8; 2])) {
        let Self { visible, joins: [along_u, along_v] } = self;
        // Bits must run along u, which is x on top and bottom faces.
        let transposed = face.axis() == 1;
        if transposed {
            (*visible, *along_u, *along_v) =
                (visible.transposed(), along_u.transposed(), along_v.transposed());
        }
        let row_step = if face.axis() == 2 { 16 } else { 1 };
        visible.for_each_used_row(
            #[inline(always)]
            |left, row| {
                let mut bits = u32::from(left.0[row]);
                while bits != 0 {
                    let u = bits.trailing_zeros();
                    let width = ((u32::from(along_u.0[row]) & (bits >> 1)) >> u).trailing_ones() + 1;
                    let span = (((1u32 << width) - 1) << u) as u16;
                    bits ^= u32::from(span);

                    // What joins this run is one run too, and no earlier rectangle has taken any of it.
                    let (mut last, mut length) = (row as u8, 1);
                    while along_v.0[last as usize] & span == span {
                        (last, length) = (last.wrapping_add(row_step), length + 1);
                        left.0[last as usize] &= !span;
                    }
                    let cell = if transposed {
                        Cell::new(u as usize, row / 16, row % 16)
                    } else {
                        Cell { row: row as u8, y: u as u8 }
                    };
                    emit(cell, [width as u8, length]);
                }
            },
        );
    }
}
