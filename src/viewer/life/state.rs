//! What the Life mode owns, and how it starts, waits while it is hidden, and ends.

use super::board::Board;
use super::canvas::Canvas;
use super::dialogs::Dialog;
use super::opening::Opening;
use super::panels::side::SidePanel;
use super::session::Command;
use super::settings::LifeSettings;
use eframe::egui;
use std::path::PathBuf;
use teem_core::board::Content;

pub struct Life {
    pub settings: LifeSettings,
    pub board: Board,
    pub canvas: Canvas,
    pub side_panel: SidePanel,
    pub dialog: Option<Dialog>,
    /// The file that was last opened or written, after which the next is named.
    pub(super) last_file: Option<PathBuf>,
    pub(super) quits_once_saved: bool,
    has_started: bool,
    /// Whether the board runs when Life next gets the window.
    runs_on_entering: bool,
}

impl Life {
    /// No engine starts until `enter`.
    pub fn new(context: &egui::Context, opening: Opening, settings: LifeSettings, shows_panel: bool) -> Self {
        let is_soup = matches!(opening.start.content, Content::Soup(_));
        Self {
            settings,
            canvas: Canvas::new(&opening.start),
            board: Board::new(context, opening),
            side_panel: SidePanel::new(shows_panel),
            dialog: None,
            last_file: None,
            quits_once_saved: false,
            has_started: false,
            runs_on_entering: is_soup,
        }
    }

    /// Life gets the window, for the first time or again.
    pub fn enter(&mut self) {
        if !self.has_started {
            self.has_started = true;
            self.board.send(Command::Ages(self.settings.ages));
            self.board.send(Command::Speed(self.settings.speed));
        }
        self.board.set_running(self.runs_on_entering);
    }

    /// The board is paused while it is hidden, and then goes on as it was.
    pub fn leave(&mut self) {
        self.runs_on_entering = self.board.status.running;
        self.board.set_running(false);
        self.canvas.editor.gesture = None;
    }

    pub fn open_file(&self, path: PathBuf) {
        self.board.send(Command::Read(path, self.board.shelf.clone()));
    }

    /// Offers to save a drawing that closing the window would lose. Returns whether there is one.
    pub fn ask_about_unsaved_drawing(&mut self) -> bool {
        // A hidden window makes no passes, so the status of the last one may be old.
        let has_one = self.board.link.status().has_unsaved_drawing;
        if has_one {
            self.dialog = Some(Dialog::UnsavedDrawing);
        }
        has_one
    }

    /// Waits until any film is written.
    pub fn finish_recording(&self) {
        if self.board.status.recorded_frames.is_some() {
            self.board.link.finish_recording();
        }
    }
}
