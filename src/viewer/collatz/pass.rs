//! One pass over the Collatz mode: the keys, the panels and the canvas, then the dialog.

use super::action::Action;
use super::export::Ending;
use super::fractal;
use super::panels::controls::{self, Controls};
use super::panels::status_bar::{self, Job};
use super::panels::toolbar::Toolbar;
use super::settings::View;
use super::state::Explorer;
use crate::viewer::common::action::ActionTable;
use crate::viewer::common::dialog::Answer;
use crate::viewer::common::shell::{Input, Shell};
use eframe::egui;

impl Explorer {
    pub fn hear_from_export(&mut self, context: &egui::Context, shell: &mut Shell) {
        match self.export.poll(context) {
            Some(Ending::Saved(path)) => shell.notices.inform(format!("Saved {}", path.display())),
            Some(Ending::Stopped) => shell.notices.inform("Stopped: no picture was saved"),
            Some(Ending::Failed(error)) => shell.notices.report(&error),
            None => {}
        }
    }

    pub fn show(&mut self, ui: &mut egui::Ui, input: Input, shell: &mut Shell) {
        let context = &ui.ctx().clone();
        if input.keys_are_free {
            let actions = Action::take_from_keys(context);
            self.steering.navigator.steer_by_arrows(context);
            self.perform_actions(actions, context, shell);
        }
        self.walker.keep_up(context, &self.settings.walk);
        let settings_before = self.settings.clone();
        let actions = self.show_panels(ui);
        let readings_before = self.readings();
        egui::CentralPanel::no_frame().show(ui, |ui| self.show_canvas(ui, input.pointer_is_free));
        // The panels were drawn first, so they need another pass to show a change.
        if self.settings != settings_before || self.readings() != readings_before {
            context.request_repaint();
        }
        self.perform_actions(actions, context, shell);
    }

    /// What the panels show that the canvas can change, besides the settings.
    fn readings(&self) -> impl PartialEq + use<> {
        let fractal = &self.fractal;
        (self.walker.step(), self.coral.tally(), fractal.method(), fractal.clicked, fractal.pointed_at.clone())
    }

    fn show_panels(&mut self, ui: &mut egui::Ui) -> Vec<Action> {
        let view = self.settings.view;
        let toolbar = Toolbar { view, is_playing: self.walker.is_playing, shows_controls: self.shows_controls };
        let mut actions = toolbar.show(ui);

        let items = match view {
            View::Walk => status_bar::describe_step(&mut self.walker),
            View::Coral => status_bar::describe_coral(self.coral.tally(), &mut self.walker),
            View::Fractal => [self.fractal.method().into(), self.fractal.pointed_at.clone()],
        };
        actions.extend(status_bar::show(ui, self.job(), items));

        if self.shows_controls {
            let settings = &mut self.settings;
            let mut controls = Controls::new(&mut self.fields);
            controls::side_panel(ui, view, |ui| match view {
                View::Walk => controls.walk(ui, &mut settings.walk, &mut self.walker),
                View::Coral => controls.coral(ui, &mut settings.coral, &mut settings.walk, &mut self.walker),
                View::Fractal => controls.fractal(ui, &mut settings.fractal, self.fractal.clicked),
            });
            actions.extend(controls.clicked());
        }
        actions
    }

    /// The work that `Action::Cancel` would stop.
    fn job(&self) -> Option<Job> {
        let walking = self.walker.progress().map(|share_done| Job { name: "Walking", share_done });
        let saving = self.export.progress().map(|share_done| Job { name: "Saving the picture", share_done });
        walking.or(saving)
    }

    fn show_canvas(&mut self, ui: &mut egui::Ui, pointer_is_free: bool) {
        let settings = &mut self.settings;
        let zooms = match settings.view {
            View::Walk => self.chart.zooms(),
            View::Coral => self.coral.zooms(),
            View::Fractal => fractal::zooms(&settings.fractal),
        };
        let canvas = self.steering.canvas(ui, &format!("{:?} picture", settings.view), pointer_is_free, &zooms);
        self.canvas_rect = canvas.rect;
        let clicked_number = match settings.view {
            View::Walk => {
                self.chart.show(&canvas, &settings.walk, &mut self.walker);
                None
            }
            View::Coral => self.coral.show(&canvas, &settings.coral, &mut self.walker),
            View::Fractal => self.fractal.show(&canvas, &mut settings.fractal, &settings.walk.start),
        };
        if let Some(start) = clicked_number {
            settings.walk.start = start;
        }
        if settings.view != View::Fractal {
            self.fractal.stop_refining();
        }
    }

    pub fn show_dialog(&mut self, context: &egui::Context, shell: &mut Shell) {
        let Some(mut dialog) = self.dialog.take() else { return };
        match dialog.show(context, &mut self.settings.image_size) {
            Answer::Pending => self.dialog = Some(dialog),
            Answer::Cancelled => {}
            Answer::Given(file) => self.start_export(file, &mut shell.notices),
        }
    }
}
