//! A first circuit for a function, built from the output down as a decision tree is.
//!
//! A signal splits the cases that are left in two. If the function is constant on one side, a single gate settles
//! those. Otherwise one circuit is built for the first side, and another that corrects it on the second. The split is
//! the one that takes away the most entropy for each gate.

use super::{AND, AND_NOT, Circuit, FALSE, Gate, NOT_AND, OR, Signal, Truth, XOR, truths_of};
use crate::rule::gates::{Bits, INPUT_TABLES, compose};
use std::sync::LazyLock;

/// A signal or its inverse.
#[derive(Clone, Copy)]
struct Literal {
    signal: Signal,
    is_inverted: bool,
}

/// The cases in which a function must be true, and those in which it must be false. The others do not matter.
#[derive(Clone, Copy)]
pub(super) struct Cases {
    pub on: Truth,
    pub off: Truth,
}

impl Cases {
    fn within(self, cases: Truth) -> Self {
        Self { on: self.on & cases, off: self.off & cases }
    }

    fn is_constant(self) -> bool {
        self.on == 0 || self.off == 0
    }

    /// The bits that it takes to say which cases are on.
    fn entropy(self) -> f32 {
        static N_LOG_N: LazyLock<[f32; 129]> =
            LazyLock::new(|| std::array::from_fn(|n| n as f32 * (n.max(1) as f32).log2()));
        let [on, off] = [self.on, self.off].map(|cases| cases.count_ones() as usize);
        N_LOG_N[on + off] - N_LOG_N[on] - N_LOG_N[off]
    }
}

/// Gives `circuit` an output for some cases, in which its inputs have the truth tables `inputs`. It may use the gates
/// that the circuit has.
pub(super) fn construct(circuit: Circuit, inputs: &[Truth], cases: Cases) -> Circuit {
    let mut builder = Construction { truths: truths_of(&circuit, inputs), circuit };
    let output = builder.build(cases);
    assert!(!output.is_inverted, "empty space stays empty");
    Circuit { output: output.signal, ..builder.circuit }.tidied()
}

struct Construction {
    circuit: Circuit,
    truths: Vec<Truth>,
}

impl Construction {
    fn build(&mut self, cases: Cases) -> Literal {
        let Cases { on, off } = cases;
        let is_it = |&truth: &Truth| [on, off].contains(&(truth & (on | off)));
        if let Some(signal) = self.truths.iter().position(is_it) {
            return Literal { signal, is_inverted: self.truths[signal] & (on | off) != on };
        }
        let signal = self.best_split(cases);
        let truth = self.truths[signal];
        let sides = [false, true].map(|is_inverted| Literal { signal, is_inverted });
        let [mut easier, mut harder] = sides;
        if cases.within(truth).entropy() > cases.within(!truth).entropy() {
            [harder, easier] = sides;
        }
        let easy_cases = cases.within(self.truth(easier));
        let first = self.build(cases.within(self.truth(harder)));
        if easy_cases.is_constant() {
            return if easy_cases.off == 0 { self.gate(OR, easier, first) } else { self.gate(AND, harder, first) };
        }
        let wrong = self.truth(first) ^ on;
        let both = easy_cases.on | easy_cases.off;
        let mut correction = self.build(Cases { on: both & wrong, off: both & !wrong });
        correction = self.gate(AND, easier, correction);
        self.gate(XOR, first, correction)
    }

    /// It may make a gate for the purpose.
    fn best_split(&mut self, cases: Cases) -> Signal {
        let whole = cases.entropy();
        let all = cases.on | cases.off;
        let sides = |truth: Truth| [cases.within(truth), cases.within(!truth)];
        let gain = |[one, other]: [Cases; 2]| whole - one.entropy() - other.entropy();
        let splits = |signal: &Signal| ![0, all].contains(&(self.truths[*signal] & all));
        let useful: Vec<_> = (0..self.truths.len()).filter(splits).collect();

        let worth = |&signal: &Signal| {
            let sides = sides(self.truths[signal]);
            let gates = if sides[0].is_constant() || sides[1].is_constant() { 1.0 } else { 2.0 };
            (gain(sides) / gates, signal)
        };
        let best = useful.iter().map(worth).max_by(|a, b| a.0.total_cmp(&b.0));
        let (mut best_worth, signal) = best.expect("the inputs tell the cases apart");

        let mut best_gate = None;
        for (index, &b) in useful.iter().enumerate() {
            for &c in &useful[..index] {
                for table in [AND, OR, XOR, AND_NOT, NOT_AND] {
                    let gate = Gate::binary(table, b, c);
                    let truth = gate.apply(Bits, &self.truths);
                    let sides = sides(truth);
                    let settles_some = sides.iter().any(|side| (side.on == 0) != (side.off == 0));
                    if !settles_some {
                        continue;
                    }
                    let is_the_answer = sides[0].is_constant() && sides[1].is_constant();
                    let worth = gain(sides) / if is_the_answer { 1.0 } else { 2.0 };
                    if worth > best_worth && ![0, all].contains(&(truth & all)) {
                        best_worth = worth;
                        best_gate = Some(gate);
                    }
                }
            }
        }
        best_gate.map_or(signal, |gate| self.push(gate))
    }

    fn truth(&self, Literal { signal, is_inverted }: Literal) -> Truth {
        if is_inverted { !self.truths[signal] } else { self.truths[signal] }
    }

    /// The gate takes in its inputs' inversions, and passes on one of its own if it would be true in empty space.
    fn gate(&mut self, table: u8, b: Literal, c: Literal) -> Literal {
        let [_, b_table, c_table] = INPUT_TABLES;
        let flipped = |table: u8, is_inverted: bool| if is_inverted { !table } else { table };
        let table = compose(table, [0, flipped(b_table, b.is_inverted), flipped(c_table, c.is_inverted)]);
        let is_inverted = table & 1 == 1;
        let gate = Gate::binary(flipped(table, is_inverted), b.signal, c.signal);
        let truth = gate.apply(Bits, &self.truths);
        // With a constant input, it is some signal over again.
        let known = [FALSE, b.signal, c.signal].into_iter().find(|&signal| self.truths[signal] == truth);
        Literal { signal: known.unwrap_or_else(|| self.push(gate)), is_inverted }
    }

    fn push(&mut self, gate: Gate) -> Signal {
        self.truths.push(gate.apply(Bits, &self.truths));
        self.circuit.push(gate)
    }
}
