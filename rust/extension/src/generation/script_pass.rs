//! Runs a generator's `_generate_pass` on the workers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::task::{Poll, Waker};

use godot::classes::Os;
use godot::prelude::*;
use strata_voxel::BlockTable;
use strata_worldgen::{Canvas, FarArea, FarSampler, Pass, PassError, Reach};

use super::first_call::FirstCall;
use super::{ScriptErrorWatch, VoxelFarSamples};
use crate::threads::AnyThread;
use crate::tool::{PassShared, VoxelTool};

pub const METHOD: &str = "_generate_pass";
const FAR_METHOD: &str = "_sample_far";

/// Debug builds repeat these first calls, and ever fewer of the later ones.
const CALLS_ALWAYS_REPEATED: u32 = 4;

/// What the script passes of one generator share.
pub struct Script {
    generator: AnyThread<Resource>,
    /// For messages.
    name: String,
    tools: Arc<PassShared>,
    checks_purity: AtomicBool,
    samples_far: bool,
}

impl Script {
    pub fn new(generator: Gd<Resource>, blocks: Arc<BlockTable>) -> Arc<Self> {
        let path = generator.get_script().map(|script| script.get_path()).filter(|path| !path.is_empty());
        Arc::new(Self {
            name: path.map_or("the generator's script".into(), |path| path.to_string()),
            samples_far: generator.has_method(FAR_METHOD),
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
    first_call: FirstCall,
    first_far_call: FirstCall,
}

impl ScriptPass {
    pub fn new(script: Arc<Script>, index: usize, extent: i32) -> Self {
        Self {
            script,
            index,
            extent,
            calls: AtomicU32::new(0),
            first_call: FirstCall::default(),
            first_far_call: FirstCall::default(),
        }
    }

    fn call(&self, canvas: &mut Canvas) -> Result<(), PassError> {
        let (result, tool_error) = VoxelTool::lend(canvas, &self.script.tools, |tool| {
            self.call_method(METHOD, "tool: VoxelTool", tool.to_variant())
        });
        result.and(tool_error.map_or(Ok(()), Err))
    }

    fn call_far(&self, area: &mut FarArea) -> Result<(), PassError> {
        let (result, mistake) = VoxelFarSamples::lend(area, self.script.tools.blocks.clone(), |samples| {
            self.call_method(FAR_METHOD, "samples: VoxelFarSamples", samples.to_variant())
        });
        let result = result.and(mistake.map(PassError::Fatal).map_or(Ok(()), Err));
        let explain = |cause| format!("the far sampler of pass {} failed: {cause}", self.index);
        result.map_err(|error| error.map_cause(explain))
    }

    /// `parameter` describes `argument`, for the error.
    fn call_method(&self, method: &str, parameter: &str, argument: Variant) -> Result<(), PassError> {
        let (Script { generator, name, .. }, arguments) =
            (&*self.script, [argument, (self.index as i64).to_variant()]);
        match ScriptErrorWatch::during(|| generator.0.clone().try_call(method, &arguments).map(drop)) {
            (_, Some(failure)) => Err(failure),
            (Err(_), _) => {
                Err(PassError::Fatal(format!("{name} must define {method}({parameter}, pass_index: int)")))
            }
            (Ok(()), None) => Ok(()),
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
        self.first_call.guard(|| self.call_and_check(canvas))
    }

    fn far_sampler(&self) -> Option<&dyn FarSampler> {
        self.script.samples_far.then_some(self)
    }
}

impl FarSampler for ScriptPass {
    fn sample_far(&self, area: &mut FarArea, _: &Waker) -> Poll<Result<(), PassError>> {
        Poll::Ready(self.first_far_call.guard(|| self.call_far(area)))
    }
}
