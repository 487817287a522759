//! The CPU engine for rules that have no circuit: weighted counts, and trees of states.
//!
//! Their steppers work on a number for each cell, so the board lies in plain `rows` that are quick to unpack. Each
//! generation goes from one copy of the board to another, a band of rows for each task. `count` and `lookup` step a band.

mod count;
mod lookup;
mod rows;
mod taps;

use crate::aging::{Ages, grow_older};
use crate::cpu::{self, CpuConfig, Plane, RowSink, Scan, Shades, SharedRows};
use crate::memory::{Budget, allocate};
use crate::simd::{Portable, Simd, with_simd};
use crate::{Aging, Engine, EngineKind, PendingFrame};
use rows::PlainRows;
use std::ops::Range;
use std::sync::{Arc, Mutex};
use teem_core::board::{AGE_PLANES, Bitmap, Frame, Grid, Rect, Shading, Soup, Survey, View, bit_range};
use teem_core::error::Result;
use teem_core::platform::threads::{Pool, share};
use teem_core::rule::{CompiledCount, Rule, Transition};

/// Waking another thread takes as long as stepping about so many cells.
const FEWEST_CELLS_FOR_A_THREAD: u64 = 1 << 17;

const ROWS_A_TASK: usize = 128;

/// What steps one kind of transition.
trait Stepper: Send + Sync {
    /// The planes that it keeps after the rule's own.
    fn own_planes(&self) -> usize {
        0
    }

    /// The words that each thread needs.
    fn scratch_words(&self) -> usize;

    /// More bands share uneven work better, but each starts by going through the rows above it.
    fn bands_for_a_thread(&self) -> usize;

    /// Gets both copies of the board ready, after its cells have been changed.
    fn prepare(&self, _board: &mut PlainRows, _spare: &mut PlainRows) {}

    /// Steps some `rows` from an even or `odd` generation. `after` holds them as they were in the generation before it.
    fn step(&self, before: &PlainRows, rows: Range<i64>, after: &mut [u64], odd: bool, scratch: &mut [u64]);
}

pub(crate) struct PlainEngine {
    config: CpuConfig,
    pool: Arc<Pool>,
    rule: Rule,
    stepper: Box<dyn Stepper>,
    odd: bool,
    board: PlainRows,
    spare: PlainRows,
    is_prepared: bool,
    /// For each word of the first plane. Empty unless ages are kept.
    ages: Vec<Ages<u64>>,
    /// One for each thread.
    scratches: Vec<Mutex<Vec<u64>>>,
    shared_rows: SharedRows,
}

fn stepper_for<S: Simd>(simd: S, rule: &Rule, grid: Grid) -> Box<dyn Stepper> {
    match rule.transition() {
        Transition::Count(count) => count::stepper(simd, CompiledCount::of(count), grid),
        Transition::States(tree) => Box::new(lookup::Lookup::new(tree.clone(), rule.planes(), grid)),
        Transition::Block(_) => unreachable!("a circuit has the engine of tiles"),
    }
}

impl PlainEngine {
    pub fn start(config: CpuConfig, grid: Grid, rule: &Rule, budget: &mut Budget) -> Result<Box<dyn Engine>> {
        let stepper = with_simd!(config.level, stepper_for(rule, grid));
        let threads = config.threads.min(grid.bounds().area().div_ceil(FEWEST_CELLS_FOR_A_THREAD) as usize);
        let planes = rule.planes() + stepper.own_planes();
        let words = 2 * PlainRows::words_needed(grid, planes) + (threads * stepper.scratch_words()) as u64;
        budget.spend_on_board(grid.size, 8 * words)?;
        Ok(Box::new(Self {
            config,
            pool: Pool::new(threads).map_err(|cause| cpu::no_threads(threads, cause))?.into(),
            rule: rule.clone(),
            odd: false,
            board: PlainRows::new(grid, planes)?,
            spare: PlainRows::new(grid, planes)?,
            is_prepared: false,
            ages: Vec::new(),
            scratches: (0..threads)
                .map(|_| allocate(stepper.scratch_words()).map(Mutex::new))
                .collect::<Result<_>>()?,
            shared_rows: SharedRows::default(),
            stepper,
        }))
    }

