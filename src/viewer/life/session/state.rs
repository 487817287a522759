//! What the simulation's thread owns.

use super::courier::Courier;
use super::history::{History, Moment};
use super::link::Shared;
use super::objects::ObjectNamer;
use super::pace::Pace;
use super::recording::Recording;
use super::watch::Watch;
use crate::simulation::{Simulation, Snapshot};
use num_bigint::BigUint;
use std::sync::Arc;
use std::time::{Duration, Instant};
use teem_engines::EngineKind;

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
    pub step_exponent: u32,
    /// The generations that are left of a running step that was cut short.
    pub rest_of_step: BigUint,
    pub stroke: Option<Stroke>,
    /// The board that was last saved as a pattern.
    pub saved: Option<Moment>,
    /// The stepping time left before the next keyframe.
    pub until_keyframe: Duration,
    pub courier: Courier,
    pub engine_label: EngineLabel,
}

/// A line that is being drawn.
#[derive(Clone, Copy)]
pub struct Stroke {
    pub last_cell: [i64; 2],
    /// The state that it sets.
    pub state: u8,
}

/// It is kept because describing the hardware is too slow to do for every frame.
pub struct EngineLabel {
    pub engine: EngineKind,
    pub text: String,
}

impl EngineLabel {
    pub fn of(simulation: &Simulation) -> Self {
        let engine = simulation.engine();
        Self { engine, text: format!("{engine} engine on {}", simulation.device()) }
    }
}

impl Session {
    pub fn new(simulation: Simulation, start: Snapshot, shared: Arc<Shared>) -> Self {
        let history = History::new(start);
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
            step_exponent: 0,
            rest_of_step: BigUint::ZERO,
            stroke: None,
            saved: None,
            until_keyframe: TIME_TO_FIRST_KEYFRAME,
        }
    }

    /// The generations in a step.
    pub fn stride(&self) -> BigUint {
        BigUint::from(1u8) << self.step_exponent
    }

    /// The same, for working out rates.
    pub fn stride_as_f64(&self) -> f64 {
        2f64.powi(self.step_exponent as i32)
    }
}
