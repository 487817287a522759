//! The questions that Life asks.

use super::action::Action;
use super::benchmark::Benchmark;
use super::placing::Offer;
use super::session::Presentation;
use super::stamp::Stamp;
use crate::viewer::common::dialog::{Answer, USUAL_WIDTH, modal};
use crate::viewer::common::file_dialog::{FileDialog, FilePurpose, Options, SizeField};
use crate::viewer::common::finder::Finder;
use eframe::egui::{self, DragValue};
use std::path::PathBuf;
use teem_core::board::{Edges, Grid};
use teem_formats::Pattern;
use teem_pictures::HIGHEST_FPS;

pub enum Dialog {
    Save(FileDialog),
    /// For a picture or a film.
    Present(FileDialog, SizeField, Presentation),
    LargerBoard(Stamp, Offer),
    /// The pattern has been read under the board's rule, since its own cannot be run.
    ForeignRule {
        pattern: Box<Pattern>,
        title: String,
        cause: String,
    },
    Finder(Finder),
    Benchmark(Benchmark),
    /// With the cause.
    GpuFailed(String),
    UnsavedDrawing,
}

pub enum Choice {
    Save(PathBuf),
    Present(FilePurpose, PathBuf, Presentation),
    PlaceOn(Grid, Stamp),
    Open(Box<Pattern>, String),
    Do(Action),
    GoOnWithCpu,
    SaveAndQuit,
    Quit,
}

impl Dialog {
    pub fn show(&mut self, context: &egui::Context, grid: Grid) -> Answer<Choice> {
        match self {
            Self::Save(dialog) => dialog.show(context).map(Choice::Save),
            Self::Present(dialog, size, presentation) => {
                let purpose = dialog.purpose;
                let answer = dialog.show_with(context, |ui| presentation_fields(ui, purpose, size, presentation));
                answer.map(|path| Choice::Present(purpose, path, *presentation))
            }
            Self::LargerBoard(stamp, offer) => {
                larger_board(*offer, grid).ask(context).map(|grid| Choice::PlaceOn(grid, stamp.clone()))
            }
            Self::ForeignRule { pattern, title, cause } => {
                let answers = vec![(format!("Open under {}", pattern.rule()), Some(())), cancel()];
                let question = Question { title: "Use the board's rule?", text: format!("{cause}."), answers };
                question.ask(context).map(|()| Choice::Open(pattern.clone(), title.clone()))
            }
            Self::Finder(finder) => finder.show(context).map(Choice::Do),
            Self::Benchmark(benchmark) => benchmark.show(context),
            Self::GpuFailed(cause) => gpu_failed(cause).ask(context),
            Self::UnsavedDrawing => unsaved_drawing().ask(context),
        }
    }
}

fn presentation_fields(
    ui: &mut egui::Ui,
    purpose: FilePurpose,
    size: &mut SizeField,
    presentation: &mut Presentation,
) -> Options {
    let options = size.show(ui, &mut presentation.size);
    if purpose == FilePurpose::Record {
        ui.horizontal(|ui| {
            let label = ui.label("Frames a second");
            ui.add(DragValue::new(&mut presentation.fps).range(1..=HIGHEST_FPS)).labelled_by(label.id);
        });
    }
    ui.horizontal(|ui| {
        ui.checkbox(&mut presentation.labels.counter, "Generation counter");
        ui.checkbox(&mut presentation.labels.key, "Colour key");
    });
    options
}

struct Question<T> {
    title: &'static str,
    text: String,
    /// A button for each. One with no value cancels.
    answers: Vec<(String, Option<T>)>,
}

fn cancel<T>() -> (String, Option<T>) {
    ("Cancel".into(), None)
}

impl<T> Question<T> {
    fn ask(self, context: &egui::Context) -> Answer<T> {
        modal(context, self.title, USUAL_WIDTH, |ui| {
            ui.heading(self.title);
            ui.label(self.text);
            let mut answer = Answer::Pending;
            ui.horizontal_wrapped(|ui| {
                for (label, value) in self.answers {
                    if ui.button(label).clicked() {
                        answer = value.map_or(Answer::Cancelled, Answer::Given);
                    }
                }
            });
            answer
        })
    }
}

fn larger_board(offer: Offer, present: Grid) -> Question<Grid> {
    let trouble = if offer.fits { "needs more room to work than it has on" } else { "does not fit on" };
    let mut answers =
        Vec::from_iter(offer.larger.map(|size| (format!("Enlarge to {size}"), Some(present.resized(size)))));
    answers.push(("Use the plane".into(), Some(Grid::new(present.size, Edges::Infinite))));
    answers.extend(offer.fits.then(|| ("Keep this board".into(), Some(present))));
    answers.push(cancel());
    Question {
        title: "Use a larger board?",
        text: format!("This pattern {trouble} the {} board.", present.size),
        answers,
    }
}

fn gpu_failed(cause: &str) -> Question<Choice> {
    Question {
        title: "The graphics card has stopped",
        text: format!("{cause}\n\nYour board is not lost. The processor can work it out again, and go on from there."),
        answers: vec![("Go on with the CPU".into(), Some(Choice::GoOnWithCpu)), ("Quit".into(), Some(Choice::Quit))],
    }
}

fn unsaved_drawing() -> Question<Choice> {
    Question {
        title: "Save your drawing?",
        text: "It will be lost when the window closes.".into(),
        answers: vec![
            ("Save it".into(), Some(Choice::SaveAndQuit)),
            ("Quit without saving".into(), Some(Choice::Quit)),
            cancel(),
        ],
    }
}
