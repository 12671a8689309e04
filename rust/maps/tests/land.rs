mod support;

use std::collections::BTreeSet;
use std::task::{Poll, Waker};

use strata_maps::StyleSettings;
use strata_maps::grid::*;
use support::*;
use tempfile::TempDir;

const PRIMARY: Tags = &[("class", "primary")];

#[test]
fn the_grid_is_web_mercator() {
    assert_eq!(geo_to_voxel(0.0, 0.0), [1 << 24; 2]);
    assert_eq!([geo_to_voxel(90.0, -180.0), geo_to_voxel(-90.0, 180.0)], [[0, 0], [0, WORLD_SIZE - 1]]);
    assert_eq!(geo_to_voxel(48.87065, 2.33232).map(|at| at >> 11), [8298, 5635]);
    assert!((voxel_size(0.0) - 1.1943).abs() < 1e-4 && (voxel_size(60.0) - 0.59716).abs() < 1e-4);
    let mut rng = fastrand::Rng::with_seed(1);
    for spot in (0..1000).map(|_| [rng.i32(0..WORLD_SIZE), rng.i32(0..WORLD_SIZE)]) {
        let [latitude, longitude] = voxel_to_geo([spot[0] - WORLD_SIZE, spot[1]]);
        assert_eq!(geo_to_voxel(latitude, longitude), spot);
    }
}

#[test]
fn four_schemas_give_one_world() {
    let (house, pond, wood, street) =
        ([20, 20, 50, 50], [60, 20, 90, 50], [20, 100, 90, 130], ([0, 70], [200, 70]));
    let map = |layers: [&'static str; 4], tags: [Tags; 4]| {
        let areas = [house, pond, wood].into_iter().zip(layers).zip(tags);
        let areas = areas.map(|((area, layer), tags)| rectangle(layer, area, tags));
        World::of(&areas.chain([line(layers[3], street.0, street.1, tags[3])]).collect::<Vec<_>>())
    };
    let worlds = [
        map(
            ["building", "water", "landuse", "road"],
            [
                &[("height", "22"), ("extrude", "true"), ("underground", "false")],
                &[],
                &[("class", "wood")],
                &[("class", "primary"), ("oneway", "false")],
            ],
        ),
        map(
            ["building", "water", "landcover", "transportation"],
            [
                &[("render_height", "22")],
                &[("class", "lake")],
                &[("class", "wood"), ("subclass", "forest")],
                PRIMARY,
            ],
        ),
        map(
            ["buildings", "water", "landuse", "roads"],
            [
                &[("height", "22"), ("kind", "building")],
                &[("kind", "water")],
                &[("kind", "forest")],
                &[("kind", "major_road"), ("kind_detail", "primary")],
            ],
        ),
        map(
            ["buildings", "water_polygons", "land", "streets"],
            [
                &[("height", "22")],
                &[("kind", "water")],
                &[("kind", "forest")],
                &[("kind", "primary"), ("bridge", "false")],
            ],
        ),
    ];
    for world in &worlds {
        assert_eq!(
            (world.height(35, 35), world.surface(75, 35).water, world.block(75, -1, 35)),
            (28, 0, "water")
        );
        assert_eq!(
            [60, 65, 79, 90, 110].map(|z| world.top(55, z)),
            ["pavement", "asphalt", "pavement", "grass", "moss"]
        );
        assert!((20..90).any(|x| (100..130).any(|z| world.block(x, 1, z).ends_with("log"))));
        assert_eq!((0..64).filter(|&x| world.top(x, 70) == "road_marking").count(), 32);
    }
}

#[test]
fn covers_and_single_trees_get_their_blocks() {
    let plots: [(Tags, &str); 6] = [
        (&[("kind", "beach")], "sand"),
        (&[("kind", "glacier")], "snow"),
        (&[("kind", "farmland")], "crops"),
        (&[("kind", "pitch")], "turf"),
        (&[("kind", "pitch"), ("sport", "tennis")], "clay_court"),
        (&[("kind", "parking")], "asphalt"),
    ];
    let mut map: Vec<_> = (0..)
        .zip(plots)
        .map(|(index, (tags, _))| rectangle("landuse", [20 * index, 0, 20 * index + 20, 20], tags))
        .collect();
    map.push(rectangle("water", [0, 40, 20, 50], &[("kind", "swimming_pool")]));
    map.push(point("pois", [60, 60], &[("kind", "tree")]));
    map.push(line("roads", [0, 90], [100, 90], &[("kind", "rail")]));
    map.push(rectangle("water_polygons", [100, 40, 120, 60], &[("kind", "glacier")]));
    let world = World::of(&map);
    assert_eq!(world.top(110, 50), "snow");
    (0..).zip(plots).for_each(|(index, (_, block))| assert_eq!(world.top(20 * index + 10, 10), block));
    assert_eq!(
        [world.top(60, 10), world.top(10, 45), world.block(60, 2, 60)],
        ["pitch_line", "pool_tiles", "log"]
    );
    assert_eq!(
        [88, 89, 90, 91, 92].map(|z| world.top(50, z)),
        ["gravel", "rail", "sleepers", "rail", "gravel"]
    );
}

