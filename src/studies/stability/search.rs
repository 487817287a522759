//! The search for a repeat, as a series of visits to generations. Whoever owns the board takes it to each, so the
//! search can be stopped, stored and taken up again between any two generations.
//!
//! It goes in rounds of giant steps and baby steps. It notes the board's mark at every multiple of a spacing, and at
//! the end of a round takes that many single steps, looking each one up. If the round's last state has occurred
//! before, one of them must meet a noted generation. So about the square root of the generations are ever looked at.
//! A matching mark is only a lead: the least period is then established on the cells themselves, and `bisection`
//! finds where the cycle begins. On the plane, a state counts as the same wherever it lies, and each round also asks
//! whether it has `settled`.
//!
//! A large soup thins out for thousands of generations. Meanwhile its population alone is mark enough, and a round
//! that is not the last leaves its baby steps to the next.

use super::settled::{Model, SMALL_ASH};
use crate::simulation::{Facts, Simulation};
use crate::studies::Outcome;
use crate::studies::copies::Copies;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::collections::BTreeMap;
use teem_core::error::{ErrorKind, Result};
use teem_engines::hashlife::HashLife;
use teem_formats::record::{BabySteps, Bisection, Lead, Mark, Phase, Repeat, SearchRecord};

const FIRST_ROUND: u64 = 64;

/// The most generations that are noted at once.
const MOST_NOTES: u64 = 1 << 16;

/// A round this long leaves a copy at its end, which spares the bisection a run from the start.
const SHORTEST_ROUND_WITH_A_COPY: u64 = 1024;

/// On the plane, giant steps cost next to nothing and baby steps would take all the time. So beyond
/// this many generations, a round takes only a few of each.
const EXHAUSTIVE_ON_THE_PLANE: u64 = 1 << 24;
const FEW_GIANT_STEPS: u64 = 16;
const FEW_BABY_STEPS: u64 = 256;

/// It stands in a note for a hash that was not worked out, and matches any.
const ANY_HASH: [u32; 2] = [0; 2];

/// The hash of a smaller population costs too little to be spared.
const SMALLEST_UNHASHED: u64 = 1 << 12;

/// So many populations of a round's baby steps tell whether it is worth a model.
const MOST_POPULATIONS: usize = 1024;

pub(in crate::studies) enum Next {
    /// Take the board to this generation, and then call [`Search::look`].
    Visit(BigUint),
    End(Outcome),
}

/// Generations in 64 bits count from the record's `base`.
pub(in crate::studies) struct Search {
    /// Without its notes.
    pub(super) record: SearchRecord,
    /// Sorted, so that a population alone can rule out a match.
    notes: BTreeMap<Mark, u64>,
    /// Any generations beyond it are simply run.
    pub(super) limit: u64,
    is_on_the_plane: bool,
    can_settle: bool,
    pub(super) model: Option<Model>,
}

impl Search {
    /// A search from the `present` board on. It can go back as far as `base`.
    pub fn new(present: &Facts, base: BigUint, base_is_origin: bool, goal: &BigUint) -> Self {
        let begun = (&present.generation - &base).to_u64().expect("the base is near");
        let phase = Phase::GiantSteps { next: begun };
        let record = SearchRecord {
            base,
            base_is_origin,
            begun,
            round: FIRST_ROUND,
            searched_to: None,
            spacing: 1,
            notes: Vec::new(),
            phase,
        };
        Self::resume(present, record, goal)
    }

    pub fn resume(facts: &Facts, mut record: SearchRecord, goal: &BigUint) -> Self {
        let limit = (goal.max(&record.base) - &record.base).to_u64().unwrap_or(u64::MAX);
        let is_on_the_plane = facts.grid.is_plane();
        let rule = facts.rule.of_live_cells();
        Self {
            notes: std::mem::take(&mut record.notes).into_iter().collect(),
            limit: limit.min(SearchRecord::LONGEST).max(record.begun),
            is_on_the_plane,
            can_settle: is_on_the_plane && rule.states() == 2 && !rule.alternates() && HashLife::can_run(rule),
            model: None,
            record,
        }
    }

