//! What the Collatz mode owns.

use super::action::Action;
use super::coral::CoralView;
use super::export::Export;
use super::export_dialog::ExportDialog;
use super::fractal::FractalView;
use super::settings::CollatzSettings;
use super::steering::Steering;
use super::walk::WalkView;
use super::walker::Walker;
use crate::viewer::common::fields::Fields;
use eframe::egui;

pub struct Explorer {
    pub settings: CollatzSettings,
    pub walker: Walker,
    pub chart: WalkView,
    pub coral: CoralView,
    pub fractal: FractalView,
    pub canvas_rect: egui::Rect,
    pub(super) steering: Steering,
    pub shows_controls: bool,
    pub(super) fields: Fields<Action>,
    pub(super) export: Export,
    pub dialog: Option<ExportDialog>,
}

impl Explorer {
    pub fn new(settings: CollatzSettings, shows_controls: bool) -> Self {
        Self {
            settings,
            walker: Walker::default(),
            chart: WalkView::default(),
            coral: CoralView::default(),
            fractal: FractalView::default(),
            canvas_rect: egui::Rect::ZERO,
            steering: Steering::default(),
            shows_controls,
            fields: Fields::new(),
            export: Export::default(),
            dialog: None,
        }
    }

    /// Another mode gets the window. An export that has begun goes on.
    pub fn leave(&mut self) {
        self.fractal.stop_refining();
        self.dialog = None;
    }

    /// Whether a walk, a picture or an export is still to come.
    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        use super::settings::View;
        let is_drawing = match self.settings.view {
            View::Walk => self.chart.is_busy(),
            View::Coral => self.coral.is_busy(),
            View::Fractal => self.fractal.is_refining(),
        };
        is_drawing || self.walker.progress().is_some() || self.export.progress().is_some()
    }
}
