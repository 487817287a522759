//! Telling the window how the board stands, with a frame of it.

use super::change::Change;
use super::courier::Parcel;
use super::history::Cause;
use super::link::{Status, WantedView};
use super::state::{EngineLabel, Session};
use std::sync::Arc;
use std::time::Instant;
use teem_core::board::{Rect, View};
use teem_core::error::Result;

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
        let WantedView { mut view, following, lists_awake_tiles } = *self.shared.view();
        let is_endless = self.simulation.facts().grid.is_endless();
        let extent = if is_endless { self.simulation.board().extent()?.map(|extent| extent.clamped()) } else { None };
        if let Some((before, now)) = following.zip(extent) {
            view = moved_along(view, before, now);
        }
        if self.engine_label.engine != self.simulation.engine() {
            self.engine_label = EngineLabel::of(&self.simulation);
        }
        let status = Status {
            facts: self.simulation.facts().clone(),
            population: self.simulation.population()?,
            extent,
            running: self.running,
            travelling,
            generations_a_second: if self.running { self.pace.measured_speed * self.stride_as_f64() } else { 0.0 },
            engine: self.engine_label.text.clone(),
            awake: self.simulation.awake(lists_awake_tiles.then_some(view)).map(Arc::new),
            outcome: self.watch.outcome(&self.history.present),
            can_undo: !self.history.undo.is_empty(),
            can_redo: !self.history.redo.is_empty(),
            has_unsaved_drawing: self.has_unsaved_drawing(),
            recorded_frames: self.recording.as_ref().map(|recording| recording.frames),
            frame: None,
        };
        let frame = self.simulation.live_frame(view, self.courier.spare_frame())?;
        self.courier.send(Parcel { status, frame, started })
    }

    fn has_unsaved_drawing(&self) -> bool {
        let lineage = self.history.present.lineage();
        lineage
            .take_while(|moment| self.saved.as_ref().is_none_or(|saved| !saved.shares_origin(moment)))
            .any(|moment| matches!(moment.origin.cause, Cause::Edit(Change::Paint { .. } | Change::Fill(..), _)))
    }
}

/// `view`, moved as far as the middle of a pattern has moved.
fn moved_along(view: View, before: Rect, now: Rect) -> View {
    let middle_block = |start: i64, end: i64| start.midpoint(end) >> view.shift;
    let dx = middle_block(now.left, now.right) - middle_block(before.left, before.right);
    let dy = middle_block(now.top, now.bottom) - middle_block(before.top, before.bottom);
    let plane = Rect::PLANE.blocks(view.shift, view.shift);
    View { blocks: view.blocks.moved(dx, dy).intersection(plane).unwrap_or_default(), ..view }
}
