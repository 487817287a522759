//! Asking for a picture's file and size.

use crate::viewer::advice;
use crate::viewer::common::dialog::Answer;
use crate::viewer::common::fields::was_entered;
use crate::viewer::common::file_dialog::{FileDialog, FilePurpose, Options};
use crate::viewer::common::widgets::warning;
use eframe::egui::{self, TextEdit};
use std::path::{Path, PathBuf};
use teem_pictures::ImageSize;

const SIZE_FIELD_WIDTH: f32 = 120.0;

pub struct ExportDialog {
    file: FileDialog,
    /// The picture's size, as it is typed.
    size_text: String,
}

impl ExportDialog {
    pub fn new(suggestion: &Path, size: ImageSize) -> Self {
        Self { file: FileDialog::new(FilePurpose::Export, suggestion), size_text: size.to_string() }
    }

    /// `size` follows its field for as long as that holds a good one.
    pub fn show(&mut self, context: &egui::Context, size: &mut ImageSize) -> Answer<PathBuf> {
        self.file.show_with(context, |ui| {
            let label = ui.label("Size in pixels");
            let edit = TextEdit::singleline(&mut self.size_text).desired_width(SIZE_FIELD_WIDTH);
            let field = ui.add(edit).labelled_by(label.id);
            let typed = self.size_text.parse();
            match &typed {
                Ok(typed) => *size = *typed,
                Err(error) => warning(ui, &advice::explain(error)),
            }
            Options { are_valid: typed.is_ok(), were_entered: was_entered(ui, &field) }
        })
    }
}
