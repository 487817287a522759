//! One generation of Life in some of a batch's rows. Their extra words mean that no word is a special case.

use crate::simd::Simd;
use teem_core::rule::gates::{Sum, add_three};
use teem_core::rule::life;

/// Writes the next generation of an even number of rows. `source` has one more on either side.
#[inline(always)]
pub(super) fn step_life<S: Simd>(simd: S, source: &[S::Word], target: &mut [S::Word], pitch: usize) {
    let words = pitch - 2;
    for pair in 0..words / 2 {
        walk::<S, 2>(simd, source, target, pitch, 2 * pair);
    }
    if words % 2 == 1 {
        walk::<S, 1>(simd, source, target, pitch, words - 1);
    }
}

/// Walks `WIDTH` words down the rows, with the sums of the rows above in registers. `west` is the word before them.
#[inline(always)]
fn walk<S: Simd, const WIDTH: usize>(simd: S, source: &[S::Word], target: &mut [S::Word], pitch: usize, west: usize) {
    assert!(west + WIDTH + 2 <= pitch && source.len() == target.len() + 2 * pitch);
    let pairs = target.len() / (2 * pitch);
    // SAFETY: by the assertion, the words and those beside them lie within a row, and `source` has two more
    // rows than the `2 * pairs` that are written.
    unsafe {
        let source = source.as_ptr().add(west + 1);
        let target = target.as_mut_ptr().add(west + 1);
        let sum = std::convert::identity(
            #[inline(always)]
            |row: usize, word: usize| {
                let centre = source.add(row * pitch + word);
                let [west, centre, east] = [*centre.sub(1), *centre, *centre.add(1)];
                // Two words side by side put their common pair last, to share its gates.
                if word == 0 { add_three(simd, west, centre, east) } else { add_three(simd, east, west, centre) }
            },
        );
        let mut above = [[Sum([simd.splat(0); 2]); 2]; WIDTH];
        for (word, above) in above.iter_mut().enumerate() {
            *above = [sum(0, word), sum(1, word)];
        }
        for pair in 0..pairs {
            let row = 2 * pair;
            let mut next = [[simd.splat(0); 2]; WIDTH];
            for (word, above) in above.iter_mut().enumerate() {
                let below = [sum(row + 2, word), sum(row + 3, word)];
                let cells = [*source.add((row + 1) * pitch + word), *source.add((row + 2) * pitch + word)];
                next[word] = life::next_pair(simd, [above[0], above[1], below[0], below[1]], cells);
                *above = below;
            }
            for (word, &[upper, lower]) in next.iter().enumerate() {
                *target.add(row * pitch + word) = upper;
                *target.add((row + 1) * pitch + word) = lower;
            }
        }
    }
}
