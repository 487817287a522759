//! The edges of Golly's twisted grids.
//!
//! No halo can be copied across such an edge, since a rule need not be symmetric and the corners are not flat. So
//! the rim keeps, for the ring of cells just beyond the board, their states in each generation of the coming round.
//! A window takes those in place of its own. They are worked out a generation at a time, by the tiles that are awake,
//! and one that differs from the last round's wakes the tiles that read it.

use super::tiling::{HALO, Place, Rows, Tiling};
use rustc_hash::FxHashMap;
use teem_core::board::{Grid, Rect, set_bits};

/// A cell of a tile, and the position in the ring at which it also stands.
#[derive(Clone, Copy)]
struct Source {
    row: u8,
    bit: u8,
    position: (i32, i32),
}

pub(super) struct Rim {
    /// The ring is the outline of this.
    ring: Rect,
    /// For each cell of the ring, a bit for each generation in which it is alive.
    alive: Vec<u8>,
    sources: FxHashMap<Place, Vec<Source>>,
}

impl Rim {
    pub fn bytes_needed(grid: Grid) -> u64 {
        if grid.is_twisted() { 2 * size_of::<Source>() as u64 * grid.bounds().grown(1).outline_length() } else { 0 }
    }

    /// `None` unless the grid is twisted.
    pub fn of(grid: Grid, tiling: &Tiling) -> Option<Self> {
        let ring = grid.is_twisted().then(|| grid.bounds().grown(1))?;
        let mut sources = FxHashMap::<_, Vec<_>>::default();
        for (ring_x, ring_y) in ring.outline() {
            let (x, y) = grid.cell_at(ring_x, ring_y).expect("the edges are joined");
            let places = tiling.covering(Rect::new(x, y, 1, 1));
            let place = (places.left as i32, places.top as i32);
            let cells = tiling.cells_of(place);
            let bit = (x - cells.left) as u8 + HALO as u8;
            let source = Source { row: (y - cells.top) as u8, bit, position: (ring_x as i32, ring_y as i32) };
            sources.entry(place).or_default().push(source);
        }
        Some(Self { ring, alive: vec![0; ring.outline_length() as usize], sources })
    }

    /// Calls `visit(x, y, generation)` for the ring's live cells within `window`.
    pub fn for_each_live_cell(&self, window: Rect, mut visit: impl FnMut(i64, i64, usize)) {
        let ring = self.ring;
        let sides = [
            Rect { bottom: ring.top + 1, ..ring },
            Rect { top: ring.bottom - 1, ..ring },
            Rect { right: ring.left + 1, ..ring },
            Rect { left: ring.right - 1, ..ring },
        ];
        for (x, y) in sides.into_iter().filter_map(|side| side.intersection(window)).flat_map(Rect::positions) {
            set_bits(self.alive[ring.outline_index(x, y)].into()).for_each(|generation| visit(x, y, generation));
        }
    }

    /// The positions in the ring that disagree with a tile's `planes`, which are those of `generation`.
    pub fn disagreements(&self, place: Place, planes: &[Rows], generation: usize) -> impl Iterator<Item = (i64, i64)> {
        self.sources.get(&place).into_iter().flatten().filter_map(move |&Source { row, bit, position }| {
            let mut bits = planes.iter().map(|rows| rows[usize::from(row)] >> bit & 1 == 1);
            let is_alive = bits.next() == Some(true) && !bits.any(|is_higher| is_higher);
            let (x, y) = (position.0.into(), position.1.into());
            (is_alive != (self.alive[self.ring.outline_index(x, y)] >> generation & 1 == 1)).then_some((x, y))
        })
    }

    pub fn flip(&mut self, (x, y): (i64, i64), generation: usize) {
        self.alive[self.ring.outline_index(x, y)] ^= 1 << generation;
    }
}
