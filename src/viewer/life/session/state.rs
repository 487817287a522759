//! What the simulation's thread owns.

use super::courier::Courier;
use super::history::{Bookmark, History, Moment, Start};
use super::link::Shared;
use super::messages::{EngineLabel, LONGEST_STRIDE};
use super::objects::ObjectNamer;
use super::overview::Overview;
use super::pace::Pace;
use super::recording::Recording;
use super::watch::Watch;
use crate::simulation::Simulation;
use num_bigint::BigUint;
use std::sync::Arc;
use std::time::Duration;
use teem_core::board::{Cells, Rect};
use teem_core::platform::Instant;

/// The stepping time before the first keyframe.
const TIME_TO_FIRST_KEYFRAME: Duration = Duration::from_secs(1);

pub struct Session {
    pub simulation: Simulation,
    pub shared: Arc<Shared>,
    pub history: History,
    pub watch: Watch,
    pub pace: Pace,
    pub namer: ObjectNamer,
    pub recording: Option<Recording>,
    pub running: bool,
    /// The generations in a step, as the user chose them.
    pub chosen_stride: u64,
    pub doubling: Option<Doubling>,
    /// The generations that are left of a running step that was cut short.
    pub rest_of_step: BigUint,
    pub stroke: Option<Stroke>,
    pub lifted: Option<Lifted>,
    pub overview: Overview,
    /// The board that was last saved as a pattern.
    pub saved: Option<Moment>,
    /// The stepping time left before the next keyframe.
    pub until_keyframe: Duration,
    pub courier: Courier,
    pub engine_label: EngineLabel,
}

/// A stride that doubles as the board runs.
pub struct Doubling {
    pub times: u32,
    pub last: Instant,
}

impl Doubling {
    pub fn new() -> Self {
        Self { times: 0, last: Instant::now() }
    }
}

/// A line that is being drawn.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub last_cell: [i64; 2],
    /// The state that it sets.
    pub state: u8,
}

impl Session {
    pub fn new(simulation: Simulation, start: Start, shared: Arc<Shared>) -> Self {
        let history = History::new(Moment::start(start), Default::default(), Vec::new());
        Self {
            engine_label: EngineLabel::of(&simulation),
            simulation,
            courier: Courier::new(shared.clone()),
            shared,
            watch: Watch::new(&history.present),
            history,
            pace: Pace::new(1.0, Instant::now()),
            namer: ObjectNamer::default(),
            recording: None,
            running: false,
            chosen_stride: 1,
            doubling: None,
            rest_of_step: BigUint::ZERO,
            stroke: None,
            lifted: None,
            overview: Overview::default(),
            saved: None,
            until_keyframe: TIME_TO_FIRST_KEYFRAME,
        }
    }

    /// The generations in a step.
    pub fn stride(&self) -> u64 {
        let times = self.doubling.as_ref().map_or(0, |doubling| doubling.times);
        self.chosen_stride << times.min((LONGEST_STRIDE / self.chosen_stride).ilog2())
    }

    /// Any doubling begins again from the chosen stride.
    pub fn restart_doubling(&mut self) {
        self.doubling = self.doubling.take().map(|_| Doubling::new());
        self.rest_of_step = BigUint::ZERO;
    }
}

/// A selection that has just been moved. If it moves on, it takes only its own cells, and leaves those that it covered.
pub struct Lifted {
    /// The board that the move made.
    pub board: Bookmark,
    pub place: Rect,
    /// Where the selection was before the moves that undo takes back together.
    pub first_place: Rect,
    /// With the rectangle that they fill, as they are listed.
    pub cells: (Arc<Cells>, Rect),
    pub covered: Arc<Cells>,
}
