//! Samples a Godot `Noise` from the workers.

use godot::classes::Noise;
use godot::prelude::*;
use godot::sys::{self, GodotFfi};
use strata_worldgen::passes::HeightNoise;

use crate::errors::Fallible;
use crate::threads::AnyThread;

/// Identifies the signature of `Noise.get_noise_2d`. The engine keeps old hashes working.
const GET_NOISE_2D_HASH: i64 = 2_753_205_203;

/// Calls the method directly, because gdext's check that the object lives takes an engine-wide lock each time.
pub struct EngineNoise {
    noise: AnyThread<Noise>,
    /// A method bind, which the engine never frees or changes.
    method: usize,
}

impl EngineNoise {
    /// Takes a copy, which nothing changes while workers read it.
    pub fn new(noise: &Gd<Noise>) -> Fallible<Self> {
        let (class, name) = (StringName::from("Noise"), StringName::from("get_noise_2d"));
        // SAFETY: both names outlive the call.
        let method = unsafe {
            sys::interface_fn!(classdb_get_method_bind)(
                class.sys().cast(),
                name.sys().cast(),
                GET_NOISE_2D_HASH,
            )
        };
        if method.is_null() {
            return Err("this build of Godot has no Noise.get_noise_2d".into());
        }
        Ok(Self { noise: AnyThread(noise.duplicate_resource()), method: method as usize })
    }
}

impl HeightNoise for EngineNoise {
    fn fill(&self, spots: &[[i32; 2]], values: &mut [f32]) {
        for (spot, value) in spots.iter().zip(values) {
            let (spot, mut sample) = (spot.map(f64::from), 0.0f64);
            let arguments = [&raw const spot[0], &raw const spot[1]];
            // SAFETY: the method takes two floats and returns one, all passed as `f64`, and only reads the
            // object, which `self` keeps alive.
            unsafe {
                let call = sys::interface_fn!(object_method_bind_ptrcall);
                call(
                    self.method as _,
                    self.noise.0.obj_sys(),
                    arguments.as_ptr().cast(),
                    (&raw mut sample).cast(),
                );
            }
            *value = sample as f32;
        }
    }
}
