//! The camera under the user's control: its limits, and its gliding.

use crate::simulation::Viewpoint;
use eframe::egui::{self, Event, Key};
use teem_core::board::Rect;
use teem_pictures::Camera;

/// The factor by which a key zooms in or out.
pub const ZOOM_STEP: f64 = 2.0;

/// The largest cell, in points.
const LARGEST_CELL: f64 = 120.0;

/// A cell's size for drawing, in points.
const DRAWING_CELL: f64 = 18.0;

/// The share of the screen that something fitted takes.
const FITTED_SHARE: f64 = 0.97;

/// Fitted cells that are larger than this are a whole number of pixels wide, so that all look the same size.
const LARGEST_UNEVEN_CELL: f64 = 4.0;

/// A soup whose cells would be smaller than the first is opened with cells of the second size, in points.
const SMALLEST_LEGIBLE_CELL: f64 = 2.0;
const CLOSE_UP_CELL: f64 = 3.0;

#[derive(Clone)]
pub struct Navigator {
    pub camera: Camera,
    pub pixels_a_point: f64,
    /// Whether the camera keeps the pattern fitted, until the user pans, zooms or edits.
    pub follows: bool,
    board: Rect,
    /// What stays fitted as the window changes, until the user moves.
    fitted: Option<Rect>,
    /// Whether it shows only the middle of that, if the whole would be too small to make out.
    prefers_close_up: bool,
    glide: Glide,
}

/// The movement that keys have asked for, and that is yet to be made.
#[derive(Clone, Copy, Default, PartialEq)]
struct Glide {
    pixels: [f64; 2],
    log_zoom: f64,
}

impl Glide {
    fn times(self, share: f64) -> Self {
        Self { pixels: self.pixels.map(|pixels| pixels * share), log_zoom: self.log_zoom * share }
    }

    fn is_too_small_to_see(self) -> bool {
        const LEAST_LOG_ZOOM: f64 = 0.002;
        self.pixels[0].hypot(self.pixels[1]) < 1.0 && self.log_zoom.abs() < LEAST_LOG_ZOOM
    }
}

impl Navigator {
    pub fn new(board: Rect, shown: Rect) -> Self {
        let camera = Camera::fitting(shown, [1.0; 2]);
        Self {
            camera,
            pixels_a_point: 1.0,
            follows: false,
            board,
            fitted: Some(shown),
            prefers_close_up: false,
            glide: Glide::default(),
        }
    }

    /// Takes in the present board and screen.
    pub fn update(&mut self, board: Rect, screen: [f64; 2], pixels_a_point: f64) {
        if self.fitted == Some(self.board) && board != Rect::PLANE {
            self.fitted = Some(board);
        }
        self.board = board;
        self.camera.screen = screen.map(|side| side.max(1.0));
        self.pixels_a_point = pixels_a_point;
        if let Some(rect) = self.fitted {
            self.camera = self.camera.fitted_to(rect);
            self.camera.scale = match self.is_close_up() {
                true => (CLOSE_UP_CELL * pixels_a_point).round(),
                false => evened((self.camera.scale * FITTED_SHARE).min(LARGEST_CELL * pixels_a_point)),
            };
        }
        self.camera.stay_over(board);
    }

    /// Whether it shows a part of a soup that the user has not moved about in yet.
    pub fn is_close_up(&self) -> bool {
        let is_illegible = |rect| self.camera.fitted_to(rect).scale < SMALLEST_LEGIBLE_CELL * self.pixels_a_point;
        self.prefers_close_up && self.fitted.is_some_and(is_illegible)
    }

    /// Keeps `cells` in the middle and in view, and returns them, if it follows the pattern.
    pub fn follow(&mut self, cells: Option<Rect>) -> Option<Rect> {
        if !self.follows {
            return None;
        }
        // The scale changes in steps, or the picture would breathe with the pattern.
        const SMALLEST_SHARE: f64 = 0.3;
        const SHARE_AFTER_A_STEP: f64 = 0.65;
        let filling = self.camera.fitted_to(cells?).scale * FITTED_SHARE;
        if !(SMALLEST_SHARE * filling..=filling).contains(&self.camera.scale) {
            self.camera.scale = evened((SHARE_AFTER_A_STEP * filling).min(DRAWING_CELL * self.pixels_a_point));
        }
        self.camera.centre_on(cells?);
        self.fitted = None;
        cells
    }

    pub fn fit(&mut self, rect: Rect) {
        self.fitted = Some(rect);
        self.prefers_close_up = false;
        self.glide = Glide::default();
    }

    pub fn show_soup(&mut self, soup: Rect) {
        self.fit(soup);
        self.prefers_close_up = true;
    }

