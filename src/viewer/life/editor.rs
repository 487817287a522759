//! What the mouse, trackpad and fingers do on the board: drawing, selecting, stamping and moving about.

use super::board::Board;
use super::intent::Intent;
use super::session::{Change, Command};
use super::stamp::Stamp;
use crate::viewer::common::navigator::Navigator;
use crate::viewer::common::pointer::Pointer;
use eframe::egui::{Event, PointerButton};
use teem_core::board::Rect;
use teem_pictures::Camera;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Draw,
    Select,
    Move,
}

/// What a button that is held down is doing.
#[derive(Clone, Copy, PartialEq)]
pub enum Gesture {
    Panning { last_pixel: [f64; 2] },
    Drawing { last_cell: [i64; 2] },
    Selecting { first_cell: [i64; 2], has_left_it: bool },
}

#[derive(Default)]
pub struct Editor {
    pub tool: Tool,
    pub gesture: Option<Gesture>,
    pub selection: Option<Rect>,
    pub stamp: Option<Stamp>,
    /// The pixel of the canvas under the pointer.
    pub hovered_pixel: Option<[f64; 2]>,
}

/// A cell smaller than a pixel cannot be pointed at.
pub fn can_point_at_cells(camera: &Camera) -> bool {
    camera.scale >= 1.0
}

impl Editor {
    /// Does what the pointer has done in this pass.
    pub fn follow(&mut self, pointer: &Pointer, navigator: &mut Navigator, board: &Board) -> Vec<Intent> {
        let mut intents = Vec::new();
        if let Some(fingers) = pointer.fingers() {
            // The first finger of a pinch lands alone, and has already drawn.
            if let Some(Gesture::Drawing { .. }) = self.gesture.take() {
                board.send(Command::Undo);
                board.send(Command::Run(board.status.running));
            }
            navigator.pan(pointer.in_pixels(fingers.translation_delta));
            navigator.zoom(pointer.pixel_at(fingers.center_pos), fingers.zoom_delta.into());
            return intents;
        }
        for event in pointer.events() {
            match event {
                Event::PointerButton { pos, button, pressed: true, .. } if pointer.is_over_canvas(pos) => {
                    // An edit would move the pattern's middle, and so the board under the pointer.
                    navigator.follows = false;
                    let pixel = pointer.pixel_at(pos);
                    if button == PointerButton::Primary && self.stamp.is_some() {
                        intents.extend(self.put_down_stamp(navigator.camera.cell_at(pixel), board));
                    } else {
                        self.press(pixel, button, &navigator.camera, board);
                    }
                }
                Event::PointerButton { pressed: false, .. } => self.gesture = None,
                Event::PointerMoved(position) => self.drag(pointer.pixel_at(position), navigator, board),
                _ => {}
            }
        }
        self.hovered_pixel = pointer.hovered_pixel();
        if let Some(pixel) = self.hovered_pixel
            && let Some(wheel) = pointer.wheel()
        {
            navigator.pan(wheel.pan);
            navigator.zoom(pixel, wheel.zoom);
        }
        intents
    }

    /// Whether a drag with the left button would move the board.
    pub fn would_pan(&self, camera: &Camera) -> bool {
        let tool_pans = match self.tool {
            Tool::Draw => !can_point_at_cells(camera),
            Tool::Select => false,
            Tool::Move => true,
        };
        tool_pans && self.stamp.is_none()
    }

    fn press(&mut self, pixel: [f64; 2], button: PointerButton, camera: &Camera, board: &Board) {
        let cell = camera.cell_at(pixel);
        let can_draw = can_point_at_cells(camera) && board.grid().bounds().contains(cell[0], cell[1]);
        let gesture = match (button, self.tool) {
            (PointerButton::Primary, Tool::Select) => {
                self.selection = None;
                Gesture::Selecting { first_cell: cell, has_left_it: false }
            }
            (PointerButton::Primary, Tool::Draw) if can_draw => {
                board.send(Command::StartStroke(cell, board.ink()));
                Gesture::Drawing { last_cell: cell }
            }
            _ => Gesture::Panning { last_pixel: pixel },
        };
        self.gesture = Some(gesture);
    }

    fn drag(&mut self, pixel: [f64; 2], navigator: &mut Navigator, board: &Board) {
        let cell = navigator.camera.cell_at(pixel);
        match &mut self.gesture {
            Some(Gesture::Panning { last_pixel }) => {
                navigator.pan([pixel[0] - last_pixel[0], pixel[1] - last_pixel[1]]);
                *last_pixel = pixel;
            }
            Some(Gesture::Drawing { last_cell }) if *last_cell != cell && can_point_at_cells(&navigator.camera) => {
                board.send(Command::ExtendStroke(cell));
                *last_cell = cell;
            }
            Some(Gesture::Selecting { first_cell, has_left_it }) if *has_left_it || *first_cell != cell => {
                let spanned = Rect::new(first_cell[0], first_cell[1], 1, 1).union(Rect::new(cell[0], cell[1], 1, 1));
                self.selection = spanned.intersection(board.grid().bounds());
                *has_left_it = true;
            }
            _ => {}
        }
    }

    fn put_down_stamp(&mut self, cell: [i64; 2], board: &Board) -> Option<Intent> {
        self.gesture = None;
        let stamp = self.stamp.clone()?;
        let bounds = board.grid().bounds();
        let landing = stamp.landing(cell, bounds);
        if !bounds.encloses(landing) {
            // It has been turned, or the board has shrunk.
            return Some(Intent::FindRoomFor(stamp));
        }
        let offset = stamp.offset_to(landing);
        board.send(Command::Edit(Change::Paint { cells: stamp.cells, offset, alive: true }));
        self.stamp = None;
        None
    }
}
