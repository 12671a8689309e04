mod support;

use strata_maps::grid::WORLD_SIZE;
use strata_maps::{Fit, StyleSettings};
use strata_worldgen::PassError;
use support::*;

const TALL: Tags = &[("render_height", "22")];
/// That height in voxels.
const TALL_TOP: i32 = 28;

fn assert_same_voxels(a: &World, b: &World, half: i32, ys: std::ops::Range<i32>) {
    for ((x, z), y) in square(half).flat_map(|spot| ys.clone().map(move |y| (spot, y))) {
        assert_eq!(a.block(x, y, z), b.block(x, y, z), "at {x}, {y}, {z}");
    }
}

#[test]
fn a_rectangle_across_four_tiles_has_no_seam() {
    for (extent, buffer) in [(4096, 16), (4096, 0), (512, 4), (8192, 64)] {
        for tags in [TALL, &[]] {
            let world = World::tiled(
                Tiling { extent, buffer, ..Tiling::default() },
                &[rectangle("building", [-30, -20, 40, 26], tags)],
            );
            let profile = |x, z| (-2..40).map(|y| world.block(x, y, z)).collect::<Vec<_>>();
            assert!(tags.is_empty() || world.height(0, 0) == TALL_TOP);
            assert_eq!(profile(0, 0)[3], "air");
            for (x, z) in square(14) {
                assert_eq!(
                    profile(x, z),
                    profile(0, 0),
                    "at {x}, {z} with extent {extent} and buffer {buffer}"
                );
            }
            let walls = [(-30, -10), (39, 10), (20, -20), (-20, 25)].map(|(x, z)| world.block(x, 3, z));
            assert!(walls.iter().all(|&wall| wall == walls[0] && wall != "air"), "{walls:?}");
            assert_eq!([(-31, 0), (40, 0), (0, -21), (0, 26)].map(|(x, z)| world.height(x, z)), [0; 4]);
        }
    }
}

#[test]
fn the_way_tiles_are_cut_changes_no_voxel() {
    let map = [
        rectangle("building", [-30, -20, 12, 6], TALL).with_hole([-20, -12, 4, -4]),
        rectangle("building", [12, -20, 30, 6], &[("render_height", "19")]),
        line("transportation", [-90, 14], [90, 14], &[("class", "primary")]),
        rectangle("landcover", [-60, 24, 60, 60], &[("class", "wood")]),
    ];
    let bare = World::tiled(Tiling { buffer: 0, ..Tiling::default() }, &map);
    assert_same_voxels(&World::of(&map), &bare, 40, -2..30);
}

#[test]
fn the_world_wraps_at_the_date_line() {
    let map = [
        rectangle("building", [-10, -10, 10, 10], TALL),
        rectangle("landcover", [-40, 14, 40, 40], &[("class", "wood")]),
    ];
    let [west, east] =
        [0, WORLD_SIZE].map(|x| World::tiled(Tiling { origin: [x, PARIS[1]], ..Tiling::default() }, &map));
    assert_eq!([-1, 0].map(|x| (west.height(x, 0), west.block(x, 1, 0))), [(TALL_TOP, "air"); 2]);
    assert_same_voxels(&west, &east, 24, -1..30);
}

#[test]
fn a_building_has_storeys_windows_a_door_and_a_courtyard() {
    let world =
        World::of(&[rectangle("building", [100, 100, 160, 150], TALL).with_hole([120, 115, 140, 135])]);
    let floors: Vec<_> = (0..TALL_TOP).filter(|&y| world.block(110, y, 110) == "planks").collect();
    assert_eq!(floors, [3, 7, 11, 15, 19]);
    let count = |y: i32, z: i32, block: &str| (101..159).filter(|&x| world.block(x, y, z) == block).count();
    assert!((15..25).contains(&count(5, 100, "glazing")));
    assert_eq!((count(1, 100, "air"), count(5, 100, "air")), (6, 0));
    assert_eq!((world.height(130, 125), world.top(130, 125)), (0, "grass"));
    assert!(count(5, 114, "glazing") > 4, "the courtyard has windows");
    assert_eq!([100, 101, 102, 103, 104].map(|z| world.height(110, z)), [25, 26, 27, 28, 28]);
}

