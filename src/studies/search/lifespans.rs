//! The soups that lived longest. An engine knows only when it saw a soup settle, which is a little late and differs
//! between engines. So the few soups that could be among the longest-lived are run again, for their exact lifespans.

use super::growth::{LONGEST_PERIOD, alone, one_thread};
use super::plan::Soups;
use crate::simulation::Simulation;
use crate::studies::census::Sample;
use std::cmp::Reverse;
use teem_core::error::Result;

const LISTED: usize = 10;

/// Below this an engine's delay could outweigh the lifespans, and every soup would have to be run again.
const SHORTEST_LISTED: u64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    /// Its lifespan is no longer than this.
    pub most: u64,
    pub index: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Lifespan {
    pub index: u64,
    pub generations: u64,
}

/// The longest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct LongestLived(Vec<Lifespan>);

impl LongestLived {
    pub fn list(&self) -> &[Lifespan] {
        &self.0
    }

    /// What a soup must reach to be listed.
    pub(super) fn threshold(&self) -> u64 {
        self.0.get(LISTED - 1).map_or(SHORTEST_LISTED, |last| last.generations)
    }

    pub(super) fn add(&mut self, lifespan: Lifespan) {
        if lifespan.generations >= SHORTEST_LISTED && !self.0.contains(&lifespan) {
            self.0.push(lifespan);
            self.0.sort_unstable_by_key(|lifespan| (Reverse(lifespan.generations), lifespan.index));
            self.0.truncate(LISTED);
        }
    }

    /// Takes in those of the candidates that belong in the list, and leaves none.
    pub(super) fn consider(&mut self, candidates: &mut Vec<Candidate>, soups: &Soups) -> Result<()> {
        candidates.sort_unstable();
        while let Some(candidate) = candidates.pop().filter(|best| best.most >= self.threshold()) {
            if let Some(generations) = lifespan_of(soups, candidate)? {
                self.add(Lifespan { index: candidate.index, generations });
            }
        }
        candidates.clear();
        Ok(())
    }
}

/// The first generation from which the soup is its ash and its ships, as `until_stable` would find more slowly.
fn lifespan_of(soups: &Soups, Candidate { most, index }: Candidate) -> Result<Option<u64>> {
    /// An engine is seldom later than this.
    const USUAL_DELAY: u64 = 1024;
    /// The last few changes may leave the population as it is.
    const LONGEST_SILENCE: u64 = 32;
    for first in [most.saturating_sub(USUAL_DELAY), 0] {
        let mut simulation = alone(soups.pattern(index))?;
        simulation.advance(first)?;
        let start = simulation.snapshot()?;
        let Some(repeats_from) = population_repeats_from(&mut simulation, most - first)? else { return Ok(None) };
        if repeats_from == 0 && first > 0 {
            continue;
        }
        // Its ships are now well apart.
        let census = Sample::of(&mut simulation)?.census(&|| true);
        let mut simulation = Simulation::new(&start, &one_thread(), None)?;
        simulation.advance(repeats_from)?;
        for silence in 0..LONGEST_SILENCE {
            if Sample::of(&mut simulation)?.census(&|| true) == census {
                return Ok(Some(first + repeats_from + silence));
            }
            simulation.advance(1)?;
        }
        return Ok(Some(first + repeats_from));
    }
    Ok(None)
}

/// After how many generations from now the population repeats, given that it does after `most`.
fn population_repeats_from(simulation: &mut Simulation, most: u64) -> Result<Option<u64>> {
    let most = most as usize;
    let mut populations = Vec::new();
    for longest_period in [LONGEST_PERIOD / 32, LONGEST_PERIOD] {
        while populations.len() <= most + 3 * longest_period {
            populations.push(simulation.population()?);
            simulation.advance(1)?;
        }
        let ash = &populations[most..];
        if let Some(period) = (1..=longest_period).find(|&period| ash[period..] == ash[..ash.len() - period]) {
            let last_change = (0..most).rfind(|&from| populations[from] != populations[from + period]);
            return Ok(Some(last_change.map_or(0, |last| last as u64 + 1)));
        }
    }
    Ok(None)
}
