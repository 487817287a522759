//! The legend of a rule's states, from which one is picked to draw in.

use crate::viewer::common::action::ActionTable;
use crate::viewer::common::style::{ACCENT, opaque};
use crate::viewer::common::widgets::row_label;
use crate::viewer::life::action::Action;
use crate::viewer::life::intent::Intent;
use eframe::egui::{self, Role, Sense, StrokeKind, WidgetInfo};
use teem_core::board::Shading;
use teem_core::rule::Rule;
use teem_pictures::{Colouring, Palette};

/// A swatch for each state but the empty one, unless there is no choice.
pub fn show(ui: &mut egui::Ui, rule: &Rule, palette: Palette, ink: u8) -> Option<Intent> {
    if rule.states() == 2 {
        return None;
    }
    ui.horizontal(|ui| {
        row_label(ui, "Draw in").on_hover_text(Action::NextState.tooltip(ui.ctx()));
        ui.add(egui::Label::new(describe(rule, ink)).truncate());
    });
    let colouring = Colouring::new(palette, rule);
    let mut picked = None;
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(3.0);
        for state in (1..rule.states()).map(|state| state as u8) {
            let colour = opaque(colouring.state(Shading::States(rule.states()), state));
            if swatch(ui, colour, state == ink, describe(rule, state)).clicked() {
                picked = Some(Intent::SetInk(state));
            }
        }
    });
    picked
}

fn swatch(ui: &mut egui::Ui, colour: egui::Color32, is_chosen: bool, name: String) -> egui::Response {
    const SIDE: f32 = 20.0;
    const RING: f32 = 2.0;
    let (rect, response) = ui.allocate_exact_size(egui::Vec2::splat(SIDE), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::RadioButton, true, is_chosen, &name));
    ui.painter().rect_filled(rect.shrink(RING + 1.0), 1.0, colour);
    if is_chosen || response.hovered() {
        ui.painter().rect_stroke(rect, 3.0, (RING, ACCENT), StrokeKind::Inside);
    }
    response.on_hover_text(name)
}

/// With its name, if it has one.
pub fn describe(rule: &Rule, state: u8) -> String {
    match rule.looks().map(|looks| looks.names.get(usize::from(state))) {
        Some(Some(Some(name))) => format!("{name} (state {state})"),
        None if state == 1 => "alive".into(),
        None if state > 1 => format!("dying, in state {state}"),
        _ => format!("state {state}"),
    }
}
