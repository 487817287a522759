//! What a tile learns of the cells around it: its neighbours' borders and rows, and dead edges.

use super::layout::Layout;
use crate::simd::{Simd, lanes_mut};
use std::ops::Range;
use teem_core::board::Edges;

/// One lane of a halo row, and the lane of the row that owns its cells. Rows count within a column.
#[derive(Clone, Copy)]
pub(super) struct RowCopy {
    from: (u32, u8),
    to: (u32, u8),
    /// How many rows it lies from the lane's own.
    distance: u8,
}

/// The copies that fill the halo rows of a column, the nearest first. Dead edges are wrapped too: [`Walls`] cut them off.
pub(super) fn plan_row_copies(layout: &Layout) -> Vec<RowCopy> {
    let mut copies = Vec::new();
    for distance in 1..=layout.halo as i64 {
        for tier in 0..layout.tiers {
            for side in 0..2 {
                for lane in 0..layout.lanes {
                    let band = layout.band(tier, lane);
                    let y = [band.start - distance, band.end - 1 + distance][side];
                    let to = (tier * layout.rows + layout.halo) as i64 + y - band.start;
                    let (from, from_lane) = layout.locate_row(y);
                    let from = (from as u32, from_lane as u8);
                    let to = (to as u32, lane as u8);
                    copies.push(RowCopy { from, to, distance: distance as u8 });
                }
            }
        }
    }
    copies
}

/// Fills `depth` halo rows above and below each band of a column whose rows are `words` long.
#[inline(always)]
pub(super) fn copy_rows<S: Simd>(copies: &[RowCopy], depth: usize, column: &mut [S::Word], words: usize) {
    let column: &mut [u64] = bytemuck::cast_slice_mut(column);
    let start = |(row, lane): (u32, u8)| row as usize * words * S::LANES + usize::from(lane);
    for copy in copies.iter().take_while(|copy| usize::from(copy.distance) <= depth) {
        let from = start(copy.from);
        let to = start(copy.to);
        for word in 0..words {
            column[to + word * S::LANES] = column[from + word * S::LANES];
        }
    }
}

/// Where a column's rows keep the cells beside its two vertical borders, as `(word, bit)`.
///
/// A row's border is one word. Bit `i` is the column's cell `i` from the left, and bit `32 + i` its
/// cell `i` from the right.
pub(super) struct Borders {
    inside: Vec<[(usize, usize); 2]>,
    outside: Vec<[(usize, usize); 2]>,
}

impl Borders {
    pub fn new(layout: &Layout, column: usize, depth: usize) -> Self {
        let halo = layout.halo;
        let width = layout.column(column).count();
        let locate = |cells: [usize; 2]| cells.map(|cell| layout.locate_cell(cell));
        Self {
            // A board narrower than the halo wraps more than once.
            inside: (0..depth).map(|i| locate([halo + i % width, halo + width - 1 - i % width])).collect(),
            outside: (0..depth).map(|i| locate([halo - 1 - i, halo + width + i])).collect(),
        }
    }

    /// Gathers the border of each row of `cells`.
    #[inline(always)]
    pub fn export<S: Simd>(&self, simd: S, cells: &[S::Word], words: usize, borders: &mut [S::Word]) {
        borders.fill(simd.splat(0));
        for (i, &[(left_word, left_bit), (right_word, right_bit)]) in self.inside.iter().enumerate() {
            let left = BitMove::new(simd, left_bit, i);
            let right = BitMove::new(simd, right_bit, 32 + i);
            for (row, border) in cells.chunks_exact(words).zip(&mut *borders) {
                *border = right.apply(simd, row[right_word], left.apply(simd, row[left_word], *border));
            }
        }
    }

    /// Fills the halo of each row of `cells` from the borders of the columns to the west and east.
    #[inline(always)]
    pub fn import<S: Simd>(&self, simd: S, cells: &mut [S::Word], words: usize, [west, east]: [&[S::Word]; 2]) {
        for (i, &[(left_word, left_bit), (right_word, right_bit)]) in self.outside.iter().enumerate() {
            let left = BitMove::new(simd, 32 + i, left_bit);
            let right = BitMove::new(simd, i, right_bit);
            for ((row, &west), &east) in cells.chunks_exact_mut(words).zip(west).zip(east) {
                row[left_word] = left.apply(simd, west, row[left_word]);
                row[right_word] = right.apply(simd, east, row[right_word]);
            }
        }
    }
}

/// Copies one bit of each lane to another place in another word.
struct BitMove<W> {
    down: usize,
    up: usize,
    target: W,
}

impl<W: Copy> BitMove<W> {
    #[inline(always)]
    fn new(simd: impl Simd<Word = W>, from: usize, to: usize) -> Self {
        Self { down: from, up: to, target: simd.splat(1 << to) }
    }

    #[inline(always)]
    fn apply(&self, simd: impl Simd<Word = W>, source: W, into: W) -> W {
        simd.select(self.target, simd.shift_up(simd.shift_down(source, self.down), self.up), into)
    }
}

/// The cells of a tile that lie just beyond a dead edge. Clearing them each generation keeps
/// whatever is further out from reaching the board, and spares the kernel a mask.
#[derive(Default)]
pub(super) struct Walls {
    /// As `(word, bit)`.
    columns: Vec<(usize, usize)>,
    /// As `(row, lane)`.
    rows: Vec<(usize, usize)>,
}

impl Walls {
    pub fn new(layout: &Layout, column: usize, tier: usize) -> Self {
        let mut walls = Self::default();
        if layout.grid.edges == Edges::Dead {
            let bounds = layout.bounds;
            let halo = layout.halo as i64;
            let within = |index: i64, length: usize| usize::try_from(index).ok().filter(|&index| index < length);
            for x in [bounds.left - 1, bounds.right] {
                let cell = within(x - layout.column(column).start + halo, 64 * layout.words);
                walls.columns.extend(cell.map(|cell| layout.locate_cell(cell)));
            }
            for lane in 0..layout.lanes {
                for y in [bounds.top - 1, bounds.bottom] {
                    let row = within(y - layout.band(tier, lane).start + halo, layout.rows);
                    walls.rows.extend(row.map(|row| (row, lane)));
                }
            }
        }
        walls
    }

    #[inline(always)]
    pub fn clear<S: Simd>(&self, simd: S, tile: &mut [S::Word], words: usize, rows: Range<usize>) {
        for &(word, bit) in &self.columns {
            let wall = simd.splat(1 << bit);
            for row in rows.clone() {
                tile[row * words + word] = simd.and_not(tile[row * words + word], wall);
            }
        }
        for &(row, lane) in &self.rows {
            if rows.contains(&row) {
                tile[row * words..][..words].iter_mut().for_each(|word| lanes_mut(word)[lane] = 0);
            }
        }
    }
}
