//! The controls for speed, rule, board, soup and colours.

use super::colours;
use super::plot::PopulationPlot;
use super::rule;
use crate::viewer::common::action::ActionTable;
use crate::viewer::common::buttons::Buttons;
use crate::viewer::common::fields::{Field, Fields};
use crate::viewer::common::style::SLIDER_WIDTH;
use crate::viewer::common::widgets::{describe_choice, heading, row_label};
use crate::viewer::life::action::Action;
use crate::viewer::life::board::{Board, GridChoice};
use crate::viewer::life::intent::Intent;
use crate::viewer::life::session::LONGEST_STRIDE;
use crate::viewer::life::settings::{LifeSettings, SPEEDS};
use clap::ValueEnum;
use eframe::egui::{self, Button, Slider};
use num_bigint::BigUint;
use teem_core::board::{Edges, Grid, Size};
use teem_core::error::{Error, Result, quoted};
use teem_core::numbers::{grouped, parse_count, parse_density};

/// The sides of the square boards in the menu of sizes.
const PRESET_SIDES: [u32; 7] = [64, 256, 1024, 2048, 4096, 16_384, 65_536];

/// A longer stride is written as a power of two, if it is one.
const LONGEST_IN_DIGITS: u64 = 1 << 16;

pub struct Controls<'a> {
    pub board: &'a Board,
    pub settings: &'a LifeSettings,
    pub plot: &'a PopulationPlot,
}

impl Controls<'_> {
    pub fn show(&self, ui: &mut egui::Ui, fields: &mut Fields<Action>) -> Vec<Intent> {
        let Self { board, settings, plot } = *self;
        let facts = &board.status.facts;
        // The plane has no size, and there it is that of a soup.
        let size = if facts.grid.is_plane() { board.soup_grid.size } else { facts.grid.size };
        let mut intents = Vec::new();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().slider_width = SLIDER_WIDTH;
            intents.extend(speed_slider(ui, settings));
            intents.extend(stride_field(ui, fields, board));
            intents.extend(generation_field(ui, fields, &facts.generation));
            ui.separator();
            intents.extend(rule::show(ui, fields, &facts.rule, facts.grid, &board.shelf));
            ui.separator();
            intents.extend(size_field(ui, fields, size));
            intents.extend(edges_buttons(ui, facts.grid));
            intents.extend(density_slider(ui, board.density));
            intents.extend(seed_field(ui, fields, facts.seed));
            ui.separator();
            intents.extend(colours::show(ui, board, settings));
            heading(ui, "Population");
            plot.show(ui);
        });
        intents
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

fn stride_field(ui: &mut egui::Ui, fields: &mut Fields<Action>, board: &Board) -> Vec<Intent> {
    let stride = if board.is_doubling { board.status.stride } else { board.stride };
    let is_a_long_power = stride > LONGEST_IN_DIGITS && stride.is_power_of_two();
    let shown = if is_a_long_power { format!("2^{}", stride.ilog2()) } else { stride.to_string() };
    let field = Field::new(Action::EditStride, shown).width(rule::WIDTH_BESIDE_A_MENU);
    let mut buttons = Buttons::new();
    let typed =
        fields.show_with(ui, field, parse_stride, |ui| buttons.checkbox(ui, Action::ToggleDoubling, board.is_doubling));
    buttons.clicked.into_iter().map(Intent::Action).chain(typed.map(Intent::SetStride)).collect()
}

fn parse_stride(text: &str) -> Result<u64> {
    let stride = u64::try_from(parse_count(text)?).ok().filter(|stride| (1..=LONGEST_STRIDE).contains(stride));
    stride.ok_or_else(|| Error::invalid("a stride is from 1 to 2^40 generations"))
}

fn generation_field(ui: &mut egui::Ui, fields: &mut Fields<Action>, present: &BigUint) -> Option<Intent> {
    let field = Field::new(Action::GoTo, String::new()).hint("generation, +N or -N");
    fields.show(ui, field, |text| parse_generation(text, present)).map(Intent::GoTo)
}

fn parse_generation(text: &str, present: &BigUint) -> Result<BigUint> {
    let text = text.trim();
    if let Some(distance) = text.strip_prefix('+') {
        return Ok(present + parse_count(distance)?);
    }
    let Some(distance) = text.strip_prefix(['-', '−']).map(parse_count).transpose()? else {
        return parse_count(text);
    };
    if distance > *present {
        return Err(Error::invalid(format!("the board is only at generation {}", grouped(present))));
    }
    Ok(present - distance)
}

fn size_field(ui: &mut egui::Ui, fields: &mut Fields<Action>, size: Size) -> Option<Intent> {
    let mut preset = None;
    let field = Field::new(Action::EditSize, size.to_string()).width(rule::WIDTH_BESIDE_A_MENU);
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
    typed.or(preset).map(GridChoice::Size).map(Intent::SetGrid)
}

fn edges_buttons(ui: &mut egui::Ui, grid: Grid) -> Option<Intent> {
    let mut intent = None;
    ui.horizontal(|ui| {
        row_label(ui, Action::NextEdges.label());
        for &edges in Edges::value_variants() {
            let tooltip = format!("{} ({})", describe_choice(&edges), Action::NextEdges.keys(ui.ctx()));
            let its_grid = Grid::new(grid.size, edges);
            let button = Button::new(format!("{edges:?}")).selected(its_grid == grid);
            if ui.add(button).on_hover_text(tooltip).clicked() {
                intent = Some(Intent::SetGrid(GridChoice::Edges(edges)));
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
    fields.show(ui, Field::new(Action::EditSeed, shown), parse_seed).map(Intent::BeginSoup)
}

fn parse_seed(text: &str) -> Result<u64> {
    text.trim().parse().map_err(|_| Error::invalid(format!("{} is not a seed: use a whole number", quoted(text))))
}
