//! Rules: from a string to a family, and from that to what steppers run.
//!
//! A [`Rule`] belongs to one of the `families`, which knows its notation, its range and its states. A family
//! describes its step as a [`Transition`], which the reference engine follows as it stands. For the fast engines,
//! [`CompiledRule::of`] turns a transition over a block into boolean circuits, and [`CompiledCount::of`] tidies a
//! weighted count. A tree of states is run as it is.

mod block;
mod circuit;
mod compiled;
mod count;
pub mod decay;
mod families;
mod formula;
pub mod gates;
pub mod life;
mod names;
mod spelling;
mod states;
pub mod symbolic;
mod table;
mod transition;

pub use block::Block;
pub use circuit::Effort;
pub use compiled::{CompiledRule, RowPair};
pub use count::{CompiledCount, CountRanges, Sums, WeightedCount};
pub use names::{NAMED_RULES, yields_to_a_file};
pub use states::{Flaw, Looks, Marks, Offset, RuleFile, RuleTable, StateTree};
pub use table::{Counts, Neighbourhood, Table};
pub use transition::Transition;

use crate::error::{Error, Result};
use families::{AnyFamily, LifeLike, Marked, Tabled};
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
        let are_circuits = self.block().is_some() && other.block().is_some();
        are_circuits && self.states() == other.states() || self == other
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
        self.0.family().alternates()
    }

    /// Whether empty space is alive at an even or an `odd` generation. A board then keeps the inverse of its cells.
    pub fn has_live_background(&self, odd: bool) -> bool {
        let has_b0 = match self.transition() {
            Transition::Block(block) => block.has_b0(),
            Transition::Count(count) => count.has_b0(),
            Transition::States(_) => false,
        };
        has_b0 && (odd || !self.alternates())
    }

    /// Whether cells appear in empty space. Under B0 they do not, since a board keeps differences from the background.
    pub fn fills_empty_space(&self) -> bool {
        matches!(self.transition(), Transition::States(tree) if tree.fills_empty_space())
    }

    /// Whether a pattern has another future if it is moved by an odd number of steps.
    pub fn is_triangular(&self) -> bool {
        matches!(self.transition(), Transition::Count(count) if count.is_triangular())
    }

    /// Whether a cell's neighbours lie round it as they would on hexagons, once each row is moved by half a cell.
    pub fn is_hexagonal(&self) -> bool {
        match self.transition() {
            Transition::Block(block) => block.neighbourhood == Neighbourhood::Hexagonal,
            Transition::Count(count) => count.shape.is_hexagonal(),
            Transition::States(tree) => tree.order.len() == 1 + Neighbourhood::Hexagonal.neighbours() as usize,
        }
    }

    /// Its transition, if that is over a block of live and dead cells, and so runs as a circuit.
    pub fn block(&self) -> Option<&Block> {
        if let Transition::Block(block) = self.transition() { Some(block) } else { None }
    }

    /// The table that it is named after, if it is.
    pub fn table(&self) -> Option<&RuleTable> {
        if let AnyFamily::Tabled(Tabled(table)) = &self.0 { Some(table) } else { None }
    }

    /// Whether its name alone does not give it, since it is a table that is not built in.
    pub fn needs_a_file(&self) -> bool {
        self.file_text().is_some()
    }

    /// The text of that file.
    pub fn file_text(&self) -> Option<&str> {
        self.table()?.text.as_deref()
    }

    /// The colours and names of its states, unless those are only steps of decay.
    pub fn looks(&self) -> Option<&Looks> {
        self.0.family().looks()
    }

    /// Whether its cells can be coloured by age. Those of other rules are coloured by state.
    pub fn shows_ages(&self) -> bool {
        self.states() == 2 && !self.looks().is_some_and(Looks::has_colours)
    }

    /// History or Super, if it is one of those. Only its odd states are then alive.
    pub fn marks(&self) -> Option<Marks> {
        self.marked().map(|marked| marked.marks)
    }

    fn marked(&self) -> Option<&Marked> {
        if let AnyFamily::Marked(marked) = &self.0 {
            Some(marked).filter(|marked| marked.marks.go_by_parity())
        } else {
            None
        }
    }

    /// The two-state rule that its live cells follow, if its other states are mere marks beside them.
    pub fn unmarked(&self) -> Option<&Self> {
        self.marked().filter(|marked| !marked.has_boundaries).map(|marked| &*marked.base)
    }

    /// The rule that decides what lives: the [unmarked](Rule::unmarked) one if there is one, or else this.
    pub fn of_live_cells(&self) -> &Self {
        self.unmarked().unwrap_or(self)
    }

    /// The same rule for a board that holds [boundaries](Marks::BOUNDARY), whose marks are then more than marks.
    #[must_use]
    pub fn with_boundaries(&self) -> Self {
        let bounded = self.marked().map(|marked| marked.with_boundaries());
        bounded.map_or_else(|| self.clone(), |marked| Self(AnyFamily::Marked(marked)))
    }

    /// The rule's birth and survival counts, if nothing else about its eight neighbours matters.
    pub fn counts(&self) -> Option<Counts> {
        self.block()?.counts()
    }

    /// A Life-like rule of the same neighbourhood and states, with other counts.
    pub fn with_counts(&self, counts: Counts) -> Result<Self> {
        let block = self.block().ok_or_else(|| Error::invalid(format!("{self} has no counts to change")))?;
        let family = LifeLike::like(block, counts).map_err(|cause| Error::invalid(format!("that rule {cause}")))?;
        Ok(Self(AnyFamily::LifeLike(family)))
    }

    /// Rules that between them cover every family and its special cases, for the conformance suites.
    pub fn one_of_each_family(random: &mut StdRng) -> Vec<Self> {
        AnyFamily::samples(random).into_iter().map(Self).collect()
    }

    /// Those of them that run as circuits.
    pub fn one_of_each_circuit(random: &mut StdRng) -> Vec<Self> {
        Self::one_of_each_family(random).into_iter().filter(|rule| rule.block().is_some()).collect()
    }
}

impl From<RuleTable> for Rule {
    fn from(table: RuleTable) -> Self {
        Self(AnyFamily::Tabled(Tabled(table.into())))
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::LIFE
    }
}
