//! What the CPU engine makes of scanned rows: surveys, bitmaps and frames.

use super::tiles::RowSink;
use std::sync::Mutex;
use teem_core::board::{Bitmap, Rect, Survey, Tally, View};
use teem_core::rule::MOST_PLANES;

impl RowSink for Survey {
    #[inline(always)]
    fn take_row(&mut self, x: i64, y: i64, cells: &[u64]) {
        *self = self.merge(Self::of_row(x, y, cells));
    }
}

impl RowSink for &Mutex<Bitmap> {
    fn take_row(&mut self, _: i64, y: i64, cells: &[u64]) {
        self.lock().expect("no holder panics").row_mut(y).copy_from_slice(cells);
    }
}

/// The tallies of the rows of blocks that a run of rows crosses.
pub(super) struct TallyRows {
    shift: u32,
    /// The words in each plane of a row.
    length: usize,
    /// The blocks that those words touch. It grows downwards with the rows.
    blocks: Rect,
    tallies: Vec<Tally>,
}

impl TallyRows {
    pub fn new(scanned: Rect, shift: u32) -> Self {
        let words = View { blocks: scanned.blocks(6, 6), shift: 6 }.cells();
        Self { shift, length: words.width() as usize / 64, blocks: words.blocks(shift, shift), tallies: Vec::new() }
    }

    pub fn add_to(&self, view: View, tallies: &mut [Tally]) {
        let Some(shared) = self.blocks.intersection(view.blocks) else { return };
        for y in shared.rows() {
            let own = &self.tallies[self.blocks.index_of(shared.left, y)..][..shared.width() as usize];
            let whole = &mut tallies[view.blocks.index_of(shared.left, y)..];
            whole.iter_mut().zip(own).for_each(|(sum, &part)| *sum += part);
        }
    }
}

impl RowSink for TallyRows {
    #[inline(always)]
    fn take_row(&mut self, x: i64, y: i64, planes: &[u64]) {
        if self.tallies.is_empty() {
            self.blocks.top = y >> self.shift;
        }
        self.blocks.bottom = (y >> self.shift) + 1;
        self.tallies.resize(self.blocks.area() as usize, Tally::default());
        let row = &mut self.tallies[self.blocks.index_of(self.blocks.left, y >> self.shift)..];
        let side = 1 << self.shift.min(6);
        let (cells, shades) = planes.split_at(self.length);
        let shade_bits = &mut [0; MOST_PLANES][..shades.len() / self.length];
        for (index, &bits) in cells.iter().enumerate() {
            shade_bits.iter_mut().enumerate().for_each(|(plane, bits)| *bits = shades[plane * self.length + index]);
            let mut uncounted = bits;
            while uncounted != 0 {
                let start = uncounted.trailing_zeros() & !(side - 1);
                let block = u64::MAX >> (64 - side) << start;
                uncounted &= !block;
                let count = |bits: u64| u64::from((bits & block).count_ones());
                let sum = shade_bits.iter().rev().fold(0, |sum, &plane| 2 * sum + count(plane));
                let column = (x + 64 * index as i64 + i64::from(start)) >> self.shift;
                row[(column - self.blocks.left) as usize] += Tally { occupied: count(bits), sum };
            }
        }
    }
}
