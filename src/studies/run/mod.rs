//! A whole run as one call: a board is advanced, recorded, checkpointed, saved and counted.

mod checkpoints;
mod checks;
mod ending;
mod film;
mod progress;
mod series;
mod series_file;
mod series_plot;
mod stack;
mod start;
mod target;
#[cfg(test)]
mod tests;

pub(crate) use checkpoints::CheckpointSchedule;
pub(crate) use target::Target;

use super::Outcome;
use super::census::Census;
use super::gauge::{Column, Gauge, Interval, Measuring};
use crate::simulation::{FileKind, Framing, Setup, Simulation};
use checkpoints::Checkpoints;
use film::Films;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use progress::Progress;
use series::Series;
use start::Start;
use std::path::PathBuf;
use teem_core::board::{Content, Summary};
use teem_core::error::{Error, ErrorKind, Result};
use teem_core::numbers::grouped;

/// The most that a picture spends on ages unless the user allows more. Boards that need more have
/// many cells to a pixel, where age tells little.
const AGE_BYTES: u64 = 300 << 20;

/// What a front end wants done with a board.
#[derive(Default)]
pub(crate) struct Run {
    pub goal: Goal,
    pub until_stable: bool,
    pub census: bool,
    /// The pattern's file.
    pub input: Option<PathBuf>,
    /// Files of the final board, and films of the run.
    pub outputs: Vec<Target>,
    pub framing: Framing,
    pub fps: u8,
    /// Arrays of the same frames as a film has.
    pub stacks: Vec<Target>,
    pub series: Vec<PathBuf>,
    /// What a series has beside the population.
    pub columns: Vec<Column>,
    pub flips: Vec<(i64, i64)>,
    /// The generations between the frames of a film or the rows of a series.
    pub every: Option<Interval>,
    pub checkpoints: Option<CheckpointSchedule>,
}

/// Where a run stops.
pub(crate) enum Goal {
    At(BigUint),
    /// So many generations after the board that is asked for, even if the run is resumed from a later one.
    After(BigUint),
}

impl Default for Goal {
    fn default() -> Self {
        Self::After(BigUint::ZERO)
    }
}

/// How a front end follows a run.
pub(crate) trait Observer {
    /// Hears some ten times a second of the generation, and the share of the run that is done, once there is a board.
    /// `false` stops the run, which then still writes its outputs.
    fn go_on(&self, generation: &BigUint, share: f64) -> bool;

    /// Hears of a failure that cost one output, or cut the run short. The rest of the work is still done.
    fn fail(&self, error: Error);
}

/// The observer, with the generations that its shares lie between.
#[derive(Clone, Copy)]
struct Watch<'a> {
    observer: &'a dyn Observer,
    first: &'a BigUint,
    goal: &'a BigUint,
}

impl Watch<'_> {
    fn go_on(self, generation: &BigUint) -> bool {
        let done = generation.clamp(self.first, self.goal) - self.first;
        let millionths = done * 1_000_000u32 / (self.goal - self.first + 1u8);
        self.observer.go_on(generation, millionths.to_f64().unwrap_or(0.0) / 1e6)
    }

    fn fail(self, error: Error) {
        self.observer.fail(error);
    }
}

pub(crate) struct Finished {
    /// Its board may have gone back since the summary, to make a film.
    pub simulation: Simulation,
    pub summary: Summary,
    /// How many were made.
    pub generations: BigUint,
    pub outcome: Option<Outcome>,
    /// Whether the outcome may have begun before its `since`, which is the earliest generation that the run had.
    pub may_be_earlier: bool,
    /// `None` also if it was stopped, or failed.
    pub census: Option<Census>,
}

