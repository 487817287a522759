//! What is painted over the board: awake tiles, the selection, the ghost of a paste and the cell that is pointed at.

use super::board::Board;
use super::stamp::Stamp;
use crate::viewer::common::navigator::Navigator;
use crate::viewer::common::style::ACCENT;
use eframe::egui::{self, Painter, Pos2, Shape, Stroke, StrokeKind};
use teem_core::board::Rect;

pub struct Overlay<'a> {
    /// It covers the canvas.
    pub painter: &'a Painter,
    pub corner: Pos2,
    pub navigator: &'a Navigator,
}

impl Overlay<'_> {
    /// A bounded board that is not in tiles is awake all over.
    pub fn awake_tiles(&self, board: &Board) {
        const OPACITY: f32 = 0.22;
        let grid = board.grid();
        let whole = (!grid.is_endless()).then(|| grid.bounds());
        let parts = board.status.awake.as_ref().map_or(whole.as_slice(), |awake| &awake.parts[..]);
        for part in parts.iter().filter_map(|part| part.intersection(grid.bounds())) {
            self.cells(part, OPACITY, 0.0);
        }
    }

    pub fn selection(&self, selection: Rect) {
        const OPACITY: f32 = 0.18;
        const OUTLINE_WIDTH: f32 = 1.5;
        self.cells(selection, OPACITY, OUTLINE_WIDTH);
    }

    pub fn ghost(&self, stamp: &Stamp, landing: Rect) {
        const BOX_OPACITY: f32 = 0.1;
        const CELL_OPACITY: f32 = 0.7;
        // A larger paste shows as its box alone.
        const MOST_BYTES: usize = 64 << 10;
        const MOST_RUNS: usize = 20_000;
        self.cells(landing, BOX_OPACITY, 1.0);
        if stamp.cells.size_in_bytes() > MOST_BYTES {
            return;
        }
        let (dx, dy) = stamp.offset_to(landing);
        for run in stamp.cells.runs().take(MOST_RUNS) {
            self.cells(Rect::new(run.x + dx, run.y + dy, run.length, 1), CELL_OPACITY, 0.0);
        }
    }

    pub fn outline_cell(&self, [x, y]: [i64; 2], width: f32) {
        let camera = &self.navigator.camera;
        if !camera.is_hexagonal {
            return self.cells(Rect::new(x, y, 1, 1), 0.0, width);
        }
        let middle = self.position(x, y).lerp(self.position(x + 1, y + 1), 0.5);
        let radius = (camera.scale / self.navigator.pixels_a_point) as f32 / 3f32.sqrt();
        let corner =
            |sixth: u8| middle + radius * egui::Vec2::angled((f32::from(sixth) + 0.5) * std::f32::consts::FRAC_PI_3);
        self.painter.add(Shape::closed_line((0..6).map(corner).collect(), Stroke::new(width, ACCENT)));
    }

    /// A tint and an outline. The cells are cut off out of sight, since f32 cannot place a far corner.
    fn cells(&self, cells: Rect, opacity: f32, outline_width: f32) {
        const OUT_OF_SIGHT: f64 = 32.0;
        let camera = &self.navigator.camera;
        let Some(Rect { left, top, right, bottom }) = cells.intersection(camera.cells_in_view(OUT_OF_SIGHT)) else {
            return;
        };
        let corners = [(left, top), (right, top), (right, bottom), (left, bottom)].map(|(x, y)| self.position(x, y));
        let fill = ACCENT.gamma_multiply(opacity);
        let outline = Stroke::new(outline_width, ACCENT);
        if camera.is_hexagonal {
            self.painter.add(Shape::convex_polygon(corners.into(), fill, outline));
        } else {
            self.painter.rect(
                egui::Rect::from_min_max(corners[0], corners[2]),
                0.0,
                fill,
                outline,
                StrokeKind::Outside,
            );
        }
    }

    /// Where a cell's corner is in the window.
    fn position(&self, x: i64, y: i64) -> Pos2 {
        let [x, y] =
            self.navigator.camera.pixel_of([x, y]).map(|pixels| (pixels / self.navigator.pixels_a_point) as f32);
        self.corner + egui::vec2(x, y)
    }
}
