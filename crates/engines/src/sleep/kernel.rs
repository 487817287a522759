//! The inner loop for Life: one generation of some rows of a window, in every lane at once.

use crate::simd::Simd;
use std::ops::Range;
use teem_core::rule::life;

/// Writes the next generation of `rows`, an even number, from `source` to `target`. A row is one word.
#[inline(always)]
pub(crate) fn step_life<S: Simd>(simd: S, source: &[S::Word], target: &mut [S::Word], rows: Range<usize>) {
    let mut middle = source[rows.start];
    let mut above = [simd.sum_row(source[rows.start - 1]), simd.sum_row(middle)];
    let lower_rows = source[rows.start + 1..rows.end + 1].as_chunks::<2>().0;
    for (&[lower, lowest], next) in lower_rows.iter().zip(target[rows].as_chunks_mut::<2>().0) {
        let below = [simd.sum_row(lower), simd.sum_row(lowest)];
        *next = life::next_pair(simd, [above[0], above[1], below[0], below[1]], [middle, lower]);
        above = below;
        middle = lowest;
    }
}
