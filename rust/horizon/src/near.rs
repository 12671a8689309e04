//! The columns that are drawn for real, which far terrain makes way for.

use glam::{IVec2, IVec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use strata_mesher::{FarFace, Quad};
use strata_voxel::{AIR, BlockTable, Column, ColumnPos, ColumnSet, EDGE, Face, VoxelBox};

use crate::Tile;

/// In voxels.
const SQUARE_SIDE: i32 = ColumnSet::SIDE * EDGE;

/// The y of the ground along each of a column's [`Face::SIDES`].
#[derive(Clone, Debug, PartialEq)]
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
    /// The same columns in squares, so that a large tile finds its own quickly.
    columns: ColumnSet,
}

impl NearColumns {
    /// Returns whether that changes anything.
    pub fn set(&mut self, pos: ColumnPos, rim: Option<Rim>) -> bool {
        let is_new = self.rims.get(&pos) != rim.as_ref();
        if let Some(rim) = rim {
            self.columns.insert(pos);
            self.rims.insert(pos, rim);
        } else {
            self.columns.remove(pos);
            self.rims.remove(&pos);
        }
        is_new
    }

    #[inline]
    pub fn contains(&self, pos: ColumnPos) -> bool {
        self.columns.contains(pos)
    }

    /// Around all of them that lie in `area`, with room to spare.
    pub(crate) fn bounds_within(&self, area: VoxelBox) -> Option<VoxelBox> {
        let part_of = |(square, _): (ColumnPos, u64)| {
            let corner = IVec3::new(square.x, 0, square.z) * SQUARE_SIDE;
            VoxelBox { min: corner.with_y(area.min.y), max: (corner + SQUARE_SIDE).with_y(area.max.y) }
                .intersection(area)
        };
        self.columns.squares().map(part_of).filter(|part| !part.is_empty()).reduce(VoxelBox::union)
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
