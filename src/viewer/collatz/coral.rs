//! The coral in the window.

use super::background::Background;
use super::canvas::Canvas;
use super::layer::{self, Layer, image_of, upload};
use super::marks;
use super::settings::CoralSettings;
use super::walker::Walker;
use crate::viewer::common::platform::trace;
use eframe::egui::{ColorImage, TextureHandle};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;
use teem_collatz::colours::Colours;
use teem_collatz::coral::{Angles, Coral, Drawing, Style};
use teem_collatz::{Start, Viewport};
use teem_core::platform::Instant;

/// While the view moves, the last picture moves with it for this long before another is begun.
const REPAINTING_IN_MOTION: Duration = Duration::from_millis(500);

/// Everything that a picture of the coral depends on.
#[derive(Clone, PartialEq)]
struct Request {
    count: u32,
    highlight: Option<Start>,
    style: Style,
}

/// What a picture shows.
struct Scene {
    request: Request,
    coral: Arc<Coral>,
    /// The viewport that shows all of it.
    fitted: Viewport,
    /// The points of the highlighted walk, from the root out.
    trace: Vec<[f64; 2]>,
}

/// How much a picture holds.
#[derive(Clone, Copy, PartialEq)]
pub struct Tally {
    pub paths: u32,
    pub strokes: usize,
}

#[derive(Default)]
pub struct CoralView {
    /// `None` keeps the whole coral in view as it changes.
    pub viewport: Option<Viewport>,
    painting: Background<Request, (ColorImage, Scene)>,
    shown: Option<(TextureHandle, Scene)>,
    shown_since: Option<Instant>,
}

impl CoralView {
    fn scene(&self) -> Option<&Scene> {
        self.shown.as_ref().map(|(_, scene)| scene)
    }

    pub fn view(&self) -> Option<Viewport> {
        self.viewport.or(self.scene().map(|scene| scene.fitted))
    }

    /// How the present view is drawn in a picture of some size.
    pub fn style(&self, settings: &CoralSettings, size: [u32; 2]) -> Style {
        let mut angles = Angles::for_picture(settings.even_angle, settings.odd_angle, size);
        if self.viewport.is_some()
            && let Some(scene) = self.scene()
        {
            // Once the user has zoomed in on a part, turning the coral would take that part out of sight.
            angles.root = scene.request.style.angles.root;
        }
        Style { angles, palette: settings.palette, viewport: self.viewport, size }
    }

    pub fn zooms(&self) -> RangeInclusive<f64> {
        // Further in, f32 could not place the ends of a stroke that crosses the picture.
        const CLOSEST: f64 = 5000.0;
        const FURTHEST: f64 = 0.25;
        let zoom = self.scene().zip(self.viewport).map_or(1.0, |(scene, view)| scene.fitted.width / view.width);
        (FURTHEST / zoom).min(1.0)..=(CLOSEST / zoom).max(1.0)
    }

    pub fn tally(&self) -> Option<Tally> {
        self.scene().map(|scene| Tally { paths: scene.coral.count, strokes: scene.coral.strokes() })
    }

    #[cfg(test)]
    pub fn is_busy(&self) -> bool {
        self.painting.progress().is_some()
    }

    /// Returns the number that was clicked.
    pub fn show(&mut self, canvas: &Canvas, settings: &CoralSettings, walker: &mut Walker) -> Option<Start> {
        const REACH_IN_POINTS: f64 = 12.0;
        self.viewport = self.view().and_then(|view| canvas.moved(view)).or(self.viewport);
        self.paint(canvas, settings, walker);
        let colours = Colours::of(self.scene().map_or(settings.palette, |scene| scene.request.style.palette));
        let Some((view, (texture, scene))) = self.view().zip(self.shown.as_ref()) else {
            canvas.fill(colours.background);
            return None;
        };
        let Style { angles, viewport, size, .. } = scene.request.style;
        let picture = Layer { texture: texture.id(), viewport: viewport.unwrap_or(scene.fitted), size };
        layer::draw(canvas, [picture], view, colours.background);

        if walker.walk().is_some_and(|walk| Some(&walk.start) == scene.request.highlight.as_ref()) {
            let point = scene.trace.get(walker.steps() - walker.step() + 1).or(scene.trace.last());
            if let Some((&point, number)) = point.zip(walker.number()) {
                let position = canvas.position(view.pixel_of(point, canvas.screen));
                marks::ring(canvas, &colours, position, colours.step(number.is_odd()), &number.abridged());
            }
        }
        let (number, distance) = scene.coral.nearest(angles, view.point_at(canvas.click?, canvas.screen));
        let reach = REACH_IN_POINTS * canvas.pixels_a_point() * view.pixel_size(canvas.screen);
        Start::small(number).filter(|_| distance < reach)
    }

    fn paint(&mut self, canvas: &Canvas, settings: &CoralSettings, walker: &Walker) {
        if let Some((image, scene)) = self.painting.collect() {
            let old_texture = self.shown.take().map(|(texture, _)| texture);
            self.shown = Some((upload(canvas.context(), old_texture, image), scene));
            self.shown_since = Some(Instant::now());
            trace(format_args!("coral"));
        }
        if canvas.is_moving && self.shown_since.is_some_and(|since| since.elapsed() < REPAINTING_IN_MOTION) {
            return;
        }
        let walk = walker.walk().filter(|_| settings.highlight).cloned();
        let highlight = walk.as_ref().map(|walk| walk.start.clone());
        let request = Request { count: settings.count, highlight, style: self.style(settings, canvas.size()) };
        let grown = self.scene().map(|scene| scene.coral.clone()).filter(|coral| coral.count == request.count);
        self.painting.want(canvas.context(), request.clone(), move |progress, deliver| {
            let coral = grown.unwrap_or_else(|| Arc::new(Coral::new(request.count)));
            let drawing = Drawing::new(&coral, walk.as_deref(), request.style);
            let image = image_of(&drawing, progress);
            deliver((image, Scene { request, coral, fitted: drawing.fitted, trace: drawing.trace }));
        });
    }
}
