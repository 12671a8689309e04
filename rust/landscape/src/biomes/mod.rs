//! Biomes as users describe them, and which one lies where.

mod defaults;

use strata_worldgen::{Noise, mix};

pub use self::defaults::default_biomes;
use crate::math::{salted, sampled};
use crate::settings::{SettingError, within};
use crate::{Block, Spot};

pub const MAX_BIOMES: usize = 256;
/// This much altitude counts as much as the whole range of temperature or of moisture.
const ALTITUDE_SPAN: f32 = 500.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Biome {
    pub name: String,
    /// Each from the least to the most. Altitude counts from sea level.
    pub temperature: [f32; 2],
    pub moisture: [f32; 2],
    pub altitude: [f32; 2],
    /// The top voxel.
    pub surface: Block,
    pub soil: Block,
    /// The top voxel included.
    pub soil_depth: i32,
    /// Beaches, and the ground under the sea.
    pub shore: Block,
    /// The beds and banks of rivers and lakes.
    pub bed: Block,
    /// Steeper ground has no soil.
    pub cliff_slope: f32,
    /// Level bands in the rock under the soil, which repeat.
    pub strata: Vec<Block>,
    pub strata_thickness: i32,
    pub plants: Vec<Plant>,
}

impl Default for Biome {
    fn default() -> Self {
        Self {
            name: String::new(),
            temperature: [0.0, 1.0],
            moisture: [0.0, 1.0],
            altitude: [-4096.0, 4096.0],
            surface: "grass".into(),
            soil: "dirt".into(),
            soil_depth: 4,
            shore: "sand".into(),
            bed: "gravel".into(),
            cliff_slope: 1.05,
            strata: Vec::new(),
            strata_thickness: 3,
            plants: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlantShape {
    /// A stack of one block: grass, a flower, a reed or a cactus.
    Stalk,
    /// A forking trunk under a crown of lobes.
    Round,
    /// A straight trunk in a tall, narrow crown.
    Slender,
    Conifer,
    /// Leaning limbs under flat crowns.
    Umbrella,
    Palm,
}

impl PlantShape {
    pub const ALL: [Self; 6] =
        [Self::Stalk, Self::Round, Self::Slender, Self::Conifer, Self::Umbrella, Self::Palm];
}

#[derive(Clone, Debug, PartialEq)]
pub struct Plant {
    pub shape: PlantShape,
    /// The stalk, or the wood.
    pub block: Block,
    pub leaves: Block,
    /// The least and the most.
    pub height: [i32; 2],
    pub crown_radius: f32,
    /// Plants for each column, in the heart of a patch.
    pub density: f32,
    /// The size of its patches and of the gaps between, in voxels. At 0 it spreads evenly.
    pub patch_size: f32,
    /// Whether it grows on beaches and banks, and not inland.
    pub by_water: bool,
}

impl Default for Plant {
    fn default() -> Self {
        Self {
            shape: PlantShape::Round,
            block: "log".into(),
            leaves: "leaves".into(),
            height: [7, 11],
            crown_radius: 4.0,
            density: 1.0,
            patch_size: 0.0,
            by_water: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct BiomeSettings {
    /// Where several fit, the first is taken; where none does, the nearest.
    pub biomes: Vec<Biome>,
    /// How far neighbours mingle, as a share of the range of temperature and moisture.
    pub blend: f32,
    /// Beaches reach about this far above the sea.
    pub beach_height: f32,
}

impl Default for BiomeSettings {
    fn default() -> Self {
        Self { biomes: default_biomes(), blend: 0.03, beach_height: 2.5 }
    }
}

/// Chooses among the biomes.
pub struct BiomeMap {
    /// Each biome's ranges of temperature, moisture and scaled altitude.
    zones: Vec<[[f32; 2]; 3]>,
    blend: f32,
    patches: [Noise; 2],
    seed: u64,
    sea_level: i32,
}

impl BiomeMap {
    pub fn new(settings: &BiomeSettings, seed: u64, sea_level: i32) -> Result<Self, SettingError> {
        within("the number of biomes", settings.biomes.len(), 1, MAX_BIOMES)?;
        let zone = |biome: &Biome| {
            let range = |name: &str, [low, high]: [f32; 2], limit: f32| {
                let low = within(&format!("the least {name}"), low, -limit, limit)?;
                Ok([low, within(&format!("the greatest {name}"), high, low, limit)?])
            };
            Ok([
                range("temperature", biome.temperature, 1.0)?,
                range("moisture", biome.moisture, 1.0)?,
                range("altitude", biome.altitude, 1e7)?.map(|altitude| altitude / ALTITUDE_SPAN),
            ])
        };
        Ok(Self {
            zones: settings.each(zone)?,
            blend: within("blend", settings.blend, 0.0, 1.0)?,
            patches: ["warm patches", "wet patches"]
                .map(|purpose| Noise::new(salted(seed, purpose), 26.0, 3, 0.65)),
            seed: salted(seed, "biomes"),
            sea_level,
        })
    }

    /// The index of each spot's biome.
    pub fn choose(&self, points: &[[i32; 2]], spots: &[Spot]) -> Vec<usize> {
        let [warm, wet] = self.patches.each_ref().map(|noise| sampled(noise, points));
        let choose = |(index, spot): (usize, &Spot)| {
            let speckle = f32::from(mix(self.seed, points[index]) as i8) / 1024.0;
            let [warm, wet] = [warm[index], wet[index]].map(|patch| self.blend * (patch + speckle));
            let altitude = (spot.water - self.sea_level) as f32 / ALTITUDE_SPAN;
            let here = [
                (spot.temperature + warm).clamp(0.0, 1.0),
                (spot.moisture + wet).clamp(0.0, 1.0),
                altitude - warm,
            ];
            let mut best = (f32::MAX, 0);
            for (biome, zone) in self.zones.iter().enumerate() {
                let outside =
                    |axis: usize| (zone[axis][0] - here[axis]).max(here[axis] - zone[axis][1]).max(0.0);
                let distance = outside(0) + outside(1) + outside(2);
                best = if distance < best.0 { (distance, biome) } else { best };
            }
            best.1
        };
        spots.iter().enumerate().map(choose).collect()
    }
}

impl BiomeSettings {
    /// Converts each biome, and names the one that is wrong.
    pub(crate) fn each<T>(
        &self,
        convert: impl Fn(&Biome) -> Result<T, SettingError>,
    ) -> Result<Vec<T>, SettingError> {
        let named = |(index, biome): (usize, &Biome)| {
            convert(biome).map_err(|error| error.of(format!("biome {index} ('{}')", biome.name)))
        };
        self.biomes.iter().enumerate().map(named).collect()
    }
}