    pub fn record(&self) -> SearchRecord {
        SearchRecord {
            notes: self.notes.iter().map(|(&mark, &generation)| (mark, generation)).collect(),
            ..self.record.clone()
        }
    }

    pub fn next(&self, copies: &Copies) -> Next {
        let target = match &self.record.phase {
            Phase::GiantSteps { .. } if self.record.searched_to >= Some(self.limit) => {
                return Next::End(Outcome::Running);
            }
            Phase::GiantSteps { next } => self.end_of_round().min(*next),
            Phase::BabySteps(BabySteps { at, lead: Some(lead), .. }) if copies.get(&self.absolute(*at)).is_some() => {
                at + lead.period
            }
            Phase::BabySteps(BabySteps { at, lead: Some(_), .. }) => *at,
            // After the last step, the board stays for the end of the round.
            Phase::BabySteps(BabySteps { first, at, .. }) => (first + self.baby_steps() - 1).min(*at),
            Phase::Bisection(bisection) => return self.next_of_bisection(bisection, copies),
        };
        Next::Visit(self.absolute(target))
    }

    /// The generations that it may yet need to make again.
    pub fn wanted(&self, copies: &Copies) -> Vec<BigUint> {
        let mut wanted = vec![self.earliest()];
        let last_round = self.record.searched_to;
        match &self.record.phase {
            Phase::GiantSteps { .. } => wanted.extend(last_round.map(|end| self.absolute(end))),
            Phase::BabySteps(BabySteps { first, at, .. }) => {
                wanted.extend(last_round.into_iter().chain([*first, *at]).map(|generation| self.absolute(generation)));
            }
            Phase::Bisection(Bisection { latest, period, .. }) => {
                // A repeat that is complete only after the limit does not count, and the run then ends there.
                wanted.extend((latest + period > self.limit).then(|| self.absolute(self.limit)));
                wanted.extend(
                    copies.within(self.earliest()..self.absolute(*latest)).map(|(generation, _)| generation.clone()),
                );
            }
        }
        wanted
    }

    /// The outcome begins no earlier than this.
    pub fn earliest(&self) -> BigUint {
        self.absolute(if let Phase::Bisection(bisection) = &self.record.phase { bisection.earliest } else { 0 })
    }

    /// Whether an outcome that begins at `since` cannot have begun before it.
    pub fn can_tell(&self, since: &BigUint) -> bool {
        self.record.base_is_origin || *since > self.record.base
    }

    /// Does the work of a visit. If `go_on` stops that, the same visit is asked for again.
    pub fn look(
        &mut self,
        simulation: &mut Simulation,
        copies: &mut Copies,
        go_on: &mut dyn FnMut() -> bool,
    ) -> Result<()> {
        // A copy that was made on the way here can have changed the plan.
        if !matches!(self.next(copies), Next::Visit(generation) if generation == *simulation.generation()) {
            return Ok(());
        }
        // It keeps its phase if it fails, so that a checkpoint can still be saved.
        self.record.phase = match self.record.phase.clone() {
            Phase::GiantSteps { .. } => self.take_giant_step(simulation, copies)?,
            Phase::BabySteps(steps @ BabySteps { lead: Some(lead), .. }) => {
                self.try_period(steps, lead, simulation, copies)?
            }
            Phase::BabySteps(steps) if steps.at < steps.first + self.baby_steps() => {
                self.take_baby_step(steps, simulation)?
            }
            Phase::BabySteps(steps) => self.end_round(steps, simulation, go_on)?,
            Phase::Bisection(bisection) => Phase::Bisection(self.bisect(bisection, simulation, copies, go_on)?),
        };
        Ok(())
    }

    /// Takes up a lead that the present board comes back after `interval`.
    pub(super) fn follow_lead(&mut self, simulation: &mut Simulation, interval: u64) -> Result<()> {
        let at = self.now(simulation);
        let lead = Some(Lead { mark: mark_of(simulation)?, interval, period: 1 });
        self.record.phase = Phase::BabySteps(BabySteps { first: at, at, populations: Vec::new(), lead });
        Ok(())
    }

