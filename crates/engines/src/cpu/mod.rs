//! The CPU engine: bit-sliced SIMD on all cores, blocked in time. `layout` and `round` explain how.

pub mod batch;
mod count;
mod exchange;
mod frame;
mod halo;
mod kernel;
mod layout;
mod plain;
mod round;
mod seams;
mod sinks;
mod tiles;
mod transpose;

pub(crate) use frame::{Scan, Shades, SharedRows, frame};
pub use layout::TileLimits;
pub(crate) use tiles::{Plane, RowSink};

use super::kernels::{Kernel, RowShape};
use super::memory::Budget;
use super::past::{COPIES, Past};
use super::simd::{Simd, SimdLevel, with_simd};
use super::{Aging, Engine, EngineKind, PendingFrame};
use count::Sampling;
use exchange::Exchange;
use plain::PlainEngine;

use layout::{Layout, MOST_WORDS};
use seams::Seams;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex};
use teem_core::board::{AGE_PLANES, Bitmap, Frame, Grid, Rect, Shading, Soup, Survey, View, bit_range, word_at};
use teem_core::error::{Error, Remedy, Result};
use teem_core::numbers::counted;
use teem_core::platform::IN_A_BROWSER;
use teem_core::platform::threads::Pool;
use teem_core::rule::{CompiledRule, Rule};
use tiles::{Tiles, columns_of};

#[derive(Clone, Copy, Debug)]
pub struct CpuConfig {
    pub level: SimdLevel,
    pub threads: usize,
    pub limits: TileLimits,
}

impl CpuConfig {
    /// The best instruction set, on `threads` or else on all cores.
    pub fn new(threads: Option<usize>) -> Self {
        let threads = threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        Self { level: SimdLevel::best(), threads, limits: TileLimits::default() }
    }

    pub fn describe(&self) -> String {
        let system = sysinfo::System::new_with_specifics(
            sysinfo::RefreshKind::nothing().with_cpu(sysinfo::CpuRefreshKind::nothing()),
        );
        let brand = system
            .iter()
            .flat_map(sysinfo::System::cpus)
            .next()
            .map(|cpu| cpu.brand().trim())
            .filter(|brand| !brand.is_empty());
        format!(
            "{} ({}, {})",
            brand.unwrap_or(if IN_A_BROWSER { "this processor" } else { std::env::consts::ARCH }),
            self.level.name(),
            counted(self.threads, "thread")
        )
    }

    /// What an engine would take, without starting one.
    pub(crate) fn needs(self, grid: Grid, compiled: &CompiledRule) -> Needs {
        let layout_for = |threads| Layout::new(grid, compiled, self.level.lanes(), threads, self.limits);
        let [alone, shared] = [1, self.threads].map(layout_for);
        // A small board is stepped before another thread has woken. Other limits are for testing the seams.
        let is_alone = self.limits == TileLimits::default() && alone.cost(1) <= shared.cost(self.threads);
        let (layout, threads) =
            if is_alone { (alone, 1) } else { (shared, self.threads.min(shared.columns * shared.tiers)) };
        Needs {
            layout,
            threads,
            board_bytes: layout.bytes(threads) + Seams::bytes_needed(&layout),
            age_bytes: AGE_PLANES as u64 * layout.plane_bytes(),
            past_bytes: COPIES as u64 * layout.plane_bytes(),
            stride: layout.depth() as u64,
        }
    }

    pub fn start(self, grid: Grid, rule: &Rule, budget: &mut Budget) -> Result<Box<dyn Engine>> {
        match rule.block() {
            Some(_) => self.start_compiled(grid, CompiledRule::of(rule), budget),
            None => PlainEngine::start(self, grid, rule, budget),
        }
    }

    pub fn start_compiled(self, grid: Grid, compiled: CompiledRule, budget: &mut Budget) -> Result<Box<dyn Engine>> {
        with_simd!(self.level, CpuEngine::start(self, grid, compiled, budget))
    }
}

pub(crate) fn no_threads(threads: usize, cause: rayon::ThreadPoolBuildError) -> Error {
    Error::memory(format!("cannot start {threads} threads ({cause})")).with(Remedy::FewerThreads)
}

