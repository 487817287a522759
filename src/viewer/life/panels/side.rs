//! The side panel, which shows one of its tabs.

use super::about::About;
use super::census::CensusTable;
use super::controls::Controls;
use super::files;
use super::patterns::PatternMenu;
use super::search::SearchPanel;
use crate::viewer::common::action::ActionTable;
use crate::viewer::common::fields::Fields;
use crate::viewer::common::widgets::{self, SIDE_PANEL_MARGIN};
use crate::viewer::life::action::Action;
use crate::viewer::life::browser::Browser;
use crate::viewer::life::intent::{Intent, Tab};
use crate::viewer::life::searcher::Searcher;
use crate::viewer::life::thumbnails::Thumbnails;
use eframe::egui::{self, Button};

/// Each with the action that shows it.
const TABS: [(Tab, Action); 6] = [
    (Tab::Controls, Action::ShowControls),
    (Tab::Patterns, Action::ShowPatterns),
    (Tab::Files, Action::ShowFiles),
    (Tab::Census, Action::ShowCensus),
    (Tab::Search, Action::ShowSearch),
    (Tab::About, Action::ShowAbout),
];

pub struct SidePanel {
    /// The last is shown. Each came in place of the one before, which comes back when it is closed.
    tabs: Vec<Tab>,
    /// Whether the tab has just been opened, so that what is typed goes to any search field that it has.
    is_new: bool,
    fields: Fields<Action>,
    patterns: PatternMenu,
    pub browser: Browser,
    pub census: CensusTable,
    search: SearchPanel,
    pub searcher: Searcher,
    pub about: About,
    pub thumbnails: Thumbnails,
}

impl SidePanel {
    pub fn new(is_visible: bool, thumbnails: Thumbnails, searcher: Searcher) -> Self {
        Self {
            tabs: Vec::from_iter(is_visible.then_some(Tab::Controls)),
            is_new: false,
            fields: Fields::new(),
            patterns: PatternMenu::default(),
            browser: Browser::new(),
            census: CensusTable::default(),
            search: SearchPanel::default(),
            searcher,
            about: About::default(),
            thumbnails,
        }
    }

    /// `None` while the panel is hidden.
    pub fn tab(&self) -> Option<Tab> {
        self.tabs.last().copied()
    }

    pub fn set_visible(&mut self, is_visible: bool) {
        if !is_visible {
            self.tabs.clear();
        } else if self.tabs.is_empty() {
            self.open(Tab::Controls);
        }
    }

    /// The controls are where the panel rests, so closing them hides it.
    pub fn open(&mut self, tab: Tab) {
        self.tabs.retain(|&earlier| earlier != tab && tab != Tab::Controls);
        self.tabs.push(tab);
        self.is_new = true;
        self.census.stop();
        if tab == Tab::Files {
            self.browser.refresh();
        }
    }

    pub fn close(&mut self) {
        self.tabs.pop();
        self.census.stop();
    }

    /// Goes to an action's field among the controls.
    pub fn focus(&mut self, action: Action) {
        self.open(Tab::Controls);
        self.fields.focus(action);
    }

    pub fn show(&mut self, ui: &mut egui::Ui, controls: &Controls<'_>, has_selection: bool) -> Vec<Intent> {
        let mut intents = Vec::new();
        let Some(tab) = self.tab() else { return intents };
        let is_new = std::mem::take(&mut self.is_new);
        let thumbnails = &mut self.thumbnails;
        thumbnails.set_palette(controls.settings.palette);
        widgets::side_panel(ui).show(ui, |ui| {
            ui.add_space(SIDE_PANEL_MARGIN);
            intents.extend(tab_strip(ui, tab));
            ui.separator();
            match tab {
                Tab::Controls => intents.extend(controls.show(ui, &mut self.fields)),
                Tab::Patterns => intents.extend(self.patterns.show(ui, thumbnails, is_new)),
                Tab::Files => intents.extend(files::show(
                    ui,
                    &mut self.browser,
                    &controls.settings.recent_files,
                    thumbnails,
                    is_new,
                )),
                Tab::Census => intents.extend(self.census.show(ui, thumbnails)),
                Tab::Search => intents.extend(self.search.show(ui, &self.searcher, controls.board.rule(), thumbnails)),
                Tab::About => intents.extend(self.about.show(ui, &controls.board.status, has_selection)),
            }
        });
        intents
    }
}

fn tab_strip(ui: &mut egui::Ui, shown: Tab) -> Option<Intent> {
    let mut intent = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.spacing_mut().button_padding.x = 2.75;
        for (tab, action) in TABS.into_iter().filter(|(_, action)| action.is_offered()) {
            if ui
                .add(Button::selectable(tab == shown, action.label()))
                .on_hover_text(action.tooltip(ui.ctx()))
                .clicked()
            {
                intent = Some(Intent::ShowTab(tab));
            }
        }
    });
    intent
}
