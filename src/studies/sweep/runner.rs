//! Making a sweep's runs: in batches where they can be, and otherwise as ordinary simulations.

use super::atlas::Atlas;
use super::batches::{Batches, Last};
use super::details::Details;
use super::plan::{Ending, Sweep, Universe};
use crate::engine::batcher::Batcher;
use crate::engine::choice::Resources;
use crate::simulation::{Facts, Simulation, Snapshot};
use crate::studies::{Outcome, until_stable};
use itertools::Itertools;
use num_traits::ToPrimitive;
use std::sync::{Arc, Mutex, OnceLock};
use teem_core::board::Survey;
use teem_core::error::{Error, Remedy, Result};
use teem_core::rule::CompiledRule;
use teem_engines::EngineKind;
use teem_engines::batch::Job;
use teem_engines::cpu::CpuConfig;
use teem_engines::memory::Budget;
use teem_pictures::sheet::Tile;

/// Four bytes each.
const MOST_HASHES: usize = 1 << 25;

pub(crate) struct Finished {
    pub number: usize,
    pub ending: Ending,
    pub portrait: Option<Tile>,
}

pub(crate) struct Runner<'a> {
    pub sweep: &'a Sweep,
    pub resources: &'a Resources,
    /// It says which runs need a portrait.
    pub atlas: Option<&'a Atlas>,
    pub details: Option<&'a Details<'a>>,
    pub go_on: &'a (dyn Fn() -> bool + Sync),
    /// Hears of runs as they finish, in any order and on any thread.
    pub take: &'a (dyn Fn(Vec<Finished>) -> Result<()> + Sync),
}

/// What did the work.
#[derive(Default)]
pub(crate) struct Means {
    /// The engine and device of most of the runs.
    pub engine: Option<(EngineKind, String)>,
    pub batched: usize,
}

