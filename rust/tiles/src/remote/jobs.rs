//! Runs what waits for the network on threads of its own, once for all who ask, and keeps the answers a while.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak};
use std::task::{Poll, Waker};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rayon::ThreadPool;

use super::client::backoff;
use crate::TileError;

/// An answer only has to last until those who were woken have come for it.
const KEPT_BYTES: usize = 24 << 20;
const SLOT_BYTES: usize = 1024;
/// A job that has queued for longer is dropped, and those who wait are woken. So what no one asks for again is never run.
const PATIENCE: Duration = Duration::from_secs(1);

enum Slot<V> {
    Running(Vec<Waker>),
    /// With the failures before it, since it may yet be rejected.
    Done(V, u32),
    Failed {
        error: TileError,
        failures: u32,
        retry_at: Instant,
        is_told: bool,
    },
}

impl<V> Slot<V> {
    fn failed(error: TileError, earlier_failures: u32, is_told: bool) -> Self {
        let failures = earlier_failures + 1;
        Self::Failed { error, failures, retry_at: Instant::now() + backoff(failures), is_told }
    }
}

struct Queued<K, V> {
    key: K,
    since: Instant,
    failures: u32,
    job: Box<dyn FnOnce() -> Result<V, TileError> + Send>,
}

struct Slots<K, V> {
    by_key: HashMap<K, Slot<V>>,
    /// By urgency, and then by turn.
    queue: BTreeMap<(Reverse<u8>, u64), Queued<K, V>>,
    turns: u64,
    /// Keys with their sizes, in the order that their jobs ended.
    ended: VecDeque<(K, usize)>,
    bytes: usize,
}

/// Dropping it cancels the jobs that have not begun.
pub struct Jobs<K, V> {
    slots: Arc<Mutex<Slots<K, V>>>,
    size_of: fn(&V) -> usize,
}

impl<K: Copy + Eq + Hash + Send + 'static, V: Clone + Send + 'static> Jobs<K, V> {
    pub fn new(size_of: fn(&V) -> usize) -> Self {
        let (by_key, queue, ended) = Default::default();
        let slots = Slots { by_key, queue, turns: 0, ended, bytes: 0 };
        Self { slots: Arc::new(Mutex::new(slots)), size_of }
    }

    pub fn knows(&self, key: K) -> bool {
        self.slots.lock().by_key.contains_key(&key)
    }

    pub fn poll(
        &self,
        key: K,
        urgency: u8,
        waker: &Waker,
        threads: &ThreadPool,
        job: impl FnOnce() -> Result<V, TileError> + Send + 'static,
    ) -> Poll<Result<V, TileError>> {
        let mut slots = self.slots.lock();
        let failures = match slots.by_key.get_mut(&key) {
            Some(Slot::Done(value, _)) => return Poll::Ready(Ok(value.clone())),
            Some(Slot::Running(wakers)) => {
                if !wakers.last().is_some_and(|last| last.will_wake(waker)) {
                    wakers.push(waker.clone());
                }
                return Poll::Pending;
            }
            Some(Slot::Failed { error, failures, retry_at, is_told }) => {
                if !std::mem::replace(is_told, true) || Instant::now() < *retry_at {
                    return Poll::Ready(Err(error.clone()));
                }
                *failures
            }
            None => 0,
        };
        slots.by_key.insert(key, Slot::Running(vec![waker.clone()]));
        slots.turns += 1;
        let place = (Reverse(urgency), slots.turns);
        slots.queue.insert(place, Queued { key, since: Instant::now(), failures, job: Box::new(job) });
        let (slots, size_of) = (Arc::downgrade(&self.slots), self.size_of);
        threads.spawn(move || Self::run_next(&slots, size_of).into_iter().flatten().for_each(Waker::wake));
        Poll::Pending
    }

    /// Turns an answer into a failure.
    pub fn reject(&self, key: K, error: TileError) {
        let mut slots = self.slots.lock();
        let failures = match slots.by_key.get(&key) {
            Some(Slot::Done(_, failures)) => *failures,
            Some(_) => return,
            None => 0,
        };
        slots.end(key, Slot::failed(error, failures, true), SLOT_BYTES);
    }

    /// Gives whom to wake.
    fn run_next(slots: &Weak<Mutex<Slots<K, V>>>, size_of: fn(&V) -> usize) -> Option<Vec<Waker>> {
        let (_, Queued { key, since, failures, job }) = slots.upgrade()?.lock().queue.pop_first()?;
        if since.elapsed() > PATIENCE {
            return Some(wakers_of(slots.upgrade()?.lock().by_key.remove(&key)));
        }
        let answer = catch_unwind(AssertUnwindSafe(job));
        let (bytes, slot) = match answer.unwrap_or_else(|_| Err(TileError::temporary("reading it panicked")))
        {
            Ok(value) => (size_of(&value), Slot::Done(value, failures)),
            Err(error) => (0, Slot::failed(error, failures, false)),
        };
        Some(slots.upgrade()?.lock().end(key, slot, bytes + SLOT_BYTES))
    }
}

impl<K: Copy + Eq + Hash, V> Slots<K, V> {
    fn end(&mut self, key: K, slot: Slot<V>, bytes: usize) -> Vec<Waker> {
        while self.bytes + bytes > KEPT_BYTES
            && let Some((oldest, bytes)) = self.ended.pop_front()
        {
            self.bytes -= bytes;
            if !matches!(self.by_key.get(&oldest), Some(Slot::Running(_))) {
                self.by_key.remove(&oldest);
            }
        }
        self.ended.push_back((key, bytes));
        self.bytes += bytes;
        wakers_of(self.by_key.insert(key, slot))
    }
}

fn wakers_of<V>(slot: Option<Slot<V>>) -> Vec<Waker> {
    if let Some(Slot::Running(wakers)) = slot { wakers } else { Vec::new() }
}
