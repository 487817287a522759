//! One round of some runs of blocks, with a run's window in each SIMD lane.
//!
//! It does what `sleep::window` does for a large board, but a window is only as tall as its run. There are few runs, so
//! all their windows are made first, and the blocks are then stepped in place.

use super::tiles::{
    BLOCK_ROWS, BLOCKS, Block, Blocks, Id, NOWHERE, OWN_CELLS, SEEN_CELLS, Tiles, WIDTH, Wakes, mask_of,
};
use crate::kernels::Kernel;
use crate::simd::{Simd, lanes};
use crate::sleep::kernel::step_life;
use crate::sleep::tiling::{HALO, ROUND};
use bytemuck::Zeroable;
use std::sync::Arc;

/// The most blocks in a run.
pub(super) const LONGEST_RUN: usize = 12;

/// A window has a block above its run and one below, for the halo.
const TALLEST_WINDOW: usize = (LONGEST_RUN + 2) * BLOCK_ROWS;
const MOST_LANES: usize = 8;

/// Blocks of a tile, one below the other.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    pub id: Id,
    pub first: u8,
    pub blocks: u8,
}

/// What a round did to a run.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub id: Id,
    /// Masks of the blocks that were stepped, and of those among them that now have cells.
    pub stepped: u32,
    pub occupied: u32,
    /// The blocks that see a change.
    pub wakes: Wakes,
}

pub(super) trait Stepper {
    /// Steps some runs, which come longest first, and adds an outcome for each. If they are traced, their envelopes grow.
    fn step(&mut self, tiles: &mut Tiles, runs: &[Run], is_traced: bool, outcomes: &mut Vec<Outcome>);
}

pub(super) fn stepper<S: Simd>(simd: S, kernel: Arc<Kernel>) -> Box<dyn Stepper> {
    let blank = [S::Word::zeroed(); TALLEST_WINDOW];
    Box::new(Lanes { simd, kernel, windows: Vec::new(), cells: blank, spare: blank, envelope: blank })
}

struct Lanes<S: Simd> {
    simd: S,
    kernel: Arc<Kernel>,
    /// Each batch's windows as the round begins.
    windows: Vec<S::Word>,
    /// Generations alternate between these two, and end in `cells`.
    cells: [S::Word; TALLEST_WINDOW],
    spare: [S::Word; TALLEST_WINDOW],
    envelope: [S::Word; TALLEST_WINDOW],
}

/// A run for each lane, all as long as the longest. Stepping a sleeping block does no harm.
struct Batch<'a> {
    runs: &'a [Run],
    blocks: usize,
}

impl<'a> Batch<'a> {
    #[inline(always)]
    fn of(runs: &'a [Run]) -> Self {
        Self { runs, blocks: usize::from(runs[0].blocks).min(LONGEST_RUN) }
    }

    #[inline(always)]
    fn rows(&self) -> usize {
        (self.blocks + 2) * BLOCK_ROWS
    }

    /// A lane's tile and first block.
    #[inline(always)]
    fn lane(&self, lane: usize) -> (Id, usize) {
        self.runs.get(lane).map_or((NOWHERE, 0), |run| (run.id, usize::from(run.first).min(BLOCKS - self.blocks)))
    }
}

impl<S: Simd> Stepper for Lanes<S> {
    fn step(&mut self, tiles: &mut Tiles, runs: &[Run], is_traced: bool, outcomes: &mut Vec<Outcome>) {
        let batches = || runs.chunks(S::LANES).map(Batch::of);
        let rows = batches().map(|batch| batch.rows()).sum();
        let mut windows = std::mem::take(&mut self.windows);
        if windows.len() < rows {
            windows.resize(rows, S::Word::zeroed());
        }
        self.simd.run(
            #[inline(always)]
            || {
                let mut unmade = &mut windows[..];
                for batch in batches() {
                    self.gather(tiles, &batch, unmade.split_off_mut(..batch.rows()).expect("there is room"));
                }
                let mut unstepped = &windows[..];
                for batch in batches() {
                    let before = unstepped.split_off(..batch.rows()).expect("it has been made");
                    self.advance(before, is_traced);
                    outcomes.extend(self.compare(&batch, before));
                    outcomes.truncate(outcomes.len() - (MOST_LANES - batch.runs.len()));
                    scatter::<S, false>(self.simd, &self.cells, &batch, &mut tiles.cells);
                    if is_traced {
                        scatter::<S, true>(self.simd, &self.envelope, &batch, &mut tiles.envelopes);
                    }
                }
            },
        );
        self.windows = windows;
    }
}

