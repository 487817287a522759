//! Shrinking a circuit by resubstitution: making one gate after another from other signals.
//!
//! A gate matters only in the cases where flipping it would flip the output. Any signals that give its value in those
//! will do as its inputs, and the gates that only it had read then drop out. Most moves gain nothing, but they keep the
//! circuit drifting until one can. So do a few random gates that each move may use. The seed is fixed, so a rule always
//! gets the same circuit.

use super::{AND, AND_NOT, Circuit, FALSE, Gate, OR, Signal, Truth, XOR, truths_of};
use crate::rule::gates::Bits;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use std::ops::Range;

/// The price of a gate, and of one whose result two rows share.
const GATE: u32 = 2;
const SHARED_GATE: u32 = 1;

const RANDOM_GATES: usize = 16;

/// The share of moves that may add a gate.
const UPHILL: f64 = 0.15;

/// What a circuit is for.
pub(super) struct Problem<'a> {
    pub inputs: &'a [Truth],
    /// The cases that can occur.
    pub care: Truth,
    /// The inputs that are the same for two rows, as is then any gate that reads only them.
    pub shared: Range<Signal>,
    pub ternary: bool,
}

/// The cheapest circuit that so many moves come across.
pub(super) fn improve(circuit: Circuit, problem: &Problem<'_>, moves: usize) -> Circuit {
    let mut search = Search {
        problem,
        random: SmallRng::seed_from_u64(1),
        circuit,
        truths: Vec::new(),
        is_shared: Vec::new(),
        prices: Vec::new(),
        divisors: Vec::new(),
    };
    let mut best = (search.survey(), search.circuit.clone());
    for _ in 0..moves {
        if search.circuit.gates.is_empty() {
            break;
        }
        if search.try_a_move() {
            let price = search.survey();
            if price < best.0 {
                best = (price, search.circuit.clone());
            }
        }
    }
    best.1
}

struct Search<'a> {
    problem: &'a Problem<'a>,
    random: SmallRng,
    circuit: Circuit,
    /// These three have an item for each signal.
    truths: Vec<Truth>,
    is_shared: Vec<bool>,
    /// What it would add to the circuit, if the gate that is being moved were to read it.
    prices: Vec<u32>,
    /// The signals that that gate may read.
    divisors: Vec<Signal>,
}

