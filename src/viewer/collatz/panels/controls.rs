//! The explorer's side panel: what the view is, and its settings.

use super::readouts;
use crate::viewer::collatz::action::Action;
use crate::viewer::collatz::settings::{CoralSettings, FractalSettings, SPEED, View, WalkSettings};
use crate::viewer::collatz::walker::Walker;
use crate::viewer::common::action::ActionTable;
use crate::viewer::common::buttons::Buttons;
use crate::viewer::common::fields::{Field, Fields};
use crate::viewer::common::style::SLIDER_WIDTH;
use crate::viewer::common::widgets::{self, SIDE_PANEL_MARGIN, palette_menu, row_label};
use eframe::egui::{self, RichText, Slider, SliderClamping, WidgetInfo};
use std::ops::RangeInclusive;
use teem_collatz::coral::{ANGLE, COUNT};
use teem_collatz::fractal::{ITERATIONS, RADIUS};
use teem_collatz::{Limit, Viewport};
use teem_core::error::Result;
use teem_core::numbers::grouped;
use teem_pictures::Palette;

const THE_WALK: &str = "Halve an even number; triple an odd one and add one; repeat. Every start ever tried comes \
    down to 1, but nobody has proved that all do. The chart shows one start's way there.";

const THE_CORAL: &str = "These are the walks of many numbers, drawn backwards from 1, bending left at each even \
    number and right at each odd one. Walks that meet stay together, so they grow into a tree. Click a twig to \
    follow its number.";

const THE_FRACTAL: &str = "One smooth formula carries the rule from the integers to the whole complex plane. A \
    point's colour shows how soon it flies off as the formula is repeated; the blank islands never do. Click a point \
    to see where it goes.";

const TITLE_SIZE: f32 = 16.0;

/// The width of a field that shares its row with a slider.
const WIDTH_BESIDE_A_SLIDER: f32 = 66.0;

/// The angles that the sliders offer, in radians. Others can be typed.
const SLIDER_ANGLES: RangeInclusive<f64> = 0.0..=0.6;
const ANGLE_DECIMALS: usize = 3;

/// Explains the view, above its `controls`.
pub fn side_panel(ui: &mut egui::Ui, view: View, controls: impl FnOnce(&mut egui::Ui)) {
    let (title, explanation) = match view {
        View::Walk => ("The walk", THE_WALK),
        View::Coral => ("The coral", THE_CORAL),
        View::Fractal => ("The fractal", THE_FRACTAL),
    };
    widgets::side_panel(ui).show(ui, |ui| {
        egui::ScrollArea::vertical().id_salt(title).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().slider_width = SLIDER_WIDTH;
            ui.add_space(SIDE_PANEL_MARGIN);
            ui.label(RichText::new(title).strong().size(TITLE_SIZE));
            ui.label(explanation);
            ui.separator();
            controls(ui);
        });
    });
}

/// Each view's controls edit the settings that they are given.
pub struct Controls<'a> {
    fields: &'a mut Fields<Action>,
    buttons: Buttons<Action>,
}

impl<'a> Controls<'a> {
    pub fn new(fields: &'a mut Fields<Action>) -> Self {
        Self { fields, buttons: Buttons::new() }
    }

    pub fn clicked(self) -> Vec<Action> {
        self.buttons.clicked
    }

    pub fn walk(&mut self, ui: &mut egui::Ui, settings: &mut WalkSettings, walker: &mut Walker) {
        self.playback(ui, settings, walker);
        self.buttons.checkbox(ui, Action::ToggleScale, settings.logarithmic);
        choose_palette(ui, &mut settings.palette);
        ui.separator();
        readouts::walk(ui, walker);
    }

    pub fn coral(
        &mut self,
        ui: &mut egui::Ui,
        settings: &mut CoralSettings,
        walk: &mut WalkSettings,
        walker: &mut Walker,
    ) {
        self.whole_number(ui, Action::EditCount, &mut settings.count, &COUNT);
        self.angle(ui, Action::EditEvenAngle, &mut settings.even_angle);
        self.angle(ui, Action::EditOddAngle, &mut settings.odd_angle);
        choose_palette(ui, &mut settings.palette);
        ui.separator();
        self.buttons.checkbox(ui, Action::ToggleHighlight, settings.highlight);
        self.playback(ui, walk, walker);
        ui.separator();
        readouts::walk(ui, walker);
    }

