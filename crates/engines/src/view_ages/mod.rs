//! Ages for a large board, worked out only where someone looks.
//!
//! Keeping every cell's age makes a generation many times dearer. But an age depends only on the last 63 generations,
//! and those only on the cells nearby. So the board runs at full speed, and its engine sets a copy of it aside every
//! 64 generations. A `lens`, which is a small engine that does keep ages, replays the part that is in view from such
//! a copy, through all that the `journal` has recorded since. That gives exact ages anywhere, at any time.
//!
//! A live frame whose blocks hold several cells would need too large a lens. It is shaded by an estimate: a cell that
//! is also alive in both copies counts as oldest, and any other as newborn. Other frames are exact at any scale.

mod journal;
mod lens;
#[cfg(test)]
mod tests;

use crate::past::{COPIES, Past};
use crate::sleep::Awake;
use crate::{Aging, Engine, EngineKind, PendingFrame};
use journal::{ERA, Event, Journal};
use lens::Lens;
use teem_core::board::{Bitmap, Frame, Grid, OLDEST, Rect, Shading, Soup, Survey, Tally, View};
use teem_core::error::Result;
use teem_core::platform::Instant;
use teem_core::rule::Rule;

/// On a board with no more cells, keeping every age costs about as little as a lens does.
const MOST_CELLS_WITH_ALL_AGES: u64 = 1 << 24;

/// A lens over a thinner torus would hold many images of it.
const SHORTEST_SIDE: u64 = 512;

/// The cells that a lens shows at once: those of any screen, or a part of a larger picture.
const MOST_CELLS_IN_A_LENS: u64 = 1 << 25;
const SIDE_OF_A_PART: i64 = 2048;

/// Starts the engine of a lens.
pub type StartLens = Box<dyn Fn(Grid, &Rule) -> Result<Box<dyn Engine>> + Send>;

/// An engine whose ages are kept in this way.
pub struct AgesInView {
    engine: Box<dyn Engine>,
    grid: Grid,
    rule: Rule,
    odd: bool,
    past_bytes: u64,
    /// `None` unless ages are kept.
    journal: Option<Journal>,
    lens: Lens,
}

impl AgesInView {
    /// Whether it is better than keeping every age. A lens cannot follow the seams of a twisted grid.
    pub fn suits(grid: Grid, rule: &Rule) -> bool {
        let is_large = grid.bounds().area() > MOST_CELLS_WITH_ALL_AGES;
        let is_thin = grid.size.width().min(grid.size.height()) < SHORTEST_SIDE;
        is_large && !is_thin && !grid.is_twisted() && rule.states() == 2 && rule.block().is_some()
    }

    /// An engine that can keep no copies is returned as it is.
    pub fn wrap(mut engine: Box<dyn Engine>, grid: Grid, rule: &Rule, start_lens: StartLens) -> Box<dyn Engine> {
        let Some(past_bytes) = engine.past().map(|past| past.past_bytes()) else { return engine };
        let lens = Lens::new(grid, start_lens);
        Box::new(Self { engine, grid, rule: rule.clone(), odd: false, past_bytes, journal: None, lens })
    }

    /// Every cell is newborn from here.
    fn start_afresh(&mut self) {
        if let Some(journal) = &mut self.journal {
            *journal = Journal::default();
            past_of(&mut self.engine).set_steady_age(0);
        }
        self.lens.lose_track();
    }

    fn record(&mut self, event: Event) {
        let Some(journal) = &mut self.journal else { return };
        self.lens.note(&event);
        journal.record(event);
        if journal.is_overfull() {
            self.start_afresh();
        }
    }

    /// Sets a copy aside if one is due. Only those near a frame are needed.
    fn prepare_for_a_step(&mut self, aging: Aging) -> Result<()> {
        let Some(journal) = &mut self.journal else { return Ok(()) };
        if journal.is_blank() || (aging == Aging::Track && journal.era_is_over()) {
            let past = past_of(&mut self.engine);
            past.set_steady_age(if journal.is_blank() { 0 } else { OLDEST });
            for copy in journal.begin_an_era(&self.rule) {
                past.remember(copy)?;
            }
        }
        Ok(())
    }

    /// Whether there is anything to replay, and that would give exact ages.
    fn can_replay(&self) -> bool {
        self.journal.as_ref().is_some_and(|journal| journal.replay().is_some())
    }

    /// Each cell of a part of the board, with its age.
    fn look_closely(&mut self, cells: Rect, spare: Frame) -> Result<PendingFrame> {
        let replay = self.journal.as_ref().and_then(Journal::replay).expect("callers check for a replay");
        self.lens.frame(cells, &replay, past_of(&mut self.engine), spare)
    }