    /// It runs in the pool.
    fn step(&mut self, aging: Aging) {
        let Self { stepper, board, spare, scratches, ages, odd, .. } = self;
        let bounds = board.bounds;
        let bands = if scratches.len() == 1 { 1 } else { scratches.len() * stepper.bands_for_a_thread() };
        let height = (bounds.height() as usize).div_ceil(bands);
        share(spare.words.chunks_mut(height * board.pitch()).enumerate(), |(band, after)| {
            let top = bounds.top + (band * height) as i64;
            // With one thread there is no pool, and the caller may be in one of its own.
            let scratch = &scratches[rayon::current_thread_index().unwrap_or(0) % scratches.len()];
            let rows = top..bounds.bottom.min(top + height as i64);
            stepper.step(board, rows, after, *odd, &mut scratch.lock().expect("no holder panics"));
        });
        if aging == Aging::Track {
            share(
                ages.chunks_mut(ROWS_A_TASK * board.stride).zip(bounds.rows().step_by(ROWS_A_TASK)),
                |(ages, top)| {
                    for (ages, y) in ages.chunks_mut(board.stride).zip(top..) {
                        grow_older(Portable, board.row(0, y), spare.row(0, y), ages);
                    }
                },
            );
        }
        std::mem::swap(board, spare);
        *odd = !*odd;
    }
}

