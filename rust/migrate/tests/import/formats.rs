//! Every format gives exactly the voxels that were saved.

use glam::IVec3;
use rusqlite::types::Value;
use strata_voxel::*;

use crate::support::*;

const NEAR: [[i32; 3]; 5] = [[0, 0, 0], [1, 0, 0], [0, -1, 0], [-1, 2, -3], [5, -3, 2]];

fn chunks(format: &Format, positions: &[[i32; 3]]) -> Vec<Saved> {
    positions.iter().map(|&position| format.patterned(position.into())).collect()
}

/// In each column with a chunk, the voxels of chunks are the pattern and all others are as generated.
fn check(case: &Case, edge: i32, chunks: &[Saved]) {
    assert_eq!(case.import().unwrap().chunks, chunks.len());
    let area_of = |(position, _): &Saved| VoxelBox::sized(VoxelPos(position * edge), IVec3::splat(edge));
    let areas: Vec<_> = chunks.iter().map(area_of).collect();
    for area in &areas {
        for pos in area.columns() {
            let column = case.column(pos);
            let heights = area.grown(1).section_heights();
            for voxel in heights.flat_map(|y| pos.section(y).area().voxels()) {
                let is_saved = areas.iter().any(|area| area.contains(voxel));
                let expected = if is_saved { pattern(voxel.0) } else { GENERATED };
                assert_eq!(column.section(voxel.0.y >> 4).get(Cell::of(voxel)), expected, "at {voxel:?}");
            }
        }
    }
}

#[test]
fn every_coordinate_format_is_read_out_to_its_limits() {
    for (format, bits) in [(0, 15), (1, 18), (2, 26), (3, 24)] {
        let (low, high) = (-1 << bits, (1 << bits) - 1);
        let chunks = chunks(&USUAL, &[&NEAR[..], &[[low, -2, high], [high, 1, low]]].concat());
        check(&Case::sqlite(format, 16, &chunks), 16, &chunks);
    }
}

#[test]
fn the_keys_of_these_tests_have_the_specified_bits() {
    let position = IVec3::new(1, -1, 2);
    assert_eq!(key(0, position, 3), Value::Integer(0x0003_0001_ffff_0002));
    assert_eq!(key(1, position, 3), Value::Integer(0x0600_007f_fff8_0002));
    assert_eq!(key(3, position, 3), Value::Blob(vec![1, 0, 0, 0xfe, 0xff, 0xff, 0x0b, 0, 0, 0x18]));
}

#[test]
fn the_first_schema_has_no_coordinate_format() {
    let chunks = chunks(&USUAL, &NEAR);
    let case = Case::sqlite(0, 16, &chunks);
    case.sql("ALTER TABLE meta DROP coordinate_format; UPDATE meta SET version = 0");
    check(&case, 16, &chunks);
}

#[test]
fn every_version_depth_and_compression_is_read() {
    let formats =
        (0..48).map(|n| Format { version: 2 + n / 16, depth: n / 4 % 4, compression: n % 4, edge: 16 });
    let chunks: Vec<_> = formats.zip(0..).map(|(format, x)| format.patterned(IVec3::new(x, 0, -1))).collect();
    check(&Case::sqlite(2, 16, &chunks), 16, &chunks);
}

#[test]
fn regions_of_any_size_hold_chunks_of_any_size() {
    for (size, edge, has_palette) in [
        ([16; 3], 16, false),
        ([2, 3, 5], 16, true),
        ([4; 3], 32, false),
        ([8; 3], 8, false),
        ([2; 3], 2, true),
    ] {
        let chunks = chunks(&Format { edge, ..USUAL }, &NEAR);
        check(&Case::regions(size.into(), edge, has_palette, &chunks), edge, &chunks);
    }
}

#[test]
fn uniform_chunks_fill_their_sections_also_across_batches() {
    // 4,096 is no multiple of 9, so a column is split between two batches.
    let block_at = |x: i32, y: i32| (x + y).rem_euclid(6) as usize;
    let chunk_at = |x, y| (IVec3::new(x, y, 0), USUAL.chunk(&[IDS[block_at(x, y)].into()], &[]));
    let chunks: Vec<_> = (0..460).flat_map(|x| (-4..5).map(move |y| chunk_at(x, y))).collect();
    let case = Case::regions(IVec3::splat(16), 16, false, &chunks);
    assert_eq!(case.import().unwrap().chunks, 4140);
    for x in [0, 454, 455, 456, 459] {
        let column = case.column(ColumnPos::new(x, 0));
        assert!((-4..5).all(|y| column.section(y).is_only(block_at(x, y) as BlockId)), "column {x}");
    }
}

fn metadata_of(case: &Case, pos: ColumnPos) -> Vec<([i32; 3], Vec<u8>)> {
    let column = case.column(pos);
    column.metadata.iter().map(|(spot, value)| (spot.in_column(pos).0.to_array(), value.to_vec())).collect()
}

#[test]
fn metadata_is_carried_as_far_as_it_can_be() {
    let (text, object) = (words(&[4, 2, 0x6968]), words(&[28, 1, 24 | 1 << 16, 5, 0]));
    let integer = words(&[2 | 1 << 16, 9, 1]);
    let first = item([1, 2, 3], 1, &words(&[9, 1]));
    let last = item([15, 0, 4], 32, &text);
    let too_deep = [words(&[28, 1]).repeat(100_000), words(&[0])].concat();
    for (version, own, middle, carried, lost) in [
        (4, vec![0], item([2; 3], 0, &[]), 2, 0),
        (4, vec![0], item([2; 3], 32, &words(&[0])), 2, 0),
        (4, [&[32], &text[..]].concat(), vec![], 2, 1),
        (4, vec![0], item([2; 3], 32, &object), 2, 1),
        (4, vec![0], item([16, 0, 0], 32, &text), 2, 1),
        (4, vec![0], item([2; 3], 40, b"the game's own"), 1, 1),
        (4, vec![0], item([2; 3], 32, &too_deep), 1, 1),
        (3, vec![0], vec![], 0, 1),
    ] {
        let metadata = [own, first.clone(), middle, last.clone()].concat();
        let case = Case::sqlite(2, 16, &[(IVec3::ZERO, Format { version, ..USUAL }.chunk(&[7], &metadata))]);
        let summary = case.import().unwrap();
        assert_eq!((summary.metadata_values, summary.chunks_with_lost_metadata), (carried, lost));
        let all = [([1, 2, 3], integer.clone()), ([15, 0, 4], text.clone())];
        assert_eq!(metadata_of(&case, ColumnPos::new(0, 0)), all[..carried]);
    }
}

#[test]
fn metadata_of_a_large_chunk_finds_its_column() {
    let metadata = [vec![0], item([17, 20, 3], 32, &words(&[1, 1]))].concat();
    let case = Case::sqlite(1, 32, &[(IVec3::NEG_ONE, Format { edge: 32, ..USUAL }.chunk(&[7], &metadata))]);
    case.import().unwrap();
    assert_eq!(metadata_of(&case, ColumnPos::new(-1, -2))[0], ([-15, -12, -29], words(&[1, 1])));
}