impl Runner<'_> {
    /// Makes the runs that have these numbers, which rise. The first that it is given decide on the engine.
    pub fn run(&self, parts: impl Iterator<Item = Result<Vec<usize>>>) -> Result<Means> {
        let mut batcher = None;
        let mut means = Means::default();
        for numbers in parts.filter_ok(|numbers| !numbers.is_empty()).take_while(|_| (self.go_on)()) {
            let numbers = &numbers?;
            let batcher = match &batcher {
                Some(chosen) => chosen,
                None => batcher.insert(self.choose_batcher(numbers)?),
            };
            let more = self.run_with(batcher.as_ref(), numbers)?;
            means = Means { engine: means.engine.or(more.engine), batched: means.batched + more.batched };
        }
        Ok(means)
    }

    pub fn run_with(&self, batcher: Option<&Batcher>, numbers: &[usize]) -> Result<Means> {
        let left = batcher.map_or_else(|| Ok(numbers.into()), |batcher| self.run_batches(batcher, numbers))?;
        let batched = numbers.len() - left.len();
        let engine = self.run_singly(&left)?;
        let batcher = batcher.filter(|_| batched > 0 && (batched >= left.len() || engine.is_none()));
        Ok(Means { engine: batcher.map(|batcher| (batcher.kind(), batcher.device())).or(engine), batched })
    }

    fn by_universe<'n>(&self, numbers: &'n [usize]) -> impl Iterator<Item = (&Universe, &'n [usize])> + Clone {
        let universe = |number: usize| self.sweep.run(number).universe;
        let groups = numbers.chunk_by(move |&a, &b| universe(a) == universe(b));
        groups.map(move |group| (&self.sweep.universes[universe(group[0])], group))
    }

    /// The cells of each run's board, or of its soup on the plane.
    fn areas(&self, numbers: &[usize]) -> impl Iterator<Item = u64> {
        numbers.iter().map(|&number| self.sweep.universes[self.sweep.run(number).universe].grid.size.centred().area())
    }

    fn choose_batcher(&self, numbers: &[usize]) -> Result<Option<Batcher>> {
        // A card compiles its shaders anew for each rule, in the time that a processor takes for about this.
        const FEWEST_UPDATES_A_RULE: f64 = 2e10;
        // A batch knows nothing of chance, and shows only its last boards.
        if self.details.is_some() || self.sweep.names_chance {
            return Ok(None);
        }
        let cpu = Batcher::Cpu(CpuConfig::new(self.resources.threads));
        let groups = self.by_universe(numbers);
        let cells = self.areas(numbers).fold(0, u64::saturating_add);
        let rules = groups.clone().count().max(1);
        let updates = cells as f64 * self.sweep.generations as f64;
        let card = || self.resources.card_for(cells / rules as u64, Some(updates));
        let holds_all = |batcher: &Batcher| {
            groups.clone().all(|(universe, _)| batcher.capacity(universe.grid, &universe.rule, u64::MAX).is_some())
        };
        Ok(match self.resources.asked_for() {
            EngineKind::Gpu => card()?.map(|gpu| Batcher::Gpu(gpu.into())),
            EngineKind::Auto if updates >= FEWEST_UPDATES_A_RULE * rules as f64 && holds_all(&cpu) => {
                match card()?.map(|gpu| Batcher::Gpu(gpu.into())) {
                    Some(gpu) if holds_all(&gpu) => Some(gpu),
                    Some(_) => {
                        log::warn!("falling back from the GPU to the CPU: the card cannot batch boards of this size");
                        Some(cpu)
                    }
                    None => Some(cpu),
                }
            }
            EngineKind::Auto | EngineKind::Cpu => Some(cpu),
            _ => None,
        })
    }

    /// Returns the runs that it has not made.
    fn run_batches(&self, batcher: &Batcher, numbers: &[usize]) -> Result<Vec<usize>> {
        let bytes = Budget::of_host(self.resources.memory).left() / batcher.workers() as u64;
        let is_in_reach = self.sweep.until_stable || self.sweep.generations <= Job::MOST_GENERATIONS;
        let mut left = Vec::new();
        let mut batches = Vec::new();
        for (universe, group) in self.by_universe(numbers) {
            // An engine fills all its lanes with the bands of one board, unless that is narrow.
            let is_worth_it = |&capacity: &usize| {
                batcher.kind() == EngineKind::Gpu || 2 * group.len() > capacity || universe.grid.size.width() <= 128
            };
            match batcher.capacity(universe.grid, &universe.rule, bytes).filter(is_worth_it) {
                Some(capacity) if is_in_reach => {
                    let compiled = Arc::new(OnceLock::new());
                    batches.extend(group.chunks(capacity).map(|numbers| (universe, compiled.clone(), numbers)));
                }
                _ => left.extend(group),
            }
        }
        let left = Mutex::new(left);
        self.share_out(batches, batcher.workers(), |(), (universe, compiled, numbers), go_on| {
            let compiled = compiled.get_or_init(|| CompiledRule::of(&universe.rule));
            let batches = Batches { batcher, grid: universe.grid, compiled, most_hashes: MOST_HASHES, go_on };
            let soups: Vec<_> = numbers.iter().map(|&number| self.sweep.run(number).soup()).collect();
            let make = if self.sweep.until_stable { Batches::settle } else { Batches::advance };
            let mut finished = Vec::new();
            for (&number, last) in numbers.iter().zip(make(&batches, &soups, self.sweep.generations)?) {
                match last {
                    Some(last) => finished.push(self.finish(number, universe, last)?),
                    None => left.lock().expect("no holder panics").push(number),
                }
            }
            (self.take)(finished)
        })?;
        let mut left = left.into_inner().expect("no holder panics");
        left.sort_unstable();
        Ok(left)
    }

    fn finish(&self, number: usize, universe: &Universe, (outcome, planes): Last) -> Result<Finished> {
        let survey = Survey::of_bitmaps(&planes);
        let generation = outcome.since().and_then(ToPrimitive::to_u64).unwrap_or(self.sweep.generations);
        let atlas = self.atlas.filter(|atlas| atlas.shows(number));
        let portrait = atlas.map(|atlas| atlas.portrait_of_planes(universe, &planes)).transpose()?;
        Ok(Finished { number, ending: Ending::new(generation, survey.into(), &outcome)?, portrait })
    }

    /// A card takes one board at a time. A processor takes one a core, as far as its memory goes.
    fn run_singly(&self, numbers: &[usize]) -> Result<Option<(EngineKind, String)>> {
        // A card spends its time on a smaller board starting dispatches, and then loses to a few cores.
        const FEWEST_CELLS_FOR_A_CARD: u64 = 1 << 22;
        // Beyond this, all the cores work well on one board.
        const MOST_CELLS_AT_ONCE: u64 = 1 << 30;
        let Some(largest) = self.areas(numbers).max().filter(|_| (self.go_on)()) else { return Ok(None) };
        let generations = numbers.len() as f64 * self.sweep.generations as f64;
        let cells = if largest >= FEWEST_CELLS_FOR_A_CARD && !self.sweep.names_chance { largest } else { 0 };
        let on_a_card = self.resources.card_for(cells, Some(generations * largest as f64))?.is_some();
        let cpu = CpuConfig::new(self.resources.threads);
        let memory = Budget::of_host(self.resources.memory).left();
        let is_endless = self.sweep.grids().any(|grid| grid.is_endless());
        let bytes_each = largest.saturating_mul(4) + if is_endless { 1 << 29 } else { 1 << 22 };
        let fitting = (memory / bytes_each).min(MOST_CELLS_AT_ONCE / largest) as usize;
        let workers = if on_a_card { 1 } else { cpu.threads.min(numbers.len()).min(fitting).max(1) };
        let mut resources = self.resources.clone();
        if workers > 1 {
            resources.threads = Some(cpu.threads / workers);
            resources.memory = Some(memory / workers as u64);
        }
        // A bounded board's engine is chosen for the whole sweep, and not for one run of it.
        let generations = Some(if on_a_card { generations } else { 0.0 });
        let engine = OnceLock::new();
        self.share_out(numbers, workers, |kept: &mut Option<Simulation>, &number, go_on| {
            let start = self.sweep.start_of(self.sweep.run(number));
            let kind = |facts: &Facts| (facts.grid_rule(), facts.chance.is_some());
            let is_alike = |kept: &Simulation| kind(kept.facts()) == kind(&start.facts);
            let simulation = match kept.take().filter(is_alike) {
                Some(mut simulation) => simulation.restore(&start).map(|()| simulation)?,
                None => Simulation::new(&start, &resources, generations)?,
            };
            let simulation = kept.insert(simulation);
            let finished = self.simulate(number, simulation, &start, go_on)?;
            engine.get_or_init(|| match simulation.engine() {
                EngineKind::Cpu => (EngineKind::Cpu, cpu.describe()),
                kind => (kind, simulation.device()),
            });
            (self.take)(finished.into_iter().collect())
        })?;
        Ok(engine.into_inner())
    }

    fn simulate(
        &self,
        number: usize,
        simulation: &mut Simulation,
        start: &Snapshot,
        go_on: &dyn Fn() -> bool,
    ) -> Result<Option<Finished>> {
        if let Some(details) = self.details {
            details.follow(number, simulation, go_on)?;
        }
        let outcome = if self.sweep.until_stable {
            if simulation.generation().bits() > 0 {
                simulation.restore(start)?;
            }
            until_stable(simulation, start, self.sweep.generations, &mut |_| go_on())?
        } else {
            let rest = self.sweep.generations - simulation.generation();
            simulation.advance_while(&rest, |_| go_on()).map(|()| Outcome::Running)?
        };
        if let Some(details) = self.details.filter(|_| go_on()) {
            details.finish(number, simulation, go_on)?;
        }
        if !go_on() {
            return Ok(None);
        }
        let generation = simulation.generation().to_u64().expect("no run passes the sweep's generations");
        let portrait = self.atlas.filter(|atlas| atlas.shows(number)).map(|atlas| atlas.portrait(simulation));
        let ending = Ending::new(generation, simulation.live_board().measures()?, &outcome)?;
        Ok(Some(Finished { number, ending, portrait: portrait.transpose()? }))
    }

    /// Hands tasks in order to some threads, each with a state of its own. The first failure stops them all.
    fn share_out<T, State: Default>(
        &self,
        tasks: impl IntoIterator<Item = T, IntoIter: Send>,
        workers: usize,
        work: impl Fn(&mut State, T, &dyn Fn() -> bool) -> Result<()> + Sync,
    ) -> Result<()> {
        let tasks = Mutex::new(tasks.into_iter());
        let failure = OnceLock::new();
        let go_on = || failure.get().is_none() && (self.go_on)();
        let worker = || {
            let mut state = State::default();
            let next = || go_on().then(|| tasks.lock().expect("no holder panics").next()).flatten();
            if let Err(error) = std::iter::from_fn(next).try_for_each(|task| work(&mut state, task, &go_on)) {
                _ = failure.set(error);
            }
        };
        std::thread::scope(|scope| {
            if let Err(cause) = (0..workers).try_for_each(|_| {
                teem_core::platform::threads::with_a_deep_stack().spawn_scoped(scope, worker).map(drop)
            }) {
                _ = failure
                    .set(Error::memory(format!("cannot start {workers} threads ({cause})")).with(Remedy::FewerThreads));
            }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}
