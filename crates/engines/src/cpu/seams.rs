//! The edges of Golly's twisted grids. Tiles take the board for a torus, and then have the cells just
//! beyond it put right, one by one and at every generation.

use super::layout::Layout;
use crate::simd::{lanes, lanes_mut};
use std::ops::Range;
use teem_core::board::Rect;

/// Where a cell is kept in a tile or a column.
#[derive(Clone, Copy)]
struct Place {
    word: usize,
    lane: u8,
    bit: u8,
}

#[derive(Default)]
pub(super) struct Seams {
    /// The column and place of each cell of the board's outline.
    outline: Vec<(usize, Place)>,
    /// Whether each of those is alive.
    alive: Vec<bool>,
    /// For each tile, its places beyond the board from the top, with the outline's cell that stands there.
    stitches: Vec<Vec<(Place, usize)>>,
}

impl Seams {
    pub fn bytes_needed(layout: &Layout) -> u64 {
        if layout.grid.is_twisted() { 64 * layout.bounds.grown(1).outline_length() } else { 0 }
    }

    pub fn new(layout: &Layout) -> Self {
        if !layout.grid.is_twisted() {
            return Self::default();
        }
        let place = |column: usize, x: i64, row: usize, lane: usize| {
            let (word, bit) = layout.locate_cell((x - layout.column(column).start + layout.halo as i64) as usize);
            Place { word: row * layout.words + word, lane: lane as u8, bit: bit as u8 }
        };
        let ends: Vec<_> = (0..layout.columns).map(|column| layout.column(column).end).collect();
        let outline = layout.bounds.outline().map(|(x, y)| {
            let column = ends.partition_point(|&end| end <= x);
            let (row, lane) = layout.locate_row(y);
            (column, place(column, x, row, lane))
        });
        let stitches = (0..layout.columns * layout.tiers).map(|tile| {
            let column = tile / layout.tiers;
            let tier = tile % layout.tiers;
            let mut stitches = Vec::new();
            for lane in 0..layout.lanes {
                let owned = Rect::spanning(layout.column(column), layout.band(tier, lane));
                for (x, y) in owned.grown(1).outline().filter(|&(x, y)| !layout.bounds.contains(x, y)) {
                    let row = (y - owned.top + layout.halo as i64) as usize;
                    stitches.push((place(column, x, row, lane), layout.grid.outline_index_beyond(x, y)));
                }
            }
            stitches.sort_unstable_by_key(|(place, _)| place.word);
            stitches
        });
        Self { outline: outline.collect(), alive: Vec::new(), stitches: stitches.collect() }
    }

    /// Notes the outline's live cells. `cells` holds each plane's `columns` in turn.
    pub fn observe<W: bytemuck::Pod>(&mut self, cells: &[Vec<W>], columns: usize) {
        self.alive.clear();
        self.alive.extend(self.outline.iter().map(|&(column, Place { word, lane, bit })| {
            let planes = cells[column..].iter().step_by(columns);
            let mut bits = planes.map(|plane| lanes(&plane[word])[usize::from(lane)] >> bit & 1 == 1);
            bits.next() == Some(true) && !bits.any(|is_higher| is_higher)
        }));
    }

    /// Puts right some `words` of a tile's live cells.
    pub fn stitch<W: bytemuck::Pod>(&self, tile: usize, live: &mut [W], words: Range<usize>) {
        let Some(stitches) = self.stitches.get(tile) else { return };
        let from = |word: usize| stitches.partition_point(|(place, _)| place.word < word);
        for &(Place { word, lane, bit }, source) in &stitches[from(words.start)..from(words.end)] {
            let bits = &mut lanes_mut(&mut live[word])[usize::from(lane)];
            *bits = *bits & !(1 << bit) | u64::from(self.alive[source]) << bit;
        }
    }
}
