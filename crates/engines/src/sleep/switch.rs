//! The CPU engine as users get it: dense while the board is busy, and in sleeping tiles while most of it is quiet.
//!
//! A tile's halo and its trip into a lane make it about twice as dear as the same cells on the dense engine. Tiles
//! know how many of them are awake, and hand over when that is too many or their memory runs out. The dense engine
//! is probed from time to time.
//!
//! Tiles keep no ages. Only the last 63 generations decide those, and they run on the dense engine.
//! A large board in a window keeps copies instead, and can stay in tiles.

use super::past::{PlainCopy, TilesAndCopies};
use super::probe::{Cadence, Probe};
use super::rim::Rim;
use super::store::Store;
use super::tiling::{ROUND, TileSize, Tiling};
use super::{Awake, Crew, Tiles};
use crate::cpu::{self, CpuConfig, Needs, Plane, Shades, SharedRows};
use crate::memory::Budget;
use crate::past::{COPIES, Past};
use crate::{Aging, Engine, EngineKind, PendingFrame};
use std::collections::VecDeque;
use std::sync::Arc;
use teem_core::board::{Bitmap, Content, Frame, Grid, Rect, Shading, Soup, Survey, View};
use teem_core::error::Result;
use teem_core::platform::Instant;
use teem_core::rule::{CompiledRule, Rule};

/// On a board with fewer cells, a pattern starts on the dense engine.
const FEWEST_CELLS_TO_START_IN_TILES: u64 = 1 << 18;

/// Copying a board to tiles and back takes about as long as this many dense generations.
const GENERATIONS_TO_COPY: u64 = 200;

/// The cell updates that each thread does between two looks at the clock. Even a tiny board counts as so many cells.
const UPDATES_BETWEEN_CLOCKS: u64 = 1 << 29;
const FEWEST_CELLS_COUNTED: u64 = 1 << 15;

/// Ash has about half this share of its cells alive. A fuller band of rows is taken for a young soup.
const CELLS_FOR_EACH_LIVE_ONE: u64 = 16;
const CELLS_IN_A_BAND: u64 = 1 << 25;

#[derive(Clone, Copy, Debug)]
pub struct SleepConfig {
    pub cpu: CpuConfig,
    pub tile: TileSize,
    /// The share of awake tiles below which the board goes to tiles. Above 1, it always does.
    pub sleep_below: f64,
    /// The share above which it goes back.
    pub wake_above: f64,
    /// The fewest cell updates for each thread, and the fewest generations, between two probes.
    pub updates_between_probes: u64,
    pub generations_between_probes: u64,
}

impl SleepConfig {
    pub fn new(cpu: CpuConfig) -> Self {
        Self {
            cpu,
            tile: TileSize::default(),
            sleep_below: 0.48,
            wake_above: 0.6,
            updates_between_probes: 2_000_000_000,
            generations_between_probes: 96,
        }
    }

    /// It spends what the dense engine needs. Tiles take what they can of the rest, while they are in use.
    pub fn start(self, grid: Grid, rule: &Rule, budget: &mut Budget) -> Result<Box<dyn Engine>> {
        if !Tiles::can_run(rule) {
            return self.cpu.start(grid, rule, budget);
        }
        let compiled = CompiledRule::of(rule);
        let needs = self.cpu.needs(grid, &compiled);
        let dense_budget = *budget;
        budget.spend_on_board(grid.size, needs.board_bytes)?;
        let updates = self.updates_between_probes * self.cpu.threads as u64;
        let least_wait = (updates / grid.bounds().area()).max(self.generations_between_probes);
        let cadence = Cadence { least_wait, stride: needs.stride, gap: ROUND as u64 };
        let mut engine = Switching {
            config: self,
            grid,
            compiled,
            odd: false,
            keeps_ages: false,
            keeps_past: false,
            copies: Default::default(),
            steady_age: 0,
            shared_rows: SharedRows::default(),
            needs,
            dense_budget,
            tile_bytes: budget.room_to_borrow().saturating_sub(Rim::bytes_needed(grid)),
            places: Tiling::new(grid, self.tile).places().area(),
            crew: Arc::new(Crew::new(self.cpu.level, self.cpu.threads)),
            board: None,
            moving: None,
            probe: Probe::new(grid.bounds(), self.tile, cadence),
        };
        engine.fill(Soup::EMPTY)?;
        Ok(Box::new(engine))
    }
}

