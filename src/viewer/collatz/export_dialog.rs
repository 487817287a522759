//! Asking for a picture's file and size.

use crate::viewer::common::dialog::Answer;
use crate::viewer::common::file_dialog::{FileDialog, FilePurpose, SizeField};
use eframe::egui;
use std::path::{Path, PathBuf};
use teem_pictures::ImageSize;

pub struct ExportDialog {
    file: FileDialog,
    size: SizeField,
}

impl ExportDialog {
    pub fn new(suggestion: &Path, size: ImageSize) -> Self {
        Self { file: FileDialog::new(FilePurpose::Export, suggestion), size: SizeField::new(size) }
    }

    /// `size` follows its field for as long as that holds a good one.
    pub fn show(&mut self, context: &egui::Context, size: &mut ImageSize) -> Answer<PathBuf> {
        self.file.show_with(context, |ui| self.size.show(ui, size))
    }
}
