//! The runs of a sweep, in order, and what each comes to.

use super::axes::{Shard, check_count};
use crate::studies::Outcome;
use num_bigint::BigUint;
use std::collections::HashSet;
use teem_core::board::{Grid, GridRule, Measures, Shape, Soup};
use teem_core::error::Result;
use teem_core::rule::Rule;

/// A rule on its board.
#[derive(Clone, Debug)]
pub(super) struct Universe {
    pub rule: Rule,
    pub grid: Grid,
    /// The rule, with its suffix only if the size and edges do not say all.
    pub name: String,
}

/// Runs are numbered by rule, then density, then seed. The numbers count only the shard's own runs.
pub(crate) struct Sweep {
    pub(super) universes: Vec<Universe>,
    /// Rising, like the seeds.
    pub(super) densities: Vec<f64>,
    pub(super) seeds: Vec<u64>,
    pub generations: u64,
    pub until_stable: bool,
    pub shard: Shard,
}

#[derive(Clone, Copy)]
pub(super) struct Run {
    /// An index of the sweep's universes.
    pub universe: usize,
    pub density: f64,
    pub seed: u64,
}

impl Run {
    pub fn soup(self) -> Soup {
        Soup::new(self.density, self.seed).expect("densities were checked when they were read")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ending {
    pub generation: u64,
    pub population: BigUint,
    pub digest: Option<[u32; 2]>,
    /// One of [`Outcome::KINDS`]. It is `running` unless the sweep goes until stable.
    pub kind: &'static str,
    pub period: Option<u64>,
}

impl Ending {
    pub(super) fn new(generation: u64, Measures { population, digest, .. }: Measures, outcome: &Outcome) -> Self {
        Self { generation, population, digest, kind: outcome.kind(), period: outcome.period() }
    }
}

impl Sweep {
    /// None of the lists is empty. What they repeat counts once.
    pub fn new(
        rules: impl IntoIterator<Item = (Rule, Grid)>,
        mut densities: Vec<f64>,
        mut seeds: Vec<u64>,
        generations: u64,
    ) -> Result<Self> {
        let universe = |(rule, grid): (Rule, Grid)| {
            let name = GridRule { rule: rule.clone(), grid: Some(grid).filter(|grid| grid.shape != Shape::Plain) };
            Universe { rule, grid, name: name.to_string() }
        };
        let (mut universes, mut seen): (Vec<_>, _) = (rules.into_iter().map(universe).collect(), HashSet::new());
        universes.retain(|Universe { name, grid, .. }| seen.insert((name.clone(), grid.size, grid.edges)));
        densities.sort_unstable_by(f64::total_cmp);
        densities.dedup();
        seeds.sort_unstable();
        seeds.dedup();
        check_count(universes.len() as u128 * densities.len() as u128 * seeds.len() as u128)?;
        Ok(Self { universes, densities, seeds, generations, until_stable: false, shard: Shard::WHOLE })
    }

    pub fn runs(&self) -> usize {
        let whole = self.universes.len() * self.densities.len() * self.seeds.len();
        whole.saturating_sub(self.shard.first).div_ceil(self.shard.count)
    }

    pub fn grids(&self) -> impl Iterator<Item = Grid> {
        self.universes.iter().map(|universe| universe.grid)
    }

    pub(super) fn run(&self, number: usize) -> Run {
        let place = self.shard.first + number * self.shard.count;
        let point = place / self.seeds.len();
        let seed = self.seeds[place % self.seeds.len()];
        Run { universe: point / self.densities.len(), density: self.densities[point % self.densities.len()], seed }
    }

    /// The inverse of [`Sweep::run`]. The error names what the sweep lacks.
    pub(super) fn number_of(&self, Run { universe, density, seed }: Run) -> Result<usize, String> {
        let density =
            self.densities.binary_search_by(|own| own.total_cmp(&density)).map_err(|_| format!("density {density}"))?;
        let seed = self.seeds.binary_search(&seed).map_err(|_| format!("seed {seed}"))?;
        let place = (universe * self.densities.len() + density) * self.seeds.len() + seed;
        let Shard { first, count } = self.shard;
        if place % count == first {
            Ok(place / count)
        } else {
            Err(format!("a run of shard {}/{count}", place % count + 1))
        }
    }
}
