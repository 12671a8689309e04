//! Edits that name their blocks, and the save file that holds them. `docs/save-format.md` specifies the file.
//!
//! A column is its terrain, then its edits, then its journal: the edits made while it was not loaded, whose
//! effect depends on voxels that were not at hand. Each of these is a [`Patch`].

mod codec;
mod error;
mod file;
mod fingerprint;
mod log_lock;
mod opening;
mod patch;
mod record;
mod structure;

pub use codec::{Reader, Writer};
pub use error::StoreError;
pub use file::{SaveFile, SavedColumn};
pub use fingerprint::{FingerprintPart, hash_bytes, hash_column};
pub use log_lock::log_of;
pub use opening::FORMAT_VERSION;
pub use patch::{Name, Names, Patch, names_of};
pub use record::{Batch, Record, UNKNOWN_BLOCK};
pub use structure::{decode_structure, encode_structure};
