//! Results that are dear to make, shared by all threads.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

/// A sweep can try any number of rules, so all are forgotten at this many.
const MOST_KEPT: usize = 512;

type Entry<V> = Arc<OnceLock<Arc<V>>>;

pub struct Memo<K, V>(LazyLock<Mutex<HashMap<K, Entry<V>>>>);

impl<K: Hash + Eq, V> Memo<K, V> {
    #[expect(clippy::new_without_default, reason = "it is for statics, which need a const function")]
    pub const fn new() -> Self {
        Self(LazyLock::new(Mutex::default))
    }

    /// Threads that want the same key wait for one of them to `make` it. Others go on.
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> Arc<V> {
        let mut entries = self.0.lock().expect("no holder panics");
        if entries.len() >= MOST_KEPT && !entries.contains_key(&key) {
            entries.clear();
        }
        let entry = entries.entry(key).or_default().clone();
        drop(entries);
        entry.get_or_init(|| make().into()).clone()
    }
}
