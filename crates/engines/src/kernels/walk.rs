//! The loops of a kernel. A walk takes a word or two down the rows, a pair of rows each turn, and then moves across.
//!
//! A circuit over sums needs those of four rows. Two of them were made in the turn before, and are carried over.

use super::allocate::{Machine, Step, allocate};
use super::tape::{Address, Base, Node, Shift, Tape, Value};
use teem_core::rule::gates::{Sum, add_three};
use teem_core::rule::{CompiledRule, Effort, RowPair};

/// A cell's neighbours are the same bit of the words beside it. Each form says how many words a row has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RowShape {
    /// The first word follows the last, one bit further up. With one word, that is a plain row of 64 cells.
    Spiral(usize),
    /// An extra word at each end holds what lies beyond. A kernel may spoil those of the rows that it writes.
    Padded(usize),
}

impl RowShape {
    /// The words from one row to the next.
    pub fn pitch(self) -> usize {
        match self {
            Self::Spiral(words) => words,
            Self::Padded(words) => words + 2,
        }
    }

    fn own_words(self) -> std::ops::Range<usize> {
        match self {
            Self::Spiral(words) => 0..words,
            Self::Padded(words) => 1..words + 1,
        }
    }

    /// Whether a word's neighbours are anything but the two beside it.
    fn wraps_at(self, word: usize) -> bool {
        matches!(self, Self::Spiral(words) if word == 0 || word + 1 == words)
    }
}

pub(super) struct Walk {
    /// It is made so many times, each `width` words further across.
    pub repeats: usize,
    pub width: usize,
    /// It comes before the first turn, and makes what that needs carried.
    pub start: Vec<Step>,
    pub turn: Vec<Step>,
}

/// What a routine is to do.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub rule: &'a CompiledRule,
    pub odd: bool,
    pub effort: Effort,
    pub shape: RowShape,
}

impl Plan<'_> {
    pub fn walks(self, machine: Machine) -> Vec<Walk> {
        // Two words side by side share some of the gates of their sums.
        let width = if self.carries_sums(machine) { 2 } else { 1 };
        let words: Vec<_> = self.shape.own_words().collect();
        let groups: Vec<_> = words.chunks(width).collect();
        let is_usual = |group: &[usize]| group.len() == width && !group.iter().any(|&word| self.shape.wraps_at(word));
        let walk = |alike: &[&[usize]]| Walk {
            repeats: alike.len(),
            width,
            start: self.start(alike[0], machine),
            turn: self.turn(alike[0], machine),
        };
        groups.chunk_by(|one, next| is_usual(one) && is_usual(next)).map(walk).collect()
    }

    fn carries_sums(self, machine: Machine) -> bool {
        machine.goes_in_order && !self.rule.reads_cells()
    }

    fn start(self, words: &[usize], machine: Machine) -> Vec<Step> {
        let tape = Tape::new(machine.has_ternary);
        let stores = self.carry(&tape, words, 0, machine);
        allocate(&tape.into_nodes(), &stores, machine)
    }

    fn turn(self, words: &[usize], machine: Machine) -> Vec<Step> {
        let tape = Tape::new(machine.has_ternary);
        let mut stores = self.carry(&tape, words, 2, machine);
        for (index, &word) in words.iter().enumerate() {
            let cells = [0, 1, 2, 3].map(|row| self.neighbours(&tape, row, word));
            let sums = [0, 1, 2, 3].map(|row| match row < 2 && self.carries_sums(machine) {
                true => Sum(carry_slots(Base::Carried, index, row).map(|slot| tape.add(Node::Load(slot)))),
                false => self.sum(&tape, row, word, index),
            });
            let address =
                |plane, row: usize| Address { base: Base::Plane(plane), offset: row * self.shape.pitch() + word };
            let load_upper =
                |row| (1..self.rule.planes).map(|plane| tape.add(Node::Load(address(plane, row)))).collect();
            let mut upper: [Vec<Value>; 2] = [1, 2].map(load_upper);
            let pair = RowPair { live: [cells[1][1], cells[2][1]], sums, cells };
            let next =
                self.rule.step_pair(&tape, self.odd, self.effort, pair, upper.each_mut().map(|planes| &mut planes[..]));
            for (row, (live, upper)) in (1..).zip(next.into_iter().zip(upper)) {
                // The live cells depend on every upper plane, so those are all read before any is written.
                let planes = [live].into_iter().chain(upper).enumerate();
                stores.extend(planes.map(|(plane, value)| (address(plane, row), value)));
            }
        }
        allocate(&tape.into_nodes(), &stores, machine)
    }

    /// Stores the sums of two rows from `top` on, for the next turn.
    fn carry(self, tape: &Tape, words: &[usize], top: usize, machine: Machine) -> Vec<(Address, Value)> {
        let mut stores = Vec::new();
        for row in (0..2).filter(|_| self.carries_sums(machine)) {
            for (index, &word) in words.iter().enumerate() {
                let Sum(bits) = self.sum(tape, top + row, word, index);
                stores.extend(carry_slots(Base::Scratch, index, row).into_iter().zip(bits));
            }
        }
        stores
    }

    /// `index` is the word's place in its walk.
    fn sum(self, tape: &Tape, row: usize, word: usize, index: usize) -> Sum<Value> {
        let [west, centre, east] = self.neighbours(tape, row, word);
        // Two words side by side put their common pair last, to share its gates.
        if index == 0 { add_three(tape, west, centre, east) } else { add_three(tape, east, west, centre) }
    }

    /// The western neighbours of a word's cells, those cells, and their eastern neighbours.
    fn neighbours(self, tape: &Tape, row: usize, word: usize) -> [Value; 3] {
        let pitch = self.shape.pitch();
        let load = |word: usize| tape.add(Node::Load(Address { base: Base::Before, offset: row * pitch + word }));
        let west = if word == 0 { tape.add(Node::Shift(Shift::Up, [load(pitch - 1)])) } else { load(word - 1) };
        let east = if word + 1 == pitch { tape.add(Node::Shift(Shift::Down, [load(0)])) } else { load(word + 1) };
        [west, load(word), east]
    }
}

/// Where the ones and twos of a row's sum are carried.
fn carry_slots(base: Base, index: usize, row: usize) -> [Address; 2] {
    [0, 1].map(|bit| Address::slot(base, 4 * index + 2 * row + bit))
}
