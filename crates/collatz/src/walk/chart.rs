//! The chart of a walk, which the window shows and files hold.

use super::{Axes, Walk};
use crate::Progress;
use crate::colours::{Colours, Shade, bytes, mix};
use crate::picture::Picture;
use std::ops::Range;
use teem_core::numbers::counted;
use teem_pictures::lettering;
use teem_pictures::{ImageSize, Palette};
use tiny_skia::{Color, FillRule, LineCap, Paint, Path, PathBuilder, Pixmap, Rect, Stroke, Transform};

pub struct Chart {
    size: [u32; 2],
    axes: Axes,
    colours: Colours,
    /// To be filled, in order.
    shapes: Vec<(Path, Shade)>,
}

impl Chart {
    /// A chart whose lettering and lines grow with the picture.
    pub fn for_file(
        walk: &Walk,
        steps: Option<[f64; 2]>,
        logarithmic: bool,
        palette: Palette,
        size: ImageSize,
    ) -> Self {
        let screen = size.screen().map(|side| side as f32);
        let unit = (screen[0] / 900.0).min(screen[1] / 560.0);
        Self::new(walk, Axes::new(walk, steps, logarithmic, screen, unit), palette, size.pixels())
    }

    pub fn new(walk: &Walk, axes: Axes, palette: Palette, size: [u32; 2]) -> Self {
        let mut chart = Self { size, axes, colours: Colours::of(palette), shapes: Vec::new() };
        chart.grid();
        if axes.pixels_a_step() >= 0.5 {
            chart.steps(walk);
        } else {
            chart.columns(walk);
        }
        chart.trim();
        chart.labels(walk);
        chart
    }

    fn faint(&self, strength: f32) -> Shade {
        mix(self.colours.background, self.colours.ink, strength)
    }

    fn rectangle(&mut self, [left, right]: [f32; 2], [top, bottom]: [f32; 2], shade: Shade) {
        self.shapes.extend(Rect::from_ltrb(left, top, right, bottom).map(|rect| (PathBuilder::from_rect(rect), shade)));
    }

    /// `anchor` is the share of the text that lies left of `x`. Text that is too wide for the chart shrinks.
    fn text(&mut self, text: &str, points: f32, [x, middle]: [f32; 2], anchor: f32, shade: Shade) {
        let em = points * self.axes.unit;
        let placed = lettering::outline(text, em).and_then(|(path, _)| {
            let width = path.bounds().right();
            let scale =
                if anchor == 0.0 { ((self.size[0] as f32 - x - em / 2.0) / width).clamp(0.1, 1.0) } else { 1.0 };
            path.transform(Transform::from_scale(scale, scale).post_translate(x - anchor * width, middle + 0.35 * em))
        });
        self.shapes.extend(placed.map(|path| (path, shade)));
    }

    fn grid(&mut self) {
        let axes = self.axes;
        let shade = self.faint(0.11);
        let line = |at: f32| [at.round(), at.round() + (axes.unit * 0.7).round().max(1.0)];
        axes.step_marks().for_each(|(x, _)| self.rectangle(line(x), axes.down, shade));
        axes.value_marks().into_iter().for_each(|(y, _)| self.rectangle(axes.across, line(y), shade));
    }

    /// A line for each step, and a dot for each number if there is room.
    fn steps(&mut self, walk: &Walk) {
        let axes = self.axes;
        let room = axes.pixels_a_step() as f32 / axes.unit;
        let width = (room / 2.0).clamp(0.8, 1.8) * axes.unit;
        let stroke = Stroke { width, line_cap: LineCap::Round, ..Stroke::default() };
        let place = |step: usize| (axes.x_of(step as f64), axes.y_of(walk.stops[step].log10));
        let shown = axes.shown(walk);
        let mut dots = Vec::new();
        for step in shown.clone() {
            let (x, y) = place(step);
            let shade = self.colours.step(walk.stops[step].is_odd);
            if step < *shown.end() {
                let mut line = PathBuilder::new();
                let next = place(step + 1);
                line.move_to(x, y);
                line.line_to(next.0, next.1);
                self.shapes.extend(line.finish().and_then(|line| line.stroke(&stroke, 1.0)).map(|line| (line, shade)));
            }
            if room >= 5.0 {
                dots.extend(PathBuilder::from_circle(x, y, (room / 2.6).min(4.0) * axes.unit).map(|dot| (dot, shade)));
            }
        }
        self.shapes.append(&mut dots);
    }

