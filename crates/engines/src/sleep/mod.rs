//! Sleeping tiles: a board whose cost follows the part of it that is changing.
//!
//! Time goes in rounds of six generations. A tile's cells after a round depend only on its window before it, which
//! is the tile and a halo of six cells. So if the window is as it was a round ago, the tile will come out as it is
//! now, and need not be stepped: it sleeps. That holds for still lifes, blinkers and pulsars alike. A tile whose
//! cells change wakes itself, and those neighbours whose halos hold the change. A tile exists only while its window
//! has cells in it.
//!
//! Only the cells at the start of the round are kept. The board can stand some generations into the round: then
//! whoever looks at a tile steps it that far, and keeps nothing. An edit there starts a new round at once.
//!
//! `window` steps tiles, and is all that knows of the processor or the rule's circuit. `switch` makes an engine of
//! this and the dense one. On the plane, `fleet` takes over the spaceships that escape.

mod awake;
mod cache;
mod change;
mod crew;
mod fleet;
pub(crate) mod kernel;
mod launch;
mod look;
mod marks;
mod past;
mod probe;
mod rim;
mod store;
mod switch;
#[cfg(test)]
mod tests;
pub(crate) mod tiling;
mod window;

pub use awake::Awake;
pub use crew::Crew;
pub use probe::{Cadence, Probe};
pub use switch::SleepConfig;
pub use tiling::{ROUND, TileSize};

use crate::kernels::{Kernel, RowShape};
use cache::Cache;
use change::Change;
use launch::Shipyard;
use marks::Marks;
use rim::Rim;
use std::sync::Arc;
use store::{Id, Store};
use teem_core::board::{Bitmap, Grid, Rect, bit_range, set_bits};
use teem_core::error::Result;
use teem_core::platform::Instant;
use teem_core::rule::{CompiledRule, MOST_PLANES, Rule};
use tiling::{HALO, Place, ROWS, Tiling, each_place};
use window::Scene;

/// A row of a window is one word.
const WINDOW_ROWS: RowShape = RowShape::Spiral(1);

/// The tiles that a thread takes at a time.
const TASK: usize = 64;

/// About how many tiles are stepped between two looks at the clock.
const TILES_BETWEEN_CLOCKS: u64 = 1024;

pub struct Tiles {
    crew: Arc<Crew>,
    store: Store,
    rim: Option<Rim>,
    kernel: Arc<Kernel>,
    /// Whether the round began at an odd generation.
    odd: bool,
    /// How many generations into the round the board stands. Unless that is 0, the round is ready.
    phase: usize,
    /// Whether `awake` holds all the tiles that the round must step, and the rim is up to date.
    is_ready: bool,
    awake: Vec<Id>,
    /// The tiles that have been woken since `awake` was listed, and those that must be made and woken.
    woken: Marks,
    wanted: Vec<Place>,
    /// Whether tiles have been woken wholesale, so that most of them may turn out to be quiet.
    is_startled: bool,
    cache: Cache,
    shipyard: Option<Shipyard>,
    /// The length of `awake` when the last round was ready.
    last_awake: usize,
    visits: u64,
}

impl Tiles {
    /// A round's halo lasts only if cells see no further than 1.
    pub fn can_run(rule: &Rule) -> bool {
        rule.block().is_some()
    }

    /// The cells that tiles can hold.
    pub fn reach(grid: Grid, size: TileSize) -> Rect {
        Tiling::new(grid, size).reach()
    }

    /// What so many tiles take while they are all awake.
    pub fn bytes_for(tiles: u64, rule: &Rule) -> u64 {
        Store::bytes_for(tiles, 2 * rule.planes())
    }

