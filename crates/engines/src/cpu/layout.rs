//! How the CPU engine cuts a board into tiles.
//!
//! The board is cut into columns, and across into bands. A tile holds one band of one column in each
//! SIMD lane, so lanes never exchange bits. A tile's row is `words` words long, with its cell `c` in
//! bit `c / words` of word `c % words`: a cell's neighbours are the same bit of the words beside it,
//! and only the two ends of a row need a shift. Around its own cells each lane has a halo of copies,
//! which lets it advance alone and in cache, until what the rule cannot see has crossed the halo.

use crate::even_part;
use std::ops::Range;
use teem_core::board::{Grid, Rect};
use teem_core::rule::CompiledRule;

/// The most words in a row. Transposition works on blocks of 32.
pub(super) const MOST_WORDS: usize = 32;

/// A row's words are a multiple of this, which every kernel's walk divides.
pub(super) const WORD_STEP: usize = 2;

/// Bounds on the shape of tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileLimits {
    pub words: usize,
    pub rows: usize,
    /// At most 32, so that a row's two borders fit one word.
    pub halo: usize,
}

impl Default for TileLimits {
    /// Taller tiles would save little halo, and cost each thread a larger spare. There is some room beyond
    /// 2,048 rows, so that a strip with its halos needs no more tiers than it would without.
    fn default() -> Self {
        Self { words: MOST_WORDS, rows: 2176, halo: 32 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub bounds: Rect,
    pub grid: Grid,
    /// The bit planes of a cell, which are all laid out alike.
    pub planes: usize,
    pub lanes: usize,
    pub words: usize,
    pub halo: usize,
    pub columns: usize,
    /// The tiles in a column.
    pub tiers: usize,
    /// The rows of a tile, halo included. Even, because kernels take rows in pairs.
    pub rows: usize,
}

impl Layout {
    /// The layout with the least work for each of `threads`.
    pub fn new(grid: Grid, rule: &CompiledRule, lanes: usize, threads: usize, limits: TileLimits) -> Self {
        let bounds = grid.bounds();
        let planes = rule.planes;
        let thinnest_halo = 2;
        let thickest_halo = if grid.is_twisted() { thinnest_halo } else { limits.halo };
        let (width, height) = (bounds.width() as usize, bounds.height() as usize);
        let fewest_tiers = height.div_ceil(lanes * limits.rows);
        let mut candidates = Vec::new();
        for words in (2 * WORD_STEP..=limits.words).step_by(WORD_STEP) {
            for halo in (thinnest_halo..=thickest_halo).step_by(2) {
                for tiers in fewest_tiers..fewest_tiers + threads {
                    let columns = width.div_ceil(64 * words - 2 * halo);
                    let rows = height.div_ceil(lanes * tiers).next_multiple_of(2) + 2 * halo;
                    candidates.push(Self { bounds, grid, planes, lanes, words, halo, columns, tiers, rows });
                }
            }
        }
        let cheapest = candidates.into_iter().min_by(|a, b| a.cost(threads).total_cmp(&b.cost(threads)));
        cheapest.expect("the limits allow at least one shape")
    }

    /// The time of a generation, in units of one word's update. The weights are fitted to benchmarks.
    pub fn cost(&self, threads: usize) -> f64 {
        let words = self.words as f64;
        let halo = self.halo as f64;
        let generations = halo;
        let stepping = (self.rows as f64 - halo) * (words + 1.5);
        let trip_to_memory = self.rows as f64 * words * 3.0 / generations;
        let halo_rows = 2.0 * words * self.lanes as f64;
        let waking_threads = if threads > 1 { 20_000.0 / generations } else { 0.0 };
        (self.columns * self.tiers).div_ceil(threads) as f64 * (stepping + trip_to_memory + halo_rows) + waking_threads
    }

    /// The generations in a round. The seams of a twisted grid are stitched at every one.
    pub fn depth(&self) -> usize {
        if self.grid.is_twisted() { 1 } else { self.halo }
    }

    pub fn tile_words(&self) -> usize {
        self.rows * self.words
    }

    /// The bytes of one bit plane of the whole board.
    pub fn plane_bytes(&self) -> u64 {
        [self.columns, self.tiers, self.tile_words(), self.lanes, 8].iter().map(|&n| n as u64).product()
    }

    /// The cells, two sets of borders, and a spare tile for each thread.
    pub fn bytes(&self, threads: usize) -> u64 {
        let spares = (threads * self.tile_words() * self.lanes * 8) as u64;
        self.planes as u64 * (self.plane_bytes() + 2 * (self.plane_bytes() / self.words as u64)) + spares
    }

    /// The cells that a column owns. They start at cell `halo` of its rows.
    #[inline(always)]
    pub fn column(&self, index: usize) -> Range<i64> {
        even_part(self.bounds.columns(), self.columns, index)
    }

    /// The rows that a lane of a tier owns, none on a very low board. They start at row `halo` of its tiles.
    #[inline(always)]
    pub fn band(&self, tier: usize, lane: usize) -> Range<i64> {
        even_part(self.bounds.rows(), self.tiers * self.lanes, tier * self.lanes + lane)
    }

    /// The rows of a tile that some lane may own.
    pub fn inner_rows(&self) -> Range<usize> {
        self.halo..self.rows - self.halo
    }

    /// Where the board's row `y`, wrapped onto the board, is kept: the row within a column, and the lane.
    pub fn locate_row(&self, y: i64) -> (usize, usize) {
        let height = self.bounds.height();
        let bands = (self.tiers * self.lanes) as i64;
        let offset = (y - self.bounds.top).rem_euclid(height);
        let band = (((offset + 1) * bands - 1) / height) as usize;
        let tier = band / self.lanes;
        let lane = band % self.lanes;
        let row = self.bounds.top + offset - self.band(tier, lane).start;
        (tier * self.rows + self.halo + row as usize, lane)
    }

    /// The word and bit that hold a row's cell.
    #[inline(always)]
    pub fn locate_cell(&self, cell: usize) -> (usize, usize) {
        (cell % self.words, cell / self.words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use teem_core::board::{Edges, Size};

    #[test]
    fn a_half_million_square_is_indexed_without_overflow() {
        let grid = Grid::new(Size::square(524_288), Edges::Wrap);
        let layout = Layout::new(grid, &CompiledRule::of(&Default::default()), 8, 64, TileLimits::default());
        let bits_a_cell = layout.bytes(64) as f64 * 8.0 / grid.bounds().area() as f64;
        assert!((1.0..1.3).contains(&bits_a_cell), "{bits_a_cell}");
        assert_eq!(layout.column(layout.columns - 1).end, 262_144);
        for y in grid.bounds().rows() {
            let (row, lane) = layout.locate_row(y);
            let band = layout.band(row / layout.rows, lane);
            assert!(band.contains(&y) && layout.inner_rows().contains(&(row % layout.rows)));
            assert_eq!(band.start + (row % layout.rows - layout.halo) as i64, y);
        }
    }
}
