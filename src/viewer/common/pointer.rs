//! What the mouse, trackpad and fingers have done over a canvas in one pass.

use eframe::egui::{self, Event, MultiTouchInfo, Pos2, Vec2};

/// The logarithm of the zoom that scrolling by one point gives.
const ZOOM_A_POINT: f64 = 0.005;

pub struct Pointer {
    context: egui::Context,
    layer: egui::LayerId,
    canvas: egui::Rect,
    is_free: bool,
}

/// A turn of the wheel, or a pinch on a trackpad.
pub struct Wheel {
    /// In pixels.
    pub pan: [f64; 2],
    pub zoom: f64,
}

impl Pointer {
    /// Unless it `is_free` of menus and dialogs, the pointer is never over the canvas.
    pub fn new(ui: &egui::Ui, canvas: egui::Rect, is_free: bool) -> Self {
        Self { context: ui.ctx().clone(), layer: ui.layer_id(), canvas, is_free }
    }

    /// Whether a position in the window is on the canvas, with no banner in between.
    pub fn is_over_canvas(&self, position: Pos2) -> bool {
        let is_uncovered = self.context.layer_id_at(position).is_none_or(|top| top == self.layer);
        self.is_free && self.canvas.contains(position) && is_uncovered
    }

    /// A distance in points, as pixels.
    pub fn in_pixels(&self, points: Vec2) -> [f64; 2] {
        let pixels_a_point = f64::from(self.context.pixels_per_point());
        [points.x, points.y].map(|side| f64::from(side) * pixels_a_point)
    }

    /// The pixel of the canvas at a position in the window.
    pub fn pixel_at(&self, position: Pos2) -> [f64; 2] {
        self.in_pixels(position - self.canvas.min)
    }

    /// Every event counts, in order: a quick click or a fast curve can fit inside one pass.
    pub fn events(&self) -> Vec<Event> {
        self.context.input(|input| input.events.clone())
    }

    /// The pixel of the canvas under the pointer.
    pub fn hovered_pixel(&self) -> Option<[f64; 2]> {
        let position = self.context.input(|input| input.pointer.hover_pos())?;
        self.is_over_canvas(position).then(|| self.pixel_at(position))
    }

    /// Whether the button that is down is a finger, even one that has been lifted within this pass.
    pub fn is_a_finger(&self) -> bool {
        let is_a_touch = |event: &Event| matches!(event, Event::Touch { .. });
        self.context.input(|input| input.any_touches() || input.events.iter().any(is_a_touch))
    }

    /// A gesture of several fingers that began on the canvas.
    pub fn fingers(&self) -> Option<MultiTouchInfo> {
        let fingers = self.context.input(|input| input.multi_touch());
        fingers.filter(|fingers| self.is_over_canvas(fingers.start_pos))
    }

    /// Scrolling sideways pans, and scrolling up and down zooms.
    pub fn wheel(&self) -> Option<Wheel> {
        let scroll = self.context.input(|input| input.smooth_scroll_delta);
        let pinch = self.context.input(|input| input.zoom_delta());
        if scroll == Vec2::ZERO && pinch == 1.0 {
            return None;
        }
        let pan = self.in_pixels(egui::vec2(scroll.x, 0.0));
        Some(Wheel { pan, zoom: f64::from(pinch) * (f64::from(scroll.y) * ZOOM_A_POINT).exp() })
    }
}
