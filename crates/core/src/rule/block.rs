//! The transition of every rule that looks only at a cell and its eight neighbours.

use super::{Counts, Neighbourhood, Table};

/// A cell's fate is looked up by which cells of its 3x3 block are alive, that is, in state 1.
///
/// With more than two states it is a Generations rule. A cell that does not survive then goes through the
/// higher states, one a generation, and cannot be born again until it is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    /// Whether a cell survives, or is born.
    pub table: Table,
    /// The cells that the table depends on.
    pub neighbourhood: Neighbourhood,
    /// The number of states, if it is written as a Generations rule.
    pub generations: Option<u16>,
}

impl Block {
    pub const RANGE: u32 = 1;

    /// The error completes a sentence that begins with the rule.
    pub(super) fn new(table: Table, neighbourhood: Neighbourhood, generations: Option<u16>) -> Result<Self, String> {
        let block = Self { table, neighbourhood, generations };
        if generations.is_some() && block.has_b0() {
            return Err("has B0, which Generations rules cannot have".into());
        }
        Ok(block)
    }

    pub fn states(&self) -> u16 {
        self.generations.unwrap_or(2)
    }

    /// Whether empty space comes alive.
    pub fn has_b0(&self) -> bool {
        self.table.get(0)
    }

    /// Whether empty space comes alive, and then dies again.
    pub fn alternates(&self) -> bool {
        self.has_b0() && !self.table.get(Table::FULL)
    }

    /// The step of the cells that a board keeps, which differ from the background. That is alive or not `before` the
    /// step, and `after` it.
    pub(super) fn table_of_kept_cells(&self, before: bool, after: bool) -> Table {
        Table::from_fn(|cells| self.table.get(if before { cells ^ Table::FULL } else { cells }) != after)
    }

    pub fn counts(&self) -> Option<Counts> {
        self.table.counts(self.neighbourhood)
    }
}
