//! One bit for each voxel of a section.
//!
//! The loops are plain and inlined, so that they vectorise at the width of whichever function calls them.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{Pod, Zeroable};
use glam::IVec3;
use wide::u16x16;

use crate::{Face, VoxelBox, VoxelPos};

/// Vertical rows in a section.
pub const ROWS: usize = 256;

/// A voxel within its section.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    /// `x * 16 + z`.
    pub row: u8,
    pub y: u8,
}

impl Cell {
    #[inline(always)]
    pub fn new(x: usize, y: usize, z: usize) -> Self {
        Self { row: (x * 16 + z) as u8, y: y as u8 }
    }

    /// From the section's corner.
    #[inline(always)]
    pub fn offset(self) -> IVec3 {
        IVec3::new((self.row / 16).into(), self.y.into(), (self.row % 16).into())
    }

    #[inline(always)]
    pub fn of(pos: VoxelPos) -> Self {
        let local = pos.0 & 15;
        Self::new(local.x as usize, local.y as usize, local.z as usize)
    }
}

/// Row `x * 16 + z` holds a vertical run of 16 voxels, the lowest in bit 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct Mask(pub [u16; ROWS]);

impl Mask {
    pub const EMPTY: Self = Self([0; ROWS]);
    pub const FULL: Self = Self([u16::MAX; ROWS]);

    #[inline(always)]
    pub fn from_rows(mut row: impl FnMut(usize) -> u16) -> Self {
        let mut mask = Self::EMPTY;
        for (index, bits) in mask.0.iter_mut().enumerate() {
            *bits = row(index);
        }
        mask
    }

    /// The bits from `from` up to but excluding `to`, clipped to one row.
    #[inline(always)]
    pub fn span(from: i32, to: i32) -> u16 {
        let below = |end: i32| ((1u32 << end.clamp(0, 16)) - 1) as u16;
        below(to) & !below(from)
    }

    /// The part of a box, given relative to the section's corner, that lies in the section.
    #[inline]
    pub fn from_box(local: VoxelBox) -> Self {
        let [xs, ys, zs] = [0, 1, 2].map(|axis| Self::span(local.min[axis], local.max[axis]));
        let slice: [u16; 16] = std::array::from_fn(|z| if zs >> z & 1 == 1 { ys } else { 0 });
        let mut mask = Self::EMPTY;
        for (x, rows) in mask.slices_mut().iter_mut().enumerate() {
            if xs >> x & 1 == 1 {
                *rows = slice;
            }
        }
        mask
    }

    #[inline(always)]
    pub fn from_slices(slices: [[u16; 16]; 16]) -> Self {
        Self(bytemuck::cast(slices))
    }

    /// The rows as `[x][z]`.
    #[inline(always)]
    pub fn slices(&self) -> &[[u16; 16]; 16] {
        bytemuck::cast_ref(&self.0)
    }

    #[inline(always)]
    pub fn slices_mut(&mut self) -> &mut [[u16; 16]; 16] {
        bytemuck::cast_mut(&mut self.0)
    }

