//! What the window draws over a picture: the present number, the integers and an orbit.

use super::canvas::{Canvas, colour};
use eframe::egui::{self, Align2, FontId, Pos2, Vec2, vec2};
use num_traits::ToPrimitive;
use teem_collatz::colours::{Colours, Shade};
use teem_collatz::viewport::multiples;
use teem_collatz::{Start, Viewport};
use teem_core::numbers::{grouped, round_spacing};

/// A dot in a ring, with a label beside it.
pub fn ring(canvas: &Canvas, colours: &Colours, position: Pos2, fill: Shade, text: &str) {
    const HALO_RADIUS: f32 = 9.0;
    const DOT_RADIUS: f32 = 5.5;
    const RING_WIDTH: f32 = 2.0;
    const LABEL_OFFSET: Vec2 = vec2(11.0, -9.0);
    if canvas.rect.contains(position) {
        canvas.painter.circle_filled(position, HALO_RADIUS, colour(colours.background));
        canvas.painter.circle(position, DOT_RADIUS, colour(fill), (RING_WIDTH, colour(colours.ink)));
        label(canvas, colours, position + LABEL_OFFSET, Align2::LEFT_BOTTOM, text);
    }
}

/// Text on a patch of the background, kept within the canvas.
fn label(canvas: &Canvas, colours: &Colours, position: Pos2, anchor: Align2, text: &str) {
    const FONT_SIZE: f32 = 13.0;
    const CANVAS_MARGIN: f32 = 4.0;
    const PADDING: Vec2 = vec2(4.0, 1.0);
    const CORNER_RADIUS: f32 = 4.0;
    const PATCH_OPACITY: f32 = 0.8;
    let galley = canvas.painter.layout_no_wrap(text.into(), FontId::proportional(FONT_SIZE), colour(colours.ink));
    let size = galley.size();
    let room = canvas.rect.shrink(CANVAS_MARGIN);
    let corner = anchor.anchor_size(position, size).min.min(room.max - size).max(room.min);
    let patch = egui::Rect::from_min_size(corner, size).expand2(PADDING);
    canvas.painter.rect_filled(patch, CORNER_RADIUS, colour(colours.background).gamma_multiply(PATCH_OPACITY));
    canvas.painter.galley(corner, galley, colour(colours.ink));
}

/// The complex number at a pixel, with the digits that tell it from its neighbours.
pub fn describe_pixel(viewport: Viewport, pixel: [f64; 2], screen: [f64; 2]) -> String {
    const MOST_PLACES: f64 = 17.0;
    let places = (-viewport.pixel_size(screen).log10()).ceil().clamp(0.0, MOST_PLACES) as usize;
    let [x, y] = viewport.point_at(pixel, screen);
    format!("{x:.places$} {} {:.places$}i", if y < 0.0 { '-' } else { '+' }, y.abs())
}

/// The complex plane on the canvas.
pub struct Plane<'a> {
    pub canvas: &'a Canvas,
    pub viewport: Viewport,
    pub colours: &'a Colours,
}

