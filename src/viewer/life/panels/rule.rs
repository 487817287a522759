//! The rule as text, as presets and as toggles.

use crate::viewer::common::fields::{Field, Fields};
use crate::viewer::common::widgets::{heading, row_label};
use crate::viewer::life::action::Action;
use crate::viewer::life::board::GridChoice;
use crate::viewer::life::intent::Intent;
use eframe::egui::{self, Button, Role, WidgetInfo};
use teem_core::board::{Grid, GridRule, Shape};
use teem_core::rule::{Counts, NAMED_RULES, Rule};
use teem_formats::Shelf;

/// The width of a field that shares its row with a menu.
pub const WIDTH_BESIDE_A_MENU: f32 = 104.0;

/// Larger than Life rules, which show little unless their soup has the right density.
const SHOWPIECES: [(&str, f64); 4] = [("Bosco's Rule", 0.45), ("Bugsmovie", 0.44), ("Waffle", 0.42), ("Globe", 0.46)];

/// Rules that add states to the cells that are there.
const RULES_TO_DRAW_IN: [&str; 2] = ["LifeHistory", "WireWorld"];

pub fn show(ui: &mut egui::Ui, fields: &mut Fields<Action>, rule: &Rule, grid: Grid, shelf: &Shelf) -> Vec<Intent> {
    // Only the suffix can show a grid that the edges' buttons do not offer.
    let suffix = (grid.shape != Shape::Plain).then_some(grid);
    let shown = GridRule { rule: rule.clone(), grid: suffix }.to_string();
    let field = Field::new(Action::EditRule, shown).width(WIDTH_BESIDE_A_MENU);
    let mut preset = None;
    let parse = |text: &str| shelf.clone().with_table_of(rule).rule_as_typed(text);
    let typed = fields.show_with(ui, field, parse, |ui| preset = presets_menu(ui, rule));
    let toggled = count_toggles(ui, rule);

    let mut intents = Vec::new();
    if let Some(typed) = typed {
        intents.extend(typed.grid.map(GridChoice::Whole).map(Intent::SetGrid));
        intents.push(Intent::SetRule(typed.rule));
    }
    intents.extend(toggled.map(Intent::SetRule).or(preset));
    intents
}

fn presets_menu(ui: &mut egui::Ui, present: &Rule) -> Option<Intent> {
    const MENU_WIDTH: f32 = 440.0;
    let mut chosen = None;
    let mut entry = |ui: &mut egui::Ui, name: &str, aside: &str, intent: &dyn Fn(Rule) -> Intent| {
        let rule: Rule = name.parse().expect("the name is built in");
        let button = Button::new(name).shortcut_text(aside).selected(rule.to_string() == present.to_string());
        if ui.add(button).clicked() {
            chosen = Some(intent(rule));
        }
    };
    let menu = ui.menu_button("Presets", |ui| {
        ui.set_width(MENU_WIDTH);
        ui.columns_const(|[left, right]| {
            for (name, spelling) in NAMED_RULES {
                entry(left, name, spelling, &Intent::SetRule);
            }
            heading(right, "Long range, with a new soup");
            for (name, density) in SHOWPIECES {
                entry(right, name, "", &|rule| Intent::ShowOff(rule, density));
            }
            heading(right, "To draw in");
            for name in RULES_TO_DRAW_IN {
                entry(right, name, "", &Intent::SetRule);
            }
        });
    });
    menu.response.on_hover_text("Well-known rules");
    chosen
}

/// Returns the rule that a click makes. A rule that depends on more than counts has no toggles.
fn count_toggles(ui: &mut egui::Ui, rule: &Rule) -> Option<Rule> {
    let block = rule.block()?;
    let Some(Counts { birth, survival }) = block.counts() else {
        ui.weak("This rule depends on where the neighbours are, not only on how many.");
        return None;
    };
    let neighbours = block.neighbourhood.neighbours();
    // A Generations rule cannot have B0.
    let allows_b0 = rule.states() == 2;
    let births = ToggleRow { title: "Birth", effect: "A dead cell comes to life", neighbours, allows_zero: allows_b0 };
    let survivals = ToggleRow { title: "Survival", effect: "A live cell lives on", neighbours, allows_zero: true };
    let toggled = Counts { birth: births.show(ui, birth), survival: survivals.show(ui, survival) };
    if toggled.birth == birth && toggled.survival == survival {
        return None;
    }
    rule.with_counts(toggled).ok()
}

/// A toggle for each number of live neighbours.
struct ToggleRow {
    title: &'static str,
    effect: &'static str,
    neighbours: u32,
    allows_zero: bool,
}

impl ToggleRow {
    /// `counts` has a bit for each number. Returns them as a click leaves them.
    fn show(&self, ui: &mut egui::Ui, mut counts: u16) -> u16 {
        let Self { title, effect, .. } = *self;
        ui.horizontal(|ui| {
            row_label(ui, title);
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 6.0;
            for count in 0..=self.neighbours {
                let bit = 1 << count;
                let is_on = counts & bit != 0;
                let is_allowed = count > 0 || self.allows_zero;
                let toggle = ui.add_enabled(is_allowed, Button::new(count.to_string()).selected(is_on));
                toggle.widget_info(|| {
                    WidgetInfo::selected(Role::CheckBox, is_allowed, is_on, format!("{title} {count}"))
                });
                if toggle.on_hover_text(format!("{effect} if {count} of its neighbours are alive")).clicked() {
                    counts ^= bit;
                }
            }
        });
        counts
    }
}
