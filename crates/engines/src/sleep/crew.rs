//! The threads that step tiles. They start only once there is work for more than one.

use super::window::{Stepper, stepper};
use crate::simd::{SimdLevel, with_simd};
use rayon::prelude::*;
use std::sync::{Mutex, OnceLock};
use teem_core::platform::threads::let_others_run;

pub struct Crew {
    level: SimdLevel,
    pool: OnceLock<Option<rayon::ThreadPool>>,
    /// One for each thread, made when that first needs it.
    steppers: Vec<Mutex<Option<Box<dyn Stepper>>>>,
}

impl Crew {
    pub fn new(level: SimdLevel, threads: usize) -> Self {
        Self { level, pool: OnceLock::new(), steppers: (0..threads).map(|_| Mutex::default()).collect() }
    }

    pub fn level(&self) -> SimdLevel {
        self.level
    }

    pub fn threads(&self) -> usize {
        self.steppers.len()
    }

    fn pool(&self) -> Option<&rayon::ThreadPool> {
        let start = || {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads()).build();
            pool.inspect_err(|cause| log::warn!("going on with one thread, since no more can start ({cause})")).ok()
        };
        self.pool.get_or_init(|| (self.threads() > 1).then(start).flatten()).as_ref()
    }

    /// Runs `work` on one of the threads, if they have started. Sharing tasks out from there is much quicker.
    pub(super) fn lead<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        match self.pool.get() {
            Some(Some(pool)) => pool.install(work),
            _ => work(),
        }
    }

    pub(super) fn share<T: Send, R: Send>(
        &self,
        tasks: Vec<T>,
        work: impl Fn(&mut dyn Stepper, T) -> R + Sync,
    ) -> Vec<R> {
        let on_thread = |thread: usize, task| {
            let mut own = self.steppers[thread].lock().expect("no holder panics");
            work(&mut **own.get_or_insert_with(|| with_simd!(self.level, stepper())), task)
        };
        match (tasks.len() > 1).then(|| self.pool()).flatten() {
            Some(pool) => pool.install(|| {
                tasks.into_par_iter().map(|task| on_thread(pool.current_thread_index().unwrap_or(0), task)).collect()
            }),
            None => tasks.into_iter().inspect(|_| let_others_run()).map(|task| on_thread(0, task)).collect(),
        }
    }
}