enum Board {
    Dense(Box<dyn Engine>),
    Tiled(Box<Tiles>),
}

/// Copying a large board to tiles takes seconds, so it can pause. The dense engine keeps the board meanwhile.
struct Move {
    tiles: Box<Tiles>,
    bands: VecDeque<Rect>,
}

struct Switching {
    config: SleepConfig,
    grid: Grid,
    compiled: CompiledRule,
    odd: bool,
    keeps_ages: bool,
    keeps_past: bool,
    /// Those that the dense engine does not hold.
    copies: [Option<PlainCopy>; COPIES],
    steady_age: u8,
    shared_rows: SharedRows,
    /// The dense engine's.
    needs: Needs,
    dense_budget: Budget,
    /// What tiles may take. Both boards exist while one is copied to the other.
    tile_bytes: u64,
    /// The tiles of a full board.
    places: u64,
    crew: Arc<Crew>,
    /// It is absent only while it is being replaced, or if that has failed.
    board: Option<Board>,
    moving: Option<Move>,
    probe: Probe,
}

impl Switching {
    /// While the board goes to tiles, its copies exist twice.
    fn room_for_tiles(&self) -> u64 {
        self.tile_bytes.saturating_sub(2 * u64::from(self.keeps_past) * self.needs.past_bytes)
    }

    fn new_tiles(&self) -> Result<Box<Tiles>> {
        let mut tiles =
            Tiles::new(self.grid, self.compiled.clone(), self.config.tile, self.crew.clone(), self.room_for_tiles());
        tiles.set_parity(self.odd).map(|()| tiles.into())
    }

    fn new_dense(&self) -> Result<Box<dyn Engine>> {
        let mut engine =
            self.config.cpu.start_compiled(self.grid, self.compiled.clone(), &mut { self.dense_budget })?;
        engine.set_parity(self.odd);
        Ok(engine)
    }

    fn board(&mut self) -> Result<&mut Board> {
        if self.board.is_none() {
            self.board = Some(Board::Tiled(self.new_tiles()?));
        }
        Ok(self.board.as_mut().expect("it was just made"))
    }

    /// The dense engine, to which the board first goes if it is in tiles.
    fn dense(&mut self) -> Result<&mut dyn Engine> {
        if !matches!(self.board, Some(Board::Dense(_))) {
            if let Some(Board::Tiled(tiles)) = &mut self.board {
                tiles.shrink();
            }
            let mut engine = self.new_dense()?;
            if let Some(Board::Tiled(tiles)) = &self.board {
                for band in self.grid.bounds().bands().filter(|&band| tiles.has_any_in(band)) {
                    engine.write(&tiles.read(band))?;
                }
                let stepped = tiles.visits() * ROUND as u64 / self.places;
                let was_repaid = self.probe.spell().saturating_sub(2 * stepped) > GENERATIONS_TO_COPY;
                self.probe.note_waking(was_repaid);
            }
            self.board = Some(Board::Dense(engine));
            // Not before, since the tiles may have had the memory that ages need.
            if let Some(Board::Dense(engine)) = &mut self.board {
                engine.keep_ages(self.keeps_ages)?;
                past_of(engine).set_steady_age(self.steady_age);
                past_of(engine).keep_past(self.keeps_past)?;
            }
        }
        match &mut self.board {
            Some(Board::Dense(engine)) => Ok(&mut **engine),
            _ => unreachable!("the board has just gone dense"),
        }
    }