fn crossing(structure: &'static str) -> Vec<Drawn> {
    vec![
        rectangle("water", [-50, -400, 50, 400], &[("class", "river")]),
        line("transportation", [-300, 20], [-90, 20], PRIMARY),
        line("transportation", [-90, 20], [30, 20], PRIMARY).with("brunnel", structure),
        line("transportation", [30, 20], [90, 20], PRIMARY).with("brunnel", structure),
        line("transportation", [90, 20], [300, 20], PRIMARY),
    ]
}

#[test]
fn a_bridge_rises_over_water_without_a_step() {
    for world in [
        World::of(&crossing("bridge")),
        World::on_hills(&crossing("bridge"), |x, _| 40.0 + 0.3 * (x.abs() - 70.0).max(0.0)),
    ] {
        let heights: Vec<_> = (-120..120).map(|x| world.height(x, 23)).collect();
        assert!(heights.array_windows().all(|[a, b]| (a - b).abs() <= 1), "{heights:?}");
        let level = world.surface(10, 100).water;
        assert_eq!([level - 1, level + 2].map(|y| world.block(10, y, 23)), ["water", "air"]);
        assert_eq!((world.height(10, 23) - level, world.top(10, 23)), (7, "asphalt"));
        assert!(world.assert_water_stays(64) > 1000);
    }
}

#[test]
fn a_tunnel_dips_under_water_and_can_be_walked() {
    let world = World::of(&crossing("tunnel"));
    let floor = |x: i32| (-30..1).find(|&y| world.block(x, y - 1, 23) == "asphalt").unwrap();
    for x in -120..120 {
        assert!(
            (floor(x) - floor(x + 1)).abs() <= 1
                && (1..4).all(|up| world.block(x, floor(x) + up, 23) == "air"),
            "at {x}"
        );
    }
    assert_eq!((floor(0), world.surface(0, 23).water, world.top(-60, 23)), (-12, 0, "grass"));
    assert!(world.assert_water_stays(64) > 1000);
}

#[test]
fn on_hills_lakes_are_flat_roads_are_level_across_and_no_water_leaks() {
    let map = [
        rectangle("water", [-40, -30, 30, 40], &[("class", "lake")]),
        rectangle("water", [60, -900, 80, 900], &[("class", "river")]),
        line("waterway", [-60, -200], [-60, 200], &[("class", "stream")]),
        line("transportation", [-200, -70], [200, -70], PRIMARY),
    ];
    let world = World::on_hills(&map, |x, z| 200.0 + 0.15 * x + 0.1 * z + 3.0 * (x / 20.0).sin());
    let levels: BTreeSet<_> = square(30).step_by(7).map(|(x, z)| world.surface(x, z).water).collect();
    assert!(levels.len() == 1 && (195..201).contains(levels.first().unwrap()), "{levels:?}");
    assert!(world.surface(70, 500).water - world.surface(70, -500).water > 80, "the river falls");
    assert!(world.assert_water_stays(96) > 10_000);
    for x in (-40..40).step_by(3) {
        assert_eq!(world.height(x, -76), world.height(x, -64), "at {x}");
    }
    assert!(world.height(150, -72) - world.height(-150, -72) > 40);
}

#[test]
fn a_lake_of_many_tiles_has_one_level_or_at_least_no_wall() {
    const LAKE: Tags = &[("class", "lake")];
    let (tiles, elevation) = (TempDir::new().unwrap(), Tiling::default().write_elevation(|_, _| 680.0));
    let flat = std::fs::read(tile_path(&elevation, 13, PARIS).with_extension("png")).unwrap();
    write(tile_path(&elevation, 6, PARIS).with_extension("png"), &flat);
    for index in 0..20 {
        let piece = rectangle("water", [100, 100 - index * TILE, 900, (20 - index) * TILE - 100], LAKE);
        write_tile(&tiles, 15, [PARIS[0], PARIS[1] + index * TILE], &[piece]);
    }
    let count_levels = || {
        let world = World::open(tiles.path(), Some(elevation.path()), PARIS);
        let borders = (1..20).flat_map(|index| [index * TILE - 1, index * TILE]);
        let surfaces: Vec<_> = borders.map(|z| world.surface(500, z)).collect();
        assert!(surfaces.iter().all(|it| it.water > it.ground && (it.water - 680).abs() < 3), "{surfaces:?}");
        surfaces.iter().map(|it| it.water).collect::<BTreeSet<_>>().len()
    };
    assert!(count_levels() > 1, "voxels grow towards the equator");
    write_tile(&tiles, 9, PARIS, &[rectangle("water", [322, 98, 334, 414], LAKE)]);
    assert_eq!(count_levels(), 1);
}

