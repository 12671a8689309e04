//! Makes each value once, on the first thread that needs it.

use std::hash::Hash;
use std::task::{Poll, Waker};

use parking_lot::{Condvar, Mutex};
use rustc_hash::FxHashMap;

use crate::cache::Cache;

pub struct OnceCache<K, V> {
    state: Mutex<State<K, V>>,
    made: Condvar,
}

struct State<K, V> {
    done: Cache<K, V>,
    /// What some thread is making, and whom to wake after it.
    under_way: FxHashMap<K, Vec<Waker>>,
}

impl<K: Hash + Eq + Copy, V: Clone> OnceCache<K, V> {
    pub fn new(bytes: usize) -> Self {
        let state = State { done: Cache::new(bytes), under_way: FxHashMap::default() };
        Self { state: Mutex::new(state), made: Condvar::new() }
    }

    /// While another thread is at it, this is `Pending` if there is a waker, and waits if there is none.
    /// `make` also gives the value's bytes, or `None` for a value that is not to be kept.
    pub fn get(&self, key: K, waker: Option<&Waker>, make: impl FnOnce() -> (V, Option<usize>)) -> Poll<V> {
        let mut state = self.state.lock();
        loop {
            if let Some(value) = state.done.get(&key) {
                return Poll::Ready(value);
            }
            match (state.under_way.get_mut(&key), waker) {
                (None, _) => break,
                (Some(_), None) => self.made.wait(&mut state),
                (Some(waiting), Some(waker)) => {
                    waiting.push(waker.clone());
                    return Poll::Pending;
                }
            }
        }
        state.under_way.insert(key, Vec::new());
        drop(state);
        let _turn = Turn(self, key);
        let (value, bytes) = make();
        if let Some(bytes) = bytes {
            self.state.lock().done.insert(key, value.clone(), bytes);
        }
        Poll::Ready(value)
    }

    pub fn bytes(&self) -> usize {
        self.state.lock().done.bytes()
    }
}

/// Releases those who wait, also after a panic.
struct Turn<'a, K: Hash + Eq, V>(&'a OnceCache<K, V>, K);

impl<K: Hash + Eq, V> Drop for Turn<'_, K, V> {
    fn drop(&mut self) {
        let waiting = self.0.state.lock().under_way.remove(&self.1);
        self.0.made.notify_all();
        waiting.into_iter().flatten().for_each(Waker::wake);
    }
}
