//! Stepping a tree of states, by looking up only the cells that can change.
//!
//! A plane after the rule's own says which cells changed in the last generation. A cell with none of those in its
//! block stays as it is, and the other copy of the board already has it.

use super::Stepper;
use super::rows::{PlainRows, clip};
use crate::simd::{gather, spread};
use std::ops::Range;
use teem_core::board::{Grid, set_bits};
use teem_core::platform::threads::let_others_run;
use teem_core::rule::StateTree;

pub(super) struct Lookup {
    tree: StateTree,
    never_fills_a_cell: bool,
    /// The rule's own.
    planes: usize,
    /// In a row that starts one cell early, and goes on past the board.
    words: usize,
}

/// The latest three rows, which take turns in three slots.
struct Window<'a> {
    changes: &'a mut [u64],
    /// A byte for each cell, and the row that each slot has them for.
    states: &'a mut [u64],
    unpacked: [i64; 3],
    fetched: &'a mut [u64],
}

fn slot_of(y: i64) -> usize {
    y.rem_euclid(3) as usize
}

impl Lookup {
    pub fn new(tree: StateTree, planes: usize, grid: Grid) -> Self {
        Self {
            never_fills_a_cell: tree.never_fills_a_cell(),
            tree,
            planes,
            words: grid.bounds().blocks(6, 0).width() as usize + 1,
        }
    }

    /// Finds the cells of row `y` that have a change in their block, and can follow it.
    fn find_active(&self, before: &PlainRows, y: i64, window: &Window<'_>, active: &mut [u64]) {
        let changed = |word: usize| (0..3).fold(0, |any, slot| any | window.changes[slot * self.words + word]);
        for (word, active) in active.iter_mut().enumerate() {
            let own = changed(word);
            let next = changed(word + 1);
            *active = own | own >> 1 | next << 63 | own >> 2 | next << 62;
        }
        clip(active, before.bounds);
        if self.never_fills_a_cell {
            // The other copy still has a cell that has just been emptied.
            let cells = before.row(0, y).iter().zip(before.row(self.planes, y));
            active.iter_mut().zip(cells).for_each(|(active, (occupied, changed))| *active &= occupied | changed);
        }
    }

    fn unpack(&self, before: &PlainRows, y: i64, window: &mut Window<'_>) {
        if std::mem::replace(&mut window.unpacked[slot_of(y)], y) == y {
            return;
        }
        let states = &mut window.states[slot_of(y) * 8 * self.words..][..8 * self.words];
        states.fill(0);
        for plane in 0..self.planes {
            before.fetch(plane, before.origin() - 1, y, window.fetched);
            for (bits, states) in window.fetched.iter().zip(states.chunks_exact_mut(8)).filter(|(bits, _)| **bits != 0)
            {
                for (byte, states) in bits.to_le_bytes().into_iter().zip(states) {
                    *states += spread(byte) << plane.saturating_sub(1);
                }
            }
        }
    }

    /// `row` has all the planes of row `y`. With the number of cells known, the way down the tree has no loop.
    fn step_row<const CELLS: usize>(&self, y: i64, active: &[u64], states: &[u8], row: &mut [u64]) {
        let_others_run();
        let start_of = |x: i8, dy: i8| slot_of(y + i64::from(dy)) * 64 * self.words + (1 + x) as usize;
        let starts: [usize; CELLS] = std::array::from_fn(|at| start_of(self.tree.order[at][0], self.tree.order[at][1]));
        let word_from =
            |start: usize| -> &[u8; 64] { states[start..].first_chunk().expect("a row has a word to spare") };
        for (word, &active) in active.iter().enumerate().filter(|(_, active)| **active != 0) {
            let blocks = starts.map(|start| word_from(start + 64 * word));
            let mut next = *word_from(start_of(0, 0) + 64 * word);
            for cell in set_bits(active) {
                let follow =
                    |node: u32, cells: &&[u8; 64]| self.tree.entries[node as usize + usize::from(cells[cell % 64])];
                next[cell % 64] = blocks.iter().fold(self.tree.root, follow) as u8;
            }
            let occupied = next.map(|state| state.min(1));
            let upper = next.map(|state| state.saturating_sub(1));
            let mut changes = 0;
            for plane in 0..self.planes {
                let bits = if plane == 0 { pack(occupied, 0) } else { pack(upper, plane - 1) };
                let old = &mut row[plane * (self.words - 1) + word];
                let changed = (bits ^ *old) & active;
                *old ^= changed;
                changes |= changed;
            }
            row[self.planes * (self.words - 1) + word] = changes;
        }
    }
}

/// One bit of each of 64 bytes.
#[inline(always)]
fn pack(bytes: [u8; 64], bit: usize) -> u64 {
    u64::from_le_bytes(bytemuck::cast::<_, [u64; 8]>(bytes).map(|eight| gather(eight >> bit) as u8))
}

impl Stepper for Lookup {
    fn own_planes(&self) -> usize {
        1
    }

    fn scratch_words(&self) -> usize {
        (3 + 3 * 8 + 2) * self.words
    }

    fn bands_for_a_thread(&self) -> usize {
        4
    }

    /// Any cell may change, unless all its block is empty and stays so.
    fn prepare(&self, board: &mut PlainRows, spare: &mut PlainRows) {
        let everywhere = if self.tree.fills_empty_space() { u64::MAX } else { 0 };
        let pitch = board.pitch();
        for row in board.words.chunks_exact_mut(pitch) {
            let (cells, changes) = row.split_at_mut(self.planes * board.stride);
            changes.iter_mut().zip(cells).for_each(|(changes, occupied)| *changes = *occupied | everywhere);
            clip(changes, board.bounds);
        }
        spare.words.copy_from_slice(&board.words);
    }

    fn step(&self, before: &PlainRows, rows: Range<i64>, after: &mut [u64], _: bool, scratch: &mut [u64]) {
        let (changes, rest) = scratch.split_at_mut(3 * self.words);
        let (states, rest) = rest.split_at_mut(3 * 8 * self.words);
        let (fetched, active) = rest.split_at_mut(self.words);
        let active = &mut active[..before.stride];
        let mut window = Window { changes, states, unpacked: [i64::MIN; 3], fetched };
        let fetch_changes = |y: i64, window: &mut Window<'_>| {
            before.fetch(
                self.planes,
                before.origin() - 1,
                y,
                &mut window.changes[slot_of(y) * self.words..][..self.words],
            );
        };
        fetch_changes(rows.start - 1, &mut window);
        fetch_changes(rows.start, &mut window);
        for (y, row) in rows.zip(after.chunks_exact_mut(before.pitch())) {
            fetch_changes(y + 1, &mut window);
            self.find_active(before, y, &window, active);
            row[self.planes * before.stride..].fill(0);
            if active.iter().all(|&word| word == 0) {
                continue;
            }
            for (plane, cells) in row.chunks_exact_mut(before.stride).take(self.planes).enumerate() {
                cells.copy_from_slice(before.row(plane, y));
            }
            (y - 1..=y + 1).for_each(|y| self.unpack(before, y, &mut window));
            let states = bytemuck::cast_slice(window.states);
            match self.tree.order.len() {
                3 => self.step_row::<3>(y, active, states, row),
                5 => self.step_row::<5>(y, active, states, row),
                7 => self.step_row::<7>(y, active, states, row),
                _ => self.step_row::<9>(y, active, states, row),
            }
        }
    }
}
