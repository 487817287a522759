//! Saving a run from time to time, so that it can go on after it is killed.

use crate::simulation::Simulation;
use crate::studies::copies::Copies;
use num_bigint::BigUint;
use std::path::PathBuf;
use std::time::Duration;
use teem_core::board::Content;
use teem_core::error::Result;
use teem_core::platform::Instant;
use teem_formats::record::RunRecord;

#[derive(Clone)]
pub(crate) struct CheckpointSchedule {
    pub path: PathBuf,
    /// From the end of one save to the start of the next.
    pub interval: Duration,
    /// Whether to go on from the file, if there is one.
    pub resumes: bool,
}

pub(super) struct Checkpoints {
    schedule: CheckpointSchedule,
    last_save: Instant,
    last_failure: Option<String>,
}

impl Checkpoints {
    pub fn new(schedule: CheckpointSchedule) -> Self {
        Self { schedule, last_save: Instant::now(), last_failure: None }
    }

    pub fn is_due(&self) -> bool {
        self.last_save.elapsed() >= self.schedule.interval
    }

    /// A save on the way that fails is a warning, and the run goes on.
    pub fn note_save(&mut self, saved: Result<()>) {
        let failure = saved.err().map(|failure| failure.to_string());
        if let Some(failure) = failure.as_ref().filter(|_| failure != self.last_failure) {
            log::warn!("{failure}; the run goes on, and any earlier checkpoint is kept");
        }
        self.last_save = Instant::now();
        self.last_failure = failure;
    }

    /// The checkpoint's own generation is `front`. If the simulation is elsewhere, that is one more of its copies.
    pub fn save(&self, simulation: &mut Simulation, front: &BigUint, copies: &Copies, record: RunRecord) -> Result<()> {
        let present = simulation.generation().clone();
        // The record says which soup the run began as.
        let stored = copies.within(..).filter(|(_, content)| !matches!(content, Content::Soup(_)));
        let others = stored.map(|(generation, _)| generation).chain(copies.get(&present).is_none().then_some(&present));
        let others: Vec<_> = others.filter(|&generation| generation != front).collect();
        let header = simulation.checkpoint_header(front).with_run(record, others.iter().copied());
        let board_at = |generation: &BigUint| copies.get(generation).filter(|_| *generation != present);
        let boards: Vec<_> = [front].into_iter().chain(others).map(board_at).collect();
        simulation.save_checkpoint(&self.schedule.path, &header, &boards)
    }
}
