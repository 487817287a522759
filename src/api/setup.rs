//! The builder of a simulation.

use super::{Error, Pattern, Result, Rule, Simulation, Size};
use teem_core::board::Edges;
use teem_engines::EngineKind;

/// Describes a [`Simulation`]. Left alone, it is Life on a wrapped 4096x4096 soup with a random seed.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Setup(crate::simulation::Setup);

impl Setup {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts from a pattern instead of a soup, on the infinite plane unless a size is set. What is set here overrides what its file says.
    pub fn pattern(mut self, pattern: Pattern) -> Self {
        self.0.pattern = Some(pattern.inner);
        self
    }

    /// The size of the board. A pattern is centred on it.
    pub fn size(mut self, size: Size) -> Self {
        self.0.size = Some(size.0);
        self
    }

    /// What lies beyond the board.
    pub fn edges(mut self, edges: Edges) -> Self {
        self.0.edges = Some(edges);
        self
    }

    /// The rule to run.
    pub fn rule(mut self, rule: Rule) -> Self {
        self.0.rule = Some(rule.0.into());
        self
    }

    /// The share of a soup's cells that live, from 0 to 1.
    pub fn density(mut self, density: f64) -> Self {
        self.0.density = Some(density);
        self
    }

    /// The seed of a soup. With the size and density, it fixes the cells on every machine and in every release.
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = Some(seed);
        self
    }

    /// The probability that a cell of a bounded board is flipped, in each generation. The seed fixes which.
    pub fn noise(mut self, probability: f64) -> Self {
        self.0.noise = Some(probability);
        self
    }

    /// The probability that a cell of a bounded board follows the rule in a generation, and does not stay as it is.
    pub fn update_probability(mut self, probability: f64) -> Self {
        self.0.update_probability = Some(probability);
        self
    }

    /// The engine to use. One that cannot do the job is an error.
    pub fn engine(mut self, engine: EngineKind) -> Self {
        self.0.resources.engine = engine;
        self
    }

    /// The threads of the CPU engine, from 1 to 1,024. The default is one a core.
    pub fn threads(mut self, threads: usize) -> Self {
        self.0.resources.set_threads(threads);
        self
    }

    /// Runs on the GPU whose name contains this.
    pub fn adapter(mut self, name: impl Into<String>) -> Self {
        self.0.resources.adapter = Some(name.into());
        self.0.resources.gpu = Default::default();
        self
    }

    /// The most bytes for the board. The default is what is available.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.0.resources.memory = Some(bytes);
        self
    }

    /// Makes the board.
    pub fn start(&self) -> Result<Simulation> {
        self.0.start().map(Simulation::wrap).map_err(Error::worded)
    }
}

#[test]
fn advice_names_methods_and_no_options() {
    let message = Setup::new().memory(1000).start().unwrap_err().to_string();
    assert!(message.contains("`Setup::memory`") && !message.contains("--"), "{message}");
}
