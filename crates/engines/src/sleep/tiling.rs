//! How a board is cut into tiles that can sleep.
//!
//! A tile's row is one word: its own cells from bit [`HALO`] on, with room for a halo on either side. An endless axis
//! is cut at every multiple of the tile's side. A bounded one is cut evenly, so its tiles differ by a cell at most.

use std::ops::Range;
use teem_core::board::{Edges, Grid, Rect};

/// The generations in a round. What has period 1, 2, 3 or 6 looks still from one round to the next.
pub const ROUND: usize = 6;

/// How far anything can travel in a round.
pub(crate) const HALO: usize = ROUND;

/// The most rows in a tile.
pub(super) const ROWS: usize = 32;

/// One bit plane of a tile.
pub(super) type Rows = [u64; ROWS];

/// A tile's column and row.
pub(crate) type Place = (i32, i32);

/// How far from the origin a tile can lie, in tiles.
const FURTHEST_PLACE: i64 = 1 << 30;

/// The steps to a tile's neighbours, in reading order. The opposite of direction `d` is `7 - d`.
pub(crate) const DIRECTIONS: [(i32, i32); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// The largest tile. Each side is at least two halos, so that a halo reaches no further than the next tile.
#[derive(Clone, Copy, Debug)]
pub struct TileSize {
    pub width: usize,
    pub height: usize,
}

impl Default for TileSize {
    /// Taller tiles spend less on their halos, but sleep less.
    fn default() -> Self {
        Self { width: 64 - 2 * HALO, height: ROWS }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ends {
    Endless,
    Joined,
    /// What lies beyond is dead, or is given by the rim of a twisted grid.
    Walled,
}

/// The cuts along one axis: `count` tiles for every `length` cells from `start`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cuts {
    start: i64,
    length: i64,
    count: i64,
    pub ends: Ends,
}

impl Cuts {
    fn new(cells: Range<i64>, side: usize, ends: Ends) -> Self {
        if ends == Ends::Endless {
            return Self { start: 0, length: side as i64, count: 1, ends };
        }
        let length = cells.end - cells.start;
        Self { start: cells.start, length, count: (length as u64).div_ceil(side as u64) as i64, ends }
    }

    pub fn span(self, index: i32) -> Range<i64> {
        // This spares the plane its divisions.
        let scaled = |cells: i64| if self.count == 1 { cells } else { cells / self.count };
        let cut = |index: i64| self.start + scaled(self.length * index);
        cut(index.into())..cut(i64::from(index) + 1)
    }

    fn indices(self) -> Range<i64> {
        if self.ends == Ends::Endless { -FURTHEST_PLACE..FURTHEST_PLACE } else { 0..self.count }
    }

    fn index_of(self, cell: i64) -> i64 {
        ((cell - self.start + 1) * self.count - 1).div_euclid(self.length)
    }

    fn beside(self, index: i32, step: i32) -> Option<i32> {
        let index = i64::from(index + step);
        match self.ends {
            Ends::Joined => Some(index.rem_euclid(self.count) as i32),
            Ends::Walled if !self.indices().contains(&index) => None,
            _ => Some(index as i32),
        }
    }

    pub fn shortest(self) -> usize {
        (self.length / self.count) as usize
    }

    pub fn longest(self) -> usize {
        (self.length as u64).div_ceil(self.count as u64) as usize
    }

    /// The cells that a wall does not cut off.
    pub fn within_walls(self) -> Range<i64> {
        if self.ends == Ends::Walled { self.start..self.start + self.length } else { Rect::PLANE.columns() }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    pub across: Cuts,
    pub down: Cuts,
}

impl Tiling {
    pub fn new(grid: Grid, size: TileSize) -> Self {
        assert!((2 * HALO..=64 - 2 * HALO).contains(&size.width) && (2 * HALO..=ROWS).contains(&size.height));
        let bounded = if grid.edges == Edges::Wrap && !grid.is_twisted() { Ends::Joined } else { Ends::Walled };
        let [across, down] = grid.endless_axes().map(|is_endless| if is_endless { Ends::Endless } else { bounded });
        let bounds = grid.bounds();
        Self {
            across: Cuts::new(bounds.columns(), size.width, across),
            down: Cuts::new(bounds.rows(), size.height, down),
        }
    }

    /// Every place where a tile can be.
    pub fn places(&self) -> Rect {
        Rect::spanning(self.across.indices(), self.down.indices())
    }

    /// The cells that tiles can hold.
    pub fn reach(&self) -> Rect {
        let Rect { left, top, right, bottom } = self.places();
        self.cells_of((left as i32, top as i32)).union(self.cells_of((right as i32 - 1, bottom as i32 - 1)))
    }

    pub fn cells_of(&self, (column, row): Place) -> Rect {
        Rect::spanning(self.across.span(column), self.down.span(row))
    }

    /// The places of the tiles that hold some of `cells`.
    pub fn covering(&self, cells: Rect) -> Rect {
        let Some(Rect { left, top, right, bottom }) = cells.intersection(self.reach()) else { return Rect::default() };
        Rect::spanning(
            self.across.index_of(left)..self.across.index_of(right - 1) + 1,
            self.down.index_of(top)..self.down.index_of(bottom - 1) + 1,
        )
    }

    /// The neighbour in a direction, unless a wall is there.
    pub fn beside(&self, (column, row): Place, direction: usize) -> Option<Place> {
        let (right, down) = DIRECTIONS[direction];
        self.across.beside(column, right).zip(self.down.beside(row, down))
    }
}

/// Each place in a rectangle of them, in reading order.
pub(super) fn each_place(places: Rect) -> impl Iterator<Item = Place> {
    places.positions().map(|(column, row)| (column as i32, row as i32))
}
