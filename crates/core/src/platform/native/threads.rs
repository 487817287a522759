//! Threads that can work on the plane, pools of threads, and waiting.

use crate::error::{Error, Result};
use rayon::prelude::*;
use std::sync::Mutex;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

pub use pollster::block_on;
pub use std::sync::mpsc::{Receiver, Sender, channel};
pub use std::thread::JoinHandle;

/// Quadtrees recurse once for each of up to thousands of levels.
pub const DEEP_STACK_BYTES: usize = 64 << 20;

pub fn with_a_deep_stack() -> std::thread::Builder {
    std::thread::Builder::new().stack_size(DEEP_STACK_BYTES)
}

/// It has a deep stack.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<JoinHandle<T>> {
    with_a_deep_stack().spawn(work).map_err(|cause| Error::memory(format!("cannot start a thread: {cause}")))
}

/// Long loops call this, for the sake of a browser. Here the system takes turns by itself.
#[inline(always)]
pub fn let_others_run() {}

/// Waits for a message. `None` if there will be no more.
pub fn receive<T>(receiver: &Receiver<T>) -> Option<T> {
    receiver.recv().ok()
}

pub fn receive_within<T>(receiver: &Receiver<T>, time: Duration) -> Result<T, RecvTimeoutError> {
    receiver.recv_timeout(time)
}

/// Threads for [`share`]. One alone is the caller's own, which spares each call the wait for another to wake.
///
/// No engine uses rayon's global pool, because that hangs in a process that has been forked, as Python's workers are.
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

    pub fn threads(&self) -> usize {
        self.0.as_ref().map_or(1, rayon::ThreadPool::current_num_threads)
    }

    pub fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        let Some(pool) = &self.0 else { return work() };
        let mut work = Some(work);
        let mut result = None;
        run_in(pool, &mut || result = work.take().map(|work| work()));
        result.expect("the pool has run it")
    }
}

// These two are not generic, since rayon takes long to compile for each kind of work.
fn run_in(pool: &rayon::ThreadPool, work: &mut (dyn FnMut() + Send)) {
    pool.install(work);
}

fn run_each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(work);
}

/// [`share`], on all cores.
pub fn share_among_all<T: Send, R: Send>(
    tasks: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    let slots: Vec<_> = tasks.into_iter().map(|task| Mutex::new((Some(task), None))).collect();
    run_each(slots.len(), &|index| {
        let (task, result) = &mut *slots[index].lock().expect("no other task has this slot");
        *result = task.take().map(&work);
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?.1).collect()
}

/// Works on some tasks: with the threads of the pool that it is called in, or else in turn.
pub fn share<T: Send, R: Send>(tasks: impl IntoIterator<Item = T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    match rayon::current_thread_index() {
        Some(_) => share_among_all(tasks, work),
        None => tasks.into_iter().map(work).collect(),
    }
}
