//! Save files, as scripts see them.

mod importer;
mod saver;
mod settings_hash;
mod stream;

pub use saver::{Saver, check_generator, close_all_saves};
pub use settings_hash::hash_settings;
pub use stream::VoxelStreamSQLite;
