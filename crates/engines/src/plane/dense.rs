//! Running a [`Round`] on a bounded engine. On a large pattern that takes many seconds, so it is a list of short
//! tasks, and can pause after any of them. The new cells grow in HashLife's draft, and the tree keeps the old ones
//! until the round is complete.

use super::EngineSource;
use super::round::{Piece, Round};
use crate::hashlife::HashLife;
use crate::pace::Pace;
use crate::{Aging, Engine, EngineKind};
use std::collections::VecDeque;
use teem_core::board::{Bitmap, Edges, Grid, Rect, Size, Soup};
use teem_core::error::{Error, ErrorKind, Remedy, Result};
use teem_core::platform::Instant;
use teem_core::rule::Rule;

/// A shift is what takes a position on the packed board to one on the plane.
type Shift = (i64, i64);

enum Task {
    /// Copies a band of the plane to the packed board.
    Load(Rect, Shift),
    Advance(u64),

    /// Copies a band of the plane back, into the draft.
    Store(Rect, Shift),
}

/// A round that is complete.
pub(super) struct Finished {
    pub generations: u64,
    /// Of 64 by 64 cells.
    pub changed_blocks: u64,
}

struct PackedBoard {
    engine: Box<dyn Engine>,
    size: Size,
    pace: Pace,
}

pub(super) struct Dense {
    grid: Grid,
    engines: Box<dyn EngineSource>,
    /// It is kept from round to round while its size suits.
    board: Option<PackedBoard>,
    /// What is left of the round that is under way.
    tasks: VecDeque<Task>,
    generations: u64,
    pub last_used: Option<(EngineKind, String)>,
}

impl Dense {
    pub fn new(grid: Grid, engines: Box<dyn EngineSource>) -> Self {
        let last_used = engines.named_device().map(|device| (engines.asked_for(), device));
        Self { grid, engines, board: None, tasks: VecDeque::new(), generations: 0, last_used }
    }

    /// The generations of the round that has been paused, if there is one.
    pub fn paused_round(&self) -> Option<u64> {
        (!self.tasks.is_empty()).then_some(self.generations)
    }

    pub fn abandon_round(&mut self, hashlife: &mut HashLife) {
        self.tasks.clear();
        hashlife.drop_draft();
    }

    /// Frees the packed board.
    pub fn release(&mut self, hashlife: &mut HashLife) {
        self.abandon_round(hashlife);
        self.board = None;
        hashlife.lent_bytes = 0;
    }

    /// `job` is how many generations are wanted in all, which bears on the choice of engine.
    pub fn start_round(&mut self, round: &Round, job: u64, hashlife: &mut HashLife, rule: &Rule) -> Result<()> {
        let (pieces, needed) = round.pieces(self.grid);
        self.provide_board(needed, job, hashlife, rule)?;
        let board = self.board.as_mut().expect("it was just provided");
        board.engine.set_parity(hashlife.odd);
        let bounds = board.size.centred();
        // Across a tube, the packed board has the tube's own positions.
        let [along_x, _] = self.grid.endless_axes();
        let left = if along_x { (bounds.left + 63) & !63 } else { bounds.left };
        let shift =
            |Piece { needed, offset, .. }: &Piece| (needed.left - left - offset.0, needed.top - bounds.top - offset.1);
        if let [piece] = &pieces[..] {
            // Loading the whole board spares clearing it.
            let (dx, dy) = shift(piece);
            self.tasks.extend(bounds.moved(dx, dy).bands().map(|band| Task::Load(band, (dx, dy))));
        } else {
            board.engine.fill(Soup::EMPTY)?;
            for piece in &pieces {
                self.tasks.extend(piece.needed.bands().map(|band| Task::Load(band, shift(piece))));
            }
        }
        self.tasks.push_back(Task::Advance(round.generations));
        hashlife.start_draft();
        for piece in &pieces {
            self.tasks.extend(piece.kept.bands().map(|band| Task::Store(band, shift(piece))));
        }
        self.generations = round.generations;
        Ok(())
    }

