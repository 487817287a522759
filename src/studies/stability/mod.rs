//! Finding where a board begins to repeat: exactly, near full speed and in bounded memory.
//!
//! The search goes in rounds of giant steps and baby steps. It notes the digest at every multiple of
//! a spacing, and at the end of a round takes that many single steps, looking each one up. If the
//! round's last state has occurred before, one of them must meet a noted generation. So about the
//! square root of the generations are ever looked at. A matching digest is only a lead: the least
//! period and the start of the cycle are then established on the cells themselves. On the plane, a
//! state counts as the same wherever it lies, and each round also asks whether it has `settled`.

use super::Outcome;
use super::settled::{Model, SMALL_ASH};
use crate::simulation::{Simulation, Snapshot};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use std::collections::BTreeMap;
use teem_core::error::Result;

/// The most generations that are noted at once.
const MOST_NOTES: u64 = 1 << 20;

/// On the plane, giant steps cost next to nothing and baby steps would take all the time. So beyond
/// this many generations, a round takes only a few of each.
const EXHAUSTIVE_ON_THE_PLANE: u64 = 1 << 24;
const FEW_GIANT_STEPS: u64 = 16;
const FEW_BABY_STEPS: u64 = 256;

/// Generations by population and fingerprint, so that a population alone can rule out a match.
type Notes = BTreeMap<(BigUint, [u32; 2]), u64>;

/// A period, and how far the cells move in it.
type Recurrence = (u64, (BigInt, BigInt));

/// Runs from `start`, where the simulation is, to the first generation of its final state or cycle.
/// If the board has not repeated within `limit` generations, or `go_on` stops it, it is `Running`.
pub(crate) fn until_stable(
    simulation: &mut Simulation,
    start: &Snapshot,
    limit: u64,
    go_on: &mut dyn FnMut(u64) -> bool,
) -> Result<Outcome> {
    let outcome = simulation.without_ages(|simulation| {
        let mut search = Search { simulation, start, go_on, stopped: false };
        let cycle = search.find_cycle(limit)?;
        search.outcome(cycle)
    })?;
    // The search goes back and forth, so ages take a run of their own. A stopped search does without.
    if simulation.keeps_ages() && go_on(0) {
        let generations = simulation.generation() - &start.facts.generation;
        simulation.restore(start)?;
        simulation.advance_while(&generations, |done| go_on(done.to_u64().unwrap_or(u64::MAX)))?;
        if *simulation.generation() != &start.facts.generation + generations {
            return Ok(Outcome::Running);
        }
    }
    Ok(outcome)
}

/// Follows up a lead that the board `lead.0` generations after `start` comes back `lead.1` later.
pub(crate) fn confirm_repeat(
    simulation: &mut Simulation,
    start: &Snapshot,
    (first, interval): (u64, u64),
    go_on: &mut dyn FnMut(u64) -> bool,
) -> Result<Outcome> {
    let mut search = Search { simulation, start, go_on, stopped: false };
    search.go_to(first)?;
    let cycle =
        search.least_period(interval)?.map(|recurrence| search.first_of_cycle(recurrence, first)).transpose()?;
    search.outcome(cycle)
}

/// Generations count from `start`. Once stopped, the board no longer moves and no result counts.
struct Search<'a> {
    simulation: &'a mut Simulation,
    start: &'a Snapshot,
    go_on: &'a mut dyn FnMut(u64) -> bool,
    stopped: bool,
}

struct Cycle {
    since: u64,
    period: u64,
    /// `None` if only the ash repeats.
    displacement: Option<(BigInt, BigInt)>,
}

