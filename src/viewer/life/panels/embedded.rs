//! The few controls of a board that lies in another page.

use crate::viewer::common::buttons::Buttons;
use crate::viewer::common::widgets;
use crate::viewer::life::action::Action::{self, *};
use crate::viewer::life::session::Status;
use eframe::egui;
use teem_core::numbers::grouped;

/// No other key does anything.
pub const ACTIONS: [Action; 10] = [StartOrPause, Step, Reset, Fit, StepBack, Slower, Faster, ZoomIn, ZoomOut, Cancel];

pub fn show(ui: &mut egui::Ui, status: &Status) -> Vec<Action> {
    let mut buttons = Buttons::new();
    widgets::status_bar().show(ui, |ui| {
        ui.horizontal(|ui| {
            buttons.play_or_pause(ui, StartOrPause, status.is_moving());
            buttons.plain(ui, &[Step, Reset, Fit]);
            ui.add(egui::Label::new(format!("Generation {}", grouped(&status.facts.generation))).truncate());
        });
    });
    buttons.clicked
}
