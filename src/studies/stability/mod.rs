//! Finding where a board begins to repeat: exactly, near full speed and in bounded memory.

mod bisection;
mod search;
mod settled;

pub(super) use search::{Next, Search};

use super::Outcome;
use super::copies::Copies;
use crate::simulation::{Simulation, Snapshot};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use teem_core::error::Result;

/// Runs from `start`, where the simulation is, to the first generation of its final state or cycle.
/// If the board has not repeated within `limit` generations, or `go_on` stops it, it is `Running`.
pub(crate) fn until_stable(
    simulation: &mut Simulation,
    start: &Snapshot,
    limit: u64,
    go_on: &mut dyn FnMut(u64) -> bool,
) -> Result<Outcome> {
    start.facts.check_can_settle()?;
    let goal = &start.facts.generation + limit;
    let search = Search::new(&start.facts, start.facts.generation.clone(), true, &goal);
    SimpleSearch::new(simulation, start, go_on).finish(search, &goal, |_| true)
}

/// Follows up a lead that the board `lead.0` generations after `start` comes back `lead.1` later.
pub(crate) fn confirm_repeat(
    simulation: &mut Simulation,
    start: &Snapshot,
    (first, interval): (u64, u64),
    go_on: &mut dyn FnMut(u64) -> bool,
) -> Result<Outcome> {
    let goal = &start.facts.generation + first + interval;
    let mut search = Search::new(&start.facts, start.facts.generation.clone(), true, &goal);
    let mut simple = SimpleSearch::new(simulation, start, go_on);
    if !simple.go_to(&(&start.facts.generation + first))? {
        return Ok(Outcome::Running);
    }
    search.follow_lead(simple.simulation, interval)?;
    simple.finish(search, &goal, Search::has_a_lead)
}

/// Takes a board wherever a search asks, with no recording and no checkpoints.
struct SimpleSearch<'a> {
    simulation: &'a mut Simulation,
    copies: Copies,
    first: &'a BigUint,
    /// It hears of generations counted from the first.
    go_on: &'a mut dyn FnMut(u64) -> bool,
}

impl<'a> SimpleSearch<'a> {
    fn new(simulation: &'a mut Simulation, start: &'a Snapshot, go_on: &'a mut dyn FnMut(u64) -> bool) -> Self {
        let mut copies = Copies::default();
        copies.insert(start.facts.generation.clone(), start.content.clone());
        Self { simulation, copies, first: &start.facts.generation, go_on }
    }

    fn finish(mut self, mut search: Search, goal: &BigUint, is_promising: fn(&Search) -> bool) -> Result<Outcome> {
        while is_promising(&search) {
            match search.next(&self.copies) {
                Next::Visit(generation) => {
                    let done = self.done(&generation);
                    if !((self.go_on)(done) && self.go_to(&generation)?) {
                        break;
                    }
                    search.look(self.simulation, &mut self.copies, &mut || (self.go_on)(done))?;
                    self.copies.thin(&search.wanted(&self.copies));
                }
                Next::End(outcome) => {
                    let has_arrived = self.go_to(outcome.since().unwrap_or(goal))?;
                    return Ok(if has_arrived { outcome } else { Outcome::Running });
                }
            }
        }
        Ok(Outcome::Running)
    }

    fn done(&self, generation: &BigUint) -> u64 {
        (generation - self.first).to_u64().unwrap_or(u64::MAX)
    }

    /// Says whether it got there.
    fn go_to(&mut self, generation: &BigUint) -> Result<bool> {
        if let Some(copy) = self.copies.shortcut(self.simulation.generation(), generation) {
            self.copies.restore(self.simulation, &copy)?;
        }
        let before = self.done(self.simulation.generation());
        let generations = generation - self.simulation.generation();
        self.simulation.advance_while(&generations, |done| (self.go_on)(before + done.to_u64().unwrap_or(0)))?;
        Ok(self.simulation.generation() == generation)
    }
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
