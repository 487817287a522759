//! The menu of built-in patterns.

use super::filter;
use crate::viewer::common::widgets::heading;
use crate::viewer::life::intent::Intent;
use crate::viewer::life::thumbnails::{Subject, Thumbnails};
use eframe::egui::{self, RichText, Role, Sense, WidgetInfo};
use teem_formats::builtin::{BUILTINS, Builtin};

const THUMBNAIL_SIDE: f32 = 60.0;
const DESCRIPTION_SIZE: f32 = 11.5;
const OPEN_TIP: &str = "Start afresh with this pattern alone";

#[derive(Default)]
pub struct PatternMenu {
    search: String,
}

impl PatternMenu {
    pub fn show(&mut self, ui: &mut egui::Ui, thumbnails: &mut Thumbnails, takes_focus: bool) -> Vec<Intent> {
        let is_entered = filter::field(ui, &mut self.search, "Enter opens the best match", takes_focus);
        let found = self.matching_patterns();
        if found.is_empty() {
            ui.weak("No pattern matches.");
        }
        let search = self.search.trim().to_lowercase().replace(' ', "-");
        let best = found.iter().find(|builtin| builtin.name.starts_with(&search)).or(found.first());
        let first = best.filter(|_| is_entered && !search.is_empty());
        let mut intents = Vec::from_iter(first.map(|builtin| Intent::Open(builtin.pattern().into())));
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for group in found.chunk_by(|a, b| a.kind() == b.kind()) {
                heading(ui, group[0].kind());
                for builtin in group {
                    intents.extend(ui.horizontal_top(|ui| entry(ui, builtin, thumbnails)).inner);
                }
            }
        });
        intents
    }

    /// Those that have every word of the search.
    fn matching_patterns(&self) -> Vec<&'static Builtin> {
        let search = self.search.to_lowercase().replace('-', " ");
        let matches = |builtin: &&Builtin| {
            let text = format!("{} {} {}", builtin.name, builtin.kind(), builtin.description()).to_lowercase();
            search.split_whitespace().all(|word| text.contains(word))
        };
        BUILTINS.iter().filter(matches).collect()
    }
}

fn entry(ui: &mut egui::Ui, builtin: &Builtin, thumbnails: &mut Thumbnails) -> Option<Intent> {
    let name = builtin.name;
    let (rect, picture) = ui.allocate_exact_size(egui::Vec2::splat(THUMBNAIL_SIDE), Sense::CLICK);
    picture.widget_info(|| WidgetInfo::labeled(Role::Image, true, format!("Picture of {name}")));
    thumbnails.paint(ui, rect, Subject::Builtin(name));
    let mut opens = picture.on_hover_text(OPEN_TIP).on_hover_cursor(egui::CursorIcon::PointingHand).clicked();
    let mut picks_up = false;
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.horizontal(|ui| {
            ui.spacing_mut().button_padding.x = 5.0;
            opens |= ui.button(RichText::new(name).strong()).on_hover_text(OPEN_TIP).clicked();
            let add = ui.button("Add").on_hover_text("Pick it up, to put it beside what is on the board");
            add.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Add {name}")));
            picks_up = add.clicked();
        });
        ui.label(RichText::new(builtin.description()).size(DESCRIPTION_SIZE));
    });
    if opens {
        Some(Intent::Open(builtin.pattern().into()))
    } else if picks_up {
        Some(Intent::PickUp(builtin.pattern().into()))
    } else {
        None
    }
}
