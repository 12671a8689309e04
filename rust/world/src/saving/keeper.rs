//! The thread that writes the file and loads columns from it.

use std::mem::{discriminant, take};
use std::sync::Arc;
use std::time::Instant;

use parking_lot::{Condvar, MappedMutexGuard, Mutex, MutexGuard};
use rustc_hash::FxHashSet;
use strata_store::StoreError;
use strata_voxel::ColumnPos;

use super::disk::{Disk, Read};
use super::{SaveEvent, Session};
use crate::World;
use crate::state::State;

/// Loading and saving take turns, so that neither starves the other.
const LOADS_PER_TURN: usize = 128;

pub(super) struct Keeper {
    world: Arc<World>,
    disk: Arc<Mutex<Disk>>,
    bell: Arc<Condvar>,
    /// Columns whose terrain in the file cannot be read, and which are generated instead.
    unreadable: FxHashSet<ColumnPos>,
    told_of_generator: bool,
}

fn session_of(state: &mut State) -> &mut Session {
    state.saving.session.as_mut().expect("a session outlasts its thread")
}

impl Keeper {
    pub fn new(world: Arc<World>, disk: Arc<Mutex<Disk>>, bell: Arc<Condvar>) -> Self {
        Self { world, disk, bell, unreadable: FxHashSet::default(), told_of_generator: false }
    }

    pub fn run(mut self) {
        let opened = self.disk.lock().file().and_then(|file| file.check_writable());
        self.conclude(&mut self.world.state.lock(), &opened);
        loop {
            let mut state = self.world.state.lock();
            self.bell.wait_while(&mut state, |state| {
                let session = session_of(state);
                let has_fingerprint = !session.fingerprint.is_empty() && !session.is_failing;
                !(session.is_due
                    || has_fingerprint
                    || session.wanted.is_some()
                    || !session.arrivals.is_empty())
            });
            // Closing makes a save due, which this turn then writes.
            let Session { is_due, is_closing, .. } = *session_of(&mut state);
            drop(state);
            self.check_fingerprint();
            if is_due {
                self.write();
            }
            if is_closing {
                return;
            }
            self.sort_wanted();
            (0..LOADS_PER_TURN).try_for_each(|_| self.load_next());
        }
    }

    fn session(&self) -> MappedMutexGuard<'_, Session> {
        MutexGuard::map(self.world.state.lock(), session_of)
    }

    fn conclude(&self, state: &mut State, result: &Result<(), StoreError>) {
        let session = session_of(state);
        session.is_failing = result.is_err();
        let damage = discriminant(&StoreError::DamagedColumn(ColumnPos::new(0, 0)));
        match result {
            Ok(()) => session.reported.retain(|&kind| kind == damage),
            Err(error) => state.saving.report(error),
        }
    }

    fn write(&self) {
        let mut disk = self.disk.lock();
        let became_readable = disk.retry();
        let mut state = self.world.state.lock();
        let mut batch = take(&mut state.edits.sealed);
        state.edits.being_written = batch.columns.len();
        let session = session_of(&mut state);
        (session.is_due, session.is_writing) = (false, true);
        let asked = session.unanswered;
        drop(state);

        let result = disk.file().and_then(|file| {
            file.write(&batch)?;
            if asked > 0 {
                file.checkpoint();
            }
            Ok(())
        });

        let mut state = self.world.state.lock();
        state.edits.being_written = 0;
        // A game may delete its save before it frees the terrain, and loses nothing if it has no edits.
        if asked > 0 || !batch.columns.is_empty() || result.is_ok() {
            self.conclude(&mut state, &result);
        }
        if result.is_err() {
            batch.absorb(take(&mut state.edits.sealed));
            state.edits.sealed = take(&mut batch);
        }
        state.saving.answers.extend((0..asked).map(|_| (Instant::now(), SaveEvent::Saved(result.clone()))));
        let session = session_of(&mut state);
        session.unanswered -= asked;
        (session.is_writing, session.is_failing) = (false, result.is_err());
        self.bell.notify_all();
        if became_readable {
            self.world.reload(state);
        }
    }

    fn check_fingerprint(&mut self) {
        let mut disk = self.disk.lock();
        let Ok(file) = disk.file() else { return };
        let parts = take(&mut self.session().fingerprint);
        for part in parts {
            match file.update_fingerprint(&part) {
                Ok(true) if !std::mem::replace(&mut self.told_of_generator, true) => {
                    self.world.state.lock().saving.notices.push(SaveEvent::GeneratorChanged);
                }
                Ok(_) => {}
                Err(error) => self.conclude(&mut self.world.state.lock(), &Err(error)),
            }
        }
    }

    /// Queues the wanted columns that the file has, and has the others generated.
    fn sort_wanted(&self) {
        let mut state = self.world.state.lock();
        let (scheduler, lap) = (state.scheduler.clone(), state.settings.lap);
        let session = session_of(&mut state);
        let Some(mut wanted) = session.wanted.take() else { return drop(state) };
        session.arrivals.retain(|(_, generated)| generated.is_some());
        let (epoch, arrived) =
            (session.epoch, session.arrivals.iter().map(|(pos, _)| *pos).collect::<FxHashSet<_>>());
        drop(state);

        wanted.retain(|pos| !arrived.contains(pos));
        let mut disk = self.disk.lock();
        let mut is_kept = |pos: ColumnPos| {
            !self.unreadable.contains(&pos)
                && disk.file().and_then(|file| file.has_terrain(lap.home(pos))).unwrap_or(false)
        };
        let kept: Vec<_> = wanted.extract_if(.., |pos| is_kept(*pos)).map(|pos| (pos, None)).collect();
        scheduler.iter().for_each(|scheduler| scheduler.want(std::mem::take(&mut wanted)));
        let mut session = self.session();
        if session.epoch == epoch {
            session.arrivals.extend(kept);
        }
    }

    /// `None` if no column is waiting.
    fn load_next(&mut self) -> Option<()> {
        let mut state = self.world.state.lock();
        let session = session_of(&mut state);
        let (epoch, (pos, generated)) = (session.epoch, session.arrivals.pop_front()?);
        let (blocks, heights) =
            (state.settings.blocks.clone(), state.settings.pipeline.as_ref()?.area().section_heights());
        let home = state.settings.lap.home(pos);
        drop(state);

        let Read { saved, terrain, error } = self.disk.lock().read(home, heights, &blocks);

        let mut state = self.world.state.lock();
        error.inspect(|error| state.saving.report(error));
        match terrain.or(generated) {
            _ if session_of(&mut state).epoch != epoch => {}
            Some(column) => self.world.make_live(state, pos, column, saved),
            None => {
                self.unreadable.insert(pos);
                state.plan_is_stale = true;
                self.world.unlock(state);
            }
        }
        Some(())
    }
}
