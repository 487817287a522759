//! A small frame of everything, for the minimap. It takes a look at every cell, so it is made only now and then.

use super::history::{Bookmark, Moment};
use crate::simulation::Simulation;
use std::sync::Arc;
use std::time::Duration;
use teem_core::board::{Frame, Rect};
use teem_core::error::Result;
use teem_core::platform::Instant;
use teem_pictures::Camera;

const BLOCKS_A_SIDE: f64 = 160.0;

/// On a running board, overviews are this many times as far apart as one takes, within these limits.
const TIME_BETWEEN: u32 = 40;
const LEAST_TIME_BETWEEN: Duration = Duration::from_millis(200);
const MOST_TIME_BETWEEN: Duration = Duration::from_secs(5);

/// An overview that takes longer would hold up a drawing too.
const NEGLIGIBLE: Duration = Duration::from_millis(15);

#[derive(Default)]
pub struct Overview(Option<Made>);

struct Made {
    frame: Arc<Frame>,
    board: Bookmark,
    at: Instant,
    took: Duration,
}

impl Overview {
    /// `whole` is all that there is to show. If the board is `busy`, the frame can be of an earlier one.
    pub fn of(&mut self, simulation: &mut Simulation, whole: Rect, present: &Moment, busy: bool) -> Result<Arc<Frame>> {
        if let Some(Made { frame, board, at, took }) = &self.0 {
            let is_recent = at.elapsed() < (TIME_BETWEEN * *took).clamp(LEAST_TIME_BETWEEN, MOST_TIME_BETWEEN);
            if board.is_at(present) || is_recent && (busy || *took > NEGLIGIBLE && frame.view.cells().encloses(whole)) {
                return Ok(frame.clone());
            }
        }
        let at = Instant::now();
        let view = Camera::fitting(whole, [BLOCKS_A_SIDE; 2]).fine_view(whole, 0.0);
        let frame = Arc::new(simulation.live_frame(view, Frame::default())?.wait()?);
        Ok(self.0.insert(Made { frame, board: present.bookmark(), at, took: at.elapsed() }).frame.clone())
    }
}
