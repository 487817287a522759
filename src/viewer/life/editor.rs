//! What the mouse, trackpad, fingers and arrow keys do on the board: drawing, selecting, stamping and moving about.

use super::board::Board;
use super::intent::Intent;
use super::session::{Command, Operation, PasteMode, Turn};
use super::stamp::{Stamp, within};
use crate::viewer::common::navigator::Navigator;
use crate::viewer::common::pointer::Pointer;
use eframe::egui::{self, Event, Key, PointerButton};
use teem_core::board::Rect;
use teem_core::error::{Error, Result};
use teem_pictures::Camera;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Draw,
    Select,
    Pan,
}

/// What a button that is held down is doing.
#[derive(Clone, Copy, PartialEq)]
pub enum Gesture {
    Panning {
        last_pixel: [f64; 2],
    },
    Drawing {
        last_cell: [i64; 2],
    },
    /// A finger that has not moved yet. It draws if it is lifted, and pans if it is dragged.
    Touching {
        first_pixel: [f64; 2],
    },
    Selecting {
        first_cell: [i64; 2],
        has_left_it: bool,
    },
    /// The `grip` is how far the pointer's cell lies from the selection's corner.
    Dragging {
        grip: [i64; 2],
        has_moved: bool,
    },
}

#[derive(Default)]
pub struct Editor {
    pub tool: Tool,
    pub gesture: Option<Gesture>,
    pub selection: Option<Rect>,
    pub stamp: Option<Stamp>,
    pub paste_mode: PasteMode,
    /// The cell that the arrow keys have got to. A stamp is then there, and not at the pointer.
    pub cursor: Option<[i64; 2]>,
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
            self.gesture = None;
            navigator.pan(pointer.in_pixels(fingers.translation_delta));
            navigator.zoom(pointer.pixel_at(fingers.center_pos), fingers.zoom_delta.into());
            return intents;
        }
        for event in pointer.events() {
            match event {
                Event::PointerButton { pos, button, pressed: true, .. } if pointer.is_over_canvas(pos) => {
                    // An edit would move the pattern's middle, and so the board under the pointer.
                    navigator.follows = false;
                    self.cursor = None;
                    let pixel = pointer.pixel_at(pos);
                    if button == PointerButton::Primary && self.stamp.is_some() {
                        intents.push(Intent::PutDown(navigator.camera.cell_at(pixel)));
                    } else if self.tool == Tool::Draw && pointer.is_a_finger() {
                        self.gesture = Some(Gesture::Touching { first_pixel: pixel });
                    } else {
                        self.press(pixel, button, &navigator.camera, board);
                    }
                }
                Event::PointerButton { pressed: false, .. } => {
                    if let Some(Gesture::Touching { first_pixel }) = self.gesture {
                        self.press(first_pixel, PointerButton::Primary, &navigator.camera, board);
                    }
                    self.gesture = None;
                }
                Event::PointerMoved(position) => self.drag(pointer.pixel_at(position), navigator, board),
                _ => {}
            }
        }
        if self.stamp.is_some() && self.hovered_pixel != pointer.hovered_pixel() {
            self.cursor = None;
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
            Tool::Pan => true,
        };
        tool_pans && self.stamp.is_none()
    }

    fn press(&mut self, pixel: [f64; 2], button: PointerButton, camera: &Camera, board: &Board) {
        let cell = camera.cell_at(pixel);
        let can_draw = can_point_at_cells(camera) && board.grid().bounds().contains(cell[0], cell[1]);
        let gesture = match (button, self.tool) {
            (PointerButton::Primary, Tool::Select) if let Some(rect) = self.selection_at(cell) => {
                Gesture::Dragging { grip: [cell[0] - rect.left, cell[1] - rect.top], has_moved: false }
            }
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
        // In points. No finger holds quite still.
        const LONGEST_TAP: f64 = 8.0;
        if let Some(Gesture::Touching { first_pixel: first }) = self.gesture
            && (pixel[0] - first[0]).hypot(pixel[1] - first[1]) > LONGEST_TAP * navigator.pixels_a_point
        {
            self.gesture = Some(Gesture::Panning { last_pixel: first });
        }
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
            &mut Some(Gesture::Dragging { grip, has_moved }) if let Some(from) = self.selection => {
                let to = Rect::new(cell[0] - grip[0], cell[1] - grip[1], from.width(), from.height());
                let moves = self.move_selection(to, None, has_moved, board);
                self.gesture = Some(Gesture::Dragging { grip, has_moved: has_moved || moves });
            }
            _ => {}
        }
    }

    /// The selection, if it covers the cell.
    pub fn selection_at(&self, [x, y]: [i64; 2]) -> Option<Rect> {
        self.selection.filter(|rect| rect.contains(x, y))
    }

    /// Takes the selection as near to `to` as the board allows, and says whether that changes anything.
    fn move_selection(&mut self, to: Rect, turn: Option<Turn>, goes_on: bool, board: &Board) -> bool {
        let to = within(to, board.grid().bounds());
        let Some(from) = self.selection.filter(|from| *from != to || turn.is_some()) else { return false };
        self.selection = Some(to);
        board.send(Command::Operate(from, Operation::Move { to, turn, goes_on }));
        true
    }

    /// Turns or flips the stamp, or else the selection.
    pub fn turn(&mut self, turn: Turn, board: &Board) -> Result<()> {
        if let Some(stamp) = &mut self.stamp {
            return stamp.turn(turn);
        }
        let selection =
            self.selection.ok_or_else(|| Error::invalid("there is no paste or selection to turn or flip"))?;
        let to = within(turn.in_place(selection), board.grid().bounds());
        if !board.grid().bounds().encloses(to) {
            return Err(Error::invalid("the selection would not fit on the board once it is turned"));
        }
        self.move_selection(to, Some(turn), false, board);
        Ok(())
    }

    /// The cell that a stamp is centred on, and where a cursor begins.
    pub fn anchor(&self, navigator: &Navigator) -> [i64; 2] {
        self.cursor.unwrap_or_else(|| navigator.camera.cell_at(self.hovered_pixel.unwrap_or(navigator.middle())))
    }

    /// Puts the cursor as near to a cell as the board allows, and keeps it in view.
    pub fn put_cursor(&mut self, [x, y]: [i64; 2], navigator: &mut Navigator, board: &Board) {
        let cell = within(Rect::new(x, y, 1, 1), board.grid().bounds());
        self.cursor = Some([cell.left, cell.top]);
        if !navigator.camera.cells_in_view(-navigator.camera.scale).encloses(cell) {
            navigator.look_at([cell.left, cell.top]);
        }
    }

    /// The arrow keys nudge the stamp, the cursor or the selection. With none of those they pan.
    pub fn follow_arrows(&mut self, context: &egui::Context, navigator: &mut Navigator, board: &Board) {
        let has_cursor = self.stamp.is_some() || self.cursor.is_some();
        if !has_cursor && self.selection.is_none() {
            return navigator.steer_by_arrows(context);
        }
        // A widget that has the focus keeps the arrows to itself.
        if context.memory(|memory| memory.focused().is_some()) {
            return;
        }
        let nudges: Vec<_> = context.input(|input| input.events.iter().filter_map(nudge_of).collect());
        for (dx, dy) in nudges {
            if has_cursor {
                let [x, y] = self.anchor(navigator);
                self.put_cursor([x + dx, y + dy], navigator, board);
            } else if let Some(selection) = self.selection {
                self.move_selection(selection.moved(dx, dy), None, false, board);
            }
        }
    }

    /// Drops the stamp, or else the cursor, or else the selection. It says whether there was one.
    pub fn drop_something(&mut self) -> bool {
        let had_cursor = self.cursor.take().is_some();
        self.stamp.take().is_some() || had_cursor || self.selection.take().is_some()
    }
}

fn nudge_of(event: &Event) -> Option<(i64, i64)> {
    const WITH_SHIFT: i64 = 10;
    let Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
    let cells = if modifiers.shift { WITH_SHIFT } else { 1 };
    match key {
        Key::ArrowLeft => Some((-cells, 0)),
        Key::ArrowRight => Some((cells, 0)),
        Key::ArrowUp => Some((0, -cells)),
        Key::ArrowDown => Some((0, cells)),
        _ => None,
    }
}
