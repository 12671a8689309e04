//! The default world without an engine. A test in Godot checks that `create_default` gives the same voxels.

#![allow(dead_code, reason = "each test, example and benchmark uses a part")]

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;
use strata_landscape::audit::generate;
use strata_landscape::biomes::BiomeSettings;
use strata_landscape::passes::*;
use strata_landscape::{DEFAULT_HEIGHTS, DungeonSettings, Ground, Land, LandSettings, VillageSettings};
use strata_voxel::*;
use strata_worldgen::{Pass, Pipeline};

pub const YS: Range<i32> = DEFAULT_HEIGHTS.start * EDGE..DEFAULT_HEIGHTS.end * EDGE;

/// The blocks of the default library, with its priorities.
pub fn blocks() -> Arc<BlockTable> {
    let rocks = "stone dirt grass sand gravel snow moss dry_grass sandstone red_sandstone coal_ore iron_ore gold_ore diamond_ore";
    let plants = [
        ("log birch_log spruce_log cactus", Opacity::Opaque, 0),
        ("leaves birch_leaves spruce_leaves autumn_leaves blossom", Opacity::Cutout, -1),
        ("tall_grass fern dry_tuft reeds poppy buttercup cornflower wheat", Opacity::Cutout, -2),
    ];
    let plants = plants.into_iter().flat_map(|(names, opacity, priority)| {
        names.split(' ').map(move |name| BlockType {
            opacity,
            priority,
            is_vegetation: true,
            states: Vec::from_iter(name.ends_with("log").then(|| BlockState::new("axis", &["y", "x", "z"]))),
            ..BlockType::new(name)
        })
    });
    let liquid = |name| BlockType {
        opacity: Opacity::Translucent,
        is_water: name == "water",
        states: vec![BlockState::new("level", &["source", "falling", "7"])],
        ..BlockType::new(name)
    };
    Arc::new(
        BlockTable::new(
            rocks
                .split(' ')
                .map(BlockType::new)
                .chain(plants)
                .chain(building_blocks())
                .chain(["water", "lava"].map(liquid)),
        )
        .unwrap(),
    )
}

fn building_blocks() -> impl Iterator<Item = BlockType> {
    let cubes = "planks bricks cobblestone lantern plaster half_timber stone_bricks roof_tiles slate thatch path farmland";
    let shaped = "planks_slab planks_stairs cobblestone_slab cobblestone_stairs roof_tiles_slab roof_tiles_stairs slate_slab \
                  slate_stairs thatch_slab thatch_stairs path_slab window post fence street_lamp chest torch";
    let shaped = shaped.split(' ').map(|name| {
        let (facing, half) = (
            BlockState::new("facing", &["north", "east", "south", "west"]),
            BlockState::new("half", &["bottom", "top"]),
        );
        let small = BlockShape::Boxes(vec![BlockBox::new([0.25; 3], [0.75; 3])]);
        let (shape, states) = match name {
            _ if name.ends_with("_slab") => (BlockShape::slab(), vec![half]),
            _ if name.ends_with("_stairs") => (BlockShape::stairs(), vec![facing, half]),
            "torch" => (small, vec![facing, BlockState::new("on_wall", &["false", "true"])]),
            "post" | "street_lamp" => (small, Vec::new()),
            _ => (small, vec![facing]),
        };
        BlockType { shape, states, ..BlockType::new(name) }
    });
    cubes.split(' ').map(BlockType::new).chain(shaped)
}

pub fn land(seed: u64, continent_size: i32) -> Arc<Land> {
    Arc::new(Land::new(seed, &LandSettings { continent_size, ..LandSettings::default() }, YS).unwrap())
}

pub fn default_land(seed: u64) -> Arc<Land> {
    land(seed, LandSettings::default().continent_size)
}

pub fn ground(seed: u64, land: &Arc<Land>) -> Ground {
    Ground::new(seed, blocks(), Some(land.clone()))
}

pub fn default_passes(seed: u64, land: &Arc<Land>) -> Vec<Box<dyn Pass>> {
    let (ground, biomes) = (ground(seed, land), BiomeSettings::default());
    vec![
        Box::new(Continents::new(land.clone(), &ground.blocks, &"stone".into(), &"water".into()).unwrap()),
        Box::new(Biomes::new(&ground, &biomes).unwrap()),
        Box::new(Caves::new(&ground, &CaveSettings::default()).unwrap()),
        Box::new(Ores::new(&ground, &"stone".into(), &default_ores()).unwrap()),
        Box::new(VillageSettings::default().pass(&ground.blocks).unwrap()),
        Box::new(DungeonSettings::default().pass(&ground.blocks).unwrap()),
        Box::new(Vegetation::new(&ground, &biomes, 1.0).unwrap()),
    ]
}

pub fn pipeline(seed: u64, passes: Vec<Box<dyn Pass>>) -> Arc<Pipeline> {
    Arc::new(Pipeline::new(blocks(), seed, DEFAULT_HEIGHTS, passes).unwrap())
}

/// The default passes, and `more` after them.
pub fn world(seed: u64, land: &Arc<Land>, more: Vec<Box<dyn Pass>>) -> Arc<Pipeline> {
    pipeline(seed, default_passes(seed, land).into_iter().chain(more).collect())
}

/// A square of finished columns.
pub struct Patch {
    pub area: VoxelBox,
    pub columns: BTreeMap<ColumnPos, SharedColumn>,
}

impl Patch {
    pub fn of(pipeline: &Arc<Pipeline>, middle: ColumnPos, reach: i32) -> Self {
        let (wanted, columns): (Vec<_>, _) = (middle.around(reach).collect(), Mutex::new(BTreeMap::new()));
        generate(pipeline, &wanted, 2, |pos, column| drop(columns.lock().insert(pos, column))).unwrap();
        let low = middle.offset(-reach, -reach).section(DEFAULT_HEIGHTS.start).area();
        let high = middle.offset(reach, reach).section(DEFAULT_HEIGHTS.end - 1).area();
        Self { area: low.union(high), columns: columns.into_inner() }
    }

    pub fn get(&self, voxel: VoxelPos) -> BlockId {
        self.columns[&voxel.column()].section(voxel.section().0.y).get(Cell::of(voxel))
    }

    /// The voxels that hold a block.
    pub fn find(&self, id: BlockId) -> Vec<VoxelPos> {
        let holding = self
            .area
            .sections()
            .filter(|pos| self.columns[&pos.column()].section(pos.0.y).ids().contains(&id));
        holding.flat_map(|pos| pos.area().voxels()).filter(|&voxel| self.get(voxel) == id).collect()
    }
}
