//! A session's files: patterns, checkpoints, pictures, films and links.

use super::history::Cause;
use super::history_file;
use super::messages::Presentation;
use super::messages::{Event, Scene};
use super::recording::Recording;
use super::state::Session;
use crate::engine::choice::Resources;
use crate::simulation::{Address, FileKind, Framing, Simulation};
use crate::viewer::life::reading::Reading;
use num_bigint::BigUint;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;
use teem_core::error::Result;
use teem_core::numbers::counted;
use teem_formats::{Choices, Pattern, Shelf};

/// Where the history of a rescued board is kept.
fn history_beside(checkpoint: &Path) -> PathBuf {
    checkpoint.with_extension("history")
}

impl Session {
    /// The window decides where the pattern goes.
    pub fn read(&self, path: PathBuf, shelf: &Shelf) -> Result<()> {
        let choices = Choices { memory: self.simulation.allowed_memory(), shelf, ..Choices::default() };
        let reading = Reading::by(|choices| Pattern::open_with(&path, choices), choices, self.simulation.rule())?;
        self.shared.announce(Event::Read(path, reading.into()));
        Ok(())
    }

    pub fn save(&mut self, path: PathBuf) -> Result<()> {
        let loss = self.simulation.save(&path, Framing::default())?;
        let kind = FileKind::of(&path)?;
        // The warning comes first, since it keeps a window open that would close once the board is saved.
        if let Some(loss) = loss {
            self.shared.announce(Event::Warning(loss));
        }
        if kind.is_pattern() {
            self.saved = Some(self.history.present.clone());
        }
        self.shared.announce(Event::Saved(path, kind));
        Ok(())
    }

    /// A board that has only run is given as its start, which is usually far shorter.
    pub fn write_address(&mut self) -> Result<()> {
        let generation = &self.history.present.generation;
        let query = match &self.history.present.origin.cause {
            Cause::Start(start) if let Some(query) = Address::query_of_a_soup(start, generation) => query,
            Cause::Start(start) if start.facts.generation < *generation => {
                let resources = Resources { memory: Some(self.simulation.spare_bytes()), ..Resources::default() };
                Address::query_of_cells(&mut Simulation::new(start, &resources, Some(0.0))?, generation)?
            }
            _ => Address::query_of_cells(&mut self.simulation, generation)?,
        };
        // A desktop can run a board that is too large for a link.
        Address::parse(&query)?;
        self.shared.announce(Event::Address(query));
        Ok(())
    }

    /// Saves even a board whose GPU has failed, and its history beside it.
    pub fn rescue(&mut self, path: &Path) -> Result<()> {
        self.running = false;
        self.shared.halt.store(false, Ordering::Relaxed);
        // The board is saved even if the film cannot be.
        let _ = self.finish_recording();
        match self.simulation.save(path, Framing::default()) {
            Err(_) if self.simulation.is_on_a_failed_gpu() => {
                self.replay_on_cpu()?;
                self.simulation.save(path, Framing::default())
            }
            saved => saved,
        }?;
        if let Err(error) = history_file::write(&self.history, &history_beside(path)) {
            log::warn!("the board is saved, but its undo history is not: {error}");
        }
        Ok(())
    }

    /// The board is the one that was rescued to `path`.
    pub fn recall(&mut self, path: &Path) -> Result<()> {
        self.history = history_file::read(&history_beside(path))?;
        Ok(())
    }

    pub fn export(&mut self, path: &Path, scene: Scene, presentation: Presentation) -> Result<()> {
        let camera = scene.camera.enlarged_to(presentation.size.screen());
        self.simulation.save_picture(path, camera, scene.colouring, presentation.labels)?;
        self.shared.announce(Event::Notice(format!("Exported {}", path.display())));
        Ok(())
    }

    pub fn start_recording(&mut self, path: PathBuf, presentation: Presentation) -> Result<()> {
        self.finish_recording()?;
        self.recording = Some(Recording::start(path, presentation)?);
        Ok(())
    }

    pub fn recorded_frames(&self) -> Option<u64> {
        self.recording.as_ref().map(|recording| recording.frames)
    }

    /// It is never, unless a film has something new to show. The middle of a step is not shown.
    pub fn time_to_next_film_frame(&self) -> Duration {
        let recording = self.recording.as_ref().filter(|_| self.rest_of_step == BigUint::ZERO);
        let camera = self.shared.scene().as_ref().map(|scene| scene.camera);
        let time = recording
            .zip(camera)
            .and_then(|(recording, camera)| recording.time_to_frame(&self.history.present, camera));
        time.unwrap_or(Duration::MAX)
    }

    /// Adds a frame to any film, if one is due. A film that fails is given up.
    pub fn record(&mut self) -> Result<()> {
        if !self.time_to_next_film_frame().is_zero() {
            return Ok(());
        }
        let scene = self.shared.scene().clone();
        let Some((mut recording, scene)) = self.recording.take().zip(scene) else { return Ok(()) };
        recording.add(&mut self.simulation, &scene, &self.history.present)?;
        self.recording = Some(recording);
        Ok(())
    }

    pub fn finish_recording(&mut self) -> Result<()> {
        let Some(recording) = self.recording.take() else { return Ok(()) };
        let notice = format!("Recorded {} to {}", counted(recording.frames, "frame"), recording.path.display());
        recording.finish()?;
        self.shared.announce(Event::Notice(notice));
        Ok(())
    }
}
