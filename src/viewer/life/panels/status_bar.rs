//! The line of figures along the bottom.

use super::states;
use crate::viewer::common::platform;
use crate::viewer::common::widgets::{self, STATUS_GAP};
use crate::viewer::life::canvas::Canvas;
use crate::viewer::life::session::{NamedObject, Status};
use eframe::egui;
use teem_core::board::{Frame, OLDEST, Shading};
use teem_core::numbers::grouped;
use teem_core::rule::Rule;
use teem_engines::EngineKind;

/// A narrower bar has two rows of two items. In points.
const NARROWEST_WITH_ONE_ROW: f32 = 620.0;

struct Item<'a> {
    text: String,
    /// The least that it takes, so that a changing number does not jostle its neighbours.
    width: f32,
    tip: &'a str,
}

pub fn show(ui: &mut egui::Ui, status: &Status, canvas: &Canvas) {
    let generation = format!("Generation {}", grouped(&status.facts.generation));
    let population = format!("Population {}", grouped(&status.population));
    let rule = shortened(status.facts.rule.to_string());
    let cell = match (canvas.hovered_cell(status.facts.grid.bounds()), &status.frame) {
        (Some(cell), Some(frame)) => describe_cell(cell, frame, status, canvas.named_object.as_ref()),
        _ => String::new(),
    };
    let items = [
        Item { text: generation, width: 125.0, tip: "Steps taken since the start" },
        Item { text: population, width: 145.0, tip: "Live cells" },
        Item { text: rule, width: 55.0, tip: "The rule: neighbours for birth, and for survival" },
        Item { text: describe_activity(status), width: 170.0, tip: &status.engine.text },
        Item { text: describe_engine(status), width: 0.0, tip: &status.engine.text },
        Item { text: describe_scale(canvas.navigator.camera.scale), width: 80.0, tip: "Pixels to cells" },
        Item { text: cell, width: 0.0, tip: "The cell under the pointer" },
    ];
    widgets::status_bar().show(ui, |ui| {
        // The rows depend on the width alone, so that a changing number cannot change the bar's height.
        if ui.available_width() < NARROWEST_WITH_ONE_ROW {
            row(ui, &items[..2]);
            row(ui, &items[2..4]);
            row(ui, &items[4..5]);
        } else {
            row(ui, &items);
        }
    });
}

/// The same for a screen reader.
pub fn in_words(status: &Status, canvas: &Canvas) -> String {
    let [generation, population] = [&status.facts.generation, &status.population].map(grouped);
    let activity = if status.is_moving() { "Running" } else { "Paused" };
    let scale = describe_scale(canvas.navigator.camera.scale);
    let rule = status.facts.grid_rule();
    format!(
        "{activity}. Generation {generation}. Population {population}. {rule}. {scale}. {}",
        describe_engine(status)
    )
}

/// A page says what it runs on, since that depends on the browser.
fn describe_engine(status: &Status) -> String {
    let Some(graphics) = platform::graphics() else { return String::new() };
    match status.engine.kind {
        EngineKind::Auto => graphics,
        EngineKind::Gpu => format!("GPU engine, {graphics}"),
        EngineKind::Hashlife => format!("HashLife, {graphics}"),
        _ => format!("CPU engine, {graphics}"),
    }
}

fn row(ui: &mut egui::Ui, items: &[Item<'_>]) {
    let items = Vec::from_iter(items.iter().filter(|item| !item.text.is_empty()));
    if items.is_empty() {
        return;
    }
    ui.horizontal(|ui| {
        for item in items {
            let label = ui.add(egui::Label::new(&item.text).truncate()).on_hover_text(item.tip);
            ui.add_space((item.width - label.rect.width()).max(STATUS_GAP));
        }
    });
}

fn describe_activity(status: &Status) -> String {
    if status.frame.is_none() {
        "Starting the engine".into()
    } else if status.travelling {
        "On the way (Esc stops)".into()
    } else if status.running {
        let rate = status.facts.grid.describe_rate(status.generations_a_second);
        let share = status.awake.as_ref().map(|awake| format!(", {:.1}% awake", 100.0 * awake.share));
        format!("{rate}/s{}", share.unwrap_or_default())
    } else {
        "Paused".into()
    }
}

fn describe_scale(pixels_a_cell: f64) -> String {
    let rounded = |ratio: f64| match ratio {
        ..10.0 => ((ratio * 10.0).round() / 10.0).to_string(),
        ..1e6 => grouped(ratio.round() as u64),
        _ => format!("2^{:.0}", ratio.log2()),
    };
    format!("Scale {}:{}", rounded(pixels_a_cell.max(1.0)), rounded(pixels_a_cell.recip().max(1.0)))
}

fn describe_cell([x, y]: [i64; 2], frame: &Frame, status: &Status, object: Option<&NamedObject>) -> String {
    let mut text = format!("Cell {x}, {y}");
    // Zoomed out, a frame does not tell single cells apart.
    if let Some(state) = frame.state_at(x, y) {
        let [_, shade] = frame.block(x, y);
        let shading = if status.generations_until_true_ages > 0 { Shading::None } else { frame.shading };
        text += &format!(": {}", describe_state(&status.facts.rule, state, shade, shading));
    }
    if let Some(object) = object.filter(|object| object.cell == [x, y]) {
        text += &format!(", in {}", object.name);
    }
    text
}

fn describe_state(rule: &Rule, state: u8, shade: u8, shading: Shading) -> String {
    match (state, shading) {
        (0, _) => "dead".into(),
        (_, Shading::Ages) if shade == OLDEST => format!("age {} or more", OLDEST + 1),
        (_, Shading::Ages) => format!("age {}", shade + 1),
        _ => states::describe(rule, state),
    }
}

/// Some rules take a hundred characters, and the side panel shows them whole.
fn shortened(rule: String) -> String {
    const KEPT: usize = 24;
    const ELLIPSIS: &str = "...";
    match rule.get(..KEPT) {
        Some(start) if rule.len() > KEPT + ELLIPSIS.len() => format!("{start}{ELLIPSIS}"),
        _ => rule,
    }
}
