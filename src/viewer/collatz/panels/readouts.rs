//! The numbers that the explorer's side panel reports.

use crate::viewer::collatz::walker::Walker;
use crate::viewer::common::style::tighten_rows;
use crate::viewer::common::widgets::{heading, row_label};
use eframe::egui::{self, Label};
use teem_collatz::Viewport;
use teem_collatz::fractal::Bailout;
use teem_core::numbers::{counted, grouped};

fn row(ui: &mut egui::Ui, name: &str, value: String) {
    ui.horizontal_top(|ui| {
        row_label(ui, name);
        ui.add(Label::new(egui::RichText::new(value).strong()).wrap());
    });
}

pub fn walk(ui: &mut egui::Ui, walker: &mut Walker) {
    const ROW_HEIGHT: f32 = 16.0;
    const SPACE_ABOVE_BUTTON: f32 = 4.0;
    let Some(walk) = walker.walk().cloned() else { return };
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    row(ui, "Length", counted(walk.steps(), "step"));
    row(ui, "", format!("{} odd and {} even", grouped(walk.odd_steps), grouped(walk.steps() - walk.odd_steps)));
    row(ui, "Peak", walk.peak.abridged());
    row(ui, "", format!("at step {}", grouped(walk.peak_step)));
    ui.add_space(SPACE_ABOVE_BUTTON);
    if ui.button("Copy the number").on_hover_text("Copy every digit of the number at this step").clicked() {
        ui.ctx().copy_text(walker.number().map(ToString::to_string).unwrap_or_default());
    }
}

pub fn orbit(ui: &mut egui::Ui, point: [f64; 2], bailout: Bailout) {
    const MOST_LISTED: usize = 12;
    let fate = match bailout.escape(point) {
        Some(escape) => format!("This orbit escapes at step {}", grouped(escape.steps)),
        None => format!("This orbit has not escaped by step {}", grouped(bailout.iterations)),
    };
    heading(ui, &fate);
    tighten_rows(ui);
    for (step, point) in bailout.orbit(point).take(MOST_LISTED).enumerate() {
        row(ui, &format!("z{step}"), complex(point));
    }
}

fn complex([x, y]: [f64; 2]) -> String {
    // Beyond this, an f64 is whole only because it has no digits left for a fraction.
    const LARGEST_EXACT_INTEGER: f64 = 1e15;
    let rounded = |part: f64| shortened(format!("{part:.5e}"));
    let real_part = if x.fract() == 0.0 && x.abs() < LARGEST_EXACT_INTEGER { grouped(x) } else { rounded(x) };
    if y == 0.0 {
        return real_part;
    }
    let sign = if y < 0.0 { '-' } else { '+' };
    format!("{real_part} {sign} {}i", rounded(y.abs()))
}

/// With enough decimals to come back to the same pixel.
pub fn center(viewport: Viewport) -> String {
    const DECIMALS_AT_WIDTH_ONE: f64 = 4.0;
    const MOST_DECIMALS: f64 = 20.0;
    let decimals = (DECIMALS_AT_WIDTH_ONE - viewport.width.log10()).clamp(0.0, MOST_DECIMALS) as usize;
    viewport.center.map(|part| shortened(format!("{part:.decimals$}"))).join(", ")
}

pub fn width(viewport: Viewport) -> String {
    shortened(format!("{:.4e}", viewport.width))
}

/// A rounded number without its trailing zeros.
fn shortened(number: String) -> String {
    number.parse().map_or(number, real)
}

/// With an exponent only where that is easier to read.
pub fn real(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        1e-4..1e6 => number.to_string(),
        _ => format!("{number:e}"),
    }
}