    /// Returns `None` at the deadline. A failure abandons it.
    pub fn go_on(
        &mut self,
        hashlife: &mut HashLife,
        rule: &Rule,
        deadline: Option<Instant>,
    ) -> Result<Option<Finished>> {
        while let Some(task) = self.tasks.pop_front() {
            match self.work_on(task, hashlife, rule) {
                Ok(rest) => rest.into_iter().for_each(|rest| self.tasks.push_front(rest)),
                Err(error) => {
                    self.abandon_round(hashlife);
                    return Err(error);
                }
            }
            if !self.tasks.is_empty() && deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Ok(None);
            }
        }
        let changed_blocks = hashlife.blocks_changed_in_draft();
        hashlife.accept_draft();
        Ok(Some(Finished { generations: self.generations, changed_blocks }))
    }

    /// Returns what is left of the task.
    fn work_on(&mut self, task: Task, hashlife: &mut HashLife, rule: &Rule) -> Result<Option<Task>> {
        let PackedBoard { engine, pace, .. } = self.board.as_mut().expect("a round has a board");
        let moved =
            |planes: Vec<Bitmap>, dx, dy| planes.into_iter().map(|plane| plane.moved(dx, dy)).collect::<Vec<_>>();
        match task {
            Task::Load(band, (dx, dy)) => {
                engine.write(&moved(hashlife.tree.read(band, rule.planes()), -dx, -dy))?;
                Ok(None)
            }
            Task::Advance(generations) => {
                let done =
                    pace.run(engine.stride(), generations, |some| engine.advance(some, Aging::Skip).map(|()| some))?;
                Ok((done < generations).then_some(Task::Advance(generations - done)))
            }
            Task::Store(band, (dx, dy)) => {
                let planes = moved(engine.read(band.moved(-dx, -dy))?, dx, dy);
                hashlife.on_draft(|hashlife| hashlife.write(&planes))?;
                Ok(None)
            }
        }
    }

    fn provide_board(&mut self, needed: [u64; 2], job: u64, hashlife: &mut HashLife, rule: &Rule) -> Result<()> {
        // Across a tube, the board is exactly as wide as the tube, and has its edges.
        let [along_x, along_y] = self.grid.endless_axes().map(u64::from);
        let edges = if self.grid.is_plane() { Edges::Dead } else { self.grid.edges };
        let width = needed[0] + 64 * along_x;
        let height = needed[1];
        let suits = |have: u64, need: u64| (need..=need + need / 8 + 64).contains(&have);
        if !self
            .board
            .as_ref()
            .is_some_and(|board| suits(board.size.width(), width) && suits(board.size.height(), height))
        {
            self.release(hashlife);
            let outgrown = |_| {
                let spread = format!("the pattern has spread over {}x{} cells", needed[0], needed[1]);
                let error = Error::memory(format!("{spread}, more than a packed board has memory for"));
                let error = if self.grid.is_plane() { error.with(Remedy::AutoEngine) } else { error };
                error.with(Remedy::MoreMemory)
            };
            // With room to grow, an engine lasts for some rounds.
            let [width, height] = [width + width / 64 * along_x, height + height / 64 * along_y];
            // An even first column keeps the cells of a triangular rule the right way up.
            let size = Size::new(width.next_multiple_of(1 + 3 * along_x), height).map_err(outgrown)?;
            let started = self.engines.start_within(hashlife.bytes_left(), Grid::new(size, edges), rule, job);
            let (engine, bytes) =
                started.map_err(|error| if error.kind() == ErrorKind::Memory { outgrown(error) } else { error })?;
            if self.last_used.as_ref().is_none_or(|(kind, _)| *kind != engine.kind()) {
                self.last_used = Some((engine.kind(), engine.device()));
            }
            hashlife.lent_bytes = bytes;
            self.board = Some(PackedBoard { engine, size, pace: Pace::default() });
        }
        Ok(())
    }
}
