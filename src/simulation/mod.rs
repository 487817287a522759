//! A board on an engine, with its rule and generation: what the viewer, the command line and programs use.

mod address;
mod arrays;
#[cfg(test)]
mod builtin_tests;
mod edit;
mod file_kind;
mod framing;
mod jump;
mod marks;
mod save;
mod setup;
mod snapshot;
mod viewpoint;

pub(crate) use address::Address;
pub(crate) use arrays::ArrayJob;
pub(crate) use file_kind::FileKind;
pub(crate) use framing::Framing;
pub(crate) use setup::{Setup, choice};
pub(crate) use snapshot::{Facts, Snapshot};
pub(crate) use viewpoint::Viewpoint;

use crate::engine::choice::Resources;
use jump::Repeats;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::time::Duration;
use teem_core::board::{Chance, Frame, OLDEST, Summary, Tree, View};
use teem_core::error::Result;
use teem_core::platform::Instant;
use teem_core::platform::threads::let_others_run;
use teem_engines::board::Board;
use teem_engines::sleep::Awake;
use teem_engines::world::World;
use teem_engines::{Aging, EngineKind, PendingFrame};

/// A running board. [`Setup`] makes one.
pub(crate) struct Simulation {
    world: Box<dyn World>,
    resources: Resources,
    facts: Facts,
    /// The most that ages may take, if they are wanted.
    age_allowance: Option<u64>,
    keeps_ages: bool,
    /// The generation at which every cell was taken for newborn.
    ages_begin: BigUint,
    stepping_time: Duration,
    /// Whether steps leave ages out although they are kept. The plane knows when its ages are exact again.
    pub(crate) skips_ages: bool,
    repeats: Repeats,
    /// Where the live cells of an endless board are set apart from its marks.
    live_cells: Tree,
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Simulation({} at generation {})", self.facts.grid_rule(), self.generation())
    }
}

impl Simulation {
    /// `generations` is how far the run will go, if that is known.
    pub fn new(start: &Snapshot, resources: &Resources, generations: Option<f64>) -> Result<Self> {
        let Facts { grid, rule, chance, .. } = &start.facts;
        let mut world = match chance {
            Some(_) => resources.start_world_for_chance(*grid, rule)?,
            None => resources.start_world(*grid, rule, generations)?,
        };
        world.load(&start.content)?;
        Ok(Self {
            world,
            resources: resources.clone(),
            facts: start.facts.clone(),
            age_allowance: None,
            keeps_ages: false,
            ages_begin: BigUint::ZERO,
            stepping_time: Duration::ZERO,
            skips_ages: false,
            repeats: Repeats::default(),
            live_cells: Tree::default(),
        })
    }

