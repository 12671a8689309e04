//! Decides what is loaded, meshed and collidable around viewers, and tells the scene through [`Event`]s.
//!
//! Workers do everything that takes time, including the bookkeeping for arriving columns. They share one
//! lock with the main thread, and hold it for microseconds.

mod build;
mod delivery;
mod editing;
mod edits;
mod far;
mod fingerprint;
mod flowing;
mod lap;
mod lighting;
mod live;
mod loading;
mod movement;
mod plan;
mod rebuilding;
mod replica;
mod saving;
mod sharing;
mod sight;
mod spawning;
mod state;
mod survey;
mod world;

pub use delivery::Event;
pub use editing::LiveVoxels;
pub use far::{FarNews, TileCache};
pub use fingerprint::Fingerprint;
pub use lap::Lap;
pub use movement::{PathQuery, PathResult, PathSearch};
pub use plan::{Coverage, MAX_AREA_COLUMNS, MAX_DISTANCE, Viewer};
pub use replica::{Request, ServerColumn};
pub use saving::{SaveEvent, SaveOptions};
pub use sharing::{ColumnVersion, differences};
pub use spawning::MAX_SPAWN_DISTANCE;
pub use state::{Settings, Statistics};
pub use survey::{SurfaceGrid, SurveyError};
pub use world::World;