    fn fits_a_lens(&self, view: View) -> bool {
        let cells = view.cells();
        view.shift == 0 && (1..=MOST_CELLS_IN_A_LENS).contains(&cells.area()) && self.grid.bounds().encloses(cells)
    }

    /// Moves the lens over the whole view.
    fn frame_in_parts(&mut self, view: View) -> Result<Frame> {
        let mut tallies = vec![Tally::default(); view.blocks.area() as usize];
        let visible = view.cells().intersection(self.grid.bounds()).unwrap_or_default();
        let mut frame = Frame::default();
        for top in visible.rows().step_by(SIDE_OF_A_PART as usize) {
            for left in visible.columns().step_by(SIDE_OF_A_PART as usize) {
                let square = Rect::new(left, top, SIDE_OF_A_PART, SIDE_OF_A_PART);
                let part = square.intersection(visible).expect("it begins there");
                frame = self.look_closely(part, frame)?.wait()?;
                for (y, row) in part.rows().zip(frame.blocks.chunks(part.width() as usize)) {
                    for (x, &[density, age]) in part.columns().zip(row) {
                        let cell = Tally { occupied: density.min(1).into(), sum: age.into() };
                        tallies[view.blocks.index_of(x >> view.shift, y >> view.shift)] += cell;
                    }
                }
            }
        }
        Ok(Frame::new(view, &tallies, Shading::Ages))
    }
}

fn past_of(engine: &mut Box<dyn Engine>) -> &mut dyn Past {
    engine.past().expect("no other engine is wrapped")
}

impl Engine for AgesInView {
    fn kind(&self) -> EngineKind {
        self.engine.kind()
    }

    fn device(&self) -> String {
        self.engine.device()
    }

    fn stride(&self) -> u64 {
        self.engine.stride()
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        self.engine.set_rule(rule)?;
        self.rule = rule.clone();
        self.record(Event::Rule(rule.clone()));
        Ok(())
    }

    fn set_parity(&mut self, odd: bool) {
        self.odd = odd;
        self.engine.set_parity(odd);
    }

    fn advance(&mut self, generations: u64, aging: Aging) -> Result<()> {
        self.advance_until(generations, aging, None).map(drop)
    }

    fn advance_until(&mut self, generations: u64, aging: Aging, deadline: Option<Instant>) -> Result<u64> {
        let mut done = 0;
        while done < generations {
            self.prepare_for_a_step(aging)?;
            // A step that is no whole number of strides is slower, and wakes a GPU's sleeping tiles.
            let era = ERA.next_multiple_of(self.engine.stride().min(ERA));
            let most = if aging == Aging::Track { (generations - done).min(era) } else { generations - done };
            let part = self.engine.advance_until(most, Aging::Skip, deadline)?;
            if part == 0 {
                break;
            }
            self.record(Event::Step { generations: part, odd: self.odd });
            self.odd ^= part % 2 == 1;
            done += part;
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        Ok(done)
    }

    fn awake(&mut self, view: Option<View>) -> Option<Awake> {
        self.engine.awake(view)
    }

    fn extra_bytes(&self) -> u64 {
        self.engine.extra_bytes()
    }

    fn age_bytes(&self) -> u64 {
        self.past_bytes
    }

    fn keep_ages(&mut self, keep: bool) -> Result<()> {
        self.journal = None;
        self.lens.put_away();
        past_of(&mut self.engine).keep_past(keep)?;
        self.journal = keep.then(Journal::default);
        self.start_afresh();
        Ok(())
    }

    fn fill(&mut self, soup: Soup) -> Result<()> {
        self.start_afresh();
        self.engine.fill(soup)
    }

    fn write(&mut self, planes: &[Bitmap]) -> Result<()> {
        self.engine.write(planes)?;
        if self.journal.as_ref().is_some_and(|journal| !journal.is_blank()) {
            self.record(Event::Write(planes[0].clone().into()));
        }
        Ok(())
    }

    fn read(&mut self, rect: Rect) -> Result<Vec<Bitmap>> {
        self.engine.read(rect)
    }

    fn population(&mut self) -> Result<u64> {
        self.engine.population()
    }

    fn survey(&mut self) -> Result<Survey> {
        self.engine.survey()
    }

    fn frame(&mut self, view: View) -> Result<Frame> {
        if self.can_replay() && !self.fits_a_lens(view) {
            return self.frame_in_parts(view);
        }
        self.live_frame(view, Frame::default())?.wait()
    }

    fn live_frame(&mut self, view: View, spare: Frame) -> Result<PendingFrame> {
        if self.can_replay() && self.fits_a_lens(view) {
            return self.look_closely(view.cells(), spare);
        }
        self.engine.live_frame(view, spare)
    }
}
