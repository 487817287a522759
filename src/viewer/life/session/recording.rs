//! A film of what the window shows: a frame for each step and each edit, however fast or slowly they come, and frames
//! at the film's own rate while the view moves.

use super::history::{Bookmark, Moment};
use super::messages::{Presentation, Scene};
use crate::simulation::{FileKind, Simulation};
use std::path::PathBuf;
use std::time::Duration;
use teem_core::error::{Error, Result};
use teem_core::platform::Instant;
use teem_core::platform::files::{check_writable, write_file};
use teem_core::platform::memory::check_room;
use teem_pictures::{Camera, Colouring, Film, Shot};

pub struct Recording {
    pub path: PathBuf,
    pub frames: u64,
    film: Box<dyn Film>,
    presentation: Presentation,
    latest: Option<Latest>,
}

/// What the last frame showed, and when it was made.
struct Latest {
    board: Bookmark,
    camera: Camera,
    at: Instant,
}

impl Recording {
    pub fn start(path: PathBuf, presentation: Presentation) -> Result<Self> {
        let Ok(FileKind::Film(kind)) = FileKind::of(&path) else {
            return Err(Error::invalid("A film's name must end in .gif or .mp4"));
        };
        let Presentation { size, fps, .. } = presentation;
        check_writable(&path)?;
        check_room(format_args!("a {size} frame of a film"), kind.frame_bytes(size))?;
        let film = kind.start(size, fps, Some(&path)).map_err(|cause| Error::file("write", &path, cause))?;
        Ok(Self { path, frames: 0, film, presentation, latest: None })
    }

    /// How long it is until a frame of this is due, unless the film has one.
    pub fn time_to_frame(&self, moment: &Moment, camera: Camera) -> Option<Duration> {
        let Some(latest) = self.latest.as_ref().filter(|latest| latest.board.is_at(moment)) else {
            return Some(Duration::ZERO);
        };
        let interval = Duration::from_secs(1) / self.presentation.fps.into();
        (latest.camera != camera).then(|| interval.saturating_sub(latest.at.elapsed()))
    }

    pub fn add(&mut self, simulation: &mut Simulation, scene: &Scene, moment: &Moment) -> Result<()> {
        self.frames += 1;
        self.latest = Some(Latest { board: moment.bookmark(), camera: scene.camera, at: Instant::now() });
        let facts = simulation.facts().clone();
        let board = facts.grid.bounds();
        let camera = scene.camera.enlarged_to(self.presentation.size.screen());
        // The window's contrast follows what it shows, and would make a film flicker.
        let mut colouring = Colouring::new(scene.colouring.palette, &facts.rule);
        colouring.hides_ages = simulation.generations_until_true_ages() > 0;
        let frame = simulation.live_frame(camera.view(board, 0.0), Default::default())?.wait()?;
        let shot = Shot::of_frame(&frame, camera, board, colouring);
        let shot = shot.labelled(self.presentation.labels, &facts.rule, &facts.generation);
        self.film.add(shot).map_err(|cause| Error::file("write", &self.path, cause))
    }

    pub fn finish(self) -> Result<()> {
        write_file(&self.path, |out| self.film.finish(out))
    }
}
