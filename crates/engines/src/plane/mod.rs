//! The infinite plane. Its cells live in a tree, which HashLife steps in place; for chaos, `dense`
//! lends them to a bounded engine. `schedule` chooses between the two. Golly's tubes are kept in the
//! same way, but run only packed, since HashLife knows nothing of edges.

mod ages;
mod dense;
mod round;
mod schedule;
#[cfg(test)]
mod tests;

use super::board::{Board, Storage};
use super::hashlife::HashLife;
use super::simd::SimdLevel;
use super::world::{Edit, SLICE, World};
use super::{Aging, Engine, EngineKind};
use ages::Ages;
use dense::Dense;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use round::Round;
use schedule::Schedule;
use std::time::{Duration, Instant};
use teem_core::board::{Bitmap, Content, EMPTY, Extent, Frame, Grid, Rect, Shading, Soup, Store, Tree, View};
use teem_core::error::{Error, Remedy, Result};
use teem_core::numbers::in_units;
use teem_core::rule::Rule;

/// Where the plane gets its bounded engines.
pub trait EngineSource: Send {
    /// The engine that the user has chosen.
    fn asked_for(&self) -> EngineKind;

    /// The hardware, if the choice fixes it before any engine has started.
    fn named_device(&self) -> Option<String>;

    /// An engine with an empty board of no more than `bytes`, for a job of so many generations, and the bytes that it
    /// has taken.
    fn start_within(&self, bytes: u64, grid: Grid, rule: &Rule, generations: u64) -> Result<(Box<dyn Engine>, u64)>;
}

pub struct Plane {
    hashlife: HashLife,
    dense: Dense,
    schedule: Schedule,
    asked: EngineKind,
    level: SimdLevel,
    rule: Rule,
    grid: Grid,
    ages: Option<Ages>,
    /// The largest step that HashLife tries next, as a power of two.
    exponent: u32,
    time_in_hashlife: Duration,
    time_in_rounds: Duration,
    /// The seconds that the round under way was guessed to need, if the schedule has asked for it, and has had so far.
    round_guess: Option<f64>,
    round_time: Duration,
    /// The store's size beyond which garbage from packed rounds is collected.
    tolerated_bytes: u64,
}

const LEAST_TOLERATED_BYTES: u64 = 64 << 20;

/// HashLife's base case makes up to 2^4 generations at once.
const FIRST_EXPONENT: u32 = 4;

/// The same rectangle, if a round's margins about it would still have 64-bit positions.
fn within_reach(extent: &Extent) -> Option<Rect> {
    extent.near().filter(|&rect| Rect::PLANE.grown(-1 << 32).encloses(rect))
}

impl Plane {
    pub fn new(grid: Grid, rule: &Rule, engines: Box<dyn EngineSource>, memory: Option<u64>, level: SimdLevel) -> Self {
        // The rest of the machine needs some memory too.
        let available = teem_core::platform::memory::available() / 8 * 7;
        Self {
            hashlife: HashLife::new(Tree::default(), rule, level, memory.unwrap_or(available).min(available)),
            asked: engines.asked_for(),
            dense: Dense::new(grid, engines),
            schedule: Schedule::default(),
            level,
            rule: rule.clone(),
            grid,
            ages: None,
            exponent: FIRST_EXPONENT,
            time_in_hashlife: Duration::ZERO,
            time_in_rounds: Duration::ZERO,
            round_guess: None,
            round_time: Duration::ZERO,
            tolerated_bytes: LEAST_TOLERATED_BYTES,
        }
    }

    /// Taking the lowest bit first makes the steps double, and keeps them in phase with earlier ones.
    fn hash(&mut self, most: &BigUint, time: Duration) -> Result<BigUint> {
        let started = Instant::now();
        let mut done = BigUint::ZERO;
        while done < *most && (done.bits() == 0 || started.elapsed() < time) {
            let exponent = self.exponent.min((most - &done).trailing_zeros().unwrap_or(0) as u32);
            match self.hashlife.step(exponent, Some(started + time)) {
                Ok(true) => {
                    done += BigUint::from(1u8) << exponent;
                    self.exponent = self.exponent.max(exponent + 1);
                }
                Ok(false) => break,
                Err(_) if self.hashlife.lent_bytes > 0 => self.dense.release(&mut self.hashlife),
                // A shorter step needs less memory.
                Err(_) if exponent > 0 => self.exponent = exponent / 2,
                Err(_) if done.bits() > 0 => break,
                Err(error) => return Err(error),
            }
        }
        self.time_in_hashlife += started.elapsed();
        Ok(done)
    }

