//! Where strips and their halos lie, and who sends which rows to whom. Every rank works it out alike.
//!
//! A strip is kept as two halves, each on an engine of its own, so that one can be stepped while the other's halo travels.
//! They are numbered from the top of the board. On a board with few rows, some have none.

use std::ops::Range;
use teem_core::board::{Edges, Grid, Rect};
use teem_core::rule::Rule;
use teem_engines::even_part;

pub(crate) const HALVES: usize = 2;

/// The generations between two exchanges, the best first. Sleeping tiles take a halo cheaply only after whole rounds of 6.
const PERIODS: [u64; 8] = [96, 48, 24, 12, 6, 3, 2, 1];

/// A halo may have one row for so many of its half's. A cut may move by as much, to lie on a round number.
const ROWS_FOR_A_HALO_ROW: i64 = 64;

/// On a small board, waiting for messages costs more than so many rows of halo do.
const SMALL_HALO: i64 = 24;

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub grid: Grid,
    halves: usize,
    /// The generations that a halo lasts.
    pub period: u64,
    /// The rows of a halo.
    pub depth: i64,
    /// Cuts lie on multiples of this power of two, so that few blocks of a frame have cells on both sides of one.
    grain: i64,
    is_triangular: bool,
}

/// Some rows of a half that are a part of another's halo, or of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(super) struct Transfer {
    pub from: usize,
    pub to: usize,
    /// On the board.
    pub cells: Rect,
    /// How far they move down, where the halo reaches round a torus.
    pub descent: i64,
}

impl Layout {
    pub fn new(grid: Grid, rule: &Rule, ranks: usize) -> Self {
        let halves = HALVES * ranks;
        let height = grid.bounds().height();
        let slack = height / halves as i64 / ROWS_FOR_A_HALO_ROW;
        let range = i64::from(rule.range());
        // Rows that have come round such a torus have their triangles upside down. They can be read, but not stepped.
        let flips_triangles = rule.is_triangular() && grid.edges == Edges::Wrap && height % 2 == 1;
        let fits = |period: &u64| !flips_triangles && *period as i64 * range <= slack.max(SMALL_HALO);
        let period = PERIODS.into_iter().find(fits).unwrap_or(1);
        Self {
            grid,
            halves,
            period,
            depth: period as i64 * range,
            grain: 1 << slack.max(1).ilog2(),
            is_triangular: rule.is_triangular(),
        }
    }

    pub fn halves_of(rank: usize) -> Range<usize> {
        HALVES * rank..HALVES * (rank + 1)
    }

    pub fn rank_of(half: usize) -> usize {
        half / HALVES
    }

    /// The first row of a half.
    fn cut(&self, half: usize) -> i64 {
        let even = even_part(self.grid.bounds().rows(), self.halves, half).start;
        if half == 0 || half == self.halves { even } else { even - even.rem_euclid(self.grain) }
    }

    fn rows_of(&self, halves: Range<usize>) -> Rect {
        Rect { top: self.cut(halves.start), bottom: self.cut(halves.end), ..self.grid.bounds() }
    }

    pub fn strip(&self, rank: usize) -> Rect {
        self.rows_of(Self::halves_of(rank))
    }

    /// The cells that a half owns.
    pub fn own(&self, half: usize) -> Rect {
        self.rows_of(half..half + 1)
    }

    /// Those above a half and those below. Round a torus they lie beyond the board. At a dead edge they end.
    pub fn halos(&self, half: usize) -> [Rect; 2] {
        let own = self.own(half);
        let limits = if self.grid.edges == Edges::Wrap { Rect::PLANE } else { self.grid.bounds() };
        let depth = if own.height() > 0 { self.depth } else { 0 };
        // An engine takes its top left cell for an upright triangle.
        let is_upside_down = self.is_triangular && depth > 0 && (own.top - depth - self.grid.bounds().top) % 2 != 0;
        let above = Rect { top: (own.top - depth - i64::from(is_upside_down)).max(limits.top), bottom: own.top, ..own };
        let below = Rect { top: own.bottom, bottom: (own.bottom + depth).min(limits.bottom), ..own };
        [above, below]
    }

    fn owner_of(&self, y: i64) -> usize {
        let board = self.grid.bounds();
        // Cuts move only up, so the owner is this one or a later one.
        let first = ((y - board.top) * self.halves as i64 / board.height()) as usize;
        (first..self.halves).find(|&half| y < self.cut(half + 1)).expect("the row is on the board")
    }

    /// What fills a half's halos. Beside thin strips, that comes from many.
    pub fn transfers_to(&self, to: usize) -> Vec<Transfer> {
        let board = self.grid.bounds();
        let mut transfers = Vec::new();
        for halo in self.halos(to) {
            let mut y = halo.top;
            while y < halo.bottom {
                let top = board.top + (y - board.top).rem_euclid(board.height());
                let from = self.owner_of(top);
                let cells = Rect { top, bottom: self.cut(from + 1).min(top + halo.bottom - y), ..board };
                transfers.extend(cells.bands().map(|cells| Transfer { from, to, cells, descent: y - top }));
                y += cells.height();
            }
        }
        transfers
    }

    pub fn transfers_from(&self, from: usize) -> Vec<Transfer> {
        (0..self.halves).flat_map(|to| self.transfers_to(to)).filter(|transfer| transfer.from == from).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use teem_engines::conformance::grid;

    /// The halves cover the board, and each row of each halo comes once, from the half that owns it.
    fn check(layout: Layout) {
        let board = layout.grid.bounds();
        let mut next_row = board.top;
        for half in 0..layout.halves {
            let own = layout.own(half);
            assert!(own.top == next_row && own.height() >= 0, "{layout:?}");
            next_row = own.bottom;
            let mut filled = Vec::new();
            for Transfer { from, cells, descent, .. } in layout.transfers_to(half) {
                assert!(layout.own(from).encloses(cells) && descent % board.height() == 0, "{layout:?}");
                assert!(cells.width() == board.width() && cells.area() <= 1 << 25, "{layout:?}");
                filled.extend(cells.moved(0, descent).rows());
            }
            assert!(filled.into_iter().eq(layout.halos(half).into_iter().flat_map(Rect::rows)), "{layout:?}");
        }
        assert_eq!(next_row, board.bottom);
    }

    #[test]
    fn a_board_of_2_to_the_22_a_side_is_cut_without_overflow() {
        for (side, ranks) in [(1 << 22, 1), (1 << 22, 7), (1 << 22, 1024), ((1 << 22) - 1, 1000)] {
            for edges in [Edges::Wrap, Edges::Dead] {
                let layout = Layout::new(grid(side, side, edges), &Rule::LIFE, ranks);
                check(layout);
                let share = (side * side) as f64 / ranks as f64;
                assert!((0..ranks).all(|rank| (layout.strip(rank).area() as f64 / share - 1.0).abs() < 0.01));
                let [above, below] = layout.halos(layout.halves - 1);
                let held = above.union(below);
                assert_eq!(layout.grid.strip(held.rows()).unwrap().bounds(), held);
            }
        }
    }

    #[test]
    fn halos_reach_over_thin_strips_and_round_a_low_torus() {
        let far_sighted = "R30,C0,M1,S5..6,B5..6,NM".parse().unwrap();
        for (height, ranks) in (1..70).flat_map(|height| (1..9).map(move |ranks| (height, ranks))) {
            for edges in [Edges::Wrap, Edges::Dead] {
                check(Layout::new(grid(70, height, edges), &Rule::LIFE, ranks));
                check(Layout::new(grid(70, height, edges), &far_sighted, ranks));
            }
        }
    }
}
