//! The soups that lived longest. An engine knows only when it saw a soup settle, which is a little late and differs
//! between engines. So the few soups that could be among the longest-lived are run again, for their exact lifespans.

use super::plan::Soups;
use crate::engine::choice::Resources;
use crate::simulation::{Setup, Simulation};
use crate::studies::until_stable;
use num_traits::ToPrimitive;
use std::cmp::Reverse;
use teem_core::error::Result;
use teem_engines::soups::LAST_GENERATION;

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
        while let Some(&Candidate { index, .. }) = candidates.last().filter(|best| best.most >= self.threshold()) {
            lifespan_of(soups, index)?.into_iter().for_each(|generations| self.add(Lifespan { index, generations }));
            candidates.pop();
        }
        candidates.clear();
        Ok(())
    }
}

fn lifespan_of(soups: &Soups, index: u64) -> Result<Option<u64>> {
    let resources = Resources { threads: Some(1), shuns_cards: true, ..Resources::default() };
    let setup = Setup { pattern: Some(soups.pattern(index)), resources, ..Setup::default() };
    let start = setup.snapshot()?;
    let mut simulation = Simulation::new(&start, &setup.resources, None)?;
    let outcome = until_stable(&mut simulation, &start, 2 * LAST_GENERATION, &mut |_| true)?;
    Ok(outcome.since().and_then(ToPrimitive::to_u64))
}
