//! One generation of a small patch of cells, whose rows are 128 cells long.

use crate::kernels::{Kernel, RowShape};
use crate::simd::SimdLevel;
use std::ops::Range;
use std::sync::Arc;
use teem_core::rule::gates::{Gates, add_three};
use teem_core::rule::{CompiledRule, MOST_PLANES, life};

pub(super) const SIDE: usize = u128::BITS as usize;

/// The left half and the right half. Unlike a `u128`, the compiler keeps such a pair in one vector register.
pub(super) type Row = [u64; 2];

#[derive(Clone, Copy)]
pub(super) struct Wide;

impl Gates for Wide {
    type Word = Row;

    fn constant(self, value: bool) -> Row {
        [if value { u64::MAX } else { 0 }; 2]
    }
    fn and(self, a: Row, b: Row) -> Row {
        [a[0] & b[0], a[1] & b[1]]
    }
    fn or(self, a: Row, b: Row) -> Row {
        [a[0] | b[0], a[1] | b[1]]
    }
    fn xor(self, a: Row, b: Row) -> Row {
        [a[0] ^ b[0], a[1] ^ b[1]]
    }
    fn and_not(self, a: Row, b: Row) -> Row {
        [a[0] & !b[0], a[1] & !b[1]]
    }
}

/// A kernel gets three words for each row: its western neighbours, its cells and its eastern neighbours.
const SHAPE: RowShape = RowShape::Padded(1);

pub(super) struct Stepper {
    kernel: Arc<Kernel>,
    lanes: usize,
    /// The rows as the kernel takes them: the live cells before and after, and then the upper planes.
    buffers: Vec<Vec<u64>>,
}

impl Stepper {
    pub fn new(rule: &CompiledRule) -> Self {
        let level = SimdLevel::best();
        let buffer = vec![0; SIDE * SHAPE.pitch() * level.lanes()];
        Self { kernel: Kernel::of(rule, level, SHAPE), lanes: level.lanes(), buffers: vec![buffer; 1 + rule.planes] }
    }

    /// Steps some `rows` in place, and perhaps one more, to have pairs. Those round them must be empty.
    pub fn step(&mut self, odd: bool, live: &mut [Row; SIDE], upper: &mut [[Row; SIDE]], rows: Range<usize>) {
        if self.kernel.rule.is_life() {
            return step_life(live, rows);
        }
        let rows = rows.start..rows.start + rows.len().next_multiple_of(2);
        if self.lanes > 1 {
            return self.step_halves::<2>(odd, 0, None, live, upper, rows);
        }
        let before = *live;
        for half in 0..2 {
            self.step_halves::<1>(odd, half, Some(&before), live, upper, rows.clone());
        }
    }

    /// Steps `N` halves of each row from the `first` on, one in each lane. `before` is `live` as it was, if that differs.
    fn step_halves<const N: usize>(
        &mut self,
        odd: bool,
        first: usize,
        before: Option<&[Row; SIDE]>,
        live: &mut [Row; SIDE],
        upper: &mut [[Row; SIDE]],
        rows: Range<usize>,
    ) {
        let lanes = self.lanes;
        let place = |row: usize, word: usize| (row * SHAPE.pitch() + word) * lanes;
        let put = |buffer: &mut [u64], at: usize, row: &Row| buffer[at..][..N].copy_from_slice(&row[first..][..N]);
        let take = |buffer: &[u64], at: usize, row: &mut Row| row[first..][..N].copy_from_slice(&buffer[at..][..N]);
        let mut buffers: [&mut [u64]; 1 + MOST_PLANES] = Default::default();
        buffers.iter_mut().zip(&mut self.buffers).for_each(|(slice, buffer)| *slice = buffer);
        let ([source, target], dying) = buffers[..2 + upper.len()].split_first_chunk_mut().expect("there are two");

        for row in rows.start - 1..rows.end + 1 {
            for (word, cells) in with_neighbours(before.unwrap_or(live)[row]).iter().enumerate() {
                put(source, place(row, word), cells);
            }
        }
        for (buffer, plane) in dying.iter_mut().zip(&*upper) {
            rows.clone().for_each(|row| put(buffer, place(row, 1), &plane[row]));
        }
        self.kernel.step(odd, source, target, dying, rows.clone());
        for (buffer, plane) in [(target, live)].into_iter().chain(dying.iter_mut().zip(upper)) {
            rows.clone().for_each(|row| take(buffer, place(row, 1), &mut plane[row]));
        }
    }
}

fn with_neighbours(row @ [left, right]: Row) -> [Row; 3] {
    let west = Wide.or(row.map(|half| half << 1), [0, left].map(|half| half >> 63));
    let east = Wide.or(row.map(|half| half >> 1), [right, 0].map(|half| half << 63));
    [west, row, east]
}

fn step_life(live: &mut [Row; SIDE], rows: Range<usize>) {
    let sum = |row: Row| {
        let [west, centre, east] = with_neighbours(row);
        add_three(Wide, west, centre, east)
    };
    let mut above = [sum([0; 2]), sum(live[rows.start])];
    for top in rows.step_by(2) {
        let below = [sum(live[top + 1]), sum(live[top + 2])];
        let next = life::next_pair(Wide, [above[0], above[1], below[0], below[1]], [live[top], live[top + 1]]);
        live[top..top + 2].copy_from_slice(&next);
        above = below;
    }
}
