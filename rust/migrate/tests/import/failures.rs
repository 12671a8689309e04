//! A bad source gives an error that names the cause, and leaves nothing behind.

use std::fs;

use glam::IVec3;
use strata_migrate::*;
use strata_voxel::ColumnPos;

use crate::support::*;

fn one(bytes: Vec<u8>) -> Case {
    Case::sqlite(2, 16, &[(IVec3::new(1, 0, -1), bytes)])
}

fn sound() -> Case {
    one(USUAL.chunk(&[7], &[]))
}

#[track_caller]
fn fails_with(case: &Case, cause: &str) {
    let error = case.error();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn one_error_lists_the_missing_ids_of_all_batches() {
    let mut chunks: Vec<_> = (0..9000).map(|x| (IVec3::new(x, 0, 0), USUAL.chunk(&[7], &[]))).collect();
    chunks[5000].1 = USUAL.chunk(&[9, 7, 2, 0].repeat(1024), &[]);
    chunks[8999].1 = Format { depth: 2, ..USUAL }.chunk(&[65_543], &[]);
    assert_eq!(Case::sqlite(1, 16, &chunks).error(), "the table of block ids lacks 2, 9, 65543");
    fails_with(&one(USUAL.chunk(&(1000..5096).collect::<Vec<_>>(), &[])), "1254, 1255 and more");
}

#[test]
fn a_bad_chunk_is_named_with_its_flaw() {
    let plain = USUAL.plain(&[7], &[]);
    let with = |at: usize, byte| {
        let mut changed = plain.clone();
        changed[at] = byte;
        USUAL.compress(&changed)
    };
    for (bytes, flaw) in [
        (vec![9, 0], "has the unknown compression 9"),
        (vec![2, 0], "is cut short"),
        (vec![2, 9, 0, 0, 0, 0xf0], "does not decompress"),
        (vec![3, 255, 255, 255, 255], "has 4294967295 bytes, and the limit is 32 MiB"),
        (with(0, 5), "has format version 5"),
        (with(1, 17), "has the size [17, 16, 16]"),
        (with(7, 0x42), "has the unknown channel format 66"),
        (with(7, 0x10), "is cut short"),
        (with(plain.len() - 1, 0), "lacks its closing mark"),
        (USUAL.chunk(&[7], &[5]), "has metadata of the unknown type 5"),
        (USUAL.chunk(&[7], &[&[32], &words(&[28, u32::MAX])[..]].concat()), "is cut short"),
    ] {
        fails_with(&one(bytes), &format!("data block at voxel (16, 0, -16) {flaw}"));
    }
}

#[test]
fn a_bad_database_is_refused() {
    for (change, cause) in [
        ("UPDATE meta SET version = 2", "schema version 2"),
        ("UPDATE meta SET coordinate_format = 4", "coordinate format 4"),
        ("UPDATE meta SET coordinate_format = 3", "no valid coordinates"),
        ("UPDATE meta SET block_size_po2 = 40", "2^40 voxels"),
        ("DELETE FROM meta", "is damaged"),
        ("ALTER TABLE blocks RENAME TO b; CREATE VIEW blocks AS SELECT * FROM b", "is neither"),
        ("INSERT INTO blocks VALUES ('01,0,-1,0', x'00', NULL)", "is saved twice"),
        ("INSERT INTO blocks VALUES ('0,1024,0,0', x'00', NULL)", "past the limits"),
        ("INSERT INTO blocks VALUES ('-2147483648,0,0,0', x'00', NULL)", "past the limits"),
    ] {
        let case = sound();
        case.sql(change);
        fails_with(&case, cause);
    }
}

#[test]
fn a_bad_region_is_refused() {
    for (at, byte, cause) in [
        (0, b'x', "is no region file"),
        (4, 2, "region format version 2"),
        (6, 0, "invalid header"),
        (19, 1, "invalid header"),
        (23, 1, "r.0.0.0.vxr is cut short"),
    ] {
        let case = Case::regions(IVec3::ONE, 16, false, &[USUAL.patterned(IVec3::ZERO)]);
        let mut bytes = fs::read(case.region([0; 3])).unwrap();
        bytes[at] = byte;
        fs::write(case.region([0; 3]), bytes).unwrap();
        fails_with(&case, cause);
    }
}

#[test]
fn what_is_no_save_is_refused() {
    let case = Case::new();
    fails_with(&case, "cannot be read");
    fs::write(case.source(), "My shopping list").unwrap();
    assert_eq!(case.import(), Err(ImportError::Foreign));
    fs::remove_file(case.source()).unwrap();
    fs::create_dir(case.source()).unwrap();
    assert_eq!(case.import(), Err(ImportError::Foreign));
}

#[test]
fn smooth_terrain_is_refused_and_beside_blocks_is_counted() {
    let with_distances = |id| {
        let mut plain = USUAL.plain(&[id], &[]);
        plain.splice(10..13, std::iter::once(0).chain((0..4096).map(|n| n as u8)));
        one(USUAL.compress(&plain))
    };
    assert_eq!(with_distances(0).import(), Err(ImportError::NotBlocky));
    assert_eq!(with_distances(7).import().unwrap().chunks_with_lost_channels, 1);
}

#[test]
fn a_column_has_a_limit_on_its_metadata() {
    let value = [words(&[29, 1 << 22]), vec![0; 1 << 22]].concat();
    let bytes = USUAL.chunk(&[7], &[vec![0], item([0; 3], 32, &value)].concat());
    let chunks: Vec<_> = (0..16).map(|y| (IVec3::new(0, y, 0), bytes.clone())).collect();
    fails_with(&Case::sqlite(1, 16, &chunks), "(0, 240, 0) takes its column's metadata past 64 MiB");
}

#[test]
fn nothing_is_overwritten() {
    for name in ["new.sqlite", "new.sqlite-wal"] {
        let case = sound();
        fs::write(case.destination().with_file_name(name), "precious").unwrap();
        assert_eq!(case.import(), Err(ImportError::DestinationExists));
    }
}

#[test]
fn a_cancelled_import_leaves_nothing() {
    let progress = Progress::default();
    progress.cancel();
    assert_eq!(sound().import_with(&progress), Err(ImportError::Cancelled));
}

#[test]
fn random_damage_gives_an_error_or_a_sound_save() {
    let mut rng = fastrand::Rng::with_seed(9);
    let value = words(&[27 | 1 << 16, 4, 1, 4, 1, 65, 28, 2, 34, 1, 2, 65, 22, 1 << 31 | 1, 0, 0, 1, 65]);
    let metadata = [vec![0], item([1; 3], 32, &value), item([0; 3], 1, &[3; 8])].concat();
    let mut successes = 0;
    for round in 0..600 {
        let format = Format { edge: 2, compression: rng.u8(..4), ..USUAL };
        let mut damage = |bytes: &mut Vec<u8>, reach: usize| {
            for _ in 0..rng.u8(1..4) {
                let at = rng.usize(..bytes.len().min(reach));
                match rng.u8(..8) {
                    0 => bytes.truncate(at + 1),
                    1..4 => bytes[at] ^= 1 << rng.u8(..8),
                    _ => bytes[at] = rng.u8(..),
                }
            }
        };
        let mut plain = format.plain(&[0, 7, 7, 1, 0, 0, 200, 300], &metadata);
        if round % 3 == 0 {
            damage(&mut plain, usize::MAX);
        }
        let chunks = [(IVec3::ZERO, format.compress(&plain))];
        let is_database = round % 6 == 1;
        let case = if is_database {
            Case::sqlite(2, 2, &chunks)
        } else {
            Case::regions(IVec3::ONE, 2, false, &chunks)
        };
        if round % 3 != 0 {
            let path = if is_database { case.source() } else { case.region([0; 3]) };
            let mut bytes = fs::read(&path).unwrap();
            damage(&mut bytes, if is_database { usize::MAX } else { 28 + chunks[0].1.len() });
            fs::write(path, bytes).unwrap();
        }
        if case.import().is_ok() {
            case.column(ColumnPos::new(0, 0));
            successes += 1;
        }
    }
    assert!((30..570).contains(&successes), "{successes} of 600");
}
