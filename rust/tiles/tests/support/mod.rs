//! Small tiles and archives, and a way to wait for a source.
#![allow(dead_code, reason = "each test file uses a part")]

pub mod server;

use std::fs;
use std::future::poll_fn;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::{Poll, Waker};

use pmtiles::{PmTilesWriter, TileCoord, TileId, TileType};
use strata_tiles::{Info, Options, Source, TileError, TileKey};

pub const KEY: TileKey = TileKey { z: 14, x: 8297, y: 5634 };
pub const NEXT: TileKey = TileKey { x: KEY.x + 1, ..KEY };

/// A vector tile with one empty layer, whose name is shorter than 120 bytes.
pub fn tile_named(name: impl ToString) -> Vec<u8> {
    let name = name.to_string();
    [&[0x1a, name.len() as u8 + 4, 0x78, 2, 0x0a, name.len() as u8], name.as_bytes()].concat()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn png(side: u32, colour: impl Fn(u32) -> [u8; 3]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_color(png::ColorType::Rgb);
    let pixels: Vec<u8> = (0..side * side).flat_map(colour).collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

/// `side` by `side` tiles from [`KEY`] on, each named for its key and the edition.
pub fn archive(side: u32, edition: &str) -> Vec<u8> {
    let mut keys: Vec<_> =
        (0..side * side).map(|i| TileKey { x: KEY.x + i % side, y: KEY.y + i / side, ..KEY }).collect();
    let coordinate = |key: &TileKey| TileCoord::new(key.z, key.x, key.y).unwrap();
    keys.sort_by_key(|key| TileId::from(coordinate(key)).value());
    let mut bytes = Cursor::new(Vec::new());
    let writer = PmTilesWriter::new(TileType::Mvt).min_zoom(14).max_zoom(14);
    let mut writer =
        writer.metadata(r#"{"attribution": "<a href=\"x\">&copy; Us</a>"}"#).create(&mut bytes).unwrap();
    for key in keys {
        writer.add_tile(coordinate(&key), &tile_named(format!("{key}{edition}"))).unwrap();
    }
    writer.finalize().unwrap();
    bytes.into_inner()
}

pub fn write(folder: impl AsRef<Path>, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.as_ref().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

pub fn try_open(path: impl AsRef<Path>) -> Result<Arc<Source>, TileError> {
    Source::open(path.as_ref().to_str().unwrap(), Options::default())
}

pub fn open(path: impl AsRef<Path>) -> Arc<Source> {
    try_open(path).unwrap()
}

pub fn open_cached(url: &str, folder: impl AsRef<Path>) -> Arc<Source> {
    Source::open(url, Options { cache_folder: Some(folder.as_ref().into()), ..Options::default() }).unwrap()
}

pub fn wait<T>(poll: impl Fn(&Waker) -> Poll<T>) -> T {
    pollster::block_on(poll_fn(|context| poll(context.waker())))
}

pub fn tile(source: &Source, key: TileKey) -> Result<Option<Vec<u8>>, TileError> {
    Ok(wait(|waker| source.poll_tile(key, waker))?.map(Vec::from))
}

pub fn info(source: &Source) -> Result<Arc<Info>, TileError> {
    wait(|waker| source.poll_info(waker))
}

/// Asks again after each temporary error, as a terrain does.
pub fn retried<T>(ask: impl Fn() -> Result<T, TileError>) -> T {
    for _ in 0..2000 {
        match ask() {
            Ok(value) => return value,
            Err(error) => assert!(error.is_temporary(), "{error}"),
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it never recovered");
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T, TileError>, is_temporary: bool, words: &str) {
    let Err(error) = result else { panic!("no error about {words}") };
    let text = error.to_string();
    assert!(text.contains(words) && !text.contains("SECRET"), "{text}");
    assert_eq!(error.is_temporary(), is_temporary, "{text}");
}

#[track_caller]
pub fn assert_holds_no_key(cache: impl AsRef<Path>) {
    let describe = |file: fs::DirEntry| {
        format!("{:?} {}", file.file_name(), String::from_utf8_lossy(&fs::read(file.path()).unwrap()))
    };
    let files: Vec<_> = fs::read_dir(cache).unwrap().flatten().map(describe).collect();
    assert!(!files.is_empty() && !files.concat().contains("SECRET"));
}

/// `None`, with a note, where the folder beside the repository is missing.
pub fn real(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name);
    path.exists().then_some(path).or_else(|| {
        eprintln!("../shared/data/{name} is missing, so only made-up tiles are tested");
        None
    })
}
