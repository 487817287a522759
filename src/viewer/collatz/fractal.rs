//! The fractal in the window: by the shader where f32 is enough, and otherwise by the processor, coarsely at first.

use super::background::Background;
use super::canvas::Canvas;
use super::fractal_pass::FractalPass;
use super::layer::{self, Layer, image_of, upload};
use super::marks;
use super::settings::FractalSettings;
use crate::viewer::common::platform::trace;
use eframe::egui::{ColorImage, TextureHandle};
use eframe::egui_wgpu::RenderState;
use std::ops::RangeInclusive;
use teem_collatz::colours::Colours;
use teem_collatz::fractal::Plate;
use teem_collatz::{Progress, Start, Viewport};

/// Each pass of the processor: the screen's pixels across one of its own, and its samples across a pixel.
const PASSES: [(u32, u32); 5] = [(8, 1), (4, 1), (2, 1), (1, 1), (1, Plate::SAMPLES_FOR_A_FILE)];

struct Shown {
    plate: Plate,
    layer: Layer,
    /// Keeps the processor's picture alive. The shader keeps its own.
    texture: Option<TextureHandle>,
}

#[derive(Default)]
pub struct FractalView {
    /// The point whose orbit is drawn.
    pub clicked: Option<[f64; 2]>,
    /// The number under the pointer, as text.
    pub pointed_at: String,
    pass: Option<FractalPass>,
    /// A job is a plate, and how many of its passes to make.
    refining: Background<(Plate, usize), (ColorImage, Plate)>,
    latest: Option<Shown>,
    /// An earlier picture that is sharper than the latest, and lies over it.
    sharper: Option<Shown>,
}

/// Zooming in ends where a pixel is only a few f64s wide.
pub fn zooms(settings: &FractalSettings) -> RangeInclusive<f64> {
    const NARROWEST_NEAR_ZERO: f64 = 1e-12;
    let narrowest = NARROWEST_NEAR_ZERO * settings.center[0].abs().max(settings.center[1].abs()).max(1.0);
    settings.width / Viewport::WIDTH.range.end()..=(settings.width / narrowest).max(1.0)
}

impl FractalView {
    /// Without this, the processor draws every view.
    pub fn draw_on(&mut self, device: RenderState) {
        self.pass = Some(FractalPass::new(device));
    }

    /// For when it is out of sight.
    pub fn stop_refining(&mut self) {
        self.refining.abandon();
    }

    pub fn is_refining(&self) -> bool {
        self.refining.progress().is_some()
    }

    /// How the picture in view was drawn.
    pub fn method(&self) -> &'static str {
        match self.latest {
            _ if self.is_refining() => "Refining on the processor, in f64",
            Some(Shown { texture: None, .. }) => "Drawn by the shader, in f32",
            _ => "Drawn by the processor, in f64",
        }
    }

    /// Returns the positive integer that was clicked.
    pub fn show(&mut self, canvas: &Canvas, settings: &mut FractalSettings, start: &Start) -> Option<Start> {
        if let Some(viewport) = canvas.moved(settings.viewport()) {
            settings.look_at(viewport);
        }
        let plate = settings.plate(canvas.size(), 1);
        let colours = Colours::of(settings.palette);
        self.paint(canvas, plate);
        let layers = self.sharper.iter().chain(&self.latest).map(|shown| shown.layer);
        layer::draw(canvas, layers, plate.viewport, colours.background);
        let describe = |pixel| marks::describe_pixel(plate.viewport, pixel, canvas.screen);
        self.pointed_at = canvas.pointer.map(describe).unwrap_or_default();

        let plane = marks::Plane { canvas, viewport: plate.viewport, colours: &colours };
        let integer = canvas.click.filter(|_| settings.integers).and_then(|pixel| plane.integer_at(pixel));
        if let Some(pixel) = canvas.click {
            self.clicked = Some(integer.map_or(plate.viewport.point_at(pixel, canvas.screen), |number| [number, 0.0]));
        }
        if settings.integers {
            plane.integers(start);
        }
        if let Some(point) = self.clicked {
            plane.orbit(plate.bailout.orbit(point));
        }
        Start::small(integer? as u64)
    }

    fn paint(&mut self, canvas: &Canvas, plate: Plate) {
        if let Some(pass) = self.pass.as_mut().filter(|_| plate.suits_the_shader())
            && (!canvas.is_moving || pass.keeps_up(canvas.context()))
        {
            let layer = pass.draw(canvas.context(), plate);
            self.latest = Some(Shown { plate, layer, texture: None });
            self.sharper = None;
            self.refining = Background::default();
            return;
        }
        if let Some((image, plate)) = self.refining.collect() {
            let texture = upload(canvas.context(), None, image);
            let layer = Layer { texture: texture.id(), viewport: plate.viewport, size: plate.size };
            let is_sharper = |old: &Shown| {
                old.plate.bailout == plate.bailout
                    && old.plate.palette == plate.palette
                    && old.layer.pixel_size() < layer.pixel_size()
                    && plate.size != canvas.size()
            };
            let earlier = self.latest.take().into_iter().chain(self.sharper.take()).filter(is_sharper);
            self.sharper = earlier.min_by(|a, b| a.layer.pixel_size().total_cmp(&b.layer.pixel_size()));
            self.latest = Some(Shown { plate, layer, texture: Some(texture) });
            trace(format_args!("refined {}x{} {}", plate.size[0], plate.size[1], plate.samples));
        }
        // In motion the coarsest pass fills in round the last sharp picture, and leaves the processor to the window.
        let passes = if canvas.is_moving { 1 } else { PASSES.len() };
        self.refining
            .want(canvas.context(), (plate, passes), move |progress, deliver| refine(plate, passes, progress, deliver));
    }
}

fn refine(plate: Plate, passes: usize, progress: &Progress, deliver: &dyn Fn((ColorImage, Plate))) {
    for (coarseness, samples) in PASSES.into_iter().take(passes) {
        let size = plate.size.map(|side| side.div_ceil(coarseness));
        let width = plate.viewport.width * (f64::from(size[0] * coarseness) / f64::from(plate.size[0]));
        let pass = Plate { viewport: Viewport { width, ..plate.viewport }, size, samples, ..plate };
        let image = image_of(&pass, progress);
        if progress.is_stopped() {
            return;
        }
        deliver((image, pass));
    }
}
