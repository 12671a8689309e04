//! Paints the textures of the default block library, so that the addon ships no image files.
//!
//! Every texture tiles, is drawn as if lit from the top left, and comes out the same on every machine:
//! the painters use only exactly rounded arithmetic. The seeds of the natural textures were picked for
//! having the fewest broad light and dark patches, which would show as a grid across a field.

mod canvas;
mod cells;
mod city;
mod fixtures;
mod foliage;
mod masonry;
mod noise;
mod plants;
mod random;
mod rock;
mod soil;
mod village;
mod water;
mod waves;
mod wood;

pub use waves::{WAVES_SIZE, waves};

/// The width and height of every texture, in pixels.
pub const SIZE: usize = 32;

/// One face of a default block. All are opaque, except where noted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Texture {
    Stone,
    Dirt,
    GrassTop,
    /// Turf hanging over [`Texture::Dirt`]. Tiles only sideways.
    GrassSide,
    Sand,
    Gravel,
    Snow,
    /// Evenly translucent.
    Water,
    LogSide,
    LogTop,
    /// A cut-out: alpha is 0 or 255, and the holes keep a leaf colour so that mipmaps stay green.
    Leaves,
    Planks,
    Bricks,
    Cobblestone,
    /// A faint pane in a nearly opaque frame.
    Glass,
    /// A stick with a flame, in the middle of the lower part.
    Torch,
    /// A lamp that fills the whole face.
    Lantern,
    Lava,
    /// A cut-out of upright blades.
    TallGrass,
    ChestSide,
    ChestFront,
    MossTop,
    MossSide,
    DryGrassTop,
    DryGrassSide,
    Sandstone,
    RedSandstone,
    CoalOre,
    IronOre,
    GoldOre,
    DiamondOre,
    BirchBark,
    SpruceBark,
    Cactus,
    /// Translucent streaks, for water that falls.
    WhiteWater,
    Plaster,
    HalfTimber,
    StoneBricks,
    RoofTiles,
    Slate,
    Thatch,
    StreetLamp,
    Path,
    Farmland,
    Asphalt,
    RoadPaint,
    Pavement,
    Paving,
    Sleepers,
    Rail,
    Concrete,
    Limestone,
    Glazing,
    Zinc,
    Turf,
    Clay,
    PoolTiles,
    Crops,
    /// This and all that follow are cut-outs.
    Window,
    Wheat,
    BirchLeaves,
    Needles,
    AutumnLeaves,
    Blossom,
    Fern,
    DryTuft,
    Reeds,
    Poppy,
    Buttercup,
    Cornflower,
}

impl Texture {
    /// Every texture, in the order of declaration.
    pub const ALL: [Self; 70] = [
        Self::Stone,
        Self::Dirt,
        Self::GrassTop,
        Self::GrassSide,
        Self::Sand,
        Self::Gravel,
        Self::Snow,
        Self::Water,
        Self::LogSide,
        Self::LogTop,
        Self::Leaves,
        Self::Planks,
        Self::Bricks,
        Self::Cobblestone,
        Self::Glass,
        Self::Torch,
        Self::Lantern,
        Self::Lava,
        Self::TallGrass,
        Self::ChestSide,
        Self::ChestFront,
        Self::MossTop,
        Self::MossSide,
        Self::DryGrassTop,
        Self::DryGrassSide,
        Self::Sandstone,
        Self::RedSandstone,
        Self::CoalOre,
        Self::IronOre,
        Self::GoldOre,
        Self::DiamondOre,
        Self::BirchBark,
        Self::SpruceBark,
        Self::Cactus,
        Self::WhiteWater,
        Self::Plaster,
        Self::HalfTimber,
        Self::StoneBricks,
        Self::RoofTiles,
        Self::Slate,
        Self::Thatch,
        Self::StreetLamp,
        Self::Path,
        Self::Farmland,
        Self::Asphalt,
        Self::RoadPaint,
        Self::Pavement,
        Self::Paving,
        Self::Sleepers,
        Self::Rail,
        Self::Concrete,
        Self::Limestone,
        Self::Glazing,
        Self::Zinc,
        Self::Turf,
        Self::Clay,
        Self::PoolTiles,
        Self::Crops,
        Self::Window,
        Self::Wheat,
        Self::BirchLeaves,
        Self::Needles,
        Self::AutumnLeaves,
        Self::Blossom,
        Self::Fern,
        Self::DryTuft,
        Self::Reeds,
        Self::Poppy,
        Self::Buttercup,
        Self::Cornflower,
    ];