    /// An empty board. Whatever would take it beyond `most_bytes` fails.
    pub fn new(grid: Grid, rule: CompiledRule, size: TileSize, crew: Arc<Crew>, most_bytes: u64) -> Self {
        let tiling = Tiling::new(grid, size);
        Self {
            store: Store::new(tiling, rule.planes, most_bytes),
            rim: Rim::of(grid, &tiling),
            kernel: Kernel::of(&rule, crew.level(), WINDOW_ROWS),
            crew,
            odd: false,
            phase: 0,
            is_ready: true,
            awake: Vec::new(),
            woken: Marks::default(),
            wanted: Vec::new(),
            is_startled: false,
            cache: Cache::default(),
            shipyard: None,
            last_awake: 0,
            visits: 0,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.store.bytes()
    }

    pub fn set_most_bytes(&mut self, bytes: u64) {
        self.store.set_most_bytes(bytes);
    }

    /// Gives back the memory that only stepping needs.
    pub fn shrink(&mut self) {
        self.store.release_spares();
    }

    /// How many tiles were awake when that was last worked out.
    pub fn awake(&self) -> usize {
        self.last_awake
    }

    /// How many exist.
    pub fn count(&self) -> usize {
        self.store.count()
    }

    /// How many times a tile has been stepped through a round. It measures the work done.
    pub fn visits(&self) -> u64 {
        self.visits
    }

    pub fn set_rule(&mut self, rule: CompiledRule) -> Result<()> {
        self.begin_a_round_now()?;
        self.kernel = Kernel::of(&rule, self.crew.level(), WINDOW_ROWS);
        self.wake_all();
        Ok(())
    }

    /// Whether the cells are those of an odd generation.
    pub fn is_odd(&self) -> bool {
        self.odd ^ (self.phase % 2 == 1)
    }

    pub fn set_parity(&mut self, odd: bool) -> Result<()> {
        if self.is_odd() != odd {
            if self.kernel.rule.alternates() {
                self.begin_a_round_now()?;
                self.wake_all();
            }
            self.odd = !self.odd;
        }
        Ok(())
    }

    /// Goes on by up to `generations`, and returns how many. It stops once it has passed the deadline, and before a
    /// round with over `most_awake` tiles. Only then is the result 0. An error leaves the board as it was.
    pub fn advance(&mut self, generations: u64, most_awake: usize, deadline: Option<Instant>) -> Result<u64> {
        let crew = self.crew.clone();
        let mut work = || {
            let mut done = 0;
            let mut next_clock = self.visits + TILES_BETWEEN_CLOCKS;
            while done < generations {
                match self.advance_within_a_round(generations - done, most_awake) {
                    Ok(0) => break,
                    Ok(more) => done += more,
                    // The next call meets the same error.
                    Err(_) if done > 0 => break,
                    Err(error) => return Err(error),
                }
                if self.visits >= next_clock {
                    next_clock = self.visits + TILES_BETWEEN_CLOCKS;
                    if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                        break;
                    }
                }
            }
            Ok(done)
        };
        if generations > ROUND as u64 { crew.lead(work) } else { work() }
    }

    /// If every tile sleeps, it goes the whole way.
    fn advance_within_a_round(&mut self, most: u64, most_awake: usize) -> Result<u64> {
        let most = most.min(self.range_of_the_fleet()?);
        self.get_ready()?;
        if std::mem::take(&mut self.is_startled) && self.awake.len() > most_awake {
            self.sift();
        }
        self.last_awake = self.awake.len();
        if self.awake.len() > most_awake {
            return Ok(0);
        }
        let rest = (ROUND - self.phase) as u64;
        let done = if most < rest || self.awake.is_empty() {
            self.phase = (self.phase + (most % ROUND as u64) as usize) % ROUND;
            most
        } else {
            self.step_awake_tiles(ROUND)?;
            rest
        };
        self.shipyard.iter_mut().for_each(|shipyard| shipyard.fleet.clock += done);
        Ok(done)
    }

    fn get_ready(&mut self) -> Result<()> {
        if !self.is_ready {
            self.make_the_wanted()?;
            while self.recall_a_ship()? {
                self.make_the_wanted()?;
            }
            self.list_the_awake();
            self.update_the_rim()?;
            self.launch_ships();
            self.is_ready = true;
        }
        Ok(())
    }

    fn make_the_wanted(&mut self) -> Result<()> {
        while let Some(&place) = self.wanted.last() {
            self.wake(place)?;
            self.wanted.pop();
        }
        Ok(())
    }

    /// Makes the tile if there is none.
    fn wake(&mut self, place: Place) -> Result<Id> {
        let count = self.store.count();
        let id = self.store.find_or_make(place)?;
        if self.store.count() > count {
            self.shipyard.iter_mut().for_each(|shipyard| shipyard.new_tiles.push(id));
        }
        self.woken.marker(self.store.id_limit()).mark(id);
        Ok(id)
    }

    /// The tile's window must be empty.
    fn remove(&mut self, id: Id) {
        self.cache.forget(id, self.cells_of(id));
        self.store.remove(id);
    }

    fn wake_all(&mut self) {
        let marker = self.woken.marker(self.store.id_limit());
        self.store.all().for_each(|id| marker.mark(id));
        self.is_startled = true;
        self.is_ready = false;
    }

    fn list_the_awake(&mut self) {
        let marker = self.woken.marker(self.store.id_limit());
        self.awake.drain(..).for_each(|id| marker.mark(id));
        self.woken.drain_into(&mut self.awake, &mut self.cache.disturbed);
    }

    /// A tile that the ring's state in one generation wakes has a say in the generations after that.
    fn update_the_rim(&mut self) -> Result<()> {
        for generation in 0..ROUND {
            let Some(rim) = &self.rim else { break };
            let at_a_wall: Vec<_> = self.awake.iter().copied().filter(|&id| self.store.tile(id).is_at_a_wall).collect();
            let mut positions = self
                .map_tiles(&at_a_wall, generation, |id, planes, _| {
                    rim.disagreements(self.store.tile(id).place, planes, generation).collect::<Vec<_>>()
                })
                .concat();
            // The ring's outline has its corners twice.
            positions.sort_unstable();
            positions.dedup();
            for &(x, y) in &positions {
                let readers = self.store.tiling.covering(Rect::new(x, y, 1, 1).grown(HALO as i64));
                each_place(readers).try_for_each(|place| self.wake(place).map(drop))?;
                self.rim.iter_mut().for_each(|rim| rim.flip((x, y), generation));
            }
            if !positions.is_empty() {
                self.list_the_awake();
            }
        }
        Ok(())
    }

