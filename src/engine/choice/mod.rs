//! Which engine runs a job.

mod cards;
mod spreading;

pub(crate) use cards::warn_of_fallback;

use crate::engine::gpu::{GpuConfig, SleepPolicy, tuning};
use crate::engine::strips::{Strips, Team};
use crate::gpu::Gpu;
use spreading::Seat;
use std::sync::{Arc, OnceLock};
use teem_core::board::Grid;
use teem_core::error::{Error, Remedy, Result, Setting};
use teem_core::platform::IN_A_BROWSER;
use teem_core::platform::memory::check_room;
use teem_core::rule::Rule;
use teem_engines::bounded::Bounded;
use teem_engines::cpu::CpuConfig;
use teem_engines::hashlife::HashLife;
use teem_engines::memory::Budget;
use teem_engines::plane::{EngineSource, Plane};
use teem_engines::reference::Reference;
use teem_engines::sleep::SleepConfig;
use teem_engines::view_ages::{AgesInView, StartLens};
use teem_engines::world::World;
use teem_engines::{Engine, EngineKind};

/// What a simulation may run on.
#[derive(Clone, Debug, Default)]
pub(crate) struct Resources {
    pub engine: EngineKind,
    pub threads: Option<usize>,
    pub adapter: Option<String>,
    pub memory: Option<u64>,
    /// The device, once it has been opened. A board that grows or is replaced uses it again.
    pub gpu: Arc<OnceLock<Gpu>>,
    /// Whether `auto` leaves every card alone.
    pub shuns_cards: bool,
    /// Whether the board is for a window. A large one then keeps ages only for the part in view.
    pub is_watched: bool,
    /// Whether an engine does without sleeping tiles. The plane has its own.
    pub stays_dense: bool,
    /// The ranks of an MPI job, if this process leads one. They run one board.
    pub team: Option<Team>,
    /// The devices of the adapters after the first, where the options name several.
    pub more_gpus: Arc<OnceLock<Vec<Gpu>>>,
    pub seat: Seat,
}

/// A job is worth a tuning if it is as much work as this many generations of the board that kernels are timed on.
const TRIAL_GENERATIONS_TO_REPAY_TUNING: f64 = 64.0;

impl Resources {
    /// The most that a user may ask for, in any front end.
    pub const MOST_THREADS: i64 = 1024;

    /// A number out of range counts as the nearest one in it.
    pub fn set_threads(&mut self, threads: usize) {
        self.threads = Some(threads.clamp(1, Self::MOST_THREADS as usize));
    }

    /// The engine that the options name: an adapter implies the GPU.
    pub fn asked_for(&self) -> EngineKind {
        if self.adapter.is_some() && self.engine == EngineKind::Auto { EngineKind::Gpu } else { self.engine }
    }

    /// The same, for a thread that works while this one does.
    pub fn for_another_thread(self) -> Self {
        // A browser's threads cannot wait for each other's locks, so only one may ever open the card.
        if !IN_A_BROWSER && self.gpu.get().is_none_or(Gpu::suits_threads) {
            return self;
        }
        Self { engine: EngineKind::Auto, adapter: None, shuns_cards: true, ..self }
    }

    /// Fails if the options contradict each other or the grid, or name an adapter that cannot be had.
    pub fn check(&self, grid: Grid) -> Result<()> {
        match self.team {
            // Each rank opens its own adapter.
            Some(_) => spreading::check_suits_ranks(grid)?,
            None => self.check_adapter()?,
        }
        if self.asked_for() == EngineKind::Hashlife && !grid.is_plane() {
            return Err(hashlife_needs_the_plane());
        }
        Ok(())
    }

    /// The same, whatever the grid.
    pub fn check_adapter(&self) -> Result<()> {
        match self.asked_for() {
            EngineKind::Gpu => _ = self.open_gpu()?,
            engine if self.adapter.is_some() => {
                let error = Error::invalid(format!("an adapter is named, but the {engine} engine uses none"));
                return Err(error.with(Remedy::Drop(&[Setting::Adapter, Setting::Engine])));
            }
            _ => {}
        }
        Ok(())
    }

