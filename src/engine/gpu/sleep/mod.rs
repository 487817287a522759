//! When the GPU engine steps every cell, and when it lets tiles sleep. Here those are called patches, since a tile is
//! a texture.
//!
//! The board is the same either way, so changing over costs only one round that steps every patch. So does any step
//! that is not a whole number of rounds, or that tracks ages: those run densely. The engine is probed as the CPU's is.
//! It goes back when too many patches are awake, or when rounds turn out slower, as they can where a card is too large
//! for the board.

mod grid;
mod patches;
mod trial;

use super::kernel::Kernel;
use super::layout::{Layout, TEXEL_SHIFT};
use super::{GpuEngine, transfer};
use crate::gpu::Gpu;
use grid::PatchGrid;
use patches::Patches;
use teem_core::board::{Bitmap, Frame, Rect, Soup, Survey, View};
use teem_core::error::{ErrorKind, Result};
use teem_core::platform::Instant;
use teem_core::rule::{CompiledRule, Rule};
use teem_engines::memory::Budget;
use teem_engines::past::Past;
use teem_engines::sleep::{Awake, Cadence, Probe, ROUND, TileSize};
use teem_engines::world::SLICE;
use teem_engines::{Aging, Engine, EngineKind, PendingFrame};

/// The host looks at the tallies after at most so many rounds.
const MOST_ROUNDS_IN_A_BATCH: u64 = 64;

/// A shorter batch says little of the time that a round takes.
const FEWEST_ROUNDS_TO_TIME: u64 = 16;

/// Rounds that are this much slower than dense steps are more than noise.
const TOLERATED_SLOWNESS: f64 = 1.3;

/// With fewer rounds before the next dense step, waking every patch is not worth it.
const FEWEST_ROUNDS_TO_REPAY_WAKING: u64 = 4;

/// A shorter spell of sleep was in vain.
const GENERATIONS_TO_REPAY_SLEEP: u64 = 1024;

/// On a smaller board, a pattern takes less time than compiling the kernel for patches does.
const FEWEST_CELLS_TO_START_ASLEEP: u64 = 1 << 26;

#[derive(Clone, Copy, Debug)]
pub(crate) struct SleepPolicy {
    pub patch_height: u64,
    /// The generations in a round, if the device has the registers: 2 or 6.
    pub longest_round: u32,
    /// The share of awake patches below which the board sleeps. Above 1, it always does.
    pub sleep_below: f64,
    /// The share above which it goes back.
    pub wake_above: f64,
    /// The fewest cell updates, and the fewest generations, between two probes.
    pub updates_between_probes: u64,
    pub generations_between_probes: u64,
}

impl SleepPolicy {
    pub fn of(gpu: &Gpu) -> Self {
        Self {
            patch_height: 32,
            longest_round: ROUND as u32,
            sleep_below: 0.55,
            wake_above: 0.7,
            // A probe waits for the device several times, which is dear beside a card's generations.
            updates_between_probes: if gpu.adapter.is_software() { 4_000_000_000 } else { 500_000_000_000 },
            generations_between_probes: 192,
        }
    }

    fn is_always_asleep(&self) -> bool {
        self.sleep_below > 1.0
    }
}

/// The GPU engine as users get it.
pub(super) struct Sleeper {
    dense: GpuEngine,
    policy: SleepPolicy,
    rule: Rule,
    grid: PatchGrid,
    probe: Probe,
    is_asleep: bool,
    /// They are made when first needed, since their kernel takes time to compile.
    patches: Option<Patches>,
    /// The seconds that a generation took when last timed, dense and asleep.
    dense_seconds: Option<f64>,
    asleep_seconds: Option<f64>,
}

impl Sleeper {
    /// The dense engine is returned as it is if it cannot sleep, or there is no room for that.
    pub fn wrap(dense: GpuEngine, policy: SleepPolicy, rule: &Rule, budget: &mut Budget) -> Box<dyn Engine> {
        let layout = dense.tiles.layout;
        let bytes = PatchGrid::new(layout, policy.patch_height).bytes();
        let can_sleep = rule.block().is_some() && Patches::can_run_on(&dense.tiles.gpu);
        if can_sleep && budget.spend_on_board(layout.grid.size, bytes).is_ok() {
            Box::new(Self::new(dense, policy, rule))
        } else {
            Box::new(dense)
        }
    }

    /// The board must be empty.
    pub fn new(dense: GpuEngine, policy: SleepPolicy, rule: &Rule) -> Self {
        let bounds = dense.tiles.layout.bounds;
        let stride = dense.stride();
        let cadence = Cadence {
            least_wait: (policy.updates_between_probes / bounds.area()).max(policy.generations_between_probes),
            stride,
            gap: (1..).map(|strides| strides * stride).find(|gap| gap % ROUND as u64 == 0).expect("one is a multiple"),
        };
        let patch = TileSize { width: 1 << TEXEL_SHIFT, height: policy.patch_height as usize };
        let mut sleeper = Self {
            grid: PatchGrid::new(dense.tiles.layout, policy.patch_height),
            dense,
            policy,
            rule: rule.clone(),
            probe: Probe::new(bounds, patch, cadence),
            is_asleep: false,
            patches: None,
            dense_seconds: None,
            asleep_seconds: None,
        };
        sleeper.start_afresh(Soup::EMPTY);
        sleeper
    }

