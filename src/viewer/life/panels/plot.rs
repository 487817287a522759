//! The population against the generation.

use crate::viewer::common::style::ACCENT;
use eframe::egui::{self, Role, WidgetInfo};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot, uniform_grid_spacer};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use teem_core::numbers::{grouped, round_spacing};

const MOST_POINTS: usize = 600;
const LEAST_HEIGHT: f32 = 110.0;
const GREATEST_HEIGHT: f32 = 220.0;
const BOTTOM_MARGIN: f32 = 8.0;

#[derive(Default)]
pub struct PopulationPlot {
    /// Each is a generation and its population.
    points: Vec<[f64; 2]>,
}

impl PopulationPlot {
    /// Forgets any later generations, from which the board has gone back.
    pub fn add(&mut self, generation: &BigUint, population: &BigUint) {
        let generation = generation.to_f64().unwrap_or(0.0);
        let population = population.to_f64().unwrap_or(0.0);
        self.points.truncate(self.points.partition_point(|point| point[0] < generation));
        self.points.push([generation, population]);
        if self.points.len() > MOST_POINTS {
            // Thinning to an even spacing keeps the whole run in view.
            let spacing = 2.0 * (generation - self.points[0][0]) / MOST_POINTS as f64;
            self.points.dedup_by(|later, earlier| later[0] - earlier[0] < spacing);
        }
    }

    pub fn show(&self, ui: &mut egui::Ui) {
        let label = |mark: GridMark, _: &_| axis_label(mark.value);
        let plot = Plot::new("population")
            .height((ui.available_height() - BOTTOM_MARGIN).clamp(LEAST_HEIGHT, GREATEST_HEIGHT))
            .include_y(0.0)
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .x_grid_spacer(uniform_grid_spacer(round_steps))
            .custom_x_axes(vec![AxisHints::new_x().label_spacing(24.0..=32.0).formatter(label)])
            .custom_y_axes(vec![AxisHints::new_y().label_spacing(10.0..=14.0).min_thickness(34.0).formatter(label)]);
        let shown = plot.show(ui, |plot| plot.line(Line::new("Population", self.points.clone()).color(ACCENT)));
        shown.response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "Plot of the population"));
    }
}

/// Short enough for a narrow plot. Only whole numbers from zero up get one.
fn axis_label(value: f64) -> String {
    if value < 0.0 || value.fract() != 0.0 {
        return String::new();
    }
    match value {
        1e9.. => format!("{value:e}"),
        1e6.. => format!("{}M", value / 1e6),
        1e4.. => format!("{}k", value / 1e3),
        _ => grouped(value),
    }
}

/// Two to four marks. Powers of ten alone would often be too close to label, or too far apart to appear.
fn round_steps(GridInput { bounds: (from, to), .. }: GridInput) -> [f64; 3] {
    const MOST_MARKS: f64 = 4.0;
    let step = round_spacing(((to - from) / MOST_MARKS).max(1.0));
    [step, 10.0 * step, 100.0 * step]
}
