//! What can be done with the cells of a selection, and the ways to put down a paste.
//!
//! Each is worked out at once, and recorded as plain fills and paintings, which one undo takes back together.

use super::change::Change;
use super::messages::Event;
use super::operation::{Operation, PasteMode, Turn};
use super::state::{Lifted, Session};
use crate::simulation::{Facts, Simulation, Snapshot};
use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use std::sync::Arc;
use std::time::Duration;
use teem_core::board::{Cells, Content, Edges, Grid, Rect, Soup};
use teem_core::error::{Error, Result};
use teem_core::platform::Instant;

/// The most that the cells of a selection may take, if they are to be moved.
const MOST_BYTES: usize = 8 << 20;

/// The window cannot stop the step of a selection, so that is given up after this time.
const LONGEST_STEP: Duration = Duration::from_secs(5);

fn paint(cells: Arc<Cells>, offset: (i64, i64)) -> Change {
    Change::Paint { cells, offset, alive: true }
}

impl Session {
    pub fn operate(&mut self, selection: Rect, operation: Operation) -> Result<()> {
        let outcome = match operation {
            Operation::Move { to, turn, goes_on } => self.move_selection(selection, to, turn, goes_on),
            Operation::Shrink => self.shrink(selection),
            Operation::Advance => self.advance_alone(selection),
            Operation::AdvanceRest => self.advance_without(selection),
            Operation::ClearRest => self.clear_round(selection),
        };
        // The window has already moved its rectangle.
        outcome.inspect_err(|_| self.shared.announce(Event::Selected(selection)))?;
        self.keep_within_budget()
    }

    fn cells_in(&mut self, rect: Rect) -> Result<Arc<Cells>> {
        let cells = self.simulation.board().cells(rect, MOST_BYTES)?;
        cells.map(Arc::new).ok_or_else(|| Error::invalid("that is too many cells to move: select less"))
    }

    fn move_selection(&mut self, from: Rect, to: Rect, turn: Option<Turn>, goes_on: bool) -> Result<()> {
        let lifted =
            self.lifted.take().filter(|lifted| lifted.board.is_at(&self.history.present) && lifted.place == from);
        let first_place = lifted.as_ref().filter(|_| goes_on).map(|lifted| lifted.first_place);
        let ((mut cells, mut frame), uncovered) = match lifted {
            Some(Lifted { cells, covered, .. }) => (cells, covered),
            None => ((self.cells_in(from)?, from), Arc::default()),
        };
        if let Some(turn) = turn {
            cells = turn.of_cells(&cells)?.into();
            frame = turn.of_rect(frame);
        }
        // Nothing is changed if what would be covered is too much to remember.
        self.cells_in(to)?;
        let clearing = Change::Fill(from, Soup::EMPTY);
        if first_place.is_some() { self.apply(clearing) } else { self.edit(clearing) }?;
        self.apply(paint(uncovered, (0, 0)))?;
        let covered = self.simulation.cells(to)?.into();
        self.apply(paint(cells.clone(), (to.left - frame.left, to.top - frame.top)))?;
        let first_place = first_place.unwrap_or(from);
        self.apply(Change::Select { from: first_place, to })?;
        let board = self.history.present.bookmark();
        self.lifted = Some(Lifted { board, place: to, first_place, cells: (cells, frame), covered });
        Ok(())
    }

    fn shrink(&mut self, from: Rect) -> Result<()> {
        // A whole board may have too many cells to list.
        let bounds = match self.extent()? {
            Some(all) if from.encloses(all) => Some(all),
            _ => self.cells_in(from)?.bounds(),
        };
        let to = bounds.ok_or_else(|| Error::invalid("there are no cells in the selection"))?;
        self.shared.announce(Event::Selected(to));
        self.edit(Change::Select { from, to })
    }

    /// Where the background flashes, the two parts of a board must stay an even number of generations apart.
    fn stride_of_a_part(&self) -> u64 {
        self.stride().next_multiple_of(1 + u64::from(self.simulation.rule().alternates()))
    }

    fn advance_alone(&mut self, from: Rect) -> Result<()> {
        let facts = self.simulation.facts().clone();
        let board = facts.grid.bounds();
        let facts = Facts { grid: Grid::new(facts.grid.size, Edges::Infinite), ..facts };
        let start = Snapshot { facts, content: Content::Cells(self.cells_in(from)?, (0, 0)) };
        let mut alone = Simulation::new(&start, &self.simulation.spare_resources(), None)?;
        let began = Instant::now();
        let stride = BigUint::from(self.stride_of_a_part());
        alone.advance_while(&stride, |_| began.elapsed() < LONGEST_STEP)?;
        let has_arrived = *alone.generation() == start.facts.generation + stride;
        let cells = alone.board().cells(board, MOST_BYTES)?.filter(|_| has_arrived);
        let cells = cells.ok_or_else(|| Error::invalid("that step is too much for a selection: shorten the stride"))?;
        let to = cells.bounds().map_or(from, |bounds| bounds.union(from));
        self.edit(Change::Fill(from, Soup::EMPTY))?;
        self.apply(paint(cells.into(), (0, 0)))?;
        self.shared.announce(Event::Selected(to));
        self.apply(Change::Select { from, to })
    }

    fn advance_without(&mut self, selection: Rect) -> Result<()> {
        let kept = self.cells_in(selection)?;
        self.edit(Change::Fill(selection, Soup::EMPTY))?;
        let present = &self.history.present;
        let stepped = self.travel_to(&present.at(&present.generation + self.stride_of_a_part()));
        self.apply(paint(kept, (0, 0))).and(stepped)
    }

    fn clear_round(&mut self, kept: Rect) -> Result<()> {
        let Some(all) = self.extent()?.map(|cells| cells.union(kept)) else { return Ok(()) };
        let sides = [
            Rect { bottom: kept.top, ..all },
            Rect { top: kept.bottom, ..all },
            Rect::spanning(all.left..kept.left, kept.rows()),
            Rect::spanning(kept.right..all.right, kept.rows()),
        ];
        self.edit(Change::Select { from: kept, to: kept })?;
        sides
            .into_iter()
            .filter(|side| side.area() > 0)
            .try_for_each(|side| self.apply(Change::Fill(side, Soup::EMPTY)))
    }

    pub fn paste(&mut self, cells: Arc<Cells>, (dx, dy): (i64, i64), mode: PasteMode) -> Result<()> {
        cells.check_states(self.simulation.rule())?;
        let landing = cells.bounds().unwrap_or_default().moved(dx, dy);
        match mode {
            PasteMode::Or => self.edit(paint(cells, (dx, dy))),
            PasteMode::Copy => {
                self.edit(Change::Fill(landing, Soup::EMPTY))?;
                self.apply(paint(cells, (dx, dy)))
            }
            PasteMode::Xor => {
                let below = self.simulation.live_board().cells(landing, usize::MAX)?.unwrap_or_default();
                let shared = shared_cells(&cells.moved(dx, dy), &below).into();
                self.edit(paint(cells, (dx, dy)))?;
                self.apply(Change::Paint { cells: shared, offset: (0, 0), alive: false })
            }
        }
    }
}

fn shared_cells(some: &Cells, others: &Cells) -> Cells {
    let others: FxHashMap<_, _> = others.words().map(|(x, y, bits)| ((x, y), bits)).collect();
    let mut shared = Cells::default();
    for (x, y, bits) in some.words() {
        if let both @ 1.. = bits & others.get(&(x, y)).unwrap_or(&0) {
            shared.push_word(x, y, both);
        }
    }
    shared
}
