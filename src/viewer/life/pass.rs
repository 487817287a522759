//! One pass over the Life mode: the session's news, then the keys, the panels and the canvas, then the dialog.

use super::action::Action;
use super::board::GridChoice;
use super::dialogs::Dialog;
use super::editor::Gesture;
use super::intent::Intent;
use super::panels::banners::{self, Hint};
use super::panels::controls::Controls;
use super::panels::toolbar::Toolbar;
use super::panels::{embedded, status_bar};
use super::session::Event;
use super::state::Life;
use crate::simulation::FileKind;
use crate::viewer::common::action::ActionTable;
use crate::viewer::common::dialog::Answer;
use crate::viewer::common::folder::name_of;
use crate::viewer::common::platform::{self, trace};
use crate::viewer::common::shell::{Input, Request, Shell};
use eframe::egui;
use std::path::PathBuf;
use teem_core::board::Grid;

impl Life {
    pub fn hear_from_session(&mut self, context: &egui::Context, shell: &mut Shell) {
        self.board.refresh(context);
        platform::note_unsaved_drawing(self.board.status.has_unsaved_drawing);
        self.side_panel.searcher.refresh();
        if let Some(choice) = self.board.take_granted_choice() {
            self.remember(choice);
        }
        if self.runs.follow(&self.board.status, &mut self.canvas.navigator) {
            let title = self.board.status.run.title.as_ref().map_or("teem".into(), |title| format!("teem: {title}"));
            platform::set_title(context, title.replace(char::is_control, " "));
            self.canvas.editor.selection = None;
            if let Some(viewpoint) = self.first_viewpoint.take() {
                self.canvas.navigator.take_viewpoint(viewpoint, context.pixels_per_point().into());
            }
        }
        while let Ok(event) = self.board.link.events.try_recv() {
            self.hear(event, context, shell);
        }
        let editor = &mut self.canvas.editor;
        editor.selection = editor.selection.and_then(|rect| rect.intersection(self.board.grid().bounds()));
    }

    fn remember(&mut self, choice: GridChoice) {
        let grid = choice.applied_to(Grid::new(self.settings.size, self.settings.edges));
        self.settings.size = grid.size;
        self.settings.edges = grid.edges;
    }

    fn hear(&mut self, event: Event, context: &egui::Context, shell: &mut Shell) {
        let grid = self.board.grid();
        match event {
            Event::FailedToStart(error) => shell.request(Request::Fail(error)),
            Event::GpuFailed(error) => {
                self.quits_once_saved = false;
                self.dialog = Some(Dialog::GpuFailed(error.to_string()));
            }
            Event::Failed(error) => {
                self.quits_once_saved = false;
                shell.notices.report(&error);
            }
            Event::Warning(text) => {
                self.quits_once_saved = false;
                shell.notices.warn(text);
            }
            Event::Notice(text) => shell.notices.inform(text),
            Event::Copied(text) => {
                context.copy_text(text);
                shell.notices.inform("Copied as RLE");
            }
            Event::Address(query) => self.copy_link(&query, context, &mut shell.notices),
            Event::Read(path, reading) => {
                self.open_reading(*reading, name_of(&path), &mut shell.notices);
                self.note_file(path);
            }
            Event::Resized(bounds) => self.canvas.navigator.fit(bounds),
            Event::Found(Some(cells)) => self.canvas.navigator.frame_pattern(cells, grid.bounds()),
            Event::Found(None) => self.canvas.navigator.fit(grid.size.centred()),
            Event::Selected(rect) => self.canvas.editor.selection = Some(rect),
            Event::Counted(count) => self.side_panel.census.finish(count),
            Event::Identified(identified) => self.side_panel.about.finish(identified),
            Event::Named(object) => self.canvas.named_object = object,
            Event::Saved(path, kind) => self.hear_of_saving(path, kind, shell),
        }
    }

    fn hear_of_saving(&mut self, path: PathBuf, kind: FileKind, shell: &mut Shell) {
        let was_quitting = std::mem::take(&mut self.quits_once_saved);
        let has_been_warned = kind.loss(&self.board.status.facts).is_some();
        if was_quitting && kind.is_pattern() {
            shell.request(Request::Close);
        } else if !has_been_warned {
            shell.notices.inform(format!("Saved {}", path.display()));
        }
        self.side_panel.browser.refresh();
        self.side_panel.thumbnails.forget();
        self.note_file(path);
    }

