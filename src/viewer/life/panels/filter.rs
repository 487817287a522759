//! The field at the top of a list.

use crate::viewer::common::fields::{text_edit, was_entered};
use eframe::egui::{self, TextEdit};

/// Returns whether Enter was pressed in it.
pub fn field(ui: &mut egui::Ui, text: &mut String, hint: &str, takes_focus: bool) -> bool {
    let row = ui.horizontal(|ui| {
        let label = ui.label("Filter");
        let edit = TextEdit::singleline(text).hint_text(hint).desired_width(f32::INFINITY);
        text_edit(ui, edit, takes_focus).labelled_by(label.id)
    });
    was_entered(ui, &row.inner)
}
