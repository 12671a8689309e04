//! Calls a script back many times.

use godot::prelude::*;
use godot::sys;

use crate::errors::Fallible;
use crate::generation::ScriptErrorWatch;

/// Takes a position and a value. Nothing may be locked while it is called.
pub struct Callback {
    callable: Variant,
    method: StringName,
}

impl Callback {
    pub fn new(callable: &Callable) -> Fallible<Self> {
        if !callable.is_valid() {
            return Err("the callback is not valid".into());
        }
        Ok(Self { callable: callable.to_variant(), method: "call".into() })
    }

    /// Returns whether to go on. After an error in the callback, more calls would only flood the log.
    pub fn call(&self, pos: Vector3i, value: Variant) -> Fallible<bool> {
        let errors_before = ScriptErrorWatch::error_count();
        let (pos, mut result) = (pos.to_variant(), Variant::nil());
        let mut outcome = sys::default_call_error();
        // `Callable::call` hides it when the arguments do not fit, and `Variant::call` panics.
        // SAFETY: these types are the engine's own values in place, and the result overwrites only a nil.
        unsafe {
            sys::interface_fn!(variant_call)(
                (&raw const self.callable).cast_mut().cast(),
                (&raw const self.method).cast(),
                [&raw const pos, &raw const value].as_ptr().cast(),
                2,
                (&raw mut result).cast(),
                &raw mut outcome,
            );
        }
        if outcome.error == sys::GDEXTENSION_CALL_OK {
            Ok(ScriptErrorWatch::error_count() == errors_before)
        } else if self.callable.to::<Callable>().is_valid() {
            Err(format!("the callback cannot be called with the arguments ({pos}, {value})").into())
        } else {
            Ok(false)
        }
    }
}