    #[inline(always)]
    pub fn get(&self, cell: Cell) -> bool {
        self.0[cell.row as usize] >> (cell.y & 15) & 1 == 1
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, row| any | row) == 0
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.0.iter().fold(u16::MAX, |all, row| all & row) == u16::MAX
    }

    /// Calls `visit` with each row that has a bit set now, in ascending order. It may change the mask.
    #[inline(always)]
    pub fn for_each_used_row(&mut self, mut visit: impl FnMut(&mut Self, usize)) {
        for quarter in 0..4 {
            let mut used = (0..4).fold(0u64, |used, slice| {
                let rows = u16x16::from_array(self.slices()[quarter * 4 + slice]);
                used | u64::from(!rows.simd_eq(u16x16::ZERO).to_bitmask() as u16) << (16 * slice)
            });
            while used != 0 {
                visit(self, quarter * 64 + used.trailing_zeros() as usize);
                used &= used - 1;
            }
        }
    }

    /// Calls `visit` with each voxel whose bit is set.
    #[inline(always)]
    pub fn for_each_cell(mut self, mut visit: impl FnMut(Cell)) {
        self.for_each_used_row(
            #[inline(always)]
            |mask, row| {
                let mut bits = mask.0[row];
                while bits != 0 {
                    visit(Cell { row: row as u8, y: bits.trailing_zeros() as u8 });
                    bits &= bits - 1;
                }
            },
        );
    }

    /// The smallest box around the set bits, relative to the section's corner.
    pub fn bounds(&self) -> Option<VoxelBox> {
        let any = |rows: &[u16; 16]| rows.iter().fold(0, |any, row| any | row);
        let used = |rows: [u16; 16]| !u16x16::from_array(rows).simd_eq(u16x16::ZERO).to_bitmask() as u16;
        let by_z = self.slices().iter().fold([0; 16], |any, rows| std::array::from_fn(|z| any[z] | rows[z]));
        let axes = [used(self.slices().each_ref().map(any)), any(&by_z), used(by_z)];
        (axes[1] != 0).then(|| VoxelBox {
            min: axes.map(|bits| bits.trailing_zeros() as i32).into(),
            max: axes.map(|bits| 16 - bits.leading_zeros() as i32).into(),
        })
    }

    /// For each voxel, the bit of its neighbour past `face`. `outside` is the section on that side.
    #[inline(always)]
    pub fn looking(&self, face: Face, outside: &Self) -> Self {
        let (inside, outside) = (&self.0, &outside.0);
        let mut seen = Self::EMPTY;
        match face {
            Face::Up => return Self::from_rows(|row| inside[row] >> 1 | outside[row] << 15),
            Face::Down => return Self::from_rows(|row| inside[row] << 1 | outside[row] >> 15),
            Face::East => {
                seen.0[..240].copy_from_slice(&inside[16..]);
                seen.0[240..].copy_from_slice(&outside[..16]);
            }
            Face::West => {
                seen.0[16..].copy_from_slice(&inside[..240]);
                seen.0[..16].copy_from_slice(&outside[240..]);
            }
            Face::South => {
                seen.0[..255].copy_from_slice(&inside[1..]);
                (0..16).for_each(|x| seen.0[x * 16 + 15] = outside[x * 16]);
            }
            Face::North => {
                seen.0[1..].copy_from_slice(&inside[..255]);
                (0..16).for_each(|x| seen.0[x * 16] = outside[x * 16 + 15]);
            }
        }
        seen
    }

    /// The mask moved by less than 16 on each axis. What leaves the section is dropped.
    pub fn shifted(&self, by: IVec3) -> Self {
        let mut moved = Self::EMPTY;
        let (up, down) = (by.y.max(0), (-by.y).max(0));
        for x in by.x.max(0)..(16 + by.x).min(16) {
            let mut padded = [0; 48];
            padded[16..32].copy_from_slice(&self.slices()[(x - by.x) as usize]);
            let source = &padded[(16 - by.z) as usize..][..16];
            moved.slices_mut()[x as usize] = std::array::from_fn(|z| source[z] << up >> down);
        }
        moved
    }

    /// Swaps x and y, so that row `y * 16 + z` holds a run along x.
    #[inline(always)]
    pub fn transposed(mut self) -> Self {
        let slices = self.slices_mut();
        for (step, keep) in [(8, 0x00ff), (4, 0x0f0f), (2, 0x3333), (1, 0x5555)] {
            for pair in 0..8 {
                let low = pair / step * 2 * step + pair % step;
                let (a, b) = (slices[low], slices[low + step]);
                let swap: [u16; 16] = std::array::from_fn(|z| (a[z] >> step ^ b[z]) & keep);
                slices[low] = std::array::from_fn(|z| a[z] ^ swap[z] << step);
                slices[low + step] = std::array::from_fn(|z| b[z] ^ swap[z]);
            }
        }
        self
    }
}

macro_rules! bitwise {
    ($($name:ident $method:ident),*) => {$(
        impl $name for Mask {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_rows(|row| self.0[row].$method(other.0[row]))
            }
        }
    )*};
}
bitwise!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Mask {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::from_rows(|row| !self.0[row])
    }
}