    /// Puts to sleep the tiles that the round would leave as they are. Unlike the round, this needs no memory.
    fn sift(&mut self) {
        let changes = self.map_tiles(&self.awake, ROUND, |_, _, change| change);
        let mut changes = changes.into_iter();
        self.awake.retain(|_| changes.next().is_some_and(Change::is_any));
    }

    /// Makes the present generation the first of a round.
    fn begin_a_round_now(&mut self) -> Result<()> {
        if self.phase > 0 {
            let awake = std::mem::replace(&mut self.awake, self.store.all().collect());
            self.step_awake_tiles(self.phase).inspect_err(|_| self.awake = awake)?;
            self.wake_all();
        }
        Ok(())
    }

    /// The round must be ready. The next one begins where this leaves the board.
    fn step_awake_tiles(&mut self, generations: usize) -> Result<()> {
        let tiling = self.store.tiling;
        let marker = self.woken.marker(self.store.id_limit());
        let (present, mut targets) = self.store.lend_spares(self.awake.len())?;
        let scene = Scene { present, tiling: &tiling, rim: self.rim.as_ref(), kernel: &self.kernel, odd: self.odd };
        let tasks = self.awake.chunks(TASK).zip(targets.chunks_mut(TASK)).collect();
        let outcomes = self.crew.share(tasks, |stepper, (tiles, targets): (&[Id], _)| {
            let mut changes = [Change::default(); TASK];
            stepper.step(&scene, tiles, generations, targets, &mut changes);
            let mut wanted = Vec::new();
            let mut deserted = Vec::new();
            for (&id, change) in tiles.iter().zip(changes) {
                let tile = &scene.present.tiles[id as usize];
                let gaps = change.wake(id, tile, marker);
                if gaps != 0 {
                    wanted.extend(set_bits(gaps.into()).filter_map(|direction| tiling.beside(tile.place, direction)));
                }
                if change == Change::DESERTED {
                    deserted.push(id);
                }
            }
            (wanted, deserted)
        });
        self.store.take_up_spares(&self.awake);
        for (wanted, deserted) in outcomes {
            self.wanted.extend(wanted);
            for id in deserted {
                if !self.woken.contains(id) {
                    self.remove(id);
                }
            }
        }
        self.visits += self.awake.len() as u64;
        self.awake.clear();
        self.odd ^= generations % 2 == 1;
        self.phase = 0;
        self.is_ready = false;
        Ok(())
    }

    /// Replaces the cells in the rectangle of some bit planes. After an error, only some of them may be replaced.
    pub fn write(&mut self, planes: &[Bitmap]) -> Result<()> {
        self.begin_a_round_now()?;
        let rect = planes[0].rect();
        let tiling = self.store.tiling;
        let mut buffer = [[0; ROWS]; MOST_PLANES];
        let cells = &mut buffer[..self.kernel.rule.planes];
        for place in each_place(tiling.covering(rect)) {
            let own = tiling.cells_of(place);
            let shared = own.intersection(rect).expect("the tile covers some of it");
            let origin = own.left - HALO as i64;
            let replaced = bit_range(shared.left - origin, shared.right - origin);
            cells.copy_from_slice(self.store.present().planes(self.store.find(place).unwrap_or(store::NOWHERE)));
            let [mut top, mut any, mut bottom] = [0; 3];
            for (plane, rows) in cells.iter_mut().enumerate() {
                let mut new = planes.get(plane).map(|cells| cells.column(shared.left, shared.top));
                for (y, row) in shared.rows().zip(&mut rows[(shared.top - own.top) as usize..]) {
                    let new = new.as_mut().and_then(Iterator::next).unwrap_or(0) << (shared.left - origin);
                    let differing = (*row ^ new) & replaced;
                    *row ^= differing;
                    any |= differing;
                    top |= if y < own.top + HALO as i64 { differing } else { 0 };
                    bottom |= if y >= own.bottom - HALO as i64 { differing } else { 0 };
                }
            }
            if any != 0 {
                let id = self.wake(place)?;
                self.store.planes_mut(id).copy_from_slice(cells);
                let tile = self.store.tile(id);
                let marker = self.woken.marker(self.store.id_limit());
                let gaps = Change::of([top, any, bottom], tile.width).wake(id, tile, marker);
                self.wanted.extend(set_bits(gaps.into()).filter_map(|direction| tiling.beside(place, direction)));
                self.is_startled = true;
                self.is_ready = false;
            }
        }
        Ok(())
    }
}
