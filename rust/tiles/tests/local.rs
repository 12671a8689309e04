mod support;

use std::fs;

use strata_tiles::{Encoding, MAX_TILE_BYTES, TileKey, public_name};
use support::*;
use tempfile::tempdir;

#[test]
fn a_folder_takes_any_ending_and_any_packing() {
    let (folder, plain) = (tempdir().unwrap(), tile_named("a"));
    let files = [
        (".pbf", gzip(&plain)),
        (".mvt.gz", plain.clone()),
        ("", gzip(&gzip(&plain))),
        ("@2x.bin", plain.clone()),
    ];
    for (y, (ending, bytes)) in files.iter().enumerate() {
        write(&folder, &format!("14/5/{y}{ending}"), bytes);
    }
    write(&folder, "14/5/40.pbf", &plain);
    write(&folder, "14/5/5.pbf", b"");
    write(&folder, "9/0/0.pbf", &plain);
    write(&folder, "metadata.json", r#"{"maxzoom": "16", "attribution": "A &amp; <b>B</b>"}"#);
    let path = folder.path().display();
    for location in [format!("{path}"), format!(" \"{path}/\" "), format!("file://{path}")] {
        let source = open(location);
        let info = info(&source).unwrap();
        assert_eq!((info.min_zoom, info.max_zoom, &*info.attribution), (9, 14, "A & B"));
        for y in 0..6 {
            assert_eq!(
                tile(&source, TileKey { z: 14, x: 5, y }),
                Ok((y < 4).then(|| plain.clone())),
                "row {y}"
            );
        }
        assert_eq!(tile(&source, TileKey { z: 200, x: 0, y: 0 }), Ok(None));
    }
}

#[test]
fn what_cannot_be_read_is_never_a_missing_tile() {
    let (folder, whole) = (tempdir().unwrap(), tile_named("a layer"));
    let path = write(&folder, &format!("{KEY}.pbf"), &whole);
    let source = open(&folder);
    for (bytes, is_temporary, words) in [
        (whole[..8].to_vec(), true, "cut short"),
        (gzip(&whole)[..20].to_vec(), true, "decompressed"),
        (png(4, |_| [1; 3])[..50].to_vec(), true, "cut short"),
        (b"\n<!doctype html>".to_vec(), true, "web page"),
        (b"\xff\xd8\xff\xe0".to_vec(), false, "JPEG"),
        (vec![0; MAX_TILE_BYTES + 1], false, "16 MiB"),
        (gzip(&vec![0; MAX_TILE_BYTES + 1]), false, "16 MiB"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert_fails(tile(&source, KEY), is_temporary, words);
    }
    write(&folder, &format!("{NEXT}.png.import"), "[remap]");
    assert_fails(tile(&source, NEXT), false, "Keep File");
    folder.close().unwrap();
    assert_fails(tile(&source, KEY), true, "the folder is gone");
}

#[test]
fn tilejson_leads_to_tiles_beside_it() {
    let folder = tempdir().unwrap();
    write(&folder, &format!("tiles/14/{}/{}.pbf", KEY.x, (1 << 14) - 1 - KEY.y), tile_named("a"));
    let json = r#"{"tiles": ["../tiles/{z}/{x}/{y}.pbf"], "scheme": "tms", "encoding": "terrarium", "vector_layers": [{"id": "roads"}]}"#;
    let source = open(write(&folder, "about/map.json", format!("\u{feff}{json}")));
    let info = info(&source).unwrap();
    assert_eq!(
        (info.max_zoom, info.encoding, &info.layers[..]),
        (14, Some(Encoding::Terrarium), &["roads".to_string()][..])
    );
    for source in [source, open(folder.path().join("tiles/{z}/{x}/{-y}.pbf"))] {
        assert_eq!((tile(&source, KEY), tile(&source, NEXT)), (Ok(Some(tile_named("a"))), Ok(None)));
    }
}

#[test]
fn mbtiles_count_rows_from_the_south_and_may_be_a_view() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("é 100% #1?.db".replace('?', if cfg!(windows) { "" } else { "?" }));
    let database = rusqlite::Connection::open(&path).unwrap();
    let schema = "PRAGMA journal_mode = WAL; CREATE TABLE metadata (name, value); CREATE TABLE map (z, x, y, data);
        INSERT INTO metadata VALUES ('maxzoom', 16), ('attribution', 'Us');
        CREATE VIEW tiles AS SELECT z AS zoom_level, x AS tile_column, y AS tile_row, data AS tile_data FROM map;";
    database.execute_batch(schema).unwrap();
    database.execute("INSERT INTO map VALUES (2, 1, 0, ?)", [gzip(&tile_named("a"))]).unwrap();
    database.close().unwrap();
    let source = open(&path);
    let info = info(&source).unwrap();
    assert_eq!((info.max_zoom, &*info.attribution), (2, "Us"));
    assert_eq!(tile(&source, TileKey { z: 2, x: 1, y: 3 }), Ok(Some(tile_named("a"))));
    assert_eq!(tile(&source, TileKey { z: 2, x: 1, y: 0 }), Ok(None));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1, "nothing is written beside it");
}