#[test]
fn parts_stand_on_each_other_and_hidden_outlines_are_left_out() {
    let world = World::of(&[
        rectangle("building", [100, 100, 160, 160], &[("render_height", "90"), ("hide_3d", "true")]),
        rectangle("building", [100, 100, 140, 140], TALL),
        rectangle("building", [120, 120, 150, 130], &[("render_height", "55"), ("render_min_height", "22")]),
    ]);
    assert_eq!(
        [(110, 110), (130, 125), (145, 125), (155, 155)].map(|(x, z)| world.height(x, z)),
        [28, 70, 70, 0]
    );
    assert!((0..28).all(|y| world.block(145, y, 125) == "air") && world.block(145, 28, 125) != "air");
}

#[test]
fn a_building_on_a_slope_is_level_across_tiles() {
    let world =
        World::on_hills(&[rectangle("building", [-30, -20, 30, 20], TALL)], |x, z| 100.0 + 0.2 * x + 0.1 * z);
    assert!(square(16).all(|(x, z)| world.height(x, z) == 100 + TALL_TOP));
    assert!(square(16).all(|(x, z)| [world.block(x, 99, z), world.block(x, 100, z)] == ["stone", "air"]));
    assert_eq!([-200, 200].map(|x| world.height(x, 0)), [60, 140]);
    assert!((80..100).all(|y| world.block(-30, y, -20) != "air"), "it stands on a foundation");
}

#[test]
fn columns_that_are_too_low_are_reported_once_and_can_be_fitted() {
    let world = World::on_hills(&[], |x, _| 800.0 + 0.05 * x);
    assert_eq!([world.height(0, 0), world.height(300, 0)], [704; 2]);
    let warnings = std::mem::take(&mut *world.warnings.lock().unwrap());
    assert!(
        matches!(&warnings[..], [only] if only.contains("from -64 to 704") && only.contains("48.87")),
        "{warnings:?}"
    );
    world.far(&[[0, 0], [300, 0]], 8);
    let warnings = world.warnings.lock().unwrap();
    assert!(matches!(&warnings[..], [only] if only.contains("the horizon reaches")), "{warnings:?}");
    let sections = world.atlas.sections_around(PARIS).unwrap();
    assert!(sections.start == -4 && (110..150).contains(&sections.end), "{sections:?}");
    let summit = World::on_hills(&[], |_, _| 9000.0);
    let sections = summit.atlas.sections_around(PARIS);
    assert!(sections.clone().is_ok_and(|it| it.len() == 256 && it.contains(&(9000 / 16))), "{sections:?}");
}

#[test]
fn fitted_columns_ask_to_grow_and_only_guessed_ones_to_move() {
    let wanted = |fit, ground: f32| {
        let (tiles, elevation) =
            (Tiling::default().write(&[]), Tiling::default().write_elevation(|_, _| ground));
        let world = World::with(tiles.path(), Some(elevation.path()), PARIS, &StyleSettings::default(), fit);
        match world.try_column(0, 0) {
            Err(PassError::Outgrown { wanted, .. }) => Some(wanted),
            other => other.map(|_| None).unwrap(),
        }
    };
    assert_eq!([wanted(Fit::Guessed, 100.0), wanted(Fit::Measured, 9000.0)], [None, None]);
    assert_eq!(wanted(Fit::Measured, 2000.0), Some(-4..192));
    assert_eq!(wanted(Fit::Measured, 3900.0), Some(-4..252));
    assert_eq!(wanted(Fit::Guessed, 9000.0), Some(430..686));
}

#[test]
fn parts_take_the_place_of_their_outline() {
    let world = World::of(&[
        rectangle("buildings", [0, 0, 90, 40], &[("kind", "building"), ("height", "60")]),
        rectangle("buildings", [0, 0, 60, 40], &[("kind", "building_part"), ("height", "22")]),
    ]);
    assert_eq!([world.height(30, 20), world.height(75, 20)], [TALL_TOP, 76]);
}

#[test]
fn a_default_height_replaces_the_stand_ins_of_openmaptiles() {
    let heights: [Tags; 4] =
        [&[("render_height", "5")], &[("render_height", "3.66")], &[("height", "5")], TALL];
    let map: Vec<_> = (0..)
        .zip(heights)
        .map(|(at, tags)| rectangle("building", [80 * at, 0, 80 * at + 70, 70], tags))
        .collect();
    let tiles = Tiling::default().write(&map);
    for (default_height, expected) in [(0.0, [6, 5, 6, TALL_TOP]), (11.0, [14, 14, 6, TALL_TOP])] {
        let style = StyleSettings { default_height, placeholder_height: 0.0, ..StyleSettings::default() };
        let world = World::with(tiles.path(), None, PARIS, &style, Fit::ByHand);
        assert_eq!([0, 1, 2, 3].map(|at| world.height(80 * at + 35, 35)), expected);
    }
}