    /// A bar for the many steps in each column of pixels, coloured by how many of them are odd.
    fn columns(&mut self, walk: &Walk) {
        let axes = self.axes;
        let pen = 0.8 * self.axes.unit;
        let shown = axes.shown(walk);
        let steps_a_column = (1.0 / axes.pixels_a_step()) as usize & !1;
        for first in (*shown.start()..*shown.end()).step_by(steps_a_column.max(2)) {
            let stops = &walk.stops[first..=(first + steps_a_column.max(2)).min(*shown.end())];
            let (low, high) =
                stops.iter().fold((f64::MAX, 0f64), |(a, b), stop| (a.min(stop.log10), b.max(stop.log10)));
            let odd = stops[1..].iter().filter(|stop| stop.is_odd).count() as f32 / (stops.len() - 1) as f32;
            // A third of the steps are odd as a rule, and at most a half.
            let shade = mix(self.colours.step(false), self.colours.step(true), (6.0 * odd - 2.0).clamp(0.0, 1.0));
            let [left, right] = [first, first + stops.len() - 1].map(|step| axes.x_of(step as f64));
            self.rectangle([left - pen, right + pen], [axes.y_of(high) - pen, axes.y_of(low) + pen], shade);
        }
    }

    /// Covers the steps that stick out of the plot's sides.
    fn trim(&mut self) {
        let [width, height] = self.size.map(|side| side as f32);
        let [left, right] = self.axes.across;
        for side in [[0.0, left - 5.0 * self.axes.unit], [right + 5.0 * self.axes.unit, width]] {
            self.rectangle(side, [0.0, height], self.colours.background);
        }
    }

    fn labels(&mut self, walk: &Walk) {
        let axes = self.axes;
        let ink = self.colours.ink;
        let faint = self.faint(0.75);
        let Axes { across: [left, right], down: [top, bottom], unit, .. } = axes;
        for (x, label) in axes.step_marks() {
            self.text(&label, 13.0, [x, bottom + 16.0 * unit], 0.5, faint);
        }
        for (y, label) in axes.value_marks() {
            self.text(&label, 13.0, [left - 10.0 * unit, y], 1.0, faint);
        }
        let start = walk.number_at(0).abridged();
        let peak = walk.peak.abridged();
        let title = format!("{start} takes {} and peaks at {peak}", counted(walk.steps(), "step"));
        self.text(&title, 19.0, [left, top - 34.0 * unit], 0.0, ink);
        let row = bottom + 37.0 * unit;
        self.text("steps", 13.0, [right, row], 1.0, faint);
        for (is_odd, offset, name) in [(true, 0.0, "odd: 3n + 1"), (false, 110.0, "even: n / 2")] {
            let x = left + offset * unit;
            self.rectangle([x, x + 16.0 * unit], [row - 1.5 * unit, row + 1.5 * unit], self.colours.step(is_odd));
            self.text(name, 13.0, [x + 22.0 * unit, row], 0.0, faint);
        }
    }
}

impl Picture for Chart {
    fn size(&self) -> [u32; 2] {
        self.size
    }

    fn paint(&self, rows: Range<u32>, _: &Progress) -> Vec<[u8; 3]> {
        let colour = |shade| {
            let [red, green, blue] = bytes(shade);
            Color::from_rgba8(red, green, blue, 255)
        };
        let mut band = Pixmap::new(self.size[0], rows.len() as u32).expect("a band is neither empty nor huge");
        band.fill(colour(self.colours.background));
        let (top, bottom) = (rows.start as f32, rows.end as f32);
        for (path, shade) in &self.shapes {
            if path.bounds().bottom() > top && path.bounds().top() < bottom {
                let mut paint = Paint::default();
                paint.set_color(colour(*shade));
                band.fill_path(path, &paint, FillRule::Winding, Transform::from_translate(0.0, -top), None);
            }
        }
        band.pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect()
    }
}
