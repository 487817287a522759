//! What each of the explorer's actions does.

use super::action::Action;
use super::export::{self, Writer};
use super::export_dialog::ExportDialog;
use super::settings::{CoralSettings, FractalSettings, SPEED, View, WalkSettings};
use super::state::Explorer;
use super::steering::Steering;
use crate::viewer::common::banners::Notices;
use crate::viewer::common::navigator::ZOOM_STEP;
use crate::viewer::common::shell::{Mode, Request, Shell};
use crate::viewer::common::widgets::next_choice;
use eframe::egui;
use std::path::PathBuf;
use teem_collatz::Start;
use teem_collatz::fractal::DEFAULT_VIEWPORT;

/// The factor by which a key changes the walk's speed.
const SPEED_STEP: f64 = 2.0;

impl Explorer {
    pub(super) fn perform_actions(&mut self, actions: Vec<Action>, context: &egui::Context, shell: &mut Shell) {
        for action in actions {
            if action != Action::Cancel {
                shell.notices.drop_old_warning();
            }
            self.perform(action, shell);
            context.request_repaint();
        }
    }

    fn perform(&mut self, action: Action, shell: &mut Shell) {
        let settings = &mut self.settings;
        let walker = &mut self.walker;
        match action {
            Action::Walk => settings.view = View::Walk,
            Action::Coral => settings.view = View::Coral,
            Action::Fractal => settings.view = View::Fractal,
            Action::Life => shell.request(Request::SwitchTo(Mode::Life)),
            Action::ShowControls => self.shows_controls = !self.shows_controls,
            Action::Help => shell.request(Request::Help),
            Action::Quit => shell.request(Request::Quit),
            Action::EditStart | Action::GoTo => self.focus(action, &[View::Walk, View::Coral]),
            Action::EditCount | Action::EditEvenAngle | Action::EditOddAngle => self.focus(action, &[View::Coral]),
            Action::EditCenter | Action::EditWidth | Action::EditIterations | Action::EditRadius => {
                self.focus(action, &[View::Fractal]);
            }
            Action::Random => settings.walk.start = Start::random(),
            Action::PlayOrPause => walker.play_or_pause(),
            Action::Step => walker.go_to(walker.step() + 1),
            Action::StepBack => walker.go_to(walker.step().saturating_sub(1)),
            Action::Rewind => walker.go_to(0),
            Action::Slower => settings.walk.speed = SPEED.nearest((settings.walk.speed / SPEED_STEP).round()),
            Action::Faster => settings.walk.speed = SPEED.nearest(settings.walk.speed * SPEED_STEP),
            Action::ToggleScale => settings.walk.logarithmic = !settings.walk.logarithmic,
            Action::ToggleHighlight => settings.coral.highlight = !settings.coral.highlight,
            Action::ToggleIntegers => settings.fractal.integers = !settings.fractal.integers,
            Action::Fit => self.fit(),
            Action::ZoomIn => self.steering.navigator.glide_zoom(ZOOM_STEP),
            Action::ZoomOut => self.steering.navigator.glide_zoom(1.0 / ZOOM_STEP),
            Action::NextPalette => {
                let palette = settings.palette_mut();
                *palette = next_choice(*palette);
            }
            Action::Reset => self.reset(),
            Action::Export => self.ask_for_file(&mut shell.notices),
            Action::Cancel => self.cancel(&mut shell.notices),
        }
    }

    /// Goes to an action's field. `views` are those that have it.
    fn focus(&mut self, action: Action, views: &[View]) {
        if !views.contains(&self.settings.view) {
            self.settings.view = views[0];
        }
        self.shows_controls = true;
        self.fields.focus(action);
    }

    fn fit(&mut self) {
        self.steering = Steering::default();
        match self.settings.view {
            View::Walk => self.chart.steps = None,
            View::Coral => self.coral.viewport = None,
            View::Fractal => self.settings.fractal.look_at(DEFAULT_VIEWPORT),
        }
    }

    fn reset(&mut self) {
        self.fit();
        match self.settings.view {
            View::Walk => {
                self.settings.walk = WalkSettings::default();
                self.walker.go_to(0);
            }
            View::Coral => self.settings.coral = CoralSettings::default(),
            View::Fractal => {
                self.settings.fractal = FractalSettings::default();
                self.fractal.clicked = None;
            }
        }
    }

    /// Each press cancels one thing, so that dismissing a warning does not also stop an export.
    fn cancel(&mut self, notices: &mut Notices) {
        let was_warning = notices.is_warning();
        notices.dismiss();
        if was_warning {
            return;
        }
        if self.walker.progress().is_some() {
            // Going back to the start of the walk in view stops the new one.
            let shown = self.walker.walk().map(|walk| walk.start.clone());
            self.settings.walk.start = shown.unwrap_or_else(|| WalkSettings::default().start);
        } else if self.export.progress().is_some() {
            self.export.stop();
        } else {
            self.fractal.clicked = None;
        }
    }

    fn ask_for_file(&mut self, notices: &mut Notices) {
        if self.export.progress().is_some() {
            return notices.inform("A picture is still being saved: wait for it, or stop it");
        }
        let name = format!("{:?}.png", self.settings.view).to_lowercase();
        self.dialog = Some(ExportDialog::new(&self.export.suggested_path(&name), self.settings.image_size));
    }

    pub(super) fn start_export(&mut self, file: PathBuf, notices: &mut Notices) {
        match self.picture_writer() {
            Some(writer) => self.export.start(file, writer).unwrap_or_else(|error| notices.report(&error)),
            None => notices.warn("The walk is not finished: export it once its chart shows"),
        }
    }

    /// `None` if the view is of a walk that is not finished.
    fn picture_writer(&self) -> Option<Writer> {
        let settings = &self.settings;
        let size = settings.image_size;
        let walk = self.walker.walk().cloned();
        let widened = |viewport| export::widened(viewport, self.canvas_rect, size);
        Some(match settings.view {
            View::Walk => export::chart(walk?, self.chart.steps, &settings.walk, size),
            View::Coral => {
                let mut style = self.coral.style(&settings.coral, size.pixels());
                style.viewport = style.viewport.map(widened);
                export::coral(settings.coral.count, walk.filter(|_| settings.coral.highlight), style)
            }
            View::Fractal => export::fractal(&settings.fractal, widened(settings.fractal.viewport()), size),
        })
    }
}
