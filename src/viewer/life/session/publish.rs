//! Telling the window how the board stands, with a frame of it.

use super::change::Change;
use super::courier::Parcel;
use super::history::Cause;
use super::messages::{EngineLabel, Status, WantedView};
use super::state::Session;
use std::sync::Arc;
use teem_core::board::{Rect, View};
use teem_core::error::Result;
use teem_core::platform::Instant;

impl Session {
    /// `travelling` is whether the board is only on its way to some generation.
    pub fn publish(&mut self, travelling: bool) -> Result<()> {
        self.begin_publishing(travelling)?;
        self.courier.finish()
    }

    /// Returns as soon as the board can go on. The window may get the status later.
    pub fn begin_publishing(&mut self, travelling: bool) -> Result<()> {
        self.courier.finish()?;
        let started = Instant::now();
        let WantedView { mut view, following, lists_awake_tiles, wants_extent, wants_overview } = *self.shared.view();
        let grid = self.simulation.facts().grid;
        let extent = if grid.is_endless() || wants_extent { self.extent()? } else { None };
        let whole = if grid.is_endless() { extent.map(|cells| grid.across(cells)) } else { Some(grid.bounds()) };
        let is_busy = self.running || travelling;
        let overview = whole
            .filter(|_| wants_overview)
            .map(|whole| self.overview.of(&mut self.simulation, whole, &self.history.present, is_busy));
        // On a bounded board the middle can leap, when a pattern crosses a seam.
        if let Some((before, now)) = following.zip(extent).filter(|_| grid.is_endless()) {
            view = moved_along(view, before, now, grid.bounds());
        }
        if self.engine_label.kind != self.simulation.engine() {
            self.engine_label = EngineLabel::of(&self.simulation);
        }
        let status = Status {
            facts: self.simulation.facts().clone(),
            run: self.history.present.origin.run.clone(),
            stride: self.stride(),
            generations_until_true_ages: self.simulation.generations_until_true_ages(),
            population: self.simulation.population()?,
            extent,
            running: self.running,
            travelling,
            generations_a_second: if self.running { self.pace.measured_speed * self.stride() as f64 } else { 0.0 },
            engine: self.engine_label.clone(),
            awake: self.simulation.awake(lists_awake_tiles.then_some(view)).map(Arc::new),
            outcome: self.watch.outcome(&self.history.present),
            can_undo: !self.history.undo.is_empty(),
            can_redo: !self.history.redo.is_empty(),
            has_unsaved_drawing: self.has_unsaved_drawing(),
            recorded_frames: self.recorded_frames(),
            frame: None,
            overview: overview.transpose()?,
        };
        let frame = self.simulation.live_frame(view, self.courier.spare_frame())?;
        self.courier.send(Parcel { status, frame, started })
    }

    /// Where the cells are, as far as the window can look.
    pub fn extent(&mut self) -> Result<Option<Rect>> {
        Ok(self.simulation.board().extent()?.map(|extent| extent.clamped()))
    }

    fn has_unsaved_drawing(&self) -> bool {
        let lineage = self.history.present.lineage();
        lineage
            .take_while(|moment| self.saved.as_ref().is_none_or(|saved| !saved.shares_origin(moment)))
            .any(|moment| matches!(moment.origin.cause, Cause::Edit(Change::Paint { .. } | Change::Fill(..), _)))
    }
}

/// `view`, moved as far as the middle of a pattern has moved.
fn moved_along(view: View, before: Rect, now: Rect, board: Rect) -> View {
    let middle_block = |start: i64, end: i64| start.midpoint(end) >> view.shift;
    let dx = middle_block(now.left, now.right) - middle_block(before.left, before.right);
    let dy = middle_block(now.top, now.bottom) - middle_block(before.top, before.bottom);
    let board = board.blocks(view.shift, view.shift);
    View { blocks: view.blocks.moved(dx, dy).intersection(board).unwrap_or_default(), ..view }
}
