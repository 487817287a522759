//! The inner loop: one generation of some rows of a window, in every lane at once.

use crate::simd::Simd;
use std::ops::Range;
use teem_core::rule::Kernel;
use teem_core::rule::circuit::{Circuit, Sum, add_three};
use teem_core::rule::diagram::{BATCH, Diagram, Slots};

/// The fewest rows that it steps.
pub(super) const FEWEST_ROWS: usize = BATCH;

/// Writes the next generation of `rows`, an even number, from `source` to `target`. A row is one word.
pub(super) struct Generation<'a, S: Simd> {
    pub simd: S,
    pub slots: &'a mut Option<Box<Slots<S::Word>>>,
    pub source: &'a [S::Word],
    pub target: &'a mut [S::Word],
    pub rows: Range<usize>,
}

impl<S: Simd> Kernel<S> for Generation<'_, S> {
    type Output = ();

    #[inline(always)]
    fn with_sums<C: Circuit<S>>(self, circuit: C) {
        let Self { simd, source, target, rows, .. } = self;
        let mut middle = source[rows.start];
        let mut above = [sum_row(simd, source[rows.start - 1]), sum_row(simd, middle)];
        let lower_rows = source[rows.start + 1..rows.end + 1].as_chunks::<2>().0;
        for (&[lower, lowest], next) in lower_rows.iter().zip(target[rows].as_chunks_mut::<2>().0) {
            let below = [sum_row(simd, lower), sum_row(simd, lowest)];
            *next = circuit.next_pair(simd, [above[0], above[1], below[0], below[1]], [middle, lower]);
            above = below;
            middle = lowest;
        }
    }

    #[inline(always)]
    fn with_diagram(self, diagram: &Diagram) {
        let Self { simd, slots, source, target, rows } = self;
        let slots = slots.get_or_insert_with(|| Slots::new(simd));
        for start in rows.clone().step_by(BATCH) {
            let start = start.min(rows.end - BATCH);
            let next = diagram.apply::<S, BATCH>(
                simd,
                slots,
                #[inline(always)]
                |row, column| {
                    let mut cells: [_; BATCH] =
                        *source[start + row - 1..].first_chunk().expect("a row follows the last");
                    for cell in &mut cells {
                        *cell = simd.shift_down(simd.shift_up(*cell, usize::from(column == 0)), column / 2);
                    }
                    cells
                },
            );
            target[start..][..BATCH].copy_from_slice(&next);
        }
    }
}

#[inline(always)]
fn sum_row<S: Simd>(simd: S, row: S::Word) -> Sum<S::Word> {
    add_three(simd, simd.shift_up(row, 1), row, simd.shift_down(row, 1))
}
