//! Line plots, as PNG or SVG files.

use super::lettering::{font, shortened};
use super::picture::encode_png;
use plotters::coord::Shift;
use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use teem_core::error::Result;
use teem_core::platform::files::write_file;

pub struct Plot {
    pub title: String,
    /// Side by side.
    pub panels: Vec<Panel>,
}

pub struct Panel {
    pub x_label: String,
    pub y_label: String,
    /// On both axes. Points at 0 are then left out.
    pub is_logarithmic: bool,
    pub curves: Vec<Curve>,
}

#[derive(Clone)]
pub struct Curve {
    /// For the legend, unless it is empty.
    pub name: String,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// How far its bar reaches either way.
    pub error: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PlotKind {
    Png,
    Svg,
}

impl PlotKind {
    pub fn of(path: &Path) -> Option<Self> {
        let has = |ending: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        has("png").then_some(Self::Png).or(has("svg").then_some(Self::Svg))
    }
}

impl Plot {
    pub fn save(&self, path: &Path, kind: PlotKind) -> Result<()> {
        write_file(path, |out| self.write(out, kind))
    }

    fn write(&self, mut out: impl Write, kind: PlotKind) -> io::Result<()> {
        let width = if self.panels.len() == 1 { 880 } else { 560 * self.panels.len() as u32 };
        let height = 520;
        if kind == PlotKind::Svg {
            let mut text = String::new();
            self.draw(SVGBackend::with_string(&mut text, (width, height)).into_drawing_area(), 1)?;
            return out.write_all(text.as_bytes());
        }
        // plotters does not smooth thick lines, so it draws at twice the size of a picture that is twice the SVG's.
        let (width, height) = (2 * width as usize, 2 * height as usize);
        let mut large = vec![0; 3 * 4 * width * height];
        self.draw(
            BitMapBackend::with_buffer(&mut large, (2 * width as u32, 2 * height as u32)).into_drawing_area(),
            4,
        )?;
        let mean = |byte: usize| {
            let x = byte / 3 % width;
            let y = byte / 3 / width;
            let channel = byte % 3;
            let four = [0, 1, 2 * width, 2 * width + 1].map(|near| large[3 * (4 * width * y + 2 * x + near) + channel]);
            (four.into_iter().map(u16::from).sum::<u16>() / 4) as u8
        };
        encode_png(out, [width as u32, height as u32], &(0..3 * width * height).map(mean).collect::<Vec<_>>())
    }

