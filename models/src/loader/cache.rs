//! Work that is done once, whichever threads ask for it.

use std::hash::Hash;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use hashbrown::HashMap;

pub(crate) struct Cache<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, V> {
    pub(super) fn get(&self, key: &K) -> Option<V> {
        lock(&self.0).get(key)?.get().cloned()
    }

    /// Every finished value, in no order.
    pub(super) fn finished(&self) -> Vec<(K, V)> {
        let cells = lock(&self.0);
        cells.iter().filter_map(|(key, cell)| Some((key.clone(), cell.get()?.clone()))).collect()
    }

    /// Keeps only the finished values that are wanted.
    pub(super) fn retain(&self, wanted: impl Fn(&V) -> bool) {
        lock(&self.0).retain(|_, cell| cell.get().is_some_and(&wanted));
    }

    /// Other threads wait for `make`, so it must not use rayon: a worker that waits for a job
    /// takes up others meanwhile, and one of those may ask for the same key.
    pub(crate) fn get_or_make(&self, key: &K, make: impl FnOnce() -> V) -> V {
        let cell = Arc::clone(lock(&self.0).entry_ref(key).or_default());
        cell.get_or_init(make).clone()
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Cache<K, Option<V>> {
    /// The same, but only success is shared: each asker gets its own error, which names its own file.
    pub(super) fn get_or_try<E>(
        &self,
        key: &K,
        mut make: impl FnMut() -> Result<V, E>,
    ) -> Result<V, E> {
        let mut own = None;
        let shared = self.get_or_make(key, || own.insert(make()).as_ref().ok().cloned());
        shared.map(Ok).or(own).unwrap_or_else(make)
    }
}

/// Every lock here guards a single insertion, so a panic elsewhere leaves nothing half done.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