impl Search<'_> {
    fn now(&self) -> u64 {
        (self.simulation.generation() - &self.start.facts.generation).to_u64().expect("the search counts in 64 bits")
    }

    fn go_to(&mut self, generation: u64) -> Result<()> {
        if !self.stopped {
            let now = self.now();
            self.simulation
                .advance_while(&(generation - now).into(), |done| (self.go_on)(now + done.to_u64().unwrap_or(0)))?;
            self.stopped = self.now() < generation;
        }
        Ok(())
    }

    fn go_back(&mut self, snapshot: &Snapshot) -> Result<()> {
        if self.stopped { Ok(()) } else { self.simulation.restore(snapshot) }
    }

    fn outcome(&mut self, cycle: Option<Cycle>) -> Result<Outcome> {
        let Some(Cycle { since, period, displacement }) = cycle.filter(|_| !self.stopped) else {
            return Ok(Outcome::Running);
        };
        let since = &self.start.facts.generation + since;
        Ok(match (period, displacement) {
            (_, None) => Outcome::Settled { since, period },
            (_, Some(displacement)) if displacement != Default::default() => {
                Outcome::Spaceship { since, period, displacement }
            }
            (1, _) if self.simulation.population()? == BigUint::ZERO => Outcome::Extinct { since },
            (1, _) => Outcome::Still { since },
            _ => Outcome::Cycle { since, period },
        })
    }

    /// Leaves the board at the start of the cycle, or else at `limit`.
    fn find_cycle(&mut self, limit: u64) -> Result<Option<Cycle>> {
        let mut notes = Notes::new();
        let mut end = 0u64;
        let on_the_plane = self.start.facts.grid.is_plane();
        let can_settle = on_the_plane && self.start.facts.rule.states() == 2 && !self.start.facts.rule.alternates();
        loop {
            end = (2 * end).max(64).min(limit);
            let mut spacing = end.isqrt().max(end / MOST_NOTES).next_power_of_two();
            let mut baby_steps = spacing;
            if on_the_plane && end > EXHAUSTIVE_ON_THE_PLANE {
                spacing = (end / FEW_GIANT_STEPS).next_power_of_two();
                baby_steps = FEW_BABY_STEPS;
            }
            notes.retain(|_, generation| *generation % spacing == 0);
            // Baby steps of the last round may have passed some multiples, but they noted them.
            while !self.stopped && self.now() < end {
                self.note_if_due(&mut notes, spacing)?;
                self.go_to((self.now() + 1).next_multiple_of(spacing).min(end))?;
            }
            if self.now() > end {
                self.go_back(self.start)?;
                self.go_to(end)?;
            }
            let at_limit = (end == limit).then(|| self.simulation.snapshot()).transpose()?;
            let mut populations = Vec::new();
            let cycle = match self.take_baby_steps(&mut notes, spacing, baby_steps, &mut populations)? {
                Some(recurrence) => Some(self.first_of_cycle(recurrence.clone(), self.now() - recurrence.0)?),
                None if can_settle && !self.stopped && (end == limit || could_have_settled(&populations)) => {
                    self.first_settled()?
                }
                None => None,
            };
            if let Some(cycle) = cycle {
                if cycle.since + cycle.period <= limit {
                    return Ok(Some(cycle));
                }
                self.go_back(self.start)?;
                return self.go_to(limit).map(|()| None);
            }
            if let Some(snapshot) = at_limit {
                return self.simulation.restore(&snapshot).map(|()| None);
            }
            if self.stopped {
                return Ok(None);
            }
        }
    }

    fn note_if_due(&mut self, notes: &mut Notes, spacing: u64) -> Result<()> {
        if self.now().is_multiple_of(spacing) {
            notes.entry((self.simulation.population()?, self.simulation.fingerprint()?)).or_insert(self.now());
        }
        Ok(())
    }

    /// The recurrence, if the present board has occurred before. The board then stands at least a period into its cycle.
    fn take_baby_steps(
        &mut self,
        notes: &mut Notes,
        spacing: u64,
        count: u64,
        populations: &mut Vec<BigUint>,
    ) -> Result<Option<Recurrence>> {
        for generation in self.now()..self.now() + count {
            self.go_to(generation)?;
            if self.stopped {
                break;
            }
            let population = self.simulation.population()?;
            populations.extend((populations.len() < 1024).then(|| population.clone()));
            if notes.range((population.clone(), [0; 2])..=(population.clone(), [u32::MAX; 2])).next().is_some() {
                let earlier = notes.get(&(population, self.simulation.fingerprint()?));
                if let Some(earlier) = earlier.filter(|&&earlier| earlier < generation)
                    && let Some(recurrence) = self.least_period(generation - earlier)?
                {
                    return Ok(Some(recurrence));
                }
            }
            self.note_if_due(notes, spacing)?;
        }
        Ok(None)
    }

    /// The least divisor of `interval` after which the present cells come back. If there is one, the board ends that much later.
    fn least_period(&mut self, interval: u64) -> Result<Option<Recurrence>> {
        let now = self.now();
        let fingerprint = self.simulation.fingerprint()?;
        let snapshot = self.simulation.snapshot()?;
        let small: Vec<_> = (1..=interval.isqrt()).filter(|&divisor| interval.is_multiple_of(divisor)).collect();
        for divisor in small.iter().copied().chain(small.iter().rev().map(|divisor| interval / divisor)) {
            self.go_to(now + divisor)?;
            if !self.stopped
                && self.simulation.fingerprint()? == fingerprint
                && let Some(displacement) = self.simulation.board().recurrence_of(&snapshot.content)?
            {
                return Ok(Some((divisor, displacement)));
            }
        }
        self.go_back(&snapshot).map(|()| None)
    }

    /// The first generation that recurs as `latest` does.
    fn first_of_cycle(&mut self, (period, displacement): Recurrence, latest: u64) -> Result<Cycle> {
        let since = self.bisect(latest, |search, generation, snapshot| {
            search.go_to(generation + period)?;
            // Where rules alternate, the same cells at the other parity have another future, unless there are none.
            let keeps_parity = period.is_multiple_of(2) || !snapshot.facts.rule.alternates();
            Ok((keeps_parity || search.simulation.population()?.bits() == 0)
                && search.simulation.board().recurrence_of(&snapshot.content)?.is_some())
        })?;
        Ok(Cycle { since, period, displacement: Some(displacement) })
    }

    /// If the present cells are ash and escaping spaceships, the first generation that consisted of just those.
    fn first_settled(&mut self) -> Result<Option<Cycle>> {
        let now = self.now();
        let tree = self.simulation.board().to_tree()?;
        let simulation = &self.simulation;
        let Some(model) = Model::of(tree, &simulation.facts().rule, simulation.spare_bytes()) else {
            return Ok(None);
        };
        let since = self.bisect(now, |search, generation, _| {
            Ok(search.simulation.board().to_tree()?.matches(&model.after(generation as i64 - now as i64)))
        })?;
        Ok(Some(Cycle { since, period: model.period(), displacement: None }))
    }

    /// The first generation that `is_final`, as `latest` is. The board ends there.
    fn bisect(&mut self, mut latest: u64, is_final: impl Fn(&mut Self, u64, &Snapshot) -> Result<bool>) -> Result<u64> {
        let mut earliest = 0;
        let mut before = self.start.clone();
        while earliest < latest && !self.stopped {
            let middle = earliest.midpoint(latest);
            self.go_back(&before)?;
            self.go_to(middle)?;
            let snapshot = self.simulation.snapshot()?;
            if is_final(self, middle, &snapshot)? {
                latest = middle;
            } else {
                earliest = middle + 1;
                before = snapshot;
            }
        }
        self.go_back(&before)?;
        self.go_to(latest).map(|()| latest)
    }
}

