//! What the Life mode owns, and how it starts, waits while it is hidden, and ends.

use super::board::Board;
use super::canvas::Canvas;
use super::dialogs::Dialog;
use super::editor::Tool;
use super::intent::Tab;
use super::opening::Opening;
use super::panels::side::SidePanel;
use super::runs::Runs;
use super::searcher::Searcher;
use super::session::Command;
use super::settings::LifeSettings;
use super::thumbnails::Thumbnails;
use crate::simulation::Viewpoint;
use eframe::egui;
use std::path::PathBuf;
use teem_core::board::Content;
use teem_core::platform::Instant;

pub struct Life {
    pub settings: LifeSettings,
    pub board: Board,
    pub canvas: Canvas,
    pub runs: Runs,
    pub side_panel: SidePanel,
    /// Whether there is anything in the window but the board.
    pub shows_panels: bool,
    /// Whether it lies in another page, and has only a few controls.
    pub is_embedded: bool,
    pub dialog: Option<Dialog>,
    /// That of a link, until its board shows.
    pub(super) first_viewpoint: Option<Viewpoint>,
    /// The file that was last opened or written, after which the next is named.
    pub(super) last_file: Option<PathBuf>,
    pub(super) quits_once_saved: bool,
    /// When the clipboard was asked for, if that was to open it and not to paste it.
    pub(super) opens_clipboard_since: Option<Instant>,
    /// What the session is told first, once Life has got the window.
    first_commands: Vec<Command>,
    /// Whether the board runs when Life next gets the window.
    runs_on_entering: bool,
}

impl Life {
    /// No engine starts until `enter`.
    pub fn new(context: &egui::Context, mut opening: Opening, settings: LifeSettings, shows_panel: bool) -> Self {
        let is_soup = matches!(opening.start.snapshot.content, Content::Soup(_));
        let path = opening.path.take();
        let recall = opening.rescued_board.take().map(Command::Recall);
        let is_rescued = recall.is_some();
        let journey = opening.generation.take().map(Command::GoTo);
        let Opening { viewpoint, is_embedded, .. } = opening;
        let runs_on_entering = (is_soup || is_embedded) && journey.is_none();
        let thumbnails = Thumbnails::new(settings.palette, opening.shelf.clone());
        let mut life = Self {
            first_commands: [Command::Ages(settings.ages), Command::Speed(settings.speed)]
                .into_iter()
                .chain(recall)
                .chain(journey)
                .collect(),
            canvas: Canvas::new(opening.start.snapshot.facts.grid),
            side_panel: SidePanel::new(shows_panel, thumbnails, Searcher::new(&opening.resources)),
            board: Board::new(context, opening),
            runs: Runs::new(),
            settings,
            shows_panels: !is_embedded,
            is_embedded,
            first_viewpoint: viewpoint,
            dialog: None,
            last_file: None,
            quits_once_saved: false,
            opens_clipboard_since: None,
            runs_on_entering,
        };
        if is_embedded {
            life.canvas.editor.tool = Tool::Pan;
        }
        match path {
            Some(folder) if folder.is_dir() => life.open_path(folder),
            Some(file) if !is_rescued => {
                life.side_panel.browser.note_opening(&file);
                life.note_file(file);
            }
            _ => {}
        }
        life
    }

    /// Life gets the window, for the first time or again.
    pub fn enter(&mut self) {
        self.first_commands.drain(..).for_each(|command| self.board.send(command));
        self.board.set_running(self.runs_on_entering);
    }

    /// The board is paused while it is hidden, and then goes on as it was.
    pub fn leave(&mut self) {
        self.runs_on_entering = self.board.status.running;
        self.board.set_running(false);
        self.canvas.editor.gesture = None;
    }

    /// A folder is shown in the browser.
    pub fn open_path(&mut self, path: PathBuf) {
        if path.is_dir() {
            self.side_panel.browser.go_to(&path);
            self.side_panel.open(Tab::Files);
            self.shows_panels = true;
        } else {
            self.side_panel.browser.note_opening(&path);
            self.board.send(Command::Read(path, self.board.shelf.clone()));
        }
    }

    /// A pattern has been opened from the file, or saved to it.
    pub(super) fn note_file(&mut self, path: PathBuf) {
        self.settings.remember_file(&path);
        self.last_file = Some(path);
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
