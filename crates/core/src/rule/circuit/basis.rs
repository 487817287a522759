//! The features of a neighbourhood that a rule's circuit starts from. Each kind of rule has its own.

use super::construct::{Cases, construct};
use super::improve::{Problem, improve};
use super::{AND, AND_NOT, Builder, Circuit, Effort, FALSE, Gate, Signal, Truth, XOR, truths_of};
use crate::rule::gates::{Gates, Sum, add_three};
use crate::rule::{Counts, Neighbourhood, Table};

/// What a circuit reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::rule) enum Inputs {
    /// The ones and twos of three rows' sums, and the cell. The last two rows are the same for the cell below or
    /// above, and may come in either order.
    Sums(Counts),
    /// The nine cells, in reading order.
    Cells,
}

/// A thorough search makes so many moves, which take under 10 ms.
const MOVES_OVER_SUMS: usize = 1800;
const MOVES_OVER_FEATURES: usize = 1200;
const MOVES_IN_A_PART: usize = 150;

const SUM_INPUTS: usize = 7;
const CELL_INPUTS: usize = 9;

impl Inputs {
    pub fn of(table: &Table) -> Self {
        table.counts(Neighbourhood::Moore).map_or(Self::Cells, Self::Sums)
    }
}

impl Circuit {
    /// `table` must leave empty space empty. With `ternary`, gates have up to three inputs.
    pub fn of(table: &Table, ternary: bool, effort: Effort) -> Self {
        let moves = |thorough: usize| if effort == Effort::Thorough { thorough } else { 0 };
        let circuit = match Inputs::of(table) {
            Inputs::Sums(counts) => over_sums(counts, ternary, moves(MOVES_OVER_SUMS)),
            Inputs::Cells => {
                let by_features = |basis: Basis| basis.solve(table, ternary, moves(MOVES_OVER_FEATURES));
                let known = by_features(Basis::hexagonal_count()).or_else(|| by_features(Basis::isotropic()));
                known.unwrap_or_else(|| by_parts(table, ternary, moves(MOVES_IN_A_PART)))
            }
        };
        if ternary { circuit.fused() } else { circuit }
    }
}

/// The truth tables of seven inputs that take every value, the last changing fastest.
fn seven_inputs() -> [Truth; 7] {
    std::array::from_fn(|input| !(Truth::MAX / ((1 << (64 >> input)) + 1)))
}

/// The cases in which something holds.
fn truth(holds: impl Fn(usize) -> bool) -> Truth {
    (0..Truth::BITS as usize).fold(0, |truth, case| truth | Truth::from(holds(case)) << case)
}

/// A circuit for some cases, which may use the gates of `seed`.
fn solve(seed: Circuit, inputs: &[Truth], cases: Cases, ternary: bool, moves: usize) -> Circuit {
    let problem = Problem { inputs, care: cases.on | cases.off, shared: 0..0, ternary };
    shrink(construct(seed, inputs, cases), problem, moves)
}

/// Two-input gates drift more freely, so they go first in any case.
fn shrink(circuit: Circuit, problem: Problem<'_>, moves: usize) -> Circuit {
    if !problem.ternary {
        return improve(circuit, &problem, moves);
    }
    let binary = Problem { ternary: false, shared: problem.shared.clone(), ..problem };
    improve(improve(circuit, &binary, moves / 4).fused(), &problem, moves - moves / 4)
}

/// It adds up the nine cells and looks the total up, and then the search blurs the two.
fn over_sums(counts: Counts, ternary: bool, moves: usize) -> Circuit {
    // A case is the total with the cell below it. A dead cell cannot make 9, nor a live one 0.
    let lives = |case: usize| counts.lives(case % 2 == 1, (case / 2 - case % 2) as u32);
    let possible = truth(|case| case != 1 && case != 18 && case < 20);
    let on = truth(|case| possible >> case & 1 == 1 && lives(case));
    let cases = Cases { on, off: possible & !on };
    let lookup = solve(Circuit::with_inputs(5), &seven_inputs()[2..], cases, false, moves / 4);

    let g = &Builder(Circuit::with_inputs(SUM_INPUTS).into());
    let [a1, a2, b1, b2, c1, c2, cell] = std::array::from_fn(|input| 1 + input);
    let middle_ones = g.xor(b1, c1);
    let Sum([middle_twos, middle_fours]) = add_three(g, g.and(b1, c1), b2, c2);
    let ones = g.xor(a1, middle_ones);
    let Sum([twos, carry]) = add_three(g, g.and(a1, middle_ones), a2, middle_twos);
    let total = [g.and(carry, middle_fours), g.xor(carry, middle_fours), twos, ones, cell];
    let mut circuit = g.0.replace(Circuit::with_inputs(0));
    circuit.output = circuit.append(&lookup, &total);

    let inputs = seven_inputs();
    let [_, _, b1, b2, c1, c2, cell] = inputs;
    // The cell is in one of the middle rows.
    let care = cell & (b1 | b2 | c1 | c2) | !cell & !(b1 & b2 & c1 & c2);
    shrink(circuit.tidied(), Problem { inputs: &inputs, care, shared: 3..7, ternary }, moves)
}