    /// Copies one band of a board that is on its way to tiles. It stays dense if they have no room for it.
    /// Either way its ages are lost.
    fn go_on_moving(&mut self, Move { mut tiles, mut bands }: Move) -> Result<()> {
        let Some(Board::Dense(engine)) = &mut self.board else { return Ok(()) };
        let Some(band) = bands.pop_front() else {
            for (index, copy) in
                self.copies.iter_mut().enumerate().filter(|(_, copy)| self.keeps_past && copy.is_none())
            {
                *copy = Some(PlainCopy::new(self.grid.bounds(), |strip| past_of(engine).recall(index, strip))?);
            }
            self.board = Some(Board::Tiled(tiles));
            self.probe.note_falling_asleep();
            return Ok(());
        };
        engine.keep_ages(false)?;
        if tiles.write(&engine.read(band)?).is_ok() {
            self.moving = Some(Move { tiles, bands });
            return Ok(());
        }
        log::debug!("sleeping tiles have no room for the board");
        drop(tiles);
        self.probe.note_no_room();
        engine.keep_ages(self.keeps_ages)
    }

    /// Gives up a move to tiles, since the dense board is about to change.
    fn stop_moving(&mut self) -> Result<()> {
        match (self.moving.take().is_some(), &mut self.board) {
            (true, Some(Board::Dense(engine))) => engine.keep_ages(self.keeps_ages),
            _ => Ok(()),
        }
    }

    /// Does something to the tiles if the board is in tiles and they have the memory, and else to the dense engine.
    fn change(
        &mut self,
        in_tiles: impl FnOnce(&mut Tiles) -> Result<()>,
        if_dense: impl FnOnce(&mut dyn Engine) -> Result<()>,
    ) -> Result<()> {
        self.stop_moving()?;
        if let Board::Tiled(tiles) = self.board()?
            && in_tiles(tiles).is_ok()
        {
            return Ok(());
        }
        if_dense(self.dense()?)
    }

    /// Goes on by at least one generation, unless the board is on its way to tiles.
    fn advance_a_little(&mut self, most: u64, aging: Aging, deadline: Option<Instant>) -> Result<u64> {
        let tracks_ages = self.keeps_ages && aging == Aging::Track;
        if tracks_ages {
            self.stop_moving()?;
        } else if let Some(moving) = self.moving.take() {
            return self.go_on_moving(moving).map(|()| 0);
        }
        let most_awake = (self.config.wake_above * self.places as f64) as usize;
        let odd = self.odd;
        if let Board::Tiled(tiles) = self.board()?
            && !tracks_ages
            && tiles.set_parity(odd).is_ok()
            && let Ok(done @ 1..) = tiles.advance(most, most_awake, deadline)
        {
            self.pass_unprobed(done);
            return Ok(done);
        }
        self.dense()?;
        let cells = self.grid.bounds().area().max(FEWEST_CELLS_COUNTED) * self.compiled.planes as u64;
        let between_clocks = (UPDATES_BETWEEN_CLOCKS * self.config.cpu.threads as u64 / cells).max(1);
        let mut generations = most.min(between_clocks.next_multiple_of(self.needs.stride));
        if !tracks_ages {
            generations = generations.min(self.probe.wait());
        }
        let engine = self.dense()?;
        engine.set_parity(odd);
        engine.advance(generations, aging)?;
        if tracks_ages {
            self.pass_unprobed(generations);
        } else {
            self.probe_after(generations)?;
        }
        Ok(generations)
    }

    /// The dense engine has gone on by no more than the probe's wait.
    fn probe_after(&mut self, generations: u64) -> Result<()> {
        self.odd ^= generations % 2 == 1;
        let Some(Board::Dense(engine)) = &mut self.board else { return Ok(()) };
        if self
            .probe
            .follow(generations, &mut |strip| engine.read(strip))?
            .is_some_and(|share| share < self.config.sleep_below)
        {
            self.moving = Some(Move { tiles: self.new_tiles()?, bands: self.grid.bounds().bands().collect() });
        }
        Ok(())
    }

    fn pass_unprobed(&mut self, generations: u64) {
        self.odd ^= generations % 2 == 1;
        self.probe.pass_over(generations);
    }