pub(crate) struct Needs {
    layout: Layout,
    threads: usize,
    pub board_bytes: u64,
    pub age_bytes: u64,
    pub past_bytes: u64,
    pub stride: u64,
}

struct CpuEngine<S: Simd> {
    config: CpuConfig,
    pool: Pool,
    kernel: Arc<Kernel>,
    odd: bool,
    tiles: Tiles<S>,
    exchange: Exchange<S::Word>,
    shared_rows: SharedRows,
    steady_age: u8,
}

impl<S: Simd> CpuEngine<S> {
    fn start(
        simd: S,
        config: CpuConfig,
        grid: Grid,
        compiled: CompiledRule,
        budget: &mut Budget,
    ) -> Result<Box<dyn Engine>> {
        let Needs { layout, threads, board_bytes, .. } = config.needs(grid, &compiled);
        budget.spend_on_board(grid.size, board_bytes)?;
        log::debug!("the CPU engine cuts {} into {layout:?}", grid.size);
        let pool = Pool::new(threads).map_err(|cause| no_threads(threads, cause))?;
        let (tiles, exchange) = pool.install(|| (Tiles::new(simd, layout), Exchange::new(&layout, threads)));
        Ok(Box::new(Self {
            config,
            pool,
            kernel: Kernel::of(&compiled, S::LEVEL, RowShape::Spiral(layout.words)),
            odd: false,
            tiles: tiles?,
            exchange: exchange?,
            shared_rows: SharedRows::default(),
            steady_age: 0,
        }))
    }

    fn run_rounds(&mut self, generations: u64, aging: Aging, sampling: Option<Sampling<'_>>) {
        let stride = self.stride();
        self.pool.install(|| {
            let mut done = 0;
            while done < generations {
                let depth = (generations - done).min(stride);
                let sampling = sampling.map(|sampling| Sampling { done, ..sampling });
                self.exchange.round(&mut self.tiles, &self.kernel, self.odd, depth as usize, aging, sampling);
                self.odd ^= depth % 2 == 1;
                done += depth;
            }
        });
    }

    fn edit(&mut self, plane: usize, rect: Rect, change: impl Fn(i64, i64, &mut [u64]) + Send + Sync) {
        self.pool.install(|| self.tiles.edit(plane, rect, change));
        self.exchange.forget_borders(&self.tiles.layout, rect);
    }

    fn read_plane(&self, rect: Rect, plane: Plane) -> Bitmap {
        let cells = Mutex::new(Bitmap::new(rect));
        self.pool.install(|| self.tiles.scan(rect, &[plane], || &cells));
        cells.into_inner().expect("no holder panics")
    }
}

impl<S: Simd> Engine for CpuEngine<S> {
    fn kind(&self) -> EngineKind {
        EngineKind::Cpu
    }

    fn device(&self) -> String {
        CpuConfig { level: S::LEVEL, ..self.config }.describe()
    }

    fn stride(&self) -> u64 {
        self.tiles.layout.depth() as u64
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.kernel = Kernel::of(&CompiledRule::of(rule), S::LEVEL, RowShape::Spiral(self.tiles.layout.words));
        Ok(())
    }

    fn set_parity(&mut self, odd: bool) {
        self.odd = odd;
    }

    fn advance(&mut self, generations: u64, aging: Aging) -> Result<()> {
        self.run_rounds(generations, aging, None);
        Ok(())
    }

    fn advance_counting(&mut self, every: u64, margins: &[Rect], populations: &mut [u64]) -> Result<()> {
        let sums: Vec<_> = populations.iter().map(|_| AtomicU64::new(0)).collect();
        let sampling = Sampling { done: 0, every, margins, populations: &sums };
        self.run_rounds(every * sums.len() as u64, Aging::Skip, Some(sampling));
        populations.iter_mut().zip(sums).for_each(|(population, sum)| *population = sum.into_inner());
        Ok(())
    }

    fn age_bytes(&self) -> u64 {
        AGE_PLANES as u64 * self.tiles.layout.plane_bytes()
    }

    fn keep_ages(&mut self, keep: bool) -> Result<()> {
        self.tiles.ages.clear();
        if keep {
            self.tiles.ages = self.pool.install(|| columns_of(&self.tiles.layout, 1, self.tiles.layout.words))?;
        }
        Ok(())
    }

