//! Tells the file which generator it is used with: by its settings, and by a few columns that it makes.

use std::sync::Arc;
use std::task::Waker;

use strata_store::{hash_column, names_of};
use strata_voxel::ColumnPos;
use strata_worldgen::{Progress, Scheduler};

use crate::World;
use crate::state::State;

/// Close together, so that they share most of the work of their margins.
const PROBES: [ColumnPos; 3] = [ColumnPos::new(0, 0), ColumnPos::new(-1, 1), ColumnPos::new(1, -1)];
const CACHE_BYTES: usize = 8 << 20;

impl State {
    /// Passes run only once a column is asked for.
    pub fn probe(&self) -> Option<Arc<Scheduler>> {
        let (probe, _) = self.saving.session.as_ref()?.probe.as_ref()?;
        (self.missing + self.columns.len() > 0).then(|| probe.clone())
    }
}

impl World {
    /// Compares the generator with the file's. `settings_hash` covers all that was set on it.
    pub fn check_generator(&self, settings_hash: u32, uses_probes: bool) {
        let State { settings, saving, area, .. } = &mut *self.state.lock();
        let (Some(pipeline), Some(session)) = (&settings.pipeline, &mut saving.session) else { return };
        session.fingerprint = vec![("settings".into(), settings_hash)];
        session.bell.notify_all();
        let columns: Vec<_> =
            PROBES.into_iter().filter(|&pos| uses_probes && area.touches_column(pos)).collect();
        let probe = Scheduler::new(pipeline.clone(), CACHE_BYTES, Waker::from(self.crew.clone()));
        probe.want(columns.clone());
        session.probe = (!columns.is_empty()).then(|| (probe.into(), columns.len()));
    }

    /// Runs one job. Returns false if there was none.
    pub(crate) fn work_on_probe(&self, probe: &Arc<Scheduler>) -> bool {
        let part = match probe.work() {
            Progress::Idle => return false,
            Progress::Worked => return true,
            Progress::Finished(pos, column) => {
                let hash = hash_column(&column, &names_of(probe.pipeline().blocks()));
                Some((format!("column {} {}", pos.x, pos.z), hash))
            }
            // The world's own columns will tell of it.
            Progress::Failed(_) => None,
        };
        if let Some(session) = &mut self.state.lock().saving.session
            && let Some((_, left)) = session.probe.as_mut().filter(|(current, _)| Arc::ptr_eq(current, probe))
        {
            *left -= 1;
            if *left == 0 || part.is_none() {
                session.probe = None;
            }
            session.fingerprint.extend(part);
            session.bell.notify_all();
        }
        true
    }
}
