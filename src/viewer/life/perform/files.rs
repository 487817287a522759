//! Opening patterns, and asking where to write a board, a picture or a film.

use crate::simulation::Setup;
use crate::viewer::common::banners::Notices;
use crate::viewer::common::file_dialog::{FileDialog, FilePurpose, SizeField};
use crate::viewer::common::folder::has_extension;
use crate::viewer::life::dialogs::Dialog;
use crate::viewer::life::reading::Reading;
use crate::viewer::life::session::{Command, Presentation, Start};
use crate::viewer::life::state::Life;
use std::path::PathBuf;
use teem_formats::Pattern;
use teem_pictures::ImageSize;

impl Life {
    /// It asks first if the pattern cannot have its own rule.
    pub(in crate::viewer::life) fn open_reading(&mut self, reading: Reading, title: String, notices: &mut Notices) {
        match reading.foreign_rule {
            Some(cause) => self.dialog = Some(Dialog::ForeignRule { pattern: reading.pattern.into(), title, cause }),
            None => self.open_pattern(reading.pattern, title, notices),
        }
    }

    /// It goes on its own grid, or else on the plane, whatever the last board was.
    pub(super) fn open_pattern(&mut self, pattern: Pattern, title: String, notices: &mut Notices) {
        notices.drop_old_warning();
        if !pattern.warnings.is_empty() {
            notices.warn(pattern.warnings.join("\n"));
        }
        match (Setup { pattern: Some(pattern), ..Setup::default() }).snapshot() {
            Ok(snapshot) => {
                self.canvas.editor.stamp = None;
                self.board.set_running(false);
                let start = Start::new(snapshot, Some(title));
                start.warning.iter().for_each(|warning| notices.warn(warning));
                self.board.begin(start);
            }
            Err(error) => notices.report(&error),
        }
    }

    pub(super) fn open_neighbour(&mut self, forwards: bool, notices: &mut Notices) {
        match self.side_panel.browser.neighbour(forwards) {
            Ok(Some(file)) => self.open_path(file),
            Ok(None) => {
                notices.inform(format!("There is no {} file in the folder", if forwards { "later" } else { "earlier" }))
            }
            Err(error) => notices.report(&error),
        }
    }

    pub(super) fn ask_for_file(&mut self, purpose: FilePurpose) {
        let last = self.last_file.clone().unwrap_or_else(|| std::env::current_dir().unwrap_or_default().join("board"));
        let extension = match purpose {
            FilePurpose::Export => "png",
            FilePurpose::Record if has_extension(&last, "mp4") => "mp4",
            FilePurpose::Record => "gif",
            FilePurpose::Save if has_extension(&last, "teem") => "teem",
            FilePurpose::Save => "rle",
        };
        let dialog = FileDialog::new(purpose, &last.with_extension(extension));
        let size = ImageSize::even_within(self.canvas.navigator.camera.screen);
        let presentation = Presentation { size, fps: self.settings.film_fps, labels: self.settings.labels };
        self.dialog = Some(match purpose {
            FilePurpose::Save => Dialog::Save(dialog),
            _ => Dialog::Present(dialog, SizeField::new(size), presentation),
        });
    }

    pub(super) fn present(&mut self, purpose: FilePurpose, path: PathBuf, presentation: Presentation) {
        self.last_file = Some(path.clone());
        self.settings.film_fps = presentation.fps;
        self.settings.labels = presentation.labels;
        self.board.send(match purpose {
            FilePurpose::Record => Command::StartRecording(path, presentation),
            _ => Command::Export(path, self.canvas.scene(&self.board, &self.settings), presentation),
        });
    }
}
