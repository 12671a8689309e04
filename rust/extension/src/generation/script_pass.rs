//! Runs a generator's `_generate_pass` on the workers.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use godot::classes::Os;
use godot::prelude::*;
use strata_voxel::BlockTable;
use strata_worldgen::{Canvas, Pass, PassError, Reach};

use super::ScriptErrorWatch;
use crate::threads::AnyThread;
use crate::tool::{PassShared, VoxelTool};

pub const METHOD: &str = "_generate_pass";

/// Debug builds repeat these first calls, and ever fewer of the later ones.
const CALLS_ALWAYS_REPEATED: u32 = 4;

/// What the script passes of one generator share.
pub struct Script {
    generator: AnyThread<Resource>,
    /// For messages.
    name: String,
    tools: Arc<PassShared>,
    checks_purity: AtomicBool,
}

impl Script {
    pub fn new(generator: Gd<Resource>, blocks: Arc<BlockTable>) -> Arc<Self> {
        let path = generator.get_script().map(|script| script.get_path()).filter(|path| !path.is_empty());
        Arc::new(Self {
            name: path.map_or("the generator's script".into(), |path| path.to_string()),
            generator: AnyThread(generator),
            tools: Arc::new(PassShared::new(blocks)),
            checks_purity: Os::singleton().is_debug_build().into(),
        })
    }
}

pub struct ScriptPass {
    script: Arc<Script>,
    index: usize,
    extent: i32,
    calls: AtomicU32,
    /// The error of the first call, which runs alone so that a plain mistake is logged once and not by every thread.
    first_call: OnceLock<Option<PassError>>,
}

impl ScriptPass {
    pub fn new(script: Arc<Script>, index: usize, extent: i32) -> Self {
        Self { script, index, extent, calls: AtomicU32::new(0), first_call: OnceLock::new() }
    }

    fn call(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let Script { generator, name, tools, .. } = &*self.script;
        let (result, tool_error) = VoxelTool::lend(canvas, tools, |tool| {
            let arguments = [tool.to_variant(), (self.index as i64).to_variant()];
            ScriptErrorWatch::during(|| generator.0.clone().try_call(METHOD, &arguments).map(drop))
        });
        match result {
            (_, Some(place)) => Err(PassError::Fatal(format!("the script error at {place}"))),
            (Err(_), _) => Err(PassError::Fatal(format!(
                "{name} must define {METHOD}(tool: VoxelTool, pass_index: int)"
            ))),
            (Ok(()), None) => tool_error.map_or(Ok(()), Err),
        }
    }

    fn call_and_check(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let number = self.calls.fetch_add(1, Relaxed);
        let is_checked = self.script.checks_purity.load(Relaxed)
            && (number < CALLS_ALWAYS_REPEATED || number.is_power_of_two());
        let again = is_checked.then(|| canvas.clone());
        self.call(canvas)?;
        if let Some(mut again) = again {
            self.call(&mut again)?;
            if !again.shows_the_same_as(canvas) && self.script.checks_purity.swap(false, Relaxed) {
                godot_warn!(
                    "VoxelGeneratorMultipass: pass {} of {} wrote different voxels when it ran twice for one column. \
                     Take randomness from tool.get_rng(), and keep no state between calls.",
                    self.index,
                    self.script.name
                );
            }
        }
        Ok(())
    }
}

impl Pass for ScriptPass {
    fn reach(&self) -> Reach {
        Reach { read: self.extent, write: self.extent }
    }

    fn generate(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let mut own_result = None;
        let first_error =
            self.first_call.get_or_init(|| own_result.insert(self.call_and_check(canvas)).clone().err());
        match (own_result, first_error) {
            (Some(result), _) => result,
            (None, Some(fatal @ PassError::Fatal(_))) => Err(fatal.clone()),
            (None, _) => self.call_and_check(canvas),
        }
    }
}
