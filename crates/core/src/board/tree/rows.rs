//! A tree's cells in reading order, with no more of them in memory than one row.

use super::{BLOCK_LEVEL, EMPTY, Id, Tree};
use crate::board::{Cells, Rect, bit_range};

/// Nodes of one level that lie side by side.
struct Strip {
    top: i64,
    level: u32,
    /// As `(x, id)` from the left, without the empty ones.
    nodes: Vec<(i64, Id)>,
}

impl Strip {
    /// It keeps the nodes that touch `rect`.
    fn new(top: i64, level: u32, nodes: impl Iterator<Item = (i64, Id)>, rect: Rect) -> Self {
        let side = 1 << level;
        let is_wanted =
            |&(x, id): &(i64, Id)| id != EMPTY && Rect::new(x, top, side, side).intersection(rect).is_some();
        Self { top, level, nodes: nodes.filter(is_wanted).collect() }
    }

    fn rows_within(&self, rect: Rect) -> std::ops::Range<i64> {
        self.top.max(rect.top)..(self.top + (1 << self.level)).min(rect.bottom)
    }
}

impl Tree {
    /// The live cells within `rect`, unless they take more than `most_bytes`.
    pub fn cells(&self, rect: Rect, most_bytes: usize) -> Option<Cells> {
        // A word and its span, for the fewest cells that a block can have, with its place in a strip.
        const LEAST_BYTES_A_BLOCK: usize = 64;
        if self.nodes(rect, BLOCK_LEVEL).nth(most_bytes / LEAST_BYTES_A_BLOCK).is_some() {
            return None;
        }
        let mut cells = Cells::default();
        for strip in self.strips_of_blocks(rect) {
            strip.rows_within(rect).for_each(|y| self.add_row(&mut cells, &strip, y, rect));
            if cells.size_in_bytes() > most_bytes {
                return None;
            }
        }
        Some(cells)
    }

    /// The live cells within `rect`, a row at a time from the top. Some empty rows are left out.
    pub fn rows(&self, rect: Rect) -> impl Iterator<Item = Cells> + '_ {
        self.strips_of_blocks(rect).flat_map(move |strip| {
            strip.rows_within(rect).map(move |y| {
                let mut row = Cells::default();
                self.add_row(&mut row, &strip, y, rect);
                row
            })
        })
    }

    /// From the top. Each strip is split into its upper and lower half until it is one block high.
    fn strips_of_blocks(&self, rect: Rect) -> impl Iterator<Item = Strip> + '_ {
        let quarters = self.near_quarters();
        let halves = quarters.chunks(2).rev().map(|half| {
            let (_, first) = half[0];
            Strip::new(first.y, first.level, half.iter().map(|&(id, square)| (square.x, id)), rect)
        });
        let mut unvisited: Vec<_> = halves.collect();
        std::iter::from_fn(move || {
            while let Some(strip) = unvisited.pop() {
                if strip.nodes.is_empty() {
                    continue;
                } else if strip.level == BLOCK_LEVEL {
                    return Some(strip);
                }
                let level = strip.level - 1;
                for half in [1, 0] {
                    let children = strip.nodes.iter().flat_map(|&(x, id)| {
                        let children = self.store.children(id);
                        [(x, children[2 * half]), (x + (1 << level), children[2 * half + 1])]
                    });
                    unvisited.push(Strip::new(strip.top + ((half as i64) << level), level, children, rect));
                }
            }
            None
        })
    }

    fn add_row(&self, cells: &mut Cells, strip: &Strip, y: i64, rect: Rect) {
        let half = (y - strip.top) as usize / 32;
        let row = (y - strip.top) as usize % 32;
        for &(x, id) in &strip.nodes {
            let within = bit_range(rect.left - x, rect.right - x);
            let children = self.store.children(id);
            let mut leaves = [children[2 * half], children[2 * half + 1]];
            let mut plane = 0;
            while leaves != [EMPTY; 2] {
                let [west, east] = leaves.map(|leaf| u64::from(self.store.leaf(leaf)[row]));
                let bits = (west | east << 32) & within;
                if bits != 0 {
                    cells.plane_mut(plane).push_word(x, y, bits);
                }
                leaves = leaves.map(|leaf| self.store.deeper(leaf));
                plane += 1;
            }
        }
    }
}
