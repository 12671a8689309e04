//! The format is frozen: `samples/world-v1.sqlite` must never be written again.

mod support;

use strata_store::*;
use strata_voxel::*;
use support::*;

const SAMPLE: &[u8] = include_bytes!("samples/world-v1.sqlite");

fn column(file: &mut SaveFile, pos: ColumnPos, blocks: &BlockTable) -> Column {
    let SavedColumn { mut record, is_damaged, was_visited } = file.read(pos).unwrap();
    assert_eq!((is_damaged, was_visited), (false, pos == HOME));
    let mut column = Column::new(-2..301);
    record.terrain.iter().for_each(|terrain| drop(terrain.apply(&mut column, blocks)));
    record.apply(&mut column, blocks);
    column
}

fn check_sample(path: &std::path::Path) {
    let (mut file, blocks) = (open(path).unwrap(), blocks(&["chest", "marmor ä", "stone"]));
    let (east_chest, marble, stone) = (2, 3, 4);
    let at = |column: &Column, x, y: i32, z| column.section(y >> 4).get(spot(x, y, z).cell);

    let home = column(&mut file, HOME, &blocks);
    let voxels = [(9, -32, 9), (9, -9, 9), (9, -8, 9), (1, -14, 2), (3, 4, 5), (5, 4, 3), (15, 4815, 0)];
    assert_eq!(
        voxels.map(|(x, y, z)| at(&home, x, y, z)),
        [stone, stone, AIR, marble, east_chest, AIR, stone]
    );
    let metadata: Vec<_> = home.metadata.iter().map(|(spot, value)| (spot, &value[..])).collect();
    assert_eq!(metadata, [(spot(1, -14, 2), &b"vein"[..]), (spot(3, 4, 5), b"gold")]);

    let far = column(&mut file, FAR, &blocks);
    assert_eq!([-16, -15, -14].map(|y| at(&far, 0, y, 0)), [marble, east_chest, AIR]);

    let everywhere = [-(1 << 26), 1 << 26].map(|at| ColumnPos::new(at, at));
    assert_eq!(file.columns(everywhere, |_| true).unwrap(), [HOME, FAR]);
    assert_eq!(
        [7, 8, 8].map(|hash| file.update_fingerprint(&("settings".into(), hash)).unwrap()),
        [false, true, false]
    );
}

#[test]
fn the_frozen_sample_still_reads() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.sqlite");
    std::fs::write(&path, SAMPLE).unwrap();
    check_sample(&path);
}

#[test]
fn the_same_world_written_today_reads_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/wörld 世界?#%.sqlite");
    write_sample(&path);
    check_sample(&path);
}

#[test]
fn steady_edits_of_an_unloaded_column_stay_one_row() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.sqlite");
    let mut file = open(&path).unwrap();
    for turn in 0..20 {
        let mut batch = Batch::default();
        record(&mut batch, FAR).paint_unloaded(0, Stroke::Whole, &name(["stone", "chest"][turn % 2]));
        record(&mut batch, FAR).set_metadata(spot(0, 0, 0), Some([turn as u8].into()));
        file.write(&batch).unwrap();
    }
    drop(file);
    let database = rusqlite::Connection::open(&path).unwrap();
    assert_eq!(database.query_row("SELECT count(*) FROM journal", [], |row| row.get(0)), Ok(1));
}
