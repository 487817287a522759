//! A small engine that replays one part of a large board, and keeps its ages.
//!
//! It has dead edges, so it goes wrong from the outside by a cell a generation. It is loaded again from a copy when
//! that comes near the view, or the view moves near that.

use super::journal::{Event, LONGEST_REPLAY, Replay};
use super::{Past, StartLens};
use crate::{Aging, Engine, PendingFrame};
use teem_core::board::{Bitmap, Edges, Frame, Grid, OLDEST, Rect, Size, Soup, View};
use teem_core::error::Result;
use teem_core::rule::Rule;

/// Its sides are multiples of this, so that a view of nearly the same size needs no other engine.
const SIDE_STEP: u64 = 128;

pub(super) struct Lens {
    board: Grid,
    start: StartLens,
    small: Option<SmallBoard>,
    /// `None` if the small board holds nothing of use.
    focus: Option<Focus>,
}

struct SmallBoard {
    engine: Box<dyn Engine>,
    bounds: Rect,
    rule: Rule,
}

struct Focus {
    /// What the small board stands for. On a torus it may reach beyond the board.
    place: Rect,
    /// The generations from its loading to the present.
    generations: u64,
    /// What has happened since it last caught up.
    backlog: Vec<Event>,
}

impl Lens {
    pub fn new(board: Grid, start: StartLens) -> Self {
        Self { board, start, small: None, focus: None }
    }

    pub fn lose_track(&mut self) {
        self.focus = None;
    }

    pub fn put_away(&mut self) {
        self.focus = None;
        self.small = None;
    }

    pub fn note(&mut self, event: &Event) {
        if let Some(focus) = &mut self.focus {
            focus.note(event);
        }
        self.focus.take_if(|focus| focus.generations > LONGEST_REPLAY);
    }

    /// A frame of `cells`, which lie on the board.
    pub fn frame(
        &mut self,
        cells: Rect,
        replay: &Replay<'_>,
        past: &mut dyn Past,
        spare: Frame,
    ) -> Result<PendingFrame> {
        // After an error, it stays out of focus.
        let mut focus = match self.focus.take() {
            Some(focus) if focus.place.encloses(self.light_cone(cells, focus.generations)) => focus,
            _ => self.load(cells, replay, past)?,
        };
        let small = self.small.as_mut().expect("a focus is on a small board");
        small.catch_up(self.board, &mut focus)?;
        let (dx, dy) = small.offset_from(focus.place);
        self.focus = Some(focus);
        let frame = small.engine.live_frame(View { blocks: cells.moved(dx, dy), shift: 0 }, spare)?;
        Ok(frame.map(move |frame| Frame { view: View { blocks: cells, shift: 0 }, ..frame }))
    }

    /// The cells that have a say in `cells` so many generations later.
    fn light_cone(&self, cells: Rect, generations: u64) -> Rect {
        let cone = cells.grown(generations as i64);
        match self.board.edges {
            Edges::Dead => cone.intersection(self.board.bounds()).expect("the cells lie on the board"),
            _ => cone,
        }
    }

    fn load(&mut self, cells: Rect, replay: &Replay<'_>, past: &mut dyn Past) -> Result<Focus> {
        let board = self.board;
        let cone = self.light_cone(cells, LONGEST_REPLAY);
        let small = self.small_board_for(cone, replay.rule())?;
        let mut place = centred_on(cone, small.bounds);
        if board.edges == Edges::Dead {
            // Cells beyond the board would come alive.
            place = pushed_into(place, board.bounds());
        }
        small.set_rule(replay.rule())?;
        small.engine.fill(Soup::EMPTY)?;
        for (part, offset) in images(board, board.bounds(), place) {
            small.write(&past.recall(replay.copy(), part)?, part, offset, place)?;
        }
        let mut focus = Focus { place, generations: 0, backlog: Vec::new() };
        replay.events().for_each(|event| focus.note(event));
        Ok(focus)
    }

