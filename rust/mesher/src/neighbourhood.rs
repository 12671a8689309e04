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
            // The first row that is taken, where it goes, and how many follow it.
            const PARTS: [(usize, usize, usize); 3] = [(15, 0, 1), (0, 1, 16), (0, 17, 1)];
            for (x, (from_x, to_x, count_x)) in (-1..).zip(PARTS) {
                let mut copy = |z, (from_z, to_z, count_z): (usize, usize, usize)| {
                    let section = sections.at(IVec3::new(x, y, z));
                    let targets = rows[to_x..][..count_x].iter_mut().map(|rows| &mut rows[to_z..][..count_z]);
                    match *section.ids() {
                        [only] if blocks.is_opaque(only) => targets.for_each(|rows| rows.fill(u16::MAX)),
                        [_] => {}
                        _ => {
                            let mask = section.mask_where(|id| blocks.is_opaque(id));
                            for (rows, source) in targets.zip(&mask.slices()[from_x..]) {
                                rows.copy_from_slice(&source[from_z..][..count_z]);
                            }
                        }
                    }
                };
                copy(-1, PARTS[0]);
                copy(0, PARTS[1]);
                copy(1, PARTS[2]);
            }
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
