//! The threads that all terrains share.

use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::task::Wake;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

/// How long a thread stays with one crew while others may be waiting.
const SHIFT: Duration = Duration::from_millis(4);
/// Enough for a script that recurses until its language stops it.
const STACK_BYTES: usize = 16 << 20;

thread_local!(static IS_WORKER: Cell<bool> = const { Cell::new(false) });

pub struct Workers {
    threads: usize,
    pool: Mutex<Option<rayon::ThreadPool>>,
    handles: Mutex<Vec<JoinHandle<()>>>,
    /// One entry for each task in the pool. Rayon prefers a thread's own tasks, which would starve other crews.
    turns: Mutex<VecDeque<Arc<Crew>>>,
}

impl Workers {
    pub fn new(threads: usize) -> Result<Arc<Self>, rayon::ThreadPoolBuildError> {
        let mut handles = Vec::new();
        let spawn = |worker: rayon::ThreadBuilder| {
            let thread = std::thread::Builder::new().name("strata".into()).stack_size(STACK_BYTES);
            handles.push(thread.spawn(|| {
                IS_WORKER.set(true);
                worker.run();
            })?);
            Ok(())
        };
        // Without a handler, rayon answers a panic by ending the game.
        let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop);
        let pool = builder.spawn_handler(spawn).build()?;
        let (threads, turns) = (pool.current_num_threads(), Mutex::default());
        Ok(Arc::new(Self { threads, pool: Mutex::new(Some(pool)), handles: Mutex::new(handles), turns }))
    }

    /// Waiting for workers on a worker could wait for ever.
    pub fn is_current_thread() -> bool {
        IS_WORKER.get()
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    pub fn is_running(&self) -> bool {
        self.pool.lock().is_some()
    }

    /// Lets running jobs end, starts no more, and joins the threads.
    pub fn shut_down(&self) {
        self.pool.lock().take();
        self.turns.lock().clear();
        for handle in std::mem::take(&mut *self.handles.lock()) {
            // A panic there was reported when it happened.
            handle.join().ok();
        }
    }

    fn enqueue(self: &Arc<Self>, crew: Arc<Crew>) {
        if let Some(pool) = &*self.pool.lock() {
            self.turns.lock().push_back(crew);
            let workers = self.clone();
            pool.spawn(move || {
                let crew = workers.turns.lock().pop_front();
                crew.into_iter().for_each(Crew::work_shift);
            });
        }
    }
}

pub trait Work: Send + Sync {
    /// Runs one job. Returns false if there was none.
    fn work(&self) -> bool;
}

/// Keeps workers on one source of jobs for as long as it has any. Each wake adds a thread, up to all of them.
pub struct Crew {
    workers: Arc<Workers>,
    source: Weak<dyn Work>,
    roll: Mutex<Roll>,
    all_left: Condvar,
}

#[derive(Default)]
struct Roll {
    threads: usize,
    wakes: u64,
}

impl Crew {
    pub fn new(workers: Arc<Workers>, source: Weak<dyn Work>) -> Arc<Self> {
        Arc::new(Self { workers, source, roll: Mutex::default(), all_left: Condvar::new() })
    }

    /// Waits until no thread works for this crew, for at most `patience`.
    pub fn wait_until_idle(&self, patience: Duration) {
        self.all_left.wait_while_for(&mut self.roll.lock(), |roll| roll.threads > 0, patience);
    }

    fn work_shift(self: Arc<Self>) {
        let start = Instant::now();
        while start.elapsed() < SHIFT {
            let wakes = self.roll.lock().wakes;
            if self.source.upgrade().is_some_and(|source| source.work()) {
                continue;
            }
            let mut roll = self.roll.lock();
            // A wake since the search began may have brought a job that it missed.
            if roll.wakes == wakes {
                roll.threads -= 1;
                self.all_left.notify_all();
                return;
            }
        }
        self.workers.clone().enqueue(self);
    }
}

impl Wake for Crew {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        let mut roll = self.roll.lock();
        roll.wakes += 1;
        if roll.threads < self.workers.threads {
            roll.threads += 1;
            drop(roll);
            self.workers.enqueue(self.clone());
        }
    }
}
