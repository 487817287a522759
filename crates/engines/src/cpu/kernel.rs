//! The inner loop for Life: one generation of some rows. Other rules get theirs from `kernels`.

use crate::simd::Simd;
use std::ops::Range;
use teem_core::rule::gates::{Sum, add_three};
use teem_core::rule::life;

/// The words that are walked down together: as many as the registers hold.
const WIDTH: usize = 2;

/// Writes the next generation of `rows`, an even number, from `source` to `target`.
#[inline(always)]
pub(super) fn step_life<S: Simd>(
    simd: S,
    source: &[S::Word],
    target: &mut [S::Word],
    words: usize,
    rows: Range<usize>,
) {
    assert!(rows.len().is_multiple_of(2) && words.is_multiple_of(WIDTH) && words >= 2 * WIDTH);
    let source = source[(rows.start - 1) * words..(rows.end + 1) * words].as_ptr();
    let target = target[rows.start * words..rows.end * words].as_mut_ptr();
    let pairs = rows.len() / 2;
    // SAFETY: the slices above hold `rows` and the source's row on either side, and by the assertion
    // every walk, with the words beside it, lies within a row.
    unsafe {
        walk::<S, true, false>(simd, source, target, words, pairs);
        let mut first = WIDTH;
        while first + WIDTH < words {
            walk::<S, false, false>(simd, source.add(first), target.add(first), words, pairs);
            first += WIDTH;
        }
        walk::<S, false, true>(simd, source.add(first), target.add(first), words, pairs);
    }
}

/// Walks `WIDTH` words down `pairs` pairs of rows, with the sums of the rows above in registers.
/// `FIRST` and `LAST` say whether they are at an end of the row.
///
/// # Safety
/// `source` points at the first word in the row above, and `target` at the first word to write.
/// Both are valid for whole rows of `words`: `2 * pairs` of them, and two more in `source`.
#[inline(always)]
unsafe fn walk<S: Simd, const FIRST: bool, const LAST: bool>(
    simd: S,
    mut source: *const S::Word,
    mut target: *mut S::Word,
    words: usize,
    pairs: usize,
) {
    let blank = Sum([simd.splat(0); 2]);
    let mut above = [[blank; 2]; WIDTH];
    // SAFETY: guaranteed by the caller.
    unsafe {
        for (index, above) in above.iter_mut().enumerate() {
            *above = sum_two_rows::<S, FIRST, LAST>(simd, source, words, index);
        }
        let mut step_pair = std::convert::identity(
            #[inline(always)]
            || {
                let middle = source.add(words);
                source = middle.add(words);
                let mut next = [[simd.splat(0); 2]; WIDTH];
                for (index, above) in above.iter_mut().enumerate() {
                    let below = sum_two_rows::<S, FIRST, LAST>(simd, source, words, index);
                    let cells = [*middle.add(index), *source.add(index)];
                    next[index] = life::next_pair(simd, [above[0], above[1], below[0], below[1]], cells);
                    *above = below;
                }
                for (index, [upper, lower]) in next.into_iter().enumerate() {
                    *target.add(index) = upper;
                    *target.add(words + index) = lower;
                }
                target = target.add(2 * words);
            },
        );
        // Two pairs a turn leave the sums in the registers where the next turn wants them.
        for _ in 0..pairs / 2 {
            step_pair();
            step_pair();
        }
        if pairs % 2 == 1 {
            step_pair();
        }
    }
}

/// The sums around word `index` of a walk, in the row at `source` and the next.
///
/// # Safety
/// As for [`walk`].
#[inline(always)]
unsafe fn sum_two_rows<S: Simd, const FIRST: bool, const LAST: bool>(
    simd: S,
    source: *const S::Word,
    words: usize,
    index: usize,
) -> [Sum<S::Word>; 2] {
    let mut sums = [Sum([simd.splat(0); 2]); 2];
    for (row, sum) in sums.iter_mut().enumerate() {
        // SAFETY: guaranteed by the caller.
        unsafe {
            let centre = source.add(row * words + index);
            let west = if FIRST && index == 0 { simd.shift_up(*centre.add(words - 1), 1) } else { *centre.sub(1) };
            let at_end = LAST && index == WIDTH - 1;
            let east = if at_end { simd.shift_down(*centre.sub(words - 1), 1) } else { *centre.add(1) };
            // Two words side by side put their common pair last, to share its gates.
            let [outer, left, right] =
                if index.is_multiple_of(2) { [west, *centre, east] } else { [east, west, *centre] };
            *sum = add_three(simd, outer, left, right);
        }
    }
    sums
}
