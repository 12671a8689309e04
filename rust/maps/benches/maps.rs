//! Whole towns from local tiles, from a cold start on two threads and without an engine.

#[path = "../tests/support/mod.rs"]
mod support;

use std::hint::black_box;
use std::time::Instant;

use strata_landscape::audit::generate;
use strata_voxel::{ColumnPos, EDGE};
use support::{World, real_data};

const THREADS: usize = 2;
/// The side of a tile of zoom 14, in columns.
const TILE: i32 = 2048 / EDGE;
/// Columns are asked for in squares of this side, as a viewer would.
const SQUARE: i32 = 32;

/// `corner` and `size` are in columns.
fn run(name: &str, tiles: &str, elevation: Option<&str>, corner: [i32; 2], size: [i32; 2]) {
    let Some(tiles) = real_data(tiles) else { return };
    let mut places: Vec<_> = (0..size[0]).flat_map(|x| (0..size[1]).map(move |z| [x, z])).collect();
    places.sort_by_key(|place| place.map(|at| at / SQUARE));
    let columns: Vec<_> = places.iter().map(|[x, z]| ColumnPos::new(corner[0] + x, corner[1] + z)).collect();
    let mut seconds = [(); 3].map(|()| {
        let start = Instant::now();
        let world = World::open(&tiles, elevation.and_then(real_data).as_deref(), [0, 0]);
        generate(&world.pipeline, &columns, THREADS, |_, column| drop(black_box(column))).unwrap();
        start.elapsed().as_secs_f64()
    });
    seconds.sort_by(f64::total_cmp);
    let (millions, median) = (columns.len() as f64 * f64::from(EDGE * EDGE) / 1e6, seconds[1]);
    println!(
        "{name}: {millions:.1} million ground positions in {median:.2} s, {:.1} million a second; peak memory {}",
        millions / median,
        peak_memory().unwrap_or("unknown".into())
    );
}

/// That of the process so far, where Linux tells it.
fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kib: u64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(format!("{} MiB", kib >> 10))
}

fn main() {
    run("Paris", "tiles/paris-omt", None, [8297 * TILE, 5634 * TILE], [3 * TILE, 2 * TILE]);
    run(
        "San Francisco, with contours",
        "tiles/sf-mapbox",
        None,
        [5237 * TILE / 2, 12_665 * TILE / 2],
        [3 * TILE / 2; 2],
    );
    let elevation = Some("elevation/bad-schandau-terrarium.pmtiles");
    run(
        "Bad Schandau, with elevation",
        "tiles/bad-schandau-omt",
        elevation,
        [8835 * TILE, 5490 * TILE],
        [2 * TILE; 2],
    );
}
