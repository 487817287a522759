//! A bounded board as plain rows of bits, aligned as in a bitmap. The planes of a row follow one another.

use crate::memory::allocate;
use std::ops::Range;
use teem_core::board::{Edges, Grid, Rect, bit_range, word_at};
use teem_core::error::Result;

pub(super) struct PlainRows {
    pub grid: Grid,
    pub bounds: Rect,
    pub planes: usize,
    /// The words in one plane of a row.
    pub stride: usize,
    pub words: Vec<u64>,
}

impl PlainRows {
    pub fn words_needed(grid: Grid, planes: usize) -> u64 {
        grid.bounds().blocks(6, 0).area() * planes as u64
    }

    pub fn new(grid: Grid, planes: usize) -> Result<Self> {
        let bounds = grid.bounds();
        let stride = bounds.blocks(6, 0).width() as usize;
        Ok(Self { grid, bounds, planes, stride, words: allocate(Self::words_needed(grid, planes) as usize)? })
    }

    /// The column of the first bit of each row.
    #[inline(always)]
    pub fn origin(&self) -> i64 {
        self.bounds.left & !63
    }

    /// The words from one row to the next.
    #[inline(always)]
    pub fn pitch(&self) -> usize {
        self.planes * self.stride
    }

    /// The words of a row that a rectangle touches.
    pub fn span_of(&self, rect: Rect) -> Range<usize> {
        let words = rect.moved(-self.origin(), 0).blocks(6, 0);
        words.left as usize..words.right as usize
    }

    #[inline(always)]
    fn start_of(&self, plane: usize, y: i64) -> usize {
        (y - self.bounds.top) as usize * self.pitch() + plane * self.stride
    }

    #[inline(always)]
    pub fn row(&self, plane: usize, y: i64) -> &[u64] {
        &self.words[self.start_of(plane, y)..][..self.stride]
    }

    pub fn row_mut(&mut self, plane: usize, y: i64) -> &mut [u64] {
        let start = self.start_of(plane, y);
        &mut self.words[start..][..self.stride]
    }

    /// Fills `words` with one plane of the cells from `(x, y)` on, which may lie beyond the edges. On a twisted grid,
    /// those are right only next to the board.
    #[inline(always)]
    pub fn fetch(&self, plane: usize, x: i64, y: i64, words: &mut [u64]) {
        let bounds = self.bounds;
        let wraps = self.grid.edges == Edges::Wrap && !self.grid.is_twisted();
        let row = match bounds.rows().contains(&y) {
            true => self.row(plane, y),
            false if wraps => self.row(plane, bounds.top + (y - bounds.top).rem_euclid(bounds.height())),
            false => &[],
        };
        copy_shifted(row, x - self.origin(), words);
        let end = x + 64 * words.len() as i64;
        if wraps {
            // Each copy of the row to the left and the right adds what it has within reach.
            let width = bounds.width();
            let to_the_left = (1..).map(|turns| -turns * width).take_while(|shift| bounds.right + shift > x);
            let to_the_right = (1..).map(|turns| turns * width).take_while(|shift| bounds.left + shift < end);
            for shift in to_the_left.chain(to_the_right) {
                let first = (bounds.left + shift - x).max(0) / 64;
                let last = ((bounds.right + shift).min(end) - 1 - x) / 64;
                for index in first..=last {
                    words[index as usize] |= word_at(row, x + 64 * index - shift - self.origin());
                }
            }
        } else if self.grid.is_twisted() {
            self.join_seams(plane, x, y, words);
        }
    }

    fn join_seams(&self, plane: usize, x: i64, y: i64, words: &mut [u64]) {
        let ring = self.bounds.grown(1);
        let step = if self.bounds.rows().contains(&y) { ring.width() - 1 } else { 1 };
        let fetched = x..x + 64 * words.len() as i64;
        for column in ring.columns().step_by(step as usize).filter(|column| fetched.contains(column)) {
            let (own_x, own_y) = self.grid.cell_at(column, y).expect("the edges are joined");
            let bit = word_at(self.row(plane, own_y), own_x - self.origin()) & 1;
            words[(column - x) as usize / 64] |= bit << ((column - x) % 64);
        }
    }
}

/// Fills `words` with the bits of `row` from `offset` on, which are 0 beyond it.
#[inline(always)]
fn copy_shifted(row: &[u64], offset: i64, words: &mut [u64]) {
    // Most words come from two of the row's, in a loop that has no tests.
    let first = offset >> 6;
    let start = (-first).clamp(0, words.len() as i64) as usize;
    let end = (row.len() as i64 - 1 - first).clamp(start as i64, words.len() as i64) as usize;
    if start < end {
        let shift = offset & 63;
        let source = &row[(first + start as i64) as usize..];
        for ((word, low), high) in words[start..end].iter_mut().zip(source).zip(&source[1..]) {
            *word = low >> shift | high << 1 << (63 - shift);
        }
    }
    for index in (0..start).chain(end..words.len()) {
        words[index] = word_at(row, offset + 64 * index as i64);
    }
}

/// Clears what lies beside `rect`, in the words of a row that it touches.
#[inline(always)]
pub(super) fn clip(words: &mut [u64], rect: Rect) {
    words[0] &= bit_range(rect.left & 63, 64);
    words[words.len() - 1] &= bit_range(0, ((rect.right - 1) & 63) + 1);
}
