//! Knows a generator by its settings, and by a few columns that it makes. Files and servers compare these.

use std::sync::Arc;
use std::task::Waker;

use strata_store::{FingerprintPart, hash_bytes, hash_column, names_of};
use strata_voxel::ColumnPos;
use strata_worldgen::{Pipeline, Progress, Scheduler};

use crate::World;
use crate::state::State;

/// Close together, so that they share most of the work of their margins.
const PROBES: [ColumnPos; 3] = [ColumnPos::new(0, 0), ColumnPos::new(-1, 1), ColumnPos::new(1, -1)];
const CACHE_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fingerprint {
    /// There is a generator, and [`World::check_generator`] has yet to be called for it.
    Unchecked,
    /// There is no generator, or its columns are being made.
    Pending,
    Known(u32),
}

pub(crate) struct Probing {
    scheduler: Arc<Scheduler>,
    columns_left: usize,
    is_asked_for: bool,
    parts: Vec<FingerprintPart>,
}

impl State {
    /// Passes run only once a column or the fingerprint is asked for.
    pub fn probe(&self) -> Option<Arc<Scheduler>> {
        let probing = self.probing.as_ref().filter(|probing| probing.columns_left > 0)?;
        (probing.is_asked_for || self.missing + self.columns.len() > 0).then(|| probing.scheduler.clone())
    }

    /// For when the world starts again with this generator.
    pub fn forget_other_generator(&mut self, pipeline: Option<&Pipeline>) {
        let is_stale = |probing: &mut Probing| {
            !pipeline.is_some_and(|pipeline| std::ptr::eq(pipeline, probing.scheduler.pipeline()))
        };
        self.probing.take_if(is_stale).inspect(|probing| probing.scheduler.cancel());
    }
}

impl World {
    /// Takes the generator's fingerprint, and compares it with the file's. `settings_hash` covers all that was set on it.
    pub fn check_generator(&self, settings_hash: u32, uses_probes: bool) {
        let State { settings, saving, area, probing, .. } = &mut *self.state.lock();
        let Some(pipeline) = &settings.pipeline else { return };
        let part = (String::from("settings"), settings_hash);
        saving.pass_on_fingerprint(part.clone());
        let columns: Vec<_> =
            PROBES.into_iter().filter(|&pos| uses_probes && area.touches_column(pos)).collect();
        let scheduler =
            Arc::new(Scheduler::new(pipeline.clone(), CACHE_BYTES, Waker::from(self.crew.clone())));
        scheduler.want(columns.clone());
        *probing =
            Some(Probing { scheduler, columns_left: columns.len(), is_asked_for: false, parts: vec![part] });
    }

    pub fn fingerprint(&self) -> Fingerprint {
        let State { settings, probing, .. } = &mut *self.state.lock();
        let Some(probing) = probing else {
            return if settings.pipeline.is_some() { Fingerprint::Unchecked } else { Fingerprint::Pending };
        };
        if probing.columns_left > 0 {
            probing.is_asked_for = true;
            std::task::Wake::wake_by_ref(&self.crew);
            return Fingerprint::Pending;
        }
        probing.parts.sort_unstable();
        let hashes: Vec<_> = probing.parts.iter().flat_map(|(_, hash)| hash.to_le_bytes()).collect();
        Fingerprint::Known(hash_bytes(&hashes))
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
        let State { saving, probing, settings, .. } = &mut *self.state.lock();
        let is_current =
            |probing: &&mut Probing| probing.columns_left > 0 && Arc::ptr_eq(&probing.scheduler, probe);
        if let Some((probing, pipeline)) = probing.as_mut().filter(is_current).zip(settings.pipeline.as_ref())
        {
            probing.columns_left = if part.is_some() { probing.columns_left - 1 } else { 0 };
            probing.parts.extend(part.clone());
            part.into_iter().for_each(|part| saving.pass_on_fingerprint(part));
            if probing.columns_left == 0 {
                // Frees the half-made columns.
                probing.scheduler = Scheduler::new(pipeline.clone(), 0, Waker::noop().clone()).into();
            }
        }
        true
    }
}
