//! A board's whole state, apart from any engine.

use num_bigint::BigUint;
use std::sync::Arc;
use teem_core::board::{Content, Grid, GridRule, Soup};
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
    pub notes: Arc<Notes>,
}

impl Facts {
    pub fn grid_rule(&self) -> GridRule {
        GridRule { rule: self.rule.clone(), grid: Some(self.grid) }
    }
}

impl Snapshot {
    pub fn blank(grid: Grid, rule: Rule) -> Self {
        let facts = Facts { grid, rule, generation: BigUint::ZERO, seed: None, notes: Arc::default() };
        Self { facts, content: Content::Soup(Soup::EMPTY) }
    }

    pub fn soup(grid: Grid, rule: Rule, soup: Soup) -> Self {
        Self { facts: Facts { seed: Some(soup.seed()), ..Self::blank(grid, rule).facts }, content: Content::Soup(soup) }
    }
}
