//! A cache of bounded size.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Keeps two generations, and drops the older when the younger has filled half of the limit.
pub struct Cache<K, V> {
    young: FxHashMap<K, (V, usize)>,
    old: FxHashMap<K, (V, usize)>,
    young_bytes: usize,
    limit: usize,
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn new(limit: usize) -> Self {
        Self { young: FxHashMap::default(), old: FxHashMap::default(), young_bytes: 0, limit }
    }

    pub fn get(&mut self, key: &K) -> Option<V> {
        if let Some((value, _)) = self.young.get(key) {
            return Some(value.clone());
        }
        let (key, (value, bytes)) = self.old.remove_entry(key)?;
        self.insert(key, value.clone(), bytes);
        Some(value)
    }

    pub fn insert(&mut self, key: K, value: V, bytes: usize) {
        if self.young_bytes + bytes > self.limit / 2 {
            self.old = std::mem::take(&mut self.young);
            self.young_bytes = 0;
        }
        self.young_bytes += bytes;
        self.young.insert(key, (value, bytes));
    }

    pub fn bytes(&self) -> usize {
        self.young.values().chain(self.old.values()).map(|(_, bytes)| bytes).sum()
    }
}

/// The lock is not held while the value is made, so two threads may both make it.
pub fn remembered<K: Hash + Eq, V: Clone>(
    cache: &parking_lot::Mutex<Cache<K, V>>,
    key: K,
    make: impl FnOnce() -> (V, usize),
) -> V {
    let known = cache.lock().get(&key);
    known.unwrap_or_else(|| {
        let (value, bytes) = make();
        cache.lock().insert(key, value.clone(), bytes);
        value
    })
}
