//! Where a player can be put.

use glam::IVec3;
use strata_voxel::{BlockId, BlockTable, Cell, EDGE, Face, ReadVoxels, Snapshot, VoxelPos};

/// In voxels.
const HEAD_ROOM: i32 = 2;

/// The safe voxels that lie just above the surface of the land.
pub fn safe_spots<'a>(voxels: &'a Snapshot, blocks: &'a BlockTable) -> impl Iterator<Item = VoxelPos> {
    let above_ground = voxels.0.iter().flat_map(|(&pos, column)| {
        (0..=u8::MAX).zip(column.surface(blocks)).map(move |(row, surface)| {
            VoxelPos((pos.section(0).corner().0 + Cell { row, y: 0 }.offset()).with_y(surface.ground))
        })
    });
    above_ground.filter(|&feet| is_safe_spot(voxels, blocks, feet))
}

/// On solid ground that is no tree, dry, with head room, and not beside lava.
pub fn is_safe_spot(voxels: &impl ReadVoxels, blocks: &BlockTable, feet: VoxelPos) -> bool {
    let holds = |offset: IVec3, test: &dyn Fn(BlockId) -> bool| {
        voxels.voxel(VoxelPos(feet.0 + offset)).is_some_and(test)
    };
    let is_floor = |id| blocks.is_ground(id) && blocks.type_of(id).has_collider;
    let is_open = |id| {
        let block = blocks.type_of(id);
        !block.has_collider && !block.is_water && blocks.liquid(id).is_none()
    };
    let burns = |id| blocks.liquid(id).is_some() && !blocks.type_of(id).is_water;
    let is_beside_lava = |y| Face::SIDES.iter().any(|side| holds(side.normal().with_y(y), &burns));
    holds(IVec3::NEG_Y, &is_floor)
        && (0..HEAD_ROOM).all(|y| holds(IVec3::Y * y, &is_open))
        && !(-1..HEAD_ROOM).any(is_beside_lava)
}

/// The height of the first floor with head room at or below the voxel, or above it if the voxel is buried.
pub fn ground_under(voxels: &Snapshot, blocks: &BlockTable, voxel: VoxelPos) -> Option<f64> {
    let heights = voxels.0.get(&voxel.column())?.heights();
    let top_of = |y: i32| {
        let id = voxels.voxel(VoxelPos(voxel.0.with_y(y))).filter(|&id| blocks.type_of(id).has_collider)?;
        blocks.boxes(id).iter().map(|part| f64::from(part.max.y) + f64::from(y)).reduce(f64::max)
    };
    let floor =
        (heights.start * EDGE..=voxel.0.y.min(heights.end * EDGE)).rev().find(|&y| top_of(y).is_some())?;
    (floor..heights.end * EDGE)
        .filter(|y| (1..=HEAD_ROOM).all(|above| top_of(y + above).is_none()))
        .find_map(top_of)
}