/// Any table, as a polynomial in two of its cells whose four coefficients are functions of the other seven.
/// The two are those that a hexagonal rule does not see.
fn by_parts(table: &Table, ternary: bool, moves: usize) -> Circuit {
    const NORTH_EAST: usize = 0b001_000_000;
    const SOUTH_WEST: usize = 0b000_000_100;
    let [north_west, north, north_east, west, centre, east, south_west, south, south_east] =
        std::array::from_fn(|input| 1 + input);
    let others = [north_west, north, west, centre, east, south, south_east];
    let spread = |case: usize| (case & 0b1100000) << 2 | (case & 0b0011100) << 1 | case & 0b0000011;
    let [neither, first, second, both] =
        [0, NORTH_EAST, SOUTH_WEST, NORTH_EAST | SOUTH_WEST].map(|two| truth(|case| table.get(spread(case) | two)));

    let mut circuit = Circuit::with_inputs(CELL_INPUTS);
    let product = circuit.push(Gate::binary(AND, north_east, south_west));
    let coefficient = |circuit: &mut Circuit, on: Truth| {
        let part = solve(Circuit::with_inputs(7), &seven_inputs(), Cases { on, off: !on }, ternary, moves);
        circuit.append(&part, &others)
    };
    circuit.output = coefficient(&mut circuit, neither);
    let terms =
        [(north_east, first ^ neither), (south_west, second ^ neither), (product, both ^ first ^ second ^ neither)];
    for (factor, on) in terms.into_iter().filter(|&(_, on)| on != 0) {
        // One that is true in empty space is made as its inverse.
        let (table, on) = if on & 1 == 1 { (AND_NOT, !on) } else { (AND, on) };
        let signal = coefficient(&mut circuit, on);
        let term = circuit.push(Gate::binary(table, factor, signal));
        circuit.output = circuit.push(Gate::binary(XOR, circuit.output, term));
    }
    circuit.tidied()
}

/// Features of the nine cells that are enough for some family of rules, and have at most 128 values between them.
struct Basis {
    circuit: Circuit,
    features: Vec<Signal>,
    /// So many of the last features are dear, and are left out if the rule allows.
    optional: usize,
    /// Gates on the features that many rules have a use for.
    seed: Circuit,
}

impl Basis {
    fn hexagonal_count() -> Self {
        let g = &Builder(Circuit::with_inputs(CELL_INPUTS).into());
        let [north_west, north, _, west, centre, east, _, south, south_east] = std::array::from_fn(|input| 1 + input);
        let Sum([upper_ones, upper_twos]) = add_three(g, west, north_west, north);
        let Sum([lower_ones, lower_twos]) = add_three(g, east, south, south_east);
        let Sum([twos, fours]) = add_three(g, g.and(upper_ones, lower_ones), upper_twos, lower_twos);
        let features = vec![centre, g.xor(upper_ones, lower_ones), twos, fours];
        Self { circuit: g.0.borrow().clone(), optional: 0, seed: Circuit::with_inputs(features.len()), features }
    }

