//! A small boolean circuit for any rule over the 3x3 block.
//!
//! `basis` first works out some features of a neighbourhood, such as its count, that leave at most 128 cases. A signal's
//! truth table is then one integer. `construct` builds a circuit that gets those cases right, and `improve` shrinks it.
//!
//! Every gate gives false when all its inputs are false, as the rule does in empty space. That loses nothing (Knuth,
//! The Art of Computer Programming, 7.1.2), and leaves only gates that SIMD has: and, or, xor and and-not.

mod basis;
mod construct;
mod improve;
#[cfg(test)]
mod tests;

pub(super) use basis::Inputs;

use super::gates::{Bits, Gates, INPUT_TABLES, compose};
use std::cell::RefCell;

/// How long a circuit is worked on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effort {
    /// Some tens of microseconds, for a job that may be as short.
    Quick,
    /// Some milliseconds.
    Thorough,
}

/// The constant false, then the circuit's inputs, then its gates.
type Signal = usize;

const FALSE: Signal = 0;

/// A signal's value in each of 128 cases. The first case is always empty space.
type Truth = u128;

/// A two-input gate has [`FALSE`] for its first input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Gate {
    inputs: [Signal; 3],
    table: u8,
}

const AND: u8 = 0b1000;
const OR: u8 = 0b1110;
const XOR: u8 = 0b0110;
const AND_NOT: u8 = 0b0100;
const NOT_AND: u8 = 0b0010;

impl Gate {
    fn binary(table: u8, b: Signal, c: Signal) -> Self {
        Self { inputs: [FALSE, b, c], table }
    }

    #[inline(always)]
    fn apply<G: Gates>(self, g: G, signals: &[G::Word]) -> G::Word {
        const FIRST: u8 = 0b1100;
        const SECOND: u8 = 0b1010;
        let [a, b, c] = self.inputs.map(|input| signals[input]);
        if self.inputs[0] != FALSE {
            return g.lookup(self.table, [a, b, c]);
        }
        match self.table & 0b1111 {
            AND => g.and(b, c),
            OR => g.or(b, c),
            XOR => g.xor(b, c),
            AND_NOT => g.and_not(b, c),
            NOT_AND => g.and_not(c, b),
            FIRST => b,
            SECOND => c,
            _ => a,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Circuit {
    /// The signal of the first gate.
    first_gate: Signal,
    /// Each comes after those that it reads.
    gates: Vec<Gate>,
    output: Signal,
}

impl Circuit {
    fn with_inputs(count: usize) -> Self {
        Self { first_gate: 1 + count, gates: Vec::new(), output: FALSE }
    }

    fn signals(&self) -> usize {
        self.first_gate + self.gates.len()
    }

    fn gate(&self, signal: Signal) -> Option<Gate> {
        signal.checked_sub(self.first_gate).map(|index| self.gates[index])
    }

    fn push(&mut self, gate: Gate) -> Signal {
        self.gates.push(gate);
        self.signals() - 1
    }

    /// The value of every signal.
    fn trace<G: Gates>(&self, g: G, inputs: &[G::Word]) -> Vec<G::Word> {
        let mut signals = Vec::with_capacity(self.signals());
        signals.push(g.constant(false));
        signals.extend_from_slice(inputs);
        for gate in &self.gates {
            signals.push(gate.apply(g, &signals));
        }
        signals
    }

    /// The inputs are those that [`Inputs`] lists for its rule.
    pub fn apply<G: Gates>(&self, g: G, inputs: &[G::Word]) -> G::Word {
        self.trace(g, inputs)[self.output]
    }

    /// Adds the gates of another circuit, with these signals for its inputs, and returns its output.
    fn append(&mut self, other: &Self, inputs: &[Signal]) -> Signal {
        let mut signals = [&[FALSE], inputs].concat();
        for gate in &other.gates {
            signals.push(self.push(Gate { inputs: gate.inputs.map(|input| signals[input]), ..*gate }));
        }
        signals[other.output]
    }

    /// Keeps just the gates that the output needs. They may be in any order before, and are in a good one after.
    fn tidied(&self) -> Self {
        fn visit(old: &Circuit, new: &mut Circuit, moved: &mut [Signal], signal: Signal) -> Signal {
            let Some(gate) = old.gate(signal) else { return signal };
            if moved[signal] == FALSE {
                let inputs = gate.inputs.map(|input| visit(old, new, moved, input));
                moved[signal] = new.push(Gate { inputs, ..gate });
            }
            moved[signal]
        }
        let mut new = Self { gates: Vec::with_capacity(self.gates.len()), ..*self };
        new.output = visit(self, &mut new, &mut vec![FALSE; self.signals()], self.output);
        new
    }

    /// Folds each gate that has one reader into that, where they have only three inputs between them.
    fn fused(mut self) -> Self {
        let mut readers = vec![0; self.signals()];
        self.gates.iter().flat_map(|gate| gate.inputs).for_each(|input| readers[input] += 1);
        for index in 0..self.gates.len() {
            for inner in self.gates[index].inputs {
                let only_read_here = self.gate(inner).filter(|_| readers[inner] == 1);
                let fused = only_read_here.and_then(|gate| fuse(self.gates[index], inner, gate));
                self.gates[index] = fused.unwrap_or(self.gates[index]);
            }
        }
        self.tidied()
    }
}

/// One gate for `outer` and the gate of its input `signal`, if there is one.
fn fuse(outer: Gate, signal: Signal, inner: Gate) -> Option<Gate> {
    let mut inputs: Vec<_> = outer.inputs.into_iter().chain(inner.inputs).collect();
    inputs.retain(|&input| input != signal && input != FALSE);
    inputs.sort_unstable();
    inputs.dedup();
    let padding = vec![FALSE; 3usize.checked_sub(inputs.len())?];
    let inputs: [Signal; 3] = [padding, inputs].concat().try_into().ok()?;
    let table_of = |input| (0..3).find(|&at| inputs[at] == input && input != FALSE).map_or(0, |at| INPUT_TABLES[at]);
    let inner_table = compose(inner.table, inner.inputs.map(table_of));
    let tables = outer.inputs.map(|input| if input == signal { inner_table } else { table_of(input) });
    Some(Gate { inputs, table: compose(outer.table, tables) })
}

fn truths_of(circuit: &Circuit, inputs: &[Truth]) -> Vec<Truth> {
    circuit.trace(Bits, inputs)
}

/// Two-input gates that are added to a circuit.
struct Builder(RefCell<Circuit>);

impl Builder {
    fn binary(&self, table: u8, a: Signal, b: Signal) -> Signal {
        self.0.borrow_mut().push(Gate::binary(table, a, b))
    }
}

impl Gates for &Builder {
    type Word = Signal;

    fn constant(self, value: bool) -> Signal {
        assert!(!value, "no signal is true in empty space");
        FALSE
    }

    fn and(self, a: Signal, b: Signal) -> Signal {
        self.binary(AND, a, b)
    }

    fn or(self, a: Signal, b: Signal) -> Signal {
        self.binary(OR, a, b)
    }

    fn xor(self, a: Signal, b: Signal) -> Signal {
        self.binary(XOR, a, b)
    }

    fn and_not(self, a: Signal, b: Signal) -> Signal {
        self.binary(AND_NOT, a, b)
    }
}