    /// `clicked` is the point whose orbit is listed.
    pub fn fractal(&mut self, ui: &mut egui::Ui, settings: &mut FractalSettings, clicked: Option<[f64; 2]>) {
        let center = readouts::center(settings.viewport());
        self.field(ui, Action::EditCenter, center, &mut settings.center, Viewport::parse_center);
        let width = readouts::width(settings.viewport());
        self.field(ui, Action::EditWidth, width, &mut settings.width, |text| Viewport::WIDTH.real(text));
        self.whole_number(ui, Action::EditIterations, &mut settings.iterations, &ITERATIONS);
        let radius = readouts::real(settings.radius);
        self.field(ui, Action::EditRadius, radius, &mut settings.radius, |text| RADIUS.real(text));
        self.buttons.checkbox(ui, Action::ToggleIntegers, settings.integers);
        choose_palette(ui, &mut settings.palette);
        if let Some(point) = clicked {
            ui.separator();
            readouts::orbit(ui, point, settings.bailout());
        }
    }

    /// The walk's start, step and speed.
    fn playback(&mut self, ui: &mut egui::Ui, settings: &mut WalkSettings, walker: &mut Walker) {
        self.field(ui, Action::EditStart, settings.start.to_string(), &mut settings.start, str::parse);
        let last_step = walker.steps() as u32;
        let limit = Limit { noun: "a step of this walk", range: 0.0..=last_step.into() };
        let mut step = walker.step() as u32;
        let slide = |ui: &mut egui::Ui, step: &mut u32| ui.add(bare_slider(step, 0..=last_step));
        if self.sliding_field(ui, Action::GoTo, grouped(step), &mut step, |text| limit.whole(text), slide) {
            walker.go_to(step as usize);
        }
        speed_slider(ui, &mut settings.speed);
    }

    fn whole_number(&mut self, ui: &mut egui::Ui, action: Action, value: &mut u32, limit: &Limit) {
        let slide = |ui: &mut egui::Ui, value: &mut u32| ui.add(whole_slider(value, limit));
        self.sliding_field(ui, action, grouped(*value), value, |text| limit.whole(text), slide);
    }

    fn angle(&mut self, ui: &mut egui::Ui, action: Action, angle: &mut f64) {
        let slide = |ui: &mut egui::Ui, angle: &mut f64| {
            ui.add(bare_slider(angle, SLIDER_ANGLES).smart_aim(false).max_decimals(ANGLE_DECIMALS))
        };
        self.sliding_field(ui, action, angle.to_string(), angle, |text| ANGLE.real(text), slide);
    }

    /// A field that shows `text`, and changes `value` only to something good.
    fn field<T>(
        &mut self,
        ui: &mut egui::Ui,
        action: Action,
        text: String,
        value: &mut T,
        parse: impl Fn(&str) -> Result<T>,
    ) {
        if let Some(entered) = self.fields.show(ui, Field::new(action, text), parse) {
            *value = entered;
        }
    }

    /// The same with a slider beside it. Returns whether either was used.
    fn sliding_field<T: Copy + Into<f64>>(
        &mut self,
        ui: &mut egui::Ui,
        action: Action,
        text: String,
        value: &mut T,
        parse: impl Fn(&str) -> Result<T>,
        slide: impl FnOnce(&mut egui::Ui, &mut T) -> egui::Response,
    ) -> bool {
        let mut has_slid = false;
        let field = Field::new(action, text).width(WIDTH_BESIDE_A_SLIDER);
        let entered = self.fields.show_with(ui, field, parse, |ui| {
            let slider = slide(ui, value);
            slider.widget_info(|| WidgetInfo::slider(true, (*value).into(), format!("{} slider", action.label())));
            has_slid = slider.changed();
        });
        if let Some(entered) = entered {
            *value = entered;
        }
        has_slid || entered.is_some()
    }
}

fn choose_palette(ui: &mut egui::Ui, palette: &mut Palette) {
    if let Some(picked) = palette_menu(ui, *palette, Action::NextPalette.tooltip(ui.ctx())) {
        *palette = picked;
    }
}

fn speed_slider(ui: &mut egui::Ui, speed: &mut f64) {
    let context = ui.ctx();
    let tooltip = format!("Steps a second ({} and {})", Action::Slower.keys(context), Action::Faster.keys(context));
    ui.horizontal(|ui| {
        let label = row_label(ui, "Speed");
        let slider = ui.add(bare_slider(speed, SPEED.range).logarithmic(true).max_decimals(0));
        slider.labelled_by(label.id).on_hover_text(tooltip);
        ui.label(format!("{}/s", grouped(speed.round())));
    });
}

/// It leaves alone a typed value that lies beyond its ends.
fn bare_slider<T: egui::emath::Numeric>(value: &mut T, range: RangeInclusive<T>) -> Slider<'_> {
    Slider::new(value, range).show_value(false).clamping(SliderClamping::Edits)
}

fn whole_slider<'a>(value: &'a mut u32, limit: &Limit) -> Slider<'a> {
    bare_slider(value, *limit.range.start() as u32..=*limit.range.end() as u32).logarithmic(true)
}
