//! A whole run as one call: a board is advanced, recorded, checkpointed, saved and counted.

mod checkpoints;
mod film;
mod recorders;
mod series;
mod target;

pub(crate) use checkpoints::CheckpointSchedule;
pub(crate) use target::Target;

use super::census::{Census, Sample};
use super::{Outcome, until_stable};
use crate::engine::choice::Resources;
use crate::simulation::{Facts, FileKind, Framing, Simulation, Snapshot};
use film::FilmRecorder;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use recorders::{Recorder, Recorders};
use series::SeriesRecorder;
use std::path::PathBuf;
use teem_core::error::{Error, ErrorKind, Remedy, Result, Setting};
use teem_core::numbers::grouped;
use teem_core::platform::files::is_same_file;

/// The most that a picture spends on ages unless the user allows more. Boards that need more have
/// many cells to a pixel, where age tells little.
const AGE_BYTES: u64 = 300 << 20;

/// A longer film is more likely a forgotten interval than a wish.
const MOST_UNASKED_FRAMES: u32 = 10_000;

/// What a front end wants done with a board.
pub(crate) struct Run {
    /// The generation to stop at.
    pub goal: BigUint,
    pub until_stable: bool,
    pub census: bool,
    /// Files of the final board, and films of the run.
    pub outputs: Vec<Target>,
    pub framing: Framing,
    pub fps: u8,
    pub series: Vec<PathBuf>,
    /// The generations between the frames of a film or the rows of a series.
    pub every: Option<BigUint>,
    pub checkpoints: Option<CheckpointSchedule>,
}

/// How a front end follows a run.
pub(crate) trait Observer {
    /// Hears some ten times a second of the generation, and the share of the run that is done. `false` stops the run,
    /// which then still writes its outputs.
    fn go_on(&self, generation: &BigUint, share: f64) -> bool;

    /// Hears of a failure that cost one output, or cut the run short. The rest of the work is still done.
    fn fail(&self, error: Error);
}

pub(crate) struct Finished {
    pub simulation: Simulation,
    /// How many were made.
    pub generations: BigUint,
    pub outcome: Option<Outcome>,
    /// `None` also if it was stopped, or failed.
    pub census: Option<Census>,
}

impl Run {
    /// An error means that the run could not start, or that its board was lost.
    pub fn make(mut self, start: Snapshot, resources: &Resources, observer: &dyn Observer) -> Result<Finished> {
        let first = start.facts.generation.clone();
        self.check(&start.facts)?;
        let generations = &self.goal - &first;
        let shows_ages = |target: &Target| matches!(target.kind, FileKind::Png | FileKind::Film(_));
        let wants_ages = start.facts.rule.states() == 2 && self.outputs.iter().any(shows_ages);
        let mut recorders = Recorders::new(self.start_recorders(&start.facts)?, self.every.take(), observer)?;
        let mut simulation = Simulation::new(&start, resources, generations.to_f64())?;
        if wants_ages && !simulation.keep_ages_within(resources.memory.or(Some(AGE_BYTES)))? {
            log::warn!("the picture shows density alone: for ages too, allow 9 bits of memory a cell");
        }
        if let Some(schedule) = self.checkpoints.take() {
            // It is saved first, since a job that is being stopped may have little time.
            self.outputs.insert(0, Target { path: Some(schedule.path.clone()), kind: FileKind::Checkpoint });
            schedule.attach(&mut simulation, self.goal.clone());
        }
        // Only the search comes back to the start. Otherwise its memory, or the disk under an old checkpoint, is freed.
        let start = Some(start).filter(|_| self.until_stable);

        let go_on = |generation: &BigUint| {
            let millionths = (generation - &first) * 1_000_000u32 / (&generations + 1u8);
            observer.go_on(generation, millionths.to_f64().unwrap_or(0.0) / 1e6)
        };
        recorders.record(&mut simulation);
        let advanced = match start {
            Some(start) => settle(&mut simulation, &start, &self.goal, &mut recorders, &go_on).map(Some),
            None => recorders.advance_to(&mut simulation, &self.goal, &go_on).map(|()| None),
        };
        let outcome = match advanced {
            Err(error) if leaves_a_board(&error, &simulation) => {
                observer
                    .fail(error.in_context(format_args!("stopped at generation {}", grouped(simulation.generation()))));
                None
            }
            outcome => outcome?,
        };

        for target in &self.outputs {
            target.save(&mut simulation, self.framing).unwrap_or_else(|error| observer.fail(error));
        }
        recorders.finish(&mut simulation);
        let mut census = None;
        if self.census {
            // A run that was stopped still gets its census.
            let last = simulation.generation().clone();
            let was_stopped = !go_on(&last);
            match Sample::of(&mut simulation) {
                Ok(sample) => census = sample.census(&|| was_stopped || go_on(&last)),
                Err(error) => observer.fail(error),
            }
        }
        Ok(Finished { generations: simulation.generation() - first, simulation, outcome, census })
    }

