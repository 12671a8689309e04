//! What a script's `_sample_far` works on.

use std::sync::Arc;

use godot::prelude::*;
use parking_lot::Mutex;
use strata_voxel::{BlockId, BlockTable, Surface};
use strata_worldgen::{FarArea, FarGap, FarSample};

use crate::blocks::find_id;
use crate::collections::States;
use crate::convert::saturated;
use crate::errors::{Fallible, Report, in_range};
use crate::unbound::{Unbound, register_unbound};

/// The surface at some spots, as the earlier passes left it.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct VoxelFarSamples {
    state: Arc<SamplesState>,
}

pub struct SamplesState {
    blocks: Arc<BlockTable>,
    step: i32,
    ys: std::ops::Range<i32>,
    /// `None` once the call has returned.
    call: Mutex<Option<Call>>,
}

struct Call {
    samples: Vec<FarSample>,
    first_error: Option<String>,
}

impl Unbound for VoxelFarSamples {
    type State = SamplesState;

    fn state(&self) -> &Arc<SamplesState> {
        &self.state
    }
}

impl VoxelFarSamples {
    pub fn register_unbound_methods() {
        register_unbound!(VoxelFarSamples {
            fn get_count() -> i64;
            fn get_step() -> i64;
            fn get_spot(index: i64) -> Vector2i;
            fn get_ground(index: i64) -> i64;
            fn get_water(index: i64) -> i64;
            fn get_ground_block(index: i64) -> i64;
            fn get_block_id(name: GString, states: States = States::default()) -> i64;
            fn set_ground(index: i64, y: i64, block: i64) -> ();
            fn set_water(index: i64, y: i64, block: i64) -> ();
            fn set_cover(index: i64, y: i64, block: i64) -> ();
            fn add_island(index: i64, bottom: i64, top: i64, block: i64) -> ();
        });
    }

    /// Gives `call` the area's samples until it returns. Also returns the first mistake that it made with them.
    pub fn lend<T>(
        area: &mut FarArea,
        blocks: Arc<BlockTable>,
        call: impl FnOnce(Gd<Self>) -> T,
    ) -> (T, Option<String>) {
        let begun = Mutex::new(Some(Call { samples: area.samples.to_vec(), first_error: None }));
        let state = Arc::new(SamplesState { blocks, step: area.step, ys: area.ys.clone(), call: begun });
        let result = call(Gd::from_object(Self { state: state.clone() }));
        let ended = state.call.lock().take().expect("a call ends once");
        area.samples.copy_from_slice(&ended.samples);
        (result, ended.first_error)
    }
}

impl SamplesState {
    fn get_count(&self) -> i64 {
        self.run("get_count", |samples| Ok(samples.len() as i64))
    }

    fn get_step(&self) -> i64 {
        self.step.into()
    }

    fn get_spot(&self, index: i64) -> Vector2i {
        self.at("get_spot", index, |sample| Ok(Vector2i::from_array(sample.spot)))
    }

    fn get_ground(&self, index: i64) -> i64 {
        self.at("get_ground", index, |sample| Ok(sample.surface.ground.into()))
    }

    fn get_water(&self, index: i64) -> i64 {
        self.at("get_water", index, |sample| Ok(sample.surface.water.into()))
    }

    fn get_ground_block(&self, index: i64) -> i64 {
        self.at("get_ground_block", index, |sample| Ok(sample.ground_block.into()))
    }

    fn get_block_id(&self, name: GString, states: States) -> i64 {
        self.run("get_block_id", |_| Ok(find_id(&self.blocks, &name, &states)?.into()))
    }

    fn set_ground(&self, index: i64, y: i64, block: i64) {
        self.write("set_ground", index, y, block, |sample, ground, block| {
            let was_wet = sample.surface.water > sample.surface.ground;
            let water = if was_wet { sample.surface.water.max(ground) } else { ground };
            (sample.surface, sample.ground_block) = (Surface { ground, water }, block);
            sample.gap.take_if(|gap| gap.ceiling >= ground);
        });
    }

    fn set_water(&self, index: i64, y: i64, block: i64) {
        self.write("set_water", index, y, block, |sample, level, block| {
            (sample.surface.water, sample.water_block) = (level.max(sample.surface.ground), block);
        });
    }

    fn set_cover(&self, index: i64, y: i64, block: i64) {
        self.write("set_cover", index, y, block, |sample, top, block| {
            sample.cover = (top > sample.surface.water).then_some((block, top));
        });
    }

    fn add_island(&self, index: i64, bottom: i64, top: i64, block: i64) {
        self.write("add_island", index, top, block, |sample, top, block| {
            let (ceiling, below) = (saturated(bottom), *sample);
            if top > below.surface.water.max(ceiling) {
                let gap = FarGap { ceiling, floor: below.surface, floor_block: below.ground_block };
                let gap = below.gap.or((ceiling > below.surface.water).then_some(gap));
                *sample = FarSample {
                    surface: Surface { ground: top, water: top },
                    ground_block: block,
                    gap,
                    cover: None,
                    ..below
                };
            }
        });
    }

    fn write(
        &self,
        member: &str,
        index: i64,
        y: i64,
        block: i64,
        action: impl FnOnce(&mut FarSample, i32, BlockId),
    ) {
        self.at(member, index, |sample| {
            action(sample, saturated(y).clamp(self.ys.start, self.ys.end), self.blocks.check_id(block)?);
            Ok(())
        });
    }

    fn at<T: Default>(
        &self,
        member: &str,
        index: i64,
        action: impl FnOnce(&mut FarSample) -> Fallible<T>,
    ) -> T {
        self.run(member, |samples| {
            let index = in_range("the index", index, 0, samples.len() as i64 - 1)?;
            action(&mut samples[index as usize])
        })
    }

    /// A mistake fails the call, and is reported once for it.
    fn run<T: Default>(&self, member: &str, action: impl FnOnce(&mut [FarSample]) -> Fallible<T>) -> T {
        let result = self.call.lock().as_mut().map(|call| {
            action(&mut call.samples).unwrap_or_else(|error| {
                call.first_error.get_or_insert_with(|| format!("VoxelFarSamples.{member}: {error}"));
                T::default()
            })
        });
        result.ok_or("they were kept past their call").report("VoxelFarSamples").unwrap_or_default()
    }
}
