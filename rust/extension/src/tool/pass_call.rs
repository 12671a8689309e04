//! A tool's link to one call of a script pass.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use godot::classes::RandomNumberGenerator;
use godot::prelude::*;
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use strata_voxel::BlockTable;
use strata_worldgen::{Canvas, PassError};

use super::state::ToolState;
use super::target::Locked;
use crate::convert::vector3i;
use crate::threads::AnyThread;

/// What the tools of one generator's calls share.
pub struct PassShared {
    pub blocks: Arc<BlockTable>,
    reported_late_use: AtomicBool,
}

impl PassShared {
    pub fn new(blocks: Arc<BlockTable>) -> Self {
        Self { blocks, reported_late_use: AtomicBool::new(false) }
    }
}

pub struct Running {
    pub canvas: Canvas,
    rng: Option<AnyThread<RandomNumberGenerator>>,
    pub error: Option<PassError>,
}

impl Running {
    pub fn rng(&mut self) -> Gd<RandomNumberGenerator> {
        let seeded = || {
            let mut rng = RandomNumberGenerator::new_gd();
            rng.set_seed(self.canvas.call_seed());
            AnyThread(rng)
        };
        self.rng.get_or_insert_with(seeded).0.clone()
    }
}

pub struct PassCall {
    pub shared: Arc<PassShared>,
    /// `None` once the call has returned.
    running: Mutex<Option<Running>>,
}

impl PassCall {
    pub fn new(canvas: Canvas, shared: Arc<PassShared>) -> Self {
        Self { shared, running: Mutex::new(Some(Running { canvas, rng: None, error: None })) }
    }

    #[inline]
    pub fn lock(&self) -> Result<MappedMutexGuard<'_, Running>, &'static str> {
        MutexGuard::try_map(self.running.lock(), Option::as_mut).map_err(
            |_| "this tool was kept past its call of _generate_pass, and works only during that call",
        )
    }

    pub fn end(&self) -> Option<Running> {
        self.running.lock().take()
    }

    /// A mistake would repeat in every column, so it stops generation instead of being printed each time.
    pub fn report(&self, message: String) {
        match self.lock() {
            Ok(mut running) => {
                running.error.get_or_insert(PassError::Fatal(message));
            }
            Err(_) if self.shared.reported_late_use.swap(true, Relaxed) => {}
            Err(_) => {
                godot_error!("{message}.");
            }
        }
    }
}

/// The members that only the tool of a pass has.
impl ToolState {
    pub fn get_main_area_min(&self) -> Vector3i {
        self.in_pass("get_main_area_min", |running| vector3i(running.canvas.main_area().min))
            .unwrap_or_default()
    }

    pub fn get_main_area_max(&self) -> Vector3i {
        self.in_pass("get_main_area_max", |running| vector3i(running.canvas.main_area().max))
            .unwrap_or_default()
    }

    /// Never null, so that a mistake gives one error and not a second in the caller.
    pub fn get_rng(&self) -> Gd<RandomNumberGenerator> {
        self.in_pass("get_rng", Running::rng).unwrap_or_else(RandomNumberGenerator::new_gd)
    }

    pub fn retry_later(&self, reason: GString) {
        self.in_pass("retry_later", |running| {
            running.error.get_or_insert(PassError::Retry(reason.to_string()));
        });
    }

    fn in_pass<T>(&self, member: &str, action: impl FnOnce(&mut Running) -> T) -> Option<T> {
        self.run(member, |locked| match locked {
            Locked::Pass(running, _) => Ok(action(running)),
            _ => Err("only the tool of a pass has this".into()),
        })
    }
}