    /// Starts a round in a job of `most` generations, and goes on with it.
    fn run_packed(&mut self, round: &Round, most: u64, deadline: Option<Instant>) -> Result<BigUint> {
        let started = Instant::now();
        let used = self.hashlife.tree.store.size_in_bytes();
        if used > self.tolerated_bytes.min(self.hashlife.bytes_left()) {
            self.hashlife.tidy(0)?;
            self.tolerated_bytes = LEAST_TOLERATED_BYTES.max(4 * self.hashlife.tree.store.size_in_bytes());
        }
        self.dense.start_round(round, most, &mut self.hashlife, &self.rule)?;
        self.round_time = started.elapsed();
        self.go_on_with_round(deadline)
    }

    fn go_on_with_round(&mut self, deadline: Option<Instant>) -> Result<BigUint> {
        let started = Instant::now();
        let done = self.dense.go_on(&mut self.hashlife, &self.rule, deadline)?;
        self.round_time += started.elapsed();
        if done > 0 {
            self.time_in_rounds += self.round_time;
            if let Some(guess) = self.round_guess.take() {
                self.schedule.note_round(self.round_time.as_secs_f64(), guess);
            }
        }
        Ok(done.into())
    }

    /// Runs all the cells on a packed board, wherever they are.
    fn pack_all(&mut self, most: u64) -> Result<BigUint> {
        self.round_guess = None;
        let Some(extent) = self.hashlife.tree.extent() else { return Ok(most.into()) };
        if let Some(bounds) = within_reach(&extent) {
            return self.run_packed(&self.whole_round(bounds, most), most, Some(Instant::now() + SLICE));
        }
        // A pause would show the cells in the wrong place.
        let (x, y) = self.hashlife.tree.move_to_origin_along(self.grid.endless_axes());
        let bounds = self.hashlife.tree.extent().unwrap_or_default().clamped();
        let done = self.run_packed(&self.whole_round(bounds, most), most, None);
        self.hashlife.tree.translate(&x, &y);
        done
    }

    fn whole_round(&self, bounds: Rect, most: u64) -> Round {
        // Listing more would take much memory.
        const MOST_BLOCKS_IN_A_TUBE: u64 = 1 << 21;
        let tree = &self.hashlife.tree;
        let round = Round::new(bounds, most, false, self.rule.range());
        let is_near = Rect::PLANE.grown(-1 << 32).encloses(bounds);
        if self.grid.is_plane() || !is_near || tree.occupied_blocks() > MOST_BLOCKS_IN_A_TUBE {
            return round;
        }
        round.without_gaps(tree, self.grid)
    }

    /// The cheaper of a round over all the cells and one over their core, if they are near enough.
    fn best_round(&mut self, most: u64) -> Option<Round> {
        let bounds = within_reach(&self.hashlife.tree.extent()?)?;
        let core = round::core_of(&mut self.hashlife.tree, bounds);
        let range = self.rule.range();
        let rounds = [Round::new(bounds, most, false, range), Round::new(core, most, true, range)];
        rounds.into_iter().min_by(|a, b| a.guessed_cost().total_cmp(&b.guessed_cost()))
    }

    fn advance_automatically(&mut self, most: &BigUint) -> Result<BigUint> {
        if self.schedule.needs_a_forecast() {
            let job = most.to_u64().unwrap_or(u64::MAX);
            let round = self.best_round(job);
            let guess = round.as_ref().map_or(f64::INFINITY, Round::guessed_cost);
            let generations = round.as_ref().map_or(1, |round| round.generations);
            self.schedule.forecast(guess, generations, most.to_f64().unwrap_or(f64::MAX));
            if !self.schedule.is_hashing() {
                self.round_guess = Some(guess * generations as f64);
                match round.map(|round| self.run_packed(&round, job, Some(Instant::now() + SLICE))) {
                    Some(Ok(done)) => return Ok(done),
                    _ => self.do_without_packed_boards(),
                }
            }
        }
        let started = Instant::now();
        let done = self.hash(most, Duration::from_secs_f64(self.schedule.credit().clamp(0.0, SLICE.as_secs_f64())))?;
        self.schedule.note_hashing(started.elapsed().as_secs_f64(), done.to_f64().unwrap_or(f64::MAX));
        Ok(done)
    }

