//! The thread's loop: it carries out commands, steps a running board, and publishes what has changed.

use super::history::Start;
use super::link::Link;
use super::messages::{Command, Event, LONGEST_STRIDE};
use super::objects::{identify_in_background, take_census};
use super::pace::Pace;
use super::state::{Doubling, Session};
use crate::engine::choice::Resources;
use crate::simulation::Simulation;
use crate::viewer::common::platform::make_way_for_the_window;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::sync::atomic::Ordering;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;
use teem_core::error::{ErrorKind, Result};
use teem_core::platform::Instant;
use teem_core::platform::threads::{self, Receiver};

/// How often the thread looks whether the search for the end of the run has finished.
const FOLLOW_UP_POLL: Duration = Duration::from_millis(50);

/// Up to this many steps a second, every step gets a frame. A faster board makes one only when the last was shown.
const FASTEST_WITH_EVERY_FRAME: f64 = 30.0;

/// A running step is cut short after this time, to show how far it has got.
const LONGEST_WITH_NO_FRAME: Duration = Duration::from_millis(600);

/// On the plane, more steps at a time than this are rounded down to a power of two, at which HashLife is quickest.
const MOST_UNROUNDED_STEPS: u64 = 64;

/// A stride that keeps doubling does so this often, which is slow enough to watch.
const TIME_TO_DOUBLE: Duration = Duration::from_millis(500);

/// Starts a paused session. `repaint` is called whenever there is something new to show.
/// It makes no engine until its first command, which a window that shows only Collatz never sends.
pub fn spawn(start: Start, resources: Resources, repaint: impl Fn() + Send + Sync + 'static) -> Link {
    let (link, shared, commands) = Link::new(&start, Box::new(repaint));
    let work = move || {
        make_way_for_the_window();
        let Some(first) = threads::receive(&commands) else { return };
        match Simulation::new(&start.snapshot, &Resources { is_watched: true, ..resources }, None) {
            Ok(simulation) => Session::new(simulation, start, shared).serve(first, &commands),
            Err(error) => shared.announce(Event::FailedToStart(error)),
        }
    };
    threads::spawn(work).expect("the system can start a thread");
    link
}

impl Session {
    /// Returns when the window has dropped its link.
    fn serve(mut self, first: Command, commands: &Receiver<Command>) {
        let mut received = Some(first);
        loop {
            self.take_turn(received.into_iter().chain(commands.try_iter()));
            received = match threads::receive_within(commands, self.time_to_next_turn()) {
                Ok(command) => Some(command),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return,
            };
        }
    }

    /// How long the thread can sleep if no command comes.
    fn time_to_next_turn(&self) -> Duration {
        let poll = if self.watch.is_following_up() { FOLLOW_UP_POLL } else { Duration::MAX };
        let poll = poll.min(self.time_to_next_film_frame());
        if self.running { poll.min(self.pace.due().saturating_duration_since(Instant::now())) } else { poll }
    }

    fn take_turn(&mut self, commands: impl Iterator<Item = Command>) {
        let mut obeyed = 0;
        let mut view_has_moved = false;
        for command in commands {
            match command {
                Command::Look => view_has_moved = true,
                Command::Point(cell) => self.namer.cell = cell,
                command => {
                    self.attempt(|session| session.obey(command));
                    self.attempt(Self::record);
                    self.shared.halt.store(false, Ordering::Relaxed);
                    obeyed += 1;
                }
            }
        }
        let step_is_due = self.running && Instant::now() >= self.pace.due();
        if step_is_due {
            self.attempt(|session| session.run_due_steps(obeyed));
        }
        let frames_before = self.recorded_frames();
        self.attempt(Self::record);
        let has_news =
            view_has_moved || step_is_due || self.watch.has_news() || self.recorded_frames() != frames_before;
        let is_fast = self.running && self.pace.speed > FASTEST_WITH_EVERY_FRAME;
        let window_is_behind = is_fast && !self.shared.seen.load(Ordering::Relaxed);
        if obeyed > 0 || (has_news && !self.running) {
            self.attempt(|session| session.publish(false));
        } else if has_news && !window_is_behind {
            self.attempt(|session| session.begin_publishing(false));
        }
        self.shared.waiting.fetch_sub(obeyed, Ordering::Relaxed);
        self.attempt(Self::name_pointed_object);
    }

