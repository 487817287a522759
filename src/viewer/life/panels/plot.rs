//! The population against the generation.

use crate::viewer::common::style::ACCENT;
use eframe::egui::{self, Role, WidgetInfo};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot, PlotBounds, Points, uniform_grid_spacer};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use teem_core::numbers::{grouped, round_spacing};

const MOST_POINTS: usize = 600;

/// Points that are further apart than this share of the plot are not joined, since nothing is known of what lay between.
const LONGEST_JOINED_SHARE: f64 = 1.0 / 40.0;

/// The same for the frames of a board that is running, which are samples and not jumps.
const LONGEST_JOINED_SHARE_OF_A_RUN: f64 = 1.0 / 4.0;

const LEAST_HEIGHT: f32 = 110.0;
const GREATEST_HEIGHT: f32 = 220.0;
const MARGIN: f32 = 8.0;

#[derive(Default)]
pub struct PopulationPlot {
    points: Vec<Point>,
    was_running: bool,
}

pub struct Point {
    generation: f64,
    population: f64,
    /// Whether the board came to it by running.
    is_sample: bool,
}

impl PopulationPlot {
    /// Forgets any later generations, from which the board has gone back.
    pub fn add(&mut self, generation: &BigUint, population: &BigUint, is_running: bool) {
        let generation = generation.to_f64().unwrap_or(0.0);
        let population = population.to_f64().unwrap_or(0.0);
        let earlier = self.points.partition_point(|point| point.generation < generation);
        let known = self.points.get(earlier).filter(|point| point.generation == generation);
        let is_sample = known.map_or(is_running || self.was_running, |point| point.is_sample);
        self.was_running = is_running;
        self.points.truncate(earlier);
        self.points.push(Point { generation, population, is_sample });
        if self.points.len() > MOST_POINTS {
            // Thinning to an even spacing keeps the whole run in view.
            let spacing = 2.0 * (generation - self.points[0].generation) / MOST_POINTS as f64;
            self.points.dedup_by(|later, earlier| later.generation - earlier.generation < spacing);
        }
    }

    /// The generations and the populations that the axes cover.
    pub fn bounds(&self) -> PlotBounds {
        const FEWEST_GENERATIONS: f64 = 10.0;
        const HEADROOM: f64 = 1.06;
        let [first, last] =
            [self.points.first(), self.points.last()].map(|point| point.map_or(0.0, |point| point.generation));
        // Far on, f64 cannot tell ten generations apart.
        let span = (last - first).max(FEWEST_GENERATIONS).max(first * 1e-9);
        let highest = self.points.iter().map(|point| point.population).fold(1.0, f64::max);
        PlotBounds::from_min_max([first, 0.0], [first + span, highest * HEADROOM])
    }

    /// The points, in the stretches that are drawn as lines.
    pub fn stretches(&self) -> impl Iterator<Item = &[Point]> {
        let span = self.bounds().width();
        self.points.chunk_by(move |earlier, later| {
            let share = if later.is_sample { LONGEST_JOINED_SHARE_OF_A_RUN } else { LONGEST_JOINED_SHARE };
            later.generation - earlier.generation <= (share * span).max(1.0)
        })
    }

    pub fn show(&self, ui: &mut egui::Ui) {
        let label = |mark: GridMark, _: &_| axis_label(mark.value);
        let plot = Plot::new("population")
            .height((ui.available_height() - MARGIN).clamp(LEAST_HEIGHT, GREATEST_HEIGHT))
            .width(ui.available_width() - MARGIN)
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .x_grid_spacer(uniform_grid_spacer(round_steps))
            .custom_x_axes(vec![AxisHints::new_x().label_spacing(24.0..=32.0).formatter(label)])
            .custom_y_axes(vec![AxisHints::new_y().label_spacing(10.0..=14.0).min_thickness(34.0).formatter(label)]);
        let shown = plot.show(ui, |plot| {
            const DOT_RADIUS: f32 = 2.0;
            plot.set_plot_bounds(self.bounds());
            for stretch in self.stretches() {
                let places: Vec<_> = stretch.iter().map(|point| [point.generation, point.population]).collect();
                match places[..] {
                    [alone] => plot.points(Points::new("Population", alone).radius(DOT_RADIUS).color(ACCENT)),
                    _ => plot.line(Line::new("Population", places).color(ACCENT)),
                }
            }
        });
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
