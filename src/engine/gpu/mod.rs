//! The GPU engine: bit-sliced compute shaders over ping-pong storage textures. `layout` explains how.

pub(super) mod batch;
mod circuit;
mod count;
mod frame;
mod halo;
mod kernel;
mod layout;
mod lookup;
mod observe;
mod passes;
mod sleep;
pub(crate) mod soups;
mod stepper;
mod tiles;
mod transfer;
mod trial;
pub(crate) mod tuning;

pub(crate) use kernel::Kernel;
pub(crate) use layout::TextureLimits;
pub(crate) use sleep::SleepPolicy;

use crate::gpu::{Dispatch, Gpu};
use count::Counter;
use frame::Framer;
use layout::Layout;
use observe::Count;
use sleep::Sleeper;
use stepper::Stepper;
use teem_core::board::{AGE_PLANES, Bitmap, Frame, Grid, Rect, Soup, Survey, View};
use teem_core::error::{Error, Remedy, Result};
use teem_core::rule::{CompiledCount, Rule, Transition};
use teem_engines::memory::Budget;
use teem_engines::past::{COPIES, Past};
use teem_engines::{Aging, Engine, EngineKind, PendingFrame};
use tiles::{Kept, Tiles};

#[derive(Clone)]
pub(crate) struct GpuConfig {
    pub gpu: Gpu,
    pub kernel: Kernel,
    pub limits: TextureLimits,
    /// Whether the kernel must first match the CPU under each rule, or else give way to a plainer one.
    pub checks_kernel: bool,
    /// With none, the engine is always dense.
    pub sleep: Option<SleepPolicy>,
}

impl GpuConfig {
    pub fn untuned(gpu: Gpu) -> Self {
        Self { kernel: Kernel::untuned(&gpu), limits: TextureLimits::of(&gpu), checks_kernel: false, sleep: None, gpu }
    }

    pub fn bytes_needed(&self, grid: Grid, rule: &Rule) -> u64 {
        const TEXTURES_A_TILE: u64 = 2;
        let layout = Layout::new(grid, rule, self.limits);
        let scratch = match rule.transition() {
            Transition::Block(_) => 0,
            Transition::Count(count) => {
                Counter::scratch_bytes(&CompiledCount::of(count), &layout, self.kernel.threads).iter().sum()
            }
            Transition::States(tree) => size_of_val(&tree.entries[..]) as u64,
        };
        TEXTURES_A_TILE * rule.planes() as u64 * layout.plane_bytes() + scratch
    }

    /// Fails unless the device can run the rule on such a board, and spends the memory for that.
    pub fn provide(&self, grid: Grid, rule: &Rule, budget: &mut Budget) -> Result<()> {
        if !self.limits.can_hold(rule) {
            let cause =
                format!("the textures of {} are too small for the range and states of {rule}", self.gpu.adapter);
            return Err(Error::device(cause).with(Remedy::CpuEngine));
        }
        budget.spend_on_board(grid.size, self.bytes_needed(grid, rule))
    }

    pub fn start(self, grid: Grid, rule: &Rule, budget: &mut Budget) -> Result<Box<dyn Engine>> {
        self.provide(grid, rule, budget)?;
        let dense = GpuEngine::new(self, grid, rule)?;
        Ok(match dense.config.sleep {
            Some(policy) => Sleeper::wrap(dense, policy, rule, budget),
            None => Box::new(dense),
        })
    }

    /// The kernel that it runs on such a board.
    pub fn kernel_for(&self, grid: Grid, rule: &Rule) -> Result<Kernel> {
        if self.checks_kernel { trial::first_sound_kernel(self, grid, rule) } else { Ok(self.kernel) }
    }
}

struct GpuEngine {
    config: GpuConfig,
    tiles: Tiles,
    /// The one in use, which may be plainer than the configuration's.
    kernel: Kernel,
    rule: Rule,
    /// The parity of the generation that the board is at.
    odd: bool,
    stepper: Stepper,
    prepared: Prepared,
}

/// Work that a window asks for at every frame, kept from its first use. Lists are by [`Tiles::current`].
#[derive(Default)]
struct Prepared {
    framer: Framer,
    quick_counts: [Option<Count>; 2],
    /// What those count.
    counted_rows: Rect,
    thorough_counts: [Option<Count>; 2],
    remembering: [[Option<Vec<Dispatch>>; COPIES]; 2],
}

fn get_or_prepare<T>(kept: &mut Option<T>, prepare: impl FnOnce() -> Result<T>) -> Result<&T> {
    let work = kept.take().map_or_else(prepare, Ok)?;
    Ok(kept.insert(work))
}

