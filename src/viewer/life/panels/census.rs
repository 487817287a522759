//! The table of what the board consists of.

use super::inquiry::Inquiry;
use crate::studies::census::{Census, Entry};
use crate::viewer::common::widgets::{heading, pad_to_width};
use crate::viewer::life::intent::Intent;
use crate::viewer::life::session::Count;
use crate::viewer::life::thumbnails::{Subject, Thumbnails};
use eframe::egui::{self, Align, Label, Layout, Sense};
use teem_core::numbers::grouped;

const THUMBNAIL_SIDE: f32 = 32.0;

pub type CensusTable = Inquiry<Count>;

impl CensusTable {
    pub fn show(&mut self, ui: &mut egui::Ui, thumbnails: &mut Thumbnails) -> Option<Intent> {
        let intent = ui.horizontal(|ui| self.buttons(ui)).inner;
        if let Some(count) = &self.answer {
            table(ui, count, thumbnails);
        }
        intent
    }

    fn buttons(&mut self, ui: &mut egui::Ui) -> Option<Intent> {
        let mut intent = None;
        if self.is_under_way() {
            if ui.button("Stop counting").clicked() {
                self.stop();
            }
        } else if ui.button("Count again").on_hover_text("Take a census of the board as it is now").clicked() {
            intent = Some(Intent::TakeCensus);
        }
        if let Some(count) = &self.answer
            && ui.button("Copy table").on_hover_text("Copy the counts, to paste into a spreadsheet").clicked()
        {
            ui.ctx().copy_text(tab_separated(&count.census));
        }
        intent
    }
}

fn table(ui: &mut egui::Ui, Count { generation, rule, census }: &Count, thumbnails: &mut Thumbnails) {
    let objects = census.objects();
    heading(ui, &format!("Objects at generation {}: {}", grouped(generation), grouped(objects)));
    if let Some(remainder) = census.remainder() {
        ui.label(format!("Unclassified: {remainder}"))
            .on_hover_text("Cells that are no still life, oscillator or spaceship");
    }
    ui.separator();
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, THUMBNAIL_SIDE, census.entries.len(), |ui, rows| {
        for entry in &census.entries[rows] {
            ui.horizontal(|ui| {
                let (square, _) = ui.allocate_exact_size(egui::Vec2::splat(THUMBNAIL_SIDE), Sense::hover());
                thumbnails.paint(ui, square, Subject::Object(entry.apgcode.clone(), rule.clone()));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| row(ui, entry, objects));
            });
        }
    });
}

/// It is laid out from the right, so that the numbers line up and the name takes what is left.
fn row(ui: &mut egui::Ui, entry: &Entry, objects: u64) {
    const SCROLL_BAR_WIDTH: f32 = 8.0;
    const SHARE_WIDTH: f32 = 48.0;
    ui.add_space(SCROLL_BAR_WIDTH);
    let share = ui.weak(entry.share(objects));
    pad_to_width(ui, &share, SHARE_WIDTH);
    ui.label(grouped(entry.count));
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        let name = Label::new(entry.name.unwrap_or(&entry.apgcode)).truncate().show_tooltip_when_elided(false);
        ui.add(name).on_hover_text(&entry.apgcode);
    });
}

fn tab_separated(census: &Census) -> String {
    let mut text = String::from("apgcode\tname\tcount\n");
    for entry in &census.entries {
        text += &format!("{}\t{}\t{}\n", entry.apgcode, entry.name.unwrap_or(""), entry.count);
    }
    if census.remainder().is_some() {
        text += &format!("\tunclassified\t{}\n", census.unclassified_groups);
    }
    text
}