    fn start_afresh(&mut self, soup: Soup) {
        let is_large = self.dense.tiles.layout.bounds.area() >= FEWEST_CELLS_TO_START_ASLEEP;
        self.is_asleep = self.policy.is_always_asleep() || (is_large && soup.threshold() == 0);
        self.probe.start_afresh();
        self.startle();
    }

    fn startle(&mut self) {
        self.asleep_seconds = None;
        self.patches.iter_mut().for_each(Patches::startle);
    }

    /// Its depth is the length of a round.
    fn kernel(&self) -> Kernel {
        let GpuEngine { tiles, rule, kernel, .. } = &self.dense;
        let round =
            length_of_a_round(&tiles.gpu, &tiles.layout, &CompiledRule::of(rule)).min(self.policy.longest_round);
        Kernel { depth: round, ternary: kernel.ternary, ..Kernel::PLAINEST }
    }

    /// Says whether there are patches now. There are none if the driver gets them wrong, or has no room for them.
    fn make_patches(&mut self) -> Result<bool> {
        if self.patches.is_some() {
            return Ok(true);
        }
        let GpuEngine { config, tiles, rule, stepper, .. } = &self.dense;
        let rule = &CompiledRule::of(rule);
        let kernel = self.kernel();
        let make = || {
            let identity = (kernel, Patches::sources(kernel, rule, tiles.layout.grid.edges));
            let policy = SleepPolicy { sleep_below: 2.0, wake_above: 2.0, ..self.policy };
            if config.checks_kernel && !trial::patches_are_sound(&self.dense, policy, &self.rule, identity)? {
                return Ok(None);
            }
            Patches::new(tiles, self.grid, kernel, rule, &stepper.refresh_halos).map(Some)
        };
        self.patches = match make() {
            Err(error) if error.kind() == ErrorKind::Memory => tiles.gpu.check().map(|()| None)?,
            made => made?,
        };
        Ok(self.patches.is_some())
    }

    /// Goes on by at least one generation.
    fn advance_a_little(&mut self, most: u64, aging: Aging) -> Result<u64> {
        let tracks_ages = aging == Aging::Track && self.dense.tiles.has_ages();
        if !self.is_asleep && !tracks_ages {
            return self.advance_and_probe(most);
        }
        let round = u64::from(self.kernel().depth);
        let is_startled = self.patches.as_ref().is_none_or(Patches::is_startled);
        let is_in_vain = is_startled && !most.is_multiple_of(round) && most < FEWEST_ROUNDS_TO_REPAY_WAKING * round;
        if tracks_ages || most < round || (is_in_vain && !self.policy.is_always_asleep()) {
            self.startle();
            self.dense.advance(most, aging)?;
            self.probe.pass_over(most);
            return Ok(most);
        }
        if !self.make_patches()? {
            self.is_asleep = false;
            self.probe.note_no_room();
            return self.advance_and_probe(most);
        }
        self.advance_asleep(most / round, round)
    }

    fn advance_and_probe(&mut self, most: u64) -> Result<u64> {
        let stride = self.dense.stride();
        // The caller may have learnt its pace while the board slept.
        let fitting = self.dense_seconds.map_or(u64::MAX, |seconds| steps_in_two_slices(seconds, stride) * stride);
        let generations = most.min(fitting).min(self.probe.wait());
        self.startle();
        let start = Instant::now();
        self.dense.advance(generations, Aging::Skip)?;
        if generations >= stride {
            self.dense_seconds = Some(start.elapsed().as_secs_f64() / generations as f64);
        }
        let share = self.probe.follow(generations, &mut |strip| transfer::read(&self.dense.tiles, strip))?;
        if share.is_some_and(|share| share < self.policy.sleep_below) {
            self.is_asleep = true;
            self.probe.note_falling_asleep();
        }
        Ok(generations)
    }

    /// Takes up to `most` rounds of so many generations, and returns the generations.
    fn advance_asleep(&mut self, most: u64, round: u64) -> Result<u64> {
        let patches = self.patches.as_mut().expect("they have been made");
        let batch = self.asleep_seconds.map_or(1, |seconds| steps_in_two_slices(seconds, round));
        let was_startled = patches.is_startled();
        let start = Instant::now();
        let rounds = patches.advance(&mut self.dense.tiles, self.dense.odd, most, batch.min(MOST_ROUNDS_IN_A_BATCH))?;
        let generations = rounds * round;
        let seconds = start.elapsed().as_secs_f64() / generations as f64;
        self.dense.note_other_steps(generations);
        self.probe.pass_over(generations);
        if was_startled {
            return Ok(generations);
        }

        self.asleep_seconds = Some(seconds);
        let is_slower = self.dense_seconds.is_some_and(|dense| seconds > TOLERATED_SLOWNESS * dense);
        let is_busy = patches.share().is_some_and(|share| share > self.policy.wake_above);
        if is_busy || (is_slower && rounds >= FEWEST_ROUNDS_TO_TIME && !self.policy.is_always_asleep()) {
            self.is_asleep = false;
            self.probe.note_waking(self.probe.spell() > GENERATIONS_TO_REPAY_SLEEP);
        }
        Ok(generations)
    }
}

