//! The questions that Life asks.

use super::placing::{Arrival, Offer};
use crate::viewer::common::dialog::{Answer, USUAL_WIDTH, modal};
use crate::viewer::common::file_dialog::{FileDialog, FilePurpose};
use eframe::egui;
use std::path::PathBuf;
use teem_core::board::Size;

pub enum Dialog {
    File(FileDialog),
    LargerBoard(Arrival, Offer),
    /// With the cause.
    GpuFailed(String),
    UnsavedDrawing,
}

pub enum Choice {
    File(FilePurpose, PathBuf),
    /// Takes the pattern that the dialog holds onto a board of this size.
    PlaceOn(Size),
    GoOnWithCpu,
    SaveAndQuit,
    Quit,
}

impl Dialog {
    pub fn show(&mut self, context: &egui::Context, board_size: Size) -> Answer<Choice> {
        match self {
            Self::File(dialog) => dialog.show(context).map(|path| Choice::File(dialog.purpose, path)),
            Self::LargerBoard(_, offer) => {
                modal(context, "larger board", USUAL_WIDTH, |ui| larger_board(ui, *offer, board_size))
            }
            Self::GpuFailed(cause) => modal(context, "gpu failed", USUAL_WIDTH, |ui| gpu_failed(ui, cause)),
            Self::UnsavedDrawing => modal(context, "unsaved drawing", USUAL_WIDTH, unsaved_drawing),
        }
    }
}

fn larger_board(ui: &mut egui::Ui, offer: Offer, present: Size) -> Answer<Choice> {
    let trouble = if offer.fits { "needs more room to work than it has on" } else { "does not fit on" };
    ui.heading("Use a larger board?");
    ui.label(format!("This pattern {trouble} the {present} board."));
    let mut answer = Answer::Pending;
    ui.horizontal_wrapped(|ui| {
        if ui.button(format!("Enlarge to {}", offer.larger)).clicked() {
            answer = Answer::Given(Choice::PlaceOn(offer.larger));
        }
        if offer.fits && ui.button("Keep this board").clicked() {
            answer = Answer::Given(Choice::PlaceOn(present));
        }
        if ui.button("Cancel").clicked() {
            answer = Answer::Cancelled;
        }
    });
    answer
}

fn gpu_failed(ui: &mut egui::Ui, cause: &str) -> Answer<Choice> {
    ui.heading("The graphics card has stopped");
    ui.weak(cause);
    ui.label("Your board is not lost. The processor can work it out again, and go on from there.");
    let mut answer = Answer::Pending;
    ui.horizontal_wrapped(|ui| {
        if ui.button("Go on with the CPU").clicked() {
            answer = Answer::Given(Choice::GoOnWithCpu);
        }
        if ui.button("Quit").clicked() {
            answer = Answer::Given(Choice::Quit);
        }
    });
    answer
}

fn unsaved_drawing(ui: &mut egui::Ui) -> Answer<Choice> {
    ui.heading("Save your drawing?");
    ui.label("It will be lost when the window closes.");
    let mut answer = Answer::Pending;
    ui.horizontal_wrapped(|ui| {
        if ui.button("Save it").clicked() {
            answer = Answer::Given(Choice::SaveAndQuit);
        }
        if ui.button("Quit without saving").clicked() {
            answer = Answer::Given(Choice::Quit);
        }
        if ui.button("Cancel").clicked() {
            answer = Answer::Cancelled;
        }
    });
    answer
}
