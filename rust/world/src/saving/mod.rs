//! Keeps a world in a save file.
//!
//! One thread does all the writing, and loads every column, so that no edit is on its way to the file while its
//! column is read. The main thread only sets the recent edits aside, between two edits and in constant time.

mod disk;
mod keeper;

use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};
use strata_store::{FingerprintPart, StoreError};
use strata_voxel::{ColumnPos, SharedColumn};

pub(crate) use self::disk::Disk;
use self::keeper::Keeper;
use crate::World;
use crate::state::State;

/// Between the saves that unloading causes.
const UNLOAD_INTERVAL: Duration = Duration::from_millis(250);
const RETRY_INTERVAL: Duration = Duration::from_secs(3);
/// How long the answer to a save waits for those of later ones.
const LONGEST_HOLD: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, Default)]
pub struct SaveOptions {
    pub autosave: Option<Duration>,
    /// Keeps every column that is loaded, and not only those that are edited.
    pub keeps_visited: bool,
}

#[derive(Debug, PartialEq)]
pub enum SaveEvent {
    /// One for each [`World::save`], in order.
    Saved(Result<(), StoreError>),
    /// Each kind of failure comes once, until a save has succeeded.
    Failed(StoreError),
    GeneratorChanged,
}

#[derive(Default)]
pub(crate) struct Saving {
    session: Option<Session>,
    notices: Vec<SaveEvent>,
    answers: VecDeque<(Instant, SaveEvent)>,
}

/// Lasts while the world has one file.
struct Session {
    disk: Arc<Mutex<Disk>>,
    thread: Option<JoinHandle<()>>,
    /// Wakes the thread, and those who wait for it.
    bell: Arc<Condvar>,
    is_closing: bool,

    autosave: Option<Duration>,
    last_save: Instant,
    /// Whether the sealed edits are to be written.
    is_due: bool,
    is_writing: bool,
    /// Calls of [`World::save`] that have no answer yet.
    unanswered: usize,
    is_failing: bool,
    reported: Vec<Discriminant<StoreError>>,

    /// Counts the world's resets, after which columns on their way are of no use.
    epoch: u64,
    /// The missing columns of the newest plan, to be read or generated.
    wanted: Option<Vec<ColumnPos>>,
    /// To be loaded. Those without a generated column have their terrain in the file.
    arrivals: VecDeque<(ColumnPos, Option<SharedColumn>)>,

    /// To be compared with the file's.
    fingerprint: Vec<FingerprintPart>,
}

impl Saving {
    /// Hands the missing columns to the file's thread, or back if there is none.
    pub fn pass_on_wanted(&mut self, missing: Vec<ColumnPos>) -> Option<Vec<ColumnPos>> {
        let Some(session) = &mut self.session else { return Some(missing) };
        session.wanted = Some(missing);
        session.bell.notify_all();
        None
    }

    /// Hands a generated column to the file's thread, or back if there is none.
    pub fn pass_on_column(&mut self, pos: ColumnPos, column: SharedColumn) -> Option<SharedColumn> {
        let Some(session) = &mut self.session else { return Some(column) };
        session.arrivals.push_back((pos, Some(column)));
        session.bell.notify_all();
        None
    }

    pub fn pass_on_fingerprint(&mut self, part: FingerprintPart) {
        let Some(session) = &mut self.session else { return };
        session.fingerprint.push(part);
        session.bell.notify_all();
    }

    /// For when the world starts again.
    pub fn reset(&mut self) {
        let Some(session) = &mut self.session else { return };
        session.epoch += 1;
        session.wanted = None;
        session.arrivals.clear();
    }

    pub fn report(&mut self, error: &StoreError) {
        if let Some(session) =
            self.session.as_mut().filter(|session| !session.reported.contains(&discriminant(error)))
        {
            session.reported.push(discriminant(error));
            self.notices.push(SaveEvent::Failed(error.clone()));
        }
    }
}

impl State {
    pub fn disk_and_lap(&self) -> (Option<Arc<Mutex<Disk>>>, crate::Lap) {
        (self.saving.session.as_ref().map(|session| session.disk.clone()), self.settings.lap)
    }

    fn start_save(&mut self) -> Option<&mut Session> {
        let session = self.saving.session.as_mut()?;
        self.edits.seal();
        (session.is_due, session.last_save) = (true, Instant::now());
        session.bell.notify_all();
        Some(session)
    }