impl<S: Simd> Lanes<S> {
    /// The vectors that a block's rows fill.
    const VECTORS: usize = BLOCK_ROWS / S::LANES;

    #[inline(always)]
    fn gather(&mut self, tiles: &Tiles, batch: &Batch<'_>, windows: &mut [S::Word]) {
        let simd = self.simd;
        // Each block of the windows in turn, with one lane's after another.
        let plain = self.spare.as_chunks_mut::<BLOCK_ROWS>().0;
        for lane in 0..S::LANES {
            let (id, first) = batch.lane(lane);
            let end = first + batch.blocks;
            let [north_west, north, north_east, west, east, south_west, south, south_east] = tiles.tile(id).links;
            let tier = |ids: [Id; 3]| [ids[0], ids[1], ids[2]].map(|id| &tiles.cells[id as usize]);
            let level = tier([west, id, east]);
            let own = lane * Self::VECTORS..(lane + 1) * Self::VECTORS;
            match first {
                0 => join(simd, tier([north_west, north, north_east]), BLOCKS - 1, &mut plain[0][own.clone()]),
                _ => join(simd, level, first - 1, &mut plain[0][own.clone()]),
            }
            for (block, plain) in (first..end).zip(&mut plain[1..]) {
                join(simd, level, block, &mut plain[own.clone()]);
            }
            match end {
                BLOCKS => join(simd, tier([south_west, south, south_east]), 0, &mut plain[batch.blocks + 1][own]),
                _ => join(simd, level, end, &mut plain[batch.blocks + 1][own]),
            }
        }
        for (plain, rows) in plain.iter().zip(windows.as_chunks_mut::<BLOCK_ROWS>().0) {
            for vector in 0..Self::VECTORS {
                simd.transpose(&plain[vector..], Self::VECTORS, &mut rows[vector * S::LANES..], 1);
            }
        }
    }

    /// Each generation spoils one more ring of the halo, and leaves out the rows that are spoilt.
    #[inline(always)]
    fn advance(&mut self, before: &[S::Word], is_traced: bool) {
        let simd = self.simd;
        let is_life = self.kernel.rule.is_life();
        let own = BLOCK_ROWS..before.len() - BLOCK_ROWS;
        if is_traced {
            self.envelope[own.clone()].fill(simd.splat(0));
        }
        let mut source = &mut self.cells;
        let mut target = &mut self.spare;
        for generation in 0..ROUND {
            let reach = ROUND - generation - 1;
            let rows = own.start - reach..own.end + reach;
            let from = if generation == 0 { before } else { &source[..] };
            if is_life {
                step_life(simd, from, target, rows);
            } else {
                self.kernel.step(generation % 2 == 1, from, target, &mut [], rows);
            }
            if is_traced {
                for (envelope, &row) in self.envelope[own.clone()].iter_mut().zip(&target[own.clone()]) {
                    *envelope = simd.or(*envelope, row);
                }
            }
            std::mem::swap(&mut source, &mut target);
        }
    }

