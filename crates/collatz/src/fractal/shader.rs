//! What `shaders/fractal.wgsl` is told, and which views it is good for.

use super::Plate;
use crate::colours::{Colours, STOPS, Shade};

/// Mirrors `View` in the shader.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Uniforms {
    stops: [[f32; 4]; STOPS],
    background: [f32; 4],
    center: [f32; 2],
    middle_pixel: [f32; 2],
    pixel_size: f32,
    radius: f32,
    iterations: u32,
    samples: u32,
}

impl Plate {
    /// Whether f32 is fine enough for this view, and a frame is short enough for any driver.
    pub fn suits_the_shader(&self) -> bool {
        const LEAST_FLOATS_A_PIXEL: f64 = 64.0;
        self.floats_a_pixel(f32::EPSILON.into()) >= LEAST_FLOATS_A_PIXEL
            && self.bailout.radius <= 1e6
            && self.bailout.iterations <= 1000
    }

    /// The most samples across a pixel that keep a frame short, even if no point in it escapes.
    pub fn samples_for_the_shader(&self, is_software: bool) -> u32 {
        let most_steps = if is_software { 1e9 } else { 4e9 };
        let steps = f64::from(self.size[0]) * f64::from(self.size[1]) * f64::from(self.bailout.iterations);
        ((most_steps / steps).sqrt() as u32).clamp(1, Self::SAMPLES_FOR_A_FILE)
    }

    pub fn uniforms(&self) -> Uniforms {
        let colours = Colours::of(self.palette);
        let unit = |[red, green, blue]: Shade| [red / 255.0, green / 255.0, blue / 255.0, 1.0];
        Uniforms {
            stops: colours.stops.map(unit),
            background: unit(colours.background),
            center: self.viewport.center.map(|part| part as f32),
            middle_pixel: self.size.map(|side| side as f32 / 2.0),
            pixel_size: self.viewport.pixel_size(self.size.map(f64::from)) as f32,
            radius: self.bailout.radius as f32,
            iterations: self.bailout.iterations,
            samples: self.samples,
        }
    }
}
