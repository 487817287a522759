//! A rule in the form that steppers run. This is the only place that knows which circuits there are.
//!
//! A stepper brings a [`Kernel`], which knows where its cells lie. [`CompiledRule::apply`] hands that the
//! rule's circuit, and [`CompiledRule::decay`] then finishes the generation.
//!
//! Under B0, empty space comes alive. Like Golly, engines keep each cell's difference from that
//! background, which follows a rule with no B0, or two such rules in turn.

use super::circuit::{AnyRule, Circuit, Gates, Life, Sum};
use super::diagram::{Diagram, Slots};
use super::{Block, Counts, Neighbourhood, Rule, Table, Transition, decay};
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct CompiledRule {
    /// For even generations, and for odd ones if that differs.
    phases: Vec<Logic>,
    pub range: u32,
    pub states: u16,
    pub planes: usize,
}

/// The cheapest circuit for one generation.
#[derive(Clone, Debug)]
enum Logic {
    Life,
    Counts(Counts),
    Diagram(Diagram),
}

/// The loops of one stepper over its live cells, for either form of circuit.
pub trait Kernel<G: Gates> {
    type Output;

    /// For a rule that needs only the sum of each row of three cells.
    fn with_sums<C: Circuit<G>>(self, circuit: C) -> Self::Output;

    /// For a rule that needs the nine cells separately.
    fn with_diagram(self, diagram: &Diagram) -> Self::Output;
}

impl CompiledRule {
    pub fn of(rule: &Rule) -> Self {
        let phases = match rule.transition() {
            Transition::Block(block) if block.alternates() => {
                vec![Logic::between(block, false, true), Logic::between(block, true, false)]
            }
            Transition::Block(block) => vec![Logic::between(block, block.has_b0(), block.has_b0())],
        };
        Self { phases, range: rule.range(), states: rule.states(), planes: rule.planes() }
    }

    /// How many circuits take turns: 2 if the rule alternates, else 1.
    pub fn phases(&self) -> usize {
        self.phases.len()
    }

    #[inline(always)]
    pub fn alternates(&self) -> bool {
        self.phases.len() > 1
    }

    /// Whether kernels get a diagram, and not a circuit over sums.
    #[inline]
    pub fn reads_cells(&self) -> bool {
        matches!(self.phases[0], Logic::Diagram(_))
    }

    /// Gives `kernel` the circuit that leads on from an even generation, or an `odd` one.
    #[inline(always)]
    pub fn apply<G: Gates, K: Kernel<G>>(&self, g: G, odd: bool, kernel: K) -> K::Output {
        match &self.phases[usize::from(odd && self.alternates())] {
            Logic::Life => kernel.with_sums(Life),
            Logic::Counts(counts) => kernel.with_sums(AnyRule::new(g, *counts)),
            Logic::Diagram(diagram) => kernel.with_diagram(diagram),
        }
    }

    /// Finishes a generation in some `words`, once a kernel has made `after` of the live cells `before`.
    /// `upper` are the board's planes after the first.
    #[inline(always)]
    pub fn decay<G: Gates>(
        &self,
        g: G,
        before: &[G::Word],
        after: &mut [G::Word],
        upper: &mut [&mut [G::Word]],
        words: Range<usize>,
    ) {
        decay::of_words(g, self.states, before, after, upper, words);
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

    /// A whole generation of one word in each of two rows, for steppers that have no loop worth tuning.
    /// It returns their live cells, and moves on each one's `upper` planes.
    #[inline(always)]
    pub fn step_pair<G: Gates>(&self, odd: bool, pair: RowPair<'_, G>, upper: [&mut [G::Word]; 2]) -> [G::Word; 2] {
        let RowPair { gates, live, .. } = pair;
        let mut next = self.apply(gates, odd, pair);
        for (row, upper) in upper.into_iter().enumerate() {
            next[row] = decay::of_word(gates, self.states, live[row], next[row], upper);
        }
        next
    }
}

impl Logic {
    /// The step from a generation whose empty space is alive or not `before`, to one where it is or not `after`.
    fn between(block: &Block, before: bool, after: bool) -> Self {
        let table = Table::from_fn(|cells| block.table.get(if before { cells ^ Table::FULL } else { cells }) != after);
        match table.counts(Neighbourhood::Moore) {
            Some(Counts::LIFE) => Self::Life,
            Some(counts) => Self::Counts(counts),
            None => Self::Diagram(Diagram::of(table)),
        }
    }
}

/// One word in each of two rows, with the row on either side. Rows count from the top one of the four.
pub struct RowPair<'a, G: Gates> {
    pub gates: G,
    /// The two middle rows.
    pub live: [G::Word; 2],
    pub sums: [Sum<G::Word>; 4],
    /// In each row, the western neighbours, the cells themselves and the eastern neighbours.
    pub cells: [[G::Word; 3]; 4],
    pub slots: &'a mut Slots<G::Word>,
}

impl<G: Gates> Kernel<G> for RowPair<'_, G> {
    type Output = [G::Word; 2];

    #[inline(always)]
    fn with_sums<C: Circuit<G>>(self, circuit: C) -> Self::Output {
        circuit.next_pair(self.gates, self.sums, self.live)
    }

    #[inline(always)]
    fn with_diagram(self, diagram: &Diagram) -> Self::Output {
        diagram.apply(self.gates, self.slots, |row, column| [self.cells[row][column], self.cells[row + 1][column]])
    }
}
