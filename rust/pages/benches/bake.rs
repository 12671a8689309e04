//! Prints the speed and the packing of baking. An argument keeps only the meshes whose names contain it.

#[path = "../tests/support/mod.rs"]
mod support;

use std::time::Instant;

use strata_pages::{Surface, bake};
use support::{models, shapes};

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    println!("{} threads", rayon::current_num_threads());
    println!(
        "{:<32} {:>9} {:>11} {:>11} {:>10} {:>6} {:>6} {:>14}",
        "mesh", "triangles", "triangles/s", "a leaf page", "any page", "roots", "levels", "bytes/triangle"
    );
    let run = |name: &str, surfaces: &dyn Fn() -> Vec<Surface>| {
        if name.contains(&filter) {
            measure(name, surfaces());
        }
    };
    for (name, surfaces) in models::real_models() {
        run(name, &|| surfaces.clone());
    }
    run("ball of six surfaces", &|| shapes::ball(256));
    run("faceted ball", &|| vec![shapes::faceted(&shapes::ball(128))]);
    run("gravel", &|| vec![shapes::gravel(20_000)]);
    run("hills", &|| vec![shapes::hills(2237)]);
}

fn measure(name: &str, surfaces: Vec<Surface>) {
    let start = Instant::now();
    let report = bake(surfaces, &[], std::io::sink()).unwrap();
    let triangles = report.triangles as f64;
    println!(
        "{name:<32} {triangles:>9} {:>11.0} {:>11.1} {:>10.1} {:>6} {:>6} {:>14.1}",
        triangles / start.elapsed().as_secs_f64(),
        triangles / report.full_detail_pages as f64,
        report.stored_triangles as f64 / report.pages as f64,
        report.root_pages,
        report.levels,
        report.file_bytes as f64 / triangles,
    );
}