impl GpuEngine {
    fn new(config: GpuConfig, grid: Grid, rule: &Rule) -> Result<Self> {
        // A trial needs some memory, which the board may not leave.
        let kernel = config.kernel_for(grid, rule)?;
        let tiles = Tiles::new(config.gpu.clone(), Layout::new(grid, rule, config.limits))?;
        let rule = rule.clone();
        let stepper = Stepper::new(&tiles, kernel, &rule)?;
        Ok(Self { config, tiles, kernel, rule, odd: false, stepper, prepared: Prepared::default() })
    }

    /// If this fails, the engine goes on as it was.
    fn step_with(&mut self, kernel: Kernel, rule: Rule) -> Result<()> {
        self.stepper = Stepper::new(&self.tiles, kernel, &rule)?;
        self.kernel = kernel;
        self.rule = rule;
        Ok(())
    }

    /// Hears that something other than its stepper has advanced the board.
    fn note_other_steps(&mut self, generations: u64) {
        self.odd ^= generations % 2 == 1;
        self.stepper.invalidate_halos();
    }

    fn keep(&mut self, kept: Kept) -> Result<()> {
        // These hold on to what was kept before.
        self.prepared = Prepared::default();
        self.tiles.keep(kept)?;
        self.step_with(self.kernel, self.rule.clone())
    }
}

impl Engine for GpuEngine {
    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn device(&self) -> String {
        self.tiles.gpu.adapter.to_string()
    }

    fn stride(&self) -> u64 {
        self.stepper.depth()
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        let kernel = self.config.kernel_for(self.tiles.layout.grid, rule)?;
        self.step_with(kernel, rule.clone())
    }

    fn set_parity(&mut self, odd: bool) {
        self.odd = odd;
    }

    fn advance(&mut self, generations: u64, aging: Aging) -> Result<()> {
        let odd = self.odd;
        self.odd ^= generations % 2 == 1;
        self.stepper.advance(&mut self.tiles, odd, generations, aging)
    }

    fn age_bytes(&self) -> u64 {
        AGE_PLANES as u64 * self.tiles.layout.plane_bytes()
    }

    fn keep_ages(&mut self, keep: bool) -> Result<()> {
        self.keep(if keep { Kept::Ages } else { Kept::Nothing })
    }

    fn fill(&mut self, soup: Soup) -> Result<()> {
        self.stepper.invalidate_halos();
        transfer::fill(&self.tiles, soup)
    }

    fn write(&mut self, planes: &[Bitmap]) -> Result<()> {
        self.stepper.invalidate_halos();
        transfer::write(&self.tiles, planes)
    }

    fn read(&mut self, rect: Rect) -> Result<Vec<Bitmap>> {
        transfer::read(&self.tiles, rect)
    }

    fn population(&mut self) -> Result<u64> {
        self.population_within(&[])
    }

    fn population_within(&mut self, margins: &[Rect]) -> Result<u64> {
        let tiles = &self.tiles;
        let rows = tiles.layout.bounds.within(margins);
        if rows.height() == 0 {
            return Ok(0);
        } else if std::mem::replace(&mut self.prepared.counted_rows, rows) != rows {
            self.prepared.quick_counts = Default::default();
        }
        get_or_prepare(&mut self.prepared.quick_counts[tiles.current], || Count::quick(tiles, rows))?.population(tiles)
    }

    fn survey(&mut self) -> Result<Survey> {
        let tiles = &self.tiles;
        get_or_prepare(&mut self.prepared.thorough_counts[tiles.current], || Count::thorough(tiles))?.survey(tiles)
    }

    fn frame(&mut self, view: View) -> Result<Frame> {
        self.live_frame(view, Frame::default())?.wait()
    }

    fn live_frame(&mut self, view: View, spare: Frame) -> Result<PendingFrame> {
        self.prepared.framer.start(&self.tiles, view, self.rule.states(), spare)
    }

    fn past(&mut self) -> Option<&mut dyn Past> {
        Some(self)
    }
}

impl Past for GpuEngine {
    fn past_bytes(&self) -> u64 {
        COPIES as u64 * self.tiles.layout.plane_bytes()
    }

    fn keep_past(&mut self, keep: bool) -> Result<()> {
        self.keep(if keep { Kept::Past { steady_age: 0 } } else { Kept::Nothing })
    }

    fn remember(&mut self, copy: usize) -> Result<()> {
        let tiles = &self.tiles;
        let kept = &mut self.prepared.remembering[tiles.current][copy];
        tiles.gpu.start(get_or_prepare(kept, || transfer::prepare_remembering(tiles, copy))?)
    }

    fn recall(&mut self, copy: usize, rect: Rect) -> Result<Bitmap> {
        transfer::recall(&self.tiles, copy, rect)
    }

    fn set_steady_age(&mut self, age: u8) {
        if let Kept::Past { steady_age } = &mut self.tiles.kept {
            *steady_age = age;
        }
    }
}
