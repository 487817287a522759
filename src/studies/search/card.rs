//! A card's share of a search. It runs a block of soups, and counts the clusters that it has been told of. The CPU takes
//! the other clusters, and the few soups that the card gives up. What the CPU sees there, the card is told of next time.

use super::counter::{Counted, Counter, Sightings, Task};
use super::haul::{Haul, SAMPLES};
use super::lifespans::Candidate;
use super::plan::{Indices, Soups};
use crate::engine::choice::{Resources, warn_of_fallback};
use crate::engine::gpu::soups::{Block, GpuSoups, Report, ShapeTable};
use crate::gpu::Gpu;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Mutex;
use teem_core::error::{Error, Remedy, Result, Setting};
use teem_engines::EngineKind;
use teem_engines::isolation::Isolator;
use teem_engines::simd::SimdLevel;
use teem_engines::soups::{Motion, Word};

/// About what one of Life's soups takes.
const UPDATES_IN_A_SOUP: f64 = 5e6;

/// The soups from which the first shapes are learnt, and on which a driver is tried.
const FIRST_SOUPS: Indices = Indices { first: 0, step: 1, count: 32 };

pub(super) struct Card {
    /// `None` once it has failed and the CPU has taken over.
    runner: Mutex<Option<GpuSoups>>,
    guide: Mutex<Guide>,
    device: String,
    most_soups: u64,
    may_fall_back: bool,
}

/// What a card is told of.
struct Guide {
    isolator: Isolator,
    table: ShapeTable,
    /// The objects in each of the table's shapes.
    apgcodes: FxHashMap<usize, Vec<String>>,
    /// For each object, an index up to which it is known to have all its samples.
    sampled_by: FxHashMap<String, u64>,
}

impl Card {
    /// `None` if the CPU is to run `count` soups alone.
    pub fn start(soups: &Soups, count: u64, resources: &Resources, go_on: &dyn Fn() -> bool) -> Result<Option<Self>> {
        let engine = resources.asked_for();
        if matches!(engine, EngineKind::Hashlife | EngineKind::Reference) {
            let error = Error::invalid(format!("the {engine} engine cannot search: only cpu and gpu do"));
            return Err(error.with(Remedy::Change(Setting::Engine)));
        }
        resources.check_is_one_adapter()?;
        resources.check_adapter()?;
        let Some(gpu) = resources.card_for(u64::MAX, Some(count as f64 * UPDATES_IN_A_SOUP))? else { return Ok(None) };
        let may_fall_back = engine == EngineKind::Auto;
        match Self::start_checked(&gpu, soups, count, resources.memory, go_on) {
            Err(cause) if may_fall_back => {
                warn_of_fallback(&cause);
                Ok(None)
            }
            card => card.map(|card| Some(Self { may_fall_back, ..card })),
        }
    }

    fn start_checked(
        gpu: &Gpu,
        soups: &Soups,
        count: u64,
        memory: Option<u64>,
        go_on: &dyn Fn() -> bool,
    ) -> Result<Self> {
        let mut counter = Counter::new(soups, SimdLevel::best());
        counter.sightings = Some(Sightings::default());
        let expected = counter.count(&mut FIRST_SOUPS.iter().map(Task::Soup), Counted::default(), u64::MAX, go_on)?;
        let sightings = counter.sightings.take().unwrap_or_default();
        let taught = |runner| Self::new(runner, soups, &sightings);
        let trial = |runner| {
            // The verdict is kept for good, so an interrupt must not spoil it.
            let counted = taught(runner).count(soups, FIRST_SOUPS, &mut counter, u64::MAX, &|| true)?;
            Ok(counted.map(|counted| counted.haul) == expected.as_ref().map(|expected| expected.haul.clone()))
        };
        if expected.is_some() {
            GpuSoups::vet(gpu, &soups.rule, soups.symmetry, trial)?;
        }
        Ok(taught(GpuSoups::new(gpu, &soups.rule, soups.symmetry, count, memory)?))
    }

    fn new(runner: GpuSoups, soups: &Soups, sightings: &Sightings) -> Self {
        let mut guide = Guide {
            isolator: Isolator::new(&soups.rule),
            table: ShapeTable::new(),
            apgcodes: FxHashMap::default(),
            sampled_by: FxHashMap::default(),
        };
        guide.learn_shapes(sightings);
        Self {
            device: runner.device(),
            most_soups: runner.most_soups() as u64,
            runner: Mutex::new(Some(runner)),
            guide: Mutex::new(guide),
            may_fall_back: false,
        }
    }