    fn do_without_packed_boards(&mut self) {
        log::debug!("no packed board can hold the pattern, so HashLife goes on");
        self.dense.release(&mut self.hashlife);
        self.schedule.hash_only();
    }

    fn resume_round(&mut self) -> Result<BigUint> {
        match self.go_on_with_round(Some(Instant::now() + SLICE)) {
            // Only `auto` guesses, and it can always turn to HashLife.
            Err(_) if self.round_guess.is_some() => {
                self.do_without_packed_boards();
                Ok(BigUint::ZERO)
            }
            done => done,
        }
    }

    fn change_tree(&mut self, change: impl FnOnce(&mut Tree)) -> Result<()> {
        self.change_within_memory(|hashlife| {
            change(&mut hashlife.tree);
            Ok(())
        })
    }

    /// If `change` fails, the cells are as they were.
    fn change_within_memory(&mut self, change: impl FnOnce(&mut HashLife) -> Result<()>) -> Result<()> {
        self.dense.abandon_round(&mut self.hashlife);
        self.hashlife.tidy(u64::MAX)?;
        self.hashlife.start_draft();
        self.hashlife.on_draft(change).inspect_err(|_| self.hashlife.drop_draft())?;
        self.hashlife.accept_draft();
        if !self.grid.is_plane() {
            let plane = Rect::PLANE;
            let tube = self.grid.bounds();
            let beside = [Rect { right: tube.left, ..plane }, Rect { left: tube.right, ..plane }];
            let above_and_below = [Rect { bottom: tube.top, ..plane }, Rect { top: tube.bottom, ..plane }];
            beside.into_iter().chain(above_and_below).for_each(|outside| self.hashlife.tree.clear(outside));
            self.hashlife.tree.shrink();
        }
        self.ages.iter_mut().for_each(|ages| ages.follow(&self.hashlife.tree, false));
        Ok(())
    }

    fn fill(&mut self, rect: Rect, soup: Soup) -> Result<()> {
        if soup.threshold() == 0 {
            return self.change_tree(|tree| tree.clear(rect));
        }
        self.dense.release(&mut self.hashlife);
        // A leaf of 1,024 cells takes some 200 bytes with its share of nodes. A thin soup has many that are part full.
        let least = rect.area() / 5;
        let most = rect.blocks(5, 5).area().saturating_mul(Store::LEAF_BYTES * 3 / 2);
        let allowed = self.hashlife.most_bytes;
        let refusal = |needed: String| {
            let size = format!("{}x{}", rect.width(), rect.height());
            let allowed = in_units(allowed);
            let cause = format!("a {size} soup on the plane needs {needed} of memory, but {allowed} is available");
            Error::memory(cause).with(Remedy::SmallerBoard)
        };
        if least > allowed {
            return Err(refusal(in_units(least)));
        }
        let filled = self.change_within_memory(|hashlife| {
            // A piece is small, so that the limit is not passed by much before that is noticed.
            let pieces = rect.bands().flat_map(|band| band.pieces(band.width().max(1) << 15));
            pieces.map(Bitmap::new).try_for_each(|mut bitmap| {
                soup.draw(&mut bitmap);
                hashlife.write(&[bitmap])
            })
        });
        filled.map_err(|_| refusal(format!("up to {}", in_units(most))))
    }

    fn import(&mut self, other: &Tree) -> Result<()> {
        other.check_room_for_copies(1)?;
        self.change_tree(|tree| {
            tree.root = tree.store.import(&other.store, other.root, &mut Default::default());
            tree.level = other.level;
        })
    }
}

impl World for Plane {
    fn kind(&self) -> EngineKind {
        match &self.dense.last_used {
            _ if self.asked != EngineKind::Auto => self.asked,
            Some((kind, _)) if self.time_in_rounds > self.time_in_hashlife => *kind,
            _ if !self.grid.is_plane() => EngineKind::Cpu,
            _ => EngineKind::Hashlife,
        }
    }

    fn device(&self) -> String {
        match (self.kind(), &self.dense.last_used) {
            (EngineKind::Hashlife, _) | (_, None) => {
                super::cpu::CpuConfig { level: self.level, ..super::cpu::CpuConfig::new(Some(1)) }.describe()
            }
            (_, Some((_, device))) => device.clone(),
        }
    }

