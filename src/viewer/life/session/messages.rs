//! What passes between the window and the simulation's thread: commands in, and events and the latest status out.

use super::change::Change;
use super::history::{Run, Start};
use super::operation::{Operation, PasteMode};
use crate::simulation::{Facts, FileKind, Simulation};
use crate::studies::Outcome;
use crate::studies::census::Census;
use crate::studies::identity::Identity;
use crate::viewer::life::reading::Reading;
use num_bigint::BigUint;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use teem_core::board::{Cells, Frame, Rect, View};
use teem_core::platform::threads::Sender;
use teem_core::rule::Rule;
use teem_engines::EngineKind;
use teem_engines::sleep::Awake;
use teem_formats::Shelf;
use teem_pictures::{Camera, Colouring, ImageSize, Labels};

/// The most generations in a step.
pub const LONGEST_STRIDE: u64 = 1 << 40;

pub enum Command {
    /// Only wakes the thread, to look at the view again.
    Look,
    /// The cell under the pointer, whose object is to be named.
    Point(Option<[i64; 2]>),
    /// The count stops when the `Arc` is dropped.
    Census(Weak<()>),
    /// Of a selection, or else of the whole board. It stops in the same way.
    Identify(Option<Rect>, Weak<()>),
    /// Asks where the cells are, to fit them in the window.
    FindCells,
    Run(bool),
    /// Steps a second, which may be infinite.
    Speed(f64),
    /// The generations in a step.
    Stride(u64),
    /// Whether a running board doubles its stride again and again.
    Doubling(bool),
    Ages(bool),
    Step,
    StepBack,
    GoTo(BigUint),
    Reset,
    /// Brings the present board back on the CPU, after the GPU has failed.
    UseCpu,
    /// Replaces the whole board.
    Begin(Box<Start>),
    Edit(Change),
    /// Puts a cell in a state, or empties it if it is in that state. The rest of the stroke does the same to others.
    StartStroke([i64; 2], u8),
    ExtendStroke([i64; 2]),
    /// With the selection.
    Operate(Rect, Operation),
    Paste {
        cells: Arc<Cells>,
        offset: (i64, i64),
        mode: PasteMode,
    },
    Undo,
    Redo,
    Copy {
        rect: Rect,
        cut: bool,
    },
    Read(PathBuf, Shelf),
    Save(PathBuf),
    /// Asks for the query of a link to the board.
    WriteAddress,
    /// Saves even a board whose GPU has failed.
    Rescue(PathBuf, Sender<teem_core::error::Result<()>>),
    /// Takes up the history that was rescued with the checkpoint at this path.
    Recall(PathBuf),
    Export(PathBuf, Scene, Presentation),
    StartRecording(PathBuf, Presentation),
    /// The sender is dropped once the film is written.
    StopRecording(Option<Sender<()>>),
}

impl Command {
    /// Whether it stops a running board.
    pub fn pauses(&self) -> bool {
        matches!(self, Self::Step | Self::StepBack | Self::GoTo(_) | Self::Reset | Self::Undo | Self::Redo)
    }
}

/// How the window shows the board.
#[derive(Clone)]
pub struct Scene {
    pub camera: Camera,
    pub colouring: Colouring,
}

/// What the window wants frames of.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct WantedView {
    pub view: View,
    /// The extent that it is centred on, if it follows the pattern.
    pub following: Option<Rect>,
    /// Whether it wants to know which tiles are awake, too.
    pub lists_awake_tiles: bool,
    /// Whether it wants the extent of a bounded board's cells, which takes a look at them all.
    pub wants_extent: bool,
    pub wants_overview: bool,
}

pub enum Event {
    /// There is no board, and never will be.
    FailedToStart(teem_core::error::Error),
    /// The board cannot go on until `Command::UseCpu`.
    GpuFailed(teem_core::error::Error),
    /// A command or a step has failed, and the session goes on.
    Failed(teem_core::error::Error),
    Warning(String),
    Notice(String),
    Copied(String),
    /// The query of a link, without its view.
    Address(String),
    Read(PathBuf, Box<Reading>),
    /// The board has been resized, to these bounds.
    Resized(Rect),
    /// Where the cells are, if there are any.
    Found(Option<Rect>),
    /// The selection has changed with its cells.
    Selected(Rect),
    /// `None` if that has failed.
    Identified(Option<Identified>),
    Saved(PathBuf, FileKind),
    /// `None` if the census could not be taken.
    Counted(Option<Count>),
    /// `None` if the cell that was pointed at is in no object.
    Named(Option<NamedObject>),
}

pub struct Count {
    pub generation: BigUint,
    pub rule: Rule,
    pub census: Census,
}

pub struct Identified {
    pub generation: BigUint,
    pub is_of_a_selection: bool,
    pub identity: Identity,
}

#[derive(Clone, PartialEq)]
pub struct NamedObject {
    /// The cell that was pointed at.
    pub cell: [i64; 2],
    pub name: String,
}

/// It is kept because describing the hardware is too slow to do for every frame.
#[derive(Clone, Default)]
pub struct EngineLabel {
    pub kind: EngineKind,
    pub text: String,
}

impl EngineLabel {
    pub fn of(simulation: &Simulation) -> Self {
        let kind = simulation.engine();
        Self { kind, text: format!("{kind} engine on {}", simulation.device()) }
    }
}

#[derive(Clone)]
pub struct Status {
    pub facts: Facts,
    pub run: Arc<Run>,
    /// The generations in a step, with any doubling.
    pub stride: u64,
    /// Until these have passed, the ages in a frame are not the true ones.
    pub generations_until_true_ages: u8,
    pub population: BigUint,
    /// Where the cells are, on the plane or if that was asked for.
    pub extent: Option<Rect>,
    pub running: bool,
    /// Whether it is on its way to some generation.
    pub travelling: bool,
    pub generations_a_second: f64,
    pub engine: EngineLabel,
    /// While the board is in sleeping tiles.
    pub awake: Option<Arc<Awake>>,
    pub outcome: Option<Outcome>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub has_unsaved_drawing: bool,
    /// While a film is being recorded.
    pub recorded_frames: Option<u64>,
    /// `None` until the engine has started.
    pub frame: Option<Arc<Frame>>,
    /// A small frame of the whole board, or on the plane of the whole pattern. It may be older.
    pub overview: Option<Arc<Frame>>,
}

impl Status {
    /// Whether the button that starts the board would pause it.
    pub fn is_moving(&self) -> bool {
        self.running || self.travelling
    }
}

/// How a picture or a film is to be made.
#[derive(Clone, Copy)]
pub struct Presentation {
    pub size: ImageSize,
    pub fps: u8,
    pub labels: Labels,
}