impl Run {
    /// An error means that the run could not start, or that its board was lost.
    pub fn make(self, setup: Setup, observer: &dyn Observer) -> Result<Finished> {
        self.check_files()?;
        let resources = setup.resources.clone();
        if let Some(team) = &resources.team {
            self.checkpoint_files().try_for_each(|path| team.check_can_save(path))?;
        }
        let setup = if self.shows_marks(&setup) { setup } else { setup.without_marks()? };
        let mut start = Start::find(setup, self.input.as_deref(), self.checkpoints.as_ref())?;
        let first = &start.first.clone();
        let goal = &match &self.goal {
            Goal::At(goal) => goal.clone(),
            Goal::After(generations) => first + generations,
        };
        let begun = start.board.facts.generation.clone();
        let film_start = start.record.film.take().map_or(first.clone(), |film| film.first);
        self.check(&start.board.facts, &film_start, goal)?;

        let watch = Watch { observer, first, goal };
        let grid = start.board.facts.grid;
        let every = self.every.clone().unwrap_or_default();
        let mut films = Films::start(&self.outputs, &self.stacks, every.clone(), grid, self.framing, self.fps, watch)?;
        let mut simulation = Simulation::new(&start.board, &resources, (goal - &begun).to_f64())?;
        let shows_ages = |target: &Target| matches!(target.kind, FileKind::Png | FileKind::Film(_));
        let wants_ages = simulation.can_show_ages() && self.outputs.iter().any(shows_ages);
        if wants_ages && !simulation.keep_ages_within(resources.memory.or(Some(AGE_BYTES)))? {
            log::warn!("the picture shows density alone: for ages too, allow 9 bits of memory a cell");
        }
        self.check_room_for_copies(&simulation)?;
        // Otherwise rank 0 alone would have to hand that copy out, compare it and save it.
        if resources.team.is_some() && self.until_stable && !matches!(start.board.content, Content::Soup(_)) {
            start.copies.replace(&mut simulation)?;
        }
        // From here on a stop has something to save.
        watch.go_on(&begun);
        let measuring = Measuring { interval: every, columns: self.columns.clone(), flips: self.flips.clone() };
        let gauge = Gauge::new(measuring, || Ok(start.first_board()), &simulation.spare_resources())?;
        let mut series = Series::open(&self.series, gauge, grid, watch)?;
        series.begin(&mut simulation, &start.board, &start.record)?;

        // A search goes back and forth, and a resumed run has lost its first frames. Their films take a run of their own.
        let is_filmed_later = !films.is_empty() && (self.until_stable || film_start != begun);
        let may_be_filmed_again = is_filmed_later || !films.is_empty() && self.checkpoints.is_some();
        let mut later_films = Films::none(watch);
        if is_filmed_later {
            std::mem::swap(&mut films, &mut later_films);
        }
        // With a later goal, what lay past the old one is made again, so that the series sees it.
        if *goal > begun {
            start.copies.drop_after(&begun);
        }
        let search = self.until_stable.then(|| start.search(goal));
        let Start { copies, record, board, .. } = start;
        drop(board);
        let mut progress = Progress {
            watch,
            simulation,
            copies,
            front: begun.clone(),
            origin: record.origin,
            search,
            series,
            checkpoints: self.checkpoints.clone().map(Checkpoints::new),
            film_start: may_be_filmed_again.then_some(film_start.clone()),
            lead_in: None,
        };
        let ending = advance(&mut progress, &mut films)?;

        let Progress { mut simulation, mut copies, search, series, .. } = progress;
        copies.thin(&Vec::from_iter(is_filmed_later.then(|| film_start.clone())));
        self.save_outputs(&mut simulation, series, watch);
        films.record(&mut simulation);
        films.finish();
        let summary = simulation.summary()?;
        let census = self.census.then(|| ending::take_census(&mut simulation, watch)).flatten();
        if is_filmed_later {
            let is_complete = matches!(ending, Ending::Complete(_));
            self.film_again(later_films, &mut simulation, &copies, &film_start, is_complete, watch);
        }
        let outcome = match ending {
            Ending::Complete(outcome) => Some(outcome),
            Ending::Stopped => Some(Outcome::Running),
            Ending::Failed => None,
        };
        let outcome = outcome.filter(|_| self.until_stable);
        let may_be_earlier = search
            .zip(outcome.as_ref().and_then(Outcome::since))
            .is_some_and(|(search, since)| !search.can_tell(since));
        let generations = (&summary.generation).max(&begun) - &begun;
        Ok(Finished { simulation, summary, generations, outcome, may_be_earlier, census })
    }

    /// Whether the marks of History or Super would end up in a file, or belong to a run that goes on.
    fn shows_marks(&self, setup: &Setup) -> bool {
        let goes_on = setup.pattern.as_ref().is_some_and(|pattern| pattern.checkpoint.is_some());
        goes_on || self.checkpoints.is_some() || self.outputs.iter().any(|target| target.kind.holds_marks())
    }

    fn checkpoint_files(&self) -> impl Iterator<Item = &PathBuf> {
        let outputs = self.outputs.iter().filter(|target| target.kind == FileKind::Checkpoint);
        outputs.flat_map(|target| &target.path).chain(self.checkpoints.as_ref().map(|schedule| &schedule.path))
    }
}

enum Ending {
    Complete(Outcome),
    Stopped,
    /// The observer has heard why.
    Failed,
}

/// Leaves the board at the run's front, and saves the last checkpoint.
fn advance(progress: &mut Progress<'_>, films: &mut Films<'_>) -> Result<Ending> {
    let ending = match progress.run(films) {
        Ok(Some(outcome)) => Ending::Complete(outcome),
        Ok(None) => Ending::Stopped,
        Err(error) if leaves_a_board(&error, &progress.simulation) => {
            progress.watch.fail(error.in_context(format_args!("stopped at generation {}", grouped(&progress.front))));
            progress.restore_front()?;
            Ending::Failed
        }
        Err(error) => return Err(error),
    };
    progress.save().unwrap_or_else(|error| progress.watch.fail(error));
    if *progress.simulation.generation() != progress.front {
        progress.restore_front()?;
    }
    Ok(ending)
}

/// Running out of memory leaves a whole generation, which is worth saving. So does a GPU that fails on the plane.
fn leaves_a_board(error: &Error, simulation: &Simulation) -> bool {
    error.kind() == ErrorKind::Memory || error.kind() == ErrorKind::Device && simulation.facts().grid.is_endless()
}
