//! Checks the bit-plane operations against one-voxel-at-a-time statements of them.

use std::collections::HashMap;

use fastrand::Rng;
use glam::{DVec3, IVec3};
use strata_voxel::*;

const SIZE: IVec3 = IVec3::new(37, 41, 33);

fn spot(rng: &mut Rng) -> IVec3 {
    IVec3::new(rng.i32(-8..48), rng.i32(-8..48), rng.i32(-8..48))
}

fn random_shape(rng: &mut Rng) -> Shape {
    let (a, b) = (spot(rng), spot(rng));
    match rng.u8(0..5) {
        0 => Shape::voxel(VoxelPos(a)),
        1 => Shape::Box(VoxelBox::spanning(VoxelPos(a), VoxelPos(a.with_y(b.y)))),
        2 => Shape::Box(VoxelBox::spanning(VoxelPos(a), VoxelPos(b))),
        3 => Shape::Sphere { centre: a.as_dvec3() + rng.f64(), radius: rng.f64() * 20.0 },
        _ => Shape::Sphere { centre: a.as_dvec3(), radius: rng.u8(0..14).into() },
    }
}

fn holds(shape: &Shape, pos: VoxelPos) -> bool {
    match *shape {
        Shape::Box(area) => area.contains(pos),
        Shape::Sphere { centre, radius } => pos.0.as_dvec3().distance_squared(centre) <= radius * radius,
        Shape::Segment { .. } => unreachable!("segments have their own test"),
    }
}

fn random_buffer(rng: &mut Rng, shapes: usize) -> Buffer {
    let mut buffer = Buffer::new(SIZE).unwrap();
    (0..shapes).for_each(|_| buffer.fill(&random_shape(rng), rng.u16(0..6)));
    buffer
}

fn section_voxels() -> impl Iterator<Item = VoxelPos> {
    SectionPos(IVec3::ZERO).area().voxels()
}

#[test]
fn shapes_agree_with_a_map_of_voxels() {
    let mut rng = Rng::with_seed(1);
    let mut buffer = Buffer::new(SIZE).unwrap();
    let mut model: HashMap<_, _> = buffer.editable_area().voxels().map(|pos| (pos, AIR)).collect();
    for round in 0..120 {
        let (shape, id, only_air) = (random_shape(&mut rng), rng.u16(0..9), round % 4 == 0);
        if only_air {
            buffer.fill_over(&shape, id, |old| old == AIR)
        } else {
            buffer.fill(&shape, id)
        }
        for (&pos, old) in &mut model {
            if holds(&shape, pos) && (!only_air || *old == AIR) {
                *old = id;
            }
            assert_eq!(buffer.voxel(pos), Some(*old), "{pos:?} after {shape:?}");
        }
    }
}

#[test]
fn a_segment_is_the_union_of_the_spheres_along_it() {
    let mut rng = Rng::with_seed(2);
    for round in 0..12 {
        let start = spot(&mut rng).as_dvec3();
        let ends = [start, if round < 2 { start + f64::from(round) } else { spot(&mut rng).as_dvec3() }];
        let radii = [rng.f64() * 9.0, rng.f64() * 9.0];
        let mut buffer = Buffer::new(SIZE).unwrap();
        buffer.fill(&Shape::Segment { ends, radii }, 1);
        for pos in buffer.editable_area().voxels().step_by(5) {
            let gap_at = |t: f64| {
                pos.0.as_dvec3().distance(ends[0].lerp(ends[1], t)) - radii[0] * (1.0 - t) - radii[1] * t
            };
            let gap = (0..=200).map(|step| gap_at(f64::from(step) / 200.0)).fold(f64::MAX, f64::min);
            assert!(gap.abs() < 0.1 || (gap < 0.0) == (buffer.voxel(pos) == Some(1)), "{pos:?} of {ends:?}");
        }
    }
}

#[test]
fn a_section_holds_thousands_of_ids_through_tidying_and_packing() {
    let mut rng = Rng::with_seed(3);
    let mut section = Section::uniform(AIR);
    let mut model = [[AIR; 16]; ROWS];
    for ids in [2, 5, 300, 60_000, 3] {
        for pos in section_voxels() {
            let (cell, id) = (Cell::of(pos), rng.u16(0..ids) * u16::from(pos.0.y < 9));
            section.paint(Stroke::cell(cell), id);
            model[cell.row as usize][cell.y as usize] = id;
        }
        section.tidy();
        section.pack();
        assert!(section.ids().len() <= ids as usize);
        assert_eq!(section, Section::from_rows(&model));
        for cell in section_voxels().map(Cell::of) {
            assert_eq!(section.get(cell), model[cell.row as usize][cell.y as usize]);
        }
    }
}

#[test]
fn packing_shrinks_a_buried_section_and_leaves_the_surface() {
    let blocks = BlockTable::new([BlockType::new("stone"), BlockType::new("ore")]).unwrap();
    let mut column = Column::new(-2..2);
    for y in [-2, -1] {
        column.section_mut(y).paint(Stroke::Whole, 1);
        column.section_mut(y).paint(Stroke::cell(Cell::new(3, 4, 5)), 2);
    }
    let before = column.clone();
    column.pack_buried(&blocks);
    assert!(column.section(-2).is_packed() && !column.section(-1).is_packed());
    assert!(2 * column.section(-2).bytes() < before.section(-2).bytes());
    assert_eq!(column, before);
}