    /// An empty world. `generations` is how far the job is known to go.
    pub fn start_world(&self, grid: Grid, rule: &Rule, generations: Option<f64>) -> Result<Box<dyn World>> {
        self.check(grid)?;
        grid.check_suits(rule)?;
        let team = self.team_for(grid)?;
        if grid.is_endless() {
            match self.asked_for() {
                EngineKind::Hashlife if !HashLife::can_run(rule) => {
                    let error = Error::invalid(format!("HashLife cannot run {rule}, which is Larger than Life"));
                    return Err(error.with(Remedy::AutoEngine));
                }
                EngineKind::Auto if !HashLife::can_run(rule) => log::info!("using packed boards on the plane"),
                EngineKind::Auto if grid.is_plane() => {
                    log::info!("using hashlife on the plane, and tiles or packed boards while they are faster")
                }
                EngineKind::Auto => log::info!("using tiles and packed boards, since hashlife cannot run a tube"),
                engine => log::info!("using the {engine} engine on an endless board, as asked"),
            }
            let config = SleepConfig::new(CpuConfig::new(self.threads));
            return Ok(Box::new(Plane::new(grid, rule, Box::new(self.clone()), self.memory, config)));
        }
        let (mut engine, budget) = match team {
            Some(team) => Strips::start(team, grid, rule, generations)?,
            None => self.start(grid, rule, generations)?,
        };
        if self.is_watched && AgesInView::suits(grid, rule) {
            let start_lens = self.lens_beside(engine.kind());
            engine = AgesInView::wrap(engine, grid, rule, start_lens);
        }
        log::info!("running on {}", engine.device());
        Ok(Box::new(Bounded::new(engine, grid, rule.planes(), budget)))
    }

    /// The host reads and writes the whole board in every generation, so neither a card nor sleeping tiles would help.
    pub fn start_world_for_chance(&self, grid: Grid, rule: &Rule) -> Result<Box<dyn World>> {
        if self.team.is_some() {
            return Err(Error::invalid("ranks cannot run noise or asynchronous updating").with(Remedy::OneProcess));
        }
        let copies = 2 * rule.planes() as u64 + 1;
        check_room(
            format_args!("leaving a {} board to chance", grid.size),
            copies * grid.bounds().blocks(6, 0).area() * 8,
        )?;
        Self { stays_dense: true, shuns_cards: true, ..self.clone() }.start_world(grid, rule, None)
    }

    /// What replays the view of a board on such an engine. A card's board would outrun the CPU.
    pub fn lens_beside(&self, engine: EngineKind) -> StartLens {
        let card = self.gpu.get().filter(|gpu| engine == EngineKind::Gpu && !gpu.adapter.is_software()).cloned();
        let cpu = CpuConfig::new(self.threads);
        Box::new(move |grid, rule| {
            let on_card = card.clone().and_then(|gpu| {
                let config = GpuConfig { checks_kernel: true, ..GpuConfig::untuned(gpu) };
                let mut lens = config.start(grid, rule, &mut Budget::of_host(None)).ok()?;
                lens.keep_ages(true).ok().map(|()| lens)
            });
            on_card.map_or_else(|| cpu.start(grid, rule, &mut Budget::of_host(None)), Ok)
        })
    }

    /// An engine with an empty bounded board, and the memory that it leaves.
    fn start(&self, grid: Grid, rule: &Rule, generations: Option<f64>) -> Result<(Box<dyn Engine>, Budget)> {
        let engine = self.asked_for();
        if engine != EngineKind::Auto {
            log::info!("using the {engine} engine for a {} board, as asked", grid.size);
        }
        match engine {
            EngineKind::Gpu => self.start_gpu(self.open_gpu()?, grid, rule, generations),
            EngineKind::Hashlife => Err(hashlife_needs_the_plane()),
            EngineKind::Cpu => self.start_cpu(grid, rule),
            EngineKind::Reference => {
                let mut budget = self.budget_of_host();
                budget.spend_on_board(grid.size, Reference::bytes_needed(grid, rule))?;
                Ok((Box::new(Reference::new(grid, rule)), budget))
            }
            _ => self.start_automatically(grid, rule, generations),
        }
    }

    fn start_automatically(
        &self,
        grid: Grid,
        rule: &Rule,
        generations: Option<f64>,
    ) -> Result<(Box<dyn Engine>, Budget)> {
        let cells = grid.bounds().area();
        let updates = generations.map(|count| count * cells as f64);
        if let Some(gpu) = self.automatic_card(cells, updates) {
            log::info!("using the gpu engine for a {} board", grid.size);
            match self.start_gpu(gpu, grid, rule, generations) {
                Ok(started) => return Ok(started),
                // The CPU engine needs less memory and no driver, so it may do what a card cannot.
                Err(cause) => warn_of_fallback(&cause),
            }
        }
        log::info!("using the cpu engine for a {} board", grid.size);
        self.start_cpu(grid, rule)
    }

    fn budget_of_host(&self) -> Budget {
        Budget::share_of_host(self.seat.engines_on_host, self.memory)
    }

