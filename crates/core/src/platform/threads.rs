//! Threads that can work on the plane, and pools of threads.

use rayon::prelude::*;

/// Quadtrees recurse once for each of up to thousands of levels.
pub const DEEP_STACK_BYTES: usize = 64 << 20;

pub fn with_a_deep_stack() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(DEEP_STACK_BYTES)
}

/// Threads for [`share`]. One alone is the caller's own, which spares each call the wait for another to wake.
///
/// Nothing uses rayon's global pool, because that hangs in a process that has been forked, as Python's workers are.
pub struct Pool(Option<rayon::ThreadPool>);

impl Pool {
    pub fn new(threads: usize) -> Result<Self, rayon::ThreadPoolBuildError> {
        (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build()).transpose().map(Self)
    }

    /// With a thread for each of so many tasks, as far as there are cores and the system allows.
    pub fn for_tasks(tasks: usize) -> Self {
        let cores = if tasks > 1 { std::thread::available_parallelism().map_or(1, usize::from) } else { 1 };
        Self::new(cores.min(tasks)).unwrap_or(Self(None))
    }

    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match &self.0 {
            Some(pool) => pool.install(work),
            None => work(),
        }
    }
}

/// Works on some tasks: with the threads of the pool that it is called in, or else in turn.
pub fn share<T: Send, R: Send>(tasks: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    match rayon::current_thread_index() {
        Some(_) => Vec::from_iter(tasks).into_par_iter().with_max_len(1).map(work).collect(),
        None => tasks.into_iter().map(work).collect(),
    }
}
