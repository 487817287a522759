//! The runs of a sweep, in order, and what each comes to.

use super::axes::{Seeds, check_count, check_generation};
use crate::simulation::{Setup, Snapshot};
use crate::studies::Outcome;
use crate::studies::Shard;
use crate::studies::columns::Field;
use clap::ValueEnum;
use std::collections::HashSet;
use teem_core::board::{Chance, Edges, Grid, GridRule, Measures, Shape, Size, Soup};
use teem_core::error::{Error, Result};
use teem_core::rule::Rule;

/// What the user has chosen. An empty list stands for the default, and what a list repeats counts once.
#[derive(Clone, Debug, Default)]
pub(crate) struct SweepSetup {
    pub rules: Vec<GridRule>,
    pub sizes: Vec<Size>,
    pub edges: Option<Edges>,
    pub noises: Vec<f64>,
    pub update_probabilities: Vec<f64>,
    pub densities: Vec<f64>,
    pub seeds: Vec<Seeds>,
    pub generations: u64,
    pub until_stable: bool,
    pub shard: Option<Shard>,
}

/// A rule on its board.
#[derive(Clone, Debug)]
pub(super) struct Universe {
    pub rule: Rule,
    pub grid: Grid,
    /// The rule, with its suffix only if the size and edges do not say all.
    pub name: String,
    /// The rule's place in the user's list.
    pub place: usize,
}

/// Runs are numbered by rule, size, noise, update probability, density and seed. The numbers count only the shard's own.
pub(crate) struct Sweep {
    pub(super) universes: Vec<Universe>,
    /// These lists rise.
    pub(super) noises: Vec<f64>,
    pub(super) update_probabilities: Vec<f64>,
    pub(super) densities: Vec<f64>,
    seeds: Seeds,
    /// Whether the user gave a noise or an update probability. Only then do rows have those columns.
    pub(super) names_chance: bool,
    pub generations: u64,
    pub until_stable: bool,
    shard: Shard,
    runs: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    /// An index of the sweep's universes.
    pub universe: usize,
    pub noise: f64,
    pub update_probability: f64,
    pub density: f64,
    pub seed: u64,
}

impl Run {
    pub fn soup(self) -> Soup {
        Soup::new(self.density, self.seed).expect("the sweep has checked its densities")
    }

