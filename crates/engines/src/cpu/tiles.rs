//! The CPU engine's memory, and access to it as plain rows.

use super::count::OwnCells;
use super::layout::{Layout, MOST_WORDS};
use super::transpose::{pack, unpack};
use crate::aging::Ages;
use crate::memory::allocate;
use crate::simd::{Simd, lanes, lanes_mut};
use std::ops::Range;
use teem_core::board::{Rect, bit_range};
use teem_core::error::Result;
use teem_core::platform::threads::share;

/// Takes consecutive rows of a scan.
pub(crate) trait RowSink: Send {
    /// `planes` holds the row's cells from column `x` on, a multiple of 64, for each plane in turn.
    fn take_row(&mut self, x: i64, y: i64, planes: &[u64]);

    /// There are no more rows.
    fn finish(&mut self) {}
}

/// A bit of each cell that can be scanned.
#[derive(Clone, Copy)]
pub(crate) enum Plane {
    Cells(usize),
    Age(usize),
    /// One of the copies of the first plane.
    Past(usize),
    /// Whether it is alive now and in every copy.
    Steady,
}

pub(super) struct Tiles<S: Simd> {
    pub simd: S,
    pub layout: Layout,
    /// For each column of each plane in turn, its tiles from the top.
    pub cells: Vec<Vec<S::Word>>,
    /// Laid out like one plane. Empty unless ages are kept.
    pub ages: Vec<Vec<Ages<S::Word>>>,
    /// For each column of each copy of the first plane. Empty unless copies are kept.
    pub past: Vec<Vec<S::Word>>,
}

impl<S: Simd> Tiles<S> {
    pub fn new(simd: S, layout: Layout) -> Result<Self> {
        Ok(Self {
            simd,
            layout,
            cells: columns_of(&layout, layout.planes, layout.words)?,
            ages: Vec::new(),
            past: Vec::new(),
        })
    }

    /// Calls `change(x, y, words)` on rows of a plane that cover `rect`. The words hold the cells from column `x`
    /// on, which need be no multiple of 64, and may run past `rect`. Cells that it kills lose their ages.
    pub fn edit(&mut self, plane: usize, rect: Rect, change: impl Fn(i64, i64, &mut [u64]) + Sync) {
        let simd = self.simd;
        let layout = &self.layout;
        let words = layout.words;
        let mut ages = self.ages.iter_mut().flat_map(|column| column.chunks_mut(layout.tile_words()));
        let columns = &mut self.cells[plane * layout.columns..][..layout.columns];
        let tiles = columns.iter_mut().flat_map(|column| column.chunks_mut(layout.tile_words()));
        let tiles: Vec<_> = tiles.map(|cells| (cells, ages.next())).collect();
        share(tiles.into_iter().enumerate(), |(index, (cells, mut ages))| {
            let owned = layout.column(index / layout.tiers);
            let tier = index % layout.tiers;
            if owned.end <= rect.left || rect.right <= owned.start {
                return;
            }
            let bands: Vec<_> = (0..S::LANES).map(|lane| layout.band(tier, lane)).collect();
            simd.run(
                #[inline(always)]
                || {
                    let mut plain = [simd.splat(0); MOST_WORDS];
                    let mut line = [0; MOST_WORDS];
                    let plain = &mut plain[..words];
                    let line = &mut line[..words];
                    for row in layout.inner_rows() {
                        let mut touched = lanes_in(&bands, row - layout.halo, rect).peekable();
                        if touched.peek().is_none() {
                            continue;
                        }
                        let cells = &mut cells[row * words..][..words];
                        unpack(simd, cells.iter().copied(), plain);
                        for (lane, y) in touched {
                            line.iter_mut().zip(&*plain).for_each(|(bits, word)| *bits = lanes(word)[lane]);
                            change(owned.start - layout.halo as i64, y, line);
                            line.iter().zip(&mut *plain).for_each(|(bits, word)| lanes_mut(word)[lane] = *bits);
                        }
                        pack(simd, plain, cells);
                        if let Some(ages) = &mut ages {
                            for (planes, &alive) in ages[row * words..].iter_mut().zip(&*cells) {
                                for plane in planes {
                                    *plane = simd.and(*plane, alive);
                                }
                            }
                        }
                    }
                },
            );
        });
    }

    /// Hands every row of `rect` to one of the sinks that it makes, and returns those.
    pub fn scan<K: RowSink>(&self, rect: Rect, planes: &[Plane], new_sink: impl Fn() -> K + Sync) -> Vec<K> {
        const ROWS_A_TASK: usize = 128;
        let simd = self.simd;
        let layout = &self.layout;
        let length = rect.blocks(6, 0).width() as usize;
        let starts = layout.inner_rows().step_by(ROWS_A_TASK);
        let tasks: Vec<_> = (0..layout.tiers).flat_map(|tier| starts.clone().map(move |row| (tier, row))).collect();
        let columns: Vec<_> = (0..layout.columns)
            .map(|column| (column, layout.column(column)))
            .filter(|(_, owned)| owned.start < rect.right && rect.left < owned.end)
            .collect();
        let run_task = |(tier, start): (usize, usize)| {
            let bands: Vec<_> = (0..S::LANES).map(|lane| layout.band(tier, lane)).collect();
            let mut sinks: Vec<Option<K>> = bands.iter().map(|_| None).collect();
            // A row of each plane, in all lanes and then in one.
            let mut lines = Vec::new();
            let mut one_lane = Vec::new();
            simd.run(
                #[inline(always)]
                || {
                    for row in start..layout.inner_rows().end.min(start + ROWS_A_TASK) {
                        let mut touched = lanes_in(&bands, row - layout.halo, rect).peekable();
                        if touched.peek().is_none() {
                            continue;
                        }
                        lines.resize(planes.len() * length, simd.splat(0));
                        one_lane.resize(lines.len(), 0);
                        for (&plane, line) in planes.iter().zip(lines.chunks_mut(length)) {
                            self.join_columns(&columns, tier * layout.rows + row, plane, rect, line);
                        }
                        for (lane, y) in touched {
                            one_lane.iter_mut().zip(&lines).for_each(|(bits, word)| *bits = lanes(word)[lane]);
                            sinks[lane].get_or_insert_with(&new_sink).take_row(rect.left & !63, y, &one_lane);
                        }
                    }
                },
            );
            sinks.iter_mut().flatten().for_each(K::finish);
            sinks.into_iter().flatten()
        };
        share(tasks, |task| Vec::from_iter(run_task(task))).into_iter().flatten().collect()
    }

