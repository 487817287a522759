//! What is done once a run has ended: its files, a film that had to wait, and its census.

use super::film::{self, Films};
use super::series::Series;
use super::{Run, Target, Watch};
use crate::simulation::{FileKind, Simulation};
use crate::studies::census::{Census, Sample};
use crate::studies::copies::Copies;
use num_bigint::BigUint;
use std::cell::OnceCell;
use std::time::Duration;
use teem_core::platform::Instant;
use teem_core::platform::files::is_same_file;

/// A run that has been stopped still gets its census, if that is done within this time.
const CENSUS_GRACE: Duration = Duration::from_millis(500);

impl Run {
    /// The cells come first, then the series, then the pictures: a job that is being stopped may have little time.
    pub(super) fn save_outputs(&self, simulation: &mut Simulation, series: Series<'_>, watch: Watch<'_>) {
        let save = |simulation: &mut Simulation, is_due: fn(FileKind) -> bool| {
            for target in self.outputs.iter().filter(|target| is_due(target.kind) && !self.is_the_checkpoint(target)) {
                target.save(simulation, self.framing).unwrap_or_else(|error| watch.fail(error));
            }
        };
        save(simulation, FileKind::is_pattern);
        save(simulation, |kind| kind == FileKind::Npy);
        series.finish(simulation).unwrap_or_else(|error| watch.fail(error));
        save(simulation, |kind| kind == FileKind::Png);
    }

    /// Runs from `first` to the present generation again, for the films.
    pub(super) fn film_again(
        &self,
        mut films: Films<'_>,
        simulation: &mut Simulation,
        copies: &Copies,
        first: &BigUint,
        is_complete: bool,
        watch: Watch<'_>,
    ) {
        let end = simulation.generation().clone();
        if !is_complete || !watch.go_on(&end) {
            log::warn!("there is no film: this run's is made once the run has ended");
            return;
        }
        let mut film = || {
            if self.every.is_none() {
                film::check_length(&end - first.min(&end))?;
            }
            if *first < end {
                copies.restore(simulation, first)?;
            }
            films.record_to(simulation, &end)
        };
        match film() {
            Ok(()) => films.finish(),
            Err(error) => watch.fail(error),
        }
    }

    /// That has the final board already. Saved as an output, it would lose its record of the run.
    fn is_the_checkpoint(&self, target: &Target) -> bool {
        let paths = target.path.as_ref().zip(self.checkpoints.as_ref());
        paths.is_some_and(|(path, schedule)| is_same_file(path, &schedule.path))
    }
}

pub(super) fn take_census(simulation: &mut Simulation, watch: Watch<'_>) -> Option<Census> {
    let generation = simulation.generation().clone();
    let stopped_at = OnceCell::new();
    let go_on = || watch.go_on(&generation) || stopped_at.get_or_init(Instant::now).elapsed() < CENSUS_GRACE;
    Sample::of(simulation).map_err(|error| watch.fail(error)).ok()?.census(&go_on)
}
