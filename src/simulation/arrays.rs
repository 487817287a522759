//! Boards as arrays with a byte for each cell, in rows from the top.
//!
//! Under B0 a board keeps each cell's difference from the background. These arrays hold the true states.

use super::{Facts, Setup, Simulation, Snapshot};
use crate::engine::choice::Resources;
use teem_core::board::{Cells, Content, Grid, Rect, Size, Soup, append_states, planes_of_states};
use teem_core::error::{Error, Remedy, Result};
use teem_core::platform::threads::with_a_deep_stack;
use teem_core::rule::{CompiledRule, Rule};
use teem_engines::cpu::CpuConfig;
use teem_engines::cpu::batch::{self, Arrays};
use teem_engines::simd::SimdLevel;
use teem_formats::Pattern;

fn check_state(highest: u8, rule: &Rule) -> Result<()> {
    if u16::from(highest) < rule.states() {
        return Ok(());
    }
    Err(Error::invalid(format!("a cell has state {highest}, but those of {rule} are from 0 to {}", rule.states() - 1)))
}

impl Facts {
    /// Whether the cells that are kept are the inverse of the true ones.
    pub fn is_inverted(&self) -> bool {
        self.rule.has_live_background(self.generation.bit(0))
    }

    pub fn warn_of_inverted_arrays(&self, true_states: bool) {
        if !true_states && self.rule.has_live_background(true) {
            let when = if self.rule.alternates() { " in odd generations" } else { "" };
            log::warn!(
                "empty space is alive under {}{when}, and the array then holds the inverse of the cells: --true-states gives them as they are",
                self.rule
            );
        }
    }

    /// The cells that are kept for the true states of a rectangle.
    pub fn cells_of_states(&self, states: &[u8], rect: Rect) -> Result<Cells> {
        check_state(states.iter().copied().max().unwrap_or(0), &self.rule)?;
        let mut cells = Cells::default();
        let width = rect.width() as usize;
        for band in rect.bands() {
            let rows = &states[(band.top - rect.top) as usize * width..][..band.area() as usize];
            cells.append(&planes_of_states(rows, self.is_inverted(), band, self.rule.planes()));
        }
        Ok(cells)
    }
}

impl Setup {
    /// The board that this describes, with an array in place of a pattern. That is the whole board, or lies in its middle.
    pub fn snapshot_of_states(&self, states: &[u8], size: Size) -> Result<Snapshot> {
        let pattern = Some(Pattern::of_a_board(Cells::default(), size));
        let facts = Self { pattern, ..self.clone() }.snapshot()?.facts;
        if !facts.grid.bounds().encloses(size.centred()) {
            let error = Error::pattern(format!("an array of {size} cells does not fit a board of {}", facts.grid.size));
            return Err(error.with(Remedy::BoardOfAtLeast(size.to_string())));
        }
        Ok(Snapshot { content: Content::Cells(facts.cells_of_states(states, size.centred())?.into(), (0, 0)), facts })
    }
}

impl Simulation {
    /// Adds those of a rectangle that lies on the board to a list. If they are `as_kept`, they are not the true ones.
    pub fn append_states(&mut self, rect: Rect, as_kept: bool, states: &mut Vec<u8>) -> Result<()> {
        let inverted = !as_kept && self.facts.is_inverted();
        let mut board = self.unmarked_board();
        let mut bands = rect.intersection(rect).into_iter().flat_map(Rect::bands);
        bands.try_for_each(|band| board.read(band).map(|planes| append_states(&planes, inverted, states)))
    }

    /// Replaces the cells of a rectangle that lies on the board. If a state is refused, none is changed.
    pub fn set_states(&mut self, rect: Rect, states: &[u8]) -> Result<()> {
        let cells = self.facts.cells_of_states(states, rect)?;
        self.fill(rect, Soup::EMPTY)?;
        self.paint(&cells, (0, 0), true)
    }
}

/// Advances any number of arrays of one bounded grid, each from generation 0.
pub(crate) struct ArrayJob<'a> {
    pub grid: Grid,
    pub rule: &'a Rule,
    pub generations: u64,
    pub threads: Option<usize>,
}

impl ArrayJob<'_> {
    /// The boards `after` mean nothing if `go_on` stopped it. The calling thread does a share of the work.
    pub fn step(&self, before: &[u8], after: &mut [u8], go_on: &(dyn Fn() -> bool + Sync)) -> Result<()> {
        /// A thread takes about as long to start as this many cell updates, or a thirtieth as many bytes.
        const UPDATES_FOR_A_THREAD: f64 = 3e7;
        const UPDATES_FOR_A_BYTE: f64 = 30.0;
        self.grid.check_suits(self.rule)?;
        let area = self.grid.bounds().area() as usize;
        let worth = before.len() as f64 * (self.generations as f64 + UPDATES_FOR_A_BYTE) / UPDATES_FOR_A_THREAD;
        if worth < 2.0 || before.len() == area {
            return self.step_share(before, after, self.threads, go_on);
        }
        let threads = CpuConfig::new(self.threads).threads.min(worth as usize);
        let share = (before.len() / area).div_ceil(threads) * area;
        let mut shares = before.chunks(share).zip(after.chunks_mut(share));
        let (own_before, own_after) = shares.next().expect("there are boards");
        std::thread::scope(|scope| {
            let start = |(before, after)| {
                with_a_deep_stack().spawn_scoped(scope, move || self.step_share(before, after, Some(1), go_on))
            };
            let helpers: std::io::Result<Vec<_>> = shares.map(start).collect();
            let helpers =
                helpers.map_err(|cause| Error::memory(format!("cannot start {threads} threads ({cause})")))?;
            self.step_share(own_before, own_after, Some(1), go_on)?;
            helpers
                .into_iter()
                .try_for_each(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    fn step_share(
        &self,
        before: &[u8],
        after: &mut [u8],
        threads: Option<usize>,
        go_on: &dyn Fn() -> bool,
    ) -> Result<()> {
        let Self { grid, rule, generations, .. } = *self;
        let level = SimdLevel::best();
        if rule.block().is_some()
            && rule.states() == 2
            && !grid.is_twisted()
            && batch::capacity(level, grid, 1, u64::MAX).is_some()
        {
            let inverted = [false, generations % 2 == 1].map(|odd| rule.has_live_background(odd));
            let arrays = Arrays { grid, compiled: &CompiledRule::of(rule), generations, inverted };
            return check_state(arrays.step(level, before, after, go_on)?, rule);
        }
        let mut start = Snapshot::blank(grid, rule.clone());
        let mut simulation = Simulation::new(&start, &Resources { threads, ..Resources::default() }, Some(0.0))?;
        let area = grid.bounds().area() as usize;
        let mut states = Vec::with_capacity(area);
        for (before, after) in before.chunks(area).zip(after.chunks_mut(area)).take_while(|_| go_on()) {
            start.content = Content::Cells(start.facts.cells_of_states(before, grid.bounds())?.into(), (0, 0));
            simulation.restore(&start)?;
            simulation.advance_while(&generations.into(), |_| go_on())?;
            states.clear();
            simulation.append_states(grid.bounds(), false, &mut states)?;
            after.copy_from_slice(&states);
        }
        Ok(())
    }
}