    #[inline(always)]
    fn compare(&self, batch: &Batch<'_>, before: &[S::Word]) -> [Outcome; MOST_LANES] {
        const UNSEEN: usize = BLOCK_ROWS - HALO;
        let simd = self.simd;
        let blank = simd.splat(0);
        let mut wakes = [blank; 3];
        let mut occupied = blank;
        // The changed columns that the last block sees so far, and those that this one does.
        let [mut seen_by_last, mut seen_by_this] = [blank; 2];
        let mut bit = simd.splat(1);
        let before = &before.as_chunks::<BLOCK_ROWS>().0[1..=batch.blocks];
        for (before, after) in before.iter().zip(&self.cells.as_chunks::<BLOCK_ROWS>().0[1..]) {
            let [mut top, mut middle, mut bottom, mut columns] = [blank; 4];
            for row in 0..BLOCK_ROWS {
                let part = if row < UNSEEN {
                    &mut top
                } else if row < HALO {
                    &mut middle
                } else {
                    &mut bottom
                };
                *part = simd.or(*part, simd.xor(before[row], after[row]));
                columns = simd.or(columns, after[row]);
            }
            let seen_from_above = simd.or(top, middle);
            mark_wakes(simd, &mut wakes, simd.or(seen_by_last, seen_from_above), bit);
            occupied = simd.or_where_any(occupied, bit, columns, simd.splat(OWN_CELLS));
            seen_by_last = simd.or(seen_by_this, simd.or(seen_from_above, bottom));
            seen_by_this = simd.or(middle, bottom);
            bit = simd.shift_up(bit, 1);
        }
        mark_wakes(simd, &mut wakes, seen_by_last, bit);
        mark_wakes(simd, &mut wakes, seen_by_this, simd.shift_up(bit, 1));

        let mut outcomes = [Outcome::default(); MOST_LANES];
        for (lane, outcome) in outcomes.iter_mut().enumerate().take(S::LANES) {
            let (id, first) = batch.lane(lane);
            let in_place = |masks: &S::Word| lanes(masks)[lane] << first;
            *outcome = Outcome {
                id,
                stepped: mask_of(0..batch.blocks) << first,
                occupied: in_place(&occupied) as u32,
                wakes: [in_place(&wakes[0]), in_place(&wakes[1]), in_place(&wakes[2])],
            };
        }
        outcomes
    }
}

#[inline(always)]
fn mark_wakes<S: Simd>(simd: S, wakes: &mut [S::Word; 3], changed_columns: S::Word, bit: S::Word) {
    for (wakes, seen) in wakes.iter_mut().zip(SEEN_CELLS) {
        *wakes = simd.or_where_any(*wakes, bit, changed_columns, simd.splat(seen));
    }
}

#[inline(always)]
fn vectors<S: Simd>(block: &Block) -> &[S::Word] {
    bytemuck::cast_slice(std::slice::from_ref(block))
}

/// Puts together the rows of one block of three tiles that lie side by side.
#[inline(always)]
fn join<S: Simd>(simd: S, [west, middle, east]: [&Blocks; 3], block: usize, joined: &mut [S::Word]) {
    let [west, middle, east] = [vectors::<S>(&west[block]), vectors::<S>(&middle[block]), vectors::<S>(&east[block])];
    for (vector, joined) in joined.iter_mut().enumerate() {
        let from_the_sides = simd.or(simd.shift_down(west[vector], WIDTH), simd.shift_up(east[vector], WIDTH));
        *joined = simd.or(middle[vector], from_the_sides);
    }
}

/// Writes each lane's own cells to its tile. If it `ADDS`, the tile keeps those that it has.
#[inline(always)]
fn scatter<S: Simd, const ADDS: bool>(simd: S, windows: &[S::Word], batch: &Batch<'_>, tiles: &mut [Blocks]) {
    let own = simd.splat(OWN_CELLS);
    let in_a_block = BLOCK_ROWS / S::LANES;
    // An idle lane has stepped blocks of the empty tile, and gives them back empty.
    let mut firsts = [0; MOST_LANES];
    for (lane, first) in firsts.iter_mut().enumerate().take(S::LANES) {
        let (id, block) = batch.lane(lane);
        *first = id as usize * BLOCKS + block;
    }
    let blocks = tiles.as_flattened_mut();
    for (block, rows) in windows.as_chunks::<BLOCK_ROWS>().0[1..=batch.blocks].iter().enumerate() {
        let mut plain = [own; BLOCK_ROWS];
        for vector in 0..in_a_block {
            simd.transpose(&rows[vector * S::LANES..], 1, &mut plain[vector..], in_a_block);
        }
        for lane in 0..S::LANES {
            let stored: &mut [S::Word] =
                bytemuck::cast_slice_mut(std::slice::from_mut(&mut blocks[firsts[lane] + block]));
            for (vector, stored) in stored.iter_mut().enumerate() {
                let stepped = simd.and(plain[lane * in_a_block + vector], own);
                *stored = if ADDS { simd.or(*stored, stepped) } else { stepped };
            }
        }
    }
}
