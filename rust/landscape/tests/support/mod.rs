//! The default world without an engine.

use std::sync::Arc;

use strata_landscape::passes::*;
use strata_landscape::{Land, LandSettings};
use strata_voxel::*;
use strata_worldgen::{Pass, Pipeline};

pub fn blocks() -> Arc<BlockTable> {
    let levels = ["source", "falling", "7"].map(String::from).into();
    let water = BlockType {
        opacity: Opacity::Translucent,
        is_water: true,
        states: vec![BlockState { name: "level".into(), values: levels }],
        ..BlockType::new("water")
    };
    Arc::new(BlockTable::new([BlockType::new("stone"), water]).unwrap())
}

pub fn land(seed: u64, continent_size: i32) -> Arc<Land> {
    Arc::new(Land::new(seed, &LandSettings { continent_size, ..LandSettings::default() }, -64..384).unwrap())
}

pub fn world(seed: u64, land: &Arc<Land>, more: Vec<Box<dyn Pass>>) -> Arc<Pipeline> {
    let blocks = blocks();
    let mut passes: Vec<Box<dyn Pass>> =
        vec![Box::new(Continents::new(land.clone(), &blocks, &"stone".into(), &"water".into()).unwrap())];
    passes.extend(more);
    Arc::new(Pipeline::new(blocks, seed, -4..24, passes).unwrap())
}
