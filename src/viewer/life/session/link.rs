//! What passes between the window and the simulation's thread: commands in, the latest state out.

use super::change::Change;
use crate::simulation::{Facts, FileKind, Snapshot};
use crate::studies::Outcome;
use crate::studies::census::Census;
use num_bigint::BigUint;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use teem_core::board::{Frame, Rect, View};
use teem_engines::sleep::Awake;
use teem_formats::{Pattern, Shelf};
use teem_pictures::{Camera, Palette};

/// The longest step is 2 to this power generations.
pub const LARGEST_STEP_EXPONENT: u32 = 40;

pub enum Command {
    /// Only wakes the thread, to look at the view again.
    Look,
    /// The cell under the pointer, whose object is to be named.
    Point(Option<[i64; 2]>),
    /// The count stops when the `Arc` is dropped.
    Census(Weak<()>),
    Run(bool),
    /// Steps a second, which may be infinite.
    Speed(f64),
    /// Makes a step 2 to this power generations.
    StepExponent(u32),
    Ages(bool),
    Step,
    StepBack,
    GoTo(BigUint),
    Reset,
    /// Brings the present board back on the CPU, after the GPU has failed.
    UseCpu,
    /// Replaces the whole board.
    Begin(Box<Snapshot>),
    Edit(Change),
    /// Puts a cell in a state, or empties it if it is in that state. The rest of the stroke does the same to others.
    StartStroke([i64; 2], u8),
    ExtendStroke([i64; 2]),
    Undo,
    Redo,
    Copy {
        rect: Rect,
        cut: bool,
    },
    Read(PathBuf, Shelf),
    Save(PathBuf),
    /// Saves even a board whose GPU has failed.
    Rescue(PathBuf, Sender<teem_core::error::Result<()>>),
    Export(PathBuf, Scene),
    StartRecording(PathBuf),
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
#[derive(Clone, Copy)]
pub struct Scene {
    pub camera: Camera,
    pub palette: Palette,
}

/// What the window wants frames of.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct WantedView {
    pub view: View,
    /// The extent that it is centred on, if it follows the pattern.
    pub following: Option<Rect>,
    /// Whether it wants to know which tiles are awake, too.
    pub lists_awake_tiles: bool,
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
    Read(Box<Pattern>),
    /// The board has been replaced by a pattern, with these bounds.
    NewPattern(Rect),
    /// The board has been replaced or resized, and the window should show this much of it.
    NewBoard(Rect),
    Saved(PathBuf, FileKind),
    /// `None` if the census could not be taken.
    Counted(Option<Count>),
    /// `None` if the cell that was pointed at is in no object.
    Named(Option<NamedObject>),
}

pub struct Count {
    pub generation: BigUint,
    pub census: Census,
}

#[derive(Clone, PartialEq)]
pub struct NamedObject {
    /// The cell that was pointed at.
    pub cell: [i64; 2],
    pub name: String,
}

#[derive(Clone)]
pub struct Status {
    pub facts: Facts,
    pub population: BigUint,
    /// On the plane, where the live cells are.
    pub extent: Option<Rect>,
    pub running: bool,
    /// Whether it is on its way to some generation.
    pub travelling: bool,
    pub generations_a_second: f64,
    pub engine: String,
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
}

impl Status {
    /// Whether the button that starts the board would pause it.
    pub fn is_moving(&self) -> bool {
        self.running || self.travelling
    }
}

pub struct Shared {
    status: Mutex<Status>,
    view: Mutex<WantedView>,
    /// For a film.
    scene: Mutex<Option<Scene>>,
    /// Commands that have been sent but not carried out. A running board makes way for them.
    pub waiting: AtomicUsize,
    /// Ends a journey to a far generation.
    pub halt: AtomicBool,
    /// Whether the window has shown the latest status. While it has not, a running board makes no frames.
    pub seen: AtomicBool,
    events: Sender<Event>,
    repaint: Box<dyn Fn() + Send + Sync>,
}

