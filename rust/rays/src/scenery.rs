//! What the volume is made from.

use strata_mesher::Quad;
use strata_voxel::{BlockTable, ColumnPos, VoxelBox, VoxelPos};

#[derive(Clone, Copy)]
pub struct QuadPage<'a> {
    /// The quads count from here.
    pub corner: VoxelPos,
    /// By which a shader finds the first quad. The others follow it.
    pub address: u32,
    pub quads: &'a [Quad],
}

/// The terrain as it is drawn now.
pub trait Scenery {
    fn blocks(&self) -> &BlockTable;

    fn pages_of(&self, column: ColumnPos) -> impl Iterator<Item = QuadPage<'_>>;

    /// At least those of the horizon that lie in `area`.
    fn far_pages_in(&self, area: VoxelBox) -> impl Iterator<Item = QuadPage<'_>>;
}
