//! The voxels of one section that a write covers, in the form that is cheapest to apply.

use crate::{Cell, Mask};

#[derive(Clone, Copy, Debug)]
pub enum Stroke<'a> {
    Row(RowBits),
    Mask(&'a Mask),
    Whole,
}

/// Some voxels of one vertical row. As wide as a pointer, so that a stroke travels in registers: copying one that was
/// just written to memory stalls, and was over a quarter of a script's `do_box`.
#[derive(Clone, Copy, Debug)]
pub struct RowBits(usize);

impl RowBits {
    #[inline(always)]
    pub fn row(self) -> u8 {
        (self.0 >> 16) as u8
    }

    #[inline(always)]
    pub fn bits(self) -> u16 {
        self.0 as u16
    }
}

impl<'a> Stroke<'a> {
    /// `None` if there is nothing to paint.
    #[inline]
    pub fn of(mask: &'a Mask) -> Option<Self> {
        if mask.is_full() { Some(Self::Whole) } else { (!mask.is_empty()).then_some(Self::Mask(mask)) }
    }

    #[inline(always)]
    pub fn row(row: u8, bits: u16) -> Self {
        Self::Row(RowBits(usize::from(row) << 16 | usize::from(bits)))
    }

    #[inline]
    pub fn cell(cell: Cell) -> Self {
        Self::row(cell.row, 1 << cell.y)
    }

    #[inline]
    pub fn covers(self, cell: Cell) -> bool {
        match self {
            Self::Row(part) => part.row() == cell.row && part.bits() >> cell.y & 1 == 1,
            Self::Mask(mask) => mask.get(cell),
            Self::Whole => true,
        }
    }

    pub fn to_mask(self) -> Mask {
        match self {
            Self::Row(part) => {
                Mask::from_rows(|row| if row == usize::from(part.row()) { part.bits() } else { 0 })
            }
            Self::Mask(mask) => *mask,
            Self::Whole => Mask::FULL,
        }
    }
}