/// Six generations catch pulsars too, but a thread needs registers for each.
fn length_of_a_round(gpu: &Gpu, layout: &Layout, rule: &CompiledRule) -> u32 {
    const DEPTH_WITH_REGISTERS_TO_SPARE: u32 = 4;
    let halo_life = layout.halo_life();
    let has_registers = Kernel::untuned(gpu).suiting(rule, halo_life).depth >= DEPTH_WITH_REGISTERS_TO_SPARE;
    if has_registers && halo_life >= ROUND as u32 { ROUND as u32 } else { halo_life.min(2) }
}

/// How many steps of `stride` generations to take at once, if one generation takes `seconds`.
fn steps_in_two_slices(seconds: f64, stride: u64) -> u64 {
    ((2.0 * SLICE.as_secs_f64() / (seconds * stride as f64)) as u32).max(1).into()
}

impl Engine for Sleeper {
    fn kind(&self) -> EngineKind {
        self.dense.kind()
    }

    fn device(&self) -> String {
        self.dense.device()
    }

    fn stride(&self) -> u64 {
        if self.is_asleep { self.kernel().depth.into() } else { self.dense.stride() }
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.dense.set_rule(rule)?;
        self.rule = rule.clone();
        self.patches = None;
        self.dense_seconds = None;
        self.asleep_seconds = None;
        Ok(())
    }

    fn set_parity(&mut self, odd: bool) {
        if odd != self.dense.odd && self.dense.rule.alternates() {
            self.startle();
        }
        self.dense.set_parity(odd);
    }

    fn advance(&mut self, generations: u64, aging: Aging) -> Result<()> {
        self.advance_until(generations, aging, None).map(drop)
    }

    fn advance_until(&mut self, generations: u64, aging: Aging, deadline: Option<Instant>) -> Result<u64> {
        let mut done = 0;
        while done < generations {
            done += self.advance_a_little(generations - done, aging)?;
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        Ok(done)
    }

    fn age_bytes(&self) -> u64 {
        self.dense.age_bytes()
    }

    fn keep_ages(&mut self, keep: bool) -> Result<()> {
        // It warms its kernels up, which writes to the spare textures.
        self.startle();
        self.dense.keep_ages(keep)
    }

    fn fill(&mut self, soup: Soup) -> Result<()> {
        self.start_afresh(soup);
        self.dense.fill(soup)
    }

    fn write(&mut self, planes: &[Bitmap]) -> Result<()> {
        self.asleep_seconds = None;
        self.dense.write(planes).inspect_err(|_| self.startle())?;
        self.patches.iter_mut().try_for_each(|patches| patches.wake(&self.dense.tiles, planes[0].rect()))
    }

    fn read(&mut self, rect: Rect) -> Result<Vec<Bitmap>> {
        self.dense.read(rect)
    }

    fn population(&mut self) -> Result<u64> {
        self.dense.tiles.gpu.check()?;
        self.patches.as_ref().and_then(Patches::population).map_or_else(|| self.dense.population(), Ok)
    }

    fn population_within(&mut self, margins: &[Rect]) -> Result<u64> {
        if margins.is_empty() { self.population() } else { self.dense.population_within(margins) }
    }

    fn survey(&mut self) -> Result<Survey> {
        self.dense.survey()
    }

    fn frame(&mut self, view: View) -> Result<Frame> {
        self.dense.frame(view)
    }

    fn live_frame(&mut self, view: View, spare: Frame) -> Result<PendingFrame> {
        self.dense.live_frame(view, spare)
    }

    fn awake(&mut self, view: Option<View>) -> Option<Awake> {
        let patches = self.patches.as_ref().filter(|patches| self.is_asleep && !patches.is_startled())?;
        // A device that has failed says so at the next step.
        patches.show_awake(&self.dense.tiles.gpu, view).ok()
    }

    fn past(&mut self) -> Option<&mut dyn Past> {
        Some(self)
    }
}

impl Past for Sleeper {
    fn past_bytes(&self) -> u64 {
        self.dense.past_bytes()
    }

    fn keep_past(&mut self, keep: bool) -> Result<()> {
        self.startle();
        self.dense.keep_past(keep)
    }

    fn remember(&mut self, copy: usize) -> Result<()> {
        self.dense.remember(copy)
    }

    fn recall(&mut self, copy: usize, rect: Rect) -> Result<Bitmap> {
        self.dense.recall(copy, rect)
    }

    fn set_steady_age(&mut self, age: u8) {
        self.dense.set_steady_age(age);
    }
}
