//! Methods that scripts call without gdext's `bind`.
//!
//! With threads enabled, each `bind` costs system calls: ten to forty times the price of an engine method.
//! A class whose state is thread-safe by itself registers its hot methods here. A small cache on each thread
//! leads from the instance pointer to that state, so only the first call binds.

use std::any::Any;
use std::cell::RefCell;
use std::sync::{Arc, Weak};

use godot::prelude::*;
use godot::private::Storage;
use godot::sys;

pub trait Unbound: GodotClass {
    type State: Any + Send + Sync;

    /// The instance must hold the only lasting reference, and never replace it.
    fn state(&self) -> &Arc<Self::State>;
}

type Recent = Option<(sys::GDExtensionClassInstancePtr, Weak<dyn Any + Send + Sync>)>;

thread_local!(static RECENT: RefCell<[Recent; 4]> = const { RefCell::new([None, None, None, None]) });

/// # Safety
/// `instance` must be the engine's pointer to a live instance of `C`.
#[inline]
pub unsafe fn state_of<C: Unbound>(instance: sys::GDExtensionClassInstancePtr) -> Arc<C::State> {
    RECENT.with_borrow_mut(|recent| {
        // An earlier instance at this address took its state with it, so its entry cannot be upgraded.
        let mut known = recent.iter().flatten().filter(|(pointer, _)| *pointer == instance);
        known.find_map(|(_, state)| state.upgrade()?.downcast().ok()).unwrap_or_else(|| {
            // SAFETY: the caller vouches for the pointer.
            let state = unsafe { godot::private::as_storage::<C>(instance) }.get().state().clone();
            recent.rotate_right(1);
            recent[0] = Some((instance, Arc::downgrade(&state) as _));
            state
        })
    })
}

/// Registers each `fn name(parameters) -> Type;` as a call of the method of that name on the class's state.
macro_rules! register_unbound {
    ($class:ident { $(fn $name:ident($($parameter:ident: $type:ty $(= $default:expr)?),*) -> $result:ty;)+ }) => {$({
        use godot::private::{CallContext, Signature};
        use godot::sys;

        type Parameters = ($($type,)*);
        const CONTEXT: CallContext = CallContext::func(stringify!($class), stringify!($name));

        fn defaults() -> Vec<Variant> {
            vec![$($($default.to_variant(),)?)*]
        }

        fn forward(instance: sys::GDExtensionClassInstancePtr, ($($parameter,)*): Parameters) -> $result {
            // SAFETY: the engine calls a method only on a live instance of the class that it is registered for.
            unsafe { $crate::unbound::state_of::<$class>(instance) }.$name($($parameter),*)
        }

        unsafe extern "C" fn call(
            _: *mut std::ffi::c_void,
            instance: sys::GDExtensionClassInstancePtr,
            arguments: *const sys::GDExtensionConstVariantPtr,
            count: sys::GDExtensionInt,
            result: sys::GDExtensionVariantPtr,
            error: *mut sys::GDExtensionCallError,
        ) {
            // SAFETY: the engine passes `count` arguments, and room for a result and an error.
            unsafe {
                godot::private::handle_fallible_varcall(&CONTEXT, &mut *error, || {
                    let defaults = defaults();
                    Signature::<Parameters, $result>::in_varcall(instance, &CONTEXT, arguments, count, &defaults, result, error, forward)
                });
            }
        }

        unsafe extern "C" fn typed_call(
            _: *mut std::ffi::c_void,
            instance: sys::GDExtensionClassInstancePtr,
            arguments: *const sys::GDExtensionConstTypePtr,
            result: sys::GDExtensionTypePtr,
        ) {
            // SAFETY: the engine passes arguments of the registered types, and room for the result.
            godot::private::handle_fallible_ptrcall(&CONTEXT, || unsafe {
                Signature::<Parameters, $result>::in_ptrcall(instance, &CONTEXT, arguments, result, forward, sys::PtrcallType::Standard)
            });
        }

        // SAFETY: both entry points read `Parameters` and write the result type, as is declared here.
        let method = unsafe {
            godot::register::private::method::ClassMethodInfo::from_signature::<$class, Parameters, $result>(
                stringify!($name).into(),
                Some(call),
                Some(typed_call),
                godot::register::info::MethodFlags::NORMAL,
                &[$(stringify!($parameter)),*],
                defaults(),
            )
        };
        method.register_extension_class_method();
    })+};
}
pub(crate) use register_unbound;
