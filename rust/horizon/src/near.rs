//! The columns that are drawn for real, which far terrain makes way for.

use glam::{IVec2, IVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use strata_mesher::{FarFace, Quad};
use strata_voxel::{AIR, BlockTable, Column, ColumnPos, EDGE, Face, VoxelBox};

use crate::Tile;

/// Columns are kept in squares of 8 x 8, so that a large tile finds its own quickly.
const SQUARE_SHIFT: i32 = 3;

/// The y of the ground along each of a column's [`Face::SIDES`].
#[derive(Clone, Debug)]
pub struct Rim(Box<[[i32; 16]; 4]>);

impl Rim {
    pub fn of(column: &Column, blocks: &BlockTable) -> Self {
        let ground = column.ground_heights(blocks);
        let side = |first: usize, stride: usize| std::array::from_fn(|index| ground[first + index * stride]);
        Self(Box::new([side(0, 1), side(240, 1), side(0, 16), side(15, 16)]))
    }
}

#[derive(Default)]
pub struct NearColumns {
    rims: FxHashMap<ColumnPos, Rim>,
    /// Bit `8 * x + z` for each column.
    squares: FxHashMap<ColumnPos, u64>,
}

fn square_and_bit(pos: ColumnPos) -> (ColumnPos, u64) {
    (ColumnPos::new(pos.x >> SQUARE_SHIFT, pos.z >> SQUARE_SHIFT), 1 << ((pos.x & 7) * 8 + (pos.z & 7)))
}

impl NearColumns {
    pub fn set(&mut self, pos: ColumnPos, rim: Option<Rim>) {
        let (square, bit) = square_and_bit(pos);
        let bits = self.squares.remove(&square).unwrap_or(0) & !bit | if rim.is_some() { bit } else { 0 };
        self.squares.extend((bits != 0).then_some((square, bits)));
        self.rims.remove(&pos);
        self.rims.extend(rim.map(|rim| (pos, rim)));
    }

    #[inline]
    pub fn contains(&self, pos: ColumnPos) -> bool {
        let (square, bit) = square_and_bit(pos);
        self.squares.get(&square).is_some_and(|bits| bits & bit != 0)
    }

    /// Around all of them that lie in `area`, with room to spare.
    pub(crate) fn bounds_within(&self, area: VoxelBox) -> Option<VoxelBox> {
        let part_of = |square: &ColumnPos| {
            let corner = IVec3::new(square.x, 0, square.z) * (EDGE << SQUARE_SHIFT);
            VoxelBox {
                min: corner.with_y(area.min.y),
                max: (corner + (EDGE << SQUARE_SHIFT)).with_y(area.max.y),
            }
            .intersection(area)
        };
        self.squares.keys().map(part_of).filter(|part| !part.is_empty()).reduce(VoxelBox::union)
    }

    /// A real column has no faces against the ground beside it. Where that ground is far terrain, which may be lower,
    /// these close it.
    pub(crate) fn add_outer_walls(&self, tile: &Tile, within: Option<VoxelBox>, quads: &mut Vec<Quad>) {
        let columns = within.into_iter().flat_map(VoxelBox::columns);
        for (pos, rim) in columns.filter_map(|pos| Some((pos, self.rims.get(&pos)?))) {
            let local = pos.section(0).corner().0.xz() - tile.id.corner();
            let spans = tile.cells[tile.cell_index(local)].0;
            let block = spans.iter().find(|span| !span.is_empty()).map_or(AIR, |span| span.block);
            for (face, heights) in Face::SIDES.into_iter().zip(rim.0.iter()) {
                let beside = pos.offset(face.normal().x, face.normal().z);
                if self.contains(beside) || !tile.bounds.touches_column(beside) {
                    continue;
                }
                let mut start = local + face.normal().xz().max(IVec2::ZERO) * EDGE;
                for run in heights.chunk_by(|a, b| a == b) {
                    let size = [tile.height_of(run[0]).into(), run.len() as i32];
                    let wall = FarFace { corner: IVec3::new(start.x, 0, start.y), face, size, block };
                    quads.extend((size[0] > 0).then(|| Quad::from(wall)));
                    start += face.normal().zx().abs() * size[1];
                }
            }
        }
    }
}
