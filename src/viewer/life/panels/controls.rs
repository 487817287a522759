//! The controls for speed, rule, board, soup and colours.

use super::colours::{self, Legend};
use super::plot::PopulationPlot;
use super::{rule, states};
use crate::viewer::common::action::ActionTable;
use crate::viewer::common::buttons::Buttons;
use crate::viewer::common::fields::{Field, Fields};
use crate::viewer::common::style::SLIDER_WIDTH;
use crate::viewer::common::widgets::{heading, row_label};
use crate::viewer::life::action::Action;
use crate::viewer::life::intent::Intent;
use crate::viewer::life::session::{LARGEST_STEP_EXPONENT, Status};
use crate::viewer::life::settings::{LifeSettings, SPEEDS};
use clap::ValueEnum;
use eframe::egui::{self, Button, Slider};
use teem_core::board::{Edges, Grid, Size};
use teem_core::error::{Error, Result, quoted};
use teem_core::numbers::{grouped, parse_count, parse_density};
use teem_formats::Shelf;

/// The sides of the square boards in the menu of sizes.
const PRESET_SIDES: [u32; 7] = [64, 256, 1024, 2048, 4096, 16_384, 65_536];

/// A longer step is written as a power of two.
const LARGEST_EXPONENT_IN_DIGITS: u32 = 16;

pub struct Controls<'a> {
    pub status: &'a Status,
    /// Whether the status reflects every command.
    pub is_settled: bool,
    pub settings: &'a LifeSettings,
    pub step_exponent: u32,
    pub density: f64,
    /// The state that the user draws in.
    pub ink: u8,
    pub shelf: &'a Shelf,
    /// Whether the view follows the pattern.
    pub follows: bool,
}

impl Controls<'_> {
    pub fn show(&self, ui: &mut egui::Ui, fields: &mut Fields<Action>, plot: &PopulationPlot) -> Vec<Intent> {
        let facts = &self.status.facts;
        let mut intents = Vec::new();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().slider_width = SLIDER_WIDTH;
            intents.extend(speed_slider(ui, self.settings));
            intents.extend(stride_slider(ui, self.step_exponent));
            intents.extend(generation_field(ui, fields));
            ui.separator();
            intents.extend(rule::show(ui, fields, &facts.rule, facts.grid, self.shelf));
            intents.extend(states::show(ui, &facts.rule, self.settings.palette, self.ink));
            ui.separator();
            intents.extend(size_field(ui, fields, facts.grid));
            intents.extend(edges_buttons(ui, facts.grid));
            if facts.grid.is_endless() {
                let mut buttons = Buttons::new();
                buttons.checkbox(ui, Action::Follow, self.follows);
                intents.extend(buttons.clicked.into_iter().map(Intent::Action));
            }
            intents.extend(density_slider(ui, self.density));
            intents.extend(seed_field(ui, fields, facts.seed));
            ui.separator();
            intents.extend(colours::choices(ui, self.settings));
            self.explain_colours(ui);
            heading(ui, "Population");
            plot.show(ui);
        });
        intents
    }

    /// The legend, or why there are no ages although they are wanted.
    fn explain_colours(&self, ui: &mut egui::Ui) {
        let Some(frame) = &self.status.frame else { return };
        let rule = &self.status.facts.rule;
        if rule.looks().is_some() && !rule.shows_ages() {
            ui.weak("Each state has its colour, as under Draw with.");
        } else if let Some(legend) = Legend::of(frame.shading) {
            legend.show(ui, self.settings.palette);
        } else if self.settings.ages && self.status.facts.grid.is_endless() {
            ui.weak(
                "Brightness shows density. Ages need a small enough pattern, and 63 generations at up to 1,000 a second.",
            );
        } else if self.settings.ages && self.is_settled {
            ui.weak("There is no memory for this board's ages.");
        }
    }
}

fn speed_slider(ui: &mut egui::Ui, settings: &LifeSettings) -> Option<Intent> {
    let context = ui.ctx();
    let tooltip = format!("Steps a second ({} and {})", Action::Slower.keys(context), Action::Faster.keys(context));
    let speed = settings.speed;
    let mut index = settings.speed_index();
    let row = ui.horizontal(|ui| {
        let label = row_label(ui, "Speed");
        let slider = ui.add(Slider::new(&mut index, 0..=SPEEDS.len() - 1).show_value(false));
        ui.label(if speed.is_finite() { format!("{}/s", grouped(speed as u64)) } else { "flat out".into() });
        slider.labelled_by(label.id).on_hover_text(tooltip)
    });
    row.inner.changed().then_some(Intent::SetSpeed(index))
}

