//! Rules: from a string to a family, and from that to what steppers run.
//!
//! A [`Rule`] belongs to one of the `families`, which knows its notation, its range and its states. A family
//! describes its step as a [`Transition`], which the reference engine follows as it stands. For the fast engines,
//! [`CompiledRule::of`] turns the transition into boolean circuits.

mod circuit;
mod compiled;
mod decay;
mod families;
mod formula;
pub mod gates;
pub mod life;
mod names;
mod spelling;
pub mod symbolic;
mod table;
mod transition;

pub use circuit::Effort;
pub use compiled::{CompiledRule, RowPair};
pub use names::NAMED_RULES;
pub use table::{Counts, Neighbourhood, Table};
pub use transition::{Block, Transition};

use crate::error::{Error, Result};
use families::{AnyFamily, LifeLike};
use rand::rngs::StdRng;

/// The most bit planes that a cell can have: one for whether it is occupied, and 8 for its state.
pub const MOST_PLANES: usize = 9;

/// What becomes of a cell, given its neighbours. It is read from any of Golly's spellings, and prints as Golly does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule(AnyFamily);

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = Self::from_counts(Counts::LIFE);

    /// A two-state rule over all eight neighbours.
    pub const fn from_counts(counts: Counts) -> Self {
        Self(AnyFamily::LifeLike(LifeLike::with_two_states(counts)))
    }

    /// How far a cell sees. Nothing travels further in one generation, so every halo is measured in this.
    pub fn range(&self) -> u32 {
        self.0.family().range()
    }

    /// How many states a cell has. State 0 is empty.
    pub fn states(&self) -> u16 {
        self.0.family().states()
    }

    pub fn transition(&self) -> Transition<'_> {
        self.0.family().transition()
    }

    /// The bit planes of a board: plane 0 says whether a cell is occupied, and the others hold its state less one.
    pub fn planes(&self) -> usize {
        1 + (u16::BITS - (self.states() - 2).leading_zeros()) as usize
    }

    /// Whether a board that was made for `other` can run this rule as it is.
    pub fn suits_the_board_of(&self, other: &Self) -> bool {
        self.states() == other.states() && self.range() == other.range()
    }

    /// Fails if the rule lacks `state`.
    pub fn check_state(&self, state: u8) -> Result<()> {
        let states = self.states();
        if u16::from(state) < states {
            return Ok(());
        }
        Err(Error::pattern(format!(
            "the pattern has cells in state {state}, but {self} has only {states} states: choose the pattern's own rule"
        )))
    }

    /// Whether empty space is alive at odd generations, and dead at even ones.
    pub fn alternates(&self) -> bool {
        let Transition::Block(block) = self.transition();
        block.alternates()
    }

    pub fn neighbourhood(&self) -> Neighbourhood {
        let Transition::Block(block) = self.transition();
        block.neighbourhood
    }

    /// The rule's birth and survival counts, if nothing else about the neighbours matters.
    pub fn counts(&self) -> Option<Counts> {
        let Transition::Block(block) = self.transition();
        block.counts()
    }

    /// A Life-like rule of the same neighbourhood and states, with other counts.
    pub fn with_counts(&self, counts: Counts) -> Result<Self> {
        let Transition::Block(block) = self.transition();
        let family = LifeLike::like(block, counts).map_err(|cause| Error::invalid(format!("that rule {cause}")))?;
        Ok(Self(AnyFamily::LifeLike(family)))
    }

    /// Rules that between them cover every family and its special cases, for the conformance suites.
    pub fn one_of_each_family(random: &mut StdRng) -> Vec<Self> {
        AnyFamily::samples(random).into_iter().map(Self).collect()
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}