    pub(super) fn has_a_lead(&self) -> bool {
        matches!(self.record.phase, Phase::BabySteps(BabySteps { lead: Some(_), .. }) | Phase::Bisection(_))
    }

    pub(super) fn absolute(&self, generation: u64) -> BigUint {
        &self.record.base + generation
    }

    pub(super) fn relative(&self, generation: &BigUint) -> u64 {
        (generation - &self.record.base).to_u64().expect("the search counts in 64 bits")
    }

    fn now(&self, simulation: &Simulation) -> u64 {
        self.relative(simulation.generation())
    }

    fn end_of_round(&self) -> u64 {
        (self.record.begun + self.record.round).min(self.limit)
    }

    fn baby_steps(&self) -> u64 {
        let is_exhaustive = !self.is_on_the_plane || self.record.spacing <= EXHAUSTIVE_ON_THE_PLANE.isqrt();
        if is_exhaustive { self.record.spacing } else { FEW_BABY_STEPS }
    }

    fn giant_step_after(&self, generation: u64) -> Phase {
        Phase::GiantSteps { next: (generation + 1).next_multiple_of(self.record.spacing) }
    }

    fn take_giant_step(&mut self, simulation: &mut Simulation, copies: &mut Copies) -> Result<Phase> {
        let now = self.now(simulation);
        let end = self.end_of_round();
        let length = end - self.record.begun;
        let spacing = match self.is_on_the_plane && length > EXHAUSTIVE_ON_THE_PLANE {
            true => (length / FEW_GIANT_STEPS).next_power_of_two(),
            false => length.isqrt().max(length / MOST_NOTES).next_power_of_two(),
        };
        if spacing > self.record.spacing {
            self.record.spacing = spacing;
            self.notes.retain(|_, generation| generation.is_multiple_of(spacing));
        }
        let is_thinning = now >= end && self.is_thinning(low_bits(&simulation.population()?));
        self.note_if_due(simulation, None)?;
        if now < end {
            return Ok(self.giant_step_after(now));
        }
        if length >= SHORTEST_ROUND_WITH_A_COPY || end == self.limit {
            copies.keep(simulation)?;
        }
        if is_thinning && end < self.limit {
            return Ok(self.next_round(now, now));
        }
        Ok(Phase::BabySteps(BabySteps { first: now, at: now, populations: Vec::new(), lead: None }))
    }

    /// Whether a large population is below all that have been noted, by more than chance would make it.
    fn is_thinning(&self, population: u64) -> bool {
        let is_far_below = |&(lowest, _): &Mark| population.saturating_add(population.isqrt()) < lowest;
        !self.is_on_the_plane && population >= SMALLEST_UNHASHED && self.notes.keys().next().is_some_and(is_far_below)
    }

    /// `known` is the board's mark, if that has been worked out.
    fn note_if_due(&mut self, simulation: &mut Simulation, known: Option<Mark>) -> Result<()> {
        let now = self.now(simulation);
        if now.is_multiple_of(self.record.spacing) {
            let population = low_bits(&simulation.population()?);
            let unhashed = self.is_thinning(population).then_some((population, ANY_HASH));
            let mark = known.or(unhashed).map_or_else(|| mark_of(simulation), Ok)?;
            self.notes.entry(mark).or_insert(now);
        }
        Ok(())
    }

    fn take_baby_step(&mut self, mut steps: BabySteps, simulation: &mut Simulation) -> Result<Phase> {
        let population = low_bits(&simulation.population()?);
        if self.can_settle && steps.populations.len() < MOST_POPULATIONS {
            steps.populations.push(population);
        }
        let mut known = None;
        if self.notes.range((population, [0; 2])..=(population, [u32::MAX; 2])).next().is_some() {
            let mark = *known.insert((population, simulation.fingerprint()?));
            let mut matches = [mark, (population, ANY_HASH)].into_iter().filter_map(|mark| self.notes.get(&mark));
            let earlier = matches.find(|&&earlier| earlier < steps.at);
            steps.lead = earlier.map(|earlier| Lead { mark, interval: steps.at - earlier, period: 1 });
        }
        self.note_if_due(simulation, known)?;
        steps.at += u64::from(steps.lead.is_none());
        Ok(Phase::BabySteps(steps))
    }

