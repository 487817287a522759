//! The file browser.

use super::filter;
use crate::viewer::advice;
use crate::viewer::common::folder::{Entry, name_of};
use crate::viewer::common::style::ACCENT;
use crate::viewer::common::widgets::warning;
use crate::viewer::life::browser::Browser;
use crate::viewer::life::intent::Intent;
use crate::viewer::life::thumbnails::{Subject, Thumbnails};
use eframe::egui::{self, Button, Label, Role, Sense, TextWrapMode, WidgetInfo, WidgetText};
use std::path::{Path, PathBuf};

const THUMBNAIL_SIDE: f32 = 40.0;
const ROW_MARGIN: f32 = 2.0;

pub fn show(
    ui: &mut egui::Ui,
    browser: &mut Browser,
    recent: &[PathBuf],
    thumbnails: &mut Thumbnails,
    takes_focus: bool,
) -> Option<Intent> {
    let is_entered = filter::field(ui, &mut browser.text, "words, or a path", takes_focus);
    browser.shows_recent &= browser.text.is_empty();
    places(ui, browser);
    let mut chosen = is_entered.then(|| entered_path(browser)).flatten();
    let folder = browser.folder.clone();
    let current = browser.current.clone();
    let recent: Vec<_> = recent.iter().map(|path| Entry { path: path.clone(), is_folder: false }).collect();
    let entries = match browser.shows_recent {
        true => Some(Ok(&recent)),
        false => browser.entries(ui.ctx()).map(Result::as_ref),
    };
    match entries {
        None => _ = ui.weak("Looking"),
        Some(Err(error)) => warning(ui, &advice::explain(error)),
        Some(Ok(entries)) if entries.is_empty() => _ = ui.weak("There are no patterns here."),
        Some(Ok(entries)) => chosen = chosen.or(list(ui, entries, &folder, current.as_deref(), thumbnails)),
    }
    chosen.map(Intent::OpenPath)
}

/// What is typed if there is such a file, and else the first that it has found.
fn entered_path(browser: &Browser) -> Option<PathBuf> {
    let typed = Some(browser.typed_path()).filter(|_| !browser.text.trim().is_empty())?;
    let found = browser.listed().first().filter(|_| !browser.words().is_empty() && !typed.exists());
    Some(found.map_or(typed, |entry| entry.path.clone()))
}

fn places(ui: &mut egui::Ui, browser: &mut Browser) {
    let above = browser.folder.parent().map(PathBuf::from);
    let places = [
        ("Up", "The folder above this one", above),
        ("Home", "Your home folder", std::env::home_dir()),
        ("Golly", "The patterns of the Golly that is installed", browser.gollys_patterns.clone()),
    ];
    ui.horizontal(|ui| {
        for (name, tip, folder) in places {
            let button = ui.add_enabled(folder.is_some(), Button::new(name)).on_hover_text(tip);
            if let Some(folder) = folder.filter(|_| button.clicked()) {
                browser.go_to(&folder);
            }
        }
        let recent = ui.add(Button::new("Recent").selected(browser.shows_recent));
        if recent.on_hover_text("The files that you last opened or saved").clicked() {
            browser.text.clear();
            browser.shows_recent = !browser.shows_recent;
        }
    });
    if !browser.shows_recent {
        ui.add(Label::new(egui::RichText::new(browser.folder.display().to_string()).weak()).wrap());
    }
}

fn list(
    ui: &mut egui::Ui,
    entries: &[Entry],
    folder: &Path,
    current: Option<&Path>,
    thumbnails: &mut Thumbnails,
) -> Option<PathBuf> {
    let height = THUMBNAIL_SIDE + 2.0 * ROW_MARGIN;
    let place = entries.iter().position(|entry| Some(&*entry.path) == current);
    let mut area = egui::ScrollArea::vertical().id_salt(folder).auto_shrink(false);
    // The list follows the keys for the next and the previous file.
    let last_place =
        ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(egui::Id::unique("current file")), place));
    if let Some(place) = place.filter(|_| place != last_place && !ui.ui_contains_pointer()) {
        area = area.vertical_scroll_offset((place as f32 * height - ui.available_height() / 2.0).max(0.0));
    }
    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    area.show_rows(ui, height, entries.len(), |ui, rows| {
        for index in rows {
            if row(ui, &entries[index], folder, Some(index) == place, thumbnails).clicked() {
                clicked = Some(entries[index].path.clone());
            }
        }
    });
    clicked
}

fn row(
    ui: &mut egui::Ui,
    entry: &Entry,
    folder: &Path,
    is_current: bool,
    thumbnails: &mut Thumbnails,
) -> egui::Response {
    const GAP: f32 = 8.0;
    let size = egui::vec2(ui.available_width(), THUMBNAIL_SIDE + 2.0 * ROW_MARGIN);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_current, entry.name()));
    if is_current || response.hovered() || response.has_focus() {
        let fill = if is_current { ui.visuals().selection.bg_fill } else { ui.visuals().widgets.hovered.weak_bg_fill };
        ui.painter().rect_filled(rect, 3.0, fill);
    }
    let square = egui::Rect::from_min_size(rect.min + egui::Vec2::splat(ROW_MARGIN), egui::Vec2::splat(THUMBNAIL_SIDE));
    if entry.is_folder {
        paint_folder(ui.painter(), square);
    } else {
        thumbnails.paint(ui, square, Subject::File(entry.path.clone()));
    }
    // A file that a search has found, or a recent one, also says where it is.
    let elsewhere = entry.path.parent().filter(|parent| *parent != folder).map(name_of);
    let lines = [(entry.name(), ui.visuals().strong_text_color())]
        .into_iter()
        .chain(elsewhere.map(|name| (name, ui.visuals().weak_text_color())));
    let width = rect.right() - square.right() - 2.0 * GAP;
    let lay_out = |text: String| {
        WidgetText::from(text).into_galley(ui, Some(TextWrapMode::Truncate), width, egui::TextStyle::Body)
    };
    let lines: Vec<_> = lines.map(|(text, colour)| (lay_out(text), colour)).collect();
    let mut top = rect.center().y - lines.iter().map(|(line, _)| line.size().y).sum::<f32>() / 2.0;
    for (line, colour) in lines {
        let corner = egui::pos2(square.right() + GAP, top);
        top += line.size().y;
        ui.painter().galley(corner, line, colour);
    }
    response.on_hover_text(entry.path.display().to_string())
}

fn paint_folder(painter: &egui::Painter, square: egui::Rect) {
    const CORNER_RADIUS: f32 = 2.0;
    let colour = ACCENT.lerp_to_gamma(egui::Color32::BLACK, 0.4);
    let body = egui::Rect::from_center_size(square.center() + egui::vec2(0.0, 2.0), egui::vec2(26.0, 18.0));
    painter.rect_filled(
        egui::Rect::from_min_size(body.min - egui::vec2(0.0, 4.0), egui::vec2(11.0, 8.0)),
        CORNER_RADIUS,
        colour,
    );
    painter.rect_filled(body, CORNER_RADIUS, colour);
}
