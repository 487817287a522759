//! What the pattern is, and what its file says of it.

use super::inquiry::Inquiry;
use crate::viewer::common::buttons::Buttons;
use crate::viewer::common::style::tighten_rows;
use crate::viewer::common::widgets::{heading, pad_to_width};
use crate::viewer::life::action::Action;
use crate::viewer::life::intent::Intent;
use crate::viewer::life::session::{Identified, Status};
use eframe::egui::{self, Label, RichText};
use teem_core::numbers::grouped;

/// Laying out more would slow the window. The file keeps them all.
const MOST_COMMENTS: usize = 1000;

pub type About = Inquiry<Identified>;

impl About {
    pub fn show(&mut self, ui: &mut egui::Ui, status: &Status, has_selection: bool) -> Vec<Intent> {
        let mut buttons = Buttons::new();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if !self.is_under_way() {
                let label = if has_selection { "Identify the selection" } else { "Identify the board" };
                buttons.widget(ui, Action::Identify, egui::Button::new(label));
            } else if ui.button("Stop identifying").clicked() {
                self.stop();
            }
            if let Some(identified) = &self.answer {
                identity(ui, identified);
            }
            ui.separator();
            notes(ui, status);
        });
        buttons.clicked.into_iter().map(Intent::Action).collect()
    }
}

fn capitalised(text: &str) -> String {
    text[..1].to_uppercase() + &text[1..]
}

fn identity(ui: &mut egui::Ui, Identified { generation, is_of_a_selection, identity }: &Identified) {
    const NAME_WIDTH: f32 = 62.0;
    // Any longer apgcode is still copied whole.
    const LONGEST_SHOWN: usize = 120;
    ui.heading(capitalised(identity.kind()));
    ui.weak(format!(
        "The {} at generation {}",
        if *is_of_a_selection { "selection" } else { "board" },
        grouped(generation)
    ));
    ui.scope(|ui| {
        tighten_rows(ui);
        for (name, text) in identity.details() {
            ui.horizontal_top(|ui| {
                let label = ui.weak(capitalised(name));
                pad_to_width(ui, &label, NAME_WIDTH);
                let text = text.get(..LONGEST_SHOWN).map_or(text.clone(), |start| format!("{start}…"));
                ui.add(Label::new(RichText::new(text).strong()).wrap());
            });
        }
    });
    if let Some(apgcode) = identity.cycle().and_then(|cycle| cycle.apgcode.as_ref())
        && ui.button("Copy apgcode").clicked()
    {
        ui.ctx().copy_text(apgcode.clone());
    }
}

fn notes(ui: &mut egui::Ui, status: &Status) {
    let notes = &status.facts.notes;
    if let Some(name) = notes.name.as_ref().or(status.run.title.as_ref()) {
        heading(ui, name);
    }
    if let Some(author) = &notes.author {
        ui.label(format!("By {author}"));
    }
    if notes.comments.is_empty() {
        ui.weak("There are no comments.");
    } else {
        let text = reflowed(&notes.comments[..notes.comments.len().min(MOST_COMMENTS)]);
        ui.add(Label::new(text).wrap().selectable(true));
    }
}

/// Comments are mostly wrapped for a wider page than the panel. A long line goes on in the next, unless that is set in.
fn reflowed(lines: &[String]) -> String {
    const SHORTEST_WRAPPED_LINE: usize = 55;
    let mut text = lines[0].clone();
    for [before, line] in lines.array_windows() {
        let goes_on = before.len() >= SHORTEST_WRAPPED_LINE && !line.trim().is_empty() && !line.starts_with("  ");
        text.extend(if goes_on { [" ", line.trim()] } else { ["\n", line] });
    }
    text
}
