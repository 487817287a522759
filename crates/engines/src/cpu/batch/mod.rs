//! A batch on one core: a whole board in each SIMD lane.
//!
//! Rows are interleaved as in a tile, between two extra words that hold what lies to the west and east.
//! Those are renewed in every generation, so no columns are spent on a halo. Above and below there is
//! one of a few rows, so that a stripe can go through several generations while it is in the
//! first-level cache, as in a tile's `round`.

mod arrays;
mod kernel;
mod rows;

pub use arrays::Arrays;

use crate::batch::{Batch, Job};
use crate::kernels::{self, Kernel};
use crate::memory::allocate;
use crate::simd::{Simd, SimdLevel, lanes, lanes_mut, with_simd};
use teem_core::board::{Bitmap, Edges, Grid, Rect, Soup, word_at};
use teem_core::error::Result;
use teem_core::rule::CompiledRule;

use super::layout::MOST_WORDS;
use super::transpose::{pack, unpack};
use rows::RowShape;
use std::ops::Range;
use std::sync::Arc;

/// A larger board gains nothing over an engine of its own.
const LONGEST_SIDE: u64 = 1024;

/// The rows of halo above and below, which are also the most generations in a round.
const HALO: usize = 8;

/// The bytes of the first-level cache that a stripe may take, with its next generation and its other planes.
const STRIPE_BYTES: usize = 24 * 1024;

/// The words that are stepped before returning: some milliseconds' work.
const WORDS_IN_A_MOMENT: usize = 1 << 20;

pub fn capacity(level: SimdLevel, grid: Grid, planes: usize, bytes: u64) -> Option<usize> {
    let boards = level.lanes();
    // Each plane is kept again for the result, and the first has a spare.
    let needed = || (8 * boards * (2 * planes + 1) * plane_words(grid)) as u64;
    (grid.size.width().max(grid.size.height()) <= LONGEST_SIDE && needed() <= bytes).then_some(boards)
}

pub fn start<'a>(
    level: SimdLevel,
    grid: Grid,
    compiled: &'a CompiledRule,
    jobs: &[Job],
) -> Result<Box<dyn Batch + 'a>> {
    with_simd!(level, Lanes::start(grid, compiled, jobs))
}

/// Kernels take rows in pairs, so an odd height has one more row of halo.
fn plane_words(grid: Grid) -> usize {
    RowShape::of(grid).pitch() * (2 * HALO + (grid.size.height() as usize).next_multiple_of(2))
}

struct Lanes<'a, S: Simd> {
    simd: S,
    compiled: &'a CompiledRule,
    bounds: Rect,
    wraps: bool,
    shape: RowShape,
    /// The cells that live, and not all the occupied ones.
    live: Vec<S::Word>,
    spare: Vec<S::Word>,
    upper: Vec<Vec<S::Word>>,
    kernel: Arc<Kernel>,
    generation: u64,
    stops: Vec<u64>,
    /// Each is empty until its lane has reached its stop.
    boards: Vec<Vec<Bitmap>>,
}

