//! From options and a pattern to a board: defaults, overrides and placement.

use super::{Facts, Simulation, Snapshot};
use crate::engine::choice::Resources;
use teem_core::board::{Chance, Edges, Grid, GridRule, Size, Soup};
use teem_core::error::{Error, Remedy, Result, Setting, quoted};
use teem_core::rule::Rule;
use teem_formats::{Pattern, Shelf};

const SOUP_SIZE: Size = Size::square(4096);

/// Reads one of the words that an option can be, as the command line does.
pub(crate) fn choice<T: clap::ValueEnum>(text: &str) -> Result<T> {
    T::from_str(text.trim(), true).map_err(|_| {
        let words = T::value_variants().iter().filter_map(T::to_possible_value).map(|word| word.get_name().to_owned());
        Error::invalid(format!("{} is not one of {}", quoted(text), words.collect::<Vec<_>>().join(", ")))
    })
}

/// What the user has chosen. What is set here overrides what a pattern's file says.
#[derive(Clone, Debug, Default)]
pub(crate) struct Setup {
    pub pattern: Option<Pattern>,
    pub size: Option<Size>,
    pub edges: Option<Edges>,
    pub rule: Option<GridRule>,
    pub density: Option<f64>,
    pub seed: Option<u64>,
    pub noise: Option<f64>,
    pub update_probability: Option<f64>,
    pub resources: Resources,
    /// Where a window looks for the rules that it is later asked for.
    pub shelf: Shelf,
}

impl Setup {
    pub const USUAL_DENSITY: f64 = 0.5;

    /// Makes the board.
    pub fn start(&self) -> Result<Simulation> {
        Simulation::new(&self.snapshot()?, &self.resources, None)
    }