    fn start_cpu(&self, grid: Grid, rule: &Rule) -> Result<(Box<dyn Engine>, Budget)> {
        let mut budget = self.budget_of_host();
        let cpu = CpuConfig::new(self.threads);
        let engine = if self.stays_dense {
            cpu.start(grid, rule, &mut budget)
        } else {
            SleepConfig::new(cpu).start(grid, rule, &mut budget)
        };
        Ok((engine?, budget))
    }

    fn start_gpu(
        &self,
        gpu: Gpu,
        grid: Grid,
        rule: &Rule,
        generations: Option<f64>,
    ) -> Result<(Box<dyn Engine>, Budget)> {
        let mut budget = Budget::of_gpu(gpu.adapter.room(), self.memory);
        let sleep = (!self.stays_dense).then(|| SleepPolicy::of(&gpu));
        let mut config = GpuConfig { checks_kernel: true, sleep, ..GpuConfig::untuned(gpu) };
        // A board that cannot fit is refused before any time goes on tuning.
        config.provide(grid, rule, &mut budget.clone())?;
        let trial = tuning::trial_grid(&config.gpu);
        let cells = grid.bounds().area() as f64;
        let trial_cells = trial.bounds().area() as f64;
        let repays_tuning = match generations {
            Some(count) => count * cells >= TRIAL_GENERATIONS_TO_REPAY_TUNING * trial_cells,
            None => cells >= trial_cells,
        };
        let has_room_to_tune = config.bytes_needed(trial, &Rule::LIFE) <= budget.left();
        config.kernel = tuning::choose(&config.gpu, repays_tuning && has_room_to_tune && rule.block().is_some())?;
        Ok((config.start(grid, rule, &mut budget)?, budget))
    }
}

impl EngineSource for Resources {
    fn asked_for(&self) -> EngineKind {
        self.asked_for()
    }

    fn named_device(&self) -> Option<String> {
        self.gpu.get().filter(|_| self.asked_for() == EngineKind::Gpu).map(|gpu| gpu.adapter.to_string())
    }

    fn start_within(&self, bytes: u64, grid: Grid, rule: &Rule, generations: u64) -> Result<(Box<dyn Engine>, u64)> {
        let resources = Self { memory: Some(bytes), stays_dense: true, ..self.clone() };
        resources.start(grid, rule, Some(generations as f64)).map(|(engine, budget)| (engine, budget.spent()))
    }
}

fn hashlife_needs_the_plane() -> Error {
    Error::invalid("HashLife runs only on the plane").with(Remedy::InfinitePlane).with(Remedy::Change(Setting::Engine))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::Adapter;
    use std::cell::RefCell;
    use teem_core::board::{Edges, Size};

    thread_local!(static WARNINGS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

    /// Keeps each thread's warnings apart, because tests run side by side.
    struct Recorder;

    impl log::Log for Recorder {
        fn enabled(&self, metadata: &log::Metadata<'_>) -> bool {
            metadata.level() == log::Level::Warn && metadata.target().contains("::choice")
        }

        fn log(&self, record: &log::Record<'_>) {
            if self.enabled(record.metadata()) {
                WARNINGS.with_borrow_mut(|warnings| warnings.push(record.args().to_string()));
            }
        }

        fn flush(&self) {}
    }

    #[test]
    fn falling_back_from_a_card_is_a_warning() {
        log::set_logger(&Recorder).unwrap();
        log::set_max_level(log::LevelFilter::Warn);
        let gpu = Gpu::open(Adapter::find(None).unwrap()).unwrap();
        let grid = Grid::new(Size::square(3000), Edges::Wrap);
        let start = |memory, generations| {
            let gpu = Arc::new(OnceLock::from(gpu.clone()));
            let resources = Resources { gpu, memory, threads: Some(1), ..Resources::default() };
            let (engine, _) = resources.start(grid, &Rule::LIFE, generations).unwrap();
            (engine.kind(), WARNINGS.take().join("\n"))
        };
        assert_eq!(start(None, None), (EngineKind::Gpu, String::new()));
        // A job that is too short for a card has not fallen back.
        assert_eq!(start(None, Some(1.0)), (EngineKind::Cpu, String::new()));

        let too_little = GpuConfig::untuned(gpu.clone()).bytes_needed(grid, &Rule::LIFE) - 1;
        let (engine, warning) = start(Some(too_little), None);
        assert_eq!(engine, EngineKind::Cpu);
        assert!(warning.contains("falling back") && warning.contains("of memory"), "{warning}");

        // A buffer over the device's limit makes it fail for good.
        assert!(gpu.storage("too large", u64::MAX).is_err());
        let (engine, warning) = start(None, None);
        assert_eq!(engine, EngineKind::Cpu);
        assert!(warning.contains("falling back") && warning.contains(&gpu.adapter.to_string()), "{warning}");
    }
}
