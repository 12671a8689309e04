//! One square of the pyramid. Heights count from the volume's floor.

use strata_voxel::BlockId;

use crate::Texel;

pub(crate) const HEIGHT: i32 = (1 << 15) - 1;
/// Stands where a coarse cell has its thickness and its gap.
const HAS_DETAIL: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Paint {
    Block(BlockId),
    /// In 5, 6 and 5 bits of sRGB.
    Color(u16),
}

/// The air under something that floats or overhangs.
pub(crate) struct Gap {
    pub ceiling: i32,
    pub ground: i32,
    pub ground_block: BlockId,
}

/// Orders by height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Cell(pub Texel);

impl Cell {
    pub fn coarse(top: i32, paint: Paint, gap: Option<Gap>) -> Self {
        let (paint, is_color) = match paint {
            Paint::Block(block) => (block, 0),
            Paint::Color(color) => (color, 1),
        };
        // The roots keep small depths exact, and still reach a thousand voxels.
        let root = |depth: i32| (64 * depth.max(1)).isqrt().min(254) as u16;
        let (depths, ground_block) = gap.map_or((0, 0), |gap| {
            (root(top - gap.ceiling) | root(gap.ceiling - gap.ground) << 8, gap.ground_block)
        });
        Self([(top as u16) << 1 | is_color, paint, depths, ground_block])
    }

    /// Its `bricks` lie at `address`, from the top down.
    pub fn stack(top: i32, address: usize, bricks: usize) -> Self {
        Self([(top as u16) << 1, address as u16, HAS_DETAIL, (address >> 16 | bricks << 6) as u16])
    }

    /// Over finer cells, of which this is the highest.
    pub fn parent(self) -> Self {
        if self.top() == 0 { Self::default() } else { Self([self.0[0], self.0[1], HAS_DETAIL, 0]) }
    }

    /// What a parent is until it has been sampled for itself.
    pub fn without_children(self) -> Self {
        Self([self.0[0], self.0[1], 0, 0])
    }

    pub fn top(self) -> i32 {
        (self.0[0] >> 1).into()
    }
}