impl Plane<'_> {
    fn pixel_of(&self, point: [f64; 2]) -> [f64; 2] {
        self.viewport.pixel_of(point, self.canvas.screen)
    }

    fn position(&self, point: [f64; 2]) -> Pos2 {
        self.canvas.position(self.pixel_of(point))
    }

    /// The length in the plane of so many points of the screen.
    fn length(&self, points: f64) -> f64 {
        points * self.canvas.pixels_a_point() * self.viewport.pixel_size(self.canvas.screen)
    }

    /// Between the integers that get a dot.
    fn spacing(&self) -> f64 {
        const LEAST_POINTS: f64 = 16.0;
        round_spacing(self.length(LEAST_POINTS).max(1.0))
    }

    /// Between the integers that get a label.
    fn label_spacing(&self) -> f64 {
        const GAP_IN_POINTS: f64 = 24.0;
        const POINTS_A_LETTER: f64 = 8.0;
        let Viewport { center, width } = self.viewport;
        let letters = grouped(-(center[0].abs() + width).ceil()).len() as f64;
        let wanted = round_spacing(self.length(GAP_IN_POINTS + POINTS_A_LETTER * letters).max(1.0));
        // Each label must be under a dot, so dots at every 2 get labels at every 10 rather than every 5.
        if wanted % self.spacing() == 0.0 { wanted } else { 2.0 * wanted }
    }

    /// The integer whose dot is at `pixel`.
    pub fn integer_at(&self, pixel: [f64; 2]) -> Option<f64> {
        const REACH_IN_POINTS: f64 = 7.0;
        let [x, y] = self.viewport.point_at(pixel, self.canvas.screen);
        let nearest = (x / self.spacing()).round() * self.spacing();
        ((x - nearest).hypot(y) < self.length(REACH_IN_POINTS)).then_some(nearest)
    }

    /// The real axis, with a ring round the walk's start.
    pub fn integers(&self, start: &Start) {
        const AXIS_OPACITY: f32 = 0.22;
        const DOT_RADIUS: f32 = 2.5;
        const LABEL_OFFSET: Vec2 = vec2(0.0, 11.0);
        const RING_RADIUS: f32 = 7.5;
        const RING_WIDTH: f32 = 1.5;
        let Self { canvas, colours, viewport: Viewport { center, width } } = *self;
        let ink = colour(colours.ink);
        let y = self.position([0.0, 0.0]).y;
        if !canvas.rect.y_range().contains(y) {
            return;
        }
        canvas.painter.hline(canvas.rect.x_range(), y, (1.0, ink.gamma_multiply(AXIS_OPACITY)));
        let span = [center[0] - width / 2.0, center[0] + width / 2.0];
        for number in multiples(self.spacing(), span) {
            canvas.painter.circle(self.position([number, 0.0]), DOT_RADIUS, ink, (1.0, colour(colours.background)));
        }
        for number in multiples(self.label_spacing(), span) {
            let position = self.position([number, 0.0]) + LABEL_OFFSET;
            label(canvas, colours, position, Align2::CENTER_TOP, &grouped(number));
        }
        if let Some(number) = start.number.to_f64().filter(|number| (span[0]..span[1]).contains(number)) {
            canvas.painter.circle_stroke(self.position([number, 0.0]), RING_RADIUS, (RING_WIDTH, ink));
        }
    }

    /// Lines from each point to its image. The first few points are numbered.
    pub fn orbit(&self, points: impl Iterator<Item = [f64; 2]>) {
        const MOST_DRAWN: usize = 1000;
        const MOST_NUMBERED: usize = 10;
        const LINE_WIDTH: f32 = 1.5;
        const HALO_WIDTH: f32 = 3.5;
        const HALO_OPACITY: f32 = 0.7;
        const FIRST_DOT_RADIUS: f32 = 5.5;
        const DOT_RADIUS: f32 = 3.5;
        const LEAST_LABEL_GAP: f32 = 22.0;
        const LABEL_OFFSET: Vec2 = vec2(0.0, -9.0);
        let Self { canvas, colours, .. } = *self;
        let ink = colour(colours.ink);
        let background = colour(colours.background);
        let pixels: Vec<_> = points.take(MOST_DRAWN).map(|point| self.pixel_of(point)).collect();
        for stroke in [(HALO_WIDTH, background.gamma_multiply(HALO_OPACITY)), (LINE_WIDTH, ink)] {
            for ends in pixels.windows(2).filter_map(|ends| clip(ends[0], ends[1], canvas.screen)) {
                canvas.painter.line_segment(ends.map(|pixel| canvas.position(pixel)), stroke);
            }
        }
        let mut labelled: Vec<Pos2> = Vec::new();
        let positions = pixels.iter().map(|&pixel| canvas.position(pixel));
        for (step, position) in positions.enumerate().filter(|&(_, position)| canvas.rect.contains(position)) {
            let radius = if step == 0 { FIRST_DOT_RADIUS } else { DOT_RADIUS };
            canvas.painter.circle(position, radius, ink, (1.0, background));
            if step < MOST_NUMBERED && labelled.iter().all(|other| other.distance(position) > LEAST_LABEL_GAP) {
                label(canvas, colours, position + LABEL_OFFSET, Align2::CENTER_BOTTOM, &format!("z{step}"));
                labelled.push(position);
            }
        }
    }
}

/// The part of a line that crosses the screen. An orbit's last point can be far beyond what f32 holds.
fn clip(a: [f64; 2], b: [f64; 2], screen: [f64; 2]) -> Option<[[f64; 2]; 2]> {
    // Measuring from the nearer end keeps the digits that matter.
    let (from, to) = if a[0].hypot(a[1]) < b[0].hypot(b[1]) { (a, b) } else { (b, a) };
    // The shares of the way along the line at which it enters the screen and leaves it.
    let mut enters = 0f64;
    let mut leaves = 1f64;
    for axis in 0..2 {
        let [one, other] = [0.0, screen[axis]].map(|edge| (edge - from[axis]) / (to[axis] - from[axis]));
        enters = enters.max(one.min(other));
        leaves = leaves.min(one.max(other));
    }
    (enters < leaves)
        .then(|| [enters, leaves].map(|share| [0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis]))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_cut_to_the_screen_however_far_they_go() {
        let cut = |a, b| clip(a, b, [100.0, 50.0]).map(|ends| ends.map(|end| end.map(f64::round)));
        assert_eq!(cut([10.0, 10.0], [20.0, 30.0]), Some([[10.0, 10.0], [20.0, 30.0]]));
        assert_eq!(cut([1e200, 1e200], [10.0, 20.0]), Some([[10.0, 20.0], [40.0, 50.0]]));
        assert_eq!(cut([-50.0, 25.0], [1e90, 25.0]), Some([[0.0, 25.0], [100.0, 25.0]]));
        assert_eq!(cut([-50.0, 60.0], [500.0, 60.0]), None);
    }
}
