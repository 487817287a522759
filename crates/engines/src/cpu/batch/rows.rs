//! The ends of a batch's rows, and their hashes.

use crate::simd::{Simd, lanes};
use std::ops::Range;
use teem_core::board::{Edges, Grid, bit_range};

/// Cell `c` of a row is bit `c / words` of word `1 + c % words`. Bits beyond the board hold anything.
#[derive(Clone, Copy)]
pub(super) struct RowShape {
    pub words: usize,
    /// Where the last cell lies.
    last_word: usize,
    last_bit: usize,
    /// 1 if the ends are joined, else 0.
    crossing: u64,
}

impl RowShape {
    pub fn of(grid: Grid) -> Self {
        let last = grid.size.width() as usize - 1;
        let words = last / 64 + 1;
        Self {
            words,
            last_word: 1 + last % words,
            last_bit: last / words,
            crossing: (grid.edges == Edges::Wrap).into(),
        }
    }

    /// The words from one row to the next.
    #[inline(always)]
    pub fn pitch(self) -> usize {
        self.words + 2
    }

    /// Gives every cell its neighbours in the same bit of the words beside it.
    #[inline(always)]
    pub fn close<S: Simd>(self, simd: S, row: &mut [S::Word]) {
        let Self { words, last_word, last_bit, crossing } = self;
        let first = simd.and(row[1], simd.splat(crossing));
        let last = simd.and(simd.shift_down(row[last_word], last_bit), simd.splat(crossing));
        row[0] = simd.or(simd.shift_up(row[words], 1), last);
        row[words + 1] = simd.shift_down(row[1], 1);
        let beyond = &mut row[last_word + 1];
        *beyond = simd.or(simd.and_not(*beyond, simd.splat(1 << last_bit)), simd.shift_up(first, last_bit));
    }

    /// Stirs some rows into `hashes`, one for each column of words, by Marsaglia's xorshift.
    #[inline(always)]
    pub fn hash<S: Simd>(
        self,
        simd: S,
        live: &[S::Word],
        upper: &[&mut [S::Word]],
        rows: Range<usize>,
        hashes: &mut [S::Word],
    ) {
        let [longer, shorter] = [1, 0].map(|more| bit_range(0, (self.last_bit + more) as i64));
        let longer = simd.splat(longer);
        let shorter = simd.splat(shorter);
        for start in rows.map(|row| row * self.pitch() + 1) {
            for plane in std::iter::once(live).chain(upper.iter().map(|plane| &**plane)) {
                for (word, (hash, &cells)) in hashes.iter_mut().zip(&plane[start..]).enumerate() {
                    let stirred =
                        simd.xor(*hash, simd.and(cells, if word < self.last_word { longer } else { shorter }));
                    let stirred = simd.xor(stirred, simd.shift_up(stirred, 7));
                    *hash = simd.xor(stirred, simd.shift_down(stirred, 9));
                }
            }
        }
    }
}

/// One lane's hash from those of its columns. Xorshift is linear, and here would let diagonal neighbours cancel.
#[inline(always)]
pub(super) fn fold_hash<W: bytemuck::Pod>(columns: &[W], lane: usize) -> u32 {
    let stir = |hash: u64, column: &W| {
        let bits = hash ^ lanes(column)[lane];
        (bits ^ bits >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    (columns.iter().fold(0, stir) >> 32) as u32
}