    /// Advances the board by a number of generations.
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.advance_while(&generations.into(), |_| true)
    }

    /// Advances the board by up to `generations`. Some ten times a second, `go_on` hears how many are
    /// done, and can stop the run on a whole generation by returning `false`.
    pub fn advance_while(&mut self, generations: &BigUint, mut go_on: impl FnMut(&BigUint) -> bool) -> Result<()> {
        // Only the last generations decide the ages, so those before them run at full speed.
        let deciding = generations.clone().min(self.generations_that_decide_ages().into());
        let mut done = BigUint::ZERO;
        let fast = generations - &deciding;
        while done < fast && go_on(&done) {
            done += self.advance_some(&(&fast - &done), Aging::Skip)?;
        }
        // Once ages have been skipped, stopping early would leave them wrong.
        let must_finish = done != BigUint::ZERO;
        let end = &done + deciding;
        while done < end && (go_on(&done) || must_finish) {
            done += self.advance_some(&(&end - &done), Aging::Track)?;
        }
        Ok(())
    }

    /// It is a little more than they need, to make a whole number of strides.
    fn generations_that_decide_ages(&self) -> u64 {
        let least = u64::from(OLDEST) + 1;
        if self.keeps_ages && !self.skips_ages { least.next_multiple_of(self.stride().min(least)) } else { 0 }
    }

    /// Works for a moment towards `most` generations, and returns how many are complete, which can be none.
    pub fn advance_some(&mut self, most: &BigUint, aging: Aging) -> Result<BigUint> {
        let_others_run();
        let start = Instant::now();
        let done = match (self.facts.chance, aging) {
            (Some(chance), _) => self.step_by_chance(chance, most),
            (None, Aging::Skip) => self.step_or_jump(most),
            (None, Aging::Track) => self.step(most, aging),
        };
        self.stepping_time += start.elapsed();
        done
    }

    fn step(&mut self, most: &BigUint, aging: Aging) -> Result<BigUint> {
        let done = self.world.advance_some(most, aging, self.facts.generation.bit(0))?;
        self.facts.generation += &done;
        Ok(done)
    }

    fn step_by_chance(&mut self, chance: Chance, most: &BigUint) -> Result<BigUint> {
        let generation = self.facts.generation.iter_u64_digits().next().unwrap_or(0);
        let done =
            self.world.advance_by_chance(&self.facts.rule, chance, generation, most.to_u64().unwrap_or(u64::MAX))?;
        self.facts.generation += done;
        Ok(done.into())
    }

    /// See [`World::advance_counting`].
    pub fn advance_counting(&mut self, every: u64, most: u64) -> Result<Vec<u64>> {
        // An engine would count marks too, and knows nothing of chance.
        if self.facts.rule.marks().is_some() || self.facts.chance.is_some() {
            return Ok(Vec::new());
        }
        let start = Instant::now();
        let populations = self.world.advance_counting(every, most, self.facts.generation.bit(0))?;
        self.stepping_time += start.elapsed();
        self.facts.generation += every * populations.len() as u64;
        Ok(populations)
    }

    /// The generation that the board has reached.
    pub fn generation(&self) -> &BigUint {
        &self.facts.generation
    }

    /// The rule that it runs.
    pub fn rule(&self) -> &teem_core::rule::Rule {
        &self.facts.rule
    }

    /// Counts the cells that are not dead.
    pub fn population(&mut self) -> Result<BigUint> {
        if self.facts.rule.marks().is_some() { self.live_board().population() } else { self.world.population() }
    }

    /// A hash that is equal wherever the board has the same future. Under some B0 rules, that takes the same parity.
    pub fn fingerprint(&mut self) -> Result<[u32; 2]> {
        let is_flipped = self.facts.rule.alternates() && self.facts.generation.bit(0) && self.population()?.bits() > 0;
        Ok(self.unmarked_board().fingerprint()?.map(|half| half ^ u32::from(is_flipped)))
    }

    /// Measures the board.
    pub fn summary(&mut self) -> Result<Summary> {
        Ok(self.live_board().measures()?.into_summary(&self.facts.without_marks().grid_rule(), &self.facts.generation))
    }

    /// The cells in all their states, for reading.
    pub fn board(&mut self) -> Board<'_> {
        self.world.board()
    }

    pub fn frame(&mut self, view: View) -> Result<Frame> {
        self.world.frame(view)
    }

    /// As [`Engine::live_frame`](teem_engines::Engine::live_frame).
    pub fn live_frame(&mut self, view: View, spare: Frame) -> Result<PendingFrame> {
        self.world.live_frame(view, spare)
    }

    pub fn awake(&mut self, view: Option<View>) -> Option<Awake> {
        self.world.awake(view)
    }

    /// The engine that has done most of the work: never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.world.kind()
    }

    /// The hardware that does the work, in words.
    pub fn device(&self) -> String {
        self.world.device()
    }

    /// The fewest generations that run at the full rate.
    pub fn stride(&self) -> u64 {
        self.world.stride()
    }

    /// The wall time spent advancing, until the device had finished.
    pub fn stepping_time(&self) -> Duration {
        self.stepping_time
    }

    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// Keeps ages if they take no more than `allowance` bytes and fit the memory, and says whether they do.
    pub fn keep_ages_within(&mut self, allowance: Option<u64>) -> Result<bool> {
        self.age_allowance = allowance;
        if !self.keeps_ages {
            self.ages_begin = self.facts.generation.clone();
        }
        self.keeps_ages = self.world.keep_ages_within(allowance.filter(|_| self.can_show_ages()))?;
        Ok(self.keeps_ages)
    }

    pub fn can_show_ages(&self) -> bool {
        self.facts.rule.shows_ages() && self.facts.chance.is_none()
    }

    /// The memory that a second board could have beside this one.
    pub fn spare_bytes(&self) -> u64 {
        self.world.spare_bytes()
    }

    /// What a second simulation may use beside this one.
    pub fn spare_resources(&self) -> Resources {
        Resources { memory: Some(self.world.spare_bytes()), ..self.resources.clone() }
    }

    pub fn resources(&self) -> &Resources {
        &self.resources
    }

    pub fn allowed_memory(&self) -> Option<u64> {
        self.resources.memory
    }

    /// The generations that must pass before the ages are the true ones. Counting may have begun in mid-run.
    pub fn generations_until_true_ages(&self) -> u8 {
        let counted = u8::try_from(self.generation() - self.generation().min(&self.ages_begin)).unwrap_or(OLDEST);
        if self.keeps_ages && self.ages_begin.bits() > 0 { OLDEST.saturating_sub(counted) } else { 0 }
    }

    pub fn keeps_ages(&self) -> bool {
        self.keeps_ages
    }
}
