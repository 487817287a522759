//! The part of the window that a view draws on, with what the user has done there in this pass.

use eframe::egui::{self, Color32, Pos2};
use teem_collatz::Viewport;
use teem_collatz::colours::{Shade, bytes};

/// Positions are in pixels from its corner.
pub struct Canvas {
    pub rect: egui::Rect,
    pub screen: [f64; 2],
    pub painter: egui::Painter,
    pub pointer: Option<[f64; 2]>,
    pub click: Option<[f64; 2]>,
    pub motion: Option<Motion>,
    /// Whether the view has moved in the last moment. Any dear drawing then waits, so that the window keeps its rate.
    pub is_moving: bool,
}

#[derive(Clone, Copy)]
pub struct Motion {
    /// From the middle of the canvas to the pixel that has been moved there.
    pub shift: [f64; 2],
    pub zoom: f64,
}

impl Canvas {
    pub fn context(&self) -> &egui::Context {
        self.painter.ctx()
    }

    pub fn size(&self) -> [u32; 2] {
        self.screen.map(|side| side as u32)
    }

    pub fn pixels_a_point(&self) -> f64 {
        self.painter.pixels_per_point().into()
    }

    /// Where a pixel is in the window.
    pub fn position(&self, pixel: [f64; 2]) -> Pos2 {
        let [x, y] = pixel.map(|pixels| (pixels / self.pixels_a_point()) as f32);
        self.rect.min + egui::vec2(x, y)
    }

    pub fn fill(&self, shade: Shade) {
        self.painter.rect_filled(self.rect, 0.0, colour(shade));
    }

    /// Where the user has taken `viewport`, if anywhere.
    pub fn moved(&self, viewport: Viewport) -> Option<Viewport> {
        let Motion { shift, zoom } = self.motion?;
        let center = viewport.point_at([0, 1].map(|axis| self.screen[axis] / 2.0 + shift[axis]), self.screen);
        let center = center.map(|part| Viewport::COORDINATE.nearest(part));
        Some(Viewport { center, width: Viewport::WIDTH.nearest(viewport.width / zoom) })
    }
}

pub fn colour(shade: Shade) -> Color32 {
    let [red, green, blue] = bytes(shade);
    Color32::from_rgb(red, green, blue)
}
