//! The menus and buttons along the top. Only what is used all the time has a button.

use crate::viewer::common::action::ActionTable;
use crate::viewer::common::buttons::Buttons;
use crate::viewer::common::widgets;
use crate::viewer::life::action::Action::{self, *};
use crate::viewer::life::board::Board;
use crate::viewer::life::canvas::Canvas;
use crate::viewer::life::editor::Tool;
use crate::viewer::life::intent::Tab;
use crate::viewer::life::settings::LifeSettings;
use eframe::egui::{self, Button};

/// Each is a title, and groups of actions with a line between them.
const MENUS: [(&str, &[&[Action]]); 4] = [
    (
        "File",
        &[
            &[NewDrawing, Open, OpenClipboard, NextFile, PreviousFile],
            &[Save, Export, Record],
            &[CopyLink, Benchmark, Quit],
        ],
    ),
    ("Edit", &[&[Undo, Redo], &[Cut, Copy, Paste, SelectAll], &[DrawByKeys, NextState, PreviousState]]),
    (
        "Selection",
        &[
            &[Erase, EraseRest, FillSelection],
            &[Turn, FlipLeftRight, FlipTopBottom, Shrink],
            &[AdvanceSelection, AdvanceRest],
            &[Identify],
        ],
    ),
    (
        "View",
        &[
            &[FitBoard, FitSelection, Follow, ActualSize],
            &[ToggleAges, ToggleTrails, ToggleGridLines, ToggleHexagons, ToggleMinimap, ToggleAwakeTiles],
            &[ShowControls, HidePanels, FullScreen],
        ],
    ),
];

pub struct Toolbar<'a> {
    pub board: &'a Board,
    pub canvas: &'a Canvas,
    pub settings: &'a LifeSettings,
    pub tab: Option<Tab>,
}

impl Toolbar<'_> {
    pub fn show(&self, ui: &mut egui::Ui) -> Vec<Action> {
        let editor = &self.canvas.editor;
        let mut buttons = Buttons::new();
        if !self.board.status.can_undo {
            buttons.disable(&[Undo]);
        }
        if !self.board.status.can_redo {
            buttons.disable(&[Redo]);
        }
        if editor.selection.is_none() {
            buttons.disable(&[
                Cut,
                Copy,
                Erase,
                EraseRest,
                FillSelection,
                Shrink,
                AdvanceSelection,
                AdvanceRest,
                FitSelection,
            ]);
        }
        if editor.selection.is_none() && editor.stamp.is_none() {
            buttons.disable(&[Turn, FlipLeftRight, FlipTopBottom]);
        }
        if self.board.rule().states() == 2 {
            buttons.disable(&[NextState, PreviousState]);
        }
        widgets::toolbar(ui).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.spacing_mut().button_padding.x = 6.0;
            widgets::suit_fingers(ui);
            let row = if widgets::is_upright_and_narrow(ui.ctx()) { Self::short_row } else { Self::row };
            ui.horizontal_wrapped(|ui| row(self, ui, &mut buttons));
        });
        buttons.clicked
    }

    fn row(&self, ui: &mut egui::Ui, buttons: &mut Buttons<Action>) {
        let tool = self.canvas.editor.tool;
        for (title, groups) in MENUS {
            let button = egui::containers::menu::MenuButton::from_button(Button::new(title).frame_when_inactive(false));
            button.ui(ui, |ui| self.menu(ui, buttons, groups));
        }
        ui.separator();
        buttons.play_or_pause(ui, StartOrPause, self.board.status.is_moving());
        buttons.plain(ui, &[StepBack, Step, Reset]);
        ui.separator();
        buttons.plain(ui, &[Random, Clear]);
        ui.separator();
        buttons.selectable(ui, DrawTool, tool == Tool::Draw);
        buttons.selectable(ui, SelectTool, tool == Tool::Select);
        buttons.selectable(ui, PanTool, tool == Tool::Pan);
        ui.separator();
        buttons.plain(ui, &[Fit]);
        ui.separator();
        // With the side panel hidden, its tabs are out of reach.
        let hidden_panel = self.tab.is_none().then_some(ShowControls);
        for action in hidden_panel.into_iter().chain([CopyLink, Benchmark, Find, Help, Collatz]) {
            buttons.widget(ui, action, Button::new(action.label()).frame_when_inactive(false));
        }
    }

    /// For a phone, where all else goes into one menu.
    fn short_row(&self, ui: &mut egui::Ui, buttons: &mut Buttons<Action>) {
        ui.menu_button("Menu", |ui| {
            widgets::suit_fingers(ui);
            for (title, groups) in MENUS {
                ui.menu_button(title, |ui| self.menu(ui, buttons, groups));
            }
            self.menu(
                ui,
                buttons,
                &[&[StepBack, Reset, Clear], &[DrawTool, SelectTool, PanTool], &[CopyLink, Collatz]],
            );
        });
        buttons.play_or_pause(ui, StartOrPause, self.board.status.is_moving());
        buttons.plain(ui, &[Step, Random, Fit]);
        buttons.selectable(ui, ShowControls, self.tab.is_some());
    }

    fn menu(&self, ui: &mut egui::Ui, buttons: &mut Buttons<Action>, groups: &[&[Action]]) {
        for (index, group) in groups.iter().enumerate() {
            if index > 0 {
                ui.separator();
            }
            for &action in *group {
                let stops_recording = action == Record && self.board.status.recorded_frames.is_some();
                let label = if stops_recording { "Stop recording" } else { action.label() };
                buttons.menu_item(ui, action, label, self.is_on(action));
            }
        }
    }

    /// `None` unless the action turns something on and off.
    fn is_on(&self, action: Action) -> Option<bool> {
        Some(match action {
            Follow => self.canvas.navigator.follows,
            ToggleAges => self.settings.ages,
            ToggleTrails => self.settings.trails,
            ToggleGridLines => self.settings.grid_lines,
            ToggleHexagons => self.settings.hexagons,
            ToggleMinimap => self.settings.minimap,
            ToggleAwakeTiles => self.canvas.shows_awake_tiles,
            DrawTool => self.canvas.editor.tool == Tool::Draw,
            SelectTool => self.canvas.editor.tool == Tool::Select,
            PanTool => self.canvas.editor.tool == Tool::Pan,
            ShowControls => self.tab == Some(Tab::Controls),
            _ => return None,
        })
    }
}
