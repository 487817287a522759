//! The window's frame, and small widgets that look the same in every mode.

use clap::ValueEnum;
use eframe::egui::{self, ComboBox, Response, RichText, Role, Sense, WidgetInfo};
use teem_pictures::Palette;

/// The space above the first thing in the side panel.
pub const SIDE_PANEL_MARGIN: f32 = 6.0;

/// The least space between two items of a status bar.
pub const STATUS_GAP: f32 = 8.0;

pub fn toolbar(ui: &egui::Ui) -> egui::Panel {
    const MARGIN: f32 = 6.0;
    egui::Panel::top("toolbar").frame(egui::Frame::side_top_panel(ui.style()).inner_margin(MARGIN))
}

/// Gives a finger more room than a pointer needs, on a phone.
pub fn suit_fingers(ui: &mut egui::Ui) {
    const HEIGHT: f32 = 32.0;
    if is_upright_and_narrow(ui.ctx()) {
        ui.spacing_mut().interact_size.y = HEIGHT;
    }
}

pub fn status_bar() -> egui::Panel {
    egui::Panel::bottom("status")
}

/// Whether the window is shaped like a phone that is held upright.
pub fn is_upright_and_narrow(context: &egui::Context) -> bool {
    const WIDEST: f32 = 560.0;
    let size = context.content_rect().size();
    size.x <= WIDEST && size.x < size.y
}

/// On a phone it lies under the picture, which it would otherwise cover.
pub fn side_panel(ui: &egui::Ui) -> egui::Panel {
    const WIDTH: f32 = 304.0;
    if is_upright_and_narrow(ui.ctx()) {
        return egui::Panel::bottom("below").resizable(false).exact_size((ui.available_height() / 2.0).floor());
    }
    egui::Panel::right("side").resizable(false).exact_size(WIDTH)
}

/// Takes the rest of `ui` for a picture. `name` is what a screen reader calls it.
pub fn canvas(ui: &mut egui::Ui, name: &str) -> egui::Rect {
    let response = ui.allocate_response(ui.available_size().max(egui::Vec2::ZERO), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, name));
    response.rect
}

pub fn heading(ui: &mut egui::Ui, text: &str) {
    const SPACE_ABOVE: f32 = 5.0;
    ui.add_space(SPACE_ABOVE);
    ui.label(RichText::new(text).strong());
}

/// A label of a fixed width, so that the controls after such labels line up.
pub fn row_label(ui: &mut egui::Ui, text: &str) -> Response {
    const WIDTH: f32 = 50.0;
    let label = ui.label(text);
    pad_to_width(ui, &label, WIDTH);
    label
}

/// Adds space after a widget that is narrower than `width`.
pub fn pad_to_width(ui: &mut egui::Ui, widget: &Response, width: f32) {
    ui.add_space((width - widget.rect.width()).max(0.0));
}

pub fn warning(ui: &mut egui::Ui, text: &str) {
    ui.colored_label(ui.visuals().warn_fg_color, text);
}

/// Returns the palette that was picked, if it is another.
pub fn palette_menu(ui: &mut egui::Ui, shown: Palette, tooltip: String) -> Option<Palette> {
    const WIDTH: f32 = 188.0;
    let name = |palette| match palette {
        Palette::Cividis => "Cividis (colour-blind safe)".into(),
        _ => format!("{palette:?}"),
    };
    let mut picked = shown;
    ui.horizontal(|ui| {
        let label = row_label(ui, "Palette");
        let menu = ComboBox::from_id_salt("palette").width(WIDTH).selected_text(name(shown)).show_ui(ui, |ui| {
            for &palette in Palette::value_variants() {
                ui.selectable_value(&mut picked, palette, name(palette));
            }
        });
        menu.response.labelled_by(label.id).on_hover_text(tooltip);
    });
    (picked != shown).then_some(picked)
}

/// The choice after `value`, going round to the first.
pub fn next_choice<T: ValueEnum + PartialEq + Copy>(value: T) -> T {
    let choices = T::value_variants();
    let index = choices.iter().position(|&choice| choice == value).expect("the value is one of its type's variants");
    choices[(index + 1) % choices.len()]
}

/// What its documentation says of it.
pub fn describe_choice(value: &impl ValueEnum) -> String {
    value.to_possible_value().and_then(|value| value.get_help().map(ToString::to_string)).unwrap_or_default()
}