#[test]
fn a_tile_without_contour_lines_lies_as_high_as_those_around_it() {
    let contour = |x: i32, metres: i32| line("contour", [x, -1100], [x, 1100], &[]).with("height", metres);
    let tiles = Tiling::default().write(&[contour(-900, 200), contour(-300, 210)]);
    write_tile(&tiles, 12, PARIS, &[contour(400, 210)]);
    write(tiles.path().join("metadata.json"), br#"{"json": "{\"vector_layers\": [{\"id\": \"contour\"}]}"}"#);
    let world = World::open(tiles.path(), None, PARIS);
    for x in [-200, -1, 0, 500, 1023, 1024] {
        assert!(
            (world.height(x, 500) as f32 - 210.0 / VOXEL_METRES).abs() < 2.0,
            "{} at {x}",
            world.height(x, 500)
        );
    }
}

#[test]
fn contours_give_an_even_slope_across_tiles() {
    let contour = |index: i32| 200 + 10 * index;
    let areas =
        (-9..10).map(|it| rectangle("contour", [100 * it, -1100, 1100, 1100], &[]).with("ele", contour(it)));
    let lines = (-9..10)
        .map(|it| line("contour", [100 * it, -1100], [100 * it, 1100], &[]).with("height", contour(it)));
    for world in [World::of(&areas.collect::<Vec<_>>()), World::of(&lines.collect::<Vec<_>>())] {
        for (x, z) in (-200..200).step_by(7).flat_map(|x| [(x, -1), (x, 0)]) {
            let expected = (200.0 + 0.1 * x as f32) / VOXEL_METRES;
            assert!(
                (world.height(x, z) as f32 - expected).abs() < 2.0,
                "{} at {x}, not {expected}",
                world.height(x, z)
            );
        }
    }
}

#[test]
fn the_horizon_shows_the_same_and_reads_lower_zooms_from_further_off() {
    let map = [
        rectangle("building", [64, 64, 192, 192], &[("height", "22")]),
        rectangle("water", [256, 0, 512, 256], &[]),
    ];
    let folder = Tiling::default().write(&map);
    // The whole of this tile of zoom 11 is sea, also where zoom 15 has no tile.
    let sea =
        Tiling::default().encode(&[rectangle("water", [-9, -9, 1033, 1033], &[("class", "ocean")])], [0, 0]);
    write(folder.path().join(format!("11/{}/{}.pbf", PARIS[0] >> 14, PARIS[1] >> 14)), &sea);
    let world = World::open(folder.path(), None, PARIS);
    for step in [2, 5, 8] {
        let spots = [[130, 130], [380, 130], [130, 380], [1500, 130]];
        for ([x, z], far) in spots.into_iter().zip(world.far(&spots, step)) {
            assert_eq!(
                (far.surface, world.name_of(far.ground_block)),
                (world.surface(x, z), world.top(x, z)),
                "at {x}, {z}"
            );
        }
    }
    assert_eq!([world.block(130, -1, 380), world.block(1500, -1, 130)], ["grass", "water"]);
    let coarse = world.far(&[[130, 130]], 128)[0].surface;
    assert!(coarse.water == 0 && coarse.ground < 0);
}

#[test]
fn features_are_named_from_their_labels() {
    let world = World::of(&[
        rectangle("building", [20, 20, 50, 50], &[("render_height", "22")]),
        point("poi", [30, 30], &[("class", "library"), ("name", "Bibliothèque")]),
        line("transportation", [0, 70], [200, 70], PRIMARY),
        line("transportation_name", [0, 70], [200, 70], &[("name", "Rue Haute")]),
    ]);
    let at = |x: i32, z: i32| {
        let answer = world.atlas.poll_feature_at(
            [PARIS[0] + x, PARIS[1] + z],
            &StyleSettings::default(),
            Waker::noop(),
        );
        let Poll::Ready(Ok(feature)) = answer else { panic!("{answer:?}") };
        feature.map(|it| format!("{} {} {} {:?}", it.kind, it.class, it.name, it.height))
    };
    assert_eq!(at(45, 45).as_deref(), Some("building  Bibliothèque Some(22.0)"));
    assert_eq!(at(45, 76).as_deref(), Some("road primary Rue Haute None"));
    assert_eq!(at(45, 120), None);
}
