//! The buttons along the top.

use crate::viewer::collatz::action::Action::{self, *};
use crate::viewer::collatz::settings::View;
use crate::viewer::common::buttons::Buttons;
use crate::viewer::common::widgets;
use eframe::egui;

pub struct Toolbar {
    pub view: View,
    pub is_playing: bool,
    pub shows_controls: bool,
}

impl Toolbar {
    pub fn show(&self, ui: &mut egui::Ui) -> Vec<Action> {
        let mut buttons = Buttons::new();
        widgets::toolbar(ui).show(ui, |ui| {
            widgets::suit_fingers(ui);
            ui.horizontal_wrapped(|ui| self.row(ui, &mut buttons));
        });
        buttons.clicked
    }

    fn row(&self, ui: &mut egui::Ui, buttons: &mut Buttons<Action>) {
        buttons.selectable(ui, Walk, self.view == View::Walk);
        buttons.selectable(ui, Coral, self.view == View::Coral);
        buttons.selectable(ui, Fractal, self.view == View::Fractal);
        ui.separator();
        if self.view == View::Fractal {
            buttons.disable(&[PlayOrPause, StepBack, Step, Rewind, Random]);
        }
        buttons.play_or_pause(ui, PlayOrPause, self.is_playing);
        buttons.plain(ui, &[StepBack, Step, Rewind, Random]);
        ui.separator();
        buttons.plain(ui, &[Fit, Reset, Export]);
        ui.separator();
        buttons.selectable(ui, ShowControls, self.shows_controls);
        buttons.plain(ui, &[Help]);
        ui.separator();
        buttons.plain(ui, &[Life]);
    }
}
