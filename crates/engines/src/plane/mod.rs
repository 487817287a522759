//! The infinite plane. Its cells live in a tree, and there are three ways to step them.
//!
//! - HashLife steps the tree in place, and suits regular patterns.
//! - Sleeping tiles suit whatever is partly quiet. They are `resident`: the tree falls behind until someone reads it.
//! - A pattern that is busy all over is lent to a `dense` bounded engine, a round at a time. So is any pattern, if the
//!   user names the GPU or the reference.
//!
//! `costs` chooses between the last two, and `schedule` between those and HashLife. Golly's tubes are kept in the same
//! way, but HashLife knows nothing of edges.

mod ages;
mod costs;
mod dense;
mod resident;
mod round;
mod schedule;
mod stepping;
#[cfg(test)]
mod tests;

use super::board::{Board, Storage};
use super::cpu::CpuConfig;
use super::hashlife::HashLife;
use super::sleep::{Awake, Crew, SleepConfig};
use super::world::{Edit, SLICE, World};
use super::{Aging, Engine, EngineKind};
use ages::Ages;
use costs::Activity;
use dense::Dense;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use resident::Resident;
use schedule::Schedule;
use std::sync::Arc;
use std::time::Duration;
use teem_core::board::{Bitmap, Content, EMPTY, Frame, Grid, Rect, Shading, Soup, Store, Tree, View};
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
    resident: Option<Resident>,
    crew: Arc<Crew>,
    config: SleepConfig,
    /// What is known of the pattern from stepping it cell by cell. An edit or HashLife makes that void.
    activity: Option<Activity>,
    /// The tiles that the pattern needed when they last ran out of memory or reach.
    too_many_tiles: u64,
    /// Those made on packed boards since the last edit.
    packed_generations: u64,
    schedule: Schedule,
    asked: EngineKind,
    rule: Rule,
    grid: Grid,
    ages: Option<Ages>,
    /// The largest step that HashLife tries next, as a power of two.
    exponent: u32,
    time_in_hashlife: Duration,
    time_in_rounds: Duration,
    time_in_tiles: Duration,
    /// The time spent cell by cell that the schedule has not yet heard of, and what each generation was guessed to need.
    unreported: Duration,
    guessed_cost: f64,
    /// The store's size beyond which the garbage from tiles and packed rounds is collected.
    tolerated_bytes: u64,
}

const LEAST_TOLERATED_BYTES: u64 = 64 << 20;

/// HashLife's base case makes up to 2^4 generations at once.
const FIRST_EXPONENT: u32 = 4;

impl Plane {
    pub fn new(
        grid: Grid,
        rule: &Rule,
        engines: Box<dyn EngineSource>,
        memory: Option<u64>,
        config: SleepConfig,
    ) -> Self {
        // The rest of the machine needs some memory too.
        let available = teem_core::platform::memory::available() / 8 * 7;
        Self {
            hashlife: HashLife::new(Tree::default(), rule, config.cpu, memory.unwrap_or(available).min(available)),
            asked: engines.asked_for(),
            dense: Dense::new(grid, engines),
            resident: None,
            crew: Arc::new(Crew::new(config.cpu.level, config.cpu.threads)),
            config,
            activity: None,
            too_many_tiles: u64::MAX,
            packed_generations: 0,
            schedule: Schedule::default(),
            rule: rule.clone(),
            grid,
            ages: None,
            exponent: FIRST_EXPONENT,
            time_in_hashlife: Duration::ZERO,
            time_in_rounds: Duration::ZERO,
            time_in_tiles: Duration::ZERO,
            unreported: Duration::ZERO,
            guessed_cost: 0.0,
            tolerated_bytes: LEAST_TOLERATED_BYTES,
        }
    }

    /// Whether the next generation is to be a single one whose ages are followed.
    fn follows_ages(&mut self) -> bool {
        let Some(ages) = &self.ages else { return false };
        // Bringing the tree up to date takes long, just where it would turn out too large.
        if self.resident.as_ref().is_some_and(|resident| ages.could_not_follow(resident.tiles.count())) {
            return false;
        }
        self.tree();
        let tree = &self.hashlife.tree;
        let Some(ages) = self.ages.as_mut().filter(|ages| ages.are_exact() || ages.could_follow(tree)) else {
            return false;
        };
        if ages.are_lost() {
            ages.follow(tree, false);
        }
        true
    }

    fn change_tree(&mut self, change: impl FnOnce(&mut Tree)) -> Result<()> {
        self.change_within_memory(|hashlife| {
            change(&mut hashlife.tree);
            Ok(())
        })
    }

