//! What a tool works on.

use std::sync::Arc;

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use strata_voxel::{BlockId, BlockTable, Buffer};
use strata_world::LiveVoxels;

use super::pass_call::{PassCall, Running};
use crate::errors::Fallible;
use crate::terrain::TerrainLink;

#[allow(
    clippy::large_enum_variant,
    reason = "there are few tools, and a box would slow each write of a pass"
)]
pub enum Target {
    Terrain(Arc<TerrainLink>),
    Pass(PassCall),
    Buffer(Arc<Mutex<Buffer>>),
}

/// A target that is locked. No script may run, and so nothing may be printed, while it is.
pub enum Locked<'a> {
    Terrain(LiveVoxels<'a>),
    Pass(MappedMutexGuard<'a, Running>, &'a BlockTable),
    Buffer(MutexGuard<'a, Buffer>),
}

impl Target {
    #[inline(always)]
    pub fn lock(&self) -> Fallible<Locked<'_>> {
        Ok(match self {
            Self::Terrain(link) => Locked::Terrain(link.current_world()?.voxels()),
            Self::Pass(call) => Locked::Pass(call.lock()?, &call.shared.blocks),
            Self::Buffer(buffer) => Locked::Buffer(buffer.lock()),
        })
    }
}

impl Locked<'_> {
    #[inline]
    pub fn blocks(&self) -> Option<&BlockTable> {
        match self {
            Self::Terrain(voxels) => Some(voxels.blocks()),
            Self::Pass(_, blocks) => Some(blocks),
            Self::Buffer(_) => None,
        }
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
            Locked::Terrain($voxels) => $body,
            Locked::Pass(running, _) => {
                let $voxels = &mut running.canvas;
                $body
            }
            Locked::Buffer(buffer) => {
                let $voxels = &mut **buffer;
                $body
            }
        }
    };
}
pub(super) use with_voxels;