fn stride_slider(ui: &mut egui::Ui, mut exponent: u32) -> Option<Intent> {
    let context = ui.ctx();
    let tooltip = format!(
        "Generations in a step ({} and {})",
        Action::ShorterStep.keys(context),
        Action::LongerStep.keys(context)
    );
    let row = ui.horizontal(|ui| {
        let label = row_label(ui, "Stride");
        let slider = ui.add(Slider::new(&mut exponent, 0..=LARGEST_STEP_EXPONENT).show_value(false));
        ui.label(if exponent <= LARGEST_EXPONENT_IN_DIGITS { grouped(1 << exponent) } else { format!("2^{exponent}") });
        slider.labelled_by(label.id).on_hover_text(tooltip)
    });
    row.inner.changed().then_some(Intent::SetStepExponent(exponent))
}

fn generation_field(ui: &mut egui::Ui, fields: &mut Fields<Action>) -> Option<Intent> {
    let field = Field::new(Action::GoTo, String::new()).hint("generation");
    fields.show(ui, field, parse_count).map(Intent::GoTo)
}

fn size_field(ui: &mut egui::Ui, fields: &mut Fields<Action>, grid: Grid) -> Option<Intent> {
    let mut preset = None;
    let field = Field::new(Action::EditSize, grid.size.to_string()).width(rule::WIDTH_BESIDE_A_MENU);
    let typed = fields.show_with(ui, field, str::parse, |ui| {
        let menu = ui.menu_button("Sizes", |ui| {
            for size in PRESET_SIDES.map(Size::square) {
                if ui.button(size.to_string()).clicked() {
                    preset = Some(size);
                }
            }
        });
        menu.response.on_hover_text("Resize the board, keeping its cells");
    });
    let size = typed.or(preset)?;
    Some(Intent::SetGrid(grid.resized(size)))
}

fn edges_buttons(ui: &mut egui::Ui, grid: Grid) -> Option<Intent> {
    let mut intent = None;
    ui.horizontal(|ui| {
        row_label(ui, Action::NextEdges.label());
        for &edges in Edges::value_variants() {
            let help = edges.to_possible_value().and_then(|value| value.get_help().map(ToString::to_string));
            let tooltip = format!("{} ({})", help.unwrap_or_default(), Action::NextEdges.keys(ui.ctx()));
            let its_grid = Grid::new(grid.size, edges);
            let button = Button::new(format!("{edges:?}")).selected(its_grid == grid);
            if ui.add(button).on_hover_text(tooltip).clicked() {
                intent = Some(Intent::SetGrid(its_grid));
            }
        }
    });
    intent
}

fn density_slider(ui: &mut egui::Ui, mut density: f64) -> Option<Intent> {
    let row = ui.horizontal(|ui| {
        let label = row_label(ui, "Density");
        let slider = Slider::new(&mut density, 0.0..=1.0)
            .custom_formatter(|density, _| as_percentage(density))
            .custom_parser(|text| parse_density(&format!("{}%", text.trim().trim_end_matches('%'))).ok());
        ui.add(slider).labelled_by(label.id).on_hover_text("The share of cells that Random brings to life")
    });
    row.inner.changed().then_some(Intent::SetDensity(density))
}

/// With up to four decimals.
fn as_percentage(share: f64) -> String {
    format!("{}%", (share * 1e6).round() / 1e4)
}

fn seed_field(ui: &mut egui::Ui, fields: &mut Fields<Action>, seed: Option<u64>) -> Option<Intent> {
    let shown = seed.map(|seed| seed.to_string()).unwrap_or_default();
    fields.show(ui, Field::new(Action::EditSeed, shown), parse_seed).map(Intent::FillWithSoup)
}

fn parse_seed(text: &str) -> Result<u64> {
    text.trim().parse().map_err(|_| Error::invalid(format!("{} is not a seed: use a whole number", quoted(text))))
}
