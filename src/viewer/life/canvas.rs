//! The board in the window, with the selection and the ghost of a paste over it.

use super::board::Board;
use super::editor::{Editor, Gesture, can_point_at_cells};
use super::intent::Intent;
use super::present::Drawing;
use super::session::{Command, NamedObject, Scene};
use super::settings::LifeSettings;
use super::stamp::Stamp;
use crate::simulation::Snapshot;
use crate::viewer::common::navigator::Navigator;
use crate::viewer::common::pointer::Pointer;
use crate::viewer::common::style::ACCENT;
use crate::viewer::common::widgets;
use eframe::egui::{self, CursorIcon, Painter, StrokeKind};
use teem_core::board::Rect;
use teem_pictures::Colouring;

/// Frames reach this many pixels beyond the screen, so that a pan has something to show at once.
const FRAME_MARGIN: f64 = 96.0;

/// The cell under the pointer is outlined once it is this many pixels wide.
const SMALLEST_OUTLINED_CELL: f64 = 6.0;

pub struct Canvas {
    pub rect: egui::Rect,
    pub navigator: Navigator,
    pub editor: Editor,
    pub shows_awake_tiles: bool,
    /// The cell whose object the session has been asked to name.
    pointed_cell: Option<[i64; 2]>,
    /// The session's last answer.
    pub named_object: Option<NamedObject>,
}