/// Modelling a large pattern is slow, and not worth trying until its population repeats.
fn could_have_settled(populations: &[BigUint]) -> bool {
    let repeats_after =
        |period: usize| populations.iter().zip(&populations[period..]).all(|(earlier, later)| earlier == later);
    populations.iter().all(|population| *population <= SMALL_ASH.into())
        || (1..=populations.len() / 2).any(repeats_after)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulation::Setup;
    use teem_core::board::{Edges, Size};
    use teem_engines::EngineKind;

    /// The start and period of the cycle, from a list of every board.
    fn by_brute_force(setup: &Setup) -> (u64, u64) {
        let mut simulation = setup.start().unwrap();
        let mut boards = Vec::new();
        loop {
            let board = simulation.cells(simulation.facts().grid.bounds()).unwrap();
            if let Some(since) = boards.iter().position(|earlier| *earlier == board) {
                return (since as u64, (boards.len() - since) as u64);
            }
            boards.push(board);
            simulation.advance(1).unwrap();
        }
    }

    #[test]
    fn outcomes_match_brute_force_on_both_sides_of_the_limit() {
        for seed in 0..150 {
            let (rule, side) =
                [("B3/S23", 14), ("B36/S23", 11), ("B2/S", 4), ("B1357/S1357", 7), ("B34/S34", 5)][seed % 5];
            let size = Size::new(side + seed as u64 % 3, side).unwrap();
            let edges = [Edges::Wrap, Edges::Dead][seed % 2];
            let mut setup = Setup::new()
                .size(size)
                .edges(edges)
                .rule(rule.parse().unwrap())
                .seed(seed as u64)
                .engine(EngineKind::Cpu);
            setup.resources.threads = Some(1);
            let (since, period) = by_brute_force(&setup);
            for limit in [0, since, since + period - 1, since + period, since + period + 1, 3 * (since + period) + 70] {
                let mut simulation = setup.start().unwrap();
                let found =
                    match until_stable(&mut simulation, &setup.snapshot().unwrap(), limit, &mut |_| true).unwrap() {
                        Outcome::Running => None,
                        Outcome::Extinct { since } | Outcome::Still { since } => Some((since, 1)),
                        Outcome::Cycle { since, period } => Some((since, period)),
                        other => panic!("a bounded board cannot end as {other:?}"),
                    };
                let repeats = since + period <= limit;
                assert_eq!(found, repeats.then_some((since.into(), period)), "seed {seed}, limit {limit}");
                let mut expected = setup.start().unwrap();
                expected.advance(if repeats { since } else { limit }).unwrap();
                assert_eq!(simulation.summary().unwrap(), expected.summary().unwrap(), "seed {seed}, limit {limit}");
            }
        }
    }

    #[test]
    fn a_false_lead_is_not_believed() {
        let setup = Setup::new().size(Size::square(64)).seed(1);
        let outcome = confirm_repeat(&mut setup.start().unwrap(), &setup.snapshot().unwrap(), (3, 12), &mut |_| true);
        assert_eq!(outcome.unwrap(), Outcome::Running);
    }
}