impl Search<'_> {
    /// Takes in a new circuit, and returns its price.
    fn survey(&mut self) -> u32 {
        self.truths = truths_of(&self.circuit, self.problem.inputs);
        self.is_shared.clear();
        self.is_shared.extend((0..self.circuit.first_gate).map(|at| at == FALSE || self.problem.shared.contains(&at)));
        let mut price = 0;
        for gate in &self.circuit.gates {
            price += self.own_price(gate.inputs);
            self.is_shared.push(self.are_shared(gate.inputs));
        }
        price
    }

    fn are_shared(&self, inputs: [Signal; 3]) -> bool {
        inputs.iter().all(|&input| self.is_shared[input])
    }

    fn own_price(&self, inputs: [Signal; 3]) -> u32 {
        if self.are_shared(inputs) { SHARED_GATE } else { GATE }
    }

    /// Of a gate with these inputs, and of all that is there only for its sake.
    fn price(&self, inputs: [Signal; 3]) -> u32 {
        self.own_price(inputs) + inputs.iter().map(|&input| self.prices[input]).sum::<u32>()
    }

    /// Says whether the circuit has changed.
    fn try_a_move(&mut self) -> bool {
        let signals = self.circuit.signals();
        let moved = self.random.random_range(self.circuit.first_gate..signals);
        let care = self.find_divisors(moved);
        let target = self.truths[moved];
        self.find_prices(moved);

        if let Some(&twin) = self.divisors.iter().find(|&&divisor| (self.truths[divisor] ^ target) & care == 0) {
            let readers = self.circuit.gates.iter_mut().flat_map(|gate| &mut gate.inputs);
            readers.chain([&mut self.circuit.output]).filter(|input| **input == moved).for_each(|input| *input = twin);
        } else {
            self.add_random_gates();
            let Some(gate) = self.find_a_gate(moved, care) else {
                self.circuit.gates.truncate(signals - self.circuit.first_gate);
                self.truths.truncate(signals);
                self.is_shared.truncate(signals);
                return false;
            };
            self.circuit.gates[moved - self.circuit.first_gate] = gate;
        }
        self.circuit = self.circuit.tidied();
        true
    }

    /// Lists the signals that do not depend on `moved`, and returns the cases in which that matters.
    fn find_divisors(&mut self, moved: Signal) -> Truth {
        // Flipping it changes every signal that depends on it in some case, or else that could be dropped.
        let mut flipped = self.truths.clone();
        let mut depends = vec![false; flipped.len()];
        flipped[moved] = !flipped[moved];
        depends[moved] = true;
        for (signal, gate) in (self.circuit.first_gate..).zip(&self.circuit.gates) {
            if gate.inputs.iter().any(|&input| depends[input]) {
                depends[signal] = true;
                flipped[signal] = gate.apply(Bits, &flipped);
            }
        }
        self.divisors.clear();
        self.divisors.extend((0..depends.len()).filter(|&signal| !depends[signal]));
        let output = self.circuit.output;
        const EMPTY_SPACE: Truth = 1;
        (flipped[output] ^ self.truths[output]) & self.problem.care | EMPTY_SPACE
    }

    fn find_prices(&mut self, moved: Signal) {
        let first_gate = self.circuit.first_gate;
        let mut is_needed = vec![false; self.circuit.signals()];
        is_needed[self.circuit.output] = true;
        for (index, gate) in self.circuit.gates.iter().enumerate().rev() {
            if is_needed[first_gate + index] && first_gate + index != moved {
                gate.inputs.iter().for_each(|&input| is_needed[input] = true);
            }
        }
        self.prices.clear();
        self.prices.resize(first_gate, 0);
        for (gate, &is_needed) in self.circuit.gates.iter().zip(&is_needed[first_gate..]) {
            self.prices.push(if is_needed { 0 } else { self.price(gate.inputs) });
        }
    }

    fn add_random_gates(&mut self) {
        let known = self.divisors.len();
        if known < 2 {
            return;
        }
        for _ in 0..RANDOM_GATES {
            let [b, c] = [0; 2].map(|_| self.divisors[self.random.random_range(1..known)]);
            let gate = Gate::binary([AND, OR, XOR, AND_NOT, AND_NOT][self.random.random_range(0..5)], b, c);
            self.truths.push(gate.apply(Bits, &self.truths));
            self.prices.push(self.price(gate.inputs));
            self.is_shared.push(self.are_shared(gate.inputs));
            self.divisors.push(self.circuit.push(gate));
        }
    }

    /// The cheapest other gate that could stand for `moved`, unless that is dearer.
    fn find_a_gate(&mut self, moved: Signal, care: Truth) -> Option<Gate> {
        let present = self.circuit.gate(moved)?.inputs;
        let target = self.truths[moved];
        // Trying every three signals would take too long, so one comes from nearby.
        let mut first = FALSE;
        if self.problem.ternary {
            first = *present.choose(&mut self.random)?;
            if let Some(gate) = self.circuit.gate(first).filter(|_| self.random.random()) {
                first = *gate.inputs.choose(&mut self.random)?;
            }
        }
        let sample = Sample::new(target, care, self.truths[first], &mut self.random);
        let confusions: Vec<_> = self.divisors.iter().map(|&signal| sample.confused_by(self.truths[signal])).collect();

        let mut most = self.price(present) + if self.random.random_bool(UPHILL) { GATE } else { 0 };
        let mut best = None;
        let mut ties = 0;
        for (index, &one) in confusions.iter().enumerate() {
            for other in (0..index).filter(|&other| one & confusions[other] == 0) {
                let inputs = [first, self.divisors[index], self.divisors[other]];
                let price = self.price(inputs);
                let is_new = !present.iter().all(|input| inputs.contains(input));
                if price > most || !is_new || (first != FALSE && inputs[1..].contains(&first)) {
                    continue;
                }
                let Some(table) = table_for(inputs.map(|input| self.truths[input]), target, care) else { continue };
                ties = if price < most { 1 } else { ties + 1 };
                most = price;
                if self.random.random_ratio(1, ties) {
                    best = Some(Gate { inputs, table });
                }
            }
        }
        best
    }
}

/// Some pairs of cases that a gate's inputs must tell apart. Most inputs fail on them, which is quick to see.
struct Sample([(u32, Truth); 3]);

impl Sample {
    /// A pair is a case and the one that lies some distance on. Those that `known` tells apart are left out.
    fn new(target: Truth, care: Truth, known: Truth, random: &mut SmallRng) -> Self {
        let mut unused = care;
        let span = Truth::BITS - care.leading_zeros();
        Self(std::array::from_fn(|_| {
            let distance = random.random_range(1..=span.div_ceil(2)) % Truth::BITS;
            let differs = |truth: Truth| truth ^ truth.rotate_right(distance);
            let pairs = unused & care.rotate_right(distance) & differs(target) & !differs(known);
            unused &= !pairs;
            (distance, pairs)
        }))
    }

    /// The pairs in which a signal is the same.
    fn confused_by(&self, truth: Truth) -> Truth {
        self.0.iter().fold(0, |confused, &(distance, pairs)| confused | pairs & !(truth ^ truth.rotate_right(distance)))
    }
}

/// The table that makes `target` of three inputs, if they decide it.
fn table_for([a, b, c]: [Truth; 3], target: Truth, care: Truth) -> Option<u8> {
    let mut table = 0;
    for bit in 0..if a == 0 { 4 } else { 8 } {
        let literal = |truth: Truth, weight: u8| if bit & weight == 0 { !truth } else { truth };
        let cases = care & literal(a, 4) & literal(b, 2) & literal(c, 1);
        if cases & target != 0 {
            (cases & !target == 0).then_some(())?;
            table |= 1 << bit;
        }
    }
    Some(table)
}
