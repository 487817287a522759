//! What Life floats over the board: how the run has ended, the state of a recording, and what to do next.

use crate::studies::Outcome;
use crate::viewer::common::banners::Banner;
use crate::viewer::common::buttons::Buttons;
use crate::viewer::life::action::Action::{self, *};
use crate::viewer::life::editor::Editor;
use eframe::egui::{self, Align2, Button};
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
    let mut buttons = Buttons::new();
    let banner = Banner { name: "recording", side: Align2::LEFT_TOP, takes_clicks: true };
    banner.show(context, canvas, |ui| {
        buttons.widget(ui, Record, Button::new("Stop recording"));
        ui.colored_label(ui.visuals().error_fg_color, format!("Frame {}", grouped(frames)));
    });
    buttons.clicked
}

/// What the user can do next, with buttons for it.
pub struct Hint {
    text: String,
    actions: &'static [Action],
}

impl Hint {
    /// `cell_size` is in pixels.
    pub fn new(editor: &Editor, board_is_empty: bool, cell_size: f64) -> Option<Self> {
        if editor.stamp.is_some() {
            Some(Self { text: "Click to put it down".into(), actions: &[Turn, FlipAcross, FlipOver, Cancel] })
        } else if let Some(rect) = editor.selection
            && editor.gesture.is_none()
        {
            let text = format!("{}x{} selected", rect.width(), rect.height());
            Some(Self { text, actions: &[Cut, Copy, Erase, FillSelection, Cancel] })
        } else if board_is_empty && cell_size < SMALLEST_CELL_FOR_DRAWING {
            Some(Self { text: "The board is empty".into(), actions: &[NewDrawing, ShowPatterns, Random] })
        } else if board_is_empty {
            Some(Self { text: "Click or drag to draw cells, then press Start".into(), actions: &[] })
        } else {
            None
        }
    }

    pub fn show(&self, context: &egui::Context, canvas: egui::Rect) -> Vec<Action> {
        let mut buttons = Buttons::new();
        let banner = Banner { name: "hint", side: Align2::CENTER_BOTTOM, takes_clicks: !self.actions.is_empty() };
        banner.show(context, canvas, |ui| {
            ui.label(&self.text);
            buttons.plain(ui, self.actions);
        });
        buttons.clicked
    }
}