    fn fill(&mut self, soup: Soup) -> Result<()> {
        let simd = self.tiles.simd;
        self.tiles.ages.iter_mut().for_each(|column| bytemuck::fill_zeroes(column));
        self.tiles.cells[self.tiles.layout.columns..].iter_mut().for_each(|column| bytemuck::fill_zeroes(column));
        self.edit(0, self.tiles.layout.bounds, |x, y, line| {
            simd.run(
                #[inline(always)]
                || {
                    // A tile's row can begin anywhere in a word of the soup, and so reach into one more.
                    let mut aligned = [[0; 8]; MOST_WORDS / 8 + 1];
                    for (x, words) in (x & !63..).step_by(8 * 64).zip(&mut aligned[..line.len() / 8 + 1]) {
                        *words = soup.words(x, y);
                    }
                    for (offset, word) in (x & 63..).step_by(64).zip(line) {
                        *word = word_at(aligned.as_flattened(), offset);
                    }
                },
            );
        });
        Ok(())
    }

    fn write(&mut self, planes: &[Bitmap]) -> Result<()> {
        let rect = planes[0].rect();
        for plane in 0..self.kernel.rule.planes {
            let cells = planes.get(plane);
            self.edit(
                plane,
                rect,
                #[inline(always)]
                |x, y, line| {
                    let (row, origin) = cells.map_or((&[][..], 0), |cells| (cells.row(y), cells.origin()));
                    for (x, word) in (x..).step_by(64).zip(line) {
                        *word = *word & !bit_range(rect.left - x, rect.right - x) | word_at(row, x - origin);
                    }
                },
            );
        }
        Ok(())
    }

    fn read(&mut self, rect: Rect) -> Result<Vec<Bitmap>> {
        Ok((0..self.kernel.rule.planes).map(|plane| self.read_plane(rect, Plane::Cells(plane))).collect())
    }

    fn population(&mut self) -> Result<u64> {
        Ok(self.pool.install(|| self.tiles.population()))
    }

    fn survey(&mut self) -> Result<Survey> {
        Ok(Survey::of_planes((0..self.kernel.rule.planes).map(|plane| {
            let parts = self
                .pool
                .install(|| self.tiles.scan(self.tiles.layout.bounds, &[Plane::Cells(plane)], Survey::default));
            parts.into_iter().fold(Survey::default(), Survey::merge)
        })))
    }

    fn frame(&mut self, view: View) -> Result<Frame> {
        self.live_frame(view, Frame::default())?.wait()
    }

    fn live_frame(&mut self, view: View, spare: Frame) -> Result<PendingFrame> {
        let has_ages = !self.tiles.ages.is_empty();
        let has_past = !self.tiles.past.is_empty();
        let mut planes: Vec<_> = (0..self.kernel.rule.planes).map(Plane::Cells).collect();
        let mut unit = 1;
        if has_ages {
            planes.extend((0..AGE_PLANES).map(Plane::Age));
        } else if has_past && self.steady_age > 0 {
            planes.push(Plane::Steady);
            unit = self.steady_age;
        }
        let shades =
            Shades { shading: Shading::new(self.kernel.rule.states, has_ages || has_past), planes: &planes, unit };
        let frame = self.pool.install(|| frame(&self.tiles, view, &shades, &mut self.shared_rows, spare));
        Ok(PendingFrame::Ready(frame))
    }

    fn past(&mut self) -> Option<&mut dyn Past> {
        Some(self)
    }
}

impl<S: Simd> Past for CpuEngine<S> {
    fn past_bytes(&self) -> u64 {
        COPIES as u64 * self.tiles.layout.plane_bytes()
    }

    fn keep_past(&mut self, keep: bool) -> Result<()> {
        self.tiles.past.clear();
        if keep {
            self.tiles.past = self.pool.install(|| columns_of(&self.tiles.layout, COPIES, self.tiles.layout.words))?;
        }
        Ok(())
    }

    fn remember(&mut self, copy: usize) -> Result<()> {
        self.pool.install(|| self.tiles.remember(copy));
        Ok(())
    }

    fn recall(&mut self, copy: usize, rect: Rect) -> Result<Bitmap> {
        Ok(self.read_plane(rect, Plane::Past(copy)))
    }

    fn set_steady_age(&mut self, age: u8) {
        self.steady_age = age;
    }
}