impl<'a, S: Simd> Lanes<'a, S> {
    fn start(simd: S, grid: Grid, compiled: &'a CompiledRule, jobs: &[Job]) -> Result<Box<dyn Batch + 'a>> {
        let mut batch = Self::new(simd, grid, compiled, jobs)?;
        simd.run(
            #[inline(always)]
            || batch.fill(jobs.iter().map(|job| job.soup)),
        );
        Ok(Box::new(batch))
    }

    /// Its boards are empty.
    fn new(simd: S, grid: Grid, compiled: &'a CompiledRule, jobs: &[Job]) -> Result<Self> {
        let plane = || allocate(plane_words(grid));
        Ok(Self {
            simd,
            compiled,
            bounds: grid.bounds(),
            wraps: grid.edges == Edges::Wrap,
            shape: RowShape::of(grid),
            live: plane()?,
            spare: plane()?,
            upper: (1..compiled.planes).map(|_| plane()).collect::<Result<_>>()?,
            kernel: Kernel::of(compiled, S::LEVEL, kernels::RowShape::Padded(RowShape::of(grid).words)),
            generation: 0,
            stops: jobs.iter().map(|job| job.generations).collect(),
            boards: vec![Vec::new(); jobs.len()],
        })
    }

    /// A round steps about as many rows of halo as it is deep.
    fn deepest_round(&self) -> usize {
        (self.own_rows().len() / 32).clamp(1, HALO)
    }

    fn own_rows(&self) -> Range<usize> {
        HALO..HALO + self.bounds.height() as usize
    }

    #[inline(always)]
    fn fill(&mut self, soups: impl Iterator<Item = Soup> + Clone) {
        let simd = self.simd;
        let left = self.bounds.left;
        let words = self.shape.words;
        let mut plain = [simd.splat(0); MOST_WORDS];
        let mut aligned = [[0; 4]; MOST_WORDS / 4];
        let aligned = &mut aligned[..(self.bounds.blocks(6, 0).width() as usize).div_ceil(4)];
        for (row, y) in self.live.chunks_exact_mut(self.shape.pitch()).skip(HALO).zip(self.bounds.rows()) {
            for (lane, soup) in soups.clone().enumerate() {
                for (x, words) in (left & !63..).step_by(4 * 64).zip(&mut *aligned) {
                    *words = soup.words(x, y);
                }
                for (offset, word) in (left & 63..).step_by(64).zip(&mut plain[..words]) {
                    lanes_mut(word)[lane] = word_at(aligned.as_flattened(), offset);
                }
            }
            pack(simd, &plain[..words], &mut row[1..=words]);
            self.shape.close(simd, row);
        }
    }

    /// Copies out the boards that have reached their stops.
    #[inline(always)]
    fn keep_stopped(&mut self) {
        let stopped: Vec<_> = (0..self.stops.len()).filter(|&lane| self.stops[lane] == self.generation).collect();
        let mut plain = [self.simd.splat(0); MOST_WORDS];
        let plain = &mut plain[..self.shape.words];
        if stopped.is_empty() {
            return;
        }
        stopped.iter().for_each(|&lane| self.boards[lane] = Bitmap::planes(self.bounds, self.compiled.planes));
        for (plane, cells) in std::iter::once(&self.live).chain(&self.upper).enumerate() {
            for (row, y) in cells.chunks_exact(self.shape.pitch()).skip(HALO).zip(self.bounds.rows()) {
                unpack(self.simd, row[1..=plain.len()].iter().copied(), plain);
                for (x, word) in (self.bounds.left..).step_by(64).zip(&*plain) {
                    for &lane in &stopped {
                        // Cells in higher states are occupied too.
                        self.boards[lane][0].add_word(x, y, lanes(word)[lane]);
                        if plane > 0 {
                            self.boards[lane][plane].add_word(x, y, lanes(word)[lane]);
                        }
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn renew_halo(&mut self, rows: Range<usize>) {
        let own = self.own_rows();
        let pitch = self.shape.pitch();
        for plane in std::iter::once(&mut self.live).chain(&mut self.upper) {
            for row in (rows.start..own.start).chain(own.end..rows.end) {
                let across = HALO + (row + HALO * own.len() - HALO) % own.len();
                if self.wraps {
                    plane.copy_within(across * pitch..(across + 1) * pitch, row * pitch);
                } else {
                    plane[row * pitch..][..pitch].fill(self.simd.splat(0));
                }
            }
        }
    }

    /// Advances `depth` generations. If there are `hashes`, they are a row's worth for each generation.
    #[inline(always)]
    fn round(&mut self, depth: usize, hashes: &mut [S::Word]) {
        let simd = self.simd;
        let compiled = self.compiled;
        let is_life = compiled.is_life();
        let own = self.own_rows();
        let pitch = self.shape.pitch();
        let (top, bottom) = (HALO - depth, own.end.next_multiple_of(2) + depth);
        self.renew_halo(top..bottom);
        let height = (STRIPE_BYTES / (1 + compiled.planes) / size_of::<S::Word>() / pitch).max(1).next_multiple_of(4);
        let mut upper: Vec<_> = self.upper.iter_mut().map(Vec::as_mut_slice).collect();
        for front in (top..bottom).step_by(height) {
            let mut before = &mut self.live[..];
            let mut after = &mut self.spare[..];
            for generation in 1..=depth {
                let rows = front.saturating_sub(generation).max(top + generation)
                    ..(front + height).min(bottom).saturating_sub(generation);
                if rows.is_empty() {
                    break;
                }
                let odd = (self.generation + generation as u64).is_multiple_of(2);
                let span = rows.start * pitch..rows.end * pitch;
                if is_life {
                    kernel::step_life(
                        simd,
                        &before[span.start - pitch..span.end + pitch],
                        &mut after[span.clone()],
                        pitch,
                    );
                } else {
                    self.kernel.step(odd, before, after, &mut upper, rows.clone());
                }
                for (row, cells) in rows.clone().zip(after[span].chunks_exact_mut(pitch)) {
                    if self.wraps || own.contains(&row) {
                        self.shape.close(simd, cells);
                    } else {
                        cells.fill(simd.splat(0));
                    }
                }
                if let Some(hashes) = hashes.chunks_exact_mut(self.shape.words).nth(generation - 1) {
                    self.shape.hash(simd, after, &upper, rows.start.max(own.start)..rows.end.min(own.end), hashes);
                }
                std::mem::swap(&mut before, &mut after);
            }
        }
        if depth % 2 == 1 {
            std::mem::swap(&mut self.live, &mut self.spare);
        }
        self.generation += depth as u64;
    }

    /// Adds each generation of `hashes` to the traces of the boards that had not stopped before it.
    #[inline(always)]
    fn extend_traces(&self, traces: &mut [Vec<u32>], hashes: &[S::Word]) {
        for (lane, trace) in traces.iter_mut().enumerate().filter(|(lane, _)| self.boards[*lane].is_empty()) {
            trace.extend(hashes.chunks_exact(self.shape.words).map(|row| rows::fold_hash(row, lane)));
        }
    }

    #[inline(always)]
    fn work(&mut self, mut traces: Option<&mut [Vec<u32>]>) -> bool {
        let simd = self.simd;
        let own = self.own_rows();
        let hashed = if traces.is_some() { self.shape.words } else { 0 };
        let mut hashes = vec![simd.splat(0); HALO * hashed];
        if self.generation == 0 {
            if let Some(traces) = &mut traces {
                let upper: Vec<_> = self.upper.iter_mut().map(Vec::as_mut_slice).collect();
                self.shape.hash(simd, &self.live, &upper, own.clone(), &mut hashes[..hashed]);
                self.extend_traces(traces, &hashes[..hashed]);
            }
            self.keep_stopped();
        }
        let deepest = self.deepest_round();
        // A traced batch returns sooner, since its caller may find a repeat and stop it.
        let moment = (WORDS_IN_A_MOMENT / self.live.len()).min(if traces.is_some() { 256 } else { usize::MAX });
        for _ in 0..moment.div_ceil(deepest) {
            let Some(stop) = self.stops.iter().copied().filter(|&stop| stop > self.generation).min() else { break };
            let depth = (stop - self.generation).min(deepest as u64) as usize;
            let hashes = &mut hashes[..depth * hashed];
            hashes.fill(simd.splat(0));
            self.round(depth, hashes);
            if let Some(traces) = &mut traces {
                self.extend_traces(traces, hashes);
            }
            if self.generation == stop {
                self.keep_stopped();
            }
        }
        self.boards.iter().all(|planes| !planes.is_empty())
    }
}

impl<S: Simd> Batch for Lanes<'_, S> {
    fn advance(&mut self, traces: Option<&mut [Vec<u32>]>) -> Result<bool> {
        let simd = self.simd;
        Ok(simd.run(
            #[inline(always)]
            || self.work(traces),
        ))
    }

    fn into_boards(self: Box<Self>) -> Result<Vec<Vec<Bitmap>>> {
        Ok(self.boards)
    }
}
