//! A piece that a script writes itself.

use std::sync::Arc;

use godot::prelude::*;
use strata_voxel::VoxelBox;
use strata_worldgen::plans::Piece;
use strata_worldgen::{Canvas, PassError};

use crate::generation::ScriptErrorWatch;
use crate::generation::first_call::FirstCall;
use crate::tool::{PassShared, VoxelTool};

/// What the stamps of one pass share.
pub struct Stamps {
    pub tools: Arc<PassShared>,
    pub first_call: FirstCall,
}

pub struct Stamp {
    pub bounds: VoxelBox,
    pub callback: Callable,
    pub shared: Arc<Stamps>,
}

// SAFETY: a callable never changes, and the engine counts its references atomically. Scripts are told that it runs on
// workers.
unsafe impl Send for Stamp {}
// SAFETY: as above.
unsafe impl Sync for Stamp {}

impl Stamp {
    fn call(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        if !self.callback.is_valid() {
            return Err(PassError::Fatal("the object of a stamp's callback was freed".into()));
        }
        let ((_, script_error), tool_error) = VoxelTool::lend(canvas, &self.shared.tools, |tool| {
            ScriptErrorWatch::during(|| self.callback.callv(&varray![tool]))
        });
        script_error.or(tool_error).map_or(Ok(()), Err)
    }
}

impl Piece for Stamp {
    fn bounds(&self) -> VoxelBox {
        self.bounds
    }

    fn stamp(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        self.shared.first_call.guard(|| self.call(canvas))
    }

    /// A guess at what a lambda captures.
    fn bytes(&self) -> usize {
        256
    }
}
