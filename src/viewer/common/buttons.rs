//! Buttons and check boxes that stand for actions.

use super::action::ActionTable;
use super::style::PLAY_BUTTON;
use eframe::egui::{self, Button, Checkbox, RichText};

/// Adds widgets with their actions' labels and tooltips, and collects the actions that are clicked.
pub struct Buttons<A> {
    disabled: Vec<A>,
    pub clicked: Vec<A>,
}

impl<A: ActionTable> Buttons<A> {
    pub fn new() -> Self {
        Self { disabled: Vec::new(), clicked: Vec::new() }
    }

    /// Greys out the widgets of these actions from now on.
    pub fn disable(&mut self, actions: &[A]) {
        self.disabled.extend(actions);
    }

    pub fn widget(&mut self, ui: &mut egui::Ui, action: A, widget: impl egui::Widget) {
        if !action.is_offered() {
            return;
        }
        let tooltip = action.tooltip(ui.ctx());
        let is_enabled = !self.disabled.contains(&action);
        let response = ui.add_enabled(is_enabled, widget);
        let response =
            if is_enabled { response.on_hover_text(tooltip) } else { response.on_disabled_hover_text(tooltip) };
        if response.clicked() {
            self.clicked.push(action);
        }
    }

    /// A plain button for each action.
    pub fn plain(&mut self, ui: &mut egui::Ui, actions: &[A]) {
        for &action in actions {
            self.widget(ui, action, Button::new(action.label()));
        }
    }

    pub fn selectable(&mut self, ui: &mut egui::Ui, action: A, is_selected: bool) {
        self.widget(ui, action, Button::new(action.label()).selected(is_selected));
    }

    pub fn checkbox(&mut self, ui: &mut egui::Ui, action: A, mut is_on: bool) {
        self.widget(ui, action, Checkbox::new(&mut is_on, action.label()));
    }

    /// A line of a menu, with its keys. One that is a setting shows whether it `is_on`.
    pub fn menu_item(&mut self, ui: &mut egui::Ui, action: A, label: &str, is_on: Option<bool>) {
        let keys = action.keys(ui.ctx());
        let text = if is_on == Some(true) { format!("{label}  ✔") } else { label.into() };
        self.widget(ui, action, Button::new(text).shortcut_text(keys));
    }

    /// The coloured button that starts and pauses. It keeps its width as its label changes.
    pub fn play_or_pause(&mut self, ui: &mut egui::Ui, action: A, is_playing: bool) {
        const WIDTH: f32 = 60.0;
        let label = if is_playing { "Pause" } else { action.label() };
        let button = Button::new(RichText::new(label).strong()).fill(PLAY_BUTTON).min_size(egui::vec2(WIDTH, 0.0));
        self.widget(ui, action, button);
    }
}
