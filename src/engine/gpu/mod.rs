//! The GPU engine: bit-sliced compute shaders over ping-pong storage textures. `layout` explains how.

pub(super) mod batch;
mod circuit;
mod halo;
mod kernel;
mod layout;
mod observe;
mod passes;
mod stepper;
mod tiles;
mod transfer;
pub(crate) mod tuning;

pub(crate) use kernel::Kernel;
pub(crate) use layout::TextureLimits;

use crate::gpu::Gpu;
use layout::Layout;
use stepper::Stepper;
use teem_core::board::{AGE_PLANES, Bitmap, Frame, Grid, Rect, Soup, Survey, View};
use teem_core::error::Result;
use teem_core::rule::{CompiledRule, Rule};
use teem_engines::memory::Budget;
use teem_engines::{Aging, Engine, EngineKind};
use tiles::Tiles;

#[derive(Clone)]
pub(crate) struct GpuConfig {
    pub gpu: Gpu,
    pub kernel: Kernel,
    pub limits: TextureLimits,
}

impl GpuConfig {
    pub fn untuned(gpu: Gpu) -> Self {
        Self { kernel: Kernel::untuned(&gpu), limits: TextureLimits::of(&gpu), gpu }
    }

    pub fn bytes_needed(&self, grid: Grid, rule: &Rule) -> u64 {
        const TEXTURES_A_TILE: u64 = 2;
        TEXTURES_A_TILE * rule.planes() as u64 * Layout::new(grid, rule.planes(), self.limits).plane_bytes()
    }

    pub fn start(self, grid: Grid, rule: &Rule, budget: &mut Budget) -> Result<Box<dyn Engine>> {
        budget.spend_on_board(grid.size, self.bytes_needed(grid, rule))?;
        Ok(Box::new(GpuEngine::new(self, grid, rule)?))
    }
}

struct GpuEngine {
    tiles: Tiles,
    kernel: Kernel,
    rule: CompiledRule,
    /// The parity of the generation that the board is at.
    odd: bool,
    stepper: Stepper,
}

impl GpuEngine {
    fn new(config: GpuConfig, grid: Grid, rule: &Rule) -> Result<Self> {
        let tiles = Tiles::new(config.gpu, Layout::new(grid, rule.planes(), config.limits))?;
        let rule = CompiledRule::of(rule);
        let stepper = Stepper::new(&tiles, config.kernel, &rule)?;
        Ok(Self { tiles, kernel: config.kernel, rule, odd: false, stepper })
    }

    fn prepare_steps(&mut self) -> Result<()> {
        self.stepper = Stepper::new(&self.tiles, self.kernel, &self.rule)?;
        Ok(())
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
        self.rule = CompiledRule::of(rule);
        self.prepare_steps()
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
        self.tiles.keep_ages(keep)?;
        self.prepare_steps()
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
        observe::population(&self.tiles)
    }

    fn survey(&mut self) -> Result<Survey> {
        observe::survey(&self.tiles)
    }

    fn frame(&mut self, view: View) -> Result<Frame> {
        observe::frame(&self.tiles, view, self.rule.states)
    }
}
