//! A section with the 26 around it.

use glam::IVec3;

use crate::{BlockId, Cell, Mask, Section, VoxelPos};

pub struct Neighbourhood<'a>([[[&'a Section; 3]; 3]; 3]);

impl<'a> Neighbourhood<'a> {
    /// `section` is asked for each offset from -1 to 1.
    #[inline]
    pub fn new(section: impl Fn(IVec3) -> &'a Section) -> Self {
        Self([-1, 0, 1].map(|x| [-1, 0, 1].map(|y| [-1, 0, 1].map(|z| section(IVec3::new(x, y, z))))))
    }

    #[inline(always)]
    pub fn at(&self, offset: IVec3) -> &'a Section {
        self.0[(offset.x + 1) as usize][(offset.y + 1) as usize][(offset.z + 1) as usize]
    }

    /// `local` counts from the middle section's corner.
    #[inline]
    pub fn voxel(&self, local: IVec3) -> BlockId {
        self.at(local >> 4).get(Cell::of(VoxelPos(local)))
    }

    /// The union of `bits` over every id in them.
    #[inline(always)]
    pub fn any_bits(&self, bits: impl Fn(BlockId) -> u16) -> u16 {
        let mut any = 0;
        for section in self.0.as_flattened().as_flattened() {
            section.ids().iter().for_each(|&id| any |= bits(id));
        }
        any
    }
}

/// One bit for each voxel of a section, and of one voxel beyond it.
pub struct Padded {
    /// As `[dy][x][z]`: rows that are already shifted by -1, 0 and 1 in y.
    rows: [[[u16; 18]; 18]; 3],
}

impl Padded {
    #[inline(always)]
    pub fn gather(sections: &Neighbourhood, test: impl Fn(BlockId) -> bool + Copy) -> Self {
        let mut rows = [[[0; 18]; 18]; 3];
        for (y, rows) in (-1..).zip(&mut rows) {
            copy_slices::<1>(sections, test, [-1, y], 15, &mut rows[..1]);
            copy_slices::<16>(sections, test, [0, y], 0, &mut rows[1..17]);
            copy_slices::<1>(sections, test, [1, y], 0, &mut rows[17..]);
        }
        let [below, level, above] = rows.each_mut().map(|rows| rows.as_flattened_mut());
        for ((below, level), above) in below.iter_mut().zip(&*level).zip(above) {
            (*below, *above) = ((level << 1) | (*below >> 15), (level >> 1) | (*above << 15));
        }
        Self { rows }
    }

    /// Row `18 * x + z` holds 18 voxels along y. All three count from 1 before the section.
    #[inline(always)]
    pub fn rows(&self) -> [u32; 18 * 18] {
        let [below, _, above] = self.rows.each_ref().map(|rows| rows.as_flattened());
        std::array::from_fn(|row| u32::from(below[row]) | u32::from(above[row]) << 2)
    }

    /// `local` counts from the section's corner.
    #[inline]
    pub fn get(&self, local: IVec3) -> bool {
        let (x, z) = ((local.x + 1) as usize, (local.z + 1) as usize);
        (u32::from(self.rows[0][x][z]) | u32::from(self.rows[2][x][z]) << 2) >> (local.y + 1) & 1 == 1
    }

    /// For each voxel, the bit of the one at `offset` from it.
    #[inline(always)]
    pub fn at(&self, offset: IVec3) -> Mask {
        let [x, y, z] = (offset + 1).to_array().map(|at| at as usize);
        let mut mask = Mask::EMPTY;
        for (slice, rows) in mask.slices_mut().iter_mut().zip(&self.rows[y][x..x + 16]) {
            slice.copy_from_slice(&rows[z..z + 16]);
        }
        mask
    }
}

/// Fills `N` padded slices from the three sections at this x and y.
#[inline(always)]
fn copy_slices<const N: usize>(
    sections: &Neighbourhood,
    test: impl Fn(BlockId) -> bool + Copy,
    [x, y]: [i32; 2],
    first: usize,
    padded: &mut [[u16; 18]],
) {
    for z in -1..=1 {
        let slices = sections.at(IVec3::new(x, y, z)).slices_where::<N>(first, test);
        for (padded, rows) in padded.iter_mut().zip(&slices) {
            match z {
                -1 => padded[0] = rows[15],
                0 => padded[1..17].copy_from_slice(rows),
                _ => padded[17] = rows[0],
            }
        }
    }
}
