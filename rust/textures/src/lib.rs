//! Paints the textures of the default block library, so that the addon ships no image files.
//!
//! Every texture tiles, is drawn as if lit from the top left, and comes out the same on every machine:
//! the painters use only exactly rounded arithmetic. The seeds of the natural textures were picked for
//! having the fewest broad light and dark patches, which would show as a grid across a field.

mod canvas;
mod cells;
mod fixtures;
mod foliage;
mod masonry;
mod noise;
mod random;
mod rock;
mod soil;
mod water;
mod wood;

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
}

impl Texture {
    /// Every texture, in the order of declaration.
    pub const ALL: [Self; 21] = [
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
    ];

    /// Returns [`SIZE`] x [`SIZE`] pixels of sRGB RGBA8 with straight alpha, top row first.
    pub fn paint(self) -> Vec<u8> {
        let canvas = match self {
            Self::Stone => rock::stone(),
            Self::Dirt => soil::dirt(),
            Self::GrassTop => foliage::grass_top(),
            Self::GrassSide => foliage::grass_side(),
            Self::Sand => soil::sand(),
            Self::Gravel => rock::gravel(),
            Self::Snow => water::snow(),
            Self::Water => water::water(),
            Self::LogSide => wood::log_side(),
            Self::LogTop => wood::log_top(),
            Self::Leaves => foliage::leaves(),
            Self::Planks => wood::planks(),
            Self::Bricks => masonry::bricks(),
            Self::Cobblestone => masonry::cobblestone(),
            Self::Glass => fixtures::glass(),
            Self::Torch => fixtures::torch(),
            Self::Lantern => fixtures::lantern(),
            Self::Lava => water::lava(),
            Self::TallGrass => foliage::tall_grass(),
            Self::ChestSide => fixtures::chest_side(),
            Self::ChestFront => fixtures::chest_front(),
        };
        canvas.into_bytes()
    }
}
