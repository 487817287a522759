//! A session's files: patterns, checkpoints, pictures and films.

use super::link::{Event, Scene};
use super::recording::Recording;
use super::state::Session;
use crate::simulation::FileKind;
use num_bigint::BigUint;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use teem_core::error::Result;
use teem_core::numbers::counted;
use teem_formats::{Choices, Pattern, Shelf};
use teem_pictures::Colouring;

impl Session {
    /// The window decides where the pattern goes.
    pub fn read(&self, path: &Path, shelf: &Shelf) -> Result<()> {
        let choices = Choices { memory: self.simulation.allowed_memory(), shelf, ..Choices::default() };
        let pattern = Pattern::open_with(path, choices)?;
        self.shared.announce(Event::Read(pattern.into()));
        Ok(())
    }

    pub fn save(&mut self, path: PathBuf) -> Result<()> {
        self.simulation.save(&path)?;
        let kind = FileKind::of(&path)?;
        // The warning comes first, since it keeps a window open that would close once the board is saved.
        if let Some(loss) = kind.loss(self.simulation.facts()) {
            self.shared.announce(Event::Warning(loss));
        }
        if kind.is_pattern() {
            self.saved = Some(self.history.present.clone());
        }
        self.shared.announce(Event::Saved(path, kind));
        Ok(())
    }

    /// Saves even a board whose GPU has failed.
    pub fn rescue(&mut self, path: &Path) -> Result<()> {
        self.running = false;
        self.shared.halt.store(false, Ordering::Relaxed);
        // The board is saved even if the film cannot be.
        let _ = self.finish_recording();
        match self.simulation.save(path) {
            Err(_) if self.simulation.is_on_a_failed_gpu() => {
                self.replay_on_cpu()?;
                self.simulation.save(path)
            }
            saved => saved,
        }
    }

    pub fn export(&mut self, path: &Path, scene: Scene) -> Result<()> {
        self.simulation.save_picture(path, &scene.camera, scene.palette)?;
        self.shared.announce(Event::Notice(format!("Exported {}", path.display())));
        Ok(())
    }

    pub fn start_recording(&mut self, path: PathBuf) -> Result<()> {
        self.finish_recording()?;
        let scene = *self.shared.scene();
        self.recording = Some(Recording::start(path, scene)?);
        Ok(())
    }

    /// Adds a frame to any film, if the board has changed. A film that fails is given up.
    pub fn record(&mut self) -> Result<()> {
        let Some(recording) = &mut self.recording else { return Ok(()) };
        let Some(scene) = *self.shared.scene() else { return Ok(()) };
        let present = &self.history.present;
        let is_in_mid_step = self.rest_of_step != BigUint::ZERO;
        if is_in_mid_step || recording.ends_with(present) {
            return Ok(());
        }
        let board = self.simulation.facts().grid.bounds();
        let colouring = Colouring::new(scene.palette, self.simulation.rule());
        let frame = self.simulation.live_frame(recording.view(scene, board), Default::default())?.wait()?;
        let added = recording.add(&frame, scene, board, colouring, present);
        if added.is_err() {
            self.recording = None;
        }
        added
    }

    pub fn finish_recording(&mut self) -> Result<()> {
        let Some(recording) = self.recording.take() else { return Ok(()) };
        let notice = format!("Recorded {} to {}", counted(recording.frames, "frame"), recording.path.display());
        recording.finish()?;
        self.shared.announce(Event::Notice(notice));
        Ok(())
    }
}
