//! The window's colours and spacing.

use eframe::egui::{self, Color32};

/// For selections, plots and the names of keys.
pub const ACCENT: Color32 = Color32::from_rgb(110, 190, 255);
pub const RECORDING: Color32 = Color32::from_rgb(255, 92, 92);
pub const PLAY_BUTTON: Color32 = Color32::from_rgb(28, 116, 84);
const BUTTON: Color32 = Color32::from_rgb(48, 52, 64);

pub const SLIDER_WIDTH: f32 = 118.0;

pub fn install(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.spacing.button_padding = egui::vec2(8.0, 3.0);
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.interact_size.y = 21.0;
        style.interaction.selectable_labels = false;
        style.visuals.panel_fill = Color32::from_rgb(23, 25, 32);
        style.visuals.window_fill = Color32::from_rgb(28, 31, 39);
        style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(220);
        style.visuals.widgets.inactive.weak_bg_fill = BUTTON;
        style.visuals.widgets.inactive.bg_fill = BUTTON;
        // A blinking cursor would keep a paused window drawing.
        style.visuals.text_cursor.blink = false;
    });
}

/// Sets rows of plain text closer together than rows of controls.
pub fn tighten_rows(ui: &mut egui::Ui) {
    ui.spacing_mut().interact_size.y = 14.0;
    ui.spacing_mut().item_spacing.y = 3.0;
}

/// A palette's colour, for egui.
pub fn opaque([red, green, blue, _]: [u8; 4]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}