impl Canvas {
    pub fn new(start: &Snapshot) -> Self {
        let grid = start.facts.grid;
        let mut navigator = Navigator::new(grid.bounds(), grid.size.centred());
        if let Some(cells) = start.content.pattern_bounds() {
            navigator.frame_pattern(cells);
        }
        Self {
            rect: egui::Rect::ZERO,
            navigator,
            editor: Editor::default(),
            shows_awake_tiles: false,
            pointed_cell: None,
            named_object: None,
        }
    }

    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        board: &Board,
        settings: &LifeSettings,
        pointer_is_free: bool,
    ) -> Vec<Intent> {
        self.rect = widgets::canvas(ui, "Board");
        let bounds = board.grid().bounds();
        let pointer = Pointer::new(ui, self.rect, pointer_is_free);
        self.navigator.update(bounds, pointer.in_pixels(self.rect.size()), ui.pixels_per_point().into());
        let intents = self.editor.follow(&pointer, &mut self.navigator, board);
        self.navigator.glide(ui.ctx());

        let followed = self.navigator.follow(board.status.extent);
        let camera = self.navigator.camera;
        let LifeSettings { palette, grid_lines, .. } = *settings;
        board.link.look_at(camera.view(bounds, FRAME_MARGIN), followed, self.shows_awake_tiles);
        board.link.set_scene(Scene { camera, palette });
        self.ask_for_object_name(board);

        let painter = ui.painter_at(self.rect);
        if let Some(frame) = board.status.frame.clone() {
            let corner = pointer.in_pixels(self.rect.min.to_vec2());
            let colouring = Colouring::new(palette, board.rule());
            painter.add(Drawing { frame, camera, corner, board: bounds, colouring, grid_lines }.into_shape(self.rect));
        }
        if self.shows_awake_tiles {
            self.paint_awake_tiles(&painter, board);
        }
        if let Some(selection) = self.editor.selection {
            self.paint_selection(&painter, selection);
        }
        if let Some(stamp) = &self.editor.stamp {
            self.paint_ghost(&painter, stamp, bounds);
        }
        self.show_cursor(&painter, bounds);
        intents
    }

    /// The cell under the pointer, if that is within `bounds`.
    pub fn hovered_cell(&self, bounds: Rect) -> Option<[i64; 2]> {
        let [x, y] = self.navigator.camera.cell_at(self.editor.hovered_pixel?);
        bounds.contains(x, y).then_some([x, y])
    }

    fn ask_for_object_name(&mut self, board: &Board) {
        let is_pointing = self.editor.gesture.is_none() && can_point_at_cells(&self.navigator.camera);
        let cell = if is_pointing { self.hovered_cell(board.grid().bounds()) } else { None };
        if cell != self.pointed_cell {
            self.pointed_cell = cell;
            board.send(Command::Point(cell));
        }
    }

    /// A bounded board that is not in tiles is awake all over.
    fn paint_awake_tiles(&self, painter: &Painter, board: &Board) {
        const OPACITY: f32 = 0.22;
        let grid = board.grid();
        let whole = (!grid.is_endless()).then(|| grid.bounds());
        let parts = board.status.awake.as_ref().map_or(whole.as_slice(), |awake| &awake.parts[..]);
        for part in parts.iter().filter_map(|part| part.intersection(grid.bounds())) {
            painter.rect_filled(self.on_screen(part), 0.0, ACCENT.gamma_multiply(OPACITY));
        }
    }

    fn paint_selection(&self, painter: &Painter, selection: Rect) {
        const OPACITY: f32 = 0.18;
        const OUTLINE_WIDTH: f32 = 1.5;
        let fill = ACCENT.gamma_multiply(OPACITY);
        painter.rect(self.on_screen(selection), 0.0, fill, (OUTLINE_WIDTH, ACCENT), StrokeKind::Outside);
    }

    fn paint_ghost(&self, painter: &Painter, stamp: &Stamp, bounds: Rect) {
        const BOX_OPACITY: f32 = 0.1;
        const CELL_OPACITY: f32 = 0.7;
        // A larger paste shows as its box alone.
        const MOST_BYTES: usize = 64 << 10;
        const MOST_RUNS: usize = 20_000;
        let pixel = self.editor.hovered_pixel.unwrap_or(self.navigator.middle());
        let landing = stamp.landing(self.navigator.camera.cell_at(pixel), bounds);
        let fill = ACCENT.gamma_multiply(BOX_OPACITY);
        painter.rect(self.on_screen(landing), 0.0, fill, (1.0, ACCENT), StrokeKind::Outside);
        if stamp.cells.size_in_bytes() > MOST_BYTES {
            return;
        }
        let (dx, dy) = stamp.offset_to(landing);
        for run in stamp.cells.runs().take(MOST_RUNS) {
            let cells = Rect::new(run.x + dx, run.y + dy, run.length, 1);
            painter.rect_filled(self.on_screen(cells), 0.0, ACCENT.gamma_multiply(CELL_OPACITY));
        }
    }

    fn show_cursor(&self, painter: &Painter, bounds: Rect) {
        if self.editor.hovered_pixel.is_none() {
            return;
        }
        let camera = &self.navigator.camera;
        let would_pan = self.editor.would_pan(camera);
        painter.ctx().set_cursor_icon(match self.editor.gesture {
            Some(Gesture::Panning { .. }) => CursorIcon::Grabbing,
            _ if would_pan => CursorIcon::Grab,
            _ => CursorIcon::Crosshair,
        });
        let outlines_cell = !would_pan && self.editor.stamp.is_none() && camera.scale >= SMALLEST_OUTLINED_CELL;
        if outlines_cell && let Some([x, y]) = self.hovered_cell(bounds) {
            painter.rect_stroke(self.on_screen(Rect::new(x, y, 1, 1)), 0.0, (1.0, ACCENT), StrokeKind::Inside);
        }
    }

    /// Where cells are in the window. The rectangle is cut off out of sight, since f32 cannot place a far corner.
    fn on_screen(&self, cells: Rect) -> egui::Rect {
        const OUT_OF_SIGHT: f32 = 8.0;
        let position = |x, y| {
            let pixel = self.navigator.camera.pixel_of([x, y]);
            let [x, y] = pixel.map(|pixels| (pixels / self.navigator.pixels_a_point) as f32);
            self.rect.expand(OUT_OF_SIGHT).clamp(self.rect.min + egui::vec2(x, y))
        };
        egui::Rect::from_min_max(position(cells.left, cells.top), position(cells.right, cells.bottom))
    }
}