impl Shared {
    pub fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock().expect("no holder panics")
    }

    pub fn view(&self) -> MutexGuard<'_, WantedView> {
        self.view.lock().expect("no holder panics")
    }

    pub fn scene(&self) -> MutexGuard<'_, Option<Scene>> {
        self.scene.lock().expect("no holder panics")
    }

    pub fn publish(&self, status: Status) {
        *self.status() = status;
        self.seen.store(false, Ordering::Relaxed);
        (self.repaint)();
    }

    pub fn announce(&self, event: Event) {
        // The window may have closed.
        let _ = self.events.send(event);
        (self.repaint)();
    }
}

/// The window's end. Dropping it ends the thread.
pub struct Link {
    commands: Sender<Command>,
    pub events: Receiver<Event>,
    shared: Arc<Shared>,
}

impl Link {
    /// Also returns what the thread needs for its end.
    pub fn new(facts: Facts, repaint: Box<dyn Fn() + Send + Sync>) -> (Self, Arc<Shared>, Receiver<Command>) {
        let status = Status {
            facts,
            population: BigUint::ZERO,
            extent: None,
            running: false,
            travelling: false,
            generations_a_second: 0.0,
            engine: String::new(),
            awake: None,
            outcome: None,
            can_undo: false,
            can_redo: false,
            has_unsaved_drawing: false,
            recorded_frames: None,
            frame: None,
        };
        let (commands, inbox) = channel();
        let (outbox, events) = channel();
        let shared = Arc::new(Shared {
            status: Mutex::new(status),
            view: Mutex::default(),
            scene: Mutex::default(),
            waiting: AtomicUsize::new(0),
            halt: AtomicBool::new(false),
            seen: AtomicBool::new(true),
            events: outbox,
            repaint,
        });
        (Self { commands, events, shared: shared.clone() }, shared, inbox)
    }

    pub fn send(&self, command: Command) {
        if !matches!(command, Command::Look | Command::Point(_)) {
            self.shared.waiting.fetch_add(1, Ordering::Relaxed);
        }
        if matches!(command, Command::Run(false) | Command::Begin(_) | Command::Reset | Command::GoTo(_)) {
            self.halt();
        }
        // If the engine failed to start, the window is about to close.
        let _ = self.commands.send(command);
    }

    /// Stops a journey to a far generation where it is.
    pub fn halt(&self) {
        self.shared.halt.fetch_or(self.shared.status().travelling, Ordering::Relaxed);
    }

    /// Asks for frames of `view`. If it is `following` some cells, it moves along with them.
    pub fn look_at(&self, view: View, following: Option<Rect>, lists_awake_tiles: bool) {
        let wanted = WantedView { view, following, lists_awake_tiles };
        let before = std::mem::replace(&mut *self.shared.view(), wanted);
        if wanted != before {
            self.send(Command::Look);
        }
    }

    pub fn set_scene(&self, scene: Scene) {
        *self.shared.scene() = Some(scene);
    }

    /// Waits until any film is written, since the process is about to end.
    pub fn finish_recording(&self) {
        let (sender, written) = channel();
        self.shared.halt.store(true, Ordering::Relaxed);
        self.send(Command::StopRecording(Some(sender)));
        let _ = written.recv();
    }

    /// A way to save a checkpoint from any thread, when the window can no longer ask for one.
    pub fn rescuer(&self) -> impl Fn(PathBuf) -> teem_core::error::Result<()> + Send + Sync + use<> {
        let commands = self.commands.clone();
        let shared = self.shared.clone();
        move |path| {
            let (sender, saved) = channel();
            shared.waiting.fetch_add(1, Ordering::Relaxed);
            shared.halt.store(true, Ordering::Relaxed);
            let _ = commands.send(Command::Rescue(path, sender));
            saved.recv().unwrap_or_else(|_| Err(teem_core::error::Error::device("there is no board")))
        }
    }

    pub fn status(&self) -> Status {
        self.shared.seen.store(true, Ordering::Relaxed);
        self.shared.status().clone()
    }

    /// Whether the status reflects every command that was sent.
    pub fn is_settled(&self) -> bool {
        self.shared.waiting.load(Ordering::Relaxed) == 0
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.shared.halt.store(true, Ordering::Relaxed);
    }
}
