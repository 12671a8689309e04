//! Flood fills light through 3 x 3 x 3 sections, one level at a time and 48 voxels to a word.

use glam::IVec3;

use super::{BRIGHTEST, NO_ROWS, PADDED_SIDE, Rows, SkyHeights, WHOLE_ROW};
use crate::{BlockId, BlockTable, EDGE, Face, Neighbourhood};

const SIDE: usize = 48;
/// Where the padded middle section begins along each axis.
const MIDDLE: usize = 15;

/// Row `48 * x + z` runs along y. A step along z wraps into the next x, too far out to reach the middle.
type Grid = [u64; SIDE * SIDE];

/// The four bits of each voxel's level.
pub(super) type Levels = [Rows; 4];

pub(super) struct Medium<'a> {
    sections: &'a Neighbourhood<'a>,
    blocks: &'a BlockTable,
    open: Grid,
    /// For each axis, the voxels that light may pass between and the next. Only where blocks are partly sealed.
    gaps: Option<Box<[Grid; 3]>>,
}

impl<'a> Medium<'a> {
    #[inline(always)]
    pub fn new(sections: &'a Neighbourhood<'a>, blocks: &'a BlockTable) -> Self {
        let mut medium = Self { sections, blocks, open: [0; SIDE * SIDE], gaps: None };
        add_voxels(&mut medium.open, sections, |id| !blocks.is_opaque(id));
        if sections.any_bits(|id| blocks.traits(id).is_partly_sealed().into()) != 0 {
            medium.gaps = Some(gaps(sections, blocks));
        }
        medium
    }

    pub fn has_walls(&self) -> bool {
        self.gaps.is_some()
    }

    /// `bottom` is the y of the middle section's corner.
    #[inline(always)]
    pub fn sky_light(&self, skies: &[&SkyHeights; 9], bottom: i32) -> Levels {
        let mut lit = [0; SIDE * SIDE];
        for (index, rows) in lit.as_chunks_mut::<16>().0.iter_mut().enumerate() {
            let (x, column_z) = (index / 3, index % 3);
            let sky = skies[x / 16 * 3 + column_z];
            for (z, row) in rows.iter_mut().enumerate() {
                let shaded = (sky.at(x % 16 * 16 + z) - (bottom - EDGE)).clamp(0, SIDE as i32);
                *row = (u64::MAX << shaded) & (u64::MAX >> 16);
            }
        }
        self.spread(&mut lit, BRIGHTEST, 0)
    }

    /// Bit `n` of `emissions` is set if some block around emits level `n`.
    #[inline(always)]
    pub fn block_light(&self, emissions: u16) -> Levels {
        self.spread(&mut [0; SIDE * SIDE], emissions.ilog2() as u8, emissions)
    }

    #[inline(always)]
    fn spread(&self, lit: &mut Grid, brightest: u8, emissions: u16) -> Levels {
        let (mut levels, mut known, open) = ([NO_ROWS; 4], NO_ROWS, middle(&self.open));
        let mut spare = [0; SIDE * SIDE];
        let (mut spare, mut lit) = (&mut spare, &mut *lit);
        for level in (1..=brightest).rev() {
            let grew = level == brightest || self.step(lit, spare, level);
            if level < brightest {
                std::mem::swap(&mut lit, &mut spare);
            }
            if emissions >> level & 1 == 1 {
                add_voxels(lit, self.sections, |id| self.blocks.traits(id).light_emission == level);
            }
            let reached = middle(lit);
            for (_, plane) in levels.iter_mut().enumerate().filter(|(bit, _)| level >> bit & 1 == 1) {
                (0..plane.len()).for_each(|row| plane[row] |= reached[row] & !known[row]);
            }
            known = reached;
            let is_all_lit = open.iter().zip(&known).fold(0, |dark, (open, known)| dark | open & !known) == 0;
            if (is_all_lit || !grew) && emissions.trailing_zeros() > level.into() {
                break;
            }
        }
        levels
    }