    /// If `change` fails, the cells are as they were.
    fn change_within_memory(&mut self, change: impl FnOnce(&mut HashLife) -> Result<()>) -> Result<()> {
        self.start_afresh();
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
        self.start_afresh();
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
        let cell_by_cell = self.time_in_rounds + self.time_in_tiles;
        match &self.dense.last_used {
            _ if self.asked != EngineKind::Auto => self.asked,
            _ if self.grid.is_plane() && self.time_in_hashlife >= cell_by_cell => EngineKind::Hashlife,
            Some((kind, _)) if self.time_in_rounds > self.time_in_tiles => *kind,
            _ => EngineKind::Cpu,
        }
    }

    fn device(&self) -> String {
        match (self.kind(), &self.dense.last_used) {
            (EngineKind::Hashlife, _) => CpuConfig { threads: self.hashlife.threads(), ..self.config.cpu }.describe(),
            (EngineKind::Cpu, _) | (_, None) => self.config.cpu.describe(),
            (_, Some((_, device))) => device.clone(),
        }
    }

    fn spare_bytes(&self) -> u64 {
        // What HashLife holds is mostly garbage that it can drop.
        self.hashlife.most_bytes / 2
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.start_afresh();
        self.hashlife.set_rule(rule);
        self.dense.release(&mut self.hashlife);
        self.rule = rule.clone();
        self.schedule = Schedule::default();
        Ok(())
    }

    fn advance_some(&mut self, most: &BigUint, aging: Aging, odd: bool) -> Result<BigUint> {
        if self.rule.alternates() && self.resident.as_ref().is_some_and(|resident| resident.tiles.is_odd() != odd) {
            self.leave_tiles();
        }
        self.hashlife.odd = odd;
        let follows = aging == Aging::Track && self.follows_ages();
        let most = if follows { &BigUint::from(1u8) } else { most };
        let job = most.to_u64().unwrap_or(u64::MAX);
        let can_hash = self.grid.is_plane() && HashLife::can_run(&self.rule);
        if self.dense.paused_round().is_some_and(|generations| generations > job) {
            self.dense.abandon_round(&mut self.hashlife);
        }
        let done = match self.asked {
            _ if self.resident.is_none() && self.hashlife.tree.root == EMPTY => Ok(most.clone()),
            EngineKind::Auto if can_hash && !follows => self.advance_automatically(most),
            EngineKind::Auto | EngineKind::Hashlife if can_hash => {
                self.dense.abandon_round(&mut self.hashlife);
                self.hash(most, SLICE)
            }
            _ => self.advance_without_hashlife(job).map(BigUint::from),
        }?;
        if follows {
            self.tree();
        }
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
        if allowance.is_some() && self.ages.is_none() {
            self.tree();
        }
        self.ages = allowance.map(|bytes| self.ages.take().unwrap_or_else(|| Ages::of(&self.hashlife.tree, bytes)));
        Ok(self.ages.is_some())
    }

    fn load(&mut self, content: &Content) -> Result<()> {
        // The remembered futures are kept, since they do not depend on the pattern.
        let ages = self.ages.take();
        if self.resident.take().is_some() {
            self.hashlife.lent_bytes = 0;
        }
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

    fn awake(&mut self, view: Option<View>) -> Option<Awake> {
        self.resident.as_mut().filter(|resident| resident.is_loaded()).map(|resident| resident.tiles.show_awake(view))
    }

    fn board(&mut self) -> Board<'_> {
        Board {
            grid: self.grid,
            planes: self.rule.planes(),
            keeps_parity: self.rule.is_triangular(),
            storage: Storage::Tree(self.tree()),
        }
    }

    fn population(&mut self) -> Result<BigUint> {
        match self.resident.as_mut().filter(|resident| resident.is_ahead()) {
            Some(resident) => Ok(resident.tiles.population().into()),
            None => self.board().population(),
        }
    }

    fn frame(&mut self, view: View) -> Result<Frame> {
        let mut tallies = match self.resident.as_ref().filter(|resident| resident.is_ahead()) {
            Some(resident) => resident.tiles.tallies(view),
            None => self.hashlife.tree.tallies(view),
        };
        let ages = self.ages.as_ref().filter(|ages| ages.are_exact());
        ages.iter().for_each(|ages| ages.add_to(view, &mut tallies));
        Ok(Frame::new(view, &tallies, Shading::new(self.rule.states(), ages.is_some())))
    }
}
