//! What Life floats over the board: how the run has ended, the state of a recording, and what to do next.

use crate::studies::Outcome;
use crate::viewer::common::action::ActionTable;
use crate::viewer::common::banners::Banner;
use crate::viewer::common::buttons::Buttons;
use crate::viewer::common::style::RECORDING;
use crate::viewer::common::widgets::describe_choice;
use crate::viewer::life::action::Action::{self, *};
use crate::viewer::life::canvas::Canvas;
use crate::viewer::life::intent::Intent;
use crate::viewer::life::session::{PasteMode, Status};
use clap::ValueEnum;
use eframe::egui::{self, Align2, Button, ProgressBar, Sense};
use teem_core::numbers::grouped;

/// On an empty board of smaller cells, the hint offers to zoom in rather than to draw. In pixels.
const SMALLEST_CELL_FOR_DRAWING: f64 = 4.0;

pub fn outcome(context: &egui::Context, canvas: egui::Rect, outcome: &Outcome) {
    let banner = Banner { name: "outcome", side: Align2::CENTER_TOP, takes_clicks: false };
    banner.show(context, canvas, |ui| {
        ui.strong(outcome.to_string());
    });
}

pub fn recording(context: &egui::Context, canvas: egui::Rect, frames: u64) -> Vec<Action> {
    const DOT_SIDE: f32 = 10.0;
    let mut buttons = Buttons::new();
    let banner = Banner { name: "recording", side: Align2::LEFT_TOP, takes_clicks: true };
    banner.show(context, canvas, |ui| {
        buttons.widget(ui, Record, Button::new("Stop recording"));
        let (dot, _) = ui.allocate_exact_size(egui::Vec2::splat(DOT_SIDE), Sense::hover());
        ui.painter().circle_filled(dot.center(), DOT_SIDE / 2.0, RECORDING);
        ui.strong(format!("Frame {}", grouped(frames)));
    });
    buttons.clicked
}

/// `share` is how much of the way to a generation is done.
pub fn progress(context: &egui::Context, canvas: egui::Rect, share: f32) -> Vec<Action> {
    const BAR_WIDTH: f32 = 180.0;
    let mut buttons = Buttons::new();
    let banner = Banner { name: "progress", side: Align2::CENTER_BOTTOM, takes_clicks: true };
    banner.show(context, canvas, |ui| {
        ui.add(ProgressBar::new(share).desired_width(BAR_WIDTH).show_percentage());
        buttons.widget(ui, Cancel, Button::new("Stop"));
    });
    buttons.clicked
}

/// What the user can do next, with buttons for it.
pub struct Hint {
    text: String,
    actions: &'static [Action],
    /// While there is a paste.
    paste_mode: Option<PasteMode>,
}

impl Hint {
    pub fn new(Canvas { editor, navigator, .. }: &Canvas, status: &Status) -> Option<Self> {
        let is_empty = status.frame.is_some() && status.population.bits() == 0;
        let (text, actions): (String, &[_]) = if let Some(stamp) = &editor.stamp {
            match stamp.other_rule(&status.facts.rule) {
                Some(rule) => (format!("Made for {rule}"), &[UseItsRule, Turn, FlipLeftRight, FlipTopBottom, Cancel]),
                None => ("Click or press Enter".into(), &[Turn, FlipLeftRight, FlipTopBottom, Cancel]),
            }
        } else if editor.cursor.is_some() {
            ("The arrows move the cursor, and Enter draws".into(), &[Cancel])
        } else if let Some(rect) = editor.selection.filter(|_| editor.gesture.is_none()) {
            (
                format!("{}x{} selected", rect.width(), rect.height()),
                &[Cut, Copy, Erase, FillSelection, Turn, Identify, Cancel],
            )
        } else if is_empty && (navigator.camera.scale < SMALLEST_CELL_FOR_DRAWING) {
            ("The board is empty".into(), &[NewDrawing])
        } else if is_empty {
            ("Click or drag to draw cells, then press Start".into(), &[])
        } else if navigator.is_close_up() {
            (
                format!(
                    "This is the middle of a {} soup. Scroll or pinch to zoom out, or press F.",
                    status.facts.grid.size
                ),
                &[],
            )
        } else {
            return None;
        };
        Some(Self { text, actions, paste_mode: editor.stamp.is_some().then_some(editor.paste_mode) })
    }

    pub fn show(&self, context: &egui::Context, canvas: egui::Rect) -> Vec<Intent> {
        let mut buttons = Buttons::new();
        let mut picked = None;
        let banner = Banner { name: "hint", side: Align2::CENTER_BOTTOM, takes_clicks: !self.actions.is_empty() };
        banner.show(context, canvas, |ui| {
            ui.label(&self.text);
            picked = self.paste_mode.and_then(|mode| paste_modes(ui, mode));
            buttons.plain(ui, self.actions);
        });
        buttons.clicked.into_iter().map(Intent::Action).chain(picked.map(Intent::SetPasteMode)).collect()
    }
}

fn paste_modes(ui: &mut egui::Ui, present: PasteMode) -> Option<PasteMode> {
    let mut picked = None;
    for &mode in PasteMode::value_variants() {
        let tooltip = format!("{} ({})", describe_choice(&mode), NextPasteMode.keys(ui.ctx()));
        if ui.selectable_label(mode == present, format!("{mode:?}")).on_hover_text(tooltip).clicked() {
            picked = Some(mode);
        }
    }
    picked
}
