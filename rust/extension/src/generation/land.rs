use std::sync::Arc;

use godot::prelude::*;
use strata_landscape::biomes::{BiomeMap, BiomeSettings};
use strata_landscape::{Land, Spot};

use crate::convert::saturated;
use crate::errors::Fallible;
use crate::unbound::{Unbound, register_unbound};

/// Says what a generator's continents hold at any x and z, without generating it. Any thread may ask.
///
/// It keeps the settings that the generator had when `get_land` gave it, and knows of no later pass and no edit.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct VoxelLand {
    atlas: Arc<Atlas>,
}

#[godot_api]
impl VoxelLand {}

impl VoxelLand {
    pub fn of(land: Arc<Land>, seed: u64, biomes: Option<BiomeSettings>) -> Fallible<Gd<Self>> {
        let map = biomes.as_ref().map(|biomes| BiomeMap::new(biomes, seed, land.sea_level())).transpose()?;
        let names = biomes.into_iter().flat_map(|settings| settings.biomes).map(|biome| biome.name).collect();
        Ok(Gd::from_object(Self { atlas: Arc::new(Atlas { land, map, names }) }))
    }

    pub fn register_unbound_methods() {
        register_unbound!(VoxelLand {
            fn get_height(x: i64, z: i64) -> i32;
            fn get_water_level(x: i64, z: i64) -> i32;
            fn get_flow(x: i64, z: i64) -> Vector2;
            fn get_biome(x: i64, z: i64) -> GString;
            fn get_slope(x: i64, z: i64) -> f32;
            fn get_river_distance(x: i64, z: i64) -> f32;
            fn get_sea_distance(x: i64, z: i64) -> f32;
            fn get_temperature(x: i64, z: i64) -> f32;
            fn get_moisture(x: i64, z: i64) -> f32;
        });
    }
}

impl Unbound for VoxelLand {
    type State = Atlas;

    fn state(&self) -> &Arc<Atlas> {
        &self.atlas
    }
}

pub struct Atlas {
    land: Arc<Land>,
    map: Option<BiomeMap>,
    /// Of the biomes.
    names: Vec<String>,
}

impl Atlas {
    fn spot(&self, x: i64, z: i64) -> Spot {
        self.land.spot([x, z].map(saturated))
    }

    fn get_height(&self, x: i64, z: i64) -> i32 {
        self.spot(x, z).ground
    }

    fn get_water_level(&self, x: i64, z: i64) -> i32 {
        self.spot(x, z).water
    }

    fn get_flow(&self, x: i64, z: i64) -> Vector2 {
        Vector2::from_array(self.spot(x, z).flow.into())
    }

    fn get_biome(&self, x: i64, z: i64) -> GString {
        let index = |map: &BiomeMap| map.choose(&[[x, z].map(saturated)], &[self.spot(x, z)])[0];
        self.map.as_ref().map_or("", |map| &self.names[index(map)]).into()
    }

    fn get_slope(&self, x: i64, z: i64) -> f32 {
        self.spot(x, z).slope
    }

    fn get_river_distance(&self, x: i64, z: i64) -> f32 {
        self.spot(x, z).river_distance
    }

    fn get_sea_distance(&self, x: i64, z: i64) -> f32 {
        self.spot(x, z).sea_distance
    }

    fn get_temperature(&self, x: i64, z: i64) -> f32 {
        self.spot(x, z).temperature
    }

    fn get_moisture(&self, x: i64, z: i64) -> f32 {
        self.spot(x, z).moisture
    }
}
