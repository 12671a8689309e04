//! `cargo xtask map FILE [SEED [CONTINENT_SIZE [STEP [X Z]]]]`: draws a shaded map of the default world as a PNG.

#[path = "../tests/support/mod.rs"]
mod support;

use std::error::Error;
use std::task::{Poll, Waker};

use glam::Vec3;
use strata_voxel::BlockTable;
use strata_worldgen::FarSample;

const PIXELS: usize = 1200;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name the file to write")?;
    let argument =
        |index, default| std::env::args().nth(index).map_or(Ok(default), |text| text.parse::<i32>());
    let (seed, size) = (argument(2, 0)? as u64, argument(3, 6144)?);
    let land = support::land(seed, size);
    let (home, radius) = land.home();
    let step = argument(4, (2 * radius / PIXELS as i32).max(1))?;
    let centre = [argument(5, home[0])?, argument(6, home[1])?];

    let pipeline = support::world(seed, &land, Vec::new());
    let mut rows = Vec::new();
    for z in 0..=PIXELS as i32 {
        let at = |axis: usize, index: i32| centre[axis] + (index - PIXELS as i32 / 2) * step;
        let spots: Vec<_> = (0..=PIXELS as i32).map(|x| [at(0, x), at(1, z)]).collect();
        let Poll::Ready(samples) = pipeline.sample_far(&spots, step, Waker::noop()) else {
            unreachable!("no other thread plans")
        };
        rows.push(samples?);
    }
    let mut pixels = Vec::new();
    for (z, x) in (0..PIXELS).flat_map(|z| (0..PIXELS).map(move |x| (z, x))) {
        let around = [rows[z][x], rows[z][x + 1], rows[z + 1][x]];
        pixels.extend(shade(around, step, pipeline.blocks()).to_array().map(|channel| channel as u8));
    }
    let mut encoder = png::Encoder::new(std::fs::File::create(path)?, PIXELS as u32, PIXELS as u32);
    encoder.set_color(png::ColorType::Rgb);
    Ok(encoder.write_header()?.write_image_data(&pixels)?)
}

/// Takes a sample and the next ones along x and z.
fn shade([here, east, south]: [FarSample; 3], step: i32, blocks: &BlockTable) -> Vec3 {
    let depth = (here.surface.water - here.surface.ground) as f32;
    if depth > 0.0 {
        return Vec3::new(70.0, 150.0, 200.0)
            .lerp(Vec3::new(22.0, 58.0, 112.0), (depth / 36.0).min(1.0).sqrt());
    }
    let rise = |next: FarSample| (next.surface.water - here.surface.water) as f32 / step as f32;
    let light =
        Vec3::new(-rise(east), 0.8, -rise(south)).normalize().dot(Vec3::new(-0.5, 0.7, -0.5)).max(0.0);
    let block = here.cover.map_or(here.ground_block, |(block, _)| block);
    let [_, red, green, blue] = colour(&blocks.type_of(block).name).to_be_bytes().map(f32::from);
    Vec3::new(red, green, blue) * (0.4 + 0.85 * light + here.surface.ground as f32 / 1500.0)
}

fn colour(block: &str) -> u32 {
    match block {
        "grass" => 0x6a9642,
        "moss" => 0x55783f,
        "dry_grass" => 0xa39e50,
        "sand" | "sandstone" => 0xd4c193,
        "red_sandstone" => 0xb06f48,
        "snow" => 0xdce3ec,
        "leaves" => 0x3b6a35,
        "birch_leaves" => 0x63883a,
        "spruce_leaves" => 0x2b4f3c,
        "autumn_leaves" => 0xb5702c,
        "blossom" => 0xdba3b4,
        _ => 0x8a8884,
    }
}