    /// `scale` is the pixels to a unit of length.
    fn draw<B: DrawingBackend>(&self, sheet: DrawingArea<B, Shift>, scale: u32) -> io::Result<()> {
        let draw = || {
            sheet.fill(&WHITE)?;
            let below = sheet.margin(12 * scale, 0, 0, 0).titled(&shortened(&self.title, 80), (font(), 22 * scale))?;
            for (panel, area) in self.panels.iter().zip(below.split_evenly((1, self.panels.len()))) {
                let [x, y] = panel.ranges();
                if panel.is_logarithmic {
                    let [x, y] =
                        [x, y].map(|range| range.clone().log_scale().with_key_points(logarithmic_ticks(range)));
                    panel.draw(&area, x, y, scale)?;
                } else {
                    panel.draw(&area, x, y, scale)?;
                }
            }
            sheet.present()
        };
        draw().map_err(|cause| io::Error::other(cause.to_string()))
    }
}

impl Panel {
    fn shown<'a>(&self, curve: &'a Curve) -> impl Iterator<Item = &'a Point> + Clone {
        let is_logarithmic = self.is_logarithmic;
        curve.points.iter().filter(move |point| !is_logarithmic || point.x > 0.0 && point.y > 0.0)
    }

    /// Never empty, whatever the points.
    fn ranges(&self) -> [Range<f64>; 2] {
        let points = self.curves.iter().flat_map(|curve| self.shown(curve));
        let has_bars = points.clone().any(|point| point.error.is_some());
        let ends = |of: fn(&Point) -> f64| {
            let values = points.clone().map(of);
            values.clone().reduce(f64::min).zip(values.reduce(f64::max)).unwrap_or((1.0, 1.0))
        };
        let (left, right) = ends(|point| point.x);
        let (bottom, top) = ends(|point| point.y + point.error.unwrap_or(0.0));
        if self.is_logarithmic {
            return [left..right.max(2.0 * left), bottom / 1.5..top * 1.5];
        }
        let is_narrow = right - left <= 1e-9 * right;
        let margin =
            if is_narrow { (0.1 * right).max(0.1) } else { f64::from(u8::from(has_bars)) * 0.03 * (right - left) };
        [left - margin..right + margin, 0.0..if top > 0.0 { 1.05 * top } else { 1.0 }]
    }

    fn draw<B: DrawingBackend, A: AsRangedCoord<Value = f64, CoordDescType: ValueFormatter<f64>>>(
        &self,
        area: &DrawingArea<B, Shift>,
        x: A,
        y: A,
        scale: u32,
    ) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        const MOST_NAMED: usize = 20;
        let mut chart = ChartBuilder::on(area)
            .margin(12 * scale)
            .margin_right(30 * scale)
            .x_label_area_size(48 * scale)
            .y_label_area_size(76 * scale)
            .build_cartesian_2d(x, y)?;
        chart
            .configure_mesh()
            .x_desc(&self.x_label)
            .y_desc(&self.y_label)
            .x_labels(if self.curves.iter().any(|curve| curve.name.is_empty()) { 7 } else { 11 })
            .x_label_formatter(&tick)
            .y_label_formatter(&tick)
            .label_style((font(), 15 * scale))
            .axis_desc_style((font(), 17 * scale))
            .set_all_tick_mark_size(5 * scale)
            .axis_style(BLACK.stroke_width(scale))
            .bold_line_style(RGBColor(226, 226, 226).stroke_width(scale))
            .light_line_style(TRANSPARENT)
            .draw()?;
        for (index, curve) in self.curves.iter().enumerate() {
            let colorous::Color { r, g, b } = colorous::CATEGORY10[index % 10];
            // The second ten are paler.
            let colour = RGBColor(r, g, b).mix(if index / 10 % 2 == 0 { 1.0 } else { 0.45 });
            let thick = colour.stroke_width(2 * scale);
            let thin = colour.filled().stroke_width(scale);
            let places: Vec<_> = self.shown(curve).map(|point| (point.x, point.y)).collect();
            // In a bitmap, mitres would shoot out of a jagged curve. Separate strokes have none.
            let stroke = if scale == 1 { places.len().max(1) } else { 2 };
            let line = chart.draw_series(places.windows(stroke).map(|stroke| PathElement::new(stroke, thick)))?;
            if !curve.name.is_empty() && index < MOST_NAMED {
                let length = 20 * scale as i32;
                line.label(shortened(&curve.name, 36))
                    .legend(move |(x, y)| PathElement::new([(x, y), (x + length, y)], thick));
            }
            chart.draw_series(self.shown(curve).filter_map(|&Point { x, y, error }| {
                let error = error.or((places.len() == 1).then_some(0.0))?;
                Some(ErrorBar::new_vertical(x, (y - error).max(0.0), y, y + error, thin, 6 * scale))
            }))?;
        }
        if self.curves.iter().all(|curve| curve.name.is_empty()) {
            return Ok(());
        }
        chart
            .configure_series_labels()
            .position(SeriesLabelPosition::UpperRight)
            .margin(8 * scale)
            .legend_area_size(28 * scale)
            .label_font((font(), 15 * scale))
            .background_style(WHITE.mix(0.8))
            .draw()
    }
}

/// The roundest numbers of which a range has several.
fn logarithmic_ticks(range: Range<f64>) -> Vec<f64> {
    const FEWEST: usize = 4;
    const MOST: usize = 8;
    let powers = range.start.log10().floor() as i32..=range.end.log10().ceil() as i32;
    let within = |factors: &[f64]| {
        let ticks = powers.clone().flat_map(|power| factors.iter().map(move |factor| factor * 10f64.powi(power)));
        ticks.filter(|tick| (range.start..=range.end).contains(tick)).collect::<Vec<_>>()
    };
    let finest = [1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0];
    let rounder = [&[1.0][..], &[1.0, 3.0], &[1.0, 2.0, 5.0], &[1.0, 1.5, 2.0, 3.0, 5.0, 7.0]].map(within);
    let ticks = rounder.into_iter().find(|ticks| ticks.len() >= FEWEST).unwrap_or_else(|| within(&finest));
    ticks.iter().copied().step_by(ticks.len().div_ceil(MOST).max(1)).collect()
}

/// A number on an axis, without the noise in its last digits.
fn tick(&value: &f64) -> String {
    let rounded: f64 = format!("{value:.8e}").parse().expect("a number was printed");
    match rounded.abs() {
        ..1e-12 => "0".into(),
        1e-4..1e6 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

#[test]
fn a_logarithmic_axis_has_several_ticks_however_short_or_long() {
    assert_eq!(
        logarithmic_ticks(0.02..0.75).iter().map(tick).collect::<Vec<_>>(),
        ["0.02", "0.05", "0.1", "0.2", "0.5"]
    );
    for range in [1.0..2.0, 33.0..66.0, 0.033..0.075, 1.0..1e4, 1.0..1e90] {
        assert!((3..=8).contains(&logarithmic_ticks(range.clone()).len()), "{range:?}");
    }
}
