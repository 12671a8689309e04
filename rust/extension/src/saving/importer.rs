use std::path::PathBuf;
use std::sync::Arc;

use godot::classes::ProjectSettings;
use godot::global::Error;
use godot::prelude::*;
use strata_migrate::{IdTable, ImportError, Progress, Summary, import};
use strata_voxel::{BlockId, BlockTable};

use crate::blocks::{VoxelBlockLibrary, find_id};
use crate::collections::{States, elements};
use crate::errors::{Fallible, Report, in_range};

const MEMBER: &str = "VoxelToolsImporter.import_save";

/// Turns a blocky save of Zylann's Voxel Tools into one for a `VoxelStreamSQLite`.
#[derive(GodotClass)]
#[class(tool, init, base = RefCounted)]
pub struct VoxelToolsImporter {
    /// The blocks that the table names. Unset means the default library.
    #[var]
    library: Option<Gd<VoxelBlockLibrary>>,
    progress: Arc<Progress>,
}

#[godot_api]
impl VoxelToolsImporter {
    /// Makes a new save from a SQLite file or a folder of regions, and returns when it is done. `block_ids` maps
    /// each id of Voxel Tools to a name, to `[name, states]` or to an id of the library. Any thread may call it.
    #[func(gd_self)]
    fn import_save(this: Gd<Self>, source: GString, destination: GString, block_ids: AnyDictionary) -> Error {
        // Not bound meanwhile, so that other threads can ask for the progress.
        let (library, progress) = {
            let this = this.bind();
            (this.library.clone(), this.progress.clone())
        };
        let library = library.unwrap_or_else(VoxelBlockLibrary::create_default);
        let blocks = library.bind().table();
        let arguments = blocks.and_then(|blocks| {
            Ok((file("source", &source)?, file("destination", &destination)?, id_table(&blocks, &block_ids)?))
        });
        let Some((source, destination, table)) = arguments.report(MEMBER) else {
            return Error::ERR_INVALID_PARAMETER;
        };
        let outcome = import(&source, &destination, &table, &progress);
        let code = outcome.as_ref().err().map_or(Error::OK, code_of);
        if code != Error::ERR_SKIP {
            outcome.report(MEMBER).inspect(warn_of_losses);
        }
        code
    }

    /// From 0, to 1 once the new save is in place.
    #[func]
    fn get_progress(&self) -> f32 {
        self.progress.fraction()
    }

    /// Makes the running import, and any later one of this importer, return `ERR_SKIP`.
    #[func]
    fn cancel(&self) {
        self.progress.cancel();
    }
}

fn file(name: &str, path: &GString) -> Fallible<PathBuf> {
    if path.is_empty() || path.is_relative_path() {
        return Err(format!("the {name} must be a user://, res:// or absolute path, not '{path}'").into());
    }
    Ok(ProjectSettings::singleton().globalize_path(path).to_string().into())
}

fn id_table(blocks: &BlockTable, block_ids: &AnyDictionary) -> Fallible<IdTable> {
    let pair_of = |(key, block): (Variant, Variant)| -> Fallible<_> {
        let id = key.try_to::<i64>().map_err(|_| format!("the key '{key}' of block_ids is no integer"))?;
        let id = in_range("a key of block_ids", id, 0, u16::MAX.into())?;
        Ok((id as u16, block_of(blocks, &block).map_err(|error| format!("block_ids[{id}]: {error}"))?))
    };
    Ok(IdTable::new(blocks, block_ids.iter_shared().map(pair_of).collect::<Fallible<Vec<_>>>()?))
}

fn block_of(blocks: &BlockTable, block: &Variant) -> Fallible<BlockId> {
    let parts = elements(block).unwrap_or_default();
    match (block.get_type(), &parts[..]) {
        (VariantType::INT, _) => Ok(blocks.check_id(block.to())?),
        (VariantType::STRING | VariantType::STRING_NAME, _) => {
            find_id(blocks, &block.stringify(), &States::default())
        }
        (_, [name, states]) if let Ok(states) = states.try_to::<States>() => {
            find_id(blocks, &name.stringify(), &states)
        }
        _ => Err(format!("a block is a name, [name, states] or an id, not {block}").into()),
    }
}

fn code_of(error: &ImportError) -> Error {
    match error {
        ImportError::Unreadable(_) => Error::ERR_FILE_CANT_OPEN,
        ImportError::Foreign | ImportError::Unsupported(_) | ImportError::NotBlocky => {
            Error::ERR_FILE_UNRECOGNIZED
        }
        ImportError::Damaged(_) | ImportError::BadChunk { .. } => Error::ERR_FILE_CORRUPT,
        ImportError::MissingIds(_) => Error::ERR_INVALID_DATA,
        ImportError::DestinationExists => Error::ERR_ALREADY_EXISTS,
        ImportError::Destination(_) => Error::ERR_FILE_CANT_WRITE,
        ImportError::Cancelled => Error::ERR_SKIP,
    }
}

fn warn_of_losses(summary: &Summary) {
    for (count, loss) in [
        (summary.chunks_with_lost_metadata, "metadata that Strata cannot hold"),
        (summary.chunks_with_lost_channels, "other channels than TYPE"),
    ] {
        if count > 0 {
            godot_warn!("{MEMBER}: left out {loss}, in {count} of {} data blocks.", summary.chunks);
        }
    }
}