    fn looks_like_a_young_soup(&self, cells: &Bitmap) -> bool {
        let enough = self.grid.bounds().area().min(CELLS_IN_A_BAND) / CELLS_FOR_EACH_LIVE_ONE;
        self.config.sleep_below <= 1.0 && cells.rect().area() > enough && cells.population() > enough
    }
}

impl Engine for Switching {
    fn kind(&self) -> EngineKind {
        EngineKind::Cpu
    }

    fn device(&self) -> String {
        self.config.cpu.describe()
    }

    fn stride(&self) -> u64 {
        self.needs.stride
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        let compiled = CompiledRule::of(rule);
        self.change(|tiles| tiles.set_rule(compiled.clone()), |engine| engine.set_rule(rule))?;
        self.compiled = compiled;
        Ok(())
    }

    fn set_parity(&mut self, odd: bool) {
        self.odd = odd;
    }

    fn advance(&mut self, generations: u64, aging: Aging) -> Result<()> {
        self.advance_until(generations, aging, None).map(drop)
    }

    fn advance_until(&mut self, generations: u64, aging: Aging, deadline: Option<Instant>) -> Result<u64> {
        let mut done = 0;
        while done < generations {
            match self.advance_a_little(generations - done, aging, deadline) {
                Ok(more) => done += more,
                // The generations that are done must be reported, and the next call meets the same error.
                Err(_) if done > 0 && deadline.is_some() => break,
                Err(error) => return Err(error),
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        Ok(done)
    }

    fn advance_counting(&mut self, every: u64, margins: &[Rect], mut populations: &mut [u64]) -> Result<()> {
        while !populations.is_empty() {
            // The dense engine counts as it goes, so it is given all the steps before the next probe.
            let steps = populations.len().min((self.probe.wait() / every) as usize);
            let (now, later) = populations.split_at_mut(steps.max(1));
            match &mut self.board {
                Some(Board::Dense(engine)) if steps > 0 && self.moving.is_none() => {
                    engine.set_parity(self.odd);
                    engine.advance_counting(every, margins, now)?;
                    self.probe_after(steps as u64 * every)?;
                }
                _ => {
                    for population in now {
                        self.advance(every, Aging::Skip)?;
                        *population = self.population_within(margins)?;
                    }
                }
            }
            populations = later;
        }
        Ok(())
    }

    fn age_bytes(&self) -> u64 {
        self.needs.age_bytes
    }

    fn extra_bytes(&self) -> u64 {
        match &self.board {
            Some(Board::Tiled(tiles)) => tiles.bytes().saturating_sub(self.needs.board_bytes),
            _ => 0,
        }
    }

    fn keep_ages(&mut self, keep: bool) -> Result<()> {
        self.keeps_ages = keep;
        self.change(|_| Ok(()), |engine| engine.keep_ages(keep))
    }

    fn fill(&mut self, soup: Soup) -> Result<()> {
        self.stop_moving()?;
        let bounds = self.grid.bounds();
        let is_empty = soup.threshold() == 0;
        let has_room = self.room_for_tiles() >= Store::bytes_for(2, self.compiled.planes);
        self.probe.start_afresh();
        if self.config.sleep_below > 1.0 || (is_empty && has_room && bounds.area() >= FEWEST_CELLS_TO_START_IN_TILES) {
            self.board = None;
            let write = |tiles: &mut Tiles| match is_empty {
                true => Ok(()),
                false => Content::Soup(soup).for_each_band(bounds, 1, &mut |band| tiles.write(band)),
            };
            return self.change(write, |engine| engine.fill(soup));
        }
        self.board.take_if(|board| matches!(board, Board::Tiled(_)));
        let is_new = self.board.is_none();
        let engine = self.dense()?;
        if is_new && is_empty { Ok(()) } else { engine.fill(soup) }
    }

    fn write(&mut self, planes: &[Bitmap]) -> Result<()> {
        if matches!(self.board, Some(Board::Tiled(_))) && self.looks_like_a_young_soup(&planes[0]) {
            self.dense()?;
        }
        self.change(|tiles| tiles.write(planes), |engine| engine.write(planes))
    }

    fn read(&mut self, rect: Rect) -> Result<Vec<Bitmap>> {
        match self.board()? {
            Board::Dense(engine) => engine.read(rect),
            Board::Tiled(tiles) => Ok(tiles.read(rect)),
        }
    }

    fn population(&mut self) -> Result<u64> {
        match self.board()? {
            Board::Dense(engine) => engine.population(),
            Board::Tiled(tiles) => Ok(tiles.population()),
        }
    }

    fn survey(&mut self) -> Result<Survey> {
        match self.board()? {
            Board::Dense(engine) => engine.survey(),
            Board::Tiled(tiles) => Ok(tiles.survey()),
        }
    }

    fn frame(&mut self, view: View) -> Result<Frame> {
        self.live_frame(view, Frame::default())?.wait()
    }

    fn live_frame(&mut self, view: View, spare: Frame) -> Result<PendingFrame> {
        if let Board::Dense(engine) = self.board()? {
            return engine.live_frame(view, spare);
        }
        let Some(Board::Tiled(tiles)) = &self.board else { unreachable!("the board is not dense") };
        let mut planes: Vec<_> = (0..self.compiled.planes).map(Plane::Cells).collect();
        let shows_steady_cells = self.keeps_past && self.steady_age > 0;
        planes.extend(shows_steady_cells.then_some(Plane::Steady));
        let shading = Shading::new(self.compiled.states, self.keeps_ages || self.keeps_past);
        let shades = Shades { shading, planes: &planes, unit: if shows_steady_cells { self.steady_age } else { 1 } };
        let board = TilesAndCopies { tiles, bounds: self.grid.bounds(), copies: &self.copies };
        Ok(PendingFrame::Ready(cpu::frame(&board, view, &shades, &mut self.shared_rows, spare)))
    }

    fn awake(&mut self, view: Option<View>) -> Option<Awake> {
        match &mut self.board {
            Some(Board::Tiled(tiles)) => Some(tiles.show_awake(view)),
            _ => None,
        }
    }

    fn past(&mut self) -> Option<&mut dyn Past> {
        Some(self)
    }
}

fn past_of(dense: &mut Box<dyn Engine>) -> &mut dyn Past {
    dense.past().expect("the dense engine can keep copies")
}

impl Past for Switching {
    fn past_bytes(&self) -> u64 {
        self.needs.past_bytes
    }

    fn keep_past(&mut self, keep: bool) -> Result<()> {
        self.stop_moving()?;
        self.keeps_past = keep;
        self.copies = Default::default();
        let room = self.room_for_tiles();
        match self.board()? {
            Board::Dense(engine) => past_of(engine).keep_past(keep),
            Board::Tiled(tiles) if tiles.bytes() > room => self.dense().map(drop),
            Board::Tiled(tiles) => {
                tiles.set_most_bytes(room);
                Ok(())
            }
        }
    }

    fn remember(&mut self, copy: usize) -> Result<()> {
        let bounds = self.grid.bounds();
        self.copies[copy] = None;
        self.copies[copy] = match self.board()? {
            Board::Dense(engine) => past_of(engine).remember(copy).map(|()| None)?,
            Board::Tiled(tiles) => Some(PlainCopy::of_tiles(tiles, bounds)),
        };
        Ok(())
    }

    fn recall(&mut self, copy: usize, rect: Rect) -> Result<Bitmap> {
        match (&self.copies[copy], &mut self.board) {
            (Some(copy), _) => Ok(copy.read(rect)),
            (None, Some(Board::Dense(engine))) => past_of(engine).recall(copy, rect),
            (None, _) => Ok(Bitmap::new(rect)),
        }
    }

    fn set_steady_age(&mut self, age: u8) {
        self.steady_age = age;
        if let Some(Board::Dense(engine)) = &mut self.board {
            past_of(engine).set_steady_age(age);
        }
    }
}
