//! What is refused before a run, so that it does not fail or disappoint after a long one.

use super::{Goal, Run, film, series};
use crate::simulation::{Facts, FileKind, Simulation};
use crate::studies::census::Sample;
use num_bigint::BigUint;
use teem_core::board::BoardCopy;
use teem_core::error::{Error, Remedy, Result, Setting};
use teem_core::numbers::grouped;
use teem_core::platform::files::is_same_file;
use teem_core::platform::memory::check_room_beside;
use teem_engines::EngineKind;
use teem_pictures::plot::PlotKind;

/// The copies of its board that a search holds at once, beside a pattern's first.
const COPIES_FOR_A_SEARCH: u64 = 3;

impl Run {
    /// Refuses names that would overwrite each other, or cannot be written.
    pub(super) fn check_files(&self) -> Result<()> {
        let checkpoint = self.checkpoints.as_ref().map(|schedule| &schedule.path);
        for series in &self.series {
            let mut outputs = self.outputs.iter().filter_map(|target| target.path.as_ref()).chain(checkpoint);
            if self.input.as_ref().is_some_and(|input| is_same_file(series, input)) {
                let error = Error::invalid(format!("the series {} would overwrite the pattern", series.display()));
                return Err(error.with(Remedy::Change(Setting::Series)));
            } else if outputs.any(|output| is_same_file(series, output)) {
                return Err(Error::invalid("a series and an output name the same file"));
            }
            series::check_name(series)?;
        }
        for stack in self.stacks.iter().flat_map(|target| &target.path) {
            let mut others = self.outputs.iter().flat_map(|target| &target.path).chain(&self.input);
            if others.any(|other| is_same_file(stack, other)) {
                let stack = stack.display();
                return Err(Error::invalid(format!("the frames of the run would overwrite the board in {stack}")));
            }
        }
        if let (Some(schedule), Some(input), Goal::After(_)) = (&self.checkpoints, &self.input, &self.goal)
            && schedule.resumes
            && is_same_file(input, &schedule.path)
        {
            let cause = "a run that resumes its own pattern would count its generations from a later one each time";
            return Err(Error::invalid(cause).with(Remedy::Change(Setting::Goal)));
        }
        Ok(())
    }

    pub(super) fn check(&self, facts: &Facts, film_start: &BigUint, goal: &BigUint) -> Result<()> {
        if *goal < facts.generation {
            let [first, goal] = [&facts.generation, goal].map(grouped);
            return Err(Error::invalid(format!("the board is already at generation {first}, past the goal of {goal}"))
                .with(Remedy::Change(Setting::Goal)));
        }
        if self.until_stable {
            facts.check_can_settle()?;
        }
        if self.series.iter().all(|path| PlotKind::of(path).is_some())
            && !(self.columns.is_empty() && self.flips.is_empty())
        {
            return Err(Error::invalid("more columns and a twin's distance go into a .csv series, and there is none"));
        }
        if self.census {
            Sample::check(facts)?;
        }
        // How long a search's film is shows only at its end.
        if self.has_film() && self.every.is_none() && !self.until_stable {
            film::check_length(goal - film_start.min(goal))?;
        }
        if self.every.is_some() && !self.has_film() && self.series.is_empty() {
            return Err(Error::invalid("an interval spaces out a film or a series, and there is none")
                .with(Remedy::Drop(&[Setting::Interval])));
        }
        self.outputs.iter().chain(&self.stacks).try_for_each(|target| {
            target.kind.check(facts)?;
            self.framing.check(target.kind, facts.grid)
        })
    }

    /// The size of an endless board's copies is not known beforehand, so each is checked when it is made.
    pub(super) fn check_room_for_copies(&self, simulation: &Simulation) -> Result<()> {
        let Facts { grid, rule, .. } = simulation.facts();
        let has_lead_in = simulation.keeps_ages() && (self.until_stable || self.checkpoints.is_some());
        let copies = u64::from(self.until_stable) * COPIES_FOR_A_SEARCH + u64::from(has_lead_in);
        if grid.is_endless() {
            return Ok(());
        }
        let whole = BoardCopy::most_bytes(grid.bounds(), rule.planes());
        let bytes = simulation.resources().team.as_ref().map_or(whole, |team| team.share_of_this_host(whole));
        let untouched = if simulation.engine() == EngineKind::Gpu { 0 } else { bytes };
        let what = format_args!("keeping copies of a {} board for this run", grid.size);
        check_room_beside(what, copies * bytes, untouched).map_err(|error| error.with(Remedy::SmallerBoard))
    }

    fn has_film(&self) -> bool {
        !self.stacks.is_empty() || self.outputs.iter().any(|target| matches!(target.kind, FileKind::Film(_)))
    }
}