    pub fn show(&mut self, ui: &mut egui::Ui, input: Input, shell: &mut Shell) {
        let context = &ui.ctx().clone();
        if input.keys_are_free {
            self.read_keys(context, shell);
        }
        let mut intents = if self.shows_panels { self.show_panels(ui) } else { Vec::new() };
        if self.is_embedded {
            intents.extend(embedded::show(ui, &self.board.status).into_iter().map(Intent::Action));
        }
        egui::CentralPanel::no_frame().show(ui, |ui| {
            intents.extend(self.canvas.show(ui, &self.board, &self.settings, input.pointer_is_free, self.shows_panels));
        });
        if let Some(Gesture::Drawing { .. }) = self.canvas.editor.gesture {
            shell.notices.drop_old_warning();
        }
        intents.extend(self.show_banners(context, shell));
        for intent in intents {
            self.perform(intent, context, shell);
        }
    }

    fn read_keys(&mut self, context: &egui::Context, shell: &mut Shell) {
        let mut actions = Action::take_from_keys(context);
        actions.retain(|action| !self.is_embedded || embedded::ACTIONS.contains(action));
        self.canvas.editor.follow_arrows(context, &mut self.canvas.navigator, &self.board);
        if let Some(text) = pasted_text(context).filter(|_| !self.is_embedded) {
            self.hear_from_clipboard(&text, &mut shell.notices);
        }
        self.perform_actions(actions, context, shell);
    }

    fn show_panels(&mut self, ui: &mut egui::Ui) -> Vec<Intent> {
        let toolbar =
            Toolbar { board: &self.board, canvas: &self.canvas, settings: &self.settings, tab: self.side_panel.tab() };
        let mut intents: Vec<_> = toolbar.show(ui).into_iter().map(Intent::Action).collect();
        status_bar::show(ui, &self.board.status, &self.canvas);
        let controls = Controls { board: &self.board, settings: &self.settings, plot: &self.runs.plot };
        intents.extend(self.side_panel.show(ui, &controls, self.canvas.editor.selection.is_some()));
        intents
    }

    fn show_banners(&self, context: &egui::Context, shell: &Shell) -> Vec<Intent> {
        let status = &self.board.status;
        if let Some(share) = self.board.progress {
            return banners::progress(context, self.canvas.rect, share).into_iter().map(Intent::Action).collect();
        }
        // A notice lies in the same place, and comes first.
        if let Some(outcome) = &status.outcome
            && self.shows_panels
            && !shell.notices.is_showing()
        {
            banners::outcome(context, self.canvas.rect, outcome);
        }
        let hint = Hint::new(&self.canvas, status).filter(|_| self.shows_panels);
        hint.map_or(Vec::new(), |hint| hint.show(context, self.canvas.room_for_hints))
    }

    /// A film stays open while Life is hidden, so its banner shows over the `canvas` of any mode.
    pub fn show_recording(&mut self, context: &egui::Context, canvas: egui::Rect, shell: &mut Shell) {
        if let Some(frames) = self.board.status.recorded_frames {
            let actions = banners::recording(context, canvas, frames);
            self.perform_actions(actions, context, shell);
        }
    }

    pub fn show_dialog(&mut self, context: &egui::Context, shell: &mut Shell) {
        let Some(mut dialog) = self.dialog.take() else { return };
        match dialog.show(context, self.board.grid()) {
            Answer::Pending => self.dialog = Some(dialog),
            Answer::Cancelled => self.quits_once_saved = false,
            Answer::Given(choice) => self.perform_choice(choice, context, shell),
        }
    }

    /// Nothing, until there is a board to see.
    pub fn describe(&self) -> String {
        self.board
            .status
            .frame
            .as_ref()
            .map(|_| status_bar::in_words(&self.board.status, &self.canvas))
            .unwrap_or_default()
    }

    pub fn trace_frame(&self) {
        let status = &self.board.status;
        match &status.frame {
            Some(frame) if !frame.blocks.is_empty() => trace(format_args!("generation {}", status.facts.generation)),
            _ => trace(format_args!("")),
        }
    }
}

fn pasted_text(context: &egui::Context) -> Option<String> {
    context.input(|input| {
        input.events.iter().rev().find_map(|event| match event {
            egui::Event::Paste(text) => Some(text.clone()),
            _ => None,
        })
    })
}
