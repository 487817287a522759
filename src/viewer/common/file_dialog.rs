//! Asking for a file. The system's chooser may be missing, so there is always a field for the path.

use super::dialog::{self, Answer};
use super::fields::{text_edit, was_entered};
use super::widgets::warning;
use eframe::egui::{self, TextEdit};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FilePurpose {
    Open,
    Save,
    Export,
    Record,
}

impl FilePurpose {
    fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a pattern",
            Self::Save => "Save the board",
            Self::Export => "Export what the window shows",
            Self::Record => "Record a .gif or .mp4 film",
        }
    }

    fn button(self) -> &'static str {
        match self {
            Self::Open => "Open file",
            Self::Save => "Save file",
            Self::Export => "Export file",
            Self::Record => "Start recording",
        }
    }
}

/// The state of any fields that a mode adds below the path.
pub struct Options {
    pub are_valid: bool,
    /// Whether Enter was pressed in one of them.
    pub were_entered: bool,
}

pub struct FileDialog {
    pub purpose: FilePurpose,
    /// As it is typed.
    path: String,
    wants_focus: bool,
    /// The existing file that the user has been warned of.
    to_replace: Option<PathBuf>,
    /// The answer of the system's chooser, while that is open.
    chooser: Option<Receiver<Option<PathBuf>>>,
    chooser_gave_nothing: bool,
}

impl FileDialog {
    pub fn new(purpose: FilePurpose, suggestion: &Path) -> Self {
        let path = suggestion.display().to_string();
        Self { purpose, path, wants_focus: true, to_replace: None, chooser: None, chooser_gave_nothing: false }
    }

    pub fn show(&mut self, context: &egui::Context) -> Answer<PathBuf> {
        self.show_with(context, |_| Options { are_valid: true, were_entered: false })
    }

    /// The same, with fields for `options` below the path.
    pub fn show_with(
        &mut self,
        context: &egui::Context,
        options: impl FnOnce(&mut egui::Ui) -> Options,
    ) -> Answer<PathBuf> {
        dialog::modal(context, "file", dialog::USUAL_WIDTH, |ui| self.contents(ui, options))
    }

    fn contents(&mut self, ui: &mut egui::Ui, options: impl FnOnce(&mut egui::Ui) -> Options) -> Answer<PathBuf> {
        ui.heading(self.purpose.title());
        let field = self.path_field(ui);
        let options = options(ui);
        let was_chosen = self.hear_from_chooser();
        let mut is_confirmed = was_entered(ui, &field) || options.were_entered || was_chosen;

        let file = self.file();
        let writes = self.purpose != FilePurpose::Open;
        let replaces = writes && self.to_replace.as_ref() == Some(&file);
        if replaces {
            warning(ui, "A file of that name exists. Replace it?");
        } else if self.chooser_gave_nothing {
            ui.weak("No file was chosen. If no chooser appeared, type the path above.");
        }
        let mut is_cancelled = false;
        ui.horizontal_wrapped(|ui| {
            is_confirmed |= ui.button(if replaces { "Replace" } else { self.purpose.button() }).clicked();
            if ui.add_enabled(self.chooser.is_none(), egui::Button::new("Browse")).clicked() {
                self.open_chooser(ui.ctx().clone());
            }
            is_cancelled = ui.button("Cancel").clicked();
        });

        if is_cancelled {
            return Answer::Cancelled;
        }
        if !is_confirmed || !options.are_valid || self.path.trim().is_empty() {
            return Answer::Pending;
        }
        if writes && !replaces && file.exists() {
            field.request_focus();
            self.to_replace = Some(file);
            return Answer::Pending;
        }
        Answer::Given(file)
    }

    fn path_field(&mut self, ui: &mut egui::Ui) -> egui::Response {
        // A new dialog is first laid out unseen, when it cannot take the focus.
        let takes_focus = self.wants_focus && !ui.is_sizing_pass();
        if takes_focus {
            self.wants_focus = false;
        }
        let label = ui.label("Path");
        let edit = TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY);
        text_edit(ui, edit, takes_focus).labelled_by(label.id)
    }

    /// The path as typed or pasted, with the usual extension if it has none.
    fn file(&self) -> PathBuf {
        let text = self.path.trim().trim_matches(['"', '\'']);
        let path = match (text.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => text.into(),
        };
        match self.purpose {
            FilePurpose::Save if path.extension().is_none() => path.with_extension("rle"),
            FilePurpose::Record if path.extension().is_none() => path.with_extension("gif"),
            FilePurpose::Export if !has_extension(&path, "png") => path.with_added_extension("png"),
            _ => path,
        }
    }

    fn open_chooser(&mut self, context: egui::Context) {
        let (sender, receiver) = channel();
        let purpose = self.purpose;
        let file = self.file();
        let chooser = rfd::AsyncFileDialog::new().set_file_name(file.file_name().unwrap_or_default().to_string_lossy());
        std::thread::spawn(move || {
            let file = match purpose {
                FilePurpose::Open => pollster::block_on(chooser.pick_file()),
                _ => pollster::block_on(chooser.save_file()),
            };
            // The dialog may have been closed meanwhile.
            let _ = sender.send(file.map(|file| file.path().to_owned()));
            context.request_repaint();
        });
        self.chooser = Some(receiver);
    }

    /// Returns whether the system's chooser has just given a file.
    fn hear_from_chooser(&mut self) -> bool {
        let Some(Ok(chosen)) = self.chooser.as_ref().map(Receiver::try_recv) else { return false };
        self.chooser = None;
        self.chooser_gave_nothing = chosen.is_none();
        let Some(path) = chosen else { return false };
        self.path = path.display().to_string();
        // The chooser has already asked about replacing it.
        self.to_replace = Some(path);
        true
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
