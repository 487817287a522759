//! The camera under the user's control: its limits, and its gliding.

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

pub struct Navigator {
    pub camera: Camera,
    pub pixels_a_point: f64,
    /// Whether the camera keeps the pattern in the middle, until the user pans or edits.
    pub follows: bool,
    board: Rect,
    /// What stays fitted as the window changes, until the user moves.
    fitted: Option<Rect>,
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
        Self { camera, pixels_a_point: 1.0, follows: false, board, fitted: Some(shown), glide: Glide::default() }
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
            self.camera = Camera::fitting(rect, self.camera.screen);
            self.camera.scale *= FITTED_SHARE;
            if self.camera.scale > LARGEST_UNEVEN_CELL {
                self.camera.scale = self.camera.scale.min(LARGEST_CELL * pixels_a_point).floor();
            }
        }
        self.camera.stay_over(board);
    }

    /// Keeps `cells` in the middle and returns them, if it follows the pattern.
    pub fn follow(&mut self, cells: Option<Rect>) -> Option<Rect> {
        if !self.follows {
            return None;
        }
        self.camera.centre_on(cells?);
        self.fitted = None;
        cells
    }

    pub fn fit(&mut self, rect: Rect) {
        self.fitted = Some(rect);
        self.glide = Glide::default();
    }

    /// Shows a pattern with space round it.
    pub fn frame_pattern(&mut self, cells: Rect) {
        const SIDE_OVER_MARGIN: i64 = 8;
        const LEAST_MARGIN: i64 = 16;
        let side = cells.width().max(cells.height());
        self.fit(cells.grown((side / SIDE_OVER_MARGIN).max(LEAST_MARGIN)));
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
        if pixels != [0.0; 2] {
            self.follows = false;
        }
        self.camera.pan(pixels);
        self.camera.stay_over(self.board);
    }

    pub fn zoom(&mut self, about: [f64; 2], factor: f64) {
        // Even a tiny board leaves this factor between the nearest view and the furthest.
        const LEAST_RANGE: f64 = 4.0;
        let largest = LARGEST_CELL * self.pixels_a_point;
        let board_fills_half = Camera::fitting(self.board, self.camera.screen).scale / 2.0;
        let smallest = board_fills_half.min(largest / LEAST_RANGE);
        self.fitted = None;
        self.camera.zoom_about(about, (self.camera.scale * factor).clamp(smallest, largest));
        self.camera.stay_over(self.board);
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
