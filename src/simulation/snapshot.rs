//! A board's whole state, apart from any engine.

use num_bigint::BigUint;
use std::sync::Arc;
use teem_core::board::{Chance, Content, Grid, GridRule, Soup};
use teem_core::error::{Error, Remedy, Result, Setting};
use teem_core::rule::Rule;
use teem_formats::Notes;

#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub facts: Facts,
    pub content: Content,
}

/// All that there is to a board beside its cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Facts {
    pub grid: Grid,
    pub rule: Rule,
    pub generation: BigUint,
    /// The seed, if the board began as a soup.
    pub seed: Option<u64>,
    /// Only a bounded board has any.
    pub chance: Option<Chance>,
    pub notes: Arc<Notes>,
}

impl Facts {
    pub fn grid_rule(&self) -> GridRule {
        GridRule { rule: self.rule.clone(), grid: Some(self.grid) }
    }

    /// Fails if it has chance, and that does not go with its grid or its rule.
    pub fn check_chance(&self) -> Result<()> {
        let Some(chance) = self.chance else { return Ok(()) };
        let cause = if self.grid.is_endless() {
            "noise and asynchronous updating need a bounded board".into()
        } else if self.rule.marks().is_some() {
            format!("the marks of {} cannot follow noise or asynchronous updating", self.rule)
        } else if chance.noise > 0.0 && self.rule.states() > 2 {
            format!("noise flips cells between two states, and {} has more", self.rule)
        } else {
            return Ok(());
        };
        Err(Error::invalid(cause).with(Remedy::Drop(&[Setting::Noise, Setting::UpdateProbability])))
    }

    /// Fails if a board that comes back need not repeat from then on.
    pub fn check_can_settle(&self) -> Result<()> {
        let error = || Error::invalid("a board that is left to chance cannot be run until it is stable");
        self.chance.map_or(Ok(()), |_| Err(error().with(Remedy::Drop(&[Setting::Noise, Setting::UpdateProbability]))))
    }
}

impl Snapshot {
    pub fn blank(grid: Grid, rule: Rule) -> Self {
        let facts = Facts { grid, rule, generation: BigUint::ZERO, seed: None, chance: None, notes: Arc::default() };
        Self { facts, content: Content::Soup(Soup::EMPTY) }
    }

    pub fn soup(grid: Grid, rule: Rule, soup: Soup) -> Self {
        Self { facts: Facts { seed: Some(soup.seed()), ..Self::blank(grid, rule).facts }, content: Content::Soup(soup) }
    }
}
