//! The menus and buttons along the top.

use super::side::Tab;
use crate::viewer::common::action::ActionTable;
use crate::viewer::common::buttons::Buttons;
use crate::viewer::common::widgets;
use crate::viewer::life::action::Action::{self, *};
use crate::viewer::life::editor::Tool;
use crate::viewer::life::session::Status;
use eframe::egui::{self, Button};

/// A narrower toolbar leaves some buttons to the menus, so that it stays one row. In points.
const NARROWEST_WITH_ALL_BUTTONS: f32 = 1160.0;

pub struct Toolbar<'a> {
    pub status: &'a Status,
    pub tool: Tool,
    pub has_selection: bool,
    pub tab: Option<Tab>,
}

impl Toolbar<'_> {
    pub fn show(&self, ui: &mut egui::Ui) -> Vec<Action> {
        let mut buttons = Buttons::new();
        if !self.status.can_undo {
            buttons.disable(&[Undo]);
        }
        if !self.status.can_redo {
            buttons.disable(&[Redo]);
        }
        if !self.has_selection {
            buttons.disable(&[Cut, Copy, Erase, FillSelection]);
        }
        widgets::toolbar(ui).show(ui, |ui| {
            let is_wide = ui.available_width() >= NARROWEST_WITH_ALL_BUTTONS;
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = 6.0;
            ui.horizontal_wrapped(|ui| self.row(ui, &mut buttons, is_wide));
        });
        buttons.clicked
    }

    fn row(&self, ui: &mut egui::Ui, buttons: &mut Buttons<Action>, is_wide: bool) {
        self.menu(ui, buttons, "File", &[NewDrawing, Open, Save, Export, Record, Quit]);
        self.menu(ui, buttons, "Edit", &[Undo, Redo, SelectAll, Cut, Copy, Paste, Erase, FillSelection]);
        ui.separator();
        buttons.play_or_pause(ui, StartOrPause, self.status.is_moving());
        buttons.plain(ui, &[StepBack, Step, Reset]);
        ui.separator();
        buttons.plain(ui, &[Random, Clear]);
        if is_wide {
            buttons.plain(ui, &[NewDrawing]);
        }
        ui.separator();
        buttons.selectable(ui, DrawTool, self.tool == Tool::Draw);
        buttons.selectable(ui, SelectTool, self.tool == Tool::Select);
        buttons.selectable(ui, MoveTool, self.tool == Tool::Move);
        ui.separator();
        if is_wide {
            buttons.plain(ui, &[Undo, Redo]);
        }
        buttons.plain(ui, &[Fit]);
        ui.separator();
        buttons.selectable(ui, ShowPatterns, self.tab == Some(Tab::Patterns));
        buttons.selectable(ui, ShowCensus, self.tab == Some(Tab::Census));
        buttons.selectable(ui, ShowControls, self.tab == Some(Tab::Controls));
        buttons.plain(ui, &[Help]);
        ui.separator();
        buttons.plain(ui, &[Collatz]);
    }

    fn menu(&self, ui: &mut egui::Ui, buttons: &mut Buttons<Action>, title: &str, actions: &[Action]) {
        ui.menu_button(title, |ui| {
            for &action in actions {
                let stops_recording = action == Record && self.status.recorded_frames.is_some();
                let label = if stops_recording { "Stop recording" } else { action.label() };
                buttons.widget(ui, action, Button::new(label).shortcut_text(action.keys(ui.ctx())));
            }
        });
    }
}
