//! The choice of colours, and their legend.

use crate::viewer::common::action::ActionTable;
use crate::viewer::common::buttons::Buttons;
use crate::viewer::common::style::opaque;
use crate::viewer::common::widgets::palette_menu;
use crate::viewer::life::action::Action;
use crate::viewer::life::intent::Intent;
use crate::viewer::life::settings::LifeSettings;
use eframe::egui::{self, Align2, FontId, Role, Sense, WidgetInfo};
use teem_core::board::{OLDEST, Shading};
use teem_pictures::Palette;

pub fn choices(ui: &mut egui::Ui, settings: &LifeSettings) -> Vec<Intent> {
    let palette = palette_menu(ui, settings.palette, Action::NextPalette.tooltip(ui.ctx()));
    let mut buttons = Buttons::new();
    ui.horizontal(|ui| {
        buttons.checkbox(ui, Action::ToggleAges, settings.ages);
        buttons.checkbox(ui, Action::ToggleGridLines, settings.grid_lines);
    });
    let mut intents: Vec<_> = buttons.clicked.into_iter().map(Intent::Action).collect();
    intents.extend(palette.map(Intent::SetPalette));
    intents
}

/// A strip of shades with words beneath. Places along it go from 0 to 1.
pub struct Legend {
    shading: Shading,
    description: &'static str,
    /// Where each shade begins.
    shades: Vec<(f32, u8)>,
    words: Vec<(f32, &'static str)>,
}

impl Legend {
    /// `None` if all live cells look the same.
    pub fn of(shading: Shading) -> Option<Self> {
        match shading {
            Shading::None => None,
            Shading::Ages => Some(Self::of_ages()),
            Shading::States(states) => Some(Self::of_states(states)),
        }
    }

    fn of_states(states: u16) -> Self {
        let shade = |decay: u16| (decay * u16::from(Shading::States(states).last_shade())).div_ceil(states - 2) as u8;
        let place = |decay: u16| f32::from(decay) / f32::from(states - 1);
        Self {
            shading: Shading::States(states),
            description: "Legend: live cells, then the states through which they die. \
                Zoomed out, colour is the mean state and brightness the density.",
            shades: (0..states - 1).map(|decay| (place(decay), shade(decay))).collect(),
            words: vec![(0.0, "alive"), (1.0, "dying")],
        }
    }

    /// The scale is logarithmic, and ends one past the greatest age.
    fn of_ages() -> Self {
        const END: u8 = OLDEST + 2;
        let place = |age: u8| f32::from(age).ln() / f32::from(END).ln();
        let words = [(1, "age 1"), (2, "2"), (4, "4"), (8, "8"), (16, "16"), (32, "32"), (END, "64+")];
        Self {
            shading: Shading::Ages,
            description: "Legend: the generations that a cell has been alive. \
                Zoomed out, colour is the mean age and brightness the density.",
            shades: (0..=OLDEST).map(|survived| (place(survived + 1), survived)).collect(),
            words: words.map(|(age, text)| (place(age), text)).into(),
        }
    }

    pub fn show(&self, ui: &mut egui::Ui, palette: Palette) {
        const RIGHT_MARGIN: f32 = 8.0;
        const HEIGHT: f32 = 28.0;
        const STRIP_HEIGHT: f32 = 12.0;
        const FONT_SIZE: f32 = 11.0;
        let size = egui::vec2(ui.available_width() - RIGHT_MARGIN, HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, self.description));
        response.on_hover_text(self.description);
        let x_of = |place: f32| rect.left() + rect.width() * place;
        // Each patch runs to the end, under the later ones, so that no seams show.
        for &(place, shade) in &self.shades {
            let patch = egui::Rect::from_x_y_ranges(x_of(place)..=rect.right(), rect.top()..=rect.top() + STRIP_HEIGHT);
            ui.painter().rect_filled(patch, 0.0, opaque(palette.cell(self.shading, shade)));
        }
        for &(place, text) in &self.words {
            let anchor = if place >= 1.0 { Align2::RIGHT_BOTTOM } else { Align2::LEFT_BOTTOM };
            let position = egui::pos2(x_of(place), rect.bottom());
            ui.painter().text(position, anchor, text, FontId::proportional(FONT_SIZE), ui.visuals().text_color());
        }
    }
}
