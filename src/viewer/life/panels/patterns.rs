//! The menu of built-in patterns.

use crate::viewer::common::style::opaque;
use crate::viewer::common::widgets::heading;
use crate::viewer::life::intent::Intent;
use eframe::egui::{self, RichText, Role, Sense, TextEdit, WidgetInfo};
use teem_core::board::Shading;
use teem_formats::builtin::{BUILTINS, Builtin};
use teem_pictures::Palette;

const THUMBNAIL_SIDE: f32 = 60.0;
const DESCRIPTION_SIZE: f32 = 11.5;
const OPEN_TIP: &str = "Start afresh with this pattern alone";

#[derive(Default)]
pub struct PatternMenu {
    search: String,
}

impl PatternMenu {
    pub fn show(&mut self, ui: &mut egui::Ui, palette: Palette) -> Vec<Intent> {
        ui.horizontal(|ui| {
            let label = ui.label("Search");
            ui.add(TextEdit::singleline(&mut self.search).desired_width(f32::INFINITY)).labelled_by(label.id);
        });
        let found = self.matching_patterns();
        if found.is_empty() {
            ui.weak("No pattern matches.");
        }
        let mut intents = Vec::new();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for group in found.chunk_by(|a, b| a.kind() == b.kind()) {
                heading(ui, group[0].kind());
                for builtin in group {
                    intents.extend(ui.horizontal_top(|ui| entry(ui, builtin, palette)).inner);
                }
            }
        });
        intents
    }

    /// Those that have every word of the search.
    fn matching_patterns(&self) -> Vec<&'static Builtin> {
        let search = self.search.to_lowercase().replace('-', " ");
        let matches = |builtin: &&Builtin| {
            let text = format!("{} {} {}", builtin.name, builtin.kind(), builtin.description()).to_lowercase();
            search.split_whitespace().all(|word| text.contains(word))
        };
        BUILTINS.iter().filter(matches).collect()
    }
}

fn entry(ui: &mut egui::Ui, builtin: &Builtin, palette: Palette) -> Option<Intent> {
    let name = builtin.name;
    let (rect, picture) = ui.allocate_exact_size(egui::Vec2::splat(THUMBNAIL_SIDE), Sense::CLICK);
    picture.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Picture of {name}")));
    if ui.is_rect_visible(rect) {
        thumbnail(ui.painter(), rect, builtin, palette);
    }
    let mut opens = picture.on_hover_text(OPEN_TIP).on_hover_cursor(egui::CursorIcon::PointingHand).clicked();
    let mut picks_up = false;
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            opens |= ui.button(RichText::new(name).strong()).on_hover_text(OPEN_TIP).clicked();
            let add = ui.button("Add").on_hover_text("Pick it up, to put it beside what is on the board");
            add.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Add {name}")));
            picks_up = add.clicked();
        });
        ui.label(RichText::new(builtin.description()).size(DESCRIPTION_SIZE));
    });
    if opens {
        Some(Intent::Open(builtin.pattern().into()))
    } else if picks_up {
        Some(Intent::PickUp(builtin.pattern().into()))
    } else {
        None
    }
}

fn thumbnail(painter: &egui::Painter, rect: egui::Rect, builtin: &Builtin, palette: Palette) {
    const MARGIN: f32 = 4.0;
    const LARGEST_CELL: f32 = 10.0;
    const CORNER_RADIUS: f32 = 3.0;
    let cells = builtin.pattern().cells;
    let bounds = cells.bounds().unwrap_or_default();
    let size = egui::vec2(bounds.width() as f32, bounds.height() as f32);
    let fitting_cell = ((rect.width() - 2.0 * MARGIN) / size.max_elem()).min(LARGEST_CELL);
    // Whole pixels make all cells the same size.
    let pixels_a_point = painter.pixels_per_point();
    let cell = (fitting_cell * pixels_a_point).floor().max(1.0) / pixels_a_point;
    let corner = rect.center() - size * cell / 2.0;
    let ink = opaque(palette.cell(Shading::None, 0));
    painter.rect_filled(rect, CORNER_RADIUS, opaque(palette.background()));
    for run in cells.runs() {
        let start = corner + egui::vec2((run.x - bounds.left) as f32, (run.y - bounds.top) as f32) * cell;
        painter.rect_filled(egui::Rect::from_min_size(start, egui::vec2(run.length as f32, 1.0) * cell), 0.0, ink);
    }
}