    pub fn device(&self) -> String {
        self.device.clone()
    }

    /// In a block.
    pub fn most_soups(&self) -> u64 {
        self.most_soups
    }

    /// Threads take turns on the card, and do the rest side by side. `None` if `go_on` stopped it.
    pub fn count(
        &self,
        soups: &Soups,
        block: Indices,
        counter: &mut Counter<'_>,
        long_lifespan: u64,
        go_on: &dyn Fn() -> bool,
    ) -> Result<Option<Counted>> {
        let cells: Vec<_> = block.iter().map(|index| soups.cells(index).words).collect();
        let table = self.guide().table_from(block.first);
        let reports = self.run(Block { cells: &cells, table: &table, long_lifespan }, go_on)?;
        drop(cells);
        let (counted, tasks) = match reports {
            Some(reports) => self.guide().read(reports, block),
            None => (Counted::default(), block.iter().map(Task::Soup).collect()),
        };
        let given_up = tasks.iter().filter(|task| matches!(task, Task::Soup(_))).count();
        log::debug!(
            "of {} soups, the CPU runs {given_up} again and takes ash from {}",
            block.count,
            tasks.len() - given_up
        );

        counter.sightings = Some(Sightings::default());
        let counted = counter.count(&mut tasks.into_iter(), counted, long_lifespan, go_on)?;
        let mut guide = self.guide();
        guide.learn_shapes(&counter.sightings.take().unwrap_or_default());
        counted.iter().for_each(|counted| guide.learn_samples(&counted.haul));
        Ok(counted)
    }

    /// `None` if the card has not done the block.
    fn run(&self, block: Block<'_>, go_on: &dyn Fn() -> bool) -> Result<Option<Vec<Report>>> {
        let mut runner = self.runner.lock().expect("no holder panics");
        match runner.as_mut().map_or(Ok(None), |runner| runner.run(block, go_on)) {
            Err(cause) if self.may_fall_back => {
                warn_of_fallback(&cause);
                *runner = None;
                Ok(None)
            }
            reports => reports,
        }
    }

    fn guide(&self) -> std::sync::MutexGuard<'_, Guide> {
        self.guide.lock().expect("no holder panics")
    }
}

impl Guide {
    fn learn_shapes(&mut self, sightings: &Sightings) {
        for (cells, apgcodes) in sightings {
            let motion = || self.isolator.cycle(cells, false).and_then(|cycle| Motion::of(&cycle));
            if let Some(shape) = self.table.add(cells, motion) {
                self.apgcodes.insert(shape, apgcodes.clone());
            }
        }
    }

    fn learn_samples(&mut self, haul: &Haul) {
        for (apgcode, find) in &haul.finds {
            if let Some(&last) = find.samples.get(SAMPLES - 1) {
                self.sampled_by.entry(apgcode.clone()).or_insert(last);
            }
        }
    }

    /// The table for soups from this index on. The card need not say which soup a shape came from if its objects have
    /// all their samples by then.
    fn table_from(&self, index: u64) -> ShapeTable {
        let is_sampled = |apgcode: &String| self.sampled_by.get(apgcode).is_some_and(|&last| last < index);
        let mut table = self.table.clone();
        for (&shape, apgcodes) in &self.apgcodes {
            if apgcodes.iter().all(is_sampled) {
                table.only_count(shape);
            }
        }
        table
    }

    /// What the card has counted, and what it has left to do.
    fn read(&self, reports: Vec<Report>, block: Indices) -> (Counted, Vec<Task>) {
        let mut counted = Counted::default();
        let mut tasks = Vec::new();
        let mut remainders = BTreeMap::<u64, Vec<Word>>::new();
        let mut add = |shape: usize, count: u64, soup: Option<u64>| {
            self.apgcodes[&shape].iter().for_each(|apgcode| counted.haul.add(apgcode, count, soup));
        };
        let mut candidates = Vec::new();
        for report in reports {
            match report {
                Report::Counted { shape, count } => add(shape, count, None),
                Report::Shape { soup, shape } => add(shape, 1, Some(block.get(soup))),
                Report::Cell { soup, x, y } => remainders.entry(block.get(soup)).or_default().push((x, y, 1)),
                Report::Settled { soup, by } => candidates.push(Candidate { most: by, index: block.get(soup) }),
                Report::GivenUp { soup } => tasks.push(Task::Soup(block.get(soup))),
            }
        }
        tasks.extend(remainders.into_iter().map(|(index, cells)| Task::Remainder(index, cells)));
        (Counted { candidates, ..counted }, tasks)
    }
}
