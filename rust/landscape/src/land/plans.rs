//! Plans each continent once, on the first thread that needs it.

use std::sync::Arc;
use std::task::{Poll, Waker};

use parking_lot::{Condvar, Mutex};
use rustc_hash::FxHashMap;

use super::Site;
use crate::cache::Cache;
use crate::continent::{Continent, Detail};

const CACHE_BYTES: usize = 96 << 20;

type Key = (Site, Detail);

pub struct Plans {
    state: Mutex<State>,
    planned: Condvar,
}

struct State {
    done: Cache<Key, Arc<Continent>>,
    /// What some thread is planning, and whom to wake after it.
    under_way: FxHashMap<Key, Vec<Waker>>,
}

impl Default for Plans {
    fn default() -> Self {
        let state = State { done: Cache::new(CACHE_BYTES), under_way: FxHashMap::default() };
        Self { state: Mutex::new(state), planned: Condvar::new() }
    }
}

impl Plans {
    /// While another thread is at it, this is `Pending` if there is a waker, and waits if there is none.
    pub fn get(
        &self,
        key: Key,
        waker: Option<&Waker>,
        plan: impl FnOnce() -> Continent,
    ) -> Poll<Arc<Continent>> {
        let mut state = self.state.lock();
        loop {
            if let Some(continent) = state.done.get(&key) {
                return Poll::Ready(continent);
            }
            match (state.under_way.get_mut(&key), waker) {
                (None, _) => break,
                (Some(_), None) => self.planned.wait(&mut state),
                (Some(waiting), Some(waker)) => {
                    waiting.push(waker.clone());
                    return Poll::Pending;
                }
            }
        }
        state.under_way.insert(key, Vec::new());
        drop(state);
        let _turn = Turn(self, key);
        let continent = Arc::new(plan());
        self.state.lock().done.insert(key, continent.clone(), continent.bytes());
        Poll::Ready(continent)
    }

    pub fn bytes(&self) -> usize {
        self.state.lock().done.bytes()
    }
}

/// Releases those who wait, also after a panic.
struct Turn<'a>(&'a Plans, Key);

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        let waiting = self.0.state.lock().under_way.remove(&self.1);
        self.0.planned.notify_all();
        waiting.into_iter().flatten().for_each(Waker::wake);
    }
}