    /// Puts a cell in the middle.
    pub fn look_at(&mut self, [x, y]: [i64; 2]) {
        self.fitted = None;
        self.follows = false;
        self.camera.centre_on(Rect::new(x, y, 1, 1));
    }

    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint { cell: self.camera.cell_at(self.middle()), points_a_cell: self.camera.scale / self.pixels_a_point }
    }

    pub fn take_viewpoint(&mut self, Viewpoint { cell, points_a_cell }: Viewpoint, pixels_a_point: f64) {
        self.pixels_a_point = pixels_a_point;
        self.zoom(self.middle(), points_a_cell * pixels_a_point / self.camera.scale);
        self.look_at(cell);
    }

    /// Shows a pattern with space round it, as far as its `board` goes.
    pub fn frame_pattern(&mut self, cells: Rect, board: Rect) {
        const SIDE_OVER_MARGIN: i64 = 8;
        const LEAST_MARGIN: i64 = 16;
        let side = cells.width().max(cells.height());
        self.fit(cells.grown((side / SIDE_OVER_MARGIN).max(LEAST_MARGIN)).intersection(board).unwrap_or(board));
    }

    /// Zooms in, if need be, until `side` cells are easy to see or fill half the screen.
    pub fn come_close(&mut self, side: i64) {
        let easy_to_see = (DRAWING_CELL * self.pixels_a_point).round();
        let filling_half = self.camera.screen[1] / 2.0 / side as f64;
        let scale = easy_to_see.min(filling_half);
        if self.camera.scale < scale / 2.0 {
            self.zoom(self.middle(), scale / self.camera.scale);
        }
    }

    pub fn middle(&self) -> [f64; 2] {
        self.camera.screen.map(|side| side / 2.0)
    }

    pub fn pan(&mut self, pixels: [f64; 2]) {
        self.fitted = None;
        self.follows = false;
        self.camera.pan(pixels);
        self.camera.stay_over(self.board);
    }

    pub fn zoom(&mut self, about: [f64; 2], factor: f64) {
        // Even a tiny board leaves this factor between the nearest view and the furthest.
        const LEAST_RANGE: f64 = 4.0;
        let largest = LARGEST_CELL * self.pixels_a_point;
        let board_fills_half = self.camera.fitted_to(self.board).scale / 2.0;
        let smallest = board_fills_half.min(largest / LEAST_RANGE).min(1.0);
        self.fitted = None;
        self.follows = false;
        self.camera.zoom_about(about, (self.camera.scale * factor).clamp(smallest, largest));
        self.camera.stay_over(self.board);
    }

    /// Gives each cell one pixel.
    pub fn show_actual_size(&mut self) {
        self.glide = Glide::default();
        self.zoom(self.middle(), self.camera.scale.recip());
        self.camera.scale = 1.0;
    }

    pub fn glide_zoom(&mut self, factor: f64) {
        self.glide.log_zoom += factor.ln();
    }

    /// A widget that has the focus keeps the arrows to itself.
    pub fn steer_by_arrows(&mut self, context: &egui::Context) {
        if context.memory(|memory| memory.focused().is_some()) {
            return;
        }
        let across = points_by_key(context, Key::ArrowLeft) - points_by_key(context, Key::ArrowRight);
        let down = points_by_key(context, Key::ArrowUp) - points_by_key(context, Key::ArrowDown);
        self.glide.pixels[0] += across * self.pixels_a_point;
        self.glide.pixels[1] += down * self.pixels_a_point;
    }

    /// Makes this pass's share of the glide, and asks for another pass if there was any.
    pub fn glide(&mut self, context: &egui::Context) {
        // In this time, what is left of a glide shrinks by a factor of e.
        const DECAY_SECONDS: f64 = 0.06;
        if self.glide == Glide::default() {
            return;
        }
        let share_left =
            if self.glide.is_too_small_to_see() { 0.0 } else { (-pass_seconds(context) / DECAY_SECONDS).exp() };
        let now = self.glide.times(1.0 - share_left);
        self.glide = self.glide.times(share_left);
        self.pan(now.pixels);
        self.zoom(self.middle(), now.log_zoom.exp());
        context.request_repaint();
    }
}

fn evened(scale: f64) -> f64 {
    if scale > LARGEST_UNEVEN_CELL { scale.floor() } else { scale }
}

/// How far an arrow key moves the view in this pass, by being tapped and by being held.
fn points_by_key(context: &egui::Context, arrow: Key) -> f64 {
    const POINTS_A_TAP: f64 = 50.0;
    const POINTS_A_SECOND: f64 = 600.0;
    let is_tap = |event: &Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if *key == arrow);
    let taps = context.input(|input| input.events.iter().filter(|event| is_tap(event)).count());
    let seconds_held = if context.input(|input| input.key_down(arrow)) { pass_seconds(context) } else { 0.0 };
    POINTS_A_TAP * taps as f64 + POINTS_A_SECOND * seconds_held
}

/// The time since the last pass. It is capped, so that a stall does not make the view jump.
fn pass_seconds(context: &egui::Context) -> f64 {
    const LONGEST: f32 = 0.1;
    context.input(|input| input.stable_dt.min(LONGEST)).into()
}
