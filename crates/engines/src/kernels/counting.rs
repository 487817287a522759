//! Life-like and Generations rules where there is no machine code, as in a browser.
//!
//! One fixed circuit serves them all: it adds up the nine cells, and the rule is in its masks. That takes more gates
//! than the rule's own circuit, but they stay in registers, so it is several times as fast as interpreting that. Its
//! loops go over plain lanes, for the compiler to vectorise.

use super::walk::RowShape;
use super::{Generation, Line};
use crate::simd::Portable;
use bytemuck::Zeroable;
use std::ops::Range;
use teem_core::rule::gates::{Sum, add_three};
use teem_core::rule::{CompiledRule, decay};

/// The sums of about so many lanes are made at a time, which fit the first-level cache.
const LANES_AT_A_TIME: usize = 1024;

/// Rules of over 17 states are interpreted.
const MOST_PLANES: usize = 5;

pub(super) struct Counting {
    /// The rule as an exclusive or of products of its inputs. Bit 0 of an index stands for the cell, and the others
    /// for those of the total. A mask is full if that product is a term.
    terms: [u64; 20],
    states: u16,
}

impl Counting {
    pub fn of(rule: &CompiledRule, odd: bool) -> Option<Self> {
        let counts = rule.counts(odd).filter(|_| rule.planes <= MOST_PLANES)?;
        let mut terms = std::array::from_fn(|index| {
            let is_alive = index % 2 == 1;
            let neighbours = (index / 2).saturating_sub(index % 2);
            u64::from(counts.lives(is_alive, neighbours as u32)).wrapping_neg()
        });
        // The Moebius transform turns a truth table into those terms.
        for bit in [1, 2, 4, 8, 16] {
            (0..terms.len()).filter(|index| index & bit != 0).for_each(|index| terms[index] ^= terms[index ^ bit]);
        }
        Some(Self { terms, states: rule.states })
    }

    /// `lanes` are those of a word.
    pub fn run(&self, shape: RowShape, lanes: usize, generation: Generation<'_, '_>, scratch: &mut Vec<Line>) {
        let Generation { before, planes, pairs } = generation;
        let pitch = shape.pitch() * lanes;
        let rows_at_a_time = (LANES_AT_A_TIME / pitch).max(4);
        let lines = ((rows_at_a_time + 2) * pitch * size_of::<u64>()).div_ceil(size_of::<Line>());
        scratch.resize(scratch.len().max(2 * lines), Line::zeroed());
        let (ones, twos) = scratch.split_at_mut(lines);
        let [ones, twos] = [ones, twos].map(bytemuck::cast_slice_mut);
        for top in (0..2 * pairs).step_by(rows_at_a_time) {
            let rows = rows_at_a_time.min(2 * pairs - top);
            let cells = &before[top * pitch..(top + rows + 2) * pitch];
            add_up_rows(cells, shape, lanes, ones, twos);
            // Any padding is stepped too, since one long loop is quicker than a short one for each row.
            let own = (top + 1) * pitch..(top + 1 + rows) * pitch;
            self.apply([ones, twos], pitch, &before[own.clone()], &mut planes[0][own.clone()]);
            match planes {
                [_] => {}
                [after, a] => decay_lanes(self.states, before, after, [a], own),
                [after, a, b] => decay_lanes(self.states, before, after, [a, b], own),
                [after, a, b, c] => decay_lanes(self.states, before, after, [a, b, c], own),
                [after, a, b, c, d] => decay_lanes(self.states, before, after, [a, b, c, d], own),
                _ => unreachable!("a rule of more planes is interpreted"),
            }
        }
    }

    /// The `ones` and `twos` of the sums begin a row earlier than the `cells`.
    #[inline(never)]
    fn apply(&self, [ones, twos]: [&[u64]; 2], pitch: usize, cells: &[u64], after: &mut [u64]) {
        // As a copy, they are known not to change, and are spread over the vectors only once.
        let terms = self.terms;
        let length = cells.len();
        let [a1, b1, c1] = [&ones[..length], &ones[pitch..][..length], &ones[2 * pitch..][..length]];
        let [a2, b2, c2] = [&twos[..length], &twos[pitch..][..length], &twos[2 * pitch..][..length]];
        let after = &mut after[..length];
        for lane in 0..length {
            let sums = [Sum([a1[lane], a2[lane]]), Sum([b1[lane], b2[lane]]), Sum([c1[lane], c2[lane]])];
            after[lane] = next(&terms, sums, cells[lane]);
        }
    }
}

// Inlined, this is not vectorised.
#[inline(never)]
fn decay_lanes<const N: usize>(
    states: u16,
    before: &[u64],
    after: &mut [u64],
    dying: [&mut [u64]; N],
    run: Range<usize>,
) {
    let before = &before[run.clone()];
    let after = &mut after[run.clone()];
    let dying = dying.map(|plane| &mut plane[run.clone()]);
    for lane in 0..after.len() {
        let mut bits: [u64; N] = std::array::from_fn(|plane| dying[plane][lane]);
        after[lane] = decay::of_word(Portable, states, before[lane], after[lane], &mut bits);
        (0..N).for_each(|plane| dying[plane][lane] = bits[plane]);
    }
}

#[inline(always)]
fn next(terms: &[u64; 20], [Sum([a1, a2]), Sum([b1, b2]), Sum([c1, c2])]: [Sum<u64>; 3], cells: u64) -> u64 {
    let Sum([ones, carry]) = add_three(Portable, a1, b1, c1);
    let Sum([pairs, quartets]) = add_three(Portable, a2, b2, c2);
    let twos = pairs ^ carry;
    let fours = quartets ^ (pairs & carry);
    let eights = quartets & pairs & carry;
    let by_cell = |first: usize| terms[first] ^ (cells & terms[first + 1]);
    let by_ones = |first: usize| by_cell(first) ^ (ones & by_cell(first + 2));
    let by_twos = |first: usize| by_ones(first) ^ (twos & by_ones(first + 4));
    by_twos(0) ^ (fours & by_twos(8)) ^ (eights & by_ones(16))
}

/// Each cell with the two beside it.
#[inline(never)]
fn add_up_rows(cells: &[u64], shape: RowShape, lanes: usize, ones: &mut [u64], twos: &mut [u64]) {
    let mut add_up = |lane: usize, west: u64, east: u64| {
        Sum([ones[lane], twos[lane]]) = add_three(Portable, west, cells[lane], east);
    };
    if shape == RowShape::Spiral(1) {
        return (0..cells.len()).for_each(|lane| add_up(lane, cells[lane] << 1, cells[lane] >> 1));
    }
    (lanes..cells.len() - lanes).for_each(|lane| add_up(lane, cells[lane - lanes], cells[lane + lanes]));
    if let RowShape::Spiral(words) = shape {
        for first in (0..cells.len()).step_by(words * lanes).flat_map(|start| start..start + lanes) {
            let last = first + (words - 1) * lanes;
            add_up(first, cells[last] << 1, cells[first + lanes]);
            add_up(last, cells[last - lanes], cells[first] >> 1);
        }
    }
}