    /// A failure is shown, and the session goes on. One of the device or of memory also pauses the board.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        let Err(error) = work(self) else { return };
        if matches!(error.kind(), ErrorKind::Device | ErrorKind::Memory) {
            self.running = false;
        }
        // A status that arrived later would undo this. Any failure of its own is the same one.
        let _ = self.courier.finish();
        self.shared.status().running = self.running;
        let event = if self.simulation.is_on_a_failed_gpu() { Event::GpuFailed(error) } else { Event::Failed(error) };
        self.shared.announce(event);
    }

    pub fn obey(&mut self, command: Command) -> Result<()> {
        if command.pauses() {
            self.running = false;
        }
        if !self.running {
            self.rest_of_step = BigUint::ZERO;
        }
        match command {
            Command::Look | Command::Point(_) => {}
            Command::Census(wanted) => take_census(&mut self.simulation, &self.shared, wanted),
            Command::Identify(part, wanted) => identify_in_background(&mut self.simulation, part, &self.shared, wanted),
            Command::FindCells => self.shared.clone().announce(Event::Found(self.extent()?)),
            Command::Run(running) => {
                self.running = running;
                self.pace = Pace::new(self.pace.speed, Instant::now());
            }
            Command::Speed(speed) => self.pace.speed = speed,
            Command::Ages(wanted) => {
                self.simulation.keep_ages_within(wanted.then_some(u64::MAX))?;
            }
            Command::Stride(stride) => {
                self.chosen_stride = stride;
                self.restart_doubling();
            }
            Command::Doubling(is_on) => {
                self.doubling = is_on.then(Doubling::new);
                self.rest_of_step = BigUint::ZERO;
            }
            Command::Step => self.step_forward()?,
            Command::StepBack => self.step_back()?,
            Command::GoTo(generation) => self.go_to(&generation)?,
            Command::Reset => self.reset()?,
            Command::Undo => self.undo()?,
            Command::Redo => self.redo()?,
            Command::UseCpu => self.replay_on_cpu()?,
            Command::Begin(start) => self.begin(*start)?,
            Command::Edit(change) => self.edit(change)?,
            Command::StartStroke(cell, ink) => self.start_stroke(cell, ink)?,
            Command::ExtendStroke(cell) => self.extend_stroke(cell)?,
            Command::Operate(selection, operation) => self.operate(selection, operation)?,
            Command::Paste { cells, offset, mode } => self.paste(cells, offset, mode)?,
            Command::Copy { rect, cut } => self.copy(rect, cut)?,
            Command::Read(path, shelf) => self.read(path, &shelf)?,
            Command::Save(path) => self.save(path)?,
            Command::WriteAddress => self.write_address()?,
            Command::Rescue(path, answer) => {
                // If nobody waits for the answer, the process is ending anyway.
                let _ = answer.send(self.rescue(&path));
            }
            Command::Recall(path) => self.recall(&path)?,
            Command::StartRecording(path, presentation) => self.start_recording(path, presentation)?,
            Command::StopRecording(_dropped_once_written) => self.finish_recording()?,
            Command::Export(path, scene, presentation) => self.export(&path, scene, presentation)?,
        }
        Ok(())
    }

    /// The `obeyed` commands of this turn still count as waiting. Any more cut the steps short.
    fn run_due_steps(&mut self, obeyed: usize) -> Result<()> {
        let mut generations = std::mem::take(&mut self.rest_of_step);
        if generations == BigUint::ZERO {
            generations = self.take_due_generations();
        }
        let shared = self.shared.clone();
        let (done, stepping_time) = self.watched(|session| {
            let started = Instant::now();
            let go_on = |_: &BigUint| {
                shared.waiting.load(Ordering::Relaxed) == obeyed && started.elapsed() < LONGEST_WITH_NO_FRAME
            };
            let done = session.advance(&generations, go_on)?;
            Ok((done, started.elapsed()))
        })?;
        let steps = done.to_f64().unwrap_or(0.0) / self.stride() as f64;
        let engine_stride = (self.simulation.stride() as f64 / self.stride() as f64).ceil();
        self.pace.took(steps, engine_stride, stepping_time, self.courier.framing_time, Instant::now());
        // Only the step that was begun has to be finished.
        self.rest_of_step = (generations - done) % self.stride();
        if let Some(doubling) = &mut self.doubling
            && self.rest_of_step == BigUint::ZERO
            && doubling.last.elapsed() >= TIME_TO_DOUBLE
        {
            *doubling = Doubling { times: doubling.times + 1, last: Instant::now() };
        }
        Ok(())
    }

    fn take_due_generations(&mut self) -> BigUint {
        let mut steps = self.pace.take(Instant::now());
        if self.recording.is_some() {
            // A film has a frame for each step.
            steps = 1;
        }
        if self.simulation.facts().grid.is_plane() && steps > MOST_UNROUNDED_STEPS {
            steps = 1 << steps.ilog2();
        }
        (self.stride() * steps.min(LONGEST_STRIDE / self.stride())).into()
    }

    fn name_pointed_object(&mut self) -> Result<()> {
        self.namer.update(&mut self.simulation, &self.history.present, self.running, &self.shared)
    }
}
