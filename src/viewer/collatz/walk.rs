//! The walk's chart in the window, with the present step marked on it.

use super::background::Background;
use super::canvas::{Canvas, Motion, colour};
use super::layer::{image_of, upload};
use super::marks;
use super::settings::WalkSettings;
use super::walker::Walker;
use eframe::egui::{self, Color32, ColorImage, TextureHandle, pos2};
use std::ops::RangeInclusive;
use std::sync::Arc;
use teem_collatz::Start;
use teem_collatz::colours::Colours;
use teem_collatz::walk::{Axes, Chart, Walk};
use teem_pictures::Palette;

const FEWEST_STEPS_SHOWN: f64 = 8.0;

/// When the present step leaves the chart, the chart jumps so that the step lies this share of the way across.
const PLACE_AFTER_GOING_ON: f64 = 0.1;
const PLACE_AFTER_GOING_BACK: f64 = 0.9;

/// Everything that a picture of the chart depends on.
#[derive(Clone, PartialEq)]
struct Request {
    start: Start,
    steps: Option<[f64; 2]>,
    logarithmic: bool,
    palette: Palette,
    size: [u32; 2],
    pixels_a_point: f32,
}

/// A picture of the chart, first as an image and then as a texture.
struct Painted<Pixels> {
    pixels: Pixels,
    axes: Axes,
    start: Start,
}

#[derive(Default)]
pub struct WalkView {
    /// The steps at the left and right. `None` shows them all.
    pub steps: Option<[f64; 2]>,
    /// The walk that `steps` belongs to.
    walk: Option<Arc<Walk>>,
    painting: Background<Request, Painted<ColorImage>>,
    shown: Option<Painted<TextureHandle>>,
    marked_step: usize,
}

impl WalkView {
    fn all_steps(&self) -> f64 {
        self.walk.as_ref().map_or(1, |walk| walk.steps().max(1)) as f64
    }

    fn span(&self) -> [f64; 2] {
        self.steps.unwrap_or([0.0, self.all_steps()])
    }

    pub fn zooms(&self) -> RangeInclusive<f64> {
        let [first, last] = self.span();
        (last - first) / self.all_steps()..=((last - first) / FEWEST_STEPS_SHOWN).max(1.0)
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.painting.progress().is_some()
    }

    pub fn show(&mut self, canvas: &Canvas, settings: &WalkSettings, walker: &mut Walker) {
        let colours = Colours::of(settings.palette);
        canvas.fill(colours.background);
        let Some(walk) = walker.walk().cloned() else { return };
        if self.walk.replace(walk.clone()).is_none_or(|last| last.start != walk.start) {
            self.steps = None;
        }
        self.steer(canvas, walker);
        self.paint(canvas, settings, walk.clone());
        let Some(Painted { pixels: texture, axes, start }) = &self.shown else { return };
        let far_corner = canvas.position(texture.resolution().map(|side| side as f64));
        let rect = egui::Rect::from_min_max(canvas.rect.min, far_corner);
        let whole_texture = egui::Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        canvas.painter.image(texture.id(), rect, whole_texture, Color32::WHITE);
        if *start == walk.start {
            mark_step(canvas, axes, &colours, walker);
        }
    }

    fn steer(&mut self, canvas: &Canvas, walker: &mut Walker) {
        let Some(Painted { axes, .. }) = self.shown else { return };
        let [first, last] = self.span();
        if let Some([x, _]) = canvas.click {
            walker.go_to(axes.step_at(x).round() as usize);
        }
        let step = walker.step();
        if let Some(Motion { shift, zoom }) = canvas.motion {
            let axes = axes.spanning([first, last]);
            let middle = canvas.screen[0] / 2.0;
            let left = axes.step_at(middle + shift[0] + (f64::from(axes.across[0]) - middle) / zoom);
            self.look_from(left, (last - first) / zoom);
        } else if step != self.marked_step && !(first..=last).contains(&(step as f64)) {
            let place = if step > self.marked_step { PLACE_AFTER_GOING_ON } else { PLACE_AFTER_GOING_BACK };
            self.look_from(step as f64 - (last - first) * place, last - first);
        }
        self.marked_step = step;
    }

    fn look_from(&mut self, first: f64, length: f64) {
        const ROUNDING_ERROR: f64 = 1e-6;
        let hidden_steps = self.all_steps() - length;
        self.steps = (hidden_steps > ROUNDING_ERROR).then(|| {
            let first = first.clamp(0.0, hidden_steps);
            [first, first + length]
        });
    }

    fn paint(&mut self, canvas: &Canvas, settings: &WalkSettings, walk: Arc<Walk>) {
        if let Some(Painted { pixels: image, axes, start }) = self.painting.collect() {
            let texture = upload(canvas.context(), self.shown.take().map(|shown| shown.pixels), image);
            self.shown = Some(Painted { pixels: texture, axes, start });
        }
        let WalkSettings { logarithmic, palette, .. } = *settings;
        let steps = self.steps;
        let size = canvas.size();
        let pixels_a_point = canvas.pixels_a_point() as f32;
        let request = Request { start: walk.start.clone(), steps, logarithmic, palette, size, pixels_a_point };
        self.painting.want(canvas.context(), request, move |progress, deliver| {
            let axes = Axes::new(&walk, steps, logarithmic, size.map(|side| side as f32), pixels_a_point);
            let image = image_of(&Chart::new(&walk, axes, palette, size), progress);
            deliver(Painted { pixels: image, axes, start: walk.start.clone() });
        });
    }
}

fn mark_step(canvas: &Canvas, axes: &Axes, colours: &Colours, walker: &mut Walker) {
    const LINE_OPACITY: f32 = 0.45;
    let step = walker.step();
    let Some(number) = walker.number().filter(|_| (axes.steps[0]..=axes.steps[1]).contains(&(step as f64))) else {
        return;
    };
    let at = |y: f32| canvas.position([axes.x_of(step as f64).into(), y.into()]);
    canvas.painter.line_segment(axes.down.map(at), (1.0, colour(colours.ink).gamma_multiply(LINE_OPACITY)));
    marks::ring(canvas, colours, at(axes.y_of(number.log10())), colours.step(number.is_odd()), &number.abridged());
}
