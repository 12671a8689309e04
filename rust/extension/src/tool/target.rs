//! What a tool works on.

use std::sync::Arc;

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use strata_voxel::{BlockId, BlockTable, Buffer, VoxelBox, WriteVoxels};
use strata_world::LiveVoxels;

use super::pass_call::{PassCall, Running};
use crate::errors::{Fallible, in_range};
use crate::terrain::TerrainLink;

/// As many as in a cube of 1,024 voxels a side.
pub const MAX_EDIT_SECTIONS: u64 = 1 << 18;
pub const EDIT_SIZE: &str = "the number of 16 x 16 x 16 sections in one edit";

#[allow(
    clippy::large_enum_variant,
    reason = "there are few tools, and a box would slow each write of a pass"
)]
pub enum Target {
    Terrain(Arc<TerrainLink>),
    Pass(PassCall),
    /// With the library that the tool was given, if any.
    Buffer(Arc<Mutex<Buffer>>, Option<Arc<BlockTable>>),
}

/// A target that is locked. No script may run, and so nothing may be printed, while it is.
pub enum Locked<'a> {
    Terrain(LiveVoxels<'a>),
    Pass(MappedMutexGuard<'a, Running>, &'a Arc<BlockTable>),
    Buffer(MutexGuard<'a, Buffer>, Option<&'a Arc<BlockTable>>),
}

impl Target {
    #[inline(always)]
    pub fn lock(&self) -> Fallible<Locked<'_>> {
        Ok(match self {
            Self::Terrain(link) => Locked::Terrain(link.current_world()?.voxels()),
            Self::Pass(call) => Locked::Pass(call.lock()?, &call.shared.blocks),
            Self::Buffer(buffer, blocks) => Locked::Buffer(buffer.lock(), blocks.as_ref()),
        })
    }
}

impl Locked<'_> {
    #[inline]
    pub fn blocks(&self) -> Option<&Arc<BlockTable>> {
        match self {
            Self::Terrain(voxels) => Some(voxels.blocks()),
            Self::Pass(_, blocks) => Some(blocks),
            Self::Buffer(_, blocks) => *blocks,
        }
    }

    pub fn library(&self) -> Fallible<&Arc<BlockTable>> {
        Ok(self.blocks().ok_or("a buffer has no block library, unless get_voxel_tool is given one")?)
    }

    /// Refuses an edit whose parts are too large. Returns whether they all lie outside the editable area.
    #[inline(always)]
    pub fn check_edit(&self, parts: impl IntoIterator<Item = VoxelBox>) -> Fallible<bool> {
        let editable = match self {
            Self::Terrain(voxels) => voxels.editable_area(),
            Self::Pass(running, _) => running.canvas.editable_area(),
            Self::Buffer(buffer, _) => buffer.editable_area(),
        };
        let sections = parts.into_iter().map(|part| part.intersection(editable).section_count());
        Ok(in_range(EDIT_SIZE, sections.fold(0, u64::saturating_add), 0, MAX_EDIT_SECTIONS)? == 0)
    }

    #[inline(always)]
    pub fn check_id(&self, id: i64) -> Fallible<BlockId> {
        Ok(match self.blocks() {
            Some(blocks) => blocks.check_id(id)?,
            None => Buffer::check_id(id)?,
        })
    }
}

/// Evaluates the body with `$voxels` bound to the locked target, compiled once for each kind.
macro_rules! with_voxels {
    ($locked:expr, |$voxels:ident| $body:expr) => {
        match $locked {
            super::target::Locked::Terrain($voxels) => $body,
            super::target::Locked::Pass(running, _) => {
                let $voxels = &mut running.canvas;
                $body
            }
            super::target::Locked::Buffer(buffer, _) => {
                let $voxels = &mut **buffer;
                $body
            }
        }
    };
}
pub(super) use with_voxels;