    /// Lets the light go one voxel further, wherever it could still reach the middle. Returns whether it did.
    #[inline(always)]
    fn step(&self, lit: &Grid, next: &mut Grid, level: u8) -> bool {
        let margin = usize::from(level) - 1;
        let (from, count) = ((MIDDLE - margin) * SIDE, (PADDED_SIDE + 2 * margin) * SIDE);
        fn rows(grid: &Grid, from: usize, count: usize) -> &[u64] {
            &grid[from..from + count]
        }
        let (own, open, next) =
            (rows(lit, from, count), rows(&self.open, from, count), &mut next[from..from + count]);
        let (west, east) = (rows(lit, from - SIDE, count), rows(lit, from + SIDE, count));
        let (north, south) = (rows(lit, from - 1, count), rows(lit, from + 1, count));
        let mut grown = 0;
        if let Some([x, y, z]) = self.gaps.as_deref() {
            let (to_west, to_east, upwards) =
                (rows(x, from - SIDE, count), rows(x, from, count), rows(y, from, count));
            let (to_north, to_south) = (rows(z, from - 1, count), rows(z, from, count));
            for at in 0..count {
                let along_x = west[at] & to_west[at] | east[at] & to_east[at];
                let along_y = (own[at] & upwards[at]) << 1 | own[at] >> 1 & upwards[at];
                let along_z = north[at] & to_north[at] | south[at] & to_south[at];
                next[at] = own[at] | (along_x | along_y | along_z) & open[at];
                grown |= next[at] ^ own[at];
            }
        } else {
            for at in 0..count {
                let beside = west[at] | east[at] | north[at] | south[at] | own[at] << 1 | own[at] >> 1;
                next[at] = own[at] | beside & open[at];
                grown |= next[at] ^ own[at];
            }
        }
        grown != 0
    }
}

#[inline(always)]
fn add_voxels(grid: &mut Grid, sections: &Neighbourhood, test: impl Fn(BlockId) -> bool + Copy) {
    for (x, z) in (0..3).flat_map(|x| (0..3).map(move |z| (x, z))) {
        let stack = [-1, 0, 1].map(|y| sections.at(IVec3::new(x as i32 - 1, y, z as i32 - 1)));
        if !stack.iter().any(|section| section.ids().iter().any(|&id| test(id))) {
            continue;
        }
        let (low, level, high) =
            (stack[0].mask_where(test), stack[1].mask_where(test), stack[2].mask_where(test));
        for slice in 0..16 {
            let rows = &mut grid[(16 * x + slice) * SIDE + 16 * z..][..16];
            let (low, level, high) = (&low.slices()[slice], &level.slices()[slice], &high.slices()[slice]);
            for at in 0..16 {
                rows[at] |= u64::from(low[at]) | u64::from(level[at]) << 16 | u64::from(high[at]) << 32;
            }
        }
    }
}

#[inline(always)]
fn gaps(sections: &Neighbourhood, blocks: &BlockTable) -> Box<[Grid; 3]> {
    let mut gaps: Box<[Grid; 3]> = bytemuck::zeroed_box();
    for (gap, towards) in gaps.iter_mut().zip([Face::East, Face::Up, Face::South]) {
        let sealing = |face: Face| {
            move |id: BlockId| blocks.traits(id).is_partly_sealed() && blocks.traits(id).seals(face)
        };
        add_voxels(gap, sections, sealing(towards.opposite()));
        match towards {
            Face::Up => gap.iter_mut().for_each(|row| *row >>= 1),
            Face::East => gap.copy_within(SIDE.., 0),
            _ => gap.copy_within(1.., 0),
        }
        add_voxels(gap, sections, sealing(towards));
        gap.iter_mut().for_each(|row| *row = !*row);
    }
    gaps
}

#[inline(always)]
fn middle(grid: &Grid) -> Rows {
    let mut rows = NO_ROWS;
    for (x, slice) in rows.as_chunks_mut::<PADDED_SIDE>().0.iter_mut().enumerate() {
        let source = &grid[(MIDDLE + x) * SIDE + MIDDLE..][..PADDED_SIDE];
        slice.iter_mut().zip(source).for_each(|(row, bits)| *row = (bits >> MIDDLE) as u32 & WHOLE_ROW);
    }
    rows
}
