//! Filming a run. A film has the first generation, each later multiple of the interval, and the last.

use super::Watch;
use super::stack::Stack;
use super::target::Target;
use crate::simulation::{FileKind, Framing, Simulation};
use crate::studies::gauge::Interval;
use num_bigint::BigUint;
use teem_core::board::{Grid, Rect};
use teem_core::error::{Error, Remedy, Result, Setting};
use teem_core::numbers::grouped;
use teem_core::platform::memory::check_room;
use teem_pictures::{Camera, Colouring, Film, FilmKind, ImageSize};

/// Fails if a film of every one of so many generations is more likely a forgotten interval than a wish.
pub(super) fn check_length(generations: BigUint) -> Result<()> {
    const MOST_UNASKED_FRAMES: u32 = 10_000;
    if generations <= MOST_UNASKED_FRAMES.into() {
        return Ok(());
    }
    let error = Error::invalid(format!("the film would have {} frames", grouped(generations + 1u8)));
    Err(error.with(Remedy::Change(Setting::Interval)))
}

/// All of a run's films and stacks. One that fails is reported at once and dropped, so that it costs neither the run nor the others.
pub(super) struct Films<'a> {
    watch: Watch<'a>,
    every: Interval,
    recorders: Vec<FilmRecorder>,
    stacks: Vec<Stack>,
    latest: Option<BigUint>,
}

impl<'a> Films<'a> {
    pub fn none(watch: Watch<'a>) -> Self {
        Self { watch, every: Interval::default(), recorders: Vec::new(), stacks: Vec::new(), latest: None }
    }

    /// Starts those of the `targets` that are films.
    pub fn start(
        targets: &[Target],
        stacks: &[Target],
        every: Interval,
        grid: Grid,
        framing: Framing,
        fps: u8,
        watch: Watch<'a>,
    ) -> Result<Self> {
        let mut recorders = Vec::new();
        for target in targets {
            if let FileKind::Film(kind) = target.kind {
                recorders.push(FilmRecorder::start(target.clone(), kind, grid, framing, fps)?);
            }
        }
        let stacks = stacks.iter().map(|target| Stack::start(target.clone(), grid, framing)).collect::<Result<_>>()?;
        Ok(Self { watch, every, recorders, stacks, latest: None })
    }

    pub fn is_empty(&self) -> bool {
        self.recorders.is_empty() && self.stacks.is_empty()
    }

    /// The generation of the next frame on the way to `end`.
    pub fn next_after(&self, generation: &BigUint, end: &BigUint) -> BigUint {
        if self.is_empty() { end.clone() } else { self.every.next_after(generation).min(end.clone()) }
    }

    /// Adds the present generation, unless that has been done.
    pub fn record(&mut self, simulation: &mut Simulation) {
        if self.latest.as_ref().is_none_or(|latest| latest < simulation.generation()) {
            self.latest = Some(simulation.generation().clone());
            self.recorders
                .retain_mut(|recorder| recorder.record(simulation).map_err(|error| self.watch.fail(error)).is_ok());
            self.stacks.retain_mut(|stack| stack.record(simulation).map_err(|error| self.watch.fail(error)).is_ok());
        }
    }

    /// Films from the present generation to `end`, or until the run is stopped.
    pub fn record_to(&mut self, simulation: &mut Simulation, end: &BigUint) -> Result<()> {
        self.record(simulation);
        while !self.is_empty() && simulation.generation() < end && self.watch.go_on(simulation.generation()) {
            let now = simulation.generation().clone();
            simulation.advance_while(&(self.next_after(&now, end) - &now), |done| self.watch.go_on(&(&now + done)))?;
            self.record(simulation);
        }
        Ok(())
    }

    pub fn finish(self) {
        self.stacks.into_iter().filter_map(|stack| stack.finish().err()).for_each(|error| self.watch.fail(error));
        for FilmRecorder { target, film, .. } in self.recorders {
            target.write(|out| film.finish(out)).unwrap_or_else(|error| self.watch.fail(error));
        }
    }
}

struct FilmRecorder {
    target: Target,
    film: Box<dyn Film>,
    framing: Framing,
    board: Rect,
    camera: Camera,
    /// On an endless board with no region, the camera draws back to show all that the cells have covered.
    draws_back: bool,
    covered: Option<Rect>,
}

impl FilmRecorder {
    fn start(target: Target, kind: FilmKind, grid: Grid, framing: Framing, fps: u8) -> Result<Self> {
        let board = framing.region.unwrap_or(grid.bounds());
        let draws_back = grid.is_endless() && framing.region.is_none();
        let size = framing
            .size
            .unwrap_or_else(|| if draws_back { ImageSize::FOR_A_FILM_OF_THE_PLANE } else { ImageSize::suiting(board) });
        check_room(format_args!("a {size} frame of a film"), kind.frame_bytes(size))
            .map_err(|error| error.with(Remedy::Change(Setting::ImageSize)))?;
        let film = kind.start(size, fps, target.path.as_deref()).map_err(|cause| target.error(cause))?;
        let camera = Camera::fitting(board, size.screen());
        Ok(Self { target, film, framing, board, camera, draws_back, covered: None })
    }

    fn record(&mut self, simulation: &mut Simulation) -> Result<()> {
        if self.draws_back {
            let cells = simulation.board().extent()?.map(|extent| simulation.facts().grid.across(extent.clamped()));
            self.keep_in_view(cells.or(self.covered).unwrap_or(Rect::new(0, 0, 1, 1)));
        }
        let facts = simulation.facts().clone();
        let shot = simulation.shot(self.camera, self.board, Colouring::new(self.framing.palette, &facts.rule))?;
        let shot = shot.labelled(self.framing.labels, &facts.rule, &facts.generation);
        self.film.add(shot).map_err(|cause| self.target.error(cause))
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
