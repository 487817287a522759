//! The line along the bottom: any long job, and two items about the view.

use crate::viewer::collatz::action::Action;
use crate::viewer::collatz::coral::Tally;
use crate::viewer::collatz::walker::Walker;
use crate::viewer::common::buttons::Buttons;
use crate::viewer::common::platform::POLL_INTERVAL;
use crate::viewer::common::widgets::{self, STATUS_GAP};
use eframe::egui::{self, Label, ProgressBar};
use teem_core::numbers::grouped;

const PROGRESS_BAR_WIDTH: f32 = 120.0;
const PROGRESS_BAR_HEIGHT: f32 = 8.0;

/// The least that an item takes where there is room, so that a changing number does not jostle its neighbour.
const ITEM_WIDTH: f32 = 210.0;

/// Work in the background that the user can stop.
pub struct Job {
    pub name: &'static str,
    pub share_done: f32,
}

pub fn show(ui: &mut egui::Ui, job: Option<Job>, items: [String; 2]) -> Vec<Action> {
    let mut buttons = Buttons::new();
    widgets::status_bar().show(ui, |ui| {
        ui.horizontal(|ui| {
            if let Some(job) = job {
                ui.label(job.name);
                let bar = ProgressBar::new(job.share_done);
                ui.add(bar.desired_width(PROGRESS_BAR_WIDTH).desired_height(PROGRESS_BAR_HEIGHT));
                buttons.plain(ui, &[Action::Cancel]);
                ui.ctx().request_repaint_after(POLL_INTERVAL);
            }
            for text in items {
                let label = ui.add(Label::new(text).truncate());
                let width = ITEM_WIDTH.min(ui.available_width() / 2.0);
                ui.add_space((width - label.rect.width()).max(STATUS_GAP));
            }
        });
    });
    buttons.clicked
}

pub fn describe_step(walker: &mut Walker) -> [String; 2] {
    let place = format!("Step {} of {}", grouped(walker.step()), grouped(walker.steps()));
    let Some(number) = walker.number() else { return Default::default() };
    let next = if number.is_one() {
        "is the end"
    } else if number.is_odd() {
        "is odd, so triple it and add one"
    } else {
        "is even, so halve it"
    };
    [place, format!("{} {next}", number.abridged())]
}

pub fn describe_coral(tally: Option<Tally>, walker: &mut Walker) -> [String; 2] {
    let tally = tally.map(|tally| format!("{} paths in {} strokes", grouped(tally.paths), grouped(tally.strokes)));
    [tally.unwrap_or_default(), describe_step(walker).join(": ")]
}
