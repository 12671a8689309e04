//! Quarter turns and mirroring that keep a thing upright.

use glam::IVec3;

use crate::{BlockId, BlockTable, Mask, ROWS, VoxelBox, VoxelPos};

/// Mirrors x, and then turns about y, counter-clockwise from above. Voxel zero stays where it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    quarters: u8,
    is_mirrored: bool,
}

impl Turn {
    pub const NONE: Self = Self::new(0, false);

    pub const fn new(quarters: i64, is_mirrored: bool) -> Self {
        Self { quarters: quarters.rem_euclid(4) as u8, is_mirrored }
    }

    pub fn inverse(self) -> Self {
        if self.is_mirrored { self } else { Self::new(-i64::from(self.quarters), false) }
    }

    #[inline]
    pub const fn offset(self, IVec3 { x, y, z }: IVec3) -> IVec3 {
        let x = if self.is_mirrored { -x } else { x };
        match self.quarters {
            0 => IVec3::new(x, y, z),
            1 => IVec3::new(z, y, -x),
            2 => IVec3::new(-x, y, -z),
            _ => IVec3::new(-z, y, x),
        }
    }

    pub fn area(self, area: VoxelBox) -> VoxelBox {
        if area.is_empty() {
            return VoxelBox::default();
        }
        VoxelBox::spanning(VoxelPos(self.offset(area.min)), VoxelPos(self.offset(area.max - 1)))
    }

    /// About the middle of the section. Vertical rows only change places.
    pub fn mask(self, mask: &Mask) -> Mask {
        if self == Self::NONE {
            return *mask;
        }
        let sources = &ROW_SOURCES[usize::from(self.is_mirrored)][usize::from(self.quarters)];
        Mask::from_rows(|row| mask.0[usize::from(sources[row])])
    }

    pub fn block(self, id: BlockId, blocks: &BlockTable) -> BlockId {
        let id = if self.is_mirrored { blocks.mirror_id(id) } else { id };
        if self.quarters == 0 { id } else { blocks.rotate_id(id, self.quarters.into()) }
    }
}

/// The row that each turn brings to each place.
static ROW_SOURCES: [[[u8; ROWS]; 4]; 2] = {
    let (mut sources, mut index) = ([[[0; ROWS]; 4]; 2], 0);
    while index < 8 * ROWS {
        let (mirrored, quarters, row) = (index / ROWS / 4, index / ROWS % 4, (index % ROWS) as i32);
        // Doubled, so that the middle is a whole number.
        let from_middle = IVec3::new(row / 16 * 2 - 15, 0, row % 16 * 2 - 15);
        let to = Turn::new(quarters as i64, mirrored == 1).offset(from_middle);
        sources[mirrored][quarters][((to.x + 15) / 2 * 16 + (to.z + 15) / 2) as usize] = row as u8;
        index += 1;
    }
    sources
};
