//! Filming a run.

use super::recorders::Recorder;
use super::target::Target;
use crate::simulation::{Framing, Simulation};
use teem_core::board::{Grid, Rect};
use teem_core::error::Result;
use teem_pictures::{Camera, Film, FilmKind, ImageSize, Palette};

pub(super) struct FilmRecorder {
    target: Target,
    film: Box<dyn Film>,
    palette: Palette,
    board: Rect,
    camera: Camera,
    /// On an endless board with no region, the camera draws back to show all that the cells have covered.
    draws_back: bool,
    covered: Option<Rect>,
}

impl FilmRecorder {
    pub fn start(target: Target, kind: FilmKind, grid: Grid, framing: Framing, fps: u8) -> Result<Self> {
        let board = framing.region.unwrap_or(grid.bounds());
        let draws_back = grid.is_endless() && framing.region.is_none();
        let size = framing
            .size
            .unwrap_or_else(|| if draws_back { ImageSize::FOR_A_FILM_OF_THE_PLANE } else { ImageSize::suiting(board) });
        let film = kind.start(size, fps, target.path.as_deref()).map_err(|cause| target.error(cause))?;
        let camera = Camera::fitting(board, size.screen());
        Ok(Self { target, film, palette: framing.palette, board, camera, draws_back, covered: None })
    }

    fn keep_in_view(&mut self, cells: Rect) {
        const LARGEST_CELL: f64 = 16.0;
        // A pixel shows what lies at its centre.
        let [[left, top], [right, bottom]] =
            [[0.5; 2], self.camera.screen.map(|side| side - 0.5)].map(|pixel| self.camera.cell_at(pixel));
        let is_in_view = self.covered.is_some() && Rect::spanning(left..right + 1, top..bottom + 1).encloses(cells);
        let covered = *self.covered.insert(self.covered.map_or(cells, |covered| covered.union(cells)));
        if !is_in_view {
            self.camera = Camera::fitting(covered, self.camera.screen);
            // A power of two keeps the cells even, and leaves them room to grow.
            self.camera.scale = (self.camera.scale / 1.25).log2().floor().exp2().min(LARGEST_CELL);
        }
    }
}

impl Recorder for FilmRecorder {
    fn record(&mut self, simulation: &mut Simulation) -> Result<()> {
        if self.draws_back {
            let cells = simulation.board().extent()?.map(|extent| simulation.facts().grid.across(extent.clamped()));
            self.keep_in_view(cells.or(self.covered).unwrap_or(Rect::new(0, 0, 1, 1)));
        }
        let frame = simulation.frame(self.camera.view(self.board, 0.0))?;
        self.film.add(&frame, &self.camera, self.board, self.palette).map_err(|cause| self.target.error(cause))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let Self { target, film, .. } = *self;
        target.write(|out| film.finish(out))
    }
}
