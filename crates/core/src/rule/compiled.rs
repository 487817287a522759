//! A rule in the form that steppers run. This is the only place that knows which circuits there are.
//!
//! A stepper has [`CompiledRule::step_pair`] write a generation in its own kind of gates, and makes a shader or machine
//! code of that. Life alone is also compiled into the program.
//!
//! Under B0, empty space comes alive. Like Golly, engines keep each cell's difference from that
//! background, which follows a rule with no B0, or two such rules in turn.

use super::circuit::{Circuit, Effort, Inputs};
use super::gates::{Gates, Sum};
use super::{Block, Counts, Rule, Table, decay, life};
use crate::platform::memo::Memo;
use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CompiledRule {
    /// For even generations, and for odd ones if that differs.
    phases: Vec<Phase>,
    pub states: u16,
    pub planes: usize,
}

/// One generation's step, which leaves empty space empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Phase {
    table: Table,
    inputs: Inputs,
}

/// One word in each of two rows, with the row on either side. Rows count from the top one of the four.
pub struct RowPair<W> {
    /// The two middle rows.
    pub live: [W; 2],
    /// Of each row's three cells.
    pub sums: [Sum<W>; 4],
    /// In each row, the western neighbours, the cells themselves and the eastern neighbours.
    pub cells: [[W; 3]; 4],
}

impl CompiledRule {
    /// The rule has a [block](Rule::block). This is quick: circuits are made when they are first needed.
    pub fn of(rule: &Rule) -> Self {
        let block = rule.block().expect("only a rule over a block has a circuit");
        let phases = match block.alternates() {
            true => vec![Phase::between(block, false, true), Phase::between(block, true, false)],
            false => vec![Phase::between(block, block.has_b0(), block.has_b0())],
        };
        Self { phases, states: rule.states(), planes: rule.planes() }
    }

    /// How many circuits take turns: 2 if the rule alternates, else 1.
    pub fn phases(&self) -> usize {
        self.phases.len()
    }

    #[inline(always)]
    pub fn alternates(&self) -> bool {
        self.phases.len() > 1
    }

    /// Whether [`life::next_pair`] is all of a generation.
    pub fn is_life(&self) -> bool {
        self.planes == 1 && self.phases.iter().all(|phase| phase.inputs == Inputs::Sums(Counts::LIFE))
    }

    /// Those of the step from an even or an `odd` generation, if nothing else about the eight neighbours matters.
    pub fn counts(&self, odd: bool) -> Option<Counts> {
        match self.phases[usize::from(odd && self.alternates())].inputs {
            Inputs::Sums(counts) => Some(counts),
            Inputs::Cells => None,
        }
    }

    /// Whether its circuit reads the cells of a [`RowPair`], and not the sums.
    pub fn reads_cells(&self) -> bool {
        self.phases[0].inputs == Inputs::Cells
    }

    /// Turns the occupied cells that a board keeps into the live cells that kernels step, or those back.
    #[inline(always)]
    pub fn swap_live_and_occupied<G: Gates>(
        &self,
        g: G,
        cells: &mut [G::Word],
        upper: &[&mut [G::Word]],
        words: Range<usize>,
    ) {
        decay::toggle(g, cells, upper, words);
    }

    /// The generation that leads on from an even one, or an `odd` one. It returns the live cells of the two rows,
    /// and moves on each one's `upper` planes. Gates that the two rows share are asked for twice.
    pub fn step_pair<G: Gates>(
        &self,
        g: G,
        odd: bool,
        effort: Effort,
        pair: RowPair<G::Word>,
        upper: [&mut [G::Word]; 2],
    ) -> [G::Word; 2] {
        let mut next = self.phases[usize::from(odd && self.alternates())].next_pair(g, effort, &pair);
        for (row, upper) in upper.into_iter().enumerate() {
            next[row] = decay::of_word(g, self.states, pair.live[row], next[row], upper);
        }
        next
    }
}

impl Phase {
    /// The step from a generation whose empty space is alive or not `before`, to one where it is or not `after`.
    fn between(block: &Block, before: bool, after: bool) -> Self {
        let table = block.table_of_kept_cells(before, after);
        Self { table, inputs: Inputs::of(&table) }
    }

    fn next_pair<G: Gates>(&self, g: G, effort: Effort, pair: &RowPair<G::Word>) -> [G::Word; 2] {
        static CIRCUITS: Memo<(Table, bool, Effort), Circuit> = Memo::new();
        if self.inputs == Inputs::Sums(Counts::LIFE) {
            return life::next_pair(g, pair.sums, pair.live);
        }
        let ternary = g.has_ternary();
        let circuit = CIRCUITS.get((self.table, ternary, effort), || Circuit::of(&self.table, ternary, effort));
        let [above, Sum([b1, b2]), Sum([c1, c2]), below] = pair.sums;
        [(0, above), (1, below)].map(|(row, Sum([a1, a2]))| match self.inputs {
            Inputs::Sums(_) => circuit.apply(g, &[a1, a2, b1, b2, c1, c2, pair.live[row]]),
            Inputs::Cells => circuit.apply(g, pair.cells[row..row + 3].as_flattened()),
        })
    }
}
