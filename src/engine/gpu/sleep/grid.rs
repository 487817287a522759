//! How a board is cut into patches. Every tile has as many rows of them, whose heights differ by one at most.

use crate::engine::gpu::layout::{Layout, TEXEL_SHIFT};
use teem_core::board::{Rect, set_bits};
use teem_engines::even_part;

const MARKS_IN_A_WORD: i64 = 32;

#[derive(Clone, Copy)]
pub(super) struct PatchGrid {
    layout: Layout,
    /// The patches down a tile.
    down: i64,
}

impl PatchGrid {
    /// `height` is the most rows in a patch. It is at least two rounds, so that a change reaches only the next patch.
    pub fn new(layout: Layout, height: u64) -> Self {
        Self { layout, down: (layout.tallest() as u64).div_ceil(height) as i64 }
    }

    /// The rows of the tallest patch.
    pub fn tallest(&self) -> u64 {
        (self.layout.tallest() as u64).div_ceil(self.down as u64)
    }

    /// The places of a tile's patches.
    pub fn of_tile(&self, tile: usize) -> Rect {
        let texels = self.layout.place(tile).owned.blocks(TEXEL_SHIFT, 0);
        let left = texels.left - self.first_texel();
        let top = (tile / self.layout.columns) as i64 * self.down;
        Rect::new(left, top, texels.width(), self.down)
    }

    pub fn of_board(&self) -> Rect {
        self.of_tile(0).union(self.of_tile(self.layout.tiles() - 1))
    }

    /// The words that hold the marks of some places.
    pub fn words_of(places: Rect) -> Rect {
        places.blocks(MARKS_IN_A_WORD.ilog2(), 0)
    }

    /// The memory that sleeping takes: a mark, a place in a list and a population for each patch.
    pub fn bytes(&self) -> u64 {
        let board = self.of_board();
        size_of::<u32>() as u64 * (Self::words_of(board).area() + 2 * board.area())
    }

    /// The cells of each patch that is marked.
    pub fn marked(&self, marks: &[u32]) -> impl Iterator<Item = Rect> {
        let words = Self::words_of(self.of_board()).positions().zip(marks);
        words.flat_map(move |((word, row), &bits)| {
            set_bits(bits.into()).filter_map(move |bit| self.cells_of(MARKS_IN_A_WORD * word + bit as i64, row))
        })
    }

    fn first_texel(&self) -> i64 {
        self.layout.bounds.left >> TEXEL_SHIFT
    }

    /// `None` beyond the end of a row. Mirrors `patch_cells` in `shaders/patches.wgsl`.
    fn cells_of(&self, column: i64, row: i64) -> Option<Rect> {
        let bounds = self.layout.bounds;
        let left = (self.first_texel() + column) << TEXEL_SHIFT;
        let tile_rows = even_part(bounds.rows(), self.layout.rows, (row / self.down) as usize);
        let rows = even_part(tile_rows, self.down as usize, (row % self.down) as usize);
        Rect::spanning(left..left + (1 << TEXEL_SHIFT), rows).intersection(bounds)
    }
}
