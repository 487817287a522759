//! Many soups at once.

use super::{Error, Result, Rule, Size};
use crate::engine::choice::Resources;
use crate::studies::sweep::{Ending, Run, Seeds, SweepFiles, SweepJob, SweepObserver, SweepSetup, Swept, Wanted};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use teem_core::board::{Edges, Survey};
use teem_engines::EngineKind;

/// Runs every rule with every size, density and seed, as `teem sweep` does. Each list has that command's default.
///
/// ```
/// let size = teem::Size::new(32, 32)?;
/// let rows = teem::Sweep::new(200).sizes([size]).densities([0.2, 0.4]).seeds(1..=10).run()?;
/// let mut last = teem::Setup::new().size(size).density(0.4).seed(10).start()?;
/// last.advance(200)?;
/// assert_eq!((rows.len(), &rows[19].digest), (20, &last.summary()?.digest));
/// # Ok::<(), teem::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Sweep {
    setup: SweepSetup,
    seeds: Vec<RangeInclusive<u64>>,
    output: Option<PathBuf>,
    resources: Resources,
}

/// One run of a [`Sweep`], and how it ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SweepRow {
    /// The rule, as it prints.
    pub rule: String,
    /// The size of the board.
    pub size: Size,
    /// The probability that a cell is flipped.
    pub noise: f64,
    /// The probability that a cell follows the rule.
    pub update_probability: f64,
    /// The density of the soup.
    pub density: f64,
    /// Its seed.
    pub seed: u64,
    /// The last generation, or the first of the final state or cycle.
    pub generation: u64,
    /// The cells that are not dead then.
    pub population: u128,
    /// As in a [`Summary`](crate::Summary).
    pub digest: Option<String>,
    /// The [kind](crate::Outcome::kind) of its outcome, which is `running` unless the sweep goes until stable.
    pub outcome: &'static str,
    /// The period of the final state or cycle.
    pub period: Option<u64>,
}

impl Sweep {
    /// Its runs go so many generations.
    pub fn new(generations: u64) -> Self {
        let setup = SweepSetup { generations, ..SweepSetup::default() };
        Self { setup, seeds: Vec::new(), output: None, resources: Resources::default() }
    }

    /// Adds rules.
    pub fn rules(mut self, rules: impl IntoIterator<Item = Rule>) -> Self {
        self.setup.rules.extend(rules.into_iter().map(|rule| rule.0.into()));
        self
    }

    /// Adds sizes.
    pub fn sizes(mut self, sizes: impl IntoIterator<Item = Size>) -> Self {
        self.setup.sizes.extend(sizes.into_iter().map(|size| size.0));
        self
    }

    /// Adds densities.
    pub fn densities(mut self, densities: impl IntoIterator<Item = f64>) -> Self {
        self.setup.densities.extend(densities);
        self
    }

    /// Adds seeds.
    pub fn seeds(mut self, seeds: RangeInclusive<u64>) -> Self {
        self.seeds.push(seeds);
        self
    }

    /// Adds values of [`Setup::noise`](crate::Setup::noise).
    pub fn noises(mut self, probabilities: impl IntoIterator<Item = f64>) -> Self {
        self.setup.noises.extend(probabilities);
        self
    }

    /// Adds values of [`Setup::update_probability`](crate::Setup::update_probability).
    pub fn update_probabilities(mut self, probabilities: impl IntoIterator<Item = f64>) -> Self {
        self.setup.update_probabilities.extend(probabilities);
        self
    }

    /// What lies beyond each board.
    pub fn edges(mut self, edges: Edges) -> Self {
        self.setup.edges = Some(edges);
        self
    }

    /// Stops each run where it ends. The generations are then the limit.
    pub fn until_stable(mut self) -> Self {
        self.setup.until_stable = true;
        self
    }

    /// Keeps the rows in a CSV file too. Runs that it already has are not made again.
    pub fn output(mut self, path: impl Into<PathBuf>) -> Self {
        self.output = Some(path.into());
        self
    }

    /// The engine to use.
    pub fn engine(mut self, engine: EngineKind) -> Self {
        self.resources.engine = engine;
        self
    }

    /// The threads, from 1 to 1,024. The default is one a core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.resources.set_threads(threads);
        self
    }

    /// Makes the runs. Their rows are in the order of the fields of a [`SweepRow`].
    pub fn run(&self) -> Result<Vec<SweepRow>> {
        if let Some(range) = self.seeds.iter().find(|range| range.is_empty()) {
            return Err(Error::Invalid(format!("there is no seed in {range:?}")));
        }
        self.rows().map_err(Error::worded)
    }

    fn rows(&self) -> teem_core::error::Result<Vec<SweepRow>> {
        let seeds = self.seeds.iter().cloned().map(Seeds::new).collect();
        let sweep = &SweepSetup { seeds, ..self.setup.clone() }.plan()?;
        let files = &SweepFiles { table: self.output.clone(), ..SweepFiles::default() };
        let Swept { mut table, means, .. } =
            SweepJob { sweep, wanted: Wanted::default(), files }.make(&self.resources, &ToTheEnd)?;
        means?;
        let row = |(number, Ending { generation, population, digest, kind, period })| {
            let run @ Run { noise, update_probability, density, seed, .. } = sweep.run(number);
            let (rule, grid) = sweep.board_of(run);
            SweepRow {
                rule: rule.into(),
                size: Size(grid.size),
                noise,
                update_probability,
                density,
                seed,
                generation,
                population,
                digest: digest.map(Survey::digest_text),
                outcome: kind,
                period,
            }
        };
        table.endings().map(|ending| ending.map(row)).collect()
    }
}

struct ToTheEnd;

impl SweepObserver for ToTheEnd {
    fn go_on(&self) -> bool {
        true
    }
}
