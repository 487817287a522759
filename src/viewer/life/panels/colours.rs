//! The choice of colours, and their legend.

use super::states;
use crate::viewer::common::action::ActionTable;
use crate::viewer::common::style::opaque;
use crate::viewer::common::widgets::palette_menu;
use crate::viewer::life::action::Action;
use crate::viewer::life::board::Board;
use crate::viewer::life::intent::Intent;
use crate::viewer::life::settings::LifeSettings;
use eframe::egui::{self, Align2, FontId, Role, Sense, WidgetInfo};
use teem_core::board::{OLDEST, Shading};
use teem_core::numbers::counted;
use teem_pictures::Palette;

pub fn show(ui: &mut egui::Ui, board: &Board, settings: &LifeSettings) -> Vec<Intent> {
    let palette = palette_menu(ui, settings.palette, Action::NextPalette.tooltip(ui.ctx()));
    let ink = states::show(ui, board.rule(), settings.palette, board.ink());
    if settings.ages && board.rule().shows_ages() {
        explain_ages(ui, board, settings.palette);
    }
    palette.map(Intent::SetPalette).into_iter().chain(ink).collect()
}

/// The legend, or why there are no ages although they are wanted.
fn explain_ages(ui: &mut egui::Ui, board: &Board, palette: Palette) {
    let Some(frame) = &board.status.frame else { return };
    let reason = match (frame.shading, board.status.generations_until_true_ages) {
        (Shading::Ages, 0) => return legend(ui, palette),
        (Shading::Ages, left) => format!("Ages are unknown for {}.", counted(left, "more generation")),
        _ if board.grid().is_endless() => {
            "Brightness shows density. Ages need a small enough pattern, and 63 generations at up to 1,000 a second."
                .into()
        }
        _ if board.link.is_settled() => "There is no memory for this board's ages.".into(),
        _ => return,
    };
    ui.weak(reason);
}

/// A strip of shades with words beneath. The scale is logarithmic, and ends one past the greatest age.
fn legend(ui: &mut egui::Ui, palette: Palette) {
    const DESCRIPTION: &str = "Legend: the generations that a cell has been alive. Zoomed out, colour is the mean age \
        and brightness the density, with their differences stretched.";
    const END: u8 = OLDEST + 2;
    const RIGHT_MARGIN: f32 = 8.0;
    const HEIGHT: f32 = 28.0;
    const STRIP_HEIGHT: f32 = 12.0;
    const FONT_SIZE: f32 = 11.0;
    let (rect, response) =
        ui.allocate_exact_size(egui::vec2(ui.available_width() - RIGHT_MARGIN, HEIGHT), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, true, DESCRIPTION));
    response.on_hover_text(DESCRIPTION);
    let x_of = |age: u8| rect.left() + rect.width() * f32::from(age).ln() / f32::from(END).ln();
    // Each patch runs to the end, under the later ones, so that no seams show.
    for survived in 0..=OLDEST {
        let patch =
            egui::Rect::from_x_y_ranges(x_of(survived + 1)..=rect.right(), rect.top()..=rect.top() + STRIP_HEIGHT);
        ui.painter().rect_filled(patch, 0.0, opaque(palette.cell(Shading::Ages, survived)));
    }
    for (age, text) in [(1, "age 1"), (2, "2"), (4, "4"), (8, "8"), (16, "16"), (32, "32"), (END, "64+")] {
        let anchor = if age == END { Align2::RIGHT_BOTTOM } else { Align2::LEFT_BOTTOM };
        let position = egui::pos2(x_of(age), rect.bottom());
        ui.painter().text(position, anchor, text, FontId::proportional(FONT_SIZE), ui.visuals().text_color());
    }
}
