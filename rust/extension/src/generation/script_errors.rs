//! Notices errors in a script's pass. GDScript only logs them, and returns as if all were well.

use std::cell::{Cell, RefCell};

use godot::classes::logger::ErrorType;
use godot::classes::{ILogger, Logger, Os, ScriptBacktrace};
use godot::prelude::*;
use parking_lot::Mutex;
use strata_worldgen::PassError;

use crate::threads::AnyThread;

static INSTALLED: Mutex<Option<AnyThread<Logger>>> = Mutex::new(None);

thread_local!(static FAILURE: RefCell<Option<PassError>> = const { RefCell::new(None) });
thread_local!(static ERROR_COUNT: Cell<u64> = const { Cell::new(0) });

#[derive(GodotClass)]
#[class(tool, init, internal, rename = StrataScriptErrorWatch, base = Logger)]
pub struct ScriptErrorWatch;

#[godot_api]
impl ILogger for ScriptErrorWatch {
    fn log_error(
        &mut self,
        _function: GString,
        file: GString,
        line: i32,
        _code: GString,
        _rationale: GString,
        _editor_notify: bool,
        error_type: i32,
        _backtraces: Array<Gd<ScriptBacktrace>>,
    ) {
        ERROR_COUNT.set(ERROR_COUNT.get() + u64::from(error_type != ErrorType::WARNING.ord()));
        if error_type == ErrorType::SCRIPT.ord() {
            Self::fail_call(PassError::Fatal(format!("the script error at {file}:{line}")));
        }
    }
}

impl ScriptErrorWatch {
    pub fn start() {
        let logger = Self::new_gd().upcast::<Logger>();
        Os::singleton().add_logger(&logger);
        *INSTALLED.lock() = Some(AnyThread(logger));
    }

    pub fn stop() {
        if let Some(AnyThread(logger)) = INSTALLED.lock().take() {
            Os::singleton().remove_logger(&logger);
        }
    }

    /// Drops the script's call that this thread is in, if it is in one.
    pub fn fail_call(error: PassError) {
        FAILURE.with_borrow_mut(|first| _ = first.get_or_insert(error));
    }

    /// Of any kind, on this thread.
    pub fn error_count() -> u64 {
        ERROR_COUNT.get()
    }

    /// Also returns the first failure on this thread during `call`. Later ones may only follow from it.
    pub fn during<T>(call: impl FnOnce() -> T) -> (T, Option<PassError>) {
        let outer = FAILURE.take();
        (call(), FAILURE.replace(outer))
    }
}
