//! A rectangle of cells, packed a bit each.

use super::Rect;

/// Words are aligned to the plane, not to the rectangle: bit `b` of word `w` is always column
/// `64 w + b`. Engines, soups and digests share that alignment, so words pass between them unshifted.
/// Bits outside the rectangle are zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    rect: Rect,
    stride: usize,
    words: Vec<u64>,
}

impl Bitmap {
    pub fn new(rect: Rect) -> Self {
        let stride = rect.blocks(6, 0).width() as usize;
        Self { rect, stride, words: vec![0; stride * rect.height() as usize] }
    }

    /// An empty bitmap for each plane.
    pub fn planes(rect: Rect, planes: usize) -> Vec<Self> {
        (0..planes).map(|_| Self::new(rect)).collect()
    }

    pub fn rect(&self) -> Rect {
        self.rect
    }

    /// `dx` is a multiple of 64.
    pub fn moved(self, dx: i64, dy: i64) -> Self {
        Self { rect: self.rect.moved(dx, dy), ..self }
    }

    /// The cells that lie within `rect`.
    pub fn cropped(&self, rect: Rect) -> Self {
        let mut part = Self::new(rect);
        self.live_words().for_each(|(x, y, bits)| part.add_word(x, y, bits));
        part
    }

    /// Replaces the rows that it shares with a bitmap of the same columns.
    pub fn copy_rows_of(&mut self, other: &Self) {
        for y in self.rect.intersection(other.rect).unwrap_or_default().rows() {
            self.row_mut(y).copy_from_slice(other.row(y));
        }
    }

    /// The column of the first bit of each row.
    pub fn origin(&self) -> i64 {
        self.rect.left & !63
    }

    #[inline]
    pub fn row(&self, y: i64) -> &[u64] {
        &self.words[(y - self.rect.top) as usize * self.stride..][..self.stride]
    }

    /// The caller leaves the bits outside the rectangle zero.
    #[inline]
    pub fn row_mut(&mut self, y: i64) -> &mut [u64] {
        &mut self.words[(y - self.rect.top) as usize * self.stride..][..self.stride]
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// All the rows. The caller leaves the bits outside the rectangle zero, or [clears](Self::clear_beyond_its_rect) them.
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    pub fn clear_beyond_its_rect(&mut self) {
        let within = |x: i64| bit_range(self.rect.left - x, self.rect.right - x);
        let [first, last] = [self.origin(), (self.rect.right - 1) & !63].map(within);
        for row in self.words.chunks_exact_mut(self.stride) {
            row[0] &= first;
            row[self.stride - 1] &= last;
        }
    }

    /// The 64 cells from column `x` on, dead outside the rectangle.
    #[inline]
    pub fn word(&self, x: i64, y: i64) -> u64 {
        if self.rect.rows().contains(&y) { word_at(self.row(y), x - self.origin()) } else { 0 }
    }

    pub fn get(&self, x: i64, y: i64) -> bool {
        self.word(x, y) & 1 == 1
    }

    /// Brings to life those of the 64 cells from column `x` on that are set and inside the rectangle.
    #[inline]
    pub fn add_word(&mut self, x: i64, y: i64, bits: u64) {
        let bits = bits & bit_range(self.rect.left - x, self.rect.right - x);
        if bits == 0 || !self.rect.rows().contains(&y) {
            return;
        }
        let first = (y - self.rect.top) * self.stride as i64 + ((x - self.origin()) >> 6);
        let spread = u128::from(bits) << (x & 63);
        for (index, half) in [(first, spread as u64), (first + 1, (spread >> 64) as u64)] {
            if half != 0 {
                self.words[index as usize] |= half;
            }
        }
    }

    /// [`Bitmap::add_word`] for each of some rows from `top` on, whose live cells all lie within the rectangle.
    #[inline]
    pub fn add_column(&mut self, x: i64, top: i64, rows: impl Iterator<Item = u64>) {
        let index = (x - self.origin()) as usize / 64;
        let next = (index + 1).min(self.stride - 1);
        let shift = x & 63;
        for (words, bits) in
            self.words[(top - self.rect.top) as usize * self.stride..].chunks_exact_mut(self.stride).zip(rows)
        {
            words[index] |= bits << shift;
            words[next] |= bits >> 1 >> (63 - shift);
        }
    }

    /// [`Bitmap::word`] for each row from `top` on, where `(x, top)` lies within the rectangle.
    #[inline]
    pub fn column(&self, x: i64, top: i64) -> impl Iterator<Item = u64> {
        let index = (x - self.origin()) as usize / 64;
        let shift = x & 63;
        let rows = self.words[(top - self.rect.top) as usize * self.stride..].chunks_exact(self.stride);
        rows.map(move |words| words[index] >> shift | words.get(index + 1).map_or(0, |next| next << 1 << (63 - shift)))
    }

    /// Sets 64 rows of the word at column `x`, a multiple of 64, from row `top` on, where they lie within the rectangle.
    pub fn set_block(&mut self, x: i64, top: i64, rows: &[u64; 64]) {
        let within = bit_range(self.rect.left - x, self.rect.right - x);
        let first = top.max(self.rect.top);
        let start = (first - self.rect.top) as usize * self.stride + (x - self.origin()) as usize / 64;
        for (word, bits) in self.words[start..].iter_mut().step_by(self.stride).zip(&rows[(first - top) as usize..]) {
            *word = bits & within;
        }
    }

    /// Replaces each word with what `operation` makes of it and of the same word in a bitmap of the same rectangle.
    pub fn combine(&mut self, other: &Self, operation: impl Fn(u64, u64) -> u64) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, &other)| *word = operation(*word, other));
    }

    pub fn population(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub fn count_live_words(&self) -> usize {
        self.words.iter().filter(|&&word| word != 0).count()
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of_val(&self.words[..])
    }

    /// Every word with a live cell, as `(x, y, bits)` in reading order.
    pub fn live_words(&self) -> impl Iterator<Item = (i64, i64, u64)> + '_ {
        self.rect.rows().flat_map(move |y| {
            let columns = (self.origin()..).step_by(64);
            columns.zip(self.row(y)).filter(|(_, bits)| **bits != 0).map(move |(x, &bits)| (x, y, bits))
        })
    }
}

/// The bits from `start` up to `end`, either of which may lie outside the word.
#[inline(always)]
pub fn bit_range(start: i64, end: i64) -> u64 {
    let from = |bit: i64| u64::MAX.unbounded_shl(bit.clamp(0, 64) as u32);
    from(start) & !from(end)
}

/// The positions of a word's set bits, the lowest first.
#[inline]
pub fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let bit = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        bit
    })
}

/// The 64 bits of `words` from bit `offset` on, with zeros beyond either end.
#[inline(always)]
pub fn word_at(words: &[u64], offset: i64) -> u64 {
    let word = |index: i64| u128::from(words.get(index as usize).copied().unwrap_or(0));
    ((word(offset >> 6) | word((offset >> 6) + 1) << 64) >> (offset & 63)) as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_clipped_to_the_rectangle() {
        let mut bitmap = Bitmap::new(Rect::new(-3, 5, 10, 1));
        bitmap.add_word(-40, 5, u64::MAX);
        bitmap.add_word(0, 6, u64::MAX);
        assert_eq!(bitmap.live_words().collect::<Vec<_>>(), [(-64, 5, 7 << 61), (0, 5, 0x7f)]);
        assert_eq!(bitmap.word(-4, 5), 0x3ff << 1);
    }
}
