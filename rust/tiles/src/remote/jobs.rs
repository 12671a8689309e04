//! Runs what waits for the network on threads of its own, once for all who ask, and keeps the answers a while.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::task::{Poll, Waker};
use std::time::Instant;

use parking_lot::Mutex;
use rayon::ThreadPool;

use super::client::backoff;
use crate::TileError;

/// An answer only has to last until those who were woken have come for it.
const KEPT_BYTES: usize = 24 << 20;
const SLOT_BYTES: usize = 1024;

enum Slot<V> {
    Running(Vec<Waker>),
    Done(V),
    Failed { error: TileError, failures: u32, retry_at: Instant, is_told: bool },
}

struct Slots<K, V> {
    by_key: HashMap<K, Slot<V>>,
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
        let slots = Slots { by_key: HashMap::new(), ended: VecDeque::new(), bytes: 0 };
        Self { slots: Arc::new(Mutex::new(slots)), size_of }
    }

    pub fn knows(&self, key: K) -> bool {
        self.slots.lock().by_key.contains_key(&key)
    }

    pub fn poll(
        &self,
        key: K,
        waker: &Waker,
        threads: &ThreadPool,
        job: impl FnOnce() -> Result<V, TileError> + Send + 'static,
    ) -> Poll<Result<V, TileError>> {
        let mut slots = self.slots.lock();
        let failures = match slots.by_key.get_mut(&key) {
            Some(Slot::Done(value)) => return Poll::Ready(Ok(value.clone())),
            Some(Slot::Running(wakers)) => {
                if !wakers.last().is_some_and(|last| last.will_wake(waker)) {
                    wakers.push(waker.clone());
                }
                return Poll::Pending;
            }
            Some(Slot::Failed { error, failures, retry_at, is_told }) => {
                if !std::mem::replace(is_told, true) || !error.is_temporary() || Instant::now() < *retry_at {
                    return Poll::Ready(Err(error.clone()));
                }
                *failures
            }
            None => 0,
        };
        slots.by_key.insert(key, Slot::Running(vec![waker.clone()]));
        let (slots, size_of) = (Arc::downgrade(&self.slots), self.size_of);
        threads.spawn_fifo(move || {
            if slots.strong_count() == 0 {
                return;
            }
            let answer = catch_unwind(AssertUnwindSafe(job));
            let (bytes, slot) =
                match answer.unwrap_or_else(|_| Err(TileError::temporary("reading it panicked"))) {
                    Ok(value) => (size_of(&value), Slot::Done(value)),
                    Err(error) => {
                        let failures = failures + 1;
                        (
                            0,
                            Slot::Failed {
                                error,
                                failures,
                                retry_at: Instant::now() + backoff(failures),
                                is_told: false,
                            },
                        )
                    }
                };
            let wakers = slots.upgrade().map(|slots| slots.lock().end(key, slot, bytes + SLOT_BYTES));
            wakers.into_iter().flatten().for_each(Waker::wake);
        });
        Poll::Pending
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
        match self.by_key.insert(key, slot) {
            Some(Slot::Running(wakers)) => wakers,
            _ => Vec::new(),
        }
    }
}
