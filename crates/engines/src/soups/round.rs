//! One round of a list of tiles, with a tile's window in each SIMD lane.
//!
//! It does what `sleep::window` does for a large board, without that board's walls, planes and uneven tiles. A list is
//! short, so all its windows are made first, and the tiles are then stepped in place.

use super::tiles::{Id, NOWHERE, OWN_CELLS, Rows, Tiles, WIDTH};
use crate::kernels::Kernel;
use crate::simd::{Simd, lanes};
use crate::sleep::change::Change;
use crate::sleep::kernel::step_life;
use crate::sleep::tiling::{HALO, ROUND, ROWS};
use bytemuck::Zeroable;
use std::sync::Arc;

/// The rows above and below a tile's own. They hold the halo, and are whole vectors at any width.
const MARGIN: usize = 8;
const HEIGHT: usize = ROWS + 2 * MARGIN;
const MOST_LANES: usize = 8;

type Windows<W> = [W; HEIGHT];

/// What a round did to a tile.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub change: Change,
    pub has_cells: bool,
    /// Whether its window had cells before the round.
    pub sees_cells: bool,
}

pub(super) trait Stepper {
    /// Steps the tiles of a list, and gives an outcome for each. It adds to their envelopes if they are traced.
    fn step(&mut self, tiles: &mut Tiles, list: &[Id], is_traced: bool, outcomes: &mut Vec<Outcome>);
}

pub(super) fn stepper<S: Simd>(simd: S, kernel: Arc<Kernel>) -> Box<dyn Stepper> {
    let blank = [S::Word::zeroed(); HEIGHT];
    Box::new(Lanes { simd, kernel, batches: Vec::new(), cells: blank, spare: blank, envelope: blank })
}

struct Lanes<S: Simd> {
    simd: S,
    kernel: Arc<Kernel>,
    /// The windows as the round begins.
    batches: Vec<Windows<S::Word>>,
    /// Generations alternate between these two, and end in `cells`.
    cells: Windows<S::Word>,
    spare: Windows<S::Word>,
    envelope: Windows<S::Word>,
}

impl<S: Simd> Stepper for Lanes<S> {
    fn step(&mut self, tiles: &mut Tiles, list: &[Id], is_traced: bool, outcomes: &mut Vec<Outcome>) {
        outcomes.clear();
        let batches = list.len().div_ceil(S::LANES);
        if self.batches.len() < batches {
            self.batches.resize(batches, self.cells);
        }
        self.simd.run(
            #[inline(always)]
            || {
                for (batch, ids) in list.chunks(S::LANES).enumerate() {
                    self.gather(tiles, ids, batch);
                }
                for (batch, ids) in list.chunks(S::LANES).enumerate() {
                    self.advance(batch, is_traced);
                    outcomes.extend_from_slice(&self.compare(batch)[..ids.len()]);
                    scatter::<S, false>(self.simd, &self.cells, ids, &mut tiles.cells);
                    if is_traced {
                        scatter::<S, true>(self.simd, &self.envelope, ids, &mut tiles.envelopes);
                    }
                }
            },
        );
    }
}

impl<S: Simd> Lanes<S> {
    /// The vectors that a tile's rows fill, and a margin's.
    const TILE: usize = ROWS / S::LANES;
    const MARGIN: usize = MARGIN / S::LANES;
    const WINDOW: usize = HEIGHT / S::LANES;

    #[inline(always)]
    fn gather(&mut self, tiles: &Tiles, ids: &[Id], batch: usize) {
        let simd = self.simd;
        for (lane, window) in self.spare.chunks_exact_mut(Self::WINDOW).enumerate() {
            let id = ids.get(lane).copied().unwrap_or(NOWHERE);
            let [north_west, north, north_east, west, east, south_west, south, south_east] = tiles.tile(id).links;
            let (above, rest) = window.split_at_mut(Self::MARGIN);
            let (level, below) = rest.split_at_mut(Self::TILE);
            join(simd, &tiles.cells, [north_west, north, north_east], Self::TILE - Self::MARGIN, above);
            join(simd, &tiles.cells, [west, id, east], 0, level);
            join(simd, &tiles.cells, [south_west, south, south_east], 0, below);
        }
        let windows = &mut self.batches[batch];
        for vector in 0..Self::WINDOW {
            simd.transpose(&self.spare[vector..], Self::WINDOW, &mut windows[vector * S::LANES..], 1);
        }
    }

