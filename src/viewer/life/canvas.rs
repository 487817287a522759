//! The board in the window: where it is looked at, how it is coloured, and what lies over it.

use super::board::Board;
use super::editor::{Editor, Gesture, Tool, can_point_at_cells};
use super::intent::Intent;
use super::minimap::Minimap;
use super::overlay::Overlay;
use super::present::Drawing;
use super::session::{Command, NamedObject, Scene, WantedView};
use super::settings::LifeSettings;
use super::trails::Trails;
use crate::viewer::common::navigator::Navigator;
use crate::viewer::common::pointer::Pointer;
use crate::viewer::common::widgets;
use eframe::egui::{self, CursorIcon};
use teem_core::board::{Grid, Rect};
use teem_pictures::{Colouring, Levels};

/// Frames reach this many pixels beyond the screen, so that a pan has something to show at once.
const FRAME_MARGIN: f64 = 96.0;

/// The cell under the pointer is outlined once it is this many pixels wide.
const SMALLEST_OUTLINED_CELL: f64 = 6.0;

/// Smaller cells leave no trails, which would only blur them. In pixels.
const SMALLEST_CELL_WITH_A_TRAIL: f64 = 2.0;

pub struct Canvas {
    pub rect: egui::Rect,
    pub room_for_hints: egui::Rect,
    pub navigator: Navigator,
    pub editor: Editor,
    pub shows_awake_tiles: bool,
    trails: Trails,
    minimap: Minimap,
    /// The cell whose object the session has been asked to name.
    pointed_cell: Option<[i64; 2]>,
    /// The session's last answer.
    pub named_object: Option<NamedObject>,
}

impl Canvas {
    pub fn new(grid: Grid) -> Self {
        Self {
            rect: egui::Rect::ZERO,
            room_for_hints: egui::Rect::ZERO,
            navigator: Navigator::new(grid.bounds(), grid.size.centred()),
            editor: Editor::default(),
            shows_awake_tiles: false,
            trails: Trails::default(),
            minimap: Minimap::default(),
            pointed_cell: None,
            named_object: None,
        }
    }

    /// The minimap is one of the panels that can be hidden.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        board: &Board,
        settings: &LifeSettings,
        pointer_is_free: bool,
        shows_panels: bool,
    ) -> Vec<Intent> {
        self.rect = widgets::canvas(ui, "Board");
        let status = &board.status;
        let bounds = board.grid().bounds();
        let pointer = Pointer::new(ui, self.rect, pointer_is_free);
        self.navigator.camera.is_hexagonal = settings.hexagons && board.rule().is_hexagonal();
        self.navigator.update(bounds, pointer.in_pixels(self.rect.size()), ui.pixels_per_point().into());
        let intents = self.editor.follow(&pointer, &mut self.navigator, board);
        self.navigator.glide(ui.ctx());

        let following = self.navigator.follow(status.extent);
        let whole = if board.grid().is_endless() { status.extent } else { Some(bounds) };
        let minimap_is_of_use = whole.is_some_and(|whole| Minimap::is_of_use(self.rect, &self.navigator, whole));
        let wants_overview = settings.minimap && shows_panels && minimap_is_of_use;
        self.room_for_hints = if wants_overview { Minimap::room_beside(self.rect) } else { self.rect };
        let scene = self.scene(board, settings);
        board.link.look_at(WantedView {
            view: scene.camera.fine_view(bounds, FRAME_MARGIN),
            following,
            lists_awake_tiles: self.shows_awake_tiles,
            wants_extent: self.navigator.follows,
            wants_overview,
        });
        board.link.set_scene(scene.clone());
        self.ask_for_object_name(board);

        let Scene { camera, colouring } = scene;
        if let Some(overview) = status.overview.as_ref().filter(|_| wants_overview) {
            self.minimap.show(ui.ctx(), self.rect, overview, &colouring, &mut self.navigator);
        }
        let painter = ui.painter_at(self.rect);
        if let Some(frame) = &status.frame {
            let has_trails = settings.trails && status.running && camera.scale >= SMALLEST_CELL_WITH_A_TRAIL;
            let frame = self.trails.behind(frame, &status.facts.generation, has_trails);
            let corner = pointer.in_pixels(self.rect.min.to_vec2());
            let drawing = Drawing { frame, camera, corner, board: bounds, colouring, grid_lines: settings.grid_lines };
            painter.add(drawing.into_shape(self.rect));
        }
        self.paint_over(&Overlay { painter: &painter, corner: self.rect.min, navigator: &self.navigator }, board);
        intents
    }

    /// How the board is shown now.
    pub fn scene(&self, board: &Board, settings: &LifeSettings) -> Scene {
        let mut colouring = Colouring::new(settings.palette, board.rule());
        colouring.levels = board.status.frame.as_deref().map_or(Levels::PLAIN, Levels::suiting);
        colouring.hides_ages = board.status.generations_until_true_ages > 0;
        Scene { camera: self.navigator.camera, colouring }
    }

    /// The cell at the cursor or under the pointer, if that is within `bounds`.
    pub fn hovered_cell(&self, bounds: Rect) -> Option<[i64; 2]> {
        let pointed_at = self.editor.hovered_pixel.map(|pixel| self.navigator.camera.cell_at(pixel));
        self.editor.cursor.or(pointed_at).filter(|&[x, y]| bounds.contains(x, y))
    }

    fn ask_for_object_name(&mut self, board: &Board) {
        let is_pointing = self.editor.gesture.is_none() && can_point_at_cells(&self.navigator.camera);
        let cell = if is_pointing { self.hovered_cell(board.grid().bounds()) } else { None };
        if cell != self.pointed_cell {
            self.pointed_cell = cell;
            board.send(Command::Point(cell));
        }
    }

    fn paint_over(&self, overlay: &Overlay<'_>, board: &Board) {
        const CURSOR_WIDTH: f32 = 2.5;
        let editor = &self.editor;
        let camera = &self.navigator.camera;
        let bounds = board.grid().bounds();
        if self.shows_awake_tiles {
            overlay.awake_tiles(board);
        }
        if let Some(selection) = editor.selection {
            overlay.selection(selection);
        }
        let outlines_cell = !editor.would_pan(camera) && camera.scale >= SMALLEST_OUTLINED_CELL;
        match (&editor.stamp, editor.cursor, self.hovered_cell(bounds)) {
            (Some(stamp), ..) => overlay.ghost(stamp, stamp.landing(editor.anchor(&self.navigator), bounds)),
            (_, Some(cursor), _) => overlay.outline_cell(cursor, CURSOR_WIDTH),
            (.., Some(cell)) if outlines_cell => overlay.outline_cell(cell, 1.0),
            _ => {}
        }
        if let Some(pixel) = editor.hovered_pixel {
            let would_drag = editor.tool == Tool::Select && editor.selection_at(camera.cell_at(pixel)).is_some();
            overlay.painter.ctx().set_cursor_icon(match editor.gesture {
                Some(Gesture::Panning { .. }) => CursorIcon::Grabbing,
                None | Some(Gesture::Dragging { .. }) if would_drag && editor.stamp.is_none() => CursorIcon::Move,
                _ if editor.would_pan(camera) => CursorIcon::Grab,
                _ => CursorIcon::Crosshair,
            });
        }
    }
}
