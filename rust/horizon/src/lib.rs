//! Far terrain: a quadtree of tiles, each 32 x 32 cells of a size that follows the distance.
//!
//! Every tile is a closed solid that reaches down to the bottom of the world, and is cut away exactly where real
//! columns are drawn. So no mix of levels can leave a crack, and nothing is drawn twice.

mod cell;
mod edits;
mod faces;
mod near;
mod sight;
mod tile;
mod tree;

pub use cell::{Cell, sample_column};
pub use near::{NearColumns, Rim};
pub use sight::{MAX_HORIZON_DISTANCE, Sight, Zoom};
pub use tile::{Tile, TileId, TileMesh};
pub use tree::{Horizon, Room};