    /// Each generation spoils one more ring of the halo, and leaves out the rows that are spoilt.
    #[inline(always)]
    fn advance(&mut self, batch: usize, is_traced: bool) {
        let simd = self.simd;
        let is_life = self.kernel.rule.is_life();
        if is_traced {
            self.envelope = [simd.splat(0); HEIGHT];
        }
        let mut source = &mut self.cells;
        let mut target = &mut self.spare;
        for generation in 0..ROUND {
            let reach = ROUND - generation - 1;
            let rows = MARGIN - reach..MARGIN + ROWS + reach;
            let from = if generation == 0 { &self.batches[batch] } else { &*source };
            if is_life {
                step_life(simd, from, target, rows);
            } else {
                self.kernel.step(generation % 2 == 1, from, target, &mut [], rows);
            }
            if is_traced {
                for (envelope, &row) in self.envelope.iter_mut().zip(&*target).skip(MARGIN).take(ROWS) {
                    *envelope = simd.or(*envelope, row);
                }
            }
            std::mem::swap(&mut source, &mut target);
        }
    }

    #[inline(always)]
    fn compare(&self, batch: usize) -> [Outcome; MOST_LANES] {
        let simd = self.simd;
        let before = &self.batches[batch];
        let [mut top, mut middle, mut bottom, mut occupied, mut seen] = [simd.splat(0); 5];
        for row in 0..HALO {
            top = simd.or(top, simd.xor(before[MARGIN + row], self.cells[MARGIN + row]));
        }
        for row in HALO..ROWS - HALO {
            middle = simd.or(middle, simd.xor(before[MARGIN + row], self.cells[MARGIN + row]));
        }
        for row in ROWS - HALO..ROWS {
            bottom = simd.or(bottom, simd.xor(before[MARGIN + row], self.cells[MARGIN + row]));
        }
        for &row in &self.cells[MARGIN..MARGIN + ROWS] {
            occupied = simd.or(occupied, row);
        }
        for &row in &before[MARGIN - HALO..MARGIN + ROWS + HALO] {
            seen = simd.or(seen, row);
        }
        let own = simd.splat(OWN_CELLS);
        let any = simd.and(own, simd.or(middle, simd.or(top, bottom)));
        let [top, bottom, occupied] = [simd.and(own, top), simd.and(own, bottom), simd.and(own, occupied)];
        let mut outcomes = [Outcome::default(); MOST_LANES];
        for (lane, outcome) in outcomes.iter_mut().enumerate().take(S::LANES) {
            *outcome = Outcome {
                change: Change::of([lanes(&top)[lane], lanes(&any)[lane], lanes(&bottom)[lane]], WIDTH as u8),
                has_cells: lanes(&occupied)[lane] != 0,
                sees_cells: lanes(&seen)[lane] != 0,
            };
        }
        outcomes
    }
}

#[inline(always)]
fn vectors<S: Simd>(rows: &Rows) -> &[S::Word] {
    bytemuck::cast_slice(std::slice::from_ref(rows))
}

/// Puts together the rows of three tiles that lie side by side, from the `first` vector of them on.
#[inline(always)]
fn join<S: Simd>(simd: S, cells: &[Rows], [west, middle, east]: [Id; 3], first: usize, joined: &mut [S::Word]) {
    let west = vectors::<S>(&cells[west as usize]);
    let middle = vectors::<S>(&cells[middle as usize]);
    let east = vectors::<S>(&cells[east as usize]);
    for (vector, joined) in (first..).zip(joined) {
        let from_the_sides = simd.or(simd.shift_down(west[vector], WIDTH), simd.shift_up(east[vector], WIDTH));
        *joined = simd.or(middle[vector], from_the_sides);
    }
}

/// Writes each lane's own cells to its tile. If it `ADDS`, the tile keeps those that it has.
#[inline(always)]
fn scatter<S: Simd, const ADDS: bool>(simd: S, windows: &Windows<S::Word>, ids: &[Id], tiles: &mut [Rows]) {
    let own = simd.splat(OWN_CELLS);
    let in_a_tile = ROWS / S::LANES;
    let mut plain = [own; ROWS];
    for vector in 0..in_a_tile {
        simd.transpose(&windows[MARGIN + vector * S::LANES..], 1, &mut plain[vector..], in_a_tile);
    }
    for (&id, stepped) in ids.iter().zip(plain.chunks_exact(in_a_tile)) {
        let stored: &mut [S::Word] = bytemuck::cast_slice_mut(std::slice::from_mut(&mut tiles[id as usize]));
        for (stored, &stepped) in stored.iter_mut().zip(stepped) {
            let stepped = simd.and(stepped, own);
            *stored = if ADDS { simd.or(*stored, stepped) } else { stepped };
        }
    }
}
