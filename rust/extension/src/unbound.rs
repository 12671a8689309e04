//! Methods that scripts call without gdext's `bind`.
//!
//! With threads enabled, each `bind` costs system calls: ten to forty times the price of an engine method.
//! A class whose state is thread-safe by itself registers its hot methods here. A small cache on each thread
//! leads from the instance pointer to that state, so only the first call binds.

use std::cell::RefCell;
use std::sync::{Arc, Weak};

use godot::prelude::*;
use godot::private::Storage;
use godot::sys;
use rustc_hash::FxHashMap;

pub trait Unbound: GodotClass {
    type State: Send + Sync + 'static;

    /// The instance must never replace its state, and nothing else may keep the state alive for longer.
    fn state(&self) -> &Arc<Self::State>;
}

type AnyState = Weak<dyn Send + Sync>;
type Recent = Option<(sys::GDExtensionClassInstancePtr, AnyState)>;

thread_local!(static RECENT: RefCell<[Recent; 4]> = const { RefCell::new([None, None, None, None]) });
// For a script that takes turns among many instances, such as one mover for each mob.
thread_local!(static KNOWN: RefCell<FxHashMap<sys::GDExtensionClassInstancePtr, AnyState>> = RefCell::default());

/// # Safety
/// `instance` must be the engine's pointer to an instance of `C` that outlives the result.
#[inline]
pub unsafe fn state_of<'a, C: Unbound>(instance: sys::GDExtensionClassInstancePtr) -> &'a C::State {
    let known = RECENT.with_borrow(|recent| {
        // An earlier instance at this address took its state with it.
        let entry =
            recent.iter().flatten().find(|(pointer, state)| *pointer == instance && state.strong_count() > 0);
        entry.map(|(_, state)| state.as_ptr().cast::<C::State>())
    });
    // SAFETY: a live entry is this very instance's, so its state has this type and lives as long as it does.
    unsafe { &*known.unwrap_or_else(|| remember::<C>(instance)) }
}

/// # Safety
/// As for [`state_of`].
#[cold]
unsafe fn remember<C: Unbound>(instance: sys::GDExtensionClassInstancePtr) -> *const C::State {
    let known =
        KNOWN.with_borrow(|known| known.get(&instance).filter(|state| state.strong_count() > 0).cloned());
    let state = known.unwrap_or_else(|| {
        // SAFETY: the caller vouches for the pointer.
        let state = Arc::downgrade(unsafe { godot::private::as_storage::<C>(instance) }.get().state());
        KNOWN.with_borrow_mut(|known| {
            if known.len() == known.capacity() {
                known.retain(|_, state| state.strong_count() > 0);
                known.reserve(known.len());
            }
            known.insert(instance, state.clone());
        });
        state
    });
    let pointer = state.as_ptr().cast::<C::State>();
    RECENT.with_borrow_mut(|recent| {
        recent.rotate_right(1);
        recent[0] = Some((instance, state));
    });
    pointer
}

/// Reads an argument in place. gdext copies each, and tries every conversion, in half a dozen engine calls.
pub trait Argument: FromGodot {
    /// `None` leaves the whole call to gdext, which converts more and names what is wrong.
    #[inline]
    fn read(value: &Variant) -> Option<Self> {
        value.try_to().ok()
    }
}

impl Argument for i64 {}
impl Argument for Aabb {}
impl Argument for Callable {}
impl Argument for GString {}
impl Argument for PackedByteArray {}
impl Argument for bool {}
impl Argument for PackedInt32Array {}
impl Argument for Variant {}
impl Argument for Vector2i {}
impl Argument for Vector3 {}
impl Argument for Vector3i {}
impl<T: GodotClass> Argument for Option<Gd<T>> {}

impl Argument for f64 {
    #[inline]
    fn read(value: &Variant) -> Option<Self> {
        match value.get_type() {
            VariantType::INT => Some(value.to::<i64>() as f64),
            _ => value.try_to().ok(),
        }
    }
}

/// Registers each `fn name(parameters) -> Type;` as a call of the method of that name on the class's state.
macro_rules! register_unbound {
    ($class:ident { $(fn $name:ident($($parameter:ident: $type:ty $(= $default:expr)?),*) -> $result:ty;)+ }) => {$({
        use godot::private::{CallContext, Signature};
        use godot::sys;

        type Parameters = ($($type,)*);
        const CONTEXT: CallContext = CallContext::func(stringify!($class), stringify!($name));

        fn defaults() -> Vec<Variant> {
            vec![$($(<$type as ToGodot>::to_variant(&$default),)?)*]
        }

        #[inline]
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
            // SAFETY: the engine passes `count` pointers to variants, and room for a result and an error.
            unsafe {
                godot::private::handle_fallible_varcall(&CONTEXT, &mut *error, || {
                    let mut given = (0..count as usize).map(|index| &*(*arguments.add(index)).cast::<Variant>());
                    let mut read = || Some(($(match given.next() {
                        Some(value) => <$type as $crate::unbound::Argument>::read(value),
                        None => None$(.or(Some($default)))?,
                    }?,)*)).filter(|_| given.next().is_none());
                    let Some(parameters) = read() else {
                        return Signature::<Parameters, $result>::in_varcall(
                            instance, &CONTEXT, arguments, count, &defaults(), result, error, forward,
                        );
                    };
                    result.cast::<Variant>().write(forward(instance, parameters).to_variant());
                    (*error).error = sys::GDEXTENSION_CALL_OK;
                    Ok(())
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