impl Engine for PlainEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Cpu
    }

    fn device(&self) -> String {
        self.config.describe()
    }

    fn stride(&self) -> u64 {
        1
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        assert!(*rule == self.rule, "no other rule suits this board");
        Ok(())
    }

    fn set_parity(&mut self, odd: bool) {
        self.odd = odd;
    }

    fn advance(&mut self, generations: u64, aging: Aging) -> Result<()> {
        if !std::mem::replace(&mut self.is_prepared, true) {
            self.stepper.prepare(&mut self.board, &mut self.spare);
        }
        let pool = self.pool.clone();
        pool.install(|| (0..generations).for_each(|_| self.step(aging)));
        Ok(())
    }

    fn age_bytes(&self) -> u64 {
        8 * PlainRows::words_needed(self.board.grid, AGE_PLANES)
    }

    fn keep_ages(&mut self, keep: bool) -> Result<()> {
        self.ages = Vec::new();
        if keep {
            self.ages = allocate(PlainRows::words_needed(self.board.grid, 1) as usize)?;
        }
        Ok(())
    }

    fn fill(&mut self, soup: Soup) -> Result<()> {
        self.is_prepared = false;
        bytemuck::fill_zeroes(&mut self.ages);
        let bounds = self.board.bounds;
        let pitch = self.board.pitch();
        let fill_row = |(words, y): (&mut [u64], i64)| {
            let mut row = Bitmap::new(Rect::new(bounds.left, y, bounds.width(), 1));
            soup.draw(&mut row);
            let cells = row.row(row.rect().top);
            words[..cells.len()].copy_from_slice(cells);
            words[cells.len()..].fill(0);
        };
        let tasks = self.board.words.chunks_mut(ROWS_A_TASK * pitch).zip(bounds.rows().step_by(ROWS_A_TASK));
        self.pool.install(|| share(tasks, |(words, top)| words.chunks_mut(pitch).zip(top..).for_each(fill_row)));
        Ok(())
    }

    fn write(&mut self, planes: &[Bitmap]) -> Result<()> {
        self.is_prepared = false;
        let rect = planes[0].rect();
        let span = self.board.span_of(rect);
        for y in rect.rows() {
            for plane in 0..self.rule.planes() {
                let written = planes.get(plane).map(|cells| cells.row(y));
                for (index, word) in self.board.row_mut(plane, y)[span.clone()].iter_mut().enumerate() {
                    let x = planes[0].origin() + 64 * index as i64;
                    *word = *word & !bit_range(rect.left - x, rect.right - x) | written.map_or(0, |words| words[index]);
                }
            }
            let first = (y - self.board.bounds.top) as usize * self.board.stride + span.start;
            for (ages, alive) in self.ages.iter_mut().skip(first).zip(&self.board.row(0, y)[span.clone()]) {
                *ages = ages.map(|bits| bits & alive);
            }
        }
        Ok(())
    }

    fn read(&mut self, rect: Rect) -> Result<Vec<Bitmap>> {
        let mut planes = Bitmap::planes(rect, self.rule.planes());
        let span = self.board.span_of(rect);
        for (plane, cells) in planes.iter_mut().enumerate() {
            for y in rect.rows() {
                cells.row_mut(y).copy_from_slice(&self.board.row(plane, y)[span.clone()]);
                rows::clip(cells.row_mut(y), rect);
            }
        }
        Ok(planes)
    }

    fn population(&mut self) -> Result<u64> {
        let count_row = |y| self.board.row(0, y).iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
        Ok(self.board.bounds.rows().map(count_row).sum())
    }

    fn survey(&mut self) -> Result<Survey> {
        let board = &self.board;
        let of_plane = |plane| {
            let of_rows = |top: i64| {
                let rows = (top..board.bounds.bottom).take(ROWS_A_TASK);
                rows.map(|y| Survey::of_row(board.origin(), y, board.row(plane, y)))
                    .fold(Survey::default(), Survey::merge)
            };
            let parts = self.pool.install(|| share(board.bounds.rows().step_by(ROWS_A_TASK), of_rows));
            parts.into_iter().fold(Survey::default(), Survey::merge)
        };
        Ok(Survey::of_planes((0..self.rule.planes()).map(of_plane)))
    }

    fn frame(&mut self, view: View) -> Result<Frame> {
        self.live_frame(view, Frame::default())?.wait()
    }

    fn live_frame(&mut self, view: View, spare: Frame) -> Result<PendingFrame> {
        let has_ages = !self.ages.is_empty();
        let ages = (0..AGE_PLANES).filter(|_| has_ages).map(Plane::Age);
        let planes: Vec<_> = (0..self.rule.planes()).map(Plane::Cells).chain(ages).collect();
        let shades = Shades { shading: Shading::new(self.rule.states(), has_ages), planes: &planes, unit: 1 };
        let scanned = Scanned { board: &self.board, ages: &self.ages };
        let frame = self.pool.install(|| cpu::frame(&scanned, view, &shades, &mut self.shared_rows, spare));
        Ok(PendingFrame::Ready(frame))
    }
}

/// What a frame is made from.
struct Scanned<'a> {
    board: &'a PlainRows,
    ages: &'a [Ages<u64>],
}

impl Scan for Scanned<'_> {
    fn bounds(&self) -> Rect {
        self.board.bounds
    }

    fn scan_rows<K: RowSink>(&self, rect: Rect, planes: &[Plane], new_sink: impl Fn() -> K + Sync) {
        let span = self.board.span_of(rect);
        share(rect.rows().step_by(ROWS_A_TASK), |top| {
            let mut sink = new_sink();
            let mut lines = vec![0; planes.len() * span.len()];
            for y in (top..rect.bottom).take(ROWS_A_TASK) {
                for (&plane, line) in planes.iter().zip(lines.chunks_mut(span.len())) {
                    match plane {
                        Plane::Cells(plane) => line.copy_from_slice(&self.board.row(plane, y)[span.clone()]),
                        Plane::Age(bit) => {
                            let ages = &self.ages[(y - self.board.bounds.top) as usize * self.board.stride..];
                            line.iter_mut().zip(&ages[span.start..]).for_each(|(word, ages)| *word = ages[bit]);
                        }
                        Plane::Past(_) | Plane::Steady => unreachable!("it keeps no copies"),
                    }
                    rows::clip(line, rect);
                }
                sink.take_row(rect.left & !63, y, &lines);
            }
            sink.finish();
        });
    }
}
