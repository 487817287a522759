//! Panning, zooming and clicking on a view.
//!
//! The navigator that Life uses steers here too, so that both feel the same. Its camera counts in cells, which cannot
//! reach a fractal's depths, so each pass starts it afresh at one cell to a pixel, and reads off how far it went.

use super::canvas::{Canvas, Motion};
use crate::viewer::common::navigator::Navigator;
use crate::viewer::common::pointer::Pointer;
use crate::viewer::common::widgets;
use eframe::egui::emath::GuiRounding;
use eframe::egui::{self, CursorIcon, Event, PointerButton, Pos2};
use std::ops::RangeInclusive;
use std::time::Duration;
use teem_core::board::Rect;
use teem_core::platform::Instant;
use teem_pictures::Camera;

/// The cells on which the camera is centred at the start of a pass.
const ORIGIN: Rect = Rect { left: -1, top: -1, right: 1, bottom: 1 };

/// A press that moves further is a drag. In points.
const LONGEST_CLICK: f32 = 4.0;

/// A view that has not moved for this long is at rest.
const REST: Duration = Duration::from_millis(150);

pub struct Steering {
    pub navigator: Navigator,
    press: Option<Press>,
    last_moved: Option<Instant>,
}

/// A button that is held down.
struct Press {
    /// Where it went down or, in a drag, where the pointer last was.
    position: Pos2,
    is_drag: bool,
}

impl Default for Steering {
    fn default() -> Self {
        let mut navigator = Navigator::new(Rect::PLANE, ORIGIN);
        // Until it has moved, a navigator keeps fitting what it was given.
        navigator.pan([0.0; 2]);
        Self { navigator, press: None, last_moved: None }
    }
}

impl Steering {
    /// Takes the rest of `ui`. `zooms` are the factors that the view has room for.
    pub fn canvas(
        &mut self,
        ui: &mut egui::Ui,
        name: &str,
        pointer_is_free: bool,
        zooms: &RangeInclusive<f64>,
    ) -> Canvas {
        let rect = widgets::canvas(ui, name).round_to_pixels(ui.pixels_per_point());
        let pointer = Pointer::new(ui, rect, pointer_is_free);
        let screen = pointer.in_pixels(rect.size()).map(|side| side.round().max(1.0));
        let mut canvas = Canvas {
            rect,
            screen,
            painter: ui.painter_at(rect),
            pointer: None,
            click: None,
            motion: None,
            is_moving: false,
        };

        self.navigator.update(Rect::PLANE, screen, ui.pixels_per_point().into());
        self.navigator.camera = Camera::fitting(ORIGIN, screen);
        self.navigator.camera.scale = 1.0;
        let unmoved = self.navigator.camera;
        self.follow(&pointer, &mut canvas, zooms);
        self.navigator.glide(ui.ctx());

        let camera = self.navigator.camera;
        if camera != unmoved {
            let origin = camera.pixel_of([0, 0]);
            let shift = [0, 1].map(|axis| (screen[axis] / 2.0 - origin[axis]) / camera.scale);
            canvas.motion = Some(Motion { shift, zoom: limited(camera.scale, zooms) });
            self.last_moved = Some(Instant::now());
        }
        if let Some(until_rest) = self.last_moved.and_then(|moved| REST.checked_sub(moved.elapsed())) {
            canvas.is_moving = true;
            ui.ctx().request_repaint_after(until_rest);
        }
        canvas
    }

    /// Moves the camera as the pointer asks, and tells `canvas` where that is and what it has clicked.
    fn follow(&mut self, pointer: &Pointer, canvas: &mut Canvas, zooms: &RangeInclusive<f64>) {
        if let Some(fingers) = pointer.fingers() {
            self.press = None;
            self.navigator.pan(pointer.in_pixels(fingers.translation_delta));
            self.navigator.zoom(pointer.pixel_at(fingers.center_pos), limited(fingers.zoom_delta.into(), zooms));
            return;
        }
        canvas.click = self.follow_buttons(pointer);
        canvas.pointer = pointer.hovered_pixel();
        let Some(pixel) = canvas.pointer else { return };
        let is_dragging = self.press.as_ref().is_some_and(|press| press.is_drag);
        canvas.context().set_cursor_icon(if is_dragging { CursorIcon::Grabbing } else { CursorIcon::Crosshair });
        if let Some(wheel) = pointer.wheel() {
            self.navigator.pan(wheel.pan);
            self.navigator.zoom(pixel, limited(wheel.zoom, zooms));
        }
    }

    /// Pans with a drag, and returns the pixel of a click.
    fn follow_buttons(&mut self, pointer: &Pointer) -> Option<[f64; 2]> {
        let mut click = None;
        for event in pointer.events() {
            match (event, &mut self.press) {
                (Event::PointerButton { pos, pressed: true, .. }, _) if pointer.is_over_canvas(pos) => {
                    self.press = Some(Press { position: pos, is_drag: false });
                }
                (Event::PointerMoved(position), Some(press)) => {
                    press.is_drag |= position.distance(press.position) > LONGEST_CLICK;
                    if press.is_drag {
                        self.navigator.pan(pointer.in_pixels(position - press.position));
                        press.position = position;
                    }
                }
                (Event::PointerButton { pos, button, pressed: false, .. }, Some(press)) => {
                    if button == PointerButton::Primary && !press.is_drag {
                        click = Some(pointer.pixel_at(pos));
                    }
                    self.press = None;
                }
                _ => {}
            }
        }
        click
    }
}

/// Unlike `clamp`, it does not panic if rounding has put the ends of the range out of order.
fn limited(zoom: f64, zooms: &RangeInclusive<f64>) -> f64 {
    zoom.min(*zooms.end()).max(*zooms.start())
}
