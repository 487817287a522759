//! One pass over the Life mode: the session's news, then the keys, the panels and the canvas, then the dialog.

use super::action::Action;
use super::dialogs::Dialog;
use super::intent::Intent;
use super::panels::controls::Controls;
use super::panels::toolbar::Toolbar;
use super::panels::{banners, status_bar};
use super::session::Event;
use super::state::Life;
use crate::simulation::FileKind;
use crate::viewer::common::action::ActionTable;
use crate::viewer::common::dialog::Answer;
use crate::viewer::common::platform::trace;
use crate::viewer::common::shell::{Input, Request, Shell};
use eframe::egui;
use std::path::Path;

impl Life {
    pub fn hear_from_session(&mut self, context: &egui::Context, shell: &mut Shell) {
        self.board.refresh(context);
        if let Some(grid) = self.board.take_granted_grid() {
            self.settings.size = grid.size;
            self.settings.edges = grid.edges;
        }
        let status = &self.board.status;
        if status.frame.is_some() {
            self.side_panel.plot.add(&status.facts.generation, &status.population);
        }
        while let Ok(event) = self.board.link.events.try_recv() {
            self.hear(event, context, shell);
        }
    }

    fn hear(&mut self, event: Event, context: &egui::Context, shell: &mut Shell) {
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
            Event::Read(pattern) => self.perform(Intent::Open(pattern), context, shell),
            Event::NewPattern(cells) => self.canvas.navigator.frame_pattern(cells),
            Event::NewBoard(bounds) => self.canvas.navigator.fit(bounds),
            Event::Counted(count) => self.side_panel.census.finish(count),
            Event::Named(object) => self.canvas.named_object = object,
            Event::Saved(path, kind) => self.hear_of_saving(&path, kind, shell),
        }
    }

    fn hear_of_saving(&mut self, path: &Path, kind: FileKind, shell: &mut Shell) {
        let was_quitting = std::mem::take(&mut self.quits_once_saved);
        let has_been_warned = kind.loss(&self.board.status.facts).is_some();
        if was_quitting && kind.is_pattern() {
            shell.request(Request::Close);
        } else if !has_been_warned {
            shell.notices.inform(format!("Saved {}", path.display()));
        }
    }

    pub fn show(&mut self, ui: &mut egui::Ui, input: Input, shell: &mut Shell) {
        let context = &ui.ctx().clone();
        if input.keys_are_free {
            self.read_keys(context, shell);
        }
        let mut intents = self.show_panels(ui);
        egui::CentralPanel::no_frame().show(ui, |ui| {
            intents.extend(self.canvas.show(ui, &self.board, &self.settings, input.pointer_is_free));
        });
        for intent in intents {
            self.perform(intent, context, shell);
        }
        self.show_banners(context, shell);
    }

    fn read_keys(&mut self, context: &egui::Context, shell: &mut Shell) {
        let actions = Action::take_from_keys(context);
        self.canvas.navigator.steer_by_arrows(context);
        if let Some(text) = pasted_text(context) {
            self.paste(&text, shell);
        }
        self.perform_actions(actions, context, shell);
    }

    fn show_panels(&mut self, ui: &mut egui::Ui) -> Vec<Intent> {
        let status = &self.board.status;
        let editor = &self.canvas.editor;
        let toolbar =
            Toolbar { status, tool: editor.tool, has_selection: editor.selection.is_some(), tab: self.side_panel.tab };
        let mut intents: Vec<_> = toolbar.show(ui).into_iter().map(Intent::Action).collect();

        let hovered_cell = self.canvas.hovered_cell(self.board.grid().bounds());
        status_bar::show(ui, status, hovered_cell, self.canvas.named_object.as_ref());

        let controls = Controls {
            status,
            is_settled: self.board.link.is_settled(),
            settings: &self.settings,
            step_exponent: self.board.step_exponent,
            density: self.board.density,
            ink: self.board.ink(),
            shelf: &self.board.shelf,
            follows: self.canvas.navigator.follows,
        };
        intents.extend(self.side_panel.show(ui, &controls));
        intents
    }

    fn show_banners(&mut self, context: &egui::Context, shell: &mut Shell) {
        let status = &self.board.status;
        // A notice lies in the same place, and comes first.
        if let Some(outcome) = &status.outcome
            && !shell.notices.is_showing()
        {
            banners::outcome(context, self.canvas.rect, outcome);
        }
        let is_empty = status.frame.is_some() && status.population.bits() == 0;
        if let Some(hint) = banners::Hint::new(&self.canvas.editor, is_empty, self.canvas.navigator.camera.scale) {
            let actions = hint.show(context, self.canvas.rect);
            self.perform_actions(actions, context, shell);
        }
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
        match dialog.show(context, self.board.grid().size) {
            Answer::Pending => self.dialog = Some(dialog),
            Answer::Cancelled => self.quits_once_saved = false,
            Answer::Given(choice) => self.perform_choice(dialog, choice, shell),
        }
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
