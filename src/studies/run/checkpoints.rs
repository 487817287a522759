//! Saving a run from time to time, so that it can go on after it is killed.

use crate::simulation::Simulation;
use num_bigint::BigUint;
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(Clone)]
pub(crate) struct CheckpointSchedule {
    pub path: PathBuf,
    /// From the end of one save to the start of the next.
    pub interval: Duration,
}

impl CheckpointSchedule {
    /// Has the simulation save itself on its way to `goal`. A save that fails is a warning, and the run goes on.
    pub(super) fn attach(self, simulation: &mut Simulation, goal: BigUint) {
        let mut saved = simulation.generation().clone();
        let mut since = Instant::now();
        let mut last_failure = None;
        simulation.after_each_slice = Some(Box::new(move |simulation| {
            // The search for a repeat also goes back, and a little past its goal.
            if since.elapsed() >= self.interval && saved < *simulation.generation() && *simulation.generation() < goal {
                let failure = simulation.save(&self.path).err().map(|failure| failure.to_string());
                if let Some(failure) = failure.as_ref().filter(|_| failure != last_failure) {
                    log::warn!("{failure}; the run goes on, and any earlier checkpoint is kept");
                }
                saved = simulation.generation().clone();
                since = Instant::now();
                last_failure = failure;
            }
        }));
    }
}
