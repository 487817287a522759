//! The dialog that lists a mode's gestures and keys.

use super::action::ActionTable;
use super::dialog::{self, Answer};
use super::style::{ACCENT, tighten_rows};
use super::widgets::{heading, pad_to_width};
use eframe::egui::{self, RichText};

const WIDTH: f32 = 1020.0;
const NARROWEST_COLUMN: usize = 320;
const MOST_COLUMNS: usize = 3;
const KEYS_WIDTH: f32 = 92.0;

/// The height that the title, the button and the margins leave the list without.
const RESERVED_HEIGHT: f32 = 120.0;

pub struct Section {
    title: &'static str,
    entries: Vec<Entry>,
}

struct Entry {
    keys: String,
    effect: &'static str,
}

/// `gestures` are what the mouse can do, each with its effect.
pub fn sections<A: ActionTable>(context: &egui::Context, gestures: &[(&str, &'static str)]) -> Vec<Section> {
    let entries = gestures.iter().map(|&(gesture, effect)| Entry { keys: gesture.into(), effect });
    let mut sections = vec![Section { title: "Mouse", entries: entries.collect() }];
    for group in A::GROUPS {
        let actions = group.actions.iter().filter(|action| action.is_offered());
        let entries = actions.map(|action| Entry { keys: action.keys(context), effect: action.tip() });
        sections.push(Section { title: group.title, entries: entries.collect() });
    }
    sections
}

pub fn show(context: &egui::Context, sections: &[Section]) -> Answer<()> {
    dialog::modal(context, "help", WIDTH, |ui| {
        ui.heading("Mouse and keys");
        let height = context.content_rect().height() - RESERVED_HEIGHT;
        egui::ScrollArea::vertical().max_height(height).show(ui, |ui| {
            let count = (ui.available_width() as usize / NARROWEST_COLUMN).clamp(1, MOST_COLUMNS);
            ui.columns(count, |columns| {
                for (ui, sections) in columns.iter_mut().zip(sections.chunks(sections.len().div_ceil(count))) {
                    column(ui, sections);
                }
            });
        });
        if ui.button("Close").clicked() { Answer::Cancelled } else { Answer::Pending }
    })
}

fn column(ui: &mut egui::Ui, sections: &[Section]) {
    tighten_rows(ui);
    for section in sections {
        heading(ui, section.title);
        for entry in &section.entries {
            ui.horizontal_top(|ui| {
                let keys = ui.label(RichText::new(&entry.keys).color(ACCENT));
                pad_to_width(ui, &keys, KEYS_WIDTH);
                ui.add(egui::Label::new(entry.effect).wrap());
            });
        }
    }
}
