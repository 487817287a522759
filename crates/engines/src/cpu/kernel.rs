//! The inner loops: one generation of some rows.

use crate::simd::Simd;
use std::ops::Range;
use teem_core::rule::Kernel;
use teem_core::rule::circuit::{Circuit, Sum, add_three};
use teem_core::rule::diagram::{BATCH, Diagram, Slots};

/// Writes the next generation of `rows`, an even number, from `source` to `target`.
pub(super) struct Rows<'a, S: Simd> {
    pub simd: S,
    pub slots: &'a mut Option<Box<Slots<S::Word>>>,
    pub source: &'a [S::Word],
    pub target: &'a mut [S::Word],
    pub words: usize,
    pub rows: Range<usize>,
}

impl<S: Simd> Kernel<S> for Rows<'_, S> {
    type Output = ();

    #[inline(always)]
    fn with_sums<C: Circuit<S>>(self, circuit: C) {
        let Self { simd, source, target, words, rows, .. } = self;
        if C::IS_SMALL {
            step_rows::<S, C, 2>(simd, &circuit, source, target, words, rows);
        } else {
            step_rows::<S, C, 1>(simd, &circuit, source, target, words, rows);
        }
    }

    #[inline(always)]
    fn with_diagram(self, diagram: &Diagram) {
        let Self { simd, slots, source, target, words, rows } = self;
        let slots = slots.get_or_insert_with(|| Slots::new(simd));
        for row in rows {
            let source = &source[(row - 1) * words..][..3 * words];
            let target = &mut target[row * words..][..words];
            if words >= BATCH {
                step_row::<S, BATCH>(simd, diagram, slots, source, target);
            } else {
                step_row::<S, 2>(simd, diagram, slots, source, target);
            }
        }
    }
}

/// Writes the next generation of the middle of three rows, `N` words at a time.
#[inline(always)]
fn step_row<S: Simd, const N: usize>(
    simd: S,
    diagram: &Diagram,
    slots: &mut Slots<S::Word>,
    source: &[S::Word],
    target: &mut [S::Word],
) {
    let words = target.len();
    for start in (0..words).step_by(N) {
        let start = start.min(words - N);
        let next = diagram.apply::<S, N>(
            simd,
            slots,
            #[inline(always)]
            |row, column| {
                // Word by word, because a copy of varying length would be a call, and take half the time.
                let row = &source[row * words..][..words];
                let from = start + column;
                let mut cells = [if from == 0 { simd.shift_up(row[words - 1], 1) } else { row[from - 1] }; N];
                for (cell, &word) in cells[1..].iter_mut().zip(&row[from..][..N - 2]) {
                    *cell = word;
                }
                cells[N - 1] = row.get(from + N - 2).map_or(simd.shift_down(row[0], 1), |&word| word);
                cells
            },
        );
        target[start..][..N].copy_from_slice(&next);
    }
}

/// [`Rows`] for a circuit over sums. `WIDTH` words are walked down together: as many as the registers hold.
#[inline(always)]
fn step_rows<S: Simd, C: Circuit<S>, const WIDTH: usize>(
    simd: S,
    circuit: &C,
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
        walk::<S, C, WIDTH, true, false>(simd, circuit, source, target, words, pairs);
        let mut first = WIDTH;
        while first + WIDTH < words {
            walk::<S, C, WIDTH, false, false>(simd, circuit, source.add(first), target.add(first), words, pairs);
            first += WIDTH;
        }
        walk::<S, C, WIDTH, false, true>(simd, circuit, source.add(first), target.add(first), words, pairs);
    }
}

/// Walks `WIDTH` words down `pairs` pairs of rows, with the sums of the rows above in registers.
/// `FIRST` and `LAST` say whether they are at an end of the row.
///
/// # Safety
/// `source` points at the first word in the row above, and `target` at the first word to write.
/// Both are valid for whole rows of `words`: `2 * pairs` of them, and two more in `source`.
#[inline(always)]
unsafe fn walk<S: Simd, C: Circuit<S>, const WIDTH: usize, const FIRST: bool, const LAST: bool>(
    simd: S,
    circuit: &C,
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
            *above = sum_two_rows::<S, WIDTH, FIRST, LAST>(simd, source, words, index);
        }
        let mut step_pair = std::convert::identity(
            #[inline(always)]
            || {
                let middle = source.add(words);
                source = middle.add(words);
                let mut next = [[simd.splat(0); 2]; WIDTH];
                for (index, above) in above.iter_mut().enumerate() {
                    let below = sum_two_rows::<S, WIDTH, FIRST, LAST>(simd, source, words, index);
                    let cells = [*middle.add(index), *source.add(index)];
                    next[index] = circuit.next_pair(simd, [above[0], above[1], below[0], below[1]], cells);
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
unsafe fn sum_two_rows<S: Simd, const WIDTH: usize, const FIRST: bool, const LAST: bool>(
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
