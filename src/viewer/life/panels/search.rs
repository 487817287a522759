//! The soup search: its controls, and its finds with the rarest first.

use crate::studies::search::{Find, Record, Search, Soups};
use crate::viewer::advice::explain;
use crate::viewer::common::fields::text_edit;
use crate::viewer::common::widgets::{heading, row_label, warning};
use crate::viewer::life::intent::Intent;
use crate::viewer::life::searcher::Searcher;
use crate::viewer::life::thumbnails::{Subject, Thumbnails};
use clap::ValueEnum;
use eframe::egui::{self, Button, ComboBox, Label, Role, Sense, TextEdit, WidgetInfo};
use teem_core::numbers::{counted, grouped};
use teem_core::rule::Rule;
use teem_formats::Symmetry;

const THUMBNAIL_SIDE: f32 = 44.0;

#[derive(Default)]
pub struct SearchPanel {
    symmetry: Symmetry,
    /// If it is empty, each search draws a new one.
    root: String,
}

impl SearchPanel {
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        searcher: &Searcher,
        rule: &Rule,
        thumbnails: &mut Thumbnails,
    ) -> Option<Intent> {
        ui.add_enabled_ui(!searcher.is_running(), |ui| self.fields(ui));
        let mut intent = ui.horizontal(|ui| self.buttons(ui, searcher, rule)).inner;
        if let Some(error) = &searcher.failure {
            warning(ui, &explain(error));
        }
        match &searcher.record {
            Some(record) => intent = finds(ui, record, thumbnails).or(intent),
            None => _ = ui.weak(format!("Runs random 16x16 soups to ash under {rule}, and lists what they leave.")),
        }
        intent
    }

    fn fields(&mut self, ui: &mut egui::Ui) {
        ui.horizontal(|ui| {
            let label = row_label(ui, "Soups");
            let menu = ComboBox::from_id_salt("symmetry").width(64.0).selected_text(self.symmetry.to_string());
            let menu = menu.show_ui(ui, |ui| {
                for &symmetry in Symmetry::value_variants() {
                    ui.selectable_value(&mut self.symmetry, symmetry, symmetry.to_string());
                }
            });
            menu.response.labelled_by(label.id).on_hover_text("The soups' symmetry, as apgsearch names it");
            let edit = TextEdit::singleline(&mut self.root).hint_text("random root").desired_width(f32::INFINITY);
            let root = text_edit(ui, edit, false).on_hover_text("A soup's name is this and its index");
            root.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, "Root"));
        });
    }

    fn buttons(&self, ui: &mut egui::Ui, searcher: &Searcher, rule: &Rule) -> Option<Intent> {
        let start =
            |rule: &Rule, symmetry, root| Intent::StartSearch(Box::new(Search::endless(rule.clone(), symmetry, root)));
        let mut intent = None;
        if searcher.is_running() {
            intent = ui.button("Stop searching").clicked().then_some(Intent::StopSearch);
        } else if ui.button("New search").on_hover_text(format!("Search under {rule}, until it is stopped")).clicked() {
            let root = Some(self.root.trim().to_owned()).filter(|root| !root.is_empty());
            intent = Some(start(rule.of_live_cells(), self.symmetry, root));
        }
        let Some(record) = &searcher.record else { return intent };
        if !searcher.is_running() && ui.button("Go on").on_hover_text("Add more soups to this search").clicked() {
            let Soups { rule, symmetry, root, .. } = &record.soups;
            intent = Some(start(rule, *symmetry, Some(root.clone())));
        }
        if ui.button("Copy JSON").on_hover_text("Copy the record, which `teem search` can go on from").clicked() {
            ui.ctx().copy_text(record.to_json().to_string());
        }
        intent
    }
}

fn finds(ui: &mut egui::Ui, record: &Record, thumbnails: &mut Thumbnails) -> Option<Intent> {
    let soups = &record.soups;
    let finds = record.haul.rarest_first();
    let mut intent = None;
    heading(ui, &format!("{} in {}", counted(finds.len(), "kind"), counted(record.count(), "soup")));
    let rate = record.rate().map(|rate| format!(", {} a second", grouped(rate))).unwrap_or_default();
    ui.weak(format!("{}, {}{rate}", soups.rule, soups.symmetry)).on_hover_text(&record.device);
    if let Some(longest) = record.longest_lived.list().first() {
        let text = format!("Longest-lived: {} generations", grouped(longest.generations));
        if ui.link(text).on_hover_text(format!("Open {}", soups.name(longest.index))).clicked() {
            intent = Some(Intent::Open(soups.pattern(longest.index).into()));
        }
    }
    ui.separator();
    egui::ScrollArea::vertical().auto_shrink(false).show_rows(ui, THUMBNAIL_SIDE, finds.len(), |ui, rows| {
        for &(apgcode, find) in &finds[rows] {
            intent = ui.horizontal_top(|ui| row(ui, soups, apgcode, find, thumbnails)).inner.or(intent.take());
        }
    });
    intent
}

fn row(ui: &mut egui::Ui, soups: &Soups, apgcode: &str, find: &Find, thumbnails: &mut Thumbnails) -> Option<Intent> {
    let first = find.samples[0];
    let name = Record::name_of(apgcode).unwrap_or(apgcode);
    let (square, picture) = ui.allocate_exact_size(egui::Vec2::splat(THUMBNAIL_SIDE), Sense::CLICK);
    picture.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Picture of {name}")));
    thumbnails.paint(ui, square, Subject::Find(soups.clone(), apgcode.into(), first));
    let mut opens_the_object = picture.on_hover_cursor(egui::CursorIcon::PointingHand).clicked();
    let mut opens_the_soup = false;
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let title = Label::new(egui::RichText::new(name).strong()).truncate().show_tooltip_when_elided(false);
        let title = ui.add(title.sense(Sense::CLICK)).on_hover_cursor(egui::CursorIcon::PointingHand);
        opens_the_object |= title.on_hover_text(format!("Open {apgcode}")).clicked();
        ui.horizontal(|ui| {
            let soup = ui.add(Button::new("Soup").small()).on_hover_text(format!("Open {}", soups.name(first)));
            soup.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Soup of {name}")));
            opens_the_soup = soup.clicked();
            ui.weak(counted(find.count, "time"));
        });
    });
    if opens_the_soup {
        Some(Intent::Open(soups.pattern(first).into()))
    } else {
        opens_the_object.then(|| Intent::Open(soups.object_or_soup(apgcode, first).into()))
    }
}
