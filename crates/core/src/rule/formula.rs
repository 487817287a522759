//! The shortest formula for each function of three inputs.
//!
//! WGSL cannot name a three-input gate, so a compiler has to find it in a formula. NVIDIA's finds those in the shortest
//! formulas. Given a tree of selections for each, it makes twice as many instructions of Life.

use super::gates::INPUT_TABLES;
use std::sync::LazyLock;

/// The last operation of a formula. Its operands are functions with shorter formulas, named by their tables.
#[derive(Clone, Copy)]
pub(super) enum Formula {
    Input(usize),
    Not(u8),
    And(u8, u8),
    Or(u8, u8),
    Xor(u8, u8),
}

impl Formula {
    pub fn of(table: u8) -> Self {
        static SHORTEST: LazyLock<[Option<Formula>; 256]> = LazyLock::new(search);
        SHORTEST[usize::from(table)].expect("the search finds every function")
    }

    fn table(self) -> u8 {
        match self {
            Self::Input(index) => INPUT_TABLES[index],
            Self::Not(a) => !a,
            Self::And(a, b) => a & b,
            Self::Or(a, b) => a | b,
            Self::Xor(a, b) => a ^ b,
        }
    }
}

fn search() -> [Option<Formula>; 256] {
    let mut shortest = [None; 256];
    // The functions that take no operation, then those that take one, and so on.
    let mut by_length: Vec<Vec<u8>> = Vec::new();
    // Ties go to the last inputs, which is where circuits put those that two gates share.
    let mut candidates = vec![Formula::Input(2), Formula::Input(1), Formula::Input(0)];
    while shortest.iter().any(Option::is_none) {
        let mut found = Vec::new();
        for formula in candidates {
            let known = &mut shortest[usize::from(formula.table())];
            if known.is_none() {
                *known = Some(formula);
                found.push(formula.table());
            }
        }
        candidates = found.iter().map(|&a| Formula::Not(a)).collect();
        by_length.push(found);
        for (lefts, rights) in by_length.iter().zip(by_length.iter().rev()) {
            for &a in lefts {
                candidates
                    .extend(rights.iter().flat_map(|&b| [Formula::And(a, b), Formula::Or(a, b), Formula::Xor(a, b)]));
            }
        }
    }
    shortest
}

#[test]
fn every_function_has_a_formula_and_lifes_are_short() {
    fn length(table: u8) -> u32 {
        match Formula::of(table) {
            Formula::Input(_) => 0,
            Formula::Not(a) => 1 + length(a),
            Formula::And(a, b) | Formula::Or(a, b) | Formula::Xor(a, b) => 1 + length(a) + length(b),
        }
    }
    assert!((0..=255).all(|table| Formula::of(table).table() == table));
    assert_eq!([0x96, 0xc8, 0x42, 0xb8, 0xe8, 0x8e, 0x16].map(length), [2, 2, 3, 3, 4, 4, 4]);
}
