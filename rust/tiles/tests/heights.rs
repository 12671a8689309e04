mod support;

use std::f64::consts::PI;

use strata_tiles::{Encoding, TileKey, decode_heights};
use support::*;

#[test]
fn the_encoding_is_told_from_the_values() {
    for (encoding, colour, metres) in [
        (Encoding::TerrainRgb, [1, 134, 160], 0.0),
        (Encoding::TerrainRgb, [2, 224, 64], 8848.0),
        (Encoding::Terrarium, [128, 118, 128], 118.5),
        (Encoding::Terrarium, [126, 82, 0], -430.0),
    ] {
        for stated in [None, Some(encoding)] {
            let heights = decode_heights(&png(8, |_| colour), stated).unwrap();
            assert_eq!((heights.side, heights.metres), (8, vec![metres; 64]));
        }
    }
}

#[test]
fn a_rim_is_cut_off_and_a_gap_is_sea_level() {
    let picture = png(258, |index| if index == 260 { [0; 3] } else { [128, (index / 258) as u8, 0] });
    let heights = decode_heights(&picture, None).unwrap();
    assert_eq!((heights.side, &heights.metres[..3], heights.metres[256]), (256, &[1.0, 0.0, 1.0][..], 2.0));
}

#[test]
fn other_pictures_are_refused() {
    assert_fails(
        decode_heights(&png(8, |_| [240, 230, 220]), None),
        false,
        "neither Terrain-RGB nor Terrarium",
    );
    assert_fails(decode_heights(&tile_named("a"), None), false, "PNG or WebP");
    let mut header = Vec::new();
    drop(png::Encoder::new(&mut header, 60_000, 60_000).write_header());
    assert_fails(decode_heights(&header, None), false, "at most 2048 pixels");
}

#[test]
fn real_tiles_give_the_known_heights() {
    for (name, latitude, longitude, metres) in [
        ("bad-schandau-terrarium.pmtiles", 50.905488, 14.204129, 118.0),
        ("fuji-terrain-rgb", 35.3606, 138.7274, 3751.0),
        ("monaco-terrain-rgb", 43.7394, 7.4274, 52.1),
        ("monaco-terrarium", 43.7394, 7.4274, 52.1),
    ] {
        let Some(path) = real(&format!("elevation/{name}")) else { continue };
        let source = open(path);
        let z = info(&source).unwrap().max_zoom;
        let from_north = 0.5 - f64::to_radians(latitude).tan().asinh() / (2.0 * PI);
        let [x, y] = [longitude / 360.0 + 0.5, from_north].map(|share| share * f64::from(1 << z));
        let bytes = tile(&source, TileKey { z, x: x as u32, y: y as u32 }).unwrap().expect(name);
        let heights = decode_heights(&bytes, None).unwrap();
        let [column, row] = [x, y].map(|at| (at.fract() * heights.side as f64) as usize);
        let found = heights.metres[row * heights.side + column];
        assert!((found - metres).abs() < 1.0, "{name}: {found}");
    }
}