#[test]
fn copies_land_at_any_offset_and_skip_the_masked_id() {
    let mut rng = Rng::with_seed(4);
    for round in 0..30 {
        let (source, before) = (random_buffer(&mut rng, 12), random_buffer(&mut rng, 6));
        let from = VoxelBox::spanning(VoxelPos(spot(&mut rng)), VoxelPos(spot(&mut rng)));
        let from = from.intersection(source.editable_area());
        let (to, skipped) = (spot(&mut rng) - 10, (round % 2 == 0).then_some(AIR));
        let mut after = before.clone();
        after.copy_from(&source, from, VoxelPos(to), skipped);
        for pos in after.editable_area().voxels() {
            let origin = VoxelPos(pos.0 - to + from.min);
            let copied = source.voxel(origin).filter(|&id| from.contains(origin) && Some(id) != skipped);
            assert_eq!(after.voxel(pos), copied.or(before.voxel(pos)));
        }
    }
}

#[test]
fn bytes_are_little_endian_with_y_fastest() {
    let mut buffer = random_buffer(&mut Rng::with_seed(5), 20);
    buffer.fill(&Shape::voxel(VoxelPos::new(20, 17, 31)), 0x1234);
    let bytes = buffer.to_bytes();
    assert_eq!(bytes[2 * (17 + 41 * (20 + 37 * 31))..][..2], [0x34, 0x12]);
    let back = Buffer::from_bytes(SIZE, &bytes).unwrap();
    assert!(buffer.editable_area().voxels().all(|pos| back.voxel(pos) == buffer.voxel(pos)));
    assert!(matches!(Buffer::from_bytes(SIZE, &bytes[2..]), Err(BufferError::WrongByteCount { .. })));
    assert_eq!(Buffer::from_bytes(IVec3::ONE, &[255, 255]).unwrap_err(), BufferError::BadId(65_535));
}

#[test]
fn flood_reaches_what_a_voxel_by_voxel_search_reaches() {
    let mut rng = Rng::with_seed(6);
    for _ in 0..40 {
        let open = Mask::from_rows(|_| rng.u16(..) & (rng.u16(..) | rng.u16(..)));
        let start = VoxelPos(spot(&mut rng) & 15);
        let (mut expected, mut stack) = (Mask::EMPTY, vec![start]);
        while let Some(pos) = stack.pop() {
            let cell = Cell::of(pos);
            if pos.section().0 == IVec3::ZERO && open.get(cell) && !expected.get(cell) {
                expected.0[cell.row as usize] |= 1 << cell.y;
                stack.extend(Face::ALL.map(|face| VoxelPos(pos.0 + face.normal())));
            }
        }
        assert_eq!(flood(&Stroke::cell(Cell::of(start)).to_mask(), &open), expected);
    }
}

#[test]
fn rays_hit_the_nearest_box_that_they_cross() {
    let mut rng = Rng::with_seed(7);
    let mut buffer = Buffer::new(IVec3::splat(64)).unwrap();
    let solid: Vec<_> = (0..900).map(|_| (spot(&mut rng) + 8).with_y(rng.i32(0..20))).collect();
    solid.iter().for_each(|&pos| buffer.fill(&Shape::voxel(VoxelPos(pos)), 1));
    let mut hits = 0;
    for round in 0..600 {
        let origin = DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 120.0 - 30.0;
        let aim = solid[round].as_dvec3() + 3.0 * rng.f64() - origin;
        let direction = if round % 9 == 0 { DVec3::NEG_Y } else { aim.normalize() };
        let entry = |pos: &IVec3| {
            let (a, b) = ((pos.as_dvec3() - origin) / direction, (pos.as_dvec3() + 1.0 - origin) / direction);
            let near = a.min(b).max_element().max(0.0);
            (near < a.max(b).min_element() && near <= 90.0).then_some((*pos, near))
        };
        let expected = solid.iter().filter_map(entry).min_by(|a, b| a.1.total_cmp(&b.1));
        let hit = Ray { origin, direction, max_distance: 90.0 }.cast(&buffer, |id| id != AIR);
        assert_eq!(hit.map(|hit| hit.voxel.0), expected.map(|(pos, _)| pos));
        if let (Some(hit), Some((_, distance))) = (hit, expected) {
            assert!((hit.distance - distance).abs() < 1e-9);
            let before = (origin + direction * (distance - 1e-7)).floor().as_ivec3();
            assert_eq!(hit.voxel.0 + hit.normal, before);
            hits += 1;
        }
    }
    assert!(hits > 200);
}

#[test]
fn each_combination_of_states_has_its_own_id() {
    let state = |name: &str, values: &[&str]| BlockState {
        name: name.into(),
        values: values.iter().map(|&value| value.into()).collect(),
    };
    let door = BlockType {
        states: vec![state("facing", &["n", "e", "s"]), state("open", &["no", "yes"])],
        ..BlockType::new("door")
    };
    let mut table = BlockTable::new([BlockType::new("stone"), door]).unwrap();
    assert_eq!(table.add(BlockType::new("last")), Ok(8));
    for id in 2..8 {
        let states: Vec<_> =
            table.states(id).map(|(state, at)| (state.name.clone(), state.values[at].clone())).collect();
        assert_eq!(table.id("door", &states), Ok(id));
    }
    assert_eq!(table.add(BlockType::new("door")), Err(BlockError::DuplicateName("door".into())));
    assert!(matches!(
        table.id("door", &[("open".into(), "ajar".into())]),
        Err(BlockError::UnknownState { .. })
    ));
    let huge = BlockType { states: vec![state("bit", &["0", "1"]); 70], ..BlockType::new("huge") };
    assert_eq!(table.add(huge), Err(BlockError::TooManyIds("huge".into())));
}
