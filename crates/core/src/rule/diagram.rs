//! Any rule as a binary decision diagram: a short list of selections, each steered by two of the nine cells.
//!
//! A shader is compiled from the list. The CPU interprets it over several words at once, so that
//! reading the list costs little beside the gates. What limits it then is storing the results, which
//! is why a selection spans two levels of the diagram.

use super::Table;
use super::circuit::Gates;
use std::collections::HashMap;

/// Values live in numbered slots. The first two hold false and true, and the others are reused.
#[derive(Clone, Copy, Debug)]
struct Selection {
    /// By the state of the first cell, then of the second.
    choices: [[u8; 2]; 2],
    result: u8,
}

#[derive(Clone, Debug)]
pub struct Diagram {
    /// The selections that each pair of cells steers, with those cells' rows and columns.
    levels: Vec<([[usize; 2]; 2], Vec<Selection>)>,
    result: u8,
}

/// The most words that a diagram works on at once.
pub const BATCH: usize = 8;

/// Room for a diagram's values. No diagram has 256 selections.
pub struct Slots<W>([[W; BATCH]; 256]);

impl<W: Copy> Slots<W> {
    pub fn new(g: impl Gates<Word = W>) -> Box<Self> {
        let mut slots = Box::new(Self([[g.constant(false); BATCH]; 256]));
        slots.0[1] = [g.constant(true); BATCH];
        slots
    }
}

impl Diagram {
    pub fn of(table: Table) -> Self {
        let order = smallest_order(table);
        let diagrams = (0..9).step_by(2).map(|unpaired| Self::in_pairs(table, &order, unpaired));
        let size = |diagram: &Self| diagram.levels.iter().map(|(_, selections)| selections.len()).sum::<usize>();
        diagrams.min_by_key(size).expect("there are five")
    }

    /// Nine cells leave one over, which is paired with itself.
    fn in_pairs(table: Table, order: &[(usize, Vec<Table>)], unpaired: usize) -> Self {
        let mut slots = HashMap::from([(Table::constant(false), 0), (Table::constant(true), 1)]);
        let (mut levels, mut free): (_, Vec<u8>) = (Vec::new(), (2..=u8::MAX).rev().collect());
        for pair in order[..=unpaired].chunks(2).chain(order[unpaired + 1..].chunks(2)) {
            let (first, needed) = &pair[pair.len() - 1];
            let (second, _) = &pair[0];
            let mut selections = Vec::new();
            for function in needed {
                if !slots.contains_key(function) {
                    let choices = function.given(*first).map(|part| part.given(*second).map(|part| slots[&part]));
                    let result = free.pop().expect("no diagram has 254 selections");
                    selections.push(Selection { choices, result });
                    slots.insert(*function, result);
                }
            }
            free.extend(
                slots.extract_if(|function, slot| *slot > 1 && !needed.contains(function)).map(|(_, slot)| slot),
            );
            free.sort_unstable_by(|a, b| b.cmp(a));
            let places = [first, second].map(|bit| [2 - bit / 3, 2 - bit % 3]);
            levels.extend((!selections.is_empty()).then_some((places, selections)));
        }
        Self { levels, result: slots[&table] }
    }

    /// The outcomes for `N` words, whose nine cells `cells` gives by row and column.
    #[inline(always)]
    pub fn apply<G: Gates, const N: usize>(
        &self,
        g: G,
        Slots(slots): &mut Slots<G::Word>,
        cells: impl Fn(usize, usize) -> [G::Word; N],
    ) -> [G::Word; N] {
        for ([first, second], selections) in &self.levels {
            let first = cells(first[0], first[1]);
            let second = cells(second[0], second[1]);
            for &Selection { choices: [[a, b], [c, d]], result } in selections {
                for word in 0..N {
                    let value = |slot: u8| slots[usize::from(slot)][word];
                    let when_clear = g.select(second[word], value(b), value(a));
                    let when_set = g.select(second[word], value(d), value(c));
                    slots[usize::from(result)][word] = g.select(first[word], when_set, when_clear);
                }
            }
        }
        *slots[usize::from(self.result)].first_chunk().expect("N is at most a batch")
    }
}

/// The order of the index's bits that needs the fewest selections, with the functions that must be
/// known after each. It is found exactly, by going through every set of bits that could come last.
fn smallest_order(table: Table) -> Vec<(usize, Vec<Table>)> {
    // For each set: the functions that remain once its bits are known, its selections, and its earliest bit.
    let mut best = vec![(vec![table], 0, 0)];
    for set in 1..=Table::FULL {
        let cost = |bit: usize| {
            let (functions, selections, _) = &best[set ^ 1 << bit];
            selections + functions.iter().filter(|function| function.given(bit)[0] != **function).count()
        };
        let (selections, bit) =
            (0..9).filter(|bit| set >> bit & 1 == 1).map(|bit| (cost(bit), bit)).min().expect("the set has a bit");
        let mut functions: Vec<_> = best[set ^ 1 << bit].0.iter().flat_map(|function| function.given(bit)).collect();
        functions.sort_unstable();
        functions.dedup();
        best.push((functions, selections, bit));
    }
    let mut set = Table::FULL;
    let mut next_level = || {
        let bit = best[set].2;
        set ^= 1 << bit;
        (bit, best[set].0.clone())
    };
    (0..9).map(|_| next_level()).collect()
}
