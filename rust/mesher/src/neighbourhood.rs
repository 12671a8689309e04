//! A section with the 26 around it.

use glam::IVec3;
use strata_voxel::{BlockTable, Mask, Section};

pub struct Neighbourhood<'a>([[[&'a Section; 3]; 3]; 3]);

impl<'a> Neighbourhood<'a> {
    /// `section` is asked for each offset from -1 to 1.
    #[inline]
    pub fn new(section: impl Fn(IVec3) -> &'a Section) -> Self {
        Self([-1, 0, 1].map(|x| [-1, 0, 1].map(|y| [-1, 0, 1].map(|z| section(IVec3::new(x, y, z))))))
    }

    #[inline(always)]
    pub(crate) fn at(&self, offset: IVec3) -> &'a Section {
        self.0[(offset.x + 1) as usize][(offset.y + 1) as usize][(offset.z + 1) as usize]
    }
}

/// Which voxels are opaque, in a section and one voxel beyond it.
pub(crate) struct Opaque {
    /// As `[dy][x][z]`: rows that are already shifted by -1, 0 and 1 in y.
    rows: [[[u16; 18]; 18]; 3],
}

impl Opaque {
    #[inline(always)]
    pub fn gather(sections: &Neighbourhood, blocks: &BlockTable) -> Self {
        let mut rows = [[[0; 18]; 18]; 3];
        for (y, rows) in (-1..).zip(&mut rows) {
            copy_slices::<1>(sections, blocks, [-1, y], 15, &mut rows[..1]);
            copy_slices::<16>(sections, blocks, [0, y], 0, &mut rows[1..17]);
            copy_slices::<1>(sections, blocks, [1, y], 0, &mut rows[17..]);
        }
        let [below, level, above] = rows.each_mut().map(|rows| rows.as_flattened_mut());
        for ((below, level), above) in below.iter_mut().zip(&*level).zip(above) {
            (*below, *above) = ((level << 1) | (*below >> 15), (level >> 1) | (*above << 15));
        }
        Self { rows }
    }

    /// For each voxel, whether the one at `offset` from it is opaque.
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
    blocks: &BlockTable,
    [x, y]: [i32; 2],
    first: usize,
    padded: &mut [[u16; 18]],
) {
    for z in -1..=1 {
        let slices = sections.at(IVec3::new(x, y, z)).slices_where::<N>(first, |id| blocks.is_opaque(id));
        for (padded, rows) in padded.iter_mut().zip(&slices) {
            match z {
                -1 => padded[0] = rows[15],
                0 => padded[1..17].copy_from_slice(rows),
                _ => padded[17] = rows[0],
            }
        }
    }
}
