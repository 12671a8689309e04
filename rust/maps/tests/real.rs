mod support;

use serde_json::Value;
use strata_maps::grid::{geo_to_voxel, voxel_size};
use support::*;

fn open(tiles: &str, elevation: Option<&str>, latitude: f64, longitude: f64) -> Option<World> {
    let origin = geo_to_voxel(latitude, longitude).map(|at| at & -16);
    Some(World::open(&real_data(tiles)?, elevation.and_then(real_data).as_deref(), origin))
}

/// The probes were worked out from the tiles by another decoder.
#[test]
fn every_probe_has_its_kind_of_block_and_buildings_their_height() {
    for set in ["sf-mapbox", "paris-omt", "monaco-protomaps/monaco.pmtiles", "berlin-shortbread"] {
        let Some(tiles) = real_data(&format!("tiles/{set}")) else { return };
        let folder = if tiles.is_dir() { &tiles } else { tiles.parent().unwrap() };
        let probes: Vec<Value> =
            serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
        assert_eq!(probes.len(), 20);
        let world = World::open(&tiles, None, [0, 0]);
        for probe in probes {
            let [latitude, longitude] = ["lat", "lon"].map(|key| probe[key].as_f64().unwrap());
            let [x, z] = geo_to_voxel(latitude, longitude);
            let (surface, top) = (world.surface(x, z), world.top(x, z));
            let kind = match top {
                _ if surface.water > surface.ground => "water",
                "asphalt" | "road_marking" => "road",
                "grass" => "park",
                "zinc" | "slate" | "roof_tiles" | "concrete" => "building",
                other => other,
            };
            assert_eq!(kind, probe["kind"], "{set}: {probe}");
            if let Some(metres) = probe["height_m"].as_f64() {
                let height = (1..).find(|depth| world.block(x, surface.ground - 1 - depth, z) == "stone");
                let expected = metres / voxel_size(latitude);
                assert!(
                    (f64::from(height.unwrap()) - expected).abs() <= 2.0,
                    "{height:?}, not {expected}: {probe}"
                );
            }
        }
    }
}

#[test]
fn gzipped_folders_and_mbtiles_have_their_streets() {
    let towns = [
        open("tiles/bloemfontein-mapbox-gz", None, -29.11579, 26.21567),
        open("tiles/koh-samui-omt/koh-samui.mbtiles", None, 9.5315, 100.06227),
        open("tiles/monaco-omt", None, 43.73933, 7.42723),
    ];
    for world in towns.into_iter().flatten() {
        let spots = || square(32).map(|(x, z)| (4 * x, 4 * z));
        assert!(spots().filter(|&(x, z)| world.top(x, z) == "asphalt").count() > 100);
    }
}

#[test]
fn a_city_is_the_same_in_any_order() {
    let [Some(first), Some(second)] = [(); 2].map(|()| open("tiles/paris-omt", None, 48.8777, 2.3291)) else {
        return;
    };
    let corners: Vec<_> = square(12).map(|(x, z)| (16 * x, 16 * z)).collect();
    let backwards: Vec<_> = corners.iter().rev().map(|&(x, z)| second.try_column(x, z).unwrap()).collect();
    assert!(corners.iter().map(|&(x, z)| first.try_column(x, z).unwrap()).eq(backwards.into_iter().rev()));
    assert!(corners.iter().filter(|&&(x, z)| first.height(x, z) > 20).count() > 100);
}

#[test]
fn the_elbe_lies_flat_at_its_height_and_stays_in_its_bed() {
    let elevation = Some("elevation/bad-schandau-terrarium.pmtiles");
    let Some(world) = open("tiles/bad-schandau-omt", elevation, 50.9165, 14.1505) else { return };
    assert!(world.assert_water_stays(128) > 10_000);
    let wet = square(8).map(|(x, z)| world.surface(16 * x, 16 * z)).filter(|it| it.water > it.ground + 3);
    let levels: std::collections::BTreeSet<_> = wet.map(|it| it.water).collect();
    // 116 m, in voxels of 0.753 m.
    assert!(levels.len() == 1 && (150..160).contains(levels.first().unwrap()), "{levels:?}");
}

#[test]
fn the_sea_at_monaco_is_at_zero_and_stays_there() {
    let elevation = Some("elevation/monaco-terrain-rgb");
    let Some(world) = open("tiles/monaco-protomaps/monaco.pmtiles", elevation, 43.7365, 7.4255) else {
        return;
    };
    assert!(world.assert_water_stays(160) > 10_000);
    assert_eq!(world.surface(900, 600).water, 0);
}
