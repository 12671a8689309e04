//! A file that cannot be used says why, and is left as it was.

mod support;

use std::path::PathBuf;

use rusqlite::Connection;
use strata_store::*;
use strata_voxel::*;
use support::*;
use tempfile::TempDir;

fn empty() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my wörld?.sqlite");
    (folder, path)
}

fn sample() -> (TempDir, PathBuf) {
    let (folder, path) = empty();
    write_sample(&path);
    (folder, path)
}

fn one_edit() -> Batch {
    let mut batch = Batch::default();
    record(&mut batch, HOME).paint_loaded(1, Stroke::Whole, &name("stone"));
    batch
}

fn refusal(path: &std::path::Path) -> StoreError {
    let before = std::fs::read(path).unwrap();
    let error = open(path).and_then(|mut file| file.write(&one_edit())).unwrap_err();
    assert!(std::fs::read(path).unwrap() == before, "{error}, and was changed");
    assert_eq!(std::fs::read_dir(path.parent().unwrap()).unwrap().count(), 1);
    error
}

#[test]
fn foreign_files_are_refused() {
    let voxel_tools =
        "CREATE TABLE meta (version INTEGER, block_size_po2 INTEGER, coordinate_format INTEGER);
        CREATE TABLE blocks (loc INTEGER PRIMARY KEY, vb BLOB, instances BLOB);
        CREATE TABLE channels (idx INTEGER PRIMARY KEY, depth INTEGER);";
    for (schema, expected) in [
        (voxel_tools, StoreError::VoxelTools),
        ("PRAGMA journal_mode = WAL; CREATE TABLE scores (points)", StoreError::Foreign),
        ("PRAGMA application_id = 5", StoreError::Foreign),
    ] {
        let (_folder, path) = empty();
        Connection::open(&path).unwrap().execute_batch(schema).unwrap();
        assert_eq!(refusal(&path), expected);
    }
    for length in [1, 2, 99, 5000] {
        let (_folder, path) = empty();
        std::fs::write(&path, vec![b'x'; length]).unwrap();
        assert_eq!(refusal(&path), StoreError::Foreign);
    }
}

#[test]
fn a_newer_file_is_refused() {
    let (_folder, path) = sample();
    Connection::open(&path).unwrap().execute_batch("PRAGMA user_version = 2").unwrap();
    assert_eq!(refusal(&path), StoreError::Newer(2));
}

#[test]
fn a_file_that_was_cut_short_is_refused() {
    let (_folder, path) = sample();
    std::fs::File::options().write(true).open(&path).unwrap().set_len(20_000).unwrap();
    assert!(matches!(refusal(&path), StoreError::Damaged(_)));
}

#[test]
fn a_read_only_file_is_read() {
    let (_folder, path) = sample();
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    assert_eq!(refusal(&path), StoreError::ReadOnly);
    assert!(open(&path).unwrap().read(HOME).unwrap().record.has_edits());
}

#[test]
fn a_file_has_one_user_at_a_time() {
    for (_folder, path) in [sample(), empty()] {
        let first = open(&path).unwrap();
        assert_eq!(open(&path).err(), Some(StoreError::Locked));
        drop(first);
        assert!(open(&path).is_ok());
    }
}

#[test]
fn a_folder_is_no_file() {
    let (folder, path) = sample();
    for path in [folder.path(), &path.join("inner.sqlite")] {
        assert!(matches!(open(path), Err(StoreError::CannotOpen(_))));
    }
}

#[cfg(unix)]
#[test]
fn a_file_that_was_deleted_takes_no_edit() {
    let (_folder, path) = sample();
    let mut file = open(&path).unwrap();
    std::fs::remove_file(&path).unwrap();
    assert!(matches!(file.write(&one_edit()), Err(StoreError::Io(_))));
}

#[test]
fn a_damaged_row_is_skipped_and_kept_and_later_edits_are_saved() {
    for (table, pos) in [("terrain", HOME), ("edits", HOME), ("journal", FAR)] {
        let (_folder, path) = sample();
        let damage = format!(
            "UPDATE {table} SET patch = unhex(hex(substr(patch, 1, 12)) || 'FF' || hex(substr(patch, 14)))"
        );
        Connection::open(&path).unwrap().execute_batch(&damage).unwrap();
        let rows = || -> Vec<Vec<u8>> {
            let database = Connection::open(&path).unwrap();
            let mut query = database.prepare(&format!("SELECT patch FROM {table}")).unwrap();
            query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
        };
        let damaged = rows();

        let (mut file, blocks, mut batch) = (open(&path).unwrap(), blocks(&["stone"]), Batch::default());
        record(&mut batch, pos).paint_loaded(1, Stroke::Whole, &name("stone"));
        record(&mut batch, pos).terrain =
            Some(Patch::of_column(&Column::new(0..1), names_of(&blocks)).into());
        file.write(&batch).unwrap();
        let (mut saved, mut column) = (file.read(pos).unwrap(), Column::new(0..2));
        saved.record.apply(&mut column, &blocks);
        assert!(saved.is_damaged && column.section(1).is_only(1), "{table}");
        drop(file);
        assert!(rows().starts_with(&damaged), "{table}");
    }
}

#[test]
fn damage_anywhere_in_the_file_causes_no_panic() {
    let (_folder, path) = sample();
    let (sound, blocks) = (std::fs::read(&path).unwrap(), blocks(&["stone", "chest"]));
    let used: Vec<_> = (0..sound.len()).filter(|&at| sound[at] != 0).collect();
    let (mut rng, mut noticed) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..200 {
        let mut bytes = sound.clone();
        bytes[used[rng.usize(..used.len())]] ^= rng.u8(1..);
        std::fs::write(&path, bytes).unwrap();
        let read = open(&path).and_then(|mut file| Ok([file.read(HOME)?, file.read(FAR)?]));
        noticed += usize::from(!read.as_ref().is_ok_and(|all| all.iter().all(|saved| !saved.is_damaged)));
        read.into_iter().flatten().for_each(|mut saved| saved.record.apply(&mut Column::new(-2..2), &blocks));
    }
    assert!(noticed > 50, "{noticed}");
}