    /// The one that it has, unless that is too small for `cone` or wastefully large.
    fn small_board_for(&mut self, cone: Rect, rule: &Rule) -> Result<&mut SmallBoard> {
        let side = |needed: i64, of_board: u64| {
            let rounded = (needed as u64).next_multiple_of(SIDE_STEP);
            if self.board.edges == Edges::Dead { rounded.min(of_board) } else { rounded }
        };
        let size =
            Size::new(side(cone.width(), self.board.size.width()), side(cone.height(), self.board.size.height()))?;
        let suits = |small: &SmallBoard| {
            let holds_it = small.bounds.width() >= cone.width() && small.bounds.height() >= cone.height();
            holds_it && small.bounds.area() <= 2 * size.centred().area()
        };
        let small = match self.small.take().filter(suits) {
            Some(small) => small,
            None => {
                let mut engine = (self.start)(Grid::new(size, Edges::Dead), rule)?;
                engine.keep_ages(true)?;
                SmallBoard { engine, bounds: size.centred(), rule: rule.clone() }
            }
        };
        Ok(self.small.insert(small))
    }
}

impl Focus {
    fn note(&mut self, event: &Event) {
        self.generations = self.generations.saturating_add(event.generations());
        event.clone().append_to(&mut self.backlog);
    }
}

impl SmallBoard {
    /// What takes a position in `place` to the small board's own.
    fn offset_from(&self, place: Rect) -> (i64, i64) {
        (self.bounds.left - place.left, self.bounds.top - place.top)
    }

    fn set_rule(&mut self, rule: &Rule) -> Result<()> {
        if *rule != self.rule {
            self.engine.set_rule(rule)?;
            self.rule = rule.clone();
        }
        Ok(())
    }

    fn catch_up(&mut self, board: Grid, focus: &mut Focus) -> Result<()> {
        let mut left: u64 = focus.backlog.iter().map(Event::generations).sum();
        for event in focus.backlog.drain(..) {
            match event {
                Event::Step { generations, odd } => {
                    let skipped = left.saturating_sub(OLDEST.into()).min(generations);
                    self.engine.set_parity(odd);
                    self.engine.advance(skipped, Aging::Skip)?;
                    self.engine.advance(generations - skipped, Aging::Track)?;
                    left -= generations;
                }
                Event::Write(cells) => {
                    for (part, offset) in images(board, cells.rect(), focus.place) {
                        self.write(&cells, part, offset, focus.place)?;
                    }
                }
                Event::Rule(rule) => self.set_rule(&rule)?,
            }
        }
        Ok(())
    }

    /// Writes a `part` of some cells of the large board, which `offset` takes into `place`.
    fn write(&mut self, cells: &Bitmap, part: Rect, offset: (i64, i64), place: Rect) -> Result<()> {
        let inwards = self.offset_from(place);
        let (dx, dy) = (offset.0 + inwards.0, offset.1 + inwards.1);
        let mut moved = Bitmap::new(part.moved(dx, dy));
        for (word, y) in moved.rect().blocks(6, 0).positions() {
            moved.add_word(64 * word, y, cells.word(64 * word - dx, y - dy));
        }
        self.engine.write(&[moved])
    }
}

/// Each part of `rect` that shows in `place`, with the offset that takes it there. A torus repeats without end.
fn images(board: Grid, rect: Rect, place: Rect) -> impl Iterator<Item = (Rect, (i64, i64))> {
    let bounds = board.bounds();
    let period_of = |position: i64, start: i64, length: i64| (position - start).div_euclid(length);
    let across = |x| period_of(x, bounds.left, bounds.width());
    let down = |y| period_of(y, bounds.top, bounds.height());
    let periods =
        Rect::spanning(across(place.left)..across(place.right - 1) + 1, down(place.top)..down(place.bottom - 1) + 1);
    periods.positions().filter_map(move |(column, row)| {
        let (dx, dy) = (column * bounds.width(), row * bounds.height());
        Some((rect.intersection(place.moved(-dx, -dy))?, (dx, dy)))
    })
}

/// A rectangle of the size of `shape`, with `inner` in its middle.
fn centred_on(inner: Rect, shape: Rect) -> Rect {
    let left = inner.left - (shape.width() - inner.width()) / 2;
    let top = inner.top - (shape.height() - inner.height()) / 2;
    Rect::new(left, top, shape.width(), shape.height())
}

/// `rect`, moved as little as brings it within `bounds`.
fn pushed_into(rect: Rect, bounds: Rect) -> Rect {
    let left = rect.left.clamp(bounds.left, bounds.right - rect.width());
    let top = rect.top.clamp(bounds.top, bounds.bottom - rect.height());
    Rect::new(left, top, rect.width(), rect.height())
}
