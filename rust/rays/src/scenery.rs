//! What the volume is made from.

use strata_mesher::{Quad, QuadParts};
use strata_voxel::{BlockTable, ColumnPos, VoxelBox, VoxelPos};

#[derive(Clone, Copy)]
pub struct QuadPage<'a> {
    /// The quads count from here.
    pub corner: VoxelPos,
    /// By which a shader finds the first quad. The others follow it.
    pub address: u32,
    pub quads: &'a [Quad],
}

impl QuadPage<'_> {
    /// Each with its address. Those of an earlier library, which are about to go, may have blocks that no longer exist.
    pub(crate) fn near_quads(self, blocks: &BlockTable) -> impl Iterator<Item = (u32, QuadParts)> {
        let quads = (self.address..).zip(self.quads.iter().map(|&quad| QuadParts::from(quad)));
        quads.filter(|(_, quad)| usize::from(quad.block) < blocks.id_count())
    }
}

/// The terrain as it is drawn now.
pub trait Scenery {
    fn blocks(&self) -> &BlockTable;

    fn pages_of(&self, column: ColumnPos) -> impl Iterator<Item = QuadPage<'_>>;

    /// At least those of the horizon that lie in `area`.
    fn far_pages_in(&self, area: VoxelBox) -> impl Iterator<Item = QuadPage<'_>>;
}
