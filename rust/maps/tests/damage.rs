mod support;

use std::time::Duration;

use fast_mvt::{MvtCoord, MvtGeomType, MvtTileBuilder};
use strata_maps::{MAX_FEATURES, MAX_VERTICES};
use strata_worldgen::PassError;
use support::*;
use tempfile::TempDir;

fn put(folder: &TempDir, bytes: &[u8]) {
    write(folder.path().join(format!("15/{}/{}.pbf", PARIS[0] / TILE, PARIS[1] / TILE)), bytes);
}

/// Makes columns in the middle of a tile and at its corner, and its horizon.
fn load(bytes: &[u8], elevation: Option<&TempDir>) -> Result<(), PassError> {
    let folder = TempDir::new().unwrap();
    put(&folder, bytes);
    let world = World::open(folder.path(), elevation.map(TempDir::path), PARIS);
    world.try_column(0, 0)?;
    world.far(&[[100, 100]], 16);
    Ok(())
}

fn refusal(bytes: &[u8]) -> String {
    let Err(PassError::Retry(cause)) = load(bytes, None) else { panic!("the tile was not refused") };
    cause
}

#[test]
fn the_valid_fixtures_of_the_specification_load() {
    let Some(folder) = real_data("tiles/spec-fixtures") else { return };
    let fixtures: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(fixtures.len() >= 24);
    for fixture in fixtures {
        let bytes = std::fs::read(fixture.join("tile.mvt")).unwrap();
        // Under this name their geometry is drawn, and not only parsed.
        let mut as_water = bytes.clone();
        if let Some(at) = bytes.array_windows().position(|name| name == b"hello") {
            as_water[at..at + 5].copy_from_slice(b"water");
        }
        assert_eq!([load(&bytes, None), load(&as_water, None)], [Ok(()), Ok(())], "{}", fixture.display());
    }
}

#[test]
fn tiles_past_the_limits_are_refused() {
    let encode = |features: &[Drawn]| Tiling::default().encode(features, [0, 0]);
    let crowd = vec![point("poi", [5, 5], &[]); MAX_FEATURES + 1];
    assert!(refusal(&encode(&crowd)).contains("200001 features, and the limit is 200000"));
    assert!(
        refusal(&encode(&vec![rectangle("water", [0, 0, 1024, 1024], &[]); 2001]))
            .contains("cover it more than")
    );
    let mut zigzag = MvtTileBuilder::new().layer("roads").unwrap().feature_of(MvtGeomType::LineString);
    zigzag.line((0..=MAX_VERTICES as i32).map(|index| MvtCoord::from([index % 2, 0]))).unwrap();
    assert!(refusal(&zigzag.end().encode()).contains("vertices, and the limit is 2000000"));
}

#[test]
fn a_damaged_tile_is_not_taken_for_empty_and_is_read_again() {
    let (folder, whole) = (
        TempDir::new().unwrap(),
        Tiling::default().encode(&[rectangle("water", [0, 0, 900, 900], &[])], [0, 0]),
    );
    put(&folder, &whole[..whole.len() - 3]);
    let world = World::open(folder.path(), None, PARIS);
    assert!(
        matches!(world.try_column(500, 500), Err(PassError::Retry(cause)) if cause.contains("15/16596/11270"))
    );
    put(&folder, &whole);
    std::thread::sleep(Duration::from_millis(250));
    assert_eq!(world.block(500, -1, 500), "water");
}

#[test]
fn a_bad_picture_or_a_huge_tile_fails_only_its_own_columns_until_it_is_mended() {
    let (tiles, elevation) = (Tiling::default().write(&[]), Tiling::default().write_elevation(|_, _| 100.0));
    let picture = tile_path(&elevation, 13, PARIS).with_extension("png");
    let mut garbled = std::fs::read(&picture).unwrap();
    garbled[20..60].fill(7);
    let huge = [&b"\x1f\x8b"[..], &vec![0; 17 << 20]].concat();
    for (path, bad, words) in
        [(picture, garbled, "damaged"), (tile_path(&tiles, 15, PARIS).with_extension("pbf"), huge, "16 MiB")]
    {
        let good = std::fs::read(&path).unwrap();
        write(path.clone(), &bad);
        let world = World::open(tiles.path(), Some(elevation.path()), PARIS);
        let failure = world.try_column(500, 500).err();
        assert!(matches!(&failure, Some(PassError::Retry(cause)) if cause.contains(words)), "{failure:?}");
        assert_eq!(world.height(-500, 500), 100);
        write(path, &good);
        std::thread::sleep(Duration::from_millis(250));
        assert_eq!(world.height(500, 500), 100);
    }
}

#[test]
fn no_geometry_or_attribute_breaks_generation() {
    const KINDS: &[(&str, MvtGeomType, Tags)] = &[
        ("building", MvtGeomType::Polygon, &[]),
        ("water", MvtGeomType::Polygon, &[]),
        ("contour", MvtGeomType::Polygon, &[]),
        ("landuse", MvtGeomType::Polygon, &[("class", "pitch")]),
        ("landuse", MvtGeomType::Polygon, &[("class", "wood")]),
        ("waterway", MvtGeomType::LineString, &[("class", "river")]),
        ("road", MvtGeomType::LineString, &[("class", "primary")]),
        ("road", MvtGeomType::LineString, &[("class", "rail"), ("structure", "tunnel")]),
        ("road", MvtGeomType::LineString, &[("class", "motorway"), ("structure", "bridge")]),
        ("pois", MvtGeomType::Point, &[("kind", "tree")]),
    ];
    const NUMBERS: [f64; 8] = [0.0, 0.01, 3.0, 30.0, -11_000.0, 11_000.0, 1e30, f64::NAN];
    let cliffs =
        Tiling::default().write_elevation(|x, z| if (x + z) % 96.0 < 48.0 { 9000.0 } else { -500.0 });
    for seed in 0..60 {
        let (mut rng, mut tile) = (fastrand::Rng::with_seed(seed), MvtTileBuilder::new());
        for &(name, kind, tags) in KINDS.iter().filter(|(name, ..)| *name != "contour" || seed % 10 == 0) {
            let mut layer = tile.layer(name).unwrap();
            layer.extent([1, 512, 4096, 4096, 4096, u32::MAX][rng.usize(..6)].try_into().unwrap());
            for _ in 0..4 {
                let (mut feature, reach) =
                    (layer.feature_of(kind), [2, 600, 600, 9000, 1 << 26][rng.usize(..5)]);
                let points: Vec<_> = (0..rng.usize(2..8))
                    .map(|_| MvtCoord::from([(); 2].map(|()| rng.i32(-reach / 4..reach))))
                    .collect();
                _ = match kind {
                    MvtGeomType::Polygon => feature.ring(points, true),
                    MvtGeomType::LineString => feature.line(points),
                    _ => feature.points(points),
                };
                tags.iter().for_each(|(key, value)| _ = feature.tag_string(key, *value).unwrap());
                for key in ["height", "min_height"] {
                    feature.tag_double(key, NUMBERS[rng.usize(..NUMBERS.len())]).unwrap();
                }
                layer = feature.end();
            }
            tile = layer.end();
        }
        let mut bytes = tile.encode();
        let elevation = (seed % 2 == 1).then_some(&cliffs);
        assert_eq!(load(&bytes, elevation), Ok(()), "seed {seed}");
        for _ in 0..3 {
            let at = rng.usize(8..bytes.len());
            bytes[at] = rng.u8(..);
        }
        assert!(!matches!(load(&bytes, elevation), Err(PassError::Fatal(_))), "seed {seed}");
    }
}