    /// Returns [`SIZE`] x [`SIZE`] pixels of sRGB RGBA8 with straight alpha, top row first.
    pub fn paint(self) -> Vec<u8> {
        let canvas = match self {
            Self::Stone => rock::stone(),
            Self::Dirt => soil::dirt(),
            Self::GrassTop => foliage::turf_top(foliage::GRASS),
            Self::GrassSide => foliage::turf_side(foliage::GRASS),
            Self::Sand => soil::sand(),
            Self::Gravel => rock::gravel(),
            Self::Snow => water::snow(),
            Self::Water => water::water(),
            Self::LogSide => wood::bark(wood::BARK),
            Self::LogTop => wood::log_top(),
            Self::Leaves => foliage::leaves(foliage::LEAF),
            Self::Planks => wood::planks(),
            Self::Bricks => masonry::bricks(),
            Self::Cobblestone => masonry::cobblestone(),
            Self::Glass => fixtures::glass(),
            Self::Torch => fixtures::torch(),
            Self::Lantern => fixtures::lantern(),
            Self::Lava => water::lava(),
            Self::TallGrass => foliage::blades(foliage::GRASS),
            Self::ChestSide => fixtures::chest_side(),
            Self::ChestFront => fixtures::chest_front(),
            Self::MossTop => foliage::turf_top(foliage::MOSS),
            Self::MossSide => foliage::turf_side(foliage::MOSS),
            Self::DryGrassTop => foliage::turf_top(foliage::STRAW),
            Self::DryGrassSide => foliage::turf_side(foliage::STRAW),
            Self::Sandstone => rock::sandstone(rock::PALE_SANDSTONE),
            Self::RedSandstone => rock::sandstone(rock::RED_SANDSTONE),
            Self::CoalOre => rock::ore(rock::COAL),
            Self::IronOre => rock::ore(rock::IRON),
            Self::GoldOre => rock::ore(rock::GOLD),
            Self::DiamondOre => rock::ore(rock::DIAMOND),
            Self::BirchBark => wood::birch_bark(),
            Self::SpruceBark => wood::bark(wood::DARK_BARK),
            Self::WhiteWater => water::white_water(),
            Self::Cactus => plants::cactus(),
            Self::Plaster => village::plaster(),
            Self::HalfTimber => village::half_timber(),
            Self::StoneBricks => village::stone_bricks(),
            Self::RoofTiles => village::shingles(village::TERRACOTTA),
            Self::Slate => village::shingles(village::SLATE),
            Self::Thatch => village::thatch(),
            Self::StreetLamp => village::street_lamp(),
            Self::Path => village::path(),
            Self::Farmland => village::farmland(),
            Self::Asphalt => city::speckled(city::ASPHALT, 1),
            Self::RoadPaint => city::speckled(city::PAINT, 2),
            Self::Pavement => city::flagstones(city::KERB, 16),
            Self::Paving => city::flagstones(city::SETTS, 8),
            Self::Sleepers => city::sleepers(),
            Self::Rail => city::speckled(city::STEEL, 3),
            Self::Concrete => city::speckled(city::CONCRETE, 4),
            Self::Limestone => city::ashlar(),
            Self::Glazing => city::glazing(),
            Self::Zinc => city::zinc(),
            Self::Turf => city::speckled(city::TURF, 5),
            Self::Clay => city::speckled(city::CLAY, 6),
            Self::PoolTiles => city::flagstones(city::POOL, 8),
            Self::Crops => city::crops(),
            Self::Window => village::window(),
            Self::Wheat => village::wheat(),
            Self::BirchLeaves => foliage::leaves(foliage::BIRCH_LEAF),
            Self::Needles => foliage::needles(),
            Self::AutumnLeaves => foliage::leaves(foliage::AUTUMN_LEAF),
            Self::Blossom => foliage::leaves(foliage::BLOSSOM),
            Self::Fern => plants::fern(),
            Self::DryTuft => foliage::blades(foliage::STRAW),
            Self::Reeds => plants::reeds(),
            Self::Poppy => plants::flowers(plants::POPPY, 3),
            Self::Buttercup => plants::flowers(plants::BUTTERCUP, 5),
            Self::Cornflower => plants::flowers(plants::CORNFLOWER, 4),
        };
        canvas.into_bytes()
    }
}
