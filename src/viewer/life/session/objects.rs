//! Counting a board's objects, identifying some cells, and naming the one under the pointer.

use super::history::Moment;
use super::link::Shared;
use super::messages::{Count, Event, Identified, NamedObject};
use crate::simulation::{Simulation, Snapshot};
use crate::studies::census::{Sample, object_at};
use crate::studies::identity::identify;
use std::sync::{Arc, Weak};
use teem_core::board::{Content, Edges, Grid, Rect};
use teem_core::error::{Error, Result};
use teem_core::platform::Instant;
use teem_core::platform::threads;

/// On a running board, looks are this many times as far apart as one takes. A look into chaos is slow.
const TIME_BETWEEN_LOOKS: u32 = 10;

/// Counts a copy of the board in the background, for as long as that is `wanted`.
pub fn take_census(simulation: &mut Simulation, shared: &Arc<Shared>, wanted: Weak<()>) {
    // The error is not returned, since a lack of memory for the copy is no reason to pause the board.
    if let Err(error) = start_counting(simulation, shared.clone(), wanted) {
        shared.announce(Event::Counted(None));
        shared.announce(Event::Failed(error));
    }
}

fn start_counting(simulation: &mut Simulation, shared: Arc<Shared>, wanted: Weak<()>) -> Result<()> {
    let generation = simulation.generation().clone();
    let rule = simulation.rule().of_live_cells().clone();
    let sample = Sample::of(simulation)?;
    let count = move || {
        if let Some(census) = sample.census(&|| is_wanted(&wanted)) {
            shared.announce(Event::Counted(Some(Count { generation, rule, census })));
        }
    };
    in_background(count)
}

/// Identifies a `part` of the board, or all of it, for as long as that is `wanted`.
pub fn identify_in_background(simulation: &mut Simulation, part: Option<Rect>, shared: &Arc<Shared>, wanted: Weak<()>) {
    let fail = |shared: &Shared, error| {
        shared.announce(Event::Identified(None));
        shared.announce(Event::Failed(error));
    };
    let resources = simulation.spare_resources().for_another_thread();
    let outbox = shared.clone();
    let work = move |cells: Snapshot| match identify(&cells, &resources, &|| is_wanted(&wanted)) {
        Ok(Some(identity)) => {
            let identified =
                Identified { generation: cells.facts.generation, is_of_a_selection: part.is_some(), identity };
            outbox.announce(Event::Identified(Some(identified)));
        }
        Ok(None) => {}
        Err(error) => fail(&outbox, error),
    };
    if let Err(error) = copy_of(simulation, part).and_then(|cells| in_background(move || work(cells))) {
        fail(shared, error);
    }
}

/// A part is taken off its board, and put on the plane.
fn copy_of(simulation: &mut Simulation, part: Option<Rect>) -> Result<Snapshot> {
    const MOST_BYTES: usize = 64 << 20;
    let mut facts = simulation.facts().without_marks();
    let mut board = simulation.unmarked_board();
    let Some(part) = part else { return Ok(Snapshot { facts, content: board.copy()? }) };
    let cells =
        board.cells(part, MOST_BYTES)?.ok_or_else(|| Error::invalid("that is too much to identify: select less"))?;
    if !facts.rule.fills_empty_space() {
        facts.grid = Grid::new(facts.grid.size, Edges::Infinite);
    }
    Ok(Snapshot { facts, content: Content::Cells(cells.into(), (0, 0)) })
}

fn in_background(work: impl FnOnce() + Send + 'static) -> Result<()> {
    threads::spawn(work).map(drop)
}

/// Work in the background asks this often, and so it is also where that gives way.
pub fn is_wanted(wish: &Weak<()>) -> bool {
    threads::let_others_run();
    wish.strong_count() > 0
}

#[derive(Default)]
pub struct ObjectNamer {
    /// The cell under the pointer.
    pub cell: Option<[i64; 2]>,
    last_look: Option<Look>,
    /// What the window was last told.
    announced: Option<NamedObject>,
}

struct Look {
    cell: [i64; 2],
    board: Moment,
    /// A running board is not looked at again before this.
    next_due: Instant,
}

impl ObjectNamer {
    /// Tells the window if another object is now under the pointer.
    pub fn update(
        &mut self,
        simulation: &mut Simulation,
        present: &Moment,
        running: bool,
        shared: &Shared,
    ) -> Result<()> {
        let Some(cell) = self.cell else { return Ok(()) };
        let started = Instant::now();
        if let Some(last) = &self.last_look {
            let is_unchanged = last.cell == cell && last.board.is(present);
            let is_too_soon = running && started < last.next_due;
            if is_unchanged || is_too_soon {
                return Ok(());
            }
        }
        let name = object_at(simulation, cell[0], cell[1]);
        // A look that fails is noted too, so that it is not tried in every turn.
        let next_due = started + TIME_BETWEEN_LOOKS * started.elapsed();
        self.last_look = Some(Look { cell, board: present.clone(), next_due });
        let object = name?.map(|name| NamedObject { cell, name });
        if object != self.announced {
            self.announced.clone_from(&object);
            shared.announce(Event::Named(object));
        }
        Ok(())
    }
}
