//! History and Super, under which only the odd states are alive.
//!
//! Without boundaries, the other states are mere marks: the live cells follow a two-state rule, whatever lies beside
//! them. So they are what repeats, what a census counts, and what a two-state file can hold.

use super::{Facts, Simulation};
use teem_core::board::Content;
use teem_core::error::Result;
use teem_engines::board::{Board, Displacement};

impl Facts {
    /// Those of the [unmarked board](Simulation::unmarked_board).
    pub fn without_marks(&self) -> Self {
        Self { rule: self.rule.of_live_cells().clone(), ..self.clone() }
    }
}

impl Simulation {
    /// The cells that count in a population.
    pub fn live_board(&mut self) -> Board<'_> {
        let board = self.world.board();
        if self.facts.rule.marks().is_some() { board.odd_states(&mut self.live_cells) } else { board }
    }

    /// The cells that decide what will live: all but mere marks.
    pub fn unmarked_board(&mut self) -> Board<'_> {
        if self.facts.rule.unmarked().is_some() { self.live_board() } else { self.board() }
    }

    /// As [`Board::recurrence_of`], but for mere marks. `earlier` is a copy of the whole board.
    pub fn recurrence_of(&mut self, earlier: &Content) -> Result<Option<Displacement>> {
        if self.facts.rule.unmarked().is_none() || !self.facts.grid.is_endless() {
            return self.unmarked_board().recurrence_of(earlier);
        }
        let earlier = earlier.to_tree(self.facts.grid.size.centred())?.odd_states();
        self.live_board().recurrence_of(&Content::Tree(earlier.into()))
    }
}
