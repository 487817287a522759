//! The GPU engine: bit-sliced compute shaders over ping-pong storage textures. `layout` explains how.

pub(super) mod batch;
mod circuit;
mod frame;
mod halo;
mod kernel;
mod layout;
mod observe;
mod passes;
mod sleep;
mod stepper;
mod tiles;
mod transfer;
mod trial;
pub(crate) mod tuning;

pub(crate) use kernel::Kernel;
pub(crate) use layout::TextureLimits;
pub(crate) use sleep::SleepPolicy;

use crate::gpu::{Dispatch, Gpu};
use frame::Framer;
use layout::Layout;
use observe::Count;
use sleep::Sleeper;
use stepper::Stepper;
use teem_core::board::{AGE_PLANES, Bitmap, Frame, Grid, Rect, Soup, Survey, View};
use teem_core::error::Result;
use teem_core::rule::{CompiledRule, Rule};
use teem_engines::memory::Budget;
use teem_engines::view_ages::{COPIES, Past};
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
        TEXTURES_A_TILE * rule.planes() as u64 * Layout::new(grid, rule.planes(), self.limits).plane_bytes()
    }

    pub fn start(self, grid: Grid, rule: &Rule, budget: &mut Budget) -> Result<Box<dyn Engine>> {
        budget.spend_on_board(grid.size, self.bytes_needed(grid, rule))?;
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
    rule: CompiledRule,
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
        let tiles = Tiles::new(config.gpu.clone(), Layout::new(grid, rule.planes(), config.limits))?;
        let rule = CompiledRule::of(rule);
        let stepper = Stepper::new(&tiles, kernel, &rule)?;
        Ok(Self { config, tiles, kernel, rule, odd: false, stepper, prepared: Prepared::default() })
    }

    /// If this fails, the engine goes on as it was.
    fn step_with(&mut self, kernel: Kernel, rule: CompiledRule) -> Result<()> {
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
        self.step_with(kernel, CompiledRule::of(rule))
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
        let tiles = &self.tiles;
        get_or_prepare(&mut self.prepared.quick_counts[tiles.current], || Count::quick(tiles))?.population(tiles)
    }

    fn survey(&mut self) -> Result<Survey> {
        let tiles = &self.tiles;
        get_or_prepare(&mut self.prepared.thorough_counts[tiles.current], || Count::thorough(tiles))?.survey(tiles)
    }

    fn frame(&mut self, view: View) -> Result<Frame> {
        self.live_frame(view, Frame::default())?.wait()
    }

    fn live_frame(&mut self, view: View, spare: Frame) -> Result<PendingFrame> {
        self.prepared.framer.start(&self.tiles, view, self.rule.states, spare)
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
