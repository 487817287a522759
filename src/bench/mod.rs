//! Checking and timing the engines, with Golly's as the peer.

pub(crate) mod bgolly;
pub(crate) mod brief;
mod frames;
pub(crate) mod long;
pub(crate) mod plane;
pub(crate) mod sweep;

use crate::engine::choice::Resources;
use crate::engine::gpu::GpuConfig;
use std::sync::Arc;
use std::time::Duration;
use teem_core::board::{Edges, Grid, Size, Soup};
use teem_core::error::{Error, Result};
use teem_core::platform::Instant;
use teem_core::rule::Rule;
use teem_engines::conformance::first_wrong_cell;
use teem_engines::cpu::CpuConfig;
use teem_engines::memory::Budget;
use teem_engines::reference::Reference;
use teem_engines::{Aging, Engine, EngineKind};

/// Both programs get this much.
pub(crate) const MEMORY: u64 = 4 << 30;

const SEED: u64 = 1;

/// An engine in one configuration.
pub(crate) enum Contender {
    Gpu(Box<GpuConfig>),
    Cpu(CpuConfig),
}

/// The generations that a board is timed over: 1,024 at 4096x4096, and fewer as the side grows.
/// A rule that is no circuit gets fewer, since bgolly takes a hundred times as long over each.
pub(crate) fn generations_for(size: Size, rule: &Rule) -> u64 {
    let for_a_circuit = ((1 << 22) / size.centred().area().isqrt()).clamp(64, 1 << 14);
    if rule.block().is_some() { for_a_circuit } else { (for_a_circuit / 64).max(8) }
}

impl Contender {
    pub fn kind(&self) -> EngineKind {
        match self {
            Self::Gpu(_) => EngineKind::Gpu,
            Self::Cpu(_) => EngineKind::Cpu,
        }
    }

    pub fn device(&self) -> String {
        match self {
            Self::Gpu(config) => config.gpu.adapter.to_string(),
            Self::Cpu(config) => config.describe(),
        }
    }

    /// What gives a simulation this engine.
    pub fn resources(&self, memory: Option<u64>) -> Resources {
        let resources = Resources { engine: self.kind(), memory, ..Resources::default() };
        match self {
            Self::Gpu(config) => Resources { gpu: Arc::new(config.gpu.clone().into()), ..resources },
            Self::Cpu(config) => Resources { threads: Some(config.threads), ..resources },
        }
    }

    fn start_soup(&self, grid: Grid, rule: &Rule, memory: Option<u64>) -> Result<Box<dyn Engine>> {
        let mut engine = match self {
            Self::Gpu(config) => {
                config.clone().start(grid, rule, &mut Budget::of_gpu(config.gpu.adapter.room(), memory))
            }
            Self::Cpu(config) => config.start(grid, rule, &mut Budget::of_host(memory)),
        }?;
        engine.fill(Soup::new(0.5, SEED)?)?;
        Ok(engine)
    }

    /// Fails unless the engine gives the reference's cells on an awkward board.
    pub fn check(&self, rule: &Rule, edges: Edges) -> Result<()> {
        // The reference looks at every neighbour of every cell, so a long range leaves time for few generations.
        let least_side = 2 * u64::from(rule.range()) + 1;
        let generations = (909 / least_side.pow(2)).max(1);
        let width = if generations > 1 { 1531 } else { least_side.max(97) };
        let grid = Grid::new(Size::new(width, least_side.max(97))?, edges);
        let mut engine = self.start_soup(grid, rule, None)?;
        let mut reference = Reference::new(grid, rule);
        reference.fill(Soup::new(0.5, SEED)?)?;
        reference.advance(generations, Aging::Skip)?;
        engine.advance(generations, Aging::Skip)?;
        match first_wrong_cell(&engine.read(grid.bounds())?, &reference.read(grid.bounds())?) {
            Some(difference) => Err(self.gave_wrong_cells(rule, grid, generations, &difference)),
            None => Ok(()),
        }
    }

    fn gave_wrong_cells(&self, rule: &Rule, grid: Grid, generation: u64, difference: &str) -> Error {
        let place = format!("under {rule} on {} at generation {generation}", grid.size);
        Error::device(format!("{} gave wrong cells {place} ({difference}): please report this", self.device()))
    }

    /// The seconds that the best of several runs takes, after a warm-up.
    pub fn time(&self, grid: Grid, rule: &Rule, memory: Option<u64>) -> Result<f64> {
        const ENOUGH: Duration = Duration::from_millis(500);
        let mut engine = self.start_soup(grid, rule, memory)?;
        engine.advance(engine.stride(), Aging::Skip)?;
        let first_start = Instant::now();
        let mut best = Duration::MAX;
        while first_start.elapsed() < ENOUGH {
            // Under a table, only cells near a change are stepped, and so an older soup would be less work.
            if rule.block().is_none() {
                engine.fill(Soup::new(0.5, SEED)?)?;
            }
            let start = Instant::now();
            engine.advance(generations_for(grid.size, rule), Aging::Skip)?;
            best = best.min(start.elapsed());
        }
        Ok(best.as_secs_f64())
    }
}
