//! Asking where to write a file. The path can be typed, or found in a list of its folder.

use super::dialog::{self, Answer};
use super::fields::{text_edit, was_entered};
use super::folder::{self, Entry, has_extension};
use super::widgets::warning;
use crate::viewer::advice;
use eframe::egui::{self, Button, TextEdit};
use std::path::{Path, PathBuf};
use teem_core::platform::IN_A_BROWSER;
use teem_pictures::ImageSize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FilePurpose {
    Save,
    Export,
    Record,
}

impl FilePurpose {
    fn title(self) -> &'static str {
        match self {
            Self::Save => "Save the board",
            Self::Export => "Export what the window shows",
            Self::Record if IN_A_BROWSER => "Record a .gif film",
            Self::Record => "Record a .gif or .mp4 film",
        }
    }

    fn button(self) -> &'static str {
        match self {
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

/// A picture's size, as it is typed.
pub struct SizeField(String);

impl SizeField {
    pub fn new(size: ImageSize) -> Self {
        Self(size.to_string())
    }

    /// `size` follows the field for as long as that holds a good one.
    pub fn show(&mut self, ui: &mut egui::Ui, size: &mut ImageSize) -> Options {
        const WIDTH: f32 = 120.0;
        let row = ui.horizontal(|ui| {
            let label = ui.label("Size in pixels");
            ui.add(TextEdit::singleline(&mut self.0).desired_width(WIDTH)).labelled_by(label.id)
        });
        let typed = self.0.parse();
        match &typed {
            Ok(typed) => *size = *typed,
            Err(error) => warning(ui, &advice::explain(error)),
        }
        Options { are_valid: typed.is_ok(), were_entered: was_entered(ui, &row.inner) }
    }
}

pub struct FileDialog {
    pub purpose: FilePurpose,
    /// As it is typed.
    path: String,
    /// The name that a folder is given with.
    suggested_name: PathBuf,
    wants_focus: bool,
    /// The existing file that the user has been warned of.
    to_replace: Option<PathBuf>,
    /// The folder that was last listed.
    listing: Option<(PathBuf, Vec<Entry>)>,
}

impl FileDialog {
    pub fn new(purpose: FilePurpose, suggestion: &Path) -> Self {
        let path = suggestion.display().to_string();
        let suggested_name = suggestion.file_name().unwrap_or_default().into();
        Self { purpose, path, suggested_name, wants_focus: true, to_replace: None, listing: None }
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
        let file = self.file();
        if let Some(Entry { path, is_folder }) = self.folder_list(ui, &file) {
            let name = file.file_name().map_or(self.suggested_name.as_path(), Path::new);
            self.path = if is_folder { path.join(name) } else { path }.display().to_string();
        }
        let options = options(ui);
        let mut is_confirmed = was_entered(ui, &field) || options.were_entered;
        let replaces = self.to_replace.as_ref() == Some(&file);
        if replaces {
            warning(ui, "A file of that name exists. Replace it?");
        }
        let mut is_cancelled = false;
        ui.horizontal_wrapped(|ui| {
            is_confirmed |= ui.button(if replaces { "Replace" } else { self.purpose.button() }).clicked();
            is_cancelled = ui.button("Cancel").clicked();
        });

        if is_cancelled {
            return Answer::Cancelled;
        }
        if !is_confirmed || !options.are_valid || self.path.trim().is_empty() {
            return Answer::Pending;
        }
        if folder::path_as_typed(&self.path).is_dir() {
            self.path = file.display().to_string();
        } else if !replaces && file.exists() {
            self.to_replace = Some(file);
        } else {
            return Answer::Given(file);
        }
        field.request_focus();
        Answer::Pending
    }

    fn path_field(&mut self, ui: &mut egui::Ui) -> egui::Response {
        // A new dialog is first laid out unseen, when it cannot take the focus.
        let takes_focus = self.wants_focus && !ui.is_sizing_pass();
        if takes_focus {
            self.wants_focus = false;
        }
        let label = ui.label(if IN_A_BROWSER { "Name" } else { "Path" });
        let edit = TextEdit::singleline(&mut self.path).desired_width(f32::INFINITY);
        text_edit(ui, edit, takes_focus).labelled_by(label.id)
    }

    /// Returns what was clicked. In a browser no path is absolute, so there is no list.
    fn folder_list(&mut self, ui: &mut egui::Ui, file: &Path) -> Option<Entry> {
        const HEIGHT: f32 = 150.0;
        let folder = std::path::absolute(file).ok()?.parent()?.to_owned();
        self.listing.take_if(|(listed, _)| *listed != folder);
        let (_, entries) = self.listing.get_or_insert_with(|| {
            let above = folder.parent().map(|path| Entry { path: path.into(), is_folder: true });
            // A folder that is half typed has nothing to list.
            (folder.clone(), above.into_iter().chain(folder::list(&folder).unwrap_or_default()).collect())
        });
        let mut clicked = None;
        let area = egui::ScrollArea::vertical().min_scrolled_height(HEIGHT).max_height(HEIGHT).auto_shrink(false);
        egui::Frame::group(ui.style()).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            area.show_rows(ui, ui.spacing().interact_size.y, entries.len(), |ui, rows| {
                for entry in &entries[rows] {
                    let name = if folder.parent() == Some(&entry.path) { "..".into() } else { entry.name() };
                    let name = if entry.is_folder { name + "/" } else { name };
                    if ui.add(Button::selectable(entry.path == file, name).truncate()).clicked() {
                        clicked = Some(entry.clone());
                    }
                }
            });
        });
        clicked
    }

    /// The path as typed or pasted, with a name if it is a folder's, and the usual extension if it has none.
    fn file(&self) -> PathBuf {
        let path = folder::path_as_typed(&self.path);
        match self.purpose {
            _ if path.is_dir() => path.join(&self.suggested_name),
            FilePurpose::Save if path.extension().is_none() => path.with_extension("rle"),
            FilePurpose::Record if path.extension().is_none() => path.with_extension("gif"),
            FilePurpose::Export if !has_extension(&path, "png") => path.with_added_extension("png"),
            _ => path,
        }
    }
}
