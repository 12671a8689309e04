//! States, orientations and the boxes that rays hit.

use glam::{DVec3, IVec3, Vec3};
use strata_voxel::*;

fn table() -> BlockTable {
    let facing = BlockState::new("facing", &["north", "east", "south", "west", "up", "down"]);
    let states = vec![facing, BlockState::new("half", &["bottom", "top"])];
    let log = BlockType { states: vec![BlockState::new("axis", &["y", "x", "z"])], ..BlockType::new("log") };
    BlockTable::new([BlockType { shape: BlockShape::stairs(), states, ..BlockType::new("stairs") }, log])
        .unwrap()
}

fn id(blocks: &BlockTable, name: &str, states: &[(&str, &str)]) -> BlockId {
    blocks
        .id(name, &states.iter().map(|&(state, value)| (state.into(), value.into())).collect::<Vec<_>>())
        .unwrap()
}

#[test]
fn stairs_are_sealed_where_they_face_and_on_the_side_of_their_half() {
    let blocks = table();
    for (facing, back) in
        [("north", Face::North), ("east", Face::East), ("south", Face::South), ("west", Face::West)]
    {
        for (half, floor) in [("bottom", Face::Down), ("top", Face::Up)] {
            let stairs = id(&blocks, "stairs", &[("facing", facing), ("half", half)]);
            assert_eq!(
                blocks.traits(stairs).sealed_sides,
                1 << back as u8 | 1 << floor as u8,
                "{facing} {half}"
            );
        }
    }
    assert!(blocks.traits(id(&blocks, "stairs", &[("facing", "up")])).seals(Face::Up));
    assert!(blocks.traits(id(&blocks, "stairs", &[("facing", "down")])).seals(Face::Down));
}

#[test]
fn every_quad_winds_clockwise_around_its_normal() {
    for quad in table().models().flat_map(|model| &model.quads) {
        assert_eq!(quad.polygon.normal(), Vec3::from(quad.polygon.vertices[0].normal));
        assert_eq!(quad.polygon.normal(), quad.face.normal().as_vec3());
    }
}

#[test]
fn a_turned_id_has_the_turned_boxes() {
    let blocks = table();
    for stairs in (1..=4).chain(7..=10) {
        // A positive quarter turn about y takes x to -z.
        let turned = |part: &BlockBox| {
            BlockBox::new(
                [part.min.z, part.min.y, 1.0 - part.max.x],
                [part.max.z, part.max.y, 1.0 - part.min.x],
            )
        };
        assert_eq!(
            blocks.boxes(blocks.rotate_id(stairs, 1)),
            blocks.boxes(stairs).iter().map(turned).collect::<Vec<_>>()
        );
        assert_eq!(blocks.rotate_id(stairs, -1), blocks.rotate_id(stairs, 3));
    }
    let [y, x, z] = ["y", "x", "z"].map(|axis| id(&blocks, "log", &[("axis", axis)]));
    assert_eq!([y, x, z].map(|log| blocks.rotate_id(log, 1)), [y, z, x]);
    assert_eq!(blocks.orientation(x).source_of(Face::East).0, Face::Up);
    assert_eq!(blocks.orientation(x).source_of(Face::South), (Face::South, 1));
}

#[test]
fn a_ray_hits_the_boxes_of_a_block_and_passes_the_rest_of_its_voxel() {
    let (blocks, mut buffer) = (table(), Buffer::new(IVec3::splat(4)).unwrap());
    buffer.fill(&Shape::voxel(VoxelPos::new(1, 1, 1)), 1);
    let cast = |origin: [f64; 3], direction: DVec3, max_distance| {
        let hit = Ray { origin: origin.into(), direction, max_distance }.cast_at_blocks(&buffer, &blocks, 1);
        hit.map(|hit| (hit.distance, hit.normal))
    };
    assert_eq!(cast([1.5, 3.0, 1.75], DVec3::NEG_Y, 9.0), Some((1.5, IVec3::Y)));
    assert_eq!(cast([1.5, 3.0, 1.75], DVec3::NEG_Y, 1.25), None);
    assert_eq!(cast([1.5, 3.0, 1.25], DVec3::NEG_Y, 9.0), Some((1.0, IVec3::Y)));
    assert_eq!(cast([1.5, 1.75, 3.0], DVec3::NEG_Z, 9.0), Some((1.5, IVec3::Z)));
    assert_eq!(cast([0.0, 1.75, 1.75], DVec3::X, 9.0), None);
    assert_eq!(cast([1.5, 1.25, 1.25], DVec3::X, 9.0), Some((0.0, IVec3::ZERO)));
}
