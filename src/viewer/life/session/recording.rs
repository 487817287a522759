//! A film of what the window shows: a frame for each step and each edit, however fast or slowly they come.

use super::history::Moment;
use super::link::Scene;
use crate::simulation::FileKind;
use std::path::PathBuf;
use teem_core::board::{Frame, Rect, View};
use teem_core::error::{Error, Result};
use teem_core::platform::files::{check_writable, write_file};
use teem_pictures::{Camera, Colouring, Film, ImageSize, Shot, USUAL_FPS};

pub struct Recording {
    pub path: PathBuf,
    pub frames: u64,
    film: Box<dyn Film>,
    size: ImageSize,
    /// The board in the last frame.
    latest: Option<Moment>,
}

impl Recording {
    /// The film keeps the size that the scene has now.
    pub fn start(path: PathBuf, scene: Option<Scene>) -> Result<Self> {
        let (Ok(FileKind::Film(kind)), Some(scene)) = (FileKind::of(&path), scene) else {
            return Err(Error::invalid("A film's name must end in .gif or .mp4"));
        };
        let size = ImageSize::even_within(scene.camera.screen);
        check_writable(&path)?;
        let film = kind.start(size, USUAL_FPS, Some(&path)).map_err(|cause| Error::file("write", &path, cause))?;
        Ok(Self { path, frames: 0, film, size, latest: None })
    }

    pub fn ends_with(&self, moment: &Moment) -> bool {
        self.latest.as_ref().is_some_and(|latest| latest.is(moment))
    }

    fn camera(&self, scene: Scene) -> Camera {
        scene.camera.with_screen(self.size.screen())
    }

    /// What the next frame is to be of.
    pub fn view(&self, scene: Scene, board: Rect) -> View {
        self.camera(scene).view(board, 0.0)
    }

    pub fn add(
        &mut self,
        frame: &Frame,
        scene: Scene,
        board: Rect,
        colouring: Colouring,
        moment: &Moment,
    ) -> Result<()> {
        self.frames += 1;
        self.latest = Some(moment.clone());
        let shot = Shot::of_frame(frame, self.camera(scene), board, colouring);
        self.film.add(shot).map_err(|cause| Error::file("write", &self.path, cause))
    }

    pub fn finish(self) -> Result<()> {
        write_file(&self.path, |out| self.film.finish(out))
    }
}
