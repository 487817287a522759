//! Circuits against their tables, on all 512 neighbourhoods.

use super::*;
use crate::rule::gates::add_three;
use crate::rule::{CompiledRule, Counts, Neighbourhood, RowPair, Rule, Table};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use std::sync::LazyLock;

/// The row of a pair that lies beyond the neighbourhood.
const BLANK: [Truth; 3] = [0; 3];

/// For each quarter of the neighbourhoods, the truth tables of the nine cells.
static CELLS: LazyLock<[[Truth; 9]; 4]> = LazyLock::new(|| {
    let cell = |quarter: usize, cell: usize| {
        (0..128).map(|case| (((128 * quarter + case) >> (8 - cell) & 1) as Truth) << case).sum()
    };
    std::array::from_fn(|quarter| std::array::from_fn(|index| cell(quarter, index)))
});

fn table_of(outcomes: impl Fn(&[Truth; 9]) -> Truth) -> Table {
    let quarters = CELLS.each_ref().map(outcomes);
    Table::from_fn(|cells| quarters[cells / 128] >> (cells % 128) & 1 == 1)
}

fn sum([west, centre, east]: [Truth; 3]) -> [Truth; 2] {
    add_three(Bits, west, centre, east).0
}

/// It returns the number of gates.
fn check(table: &Table, ternary: bool, effort: Effort) -> usize {
    let circuit = Circuit::of(table, ternary, effort);
    assert!(circuit.gates.iter().all(|gate| gate.table & 1 == 0 && (ternary || gate.inputs[0] == FALSE)), "{table:?}");
    if Inputs::of(table) == Inputs::Cells {
        assert_eq!(table_of(|cells| circuit.apply(Bits, cells)), *table);
        return circuit.gates.len();
    }
    // The cell is in the upper row of a pair, and then in the lower.
    for order in [[0, 1, 2], [2, 0, 1]] {
        let outcomes = |cells: &[Truth; 9]| {
            let [[a1, a2], [b1, b2], [c1, c2]] = order.map(|row| sum(cells.as_chunks().0[row]));
            circuit.apply(Bits, &[a1, a2, b1, b2, c1, c2, cells[4]])
        };
        assert_eq!(table_of(outcomes), *table);
    }
    circuit.gates.len()
}

/// With B0, a rule is stepped as one or two of these. So they stand for all 2^18.
fn life_like(number: u32) -> Table {
    Table::of_counts(Counts { birth: (number >> 9 << 1) as u16, survival: (number % 512) as u16 }, Neighbourhood::Moore)
}

const LIFE_LIKE: u32 = 1 << 17;

fn random_map(random: &mut StdRng) -> Table {
    let density = random.random_range(0.02..0.98);
    let fates: Vec<_> = (0..512).map(|cells| cells != 0 && random.random_bool(density)).collect();
    Table::from_fn(|cells| fates[cells])
}

fn random_isotropic(random: &mut StdRng) -> Table {
    let moved = |cells: usize, from: [usize; 9]| (0..9).map(|bit| (cells >> from[bit] & 1) << bit).sum::<usize>();
    let turns =
        |cells| std::iter::successors(Some(cells), |&cells| Some(moved(cells, [6, 3, 0, 7, 4, 1, 8, 5, 2]))).take(4);
    let table = random_map(random);
    Table::from_fn(|cells| {
        table.get(turns(cells).chain(turns(moved(cells, [2, 1, 0, 5, 4, 3, 8, 7, 6]))).min().unwrap())
    })
}

#[test]
fn every_life_like_rule_gets_a_right_circuit() {
    for number in 0..LIFE_LIKE {
        for ternary in [false, true] {
            check(&life_like(number), ternary, Effort::Quick);
        }
    }
}

#[test]
#[ignore = "it takes half an hour, and the next test has a sample"]
fn every_life_like_rule_gets_a_right_circuit_from_a_thorough_search() {
    for number in 0..LIFE_LIKE {
        for ternary in [false, true] {
            check(&life_like(number), ternary, Effort::Thorough);
        }
    }
}

#[test]
fn a_thorough_search_keeps_circuits_right_and_makes_them_smaller() {
    let mut random = StdRng::seed_from_u64(1);
    let any_life_like = |random: &mut StdRng| life_like(random.random_range(0..LIFE_LIKE));
    for (make, count) in [(any_life_like as fn(&mut StdRng) -> Table, 100), (random_isotropic, 30), (random_map, 10)] {
        let tables: Vec<_> = (0..count).map(|_| make(&mut random)).collect();
        for ternary in [false, true] {
            let gates = |effort| tables.iter().map(|table| check(table, ternary, effort)).sum::<usize>();
            assert!(gates(Effort::Thorough) < gates(Effort::Quick));
        }
    }
}

#[test]
fn random_isotropic_and_map_rules_get_right_circuits() {
    let mut random = StdRng::seed_from_u64(2);
    for index in 0..2000 {
        // Without its own features, an isotropic rule would take as many gates as any other.
        assert!(check(&random_isotropic(&mut random), index % 2 == 0, Effort::Quick) < 140);
        check(&random_map(&mut random), index % 2 == 0, Effort::Quick);
    }
}

#[test]
fn well_known_rules_have_small_circuits() {
    let rules = [("B36/S23", 20), ("B2/S34H", 25), ("B3/S2-i34q", 46), ("B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e", 85)];
    for (rule, most_gates) in rules {
        let rule: Rule = rule.parse().unwrap();
        let block = rule.block().unwrap();
        let gates = check(&block.table, false, Effort::Thorough);
        assert!(gates <= most_gates, "{rule} takes {gates}");
    }
}

/// [`Bits`], as if on another machine.
#[derive(Clone, Copy)]
struct Machine {
    ternary: bool,
    and_not: bool,
}

impl Gates for Machine {
    type Word = Truth;

    fn constant(self, value: bool) -> Truth {
        Bits.constant(value)
    }
    fn and(self, a: Truth, b: Truth) -> Truth {
        a & b
    }
    fn or(self, a: Truth, b: Truth) -> Truth {
        a | b
    }
    fn xor(self, a: Truth, b: Truth) -> Truth {
        a ^ b
    }
    fn and_not(self, a: Truth, b: Truth) -> Truth {
        a & !b
    }
    fn has_ternary(self) -> bool {
        self.ternary
    }
    fn has_and_not(self) -> bool {
        self.and_not
    }
}

#[test]
fn lifes_own_circuits_are_right_for_both_rows() {
    let life = CompiledRule::of(&Rule::LIFE);
    for (ternary, and_not) in [(false, false), (false, true), (true, true)] {
        let g = Machine { ternary, and_not };
        for row in 0..2 {
            let outcomes = |nine: &[Truth; 9]| {
                let mut cells = [BLANK; 4];
                cells[row..row + 3].copy_from_slice(nine.as_chunks().0);
                let sums = cells.map(|[west, centre, east]| add_three(g, west, centre, east));
                let pair = RowPair { live: [cells[1][1], cells[2][1]], sums, cells };
                life.step_pair(g, false, Effort::Quick, pair, [&mut [], &mut []])[row]
            };
            assert_eq!(table_of(outcomes), Table::of_counts(Counts::LIFE, Neighbourhood::Moore));
        }
    }
}