    /// The least period is a divisor of the lead's interval, so each is tried in turn.
    fn try_period(
        &self,
        mut steps: BabySteps,
        lead: Lead,
        simulation: &mut Simulation,
        copies: &mut Copies,
    ) -> Result<Phase> {
        let Some(earlier) = copies.get(&self.absolute(steps.at)) else {
            copies.keep(simulation)?;
            return Ok(Phase::BabySteps(steps));
        };
        if mark_of(simulation)? == lead.mark
            && let Some((dx, dy)) = simulation.recurrence_of(earlier)?
        {
            let has_died_out = simulation.population()? == BigUint::ZERO && !simulation.rule().fills_empty_space();
            let repeat = if has_died_out { Repeat::Empty } else { Repeat::Whole { dx, dy } };
            return Ok(Phase::Bisection(Bisection { period: lead.period, repeat, earliest: 0, latest: steps.at }));
        }
        steps.lead = next_divisor(lead.interval, lead.period).map(|period| Lead { period, ..lead });
        steps.at += u64::from(steps.lead.is_none());
        Ok(Phase::BabySteps(steps))
    }

    fn end_round(
        &mut self,
        steps: BabySteps,
        simulation: &mut Simulation,
        go_on: &mut dyn FnMut() -> bool,
    ) -> Result<Phase> {
        let now = self.now(simulation);
        let is_last = steps.first == self.limit;
        if self.can_settle && (is_last || could_have_settled(&steps.populations)) {
            match Model::of(simulation, go_on) {
                Ok(Some(model)) => {
                    let period = model.period();
                    self.model = Some(model);
                    let repeat = Repeat::Ash { modelled_at: now };
                    return Ok(Phase::Bisection(Bisection { period, repeat, earliest: 0, latest: now }));
                }
                Ok(None) if !go_on() => return Ok(Phase::BabySteps(steps)),
                Ok(None) => {}
                Err(error) if error.kind() != ErrorKind::Memory => return Err(error),
                Err(error) if is_last => log::warn!("cannot tell whether the pattern has settled: {error}"),
                // A later round may have more luck, since a settled pattern needs less.
                Err(_) => {}
            }
        }
        Ok(self.next_round(steps.first, now))
    }

    /// Follows a round whose giant steps went as far as `end`.
    fn next_round(&mut self, end: u64, now: u64) -> Phase {
        self.record.searched_to = Some(end);
        if end >= self.record.begun + self.record.round {
            self.record.round = (2 * self.record.round).min(SearchRecord::LONGEST);
        }
        self.giant_step_after(now)
    }
}

fn low_bits(population: &BigUint) -> u64 {
    population.iter_u64_digits().next().unwrap_or(0)
}

fn mark_of(simulation: &mut Simulation) -> Result<Mark> {
    Ok((low_bits(&simulation.population()?), simulation.fingerprint()?))
}

/// The least divisor of `number` that is over `divisor`.
fn next_divisor(number: u64, divisor: u64) -> Option<u64> {
    let divides = |&candidate: &u64| number.is_multiple_of(candidate);
    let root = number.isqrt();
    let large = || {
        (1..=root.min(number / divisor))
            .rev()
            .filter(divides)
            .map(|small| number / small)
            .find(|&large| large > divisor)
    };
    (divisor + 1..=root).find(divides).or_else(large)
}

/// Modelling a large pattern is slow, and not worth trying until its population repeats.
fn could_have_settled(populations: &[u64]) -> bool {
    let repeats_after =
        |period: usize| populations.iter().zip(&populations[period..]).all(|(earlier, later)| earlier == later);
    populations.iter().all(|&population| population <= SMALL_ASH as u64)
        || (1..=populations.len() / 2).any(repeats_after)
}
