//! HashLife's base case under a tree of states.
//!
//! Looking up every cell of a block would take a hundred times as long as a circuit does. But the patterns of such
//! rules are made of few small parts. So the block is cut into *squares* of 8 by 8 cells, each known by a number, and
//! the middle of four squares, up to four generations on, is worked out once and remembered.

use super::block::Planes;
use crate::simd::{gather, spread};
use rustc_hash::FxHashMap;
use teem_core::board::{Leaf, Rows};
use teem_core::rule::StateTree;

/// A byte for each cell, and a word for each row.
type Square = [u64; 8];

type Number = u32;

const EMPTY: Number = 0;

/// With its number and a middle, in tables that may be half empty.
const BYTES_FOR_A_SQUARE: u64 = 256;

pub(super) struct Squares {
    tree: StateTree,
    squares: Vec<Square>,
    numbers: FxHashMap<Square, Number>,
    /// For four squares in reading order, and a number of generations.
    middles: FxHashMap<([Number; 4], u8), Number>,
    /// All is forgotten at so many squares, or twice as many middles.
    most_squares: usize,
    leaves: Vec<Leaf>,
}

impl Squares {
    pub fn new(tree: StateTree, planes: usize, most_bytes: u64) -> Self {
        Self {
            tree,
            squares: vec![[0; 8]],
            numbers: FxHashMap::default(),
            middles: FxHashMap::default(),
            most_squares: (most_bytes / BYTES_FOR_A_SQUARE) as usize,
            leaves: vec![[0; 32]; planes],
        }
    }

    fn number_of(&mut self, square: Square) -> Number {
        if square == [0; 8] {
            return EMPTY;
        }
        *self.numbers.entry(square).or_insert_with(|| {
            self.squares.push(square);
            self.squares.len() as Number - 1
        })
    }

    #[inline(always)]
    fn middle_of(&mut self, four: [Number; 4], generations: u8) -> Number {
        if four == [EMPTY; 4] {
            return EMPTY;
        } else if let Some(&known) = self.middles.get(&(four, generations)) {
            return known;
        }
        let middle = match self.tree.order.len() {
            3 => self.work_out::<3>(four, generations),
            5 => self.work_out::<5>(four, generations),
            7 => self.work_out::<7>(four, generations),
            _ => self.work_out::<9>(four, generations),
        };
        let middle = self.number_of(middle);
        self.middles.insert((four, generations), middle);
        middle
    }

    /// With the number of cells known, the way down the tree has no loop.
    #[inline(never)]
    fn work_out<const CELLS: usize>(&self, four: [Number; 4], generations: u8) -> Square {
        let [nw, ne, sw, se] = four.map(|number| &self.squares[number as usize]);
        let rows: [[u64; 2]; 16] = std::array::from_fn(|y| if y < 8 { [nw[y], ne[y]] } else { [sw[y - 8], se[y - 8]] });
        let mut cells: [u8; 256] = bytemuck::cast(rows);
        let steps: [i8; CELLS] = std::array::from_fn(|at| self.tree.order[at][0] + 16 * self.tree.order[at][1]);
        for margin in 5 - generations..=4 {
            let before = cells;
            let mut has_changed = false;
            for y in margin..16 - margin {
                for cell in 16 * y + margin..16 * y + 16 - margin {
                    let state_at = |step: i8| usize::from(before[usize::from(cell.wrapping_add_signed(step))]);
                    let follow = |node: u32, &step: &i8| self.tree.entries[node as usize + state_at(step)];
                    let next = steps.iter().fold(self.tree.root, follow) as u8;
                    has_changed |= next != std::mem::replace(&mut cells[usize::from(cell)], next);
                }
            }
            if !has_changed {
                break;
            }
        }
        std::array::from_fn(|y| bytemuck::pod_read_unaligned(&cells[16 * (y + 4) + 4..][..8]))
    }

    /// The block's squares, in rows.
    fn cut(&mut self, block: &mut dyn Iterator<Item = Rows>) -> [[Number; 8]; 8] {
        let mut squares = [[[0; 8]; 8]; 8];
        for (plane, rows) in block.enumerate() {
            for (y, row) in rows.into_iter().enumerate().filter(|&(_, row)| row != 0) {
                for (square, bits) in squares[y / 8].iter_mut().zip(row.to_le_bytes()) {
                    square[y % 8] += spread(bits) << plane.saturating_sub(1);
                }
            }
        }
        squares.map(|row| row.map(|square| self.number_of(square)))
    }

    /// The squares have moved in from the block's corner by so many cells, which are 4, 8 or 16.
    fn keep_middle(&mut self, numbers: &[[Number; 8]; 8], inset: usize) {
        let skipped = 16 - inset;
        self.leaves.fill([0; 32]);
        for y in 0..32 {
            let numbers = &numbers[(y + skipped) / 8][skipped / 8..][..5];
            for (column, &number) in numbers.iter().enumerate() {
                let states: [u8; 8] = bytemuck::cast(self.squares[number as usize][(y + skipped) % 8]);
                if states == [0; 8] {
                    continue;
                }
                let occupied: u64 = bytemuck::cast(states.map(|state| state.min(1)));
                let upper = bytemuck::cast::<_, u64>(states) - occupied;
                for (plane, leaf) in self.leaves.iter_mut().enumerate() {
                    let bits = gather(if plane == 0 { occupied } else { upper >> (plane - 1) });
                    leaf[y] |= (bits << (8 * column) >> (skipped % 8)) as u32;
                }
            }
        }
    }
}

impl Planes for Squares {
    fn step(&mut self, block: &mut dyn Iterator<Item = Rows>, generations: u32, _: bool) -> &[Leaf] {
        if self.squares.len().max(self.middles.len() / 2) > self.most_squares {
            self.squares.truncate(1);
            self.numbers.clear();
            self.middles.clear();
        }
        let mut numbers = self.cut(block);
        let rounds = generations.div_ceil(4) as usize;
        for side in (8 - rounds..8).rev() {
            for y in 0..side {
                for x in 0..side {
                    let four = [numbers[y][x], numbers[y][x + 1], numbers[y + 1][x], numbers[y + 1][x + 1]];
                    numbers[y][x] = self.middle_of(four, generations.min(4) as u8);
                }
            }
        }
        self.keep_middle(&numbers, 4 * rounds);
        &self.leaves
    }
}
