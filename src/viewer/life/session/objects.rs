//! Counting a board's objects, and naming the one under the pointer.

use super::history::Moment;
use super::link::{Count, Event, NamedObject, Shared};
use crate::simulation::Simulation;
use crate::studies::census::{Sample, object_at};
use std::sync::{Arc, Weak};
use std::time::Instant;
use teem_core::error::{Error, Result};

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
    let sample = Sample::of(simulation)?;
    let count = move || {
        if let Some(census) = sample.census(&|| wanted.strong_count() > 0) {
            shared.announce(Event::Counted(Some(Count { generation, census })));
        }
    };
    std::thread::Builder::new()
        .spawn(count)
        .map_err(|cause| Error::memory(format!("cannot start a thread: {cause}")))?;
    Ok(())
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
