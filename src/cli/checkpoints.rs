//! The options for checkpoints.

use crate::simulation::FileKind;
use crate::studies::run::CheckpointSchedule;
use std::path::PathBuf;
use std::time::Duration;
use teem_core::error::{Error, Result, quoted};
use teem_core::platform::files::check_writable;

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct CheckpointOptions {
    /// Save the run to a .teem file at intervals, at its end, and on Ctrl-C or SIGTERM; `teem run FILE --to G` goes on from there
    #[arg(long, value_name = "FILE", help_heading = "Checkpoints")]
    checkpoint: Option<PathBuf>,
    /// The time from the end of one checkpoint to the next
    #[arg(long, value_name = "SECONDS", default_value = "600", requires = "checkpoint", value_parser = parse_seconds, allow_negative_numbers = true, help_heading = "Checkpoints")]
    checkpoint_every: Duration,
    /// Go on from the checkpoint if there is one, and refuse one from another run; for jobs that are requeued
    #[arg(long, requires = "checkpoint", help_heading = "Checkpoints")]
    resume: bool,
}

fn parse_seconds(text: &str) -> Result<Duration> {
    let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds
        .ok_or_else(|| Error::invalid(format!("{} is not a number of seconds: write it like 600 or 0.5", quoted(text))))
}

impl CheckpointOptions {
    pub fn schedule(&self) -> Result<Option<CheckpointSchedule>> {
        let Some(path) = &self.checkpoint else { return Ok(None) };
        if FileKind::of(path).ok() != Some(FileKind::Checkpoint) {
            return Err(Error::invalid(format!(
                "a checkpoint's name must end in .teem, and {} does not",
                path.display()
            )));
        }
        check_writable(path)?;
        Ok(Some(CheckpointSchedule { path: path.clone(), interval: self.checkpoint_every, resumes: self.resume }))
    }
}
