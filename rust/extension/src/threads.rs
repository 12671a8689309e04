//! The worker threads, and engine objects on them.

use std::sync::{Arc, OnceLock};

use godot::classes::Os;
use godot::prelude::*;
use strata_worldgen::Workers;

use crate::project_settings::WORKER_THREADS;

static WORKERS: OnceLock<Arc<Workers>> = OnceLock::new();

pub fn is_main_thread() -> bool {
    thread_local!(static IS_MAIN: bool = Os::singleton().get_thread_caller_id() == Os::singleton().get_main_thread_id());
    IS_MAIN.with(|is_main| *is_main)
}

pub fn workers() -> Arc<Workers> {
    let start = || {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        // One core is left to the main thread, where there are enough.
        let threads = match WORKER_THREADS.get() {
            0 => (cores - 1).max(2),
            chosen => chosen,
        };
        Workers::new(threads).expect("the system should start a few threads")
    };
    WORKERS.get_or_init(start).clone()
}

pub fn shut_down_workers() {
    if let Some(workers) = WORKERS.get() {
        workers.shut_down();
    }
}

/// An engine object that other threads hold too.
pub struct AnyThread<T: GodotClass<Declarer = godot::obj::bounds::DeclEngine> + Inherits<RefCounted>>(
    pub Gd<T>,
);

// SAFETY: the engine counts references atomically, and the `Gd` of an engine class caches nothing. Whether a
// method of the object may run on a worker is decided where it is called.
unsafe impl<T: GodotClass<Declarer = godot::obj::bounds::DeclEngine> + Inherits<RefCounted>> Send
    for AnyThread<T>
{
}
// SAFETY: as above.
unsafe impl<T: GodotClass<Declarer = godot::obj::bounds::DeclEngine> + Inherits<RefCounted>> Sync
    for AnyThread<T>
{
}
