//! The biomes of the default world.

use super::PlantShape::{self, *};
use super::{Biome, Plant};
use crate::Block;

fn tree(shape: PlantShape, [wood, leaves]: [&str; 2], height: [i32; 2], crown_radius: f32) -> Plant {
    Plant { shape, block: wood.into(), leaves: leaves.into(), height, crown_radius, ..Plant::default() }
}

fn stalk(block: &str) -> Plant {
    Plant { shape: Stalk, block: block.into(), leaves: Block::Unset, height: [1, 1], ..Plant::default() }
}

fn growing(plant: &Plant, density: f32, patch_size: f32) -> Plant {
    Plant { density, patch_size, ..plant.clone() }
}

fn biome(name: &str, temperature: [f32; 2], moisture: [f32; 2], surface: &str, plants: Vec<Plant>) -> Biome {
    Biome { name: name.into(), temperature, moisture, surface: surface.into(), plants, ..Biome::default() }
}

pub fn default_biomes() -> Vec<Biome> {
    const ANY: [f32; 2] = [0.0, 1.0];
    let oak = tree(Round, ["log", "leaves"], [8, 12], 4.4);
    let great_oak = tree(Round, ["log", "leaves"], [14, 19], 7.5);
    let maple = tree(Round, ["log", "autumn_leaves"], [8, 13], 4.4);
    let cherry = tree(Round, ["spruce_log", "blossom"], [7, 9], 4.2);
    let bush = tree(Round, ["log", "leaves"], [2, 3], 2.0);
    let birch = tree(Slender, ["birch_log", "birch_leaves"], [10, 15], 2.9);
    let spruce = tree(Conifer, ["spruce_log", "spruce_leaves"], [11, 21], 4.0);
    let dwarf_spruce = tree(Conifer, ["spruce_log", "spruce_leaves"], [6, 10], 2.7);
    let acacia = tree(Umbrella, ["log", "birch_leaves"], [7, 10], 4.4);
    let kapok = tree(Umbrella, ["log", "leaves"], [17, 26], 7.0);
    let palm = Plant { by_water: true, ..tree(Palm, ["log", "birch_leaves"], [7, 11], 5.0) };
    let reeds = growing(&Plant { by_water: true, ..stalk("reeds") }, 50.0, 14.0);
    let cactus = Plant { height: [2, 4], ..stalk("cactus") };
    let [grass, fern, dry_tuft] = ["tall_grass", "fern", "dry_tuft"].map(stalk);
    let [poppy, buttercup, cornflower] = ["poppy", "buttercup", "cornflower"].map(stalk);

    let cold = |biome| Biome { shore: "gravel".into(), ..biome };
    let hot = |biome| Biome { bed: "sand".into(), ..biome };
    let desert_plants =
        vec![growing(&cactus, 0.4, 90.0), growing(&dry_tuft, 1.5, 30.0), growing(&palm, 2.0, 0.0)];
    let desert = hot(Biome {
        soil: "sand".into(),
        cliff_slope: 0.6,
        strata: ["sandstone", "red_sandstone", "sandstone", "sandstone", "red_sandstone", "red_sandstone"]
            .map(Block::from)
            .into(),
        ..biome("desert", [0.65, 1.0], [0.0, 0.42], "sand", desert_plants)
    });
    let alpine_plants =
        vec![growing(&dwarf_spruce, 0.35, 70.0), growing(&grass, 5.0, 20.0), growing(&cornflower, 4.0, 24.0)];
    let meadow_plants = vec![
        growing(&great_oak, 0.025, 0.0),
        growing(&oak, 0.45, 130.0),
        growing(&cherry, 0.12, 210.0),
        growing(&bush, 0.25, 50.0),
        growing(&grass, 28.0, 22.0),
        growing(&poppy, 5.0, 41.0),
        growing(&buttercup, 5.0, 33.0),
        growing(&cornflower, 2.0, 55.0),
        reeds.clone(),
    ];
    let forest_plants = vec![
        growing(&great_oak, 0.12, 0.0),
        growing(&oak, 1.8, 130.0),
        growing(&birch, 0.9, 90.0),
        growing(&bush, 0.4, 0.0),
        growing(&grass, 8.0, 22.0),
        growing(&fern, 5.0, 30.0),
        reeds.clone(),
    ];
    let autumn_plants = vec![
        growing(&maple, 1.6, 130.0),
        growing(&birch, 1.1, 90.0),
        growing(&spruce, 0.2, 0.0),
        growing(&fern, 8.0, 30.0),
    ];
    let jungle_plants = vec![
        growing(&kapok, 0.55, 0.0),
        growing(&oak, 1.2, 130.0),
        growing(&bush, 1.2, 0.0),
        growing(&palm, 2.0, 0.0),
        growing(&fern, 34.0, 30.0),
        growing(&grass, 22.0, 0.0),
        growing(&poppy, 2.0, 41.0),
        reeds,
    ];
    let savanna_plants =
        vec![growing(&acacia, 0.25, 160.0), growing(&dry_tuft, 18.0, 26.0), growing(&palm, 0.8, 0.0)];
    vec![
        cold(Biome {
            soil: "snow".into(),
            soil_depth: 2,
            cliff_slope: 1.2,
            ..biome("snowfield", [0.0, 0.16], ANY, "snow", Vec::new())
        }),
        cold(Biome {
            altitude: [165.0, 4096.0],
            cliff_slope: 0.7,
            soil_depth: 2,
            ..biome("alpine", [0.16, 0.5], ANY, "moss", alpine_plants)
        }),
        cold(biome("snowy_forest", [0.16, 0.23], ANY, "snow", vec![growing(&spruce, 1.3, 110.0)])),
        cold(biome(
            "taiga",
            [0.23, 0.41],
            ANY,
            "moss",
            vec![growing(&spruce, 2.4, 110.0), growing(&fern, 9.0, 30.0), growing(&grass, 6.0, 22.0)],
        )),
        biome("meadow", [0.41, 0.65], [0.0, 0.53], "grass", meadow_plants),
        biome("autumn_forest", [0.41, 0.52], [0.62, 1.0], "grass", autumn_plants),
        biome("forest", [0.41, 0.65], [0.53, 1.0], "grass", forest_plants),
        desert,
        hot(biome("savanna", [0.65, 1.0], [0.42, 0.56], "dry_grass", savanna_plants)),
        hot(biome("jungle", [0.65, 1.0], [0.56, 1.0], "grass", jungle_plants)),
    ]
}
