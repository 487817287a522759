//! Counting cells where they lie, with no transposition: between rounds, or on the way through one.

use super::layout::Layout;
use crate::simd::{Simd, lanes, lanes_mut};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use teem_core::board::{Rect, bit_range};

/// The cells of a tile that are its own, and not its halo's.
pub(super) struct OwnCells {
    /// For each word of a row.
    masks: Vec<u64>,
    /// The rows of the tile that count, in each lane.
    rows: Vec<Range<usize>>,
}

impl OwnCells {
    /// `index` is the tile's number. The rows of `margins` are left out.
    pub fn new(layout: &Layout, index: usize, margins: &[Rect]) -> Self {
        let column = index / layout.tiers;
        let tier = index % layout.tiers;
        let owned = layout.halo..layout.halo + layout.column(column).count();
        let first_bit_from = |cell: usize, word: usize| ((cell + layout.words - 1 - word) / layout.words) as i64;
        let mask = |word| bit_range(first_bit_from(owned.start, word), first_bit_from(owned.end, word));
        let counted = layout.bounds.within(margins);
        let rows_of = |lane| {
            let band = layout.band(tier, lane);
            let row = |y: i64| layout.halo + (y.clamp(band.start, band.end) - band.start) as usize;
            row(counted.top)..row(counted.bottom)
        };
        Self { masks: (0..layout.words).map(mask).collect(), rows: (0..layout.lanes).map(rows_of).collect() }
    }

    /// How many of them are set in `rows` of the `first` plane, or of any of the `upper` ones.
    #[inline(always)]
    pub fn count<S: Simd>(&self, simd: S, first: &[S::Word], upper: &[&mut [S::Word]], rows: Range<usize>) -> u64 {
        let words = self.masks.len();
        let top = self.rows.iter().map(|rows| rows.start).min().unwrap_or(0);
        let bottom = self.rows.iter().map(|rows| rows.end).max().unwrap_or(0);
        let mut total = 0;
        for row in rows.start.max(top)..rows.end.min(bottom) {
            let mut counts = simd.splat(0);
            for (place, mask) in (row * words..).zip(&self.masks) {
                let mut word = first[place];
                for plane in upper {
                    word = simd.or(word, plane[place]);
                }
                for (count, bits) in lanes_mut(&mut counts).iter_mut().zip(lanes(&word)) {
                    *count += u64::from((bits & mask).count_ones());
                }
            }
            for (count, counted) in lanes(&counts).iter().zip(&self.rows) {
                total += if counted.contains(&row) { *count } else { 0 };
            }
        }
        total
    }
}

/// The populations that are wanted from one round. Every tile adds its share.
#[derive(Clone, Copy)]
pub(super) struct Sampling<'a> {
    /// The generations that were made before the round.
    pub done: u64,
    pub every: u64,
    pub margins: &'a [Rect],
    pub populations: &'a [AtomicU64],
}

impl Sampling<'_> {
    /// Adds `count()` to the population of the round's `generation`, if that is wanted.
    #[inline(always)]
    pub fn add(&self, generation: usize, count: impl FnOnce() -> u64) {
        let made = self.done + generation as u64;
        if made.is_multiple_of(self.every) {
            self.populations[(made / self.every - 1) as usize].fetch_add(count(), Ordering::Relaxed);
        }
    }
}
