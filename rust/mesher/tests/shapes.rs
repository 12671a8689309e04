//! Models and liquids: what is culled, where surfaces lie, and what collides.

use std::collections::HashMap;

use fastrand::Rng;
use glam::{IVec3, Vec3};
use strata_mesher::*;
use strata_voxel::*;

const STONE: BlockId = 1;
const SLAB: BlockId = 2;
const TOP_SLAB: BlockId = 3;
const PLANT: BlockId = 4;
const WATER: BlockId = 5;

fn blocks() -> BlockTable {
    let states = vec![BlockState::new("half", &["bottom", "top"])];
    BlockTable::new([
        BlockType::new("stone"),
        BlockType { shape: BlockShape::slab(), states, ..BlockType::new("slab") },
        BlockType {
            shape: BlockShape::Plant,
            opacity: Opacity::Cutout,
            has_collider: false,
            ..BlockType::new("plant")
        },
        BlockType { is_water: true, ..BlockType::liquid("water", Liquid::default()) },
    ])
    .unwrap()
}

/// Positions count from the corner of the middle one of 3 x 3 x 3 sections.
fn buffer_of(voxels: impl IntoIterator<Item = ([i32; 3], BlockId)>) -> Buffer {
    let mut buffer = Buffer::new(IVec3::splat(48)).unwrap();
    voxels.into_iter().for_each(|(at, id)| buffer.fill(&Shape::voxel(VoxelPos(IVec3::from(at) + 16)), id));
    buffer
}

fn quads_of(buffer: &Buffer) -> Vec<QuadParts> {
    let sections = Neighbourhood::new(|offset| buffer.section(SectionPos(offset + 1)).unwrap());
    let mesh = mesh_section(&sections, &Light::DAYLIGHT, &blocks());
    mesh.0.into_iter().flat_map(|(_, quads)| quads).map(QuadParts::from).collect()
}

#[test]
fn a_face_is_culled_only_where_its_neighbour_covers_all_of_it() {
    // The first block, what lies against it and on which side, and whether that side of the first still shows.
    for (own, other, face, shows) in [
        (SLAB, SLAB, Face::East, false),
        (SLAB, TOP_SLAB, Face::East, true),
        (SLAB, STONE, Face::East, false),
        (SLAB, STONE, Face::Up, true),
        (SLAB, TOP_SLAB, Face::Down, false),
        (SLAB, WATER, Face::East, true),
        (STONE, SLAB, Face::East, true),
        (STONE, SLAB, Face::Up, false),
        (STONE, TOP_SLAB, Face::Up, true),
        (STONE, PLANT, Face::Up, true),
        (WATER, WATER + 4, Face::East, false),
        (WATER, STONE, Face::East, false),
        (WATER, STONE, Face::Up, true),
    ] {
        // Within the section, and across its border.
        for at in [
            IVec3::splat(7),
            IVec3::splat(7) + face.normal().max(IVec3::ZERO) * 8 + face.normal().min(IVec3::ZERO) * 7,
        ] {
            let quads = quads_of(&buffer_of([(at.into(), own), ((at + face.normal()).into(), other)]));
            let is_shown = quads.iter().any(|quad| quad.cell.offset() == at && quad.face == face);
            assert_eq!(is_shown, shows, "{own} against {other} on {face:?} at {at}");
        }
    }
}

#[test]
fn a_still_sea_is_one_quad_a_section_just_below_the_top_of_its_voxels() {
    let mut buffer = buffer_of([]);
    buffer.fill(&Shape::Box(VoxelBox { min: IVec3::ZERO, max: IVec3::new(48, 20, 48) }), WATER);
    let [surface] = quads_of(&buffer)[..] else { panic!("not one quad") };
    assert_eq!((surface.extent, surface.corners.map(Corner::lowering)), (Extent::Faces([16, 16]), [2; 4]));
}

#[test]
fn the_faces_of_a_liquid_meet_at_every_corner_and_slope_with_its_level() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let voxels =
            VoxelBox { min: IVec3::new(-1, 3, -1), max: IVec3::new(17, 5, 17) }.voxels().map(|pos| {
                let id = [WATER, WATER, WATER, WATER + rng.u16(0..9), AIR, STONE]
                    [rng.usize(0..3 + seed as usize % 4)];
                (pos.0.into(), if pos.0.y == 4 && rng.u8(0..12) > 0 { AIR } else { id })
            });
        let mut lowerings = HashMap::new();
        for quad in quads_of(&buffer_of(voxels)).into_iter().filter(|quad| quad.block >= WATER) {
            let (Extent::Faces(size), [u, v]) = (quad.extent, QuadParts::axes(quad.face).map(Face::normal))
            else {
                panic!()
            };
            let (first, [width, length]) =
                (quad.cell.offset() + quad.face.normal().max(IVec3::ZERO), size.map(i32::from));
            for (along_u, along_v) in
                (0..=width).flat_map(|along_u| (0..=length).map(move |along_v| (along_u, along_v)))
            {
                let point = first + u * along_u + v * along_v;
                let lowering =
                    quad.corners[usize::from(along_u > 0) + 2 * usize::from(along_v > 0)].lowering();
                if point.y == quad.cell.offset().y + 1 {
                    assert_eq!(
                        *lowerings.entry(point).or_insert(lowering),
                        lowering,
                        "{point} with seed {seed}"
                    );
                }
            }
        }
    }
    let stream =
        quads_of(&buffer_of((0..8).map(|x| ([x, 0, 0], if x == 0 { WATER } else { WATER + 1 + x as u16 }))));
    let tops = stream.iter().filter(|quad| quad.face == Face::Up);
    assert_eq!(tops.filter(|quad| quad.corners[0].lowering() <= quad.corners[1].lowering()).count(), 8);
}

#[test]
fn water_foams_a_little_at_a_bank_and_most_under_a_fall() {
    let pond = (0..256).map(|index| ([index % 16, 4, index / 16], WATER));
    let quads = quads_of(&buffer_of(pond.chain([([3, 4, 3], STONE), ([12, 5, 12], WATER)])));
    let foam_at = |at: [i32; 3]| {
        let top = quads.iter().find(|quad| quad.face == Face::Up && quad.cell.offset() == at.into()).unwrap();
        [0, 2, 4, 6].map(|shift| top.occlusion >> shift & 3)
    };
    assert_eq!(foam_at([4, 4, 3]), [1, 0, 1, 0]);
    assert_eq!(foam_at([2, 4, 2]), [0, 0, 0, 1]);
    assert_eq!(foam_at([12, 4, 11]), [0, 0, 3, 3]);
    assert_eq!(foam_at([0, 4, 0]), [0; 4]);
}

#[test]
fn a_floor_of_slabs_is_one_box_and_a_stack_of_them_keeps_its_gaps() {
    let mut column = Column::new(-1..0);
    column.section_mut(-1).paint(Stroke::Mask(&Mask::from_rows(|_| 0b11)), TOP_SLAB);
    column.section_mut(-1).paint(Stroke::cell(Cell::new(3, 5, 3)), PLANT);
    let in_voxels = |at: IVec3| at.as_vec3() / COLLIDER_UNITS as f32;
    let boxes: Vec<_> = collider_boxes(&column, &blocks())
        .concat()
        .iter()
        .map(|area| [area.min, area.max].map(in_voxels))
        .collect();
    assert_eq!(boxes, [-15.5, -14.5].map(|y| [Vec3::new(0.0, y, 0.0), Vec3::new(16.0, y + 0.5, 16.0)]));
}