    /// Runs once a frame, so that what a script does within one frame is saved together.
    pub fn autosave(&mut self) {
        let Some(session) =
            self.saving.session.as_ref().filter(|session| !session.is_due && !session.is_writing)
        else {
            return;
        };
        let interval = if session.is_failing {
            Some(RETRY_INTERVAL)
        } else {
            let timed = session.autosave.filter(|_| !self.edits.recent.is_empty());
            timed.into_iter().chain(self.edits.has_unloaded.then_some(UNLOAD_INTERVAL)).min()
        };
        if interval.is_some_and(|interval| session.last_save.elapsed() >= interval) {
            self.start_save();
        }
    }
}

impl World {
    /// Loads everything again, from the file at `path`, which is made if it is missing. Edits that no file has
    /// taken go into this one. The world stays alive until [`Self::close_save`].
    pub fn open_save(self: &Arc<Self>, path: PathBuf) {
        self.close_save();
        // What a server sent must never get into a file.
        self.end_replica();
        let (disk, bell) = (Arc::new(Mutex::new(Disk::new(path))), Arc::<Condvar>::default());
        let keeper = Keeper::new(self.clone(), disk.clone(), bell.clone());
        let mut state = self.state.lock();
        let thread = std::thread::Builder::new().name("strata saves".into()).spawn(|| keeper.run());
        state.edits.change_file();
        state.saving.session = Some(Session {
            disk,
            thread: Some(thread.expect("the system should start a thread")),
            bell,
            is_closing: false,
            autosave: None,
            last_save: Instant::now(),
            is_due: false,
            is_writing: false,
            unanswered: 0,
            is_failing: false,
            reported: Vec::new(),
            epoch: 0,
            wanted: None,
            arrivals: VecDeque::new(),
            fingerprint: Vec::new(),
        });
        self.reload(state);
    }

    /// Saves, waits for that, and lets go of the file. The world loads again without it.
    pub fn close_save(&self) {
        let mut state = self.state.lock();
        let Some(session) = state.start_save() else { return };
        session.is_closing = true;
        let thread = session.thread.take();
        drop(state);
        // A panic there was reported when it happened.
        thread.map(JoinHandle::join);
        let mut state = self.state.lock();
        let session = state.saving.session.take();
        state.edits.change_file();
        self.reload(state);
        session.inspect(|session| session.disk.lock().close());
    }

    pub fn set_save_options(&self, options: SaveOptions) {
        let mut state = self.state.lock();
        state.edits.set_keeps_visited(options.keeps_visited);
        if let Some(session) = &mut state.saving.session {
            session.autosave = options.autosave;
        }
    }

    /// Starts saving every edit so far, which [`SaveEvent::Saved`] answers. Returns false if there is no file.
    pub fn save(&self) -> bool {
        self.state.lock().start_save().map(|session| session.unanswered += 1).is_some()
    }

    /// Saves every edit so far and waits for that. It is not answered, but all earlier saves are by then.
    pub fn save_and_wait(&self) {
        let mut state = self.state.lock();
        let Some(bell) = state.start_save().map(|session| session.bell.clone()) else { return };
        let is_busy = |session: &Session| {
            (session.is_due || session.is_writing)
                && session.thread.as_ref().is_some_and(|thread| !thread.is_finished())
        };
        while state.saving.session.as_ref().is_some_and(is_busy) {
            bell.wait_for(&mut state, LONGEST_HOLD);
        }
    }

    /// Answers wait for the saves asked for since, so that whoever saves and awaits the next answer is not
    /// misled by that to an earlier save.
    pub fn take_save_events(&self) -> Vec<SaveEvent> {
        let Saving { session, notices, answers } = &mut self.state.lock().saving;
        let are_all_in = session.as_ref().is_none_or(|session| session.unanswered == 0);
        let ready = answers.partition_point(|(since, _)| are_all_in || since.elapsed() > LONGEST_HOLD);
        notices.drain(..).chain(answers.drain(..ready).map(|(_, answer)| answer)).collect()
    }

    pub(crate) fn reload(&self, mut state: parking_lot::MutexGuard<State>) {
        let settings = state.settings.clone();
        state.reset(settings);
        self.unlock(state);
    }
}
