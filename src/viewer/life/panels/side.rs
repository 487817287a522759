//! The side panel, which shows one of three tabs.

use super::census::CensusTable;
use super::controls::Controls;
use super::patterns::PatternMenu;
use super::plot::PopulationPlot;
use crate::viewer::common::fields::Fields;
use crate::viewer::common::widgets::{self, SIDE_PANEL_MARGIN};
use crate::viewer::life::action::Action;
use crate::viewer::life::intent::Intent;
use eframe::egui;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    Controls,
    Patterns,
    Census,
}

pub struct SidePanel {
    /// `None` while the panel is hidden.
    pub tab: Option<Tab>,
    fields: Fields<Action>,
    pub plot: PopulationPlot,
    patterns: PatternMenu,
    pub census: CensusTable,
}

impl SidePanel {
    pub fn new(is_visible: bool) -> Self {
        Self {
            tab: is_visible.then_some(Tab::Controls),
            fields: Fields::new(),
            plot: PopulationPlot::default(),
            patterns: PatternMenu::default(),
            census: CensusTable::default(),
        }
    }

    pub fn set_visible(&mut self, is_visible: bool) {
        self.tab = is_visible.then_some(self.tab.unwrap_or(Tab::Controls));
    }

    /// Shows a tab, or hides it if it is shown. Either stops a census.
    pub fn toggle(&mut self, tab: Tab) {
        self.tab = if self.tab == Some(tab) { None } else { Some(tab) };
        self.census = CensusTable::default();
    }

    /// Goes to an action's field among the controls.
    pub fn focus(&mut self, action: Action) {
        self.tab = Some(Tab::Controls);
        self.fields.focus(action);
    }

    pub fn show(&mut self, ui: &mut egui::Ui, controls: &Controls<'_>) -> Vec<Intent> {
        let mut intents = Vec::new();
        let Some(tab) = self.tab else { return intents };
        widgets::side_panel().show(ui, |ui| {
            ui.add_space(SIDE_PANEL_MARGIN);
            match tab {
                Tab::Controls => intents.extend(controls.show(ui, &mut self.fields, &self.plot)),
                Tab::Patterns => intents.extend(self.patterns.show(ui, controls.settings.palette)),
                Tab::Census => intents.extend(self.census.show(ui)),
            }
        });
        intents
    }
}
