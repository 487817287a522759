//! Isotropic non-totalistic rules, in which Hensel's letters pick out arrangements of neighbours.

use super::{Family, birth_survival};
use crate::rule::{Block, Transition};
use rand::rngs::StdRng;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::rule) struct Isotropic(Block);

impl Family for Isotropic {
    fn parse(text: &str) -> Option<Result<Self, String>> {
        match birth_survival::parse(text)? {
            // Letters that take in every arrangement leave a Life-like rule.
            Ok(block) if block.counts().is_some() => None,
            parsed => Some(parsed.map(Self)),
        }
    }

    fn samples(_: &mut StdRng) -> Vec<Self> {
        let sample = |text| Self::parse(text).and_then(Result::ok).expect("the samples are well formed");
        vec![sample("B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"), sample("2-a3/2e3-k/4"), sample("B2o3m/S2-p34mH")]
    }

    fn range(&self) -> u32 {
        Block::RANGE
    }

    fn states(&self) -> u16 {
        self.0.states()
    }

    fn transition(&self) -> Transition<'_> {
        Transition::Block(&self.0)
    }
}

impl fmt::Display for Isotropic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        birth_survival::print(&self.0, f)
    }
}