    /// None of these changes when the block is turned or reflected, and together they tell all Hensel's letters apart.
    fn isotropic() -> Self {
        let g = &Builder(Circuit::with_inputs(CELL_INPUTS).into());
        let [nw, n, ne, w, centre, e, sw, s, se] = std::array::from_fn(|input| 1 + input);
        // Of two opposite pairs: an odd count, one of each pair, just one whole pair, and all four.
        let ring = |[a, opposite_a, b, opposite_b]: [Signal; 4]| {
            let halves = [g.xor(a, opposite_a), g.xor(b, opposite_b)];
            let wholes = [g.and(a, opposite_a), g.and(b, opposite_b)];
            [halves, wholes].map(|[one, other]| [g.xor(one, other), g.and(one, other)]).concat()
        };
        let mut features = [vec![centre], ring([n, s, w, e]), ring([nw, se, ne, sw])].concat();

        // The parities of: corners with both their edges, corners and edges that touch, and edges with both their corners.
        let [upper_west, upper_east, lower_west, lower_east] = [g.and(w, nw), g.and(e, ne), g.and(w, sw), g.and(e, se)];
        let upper = g.xor(upper_west, upper_east);
        let lower = g.xor(lower_west, lower_east);
        let with_north_or_south = |upper, lower| g.xor(g.and(n, upper), g.and(s, lower));
        let whole_sides = g.xor(g.and(upper_west, sw), g.and(upper_east, se));
        features.extend([
            with_north_or_south(upper, lower),
            g.xor(g.xor(upper, lower), with_north_or_south(g.xor(nw, ne), g.xor(sw, se))),
            g.xor(whole_sides, with_north_or_south(g.and(nw, ne), g.and(sw, se))),
        ]);
        Self { circuit: g.0.borrow().clone(), optional: 3, seed: Self::counting_gates(features.len()), features }
    }

    /// The number of live neighbours, from the isotropic features. Most such rules are close to a Life-like one.
    fn counting_gates(features: usize) -> Circuit {
        let g = &Builder(Circuit::with_inputs(features).into());
        let [_centre, edges_odd, edges_bent, edges_opposite, edges_all, odd, bent, opposite, all] =
            std::array::from_fn(|input| 1 + input);
        g.xor(edges_odd, odd);
        let Sum([_, carry]) =
            add_three(g, g.and(edges_odd, odd), g.or(edges_bent, edges_opposite), g.or(bent, opposite));
        g.or(carry, g.xor(edges_all, all));
        g.0.borrow().clone()
    }

    /// `None` if the features do not decide the table.
    fn solve(mut self, table: &Table, ternary: bool, moves: usize) -> Option<Circuit> {
        let values = self.values();
        let mut kept = (1 << self.features.len()) - 1;
        let mut examples = examples_of(table, &values, kept)?;
        for feature in (0..self.features.len()).rev().take(self.optional) {
            if let Some(fewer) = examples_of(table, &values, kept ^ 1 << feature) {
                examples = fewer;
                kept ^= 1 << feature;
                self.features[feature] = FALSE;
            }
        }
        let where_it =
            |holds: &dyn Fn(usize) -> bool| truth(|case| examples.get(case).is_some_and(|&cells| holds(cells)));
        let inputs =
            (0..self.features.len()).map(|feature| where_it(&|cells| (values[cells] & kept) >> feature & 1 == 1));
        let cases = Cases { on: where_it(&|cells| table.get(cells)), off: where_it(&|cells| !table.get(cells)) };
        let rest = solve(self.seed, &inputs.collect::<Vec<_>>(), cases, ternary, moves);
        self.circuit.output = self.circuit.append(&rest, &self.features);
        Some(self.circuit.tidied())
    }

    /// For each neighbourhood, a bit for each feature.
    fn values(&self) -> Vec<usize> {
        let mut values = Vec::new();
        for first_two in 0..4 {
            let constants = [2, 1].map(|bit| if first_two & bit == 0 { 0 } else { Truth::MAX });
            let truths = truths_of(&self.circuit, &[&constants[..], &seven_inputs()].concat());
            let bit = |feature: Signal, case: u32| (truths[feature] >> case & 1) as usize;
            let value = |case| self.features.iter().rev().fold(0, |value, &feature| 2 * value + bit(feature, case));
            values.extend((0..Truth::BITS).map(value));
        }
        values
    }
}

/// A neighbourhood for each value that the `kept` features take, unless two with the same value have different fates.
fn examples_of(table: &Table, values: &[usize], kept: usize) -> Option<Vec<usize>> {
    let mut fates = vec![None; kept + 1];
    let mut examples = Vec::new();
    for (cells, value) in values.iter().enumerate() {
        match fates[value & kept].replace(table.get(cells)) {
            None => examples.push(cells),
            Some(fate) => (fate == table.get(cells)).then_some(())?,
        }
    }
    Some(examples)
}
