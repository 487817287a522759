//! The two ends of the line between the window and the simulation's thread.

use super::history::Start;
use super::messages::{Command, Event, Scene, Status, WantedView};
use num_bigint::BigUint;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use teem_core::platform::Instant;
use teem_core::platform::threads::{Receiver, Sender, channel, receive};

/// A journey that is over sooner is never shown, and so cannot be stopped.
const SHORTEST_JOURNEY_SHOWN: Duration = Duration::from_millis(150);

/// The board's way to another moment.
#[derive(Clone, Copy)]
pub struct Journey {
    pub began: Instant,
    /// Of its generations, those that are done.
    pub share: f32,
}

pub struct Shared {
    status: Mutex<Status>,
    view: Mutex<WantedView>,
    /// For a film.
    scene: Mutex<Option<Scene>>,
    journey: Mutex<Option<Journey>>,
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

    pub fn journey(&self) -> MutexGuard<'_, Option<Journey>> {
        self.journey.lock().expect("no holder panics")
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
    pub fn new(start: &Start, repaint: Box<dyn Fn() + Send + Sync>) -> (Self, Arc<Shared>, Receiver<Command>) {
        let status = Status {
            facts: start.snapshot.facts.clone(),
            run: start.run.clone(),
            stride: 1,
            generations_until_true_ages: 0,
            population: BigUint::ZERO,
            extent: None,
            running: false,
            travelling: false,
            generations_a_second: 0.0,
            engine: Default::default(),
            awake: None,
            outcome: None,
            can_undo: false,
            can_redo: false,
            has_unsaved_drawing: false,
            recorded_frames: None,
            frame: None,
            overview: None,
        };
        let (commands, inbox) = channel();
        let (outbox, events) = channel();
        let shared = Arc::new(Shared {
            status: Mutex::new(status),
            view: Mutex::default(),
            scene: Mutex::default(),
            journey: Mutex::default(),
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
        self.shared.halt.fetch_or(self.progress().is_some(), Ordering::Relaxed);
    }

    /// The share that is done of a journey, if one has been under way for long enough to be seen.
    pub fn progress(&self) -> Option<f32> {
        let journey = self.shared.journey().filter(|journey| journey.began.elapsed() >= SHORTEST_JOURNEY_SHOWN);
        journey.map(|journey| journey.share)
    }

    pub fn look_at(&self, wanted: WantedView) {
        let before = std::mem::replace(&mut *self.shared.view(), wanted);
        if wanted != before {
            self.send(Command::Look);
        }
    }

    pub fn set_scene(&self, scene: Scene) {
        let camera = scene.camera;
        let before = self.shared.scene().replace(scene);
        if before.is_some_and(|before| before.camera != camera) && self.shared.status().recorded_frames.is_some() {
            self.send(Command::Look);
        }
    }

    /// Waits until any film is written, since the process is about to end.
    pub fn finish_recording(&self) {
        let (sender, written) = channel();
        self.shared.halt.store(true, Ordering::Relaxed);
        self.send(Command::StopRecording(Some(sender)));
        receive(&written);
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
            receive(&saved).unwrap_or_else(|| Err(teem_core::error::Error::device("there is no board")))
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
