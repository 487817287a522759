//! Life-like rules, in which only the number of live neighbours matters, and their Generations forms.

use super::{Family, birth_survival};
use crate::rule::{Block, Counts, Neighbourhood, Table, Transition};
use rand::RngExt;
use rand::rngs::StdRng;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::rule) struct LifeLike(Block);

impl LifeLike {
    pub const fn with_two_states(counts: Counts) -> Self {
        let neighbourhood = Neighbourhood::Moore;
        Self(Block { table: Table::of_counts(counts, neighbourhood), neighbourhood, generations: None })
    }

    /// A rule with the neighbourhood and states of `model`.
    pub fn like(model: &Block, counts: Counts) -> Result<Self, String> {
        let table = Table::of_counts(counts, model.neighbourhood);
        Block::new(table, model.neighbourhood, model.generations).map(Self)
    }
}

impl Family for LifeLike {
    fn parse(text: &str) -> Option<Result<Self, String>> {
        match birth_survival::parse(text)? {
            Ok(block) if block.counts().is_none() => None,
            parsed => Some(parsed.map(Self)),
        }
    }

    fn samples(random: &mut StdRng) -> Vec<Self> {
        // The counts that each sample must have, and those that it must lack. The rest are drawn at random.
        let kinds = [
            ("B/S", "B0/S"),
            // Empty space flashes.
            ("B0/S", "B/S8"),
            // Empty space stays alive.
            ("B0/S8", "B/S"),
            ("B01/SV", "B/S4V"),
            ("B2/SH", "B0/SH"),
            ("B2/S/3", "B0/S"),
            ("B3/S/6", "B0/S"),
        ];
        let block = |text| birth_survival::parse(text).and_then(Result::ok).expect("the samples are well formed");
        let counts = |text| block(text).counts().expect("the samples have no letters");
        let sample = |(required, forbidden)| {
            let birth = (random.random::<u16>() | counts(required).birth) & !counts(forbidden).birth;
            let survival = (random.random::<u16>() | counts(required).survival) & !counts(forbidden).survival;
            Self::like(&block(required), Counts { birth, survival }).expect("no Generations sample has B0")
        };
        kinds.map(sample).into()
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

impl fmt::Display for LifeLike {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        birth_survival::print(&self.0, f)
    }
}