    /// Refuses now what would fail or disappoint after a long run.
    fn check(&self, facts: &Facts) -> Result<()> {
        if self.goal < facts.generation {
            let [first, goal] = [&facts.generation, &self.goal].map(grouped);
            return Err(Error::invalid(format!("the board is already at generation {first}, past the goal of {goal}"))
                .with(Remedy::Change(Setting::Goal)));
        }
        if self.census {
            Sample::check(facts)?;
        }
        let generations = &self.goal - &facts.generation;
        let has_film = self.outputs.iter().any(|target| matches!(target.kind, FileKind::Film(_)));
        if has_film && self.every.is_none() && !self.until_stable && generations > MOST_UNASKED_FRAMES.into() {
            let error = Error::invalid(format!("the film would have {} frames", grouped(generations + 1u8)));
            return Err(error.with(Remedy::Change(Setting::Interval)));
        }
        for target in &self.outputs {
            target.kind.check(facts)?;
            self.framing.check(target.kind, facts.grid)?;
            if let Some(path) = &target.path
                && self.series.iter().any(|series| is_same_file(series, path))
            {
                return Err(Error::invalid("a series and an output name the same file"));
            }
        }
        Ok(())
    }

    /// Takes the films out of the outputs.
    fn start_recorders(&mut self, facts: &Facts) -> Result<Vec<Box<dyn Recorder>>> {
        let mut recorders: Vec<Box<dyn Recorder>> = Vec::new();
        for target in std::mem::take(&mut self.outputs) {
            match target.kind {
                FileKind::Film(kind) => {
                    recorders.push(Box::new(FilmRecorder::start(target, kind, facts.grid, self.framing, self.fps)?));
                }
                _ => self.outputs.push(target),
            }
        }
        recorders.extend(SeriesRecorder::start(std::mem::take(&mut self.series), facts)?);
        Ok(recorders)
    }
}

/// Running out of memory leaves a whole generation, which is worth saving. So does a GPU that fails on the plane.
fn leaves_a_board(error: &Error, simulation: &Simulation) -> bool {
    error.kind() == ErrorKind::Memory || error.kind() == ErrorKind::Device && simulation.facts().grid.is_endless()
}

/// Runs until the board is stable, or else to `goal`.
fn settle(
    simulation: &mut Simulation,
    start: &Snapshot,
    goal: &BigUint,
    recorders: &mut Recorders<'_>,
    go_on: &dyn Fn(&BigUint) -> bool,
) -> Result<Outcome> {
    let first = &start.facts.generation;
    // The search counts in 64 bits. Any further generations are simply run.
    let limit = (goal - first).to_u64().unwrap_or(u64::MAX).min(1 << 62);
    let outcome = until_stable(simulation, start, limit, &mut |done| go_on(&(first + done)))?;
    // The search goes back and forth, so recorders take a run of their own.
    if !recorders.is_empty() && go_on(first) {
        simulation.restore(start)?;
    }
    let end = outcome.since().unwrap_or(goal);
    recorders.advance_to(simulation, end, go_on)?;
    Ok(if simulation.generation() == end { outcome } else { Outcome::Running })
}
