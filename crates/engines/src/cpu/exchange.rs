//! A round for the whole board: tiles pass each other their borders, and then each goes on alone.

use super::count::{OwnCells, Sampling};
use super::halo::{self, Borders, RowCopy, Walls};
use super::layout::Layout;
use super::round::{Round, Tile};
use super::seams::Seams;
use super::tiles::{Tiles, columns_of};
use crate::Aging;
use crate::kernels::Kernel;
use crate::memory::allocate;
use crate::simd::Simd;
use std::sync::Mutex;
use teem_core::board::Rect;
use teem_core::error::Result;
use teem_core::platform::threads::share;

/// Borders are taken from so many rows at a time.
const ROWS_IN_A_GROUP: usize = 8;

/// What a round needs beside the tiles.
pub(super) struct Exchange<W> {
    row_copies: Vec<RowCopy>,
    /// A word for each row of each column of each plane. A round reads `borders` and writes `next_borders`.
    borders: Vec<Vec<W>>,
    next_borders: Vec<Vec<W>>,
    /// How many cells deep `borders` are up to date.
    border_depth: usize,
    /// For each group of rows in a column, whether it has been edited since. A halo from another rank touches few.
    is_edited: Vec<bool>,
    seams: Seams,
    /// One for each thread.
    scratches: Vec<Mutex<Vec<W>>>,
}

impl<W: bytemuck::Pod + Send + Sync> Exchange<W> {
    pub fn new(layout: &Layout, threads: usize) -> Result<Self> {
        let scratch = |_| Ok(Mutex::new(allocate(layout.tile_words())?));
        Ok(Self {
            row_copies: halo::plan_row_copies(layout),
            borders: columns_of(layout, layout.planes, 1)?,
            next_borders: columns_of(layout, layout.planes, 1)?,
            border_depth: 0,
            is_edited: vec![false; (layout.tiers * layout.rows).div_ceil(ROWS_IN_A_GROUP)],
            seams: Seams::new(layout),
            scratches: (0..threads).map(scratch).collect::<Result<_>>()?,
        })
    }

    /// The cells in `rect` have been edited.
    pub fn forget_borders(&mut self, layout: &Layout, rect: Rect) {
        if rect.height() > layout.rows as i64 {
            self.border_depth = 0;
        } else {
            rect.rows().for_each(|y| self.is_edited[layout.locate_row(y).0 / ROWS_IN_A_GROUP] = true);
        }
    }

    /// Advances every tile by `depth` generations, no more than the layout's.
    pub fn round<S: Simd<Word = W>>(
        &mut self,
        tiles: &mut Tiles<S>,
        kernel: &Kernel,
        odd: bool,
        depth: usize,
        aging: Aging,
        sampling: Option<Sampling<'_>>,
    ) {
        let simd = tiles.simd;
        let layout = &tiles.layout;
        let borders: Vec<_> = (0..layout.columns).map(|column| Borders::new(layout, column, depth)).collect();
        share(tiles.cells.iter_mut().zip(&mut self.borders).enumerate(), |(index, (cells, column_borders))| {
            simd.run(
                #[inline(always)]
                || {
                    let groups =
                        cells.chunks(ROWS_IN_A_GROUP * layout.words).zip(column_borders.chunks_mut(ROWS_IN_A_GROUP));
                    for ((cells, column_borders), &is_edited) in groups.zip(&self.is_edited) {
                        if is_edited || self.border_depth < depth {
                            borders[index % layout.columns].export(simd, cells, layout.words, column_borders);
                        }
                    }
                    halo::copy_rows::<S>(&self.row_copies, depth, cells, layout.words);
                    halo::copy_rows::<S>(&self.row_copies, depth, column_borders, 1);
                },
            );
        });
        self.seams.observe(&tiles.cells, layout.columns);

        let aged_columns = if aging == Aging::Track { &mut tiles.ages[..] } else { &mut [] };
        let mut ages = aged_columns.iter_mut().flat_map(|column| column.chunks_mut(layout.tile_words()));
        let new_tile = |_| Tile { cells: vec![], borders_beside: vec![], borders_after: vec![], ages: ages.next() };
        let count = layout.columns * layout.tiers;
        let mut work: Vec<_> = (0..count).map(new_tile).collect();
        let cells = tiles.cells.iter_mut().flat_map(|column| column.chunks_mut(layout.tile_words()));
        let borders_after = self.next_borders.iter_mut().flat_map(|column| column.chunks_mut(layout.rows));
        for (index, (cells, borders_after)) in cells.zip(borders_after).enumerate() {
            let plane = index / count;
            let column = index % count / layout.tiers;
            let tier = index % layout.tiers;
            let beside = [column + layout.columns - 1, column + 1].map(|column| column % layout.columns);
            let tile = &mut work[index % count];
            tile.cells.push(cells);
            tile.borders_beside
                .push(beside.map(|column| &self.borders[plane * layout.columns + column][tier * layout.rows..]));
            tile.borders_after.push(borders_after);
        }
        share(work.into_iter().enumerate(), |(index, tile)| {
            let column = index / layout.tiers;
            let tier = index % layout.tiers;
            // With one thread there is no pool, and the caller may be in one of its own.
            let scratch = &self.scratches[rayon::current_thread_index().unwrap_or(0) % self.scratches.len()];
            let borders = &borders[column];
            let walls = &Walls::new(layout, column, tier);
            let seams = &self.seams;
            let sampling = sampling.map(|sampling| (sampling, OwnCells::new(layout, index, sampling.margins)));
            let sampling = sampling.as_ref();
            let round = Round { layout, kernel, odd, depth, borders, walls, seams, index, sampling };
            simd.run(
                #[inline(always)]
                || round.run(simd, tile, &mut scratch.lock().expect("no holder panics")),
            );
        });
        std::mem::swap(&mut self.borders, &mut self.next_borders);
        self.border_depth = depth;
        self.is_edited.fill(false);
    }
}