    fn spare_bytes(&self) -> u64 {
        // What HashLife holds is mostly garbage that it can drop.
        self.hashlife.most_bytes / 2
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.hashlife.set_rule(rule);
        self.dense.release(&mut self.hashlife);
        self.rule = rule.clone();
        self.schedule = Schedule::default();
        Ok(())
    }

    fn advance_some(&mut self, most: &BigUint, aging: Aging, odd: bool) -> Result<BigUint> {
        self.hashlife.odd = odd;
        let tree = &self.hashlife.tree;
        let follows =
            aging == Aging::Track && self.ages.as_ref().is_some_and(|ages| ages.are_exact() || ages.could_follow(tree));
        self.ages.iter_mut().filter(|ages| follows && ages.are_lost()).for_each(|ages| ages.follow(tree, false));
        let most = if follows { &BigUint::from(1u8) } else { most };
        let can_hash = self.grid.is_plane() && HashLife::can_run(&self.rule);
        if self.dense.paused_round().is_some_and(|generations| BigUint::from(generations) > *most) {
            self.dense.abandon_round(&mut self.hashlife);
        }
        let done = match self.asked {
            _ if self.dense.paused_round().is_some() => self.resume_round(),
            EngineKind::Auto if can_hash && !follows => self.advance_automatically(most),
            EngineKind::Auto | EngineKind::Hashlife if can_hash => self.hash(most, SLICE),
            _ if self.hashlife.tree.root == EMPTY => Ok(most.clone()),
            _ => self.pack_all(most.to_u64().unwrap_or(u64::MAX)),
        }?;
        match &mut self.ages {
            Some(ages) if done.bits() > 0 && follows => ages.follow(&self.hashlife.tree, true),
            Some(ages) if done.bits() > 0 => ages.lose_track(),
            _ => {}
        }
        Ok(done)
    }

    fn keep_ages_within(&mut self, allowance: Option<u64>) -> Result<bool> {
        // Ages may always have this much, which comes out of what any job takes beside its board.
        const LEAST_ALLOWANCE: u64 = 32 << 20;
        let allowance = allowance.map(|bytes| bytes.min(self.hashlife.most_bytes / 8).max(LEAST_ALLOWANCE));
        self.ages = allowance.map(|bytes| self.ages.take().unwrap_or_else(|| Ages::of(&self.hashlife.tree, bytes)));
        Ok(self.ages.is_some())
    }

    fn load(&mut self, content: &Content) -> Result<()> {
        // The remembered futures are kept, since they do not depend on the pattern.
        let ages = self.ages.take();
        self.dense.abandon_round(&mut self.hashlife);
        self.hashlife.tree.root = EMPTY;
        self.hashlife.tree.shrink();
        let loaded = match content {
            Content::Soup(soup) => self.fill(self.grid.size.centred(), *soup),
            Content::Cells(cells, offset) => self.edit(Edit::Paint { cells, offset: *offset, alive: true }),
            Content::Tree(other) => self.import(other),
            Content::Stored(_) => content.to_tree(self.grid.size.centred()).and_then(|tree| self.import(&tree)),
        };
        self.schedule = Schedule::default();
        self.ages = ages;
        self.ages.iter_mut().for_each(|ages| ages.restart(&self.hashlife.tree));
        loaded
    }

    fn edit(&mut self, edit: Edit<'_>) -> Result<()> {
        match edit {
            Edit::Write(planes) => self.change_tree(|tree| tree.write(planes)),
            Edit::Fill(rect, soup) => self.fill(rect, soup),
            Edit::Paint { cells, offset, alive } => self.change_tree(|tree| tree.paint(cells, offset, alive)),
        }
    }

    fn board(&mut self) -> Board<'_> {
        Board { grid: self.grid, planes: self.rule.planes(), storage: Storage::Tree(&mut self.hashlife.tree) }
    }

    fn frame(&mut self, view: View) -> Result<Frame> {
        let mut tallies = self.hashlife.tree.tallies(view);
        let ages = self.ages.as_ref().filter(|ages| ages.are_exact());
        ages.iter().for_each(|ages| ages.add_to(view, &mut tallies));
        Ok(Frame::new(view, &tallies, Shading::new(self.rule.states(), ages.is_some())))
    }
}
