//! One tile's trip through several generations, for one trip to memory.
//!
//! The tile is taken in stripes of a few rows. Each stripe goes through all the generations before
//! the next begins, moving up by a row each generation so that the rows below it are never needed.
//! Generations alternate between the tile and a spare, and the stripe stays in the first-level cache.

use super::count::{OwnCells, Sampling};
use super::halo::{Borders, Walls};
use super::kernel::step_life;
use super::layout::Layout;
use super::seams::Seams;
use crate::aging::{Ages, grow_older};
use crate::kernels::Kernel;
use crate::simd::Simd;
use std::ops::Range;

/// The bytes of the first-level cache that a stripe may take, with its next generation and its other planes.
const STRIPE_BYTES: usize = 32 * 1024;

/// A tile's memory. Each list has an item for each plane.
pub(super) struct Tile<'a, W> {
    pub cells: Vec<&'a mut [W]>,
    /// The borders of the tiles to the west and east, before the round.
    pub borders_beside: Vec<[&'a [W]; 2]>,
    /// This tile's borders, after it.
    pub borders_after: Vec<&'a mut [W]>,
    pub ages: Option<&'a mut [Ages<W>]>,
}

pub(super) struct Round<'a> {
    pub layout: &'a Layout,
    pub kernel: &'a Kernel,
    pub odd: bool,
    pub depth: usize,
    pub borders: &'a Borders,
    pub walls: &'a Walls,
    pub seams: &'a Seams,
    /// The tile's number.
    pub index: usize,
    pub sampling: Option<&'a (Sampling<'a>, OwnCells)>,
}

impl Round<'_> {
    /// While a stripe is on its way, its first plane holds the live cells and not all the occupied ones.
    #[inline(always)]
    pub fn run<S: Simd>(self, simd: S, mut tile: Tile<'_, S::Word>, spare: &mut [S::Word]) {
        let rule = &self.kernel.rule;
        let is_life = rule.is_life();
        let words = self.layout.words;
        let depth = self.depth;
        let inner = self.layout.inner_rows();
        let in_words = |rows: &Range<usize>| rows.start * words..rows.end * words;
        let copies = 1 + rule.planes;
        let height = (STRIPE_BYTES / copies / size_of::<S::Word>() / words).max(1).next_multiple_of(4);
        let top = inner.start - depth;
        let bottom = inner.end + depth;
        for front in (top..bottom).step_by(height) {
            // Each generation spoils one more row at the top and bottom of the halo.
            let stripe = |spoilt: usize| {
                front.saturating_sub(spoilt).max(top + spoilt)..(front + height).min(bottom).saturating_sub(spoilt)
            };
            let rows = stripe(0);
            for (cells, beside) in tile.cells.iter_mut().zip(&tile.borders_beside) {
                self.borders.import(
                    simd,
                    &mut cells[in_words(&rows)],
                    words,
                    beside.map(|borders| &borders[rows.clone()]),
                );
            }
            let (cells, upper) = tile.cells.split_first_mut().expect("there is a first plane");
            let mut before = &mut **cells;
            let mut after = &mut spare[..];
            rule.swap_live_and_occupied(simd, before, upper, in_words(&rows));
            self.seams.stitch(self.index, before, in_words(&rows));
            self.walls.clear(simd, before, words, rows);
            for generation in 1..=depth {
                let rows = stripe(generation);
                if rows.is_empty() {
                    break;
                }
                // A share of the next stripe in each generation, so that the wait for memory is hidden.
                let share = (height * words).div_ceil(depth);
                let next = (front + height) * words + (generation - 1) * share;
                simd.prefetch(before.get(next..next + share).unwrap_or_default());
                simd.prefetch(after.get(next..next + share).unwrap_or_default());
                for plane in &*upper {
                    simd.prefetch(plane.get(next..next + share).unwrap_or_default());
                }
                let span = in_words(&rows);
                if is_life {
                    step_life(simd, before, after, words, rows.clone());
                } else {
                    self.kernel.step(self.odd ^ (generation % 2 == 0), before, after, upper, rows.clone());
                }
                self.walls.clear(simd, after, words, rows.clone());
                if let Some(ages) = &mut tile.ages {
                    grow_older(simd, &before[span.clone()], &after[span.clone()], &mut ages[span.clone()]);
                }
                if let Some((sampling, own)) = self.sampling {
                    sampling.add(
                        generation,
                        #[inline(always)]
                        || own.count(simd, after, upper, rows.clone()),
                    );
                }
                if generation == depth {
                    rule.swap_live_and_occupied(simd, after, upper, span.clone());
                    let planes = std::iter::once(&*after).chain(upper.iter().map(|plane| &**plane));
                    for (cells, borders) in planes.zip(&mut tile.borders_after) {
                        self.borders.export(simd, &cells[span.clone()], words, &mut borders[rows.clone()]);
                    }
                }
                std::mem::swap(&mut before, &mut after);
            }
        }
        if depth % 2 == 1 {
            tile.cells[0][in_words(&inner)].copy_from_slice(&spare[in_words(&inner)]);
        }
    }
}