    /// Fills `line` with the words of a row that `rect` touches. `columns` are those that own its cells.
    #[inline(always)]
    fn join_columns(
        &self,
        columns: &[(usize, Range<i64>)],
        row: usize,
        plane: Plane,
        rect: Rect,
        line: &mut [S::Word],
    ) {
        let simd = self.simd;
        let origin = rect.left & !63;
        line[0] = simd.splat(0);
        for (column, owned) in columns {
            let wanted = owned.start.max(rect.left) - origin..owned.end.min(rect.right) - origin;
            let words = &mut line[(wanted.start >> 6) as usize..=((wanted.end - 1) >> 6) as usize];
            let own_start = simd.splat(bit_range(wanted.start & 63, 64));
            let from_the_column_before = simd.and_not(words[0], own_start);

            let plain = self.plain_row(*column, row, plane);
            let offset = (wanted.start & !63) - (owned.start - self.layout.halo as i64 - origin);
            let shift = (offset & 63) as usize;
            for (word, pair) in words.iter_mut().zip(plain[((offset >> 6) + 1) as usize..].windows(2)) {
                *word = simd.or(simd.shift_down(pair[0], shift), simd.shift_up(simd.shift_up(pair[1], 1), 63 - shift));
            }

            words[0] = simd.or(simd.and(words[0], own_start), from_the_column_before);
            let last = words.len() - 1;
            words[last] = simd.and(words[last], simd.splat(bit_range(0, ((wanted.end - 1) & 63) + 1)));
        }
    }

    /// A row of a plane in plain order, between empty words.
    #[inline(always)]
    fn plain_row(&self, column: usize, row: usize, plane: Plane) -> [S::Word; MOST_WORDS + 2] {
        let simd = self.simd;
        let Layout { words, columns, .. } = self.layout;
        let mut block = [simd.splat(0); MOST_WORDS];
        let interleaved = &mut block[..words];
        match plane {
            Plane::Cells(plane) => interleaved.copy_from_slice(self.fetch(&self.cells[plane * columns + column], row)),
            Plane::Past(copy) => interleaved.copy_from_slice(self.fetch(&self.past[copy * columns + column], row)),
            Plane::Age(bit) => {
                interleaved
                    .iter_mut()
                    .zip(&self.ages[column][row * words..])
                    .for_each(|(word, ages)| *word = ages[bit]);
            }
            Plane::Steady => {
                interleaved.copy_from_slice(self.fetch(&self.cells[column], row));
                for copy in self.past[column..].iter().step_by(columns) {
                    for (word, &earlier) in interleaved.iter_mut().zip(self.fetch(copy, row)) {
                        *word = simd.and(*word, earlier);
                    }
                }
            }
        }
        let mut padded = [simd.splat(0); MOST_WORDS + 2];
        unpack(simd, interleaved.iter().copied(), &mut padded[1..=words]);
        padded
    }

    /// A row of a column. A scan reads too many columns at once for the processor to foresee the next row.
    #[inline(always)]
    fn fetch<'a>(&self, column: &'a [S::Word], row: usize) -> &'a [S::Word] {
        let (wanted, below) = column[row * self.layout.words..].split_at(self.layout.words);
        self.simd.prefetch(below.get(..wanted.len()).unwrap_or_default());
        wanted
    }

    /// Sets the first plane aside as one of the copies.
    pub fn remember(&mut self, copy: usize) {
        let columns = self.layout.columns;
        share(self.past[copy * columns..][..columns].iter_mut().zip(&self.cells), |(past, cells)| {
            past.copy_from_slice(cells);
        });
    }

    pub fn population(&self) -> u64 {
        let simd = self.simd;
        let layout = &self.layout;
        let count_tile = |index: usize| {
            let own = OwnCells::new(layout, index, &[]);
            let tile = &self.cells[index / layout.tiers][index % layout.tiers * layout.tile_words()..];
            simd.run(
                #[inline(always)]
                || own.count(simd, tile, &[], layout.inner_rows()),
            )
        };
        share(0..layout.columns * layout.tiers, count_tile).into_iter().sum()
    }
}

/// Zeroed memory for each column of some planes, with `row_length` items in each of its rows.
pub(super) fn columns_of<T: bytemuck::Pod + Send>(
    layout: &Layout,
    planes: usize,
    row_length: usize,
) -> Result<Vec<Vec<T>>> {
    share(0..planes * layout.columns, |_| allocate(layout.tiers * layout.rows * row_length)).into_iter().collect()
}

/// The lanes whose row `offset` is their own and crosses `rect`, with that row's place on the board.
#[inline(always)]
fn lanes_in(bands: &[Range<i64>], offset: usize, rect: Rect) -> impl Iterator<Item = (usize, i64)> {
    let rows = bands.iter().enumerate().map(move |(lane, band)| (lane, band.start + offset as i64, band.end));
    rows.filter(move |(_, y, end)| y < end && rect.rows().contains(y)).map(|(lane, y, _)| (lane, y))
}