    /// The board that this describes. With no seed, each call draws a new one.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let mut board = self.first_board()?;
        let own = self.pattern.as_ref().and_then(|pattern| pattern.chance);
        let chance = Chance {
            noise: self.noise.or(own.map(|own| own.noise)).unwrap_or(0.0),
            update_probability: self.update_probability.or(own.map(|own| own.update_probability)).unwrap_or(1.0),
            seed: self.seed.or(own.map(|own| own.seed)).or(board.facts.seed).unwrap_or_else(Soup::random_seed),
        };
        board.facts.chance = chance.checked()?;
        board.facts.check_chance()?;
        Ok(board)
    }

    /// Whether a seed means something beside a pattern.
    pub fn names_chance(&self) -> bool {
        self.noise.is_some() || self.update_probability.is_some()
    }

    fn first_board(&self) -> Result<Snapshot> {
        let grid = self.grid()?;
        let rule = self.rule_to_run()?;
        grid.check_suits(&rule)?;
        let Some(pattern) = &self.pattern else {
            let soup =
                Soup::new(self.density.unwrap_or(Self::USUAL_DENSITY), self.seed.unwrap_or_else(Soup::random_seed))?;
            return Ok(Snapshot::soup(grid, rule, soup));
        };
        let soup_seed = self.seed.filter(|_| !self.names_chance());
        if self.density.is_some() || soup_seed.is_some() {
            let unwanted: &[_] = match soup_seed {
                Some(_) => &[Setting::Seed, Setting::Pattern],
                None => &[Setting::Density, Setting::Pattern],
            };
            return Err(
                Error::invalid("a density and a seed describe a soup, not a pattern").with(Remedy::Drop(unwanted))
            );
        }
        let is_as_saved = pattern.rule.grid.map(Grid::bounds) == Some(grid.bounds())
            && (rule.states(), rule.marks()) == (pattern.rule().states(), pattern.rule().marks());
        if self.resources.team.is_some() && pattern.stored.is_some() && !is_as_saved {
            let cause = "to give a checkpoint another size or other states, one rank would have to hold all of it";
            return Err(Error::invalid(cause)
                .with(Remedy::Drop(&[Setting::Size, Setting::Rule]))
                .with(Remedy::OneProcess));
        }
        let pattern = pattern.under(&rule)?;
        let facts = Facts {
            grid,
            rule,
            generation: pattern.generation.clone(),
            seed: pattern.seed,
            chance: None,
            notes: pattern.notes.clone().into(),
        };
        Ok(Snapshot { content: pattern.content(grid, &facts.rule, self.size.is_some())?, facts })
    }

    /// The same board, but for any mere marks, which take time and change nothing about the live cells.
    pub fn without_marks(self) -> Result<Self> {
        let Some(rule) = self.rule_to_run()?.unmarked().cloned() else { return Ok(self) };
        let grid = self.rule.and_then(|chosen| chosen.grid);
        // A file that names no rule has been read in the states of the chosen one.
        let pattern = self.pattern.map(|pattern| pattern.live_cells()).transpose()?;
        Ok(Self { rule: Some(GridRule { rule, grid }), pattern, ..self })
    }

    fn rule_to_run(&self) -> Result<Rule> {
        match (&self.rule, &self.pattern) {
            (Some(chosen), Some(pattern)) => pattern.suited(&chosen.rule),
            (Some(chosen), None) => Ok(chosen.rule.clone()),
            (None, Some(pattern)) => Ok(pattern.rule().clone()),
            (None, None) => Ok(Rule::LIFE),
        }
    }

    pub(super) fn grid(&self) -> Result<Grid> {
        if let Some(rule @ GridRule { grid: Some(grid), .. }) = &self.rule {
            let contradiction = |what, settings| {
                Err(Error::invalid(format!("the {what} contradicts the suffix of {rule}")).with(Remedy::Drop(settings)))
            };
            return match (self.size, self.edges) {
                // Along a tube, the size is that of the soup.
                (Some(size), _) if grid.resized(size).bounds() != grid.bounds() => {
                    contradiction("size", &[Setting::Size])
                }
                (_, Some(edges)) if edges != grid.edges => contradiction("choice of edges", &[Setting::Edges]),
                (size, _) => Ok(grid.resized(size.unwrap_or(grid.size))),
            };
        }
        let from_file = self.pattern.as_ref().and_then(|pattern| pattern.rule.grid);
        if let Some(grid) = from_file.filter(|grid| self.edges.is_none_or(|edges| edges == grid.edges))
            && (self.size.is_none() || !grid.is_endless())
        {
            return Ok(grid.resized(self.size.unwrap_or(grid.size)));
        }
        let size = self.size.or(from_file.map(|grid| grid.size));
        let usual = if self.pattern.is_some() && size.is_none() { Edges::Infinite } else { Edges::Wrap };
        let edges = self.edges.or(from_file.map(|grid| grid.edges)).unwrap_or(usual);
        let size = match (size, &self.pattern) {
            (Some(size), _) => size,
            (None, Some(pattern)) if edges == Edges::Infinite => {
                pattern.size_with_margin().ok().filter(|size| size.centred().area() < 1 << 28).unwrap_or(SOUP_SIZE)
            }
            (None, Some(pattern)) => pattern.size_with_margin()?,
            (None, None) => SOUP_SIZE,
        };
        Ok(Grid::new(size, edges))
    }
}

/// A short way for tests to describe a board.
#[cfg(test)]
impl Setup {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn pattern(self, pattern: Pattern) -> Self {
        Self { pattern: Some(pattern), ..self }
    }

    pub fn size(self, size: Size) -> Self {
        Self { size: Some(size), ..self }
    }

    pub fn edges(self, edges: Edges) -> Self {
        Self { edges: Some(edges), ..self }
    }

    pub fn rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule.into()), ..self }
    }

    pub fn density(self, density: f64) -> Self {
        Self { density: Some(density), ..self }
    }

    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    pub fn engine(mut self, engine: teem_engines::EngineKind) -> Self {
        self.resources.engine = engine;
        self
    }
}