    pub fn chance(self) -> Option<Chance> {
        let Self { noise, update_probability, seed, .. } = self;
        Chance { noise, update_probability, seed }.checked().expect("the sweep has checked its probabilities")
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Ending {
    pub generation: u64,
    pub population: u128,
    pub digest: Option<[u32; 2]>,
    /// One of [`Outcome::KINDS`]. It is `running` unless the sweep goes until stable.
    pub kind: &'static str,
    pub period: Option<u64>,
}

impl Ending {
    pub(super) fn new(
        generation: u64,
        Measures { population, digest, .. }: Measures,
        outcome: &Outcome,
    ) -> Result<Self> {
        let population =
            population.try_into().map_err(|_| Error::invalid("a sweep counts up to 2^128 cells a board"))?;
        Ok(Self { generation, population, digest, kind: outcome.kind(), period: outcome.period() })
    }
}

impl SweepSetup {
    pub fn plan(&self) -> Result<Sweep> {
        check_generation(self.generations.into())?;
        let noises = rising(&self.noises, 0.0);
        let update_probabilities = rising(&self.update_probabilities, 1.0);
        let densities = rising(&self.densities, 0.5);
        let seeds = Seeds::union(&self.seeds).unwrap_or(Seeds::new(1..=1));
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        densities.iter().try_for_each(|&density| Soup::new(density, 0).map(drop))?;
        // The ends of the lists are the likeliest to be refused.
        let ends = |list: &[f64]| [list[0], list[list.len() - 1]];
        let chances = ends(&noises).into_iter().zip(ends(&update_probabilities).into_iter().rev());
        let universes = self.universes(&Vec::from_iter(chances))?;
        let lengths = [universes.len(), noises.len(), update_probabilities.len(), densities.len()];
        let whole = lengths.into_iter().fold(seeds.count(), |runs, length| runs.saturating_mul(length as u128));
        let runs = check_count(whole.saturating_sub(shard.first as u128).div_ceil(shard.count as u128))?;
        Ok(Sweep {
            universes,
            noises,
            update_probabilities,
            densities,
            seeds,
            names_chance: !(self.noises.is_empty() && self.update_probabilities.is_empty()),
            generations: self.generations,
            until_stable: self.until_stable,
            shard,
            runs,
        })
    }

    /// Each must suit the noises and update probabilities of the `chances`.
    fn universes(&self, chances: &[(f64, f64)]) -> Result<Vec<Universe>> {
        let life = [GridRule::from(Rule::LIFE)];
        let rules = if self.rules.is_empty() { &life } else { &self.rules[..] };
        let sizes = if self.sizes.is_empty() { vec![None] } else { self.sizes.iter().copied().map(Some).collect() };
        let mut universes = Vec::new();
        let mut seen = HashSet::new();
        for ((place, rule), &size) in itertools::iproduct!(rules.iter().enumerate(), &sizes) {
            let setup = Setup { rule: Some(rule.clone()), size, edges: self.edges, seed: Some(0), ..Setup::default() };
            let mut facts = setup.snapshot()?.facts;
            for &(noise, update_probability) in chances {
                facts.chance = Chance { noise, update_probability, seed: 0 }.checked()?;
                facts.check_chance()?;
                if self.until_stable {
                    facts.check_can_settle()?;
                }
            }
            let grid = facts.grid;
            let name =
                GridRule { rule: facts.rule.clone(), grid: Some(grid).filter(|grid| grid.shape != Shape::Plain) };
            if seen.insert((name.to_string(), grid.size, grid.edges)) {
                universes.push(Universe { rule: facts.rule, grid, name: name.to_string(), place });
            }
        }
        Ok(universes)
    }
}

fn rising(values: &[f64], default: f64) -> Vec<f64> {
    // Adding 0 turns -0, which would be a row of its own, into 0.
    let mut values: Vec<_> =
        values.iter().map(|value| value + 0.0).chain(values.is_empty().then_some(default)).collect();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    values
}

impl Universe {
    /// The rule, size and edges of its rows.
    pub fn words(&self) -> [String; 3] {
        let edges = Edges::to_possible_value(&self.grid.edges).expect("no kind of edge is hidden");
        [self.name.clone(), self.grid.size.to_string(), edges.get_name().into()]
    }
}

impl Sweep {
    pub fn runs(&self) -> usize {
        self.runs
    }

    /// A point is a value on each axis but the seed's. These count those of all shards.
    pub(super) fn points(&self) -> u128 {
        [self.universes.len(), self.noises.len(), self.update_probabilities.len(), self.densities.len()]
            .into_iter()
            .map(|length| length as u128)
            .product()
    }

    pub fn grids(&self) -> impl Iterator<Item = Grid> {
        self.universes.iter().map(|universe| universe.grid)
    }

    /// The name of a run's rule, and its board.
    pub fn board_of(&self, run: Run) -> (&str, Grid) {
        (&self.universes[run.universe].name, self.universes[run.universe].grid)
    }

    fn place(&self, number: usize) -> u128 {
        self.shard.first as u128 + number as u128 * self.shard.count as u128
    }

    /// Runs that differ only in their seeds have the same point. Points rise with the numbers.
    pub(super) fn point_of(&self, number: usize) -> u128 {
        self.place(number) / self.seeds.count()
    }

    /// The number of the first run of each point that the shard has.
    pub(super) fn first_runs(&self) -> impl Iterator<Item = usize> {
        let next = |&number: &usize| {
            let place = (self.point_of(number) + 1) * self.seeds.count();
            usize::try_from((place - self.shard.first as u128).div_ceil(self.shard.count as u128)).ok()
        };
        std::iter::successors(Some(0), next).take_while(|&number| number < self.runs)
    }

    pub fn run(&self, number: usize) -> Run {
        let seed = self.seeds.at(self.place(number) % self.seeds.count());
        let mut rest = self.point_of(number);
        let mut take = |values: &[f64]| {
            let value = values[(rest % values.len() as u128) as usize];
            rest /= values.len() as u128;
            value
        };
        let density = take(&self.densities);
        let update_probability = take(&self.update_probabilities);
        let noise = take(&self.noises);
        Run { universe: rest as usize, noise, update_probability, density, seed }
    }

    /// The inverse of [`Sweep::run`]. The error names what the sweep lacks.
    pub(super) fn number_of(&self, run: Run) -> Result<usize, String> {
        let mut point = run.universe as u128;
        for (name, values, value) in [
            ("noise", &self.noises, run.noise),
            ("update probability", &self.update_probabilities, run.update_probability),
            ("density", &self.densities, run.density),
        ] {
            let index = values.binary_search_by(|own| own.total_cmp(&value)).map_err(|_| format!("{name} {value}"))?;
            point = point * values.len() as u128 + index as u128;
        }
        let place = point * self.seeds.count() + self.seeds.index_of(run.seed).ok_or(format!("seed {}", run.seed))?;
        let count = self.shard.count as u128;
        if place % count == self.shard.first as u128 {
            Ok((place / count) as usize)
        } else {
            Err(format!("a run of shard {}/{count}", place % count + 1))
        }
    }

    pub(super) fn start_of(&self, run: Run) -> Snapshot {
        let Universe { rule, grid, .. } = &self.universes[run.universe];
        let mut start = Snapshot::soup(*grid, rule.clone(), run.soup());
        start.facts.chance = run.chance();
        start
    }

    /// The columns that say which point a row is of.
    pub(super) fn point_names(&self) -> Vec<&'static str> {
        let chance: &[_] = if self.names_chance { &["noise", "update_probability"] } else { &[] };
        [&["rule", "density", "size", "edges"], chance].concat()
    }

    pub(super) fn point_fields(&self, run: Run) -> Vec<Field> {
        let [rule, size, edges] = self.universes[run.universe].words().map(Field::Text);
        let mut fields = vec![rule, Field::Real(run.density), size, edges];
        if self.names_chance {
            fields.extend([run.noise, run.update_probability].map(Field::Real));
        }
        fields
    }
}