#[test]
fn pmtiles_are_read_anew_once_they_are_replaced() {
    let folder = tempdir().unwrap();
    let source = open(write(&folder, "map", archive(2, "old")));
    assert_eq!(info(&source).unwrap().attribution, "© Us");
    assert_eq!(tile(&source, KEY), Ok(Some(tile_named(format!("{KEY}old")))));
    assert_eq!(tile(&source, TileKey { x: 0, ..KEY }), Ok(None));
    let newer = archive(3, "newer");
    write(&folder, "map", &newer);
    assert_eq!(tile(&source, NEXT), Ok(Some(tile_named(format!("{NEXT}newer")))));
    write(&folder, "map", &newer[..newer.len() - 200]);
    let keys = (0..3).map(|x| TileKey { x: KEY.x + x, ..KEY });
    assert_fails(keys.map(|key| tile(&source, key)).collect::<Result<Vec<_>, _>>(), true, "cut short");
}

#[test]
fn a_wrong_source_is_named_for_what_it_is() {
    let folder = tempdir().unwrap();
    for (contents, words) in [
        (&b"\0\0\0\x0d\x0a\x09OSMHeader"[..], "raw OpenStreetMap"),
        (br#"{"version": 8, "sources": {}}"#, "map style"),
        (br#"{"tiles": ["{z}/{x}/{y}"], "minzoom": 9, "maxzoom": 3}"#, "minzoom is above"),
        (br#"{"tiles": ["{z}/{x}/{y}"]}"#, "no such tiles"),
        (b"SQLite format 3\0", "not a valid MBTiles"),
        (b"PM\x02\0", "PMTiles"),
        (b"", "not PMTiles"),
    ] {
        assert_fails(try_open(write(&folder, "map.pmtiles", contents)), false, words);
    }
    assert_fails(try_open(&folder), false, "to use map.pmtiles");
    assert_fails(try_open(" "), false, "no file, folder or URL");
    assert_fails(try_open("nowhere.pmtiles?key=SECRET"), false, "no such file");
    assert_fails(try_open("mapbox://SECRET"), false, "https://");
    for start in ["tiles.invalid", "localhost:8080", "https:/tiles.invalid", "https//tiles.invalid"] {
        assert_fails(try_open(format!("{start}/SECRET/{{z}}/{{x}}/{{y}}.pbf")), false, "https://");
    }
    assert_fails(try_open("../v1.2/map.pmtiles"), false, "no such file");
    assert_fails(try_open("http:///{z}/{x}/{y}?SECRET"), false, "not a valid URL");
    assert_fails(try_open("http://127.0.0.1/{z}/{x}?SECRET"), false, "all of");
    assert_eq!(public_name("https://me:SECRET@127.0.0.1:8/SECRET/{z}?key=SECRET"), "127.0.0.1:8");
}

#[test]
fn real_sources_state_their_zooms_and_give_tiles() {
    for (name, zooms, [z, x, y]) in [
        ("paris-omt", (14, 14), [14, 8298, 5635]),
        ("bloemfontein-mapbox-gz", (14, 14), [14, 9385, 9578]),
        ("monaco-protomaps/monaco.pmtiles", (0, 15), [15, 17060, 11947]),
        ("koh-samui-omt/koh-samui.mbtiles", (0, 14), [14, 12745, 7756]),
    ] {
        let Some(path) = real(&format!("tiles/{name}")) else { continue };
        let source = open(path);
        let info = info(&source).unwrap();
        assert_eq!((info.min_zoom, info.max_zoom), zooms, "{name}");
        assert_eq!(tile(&source, TileKey { z: z as u8, x, y }).unwrap().expect(name)[0], 0x1a, "{name}");
    }
}
