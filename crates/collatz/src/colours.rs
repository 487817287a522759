//! Life's palettes, as smooth ramps.

use teem_pictures::Palette;

/// Red, green and blue from 0 to 255.
pub type Shade = [f32; 3];

/// Mirrors `STOPS` in `shaders/fractal.wgsl`.
pub const STOPS: usize = 32;

pub struct Colours {
    pub background: Shade,
    /// For text and highlights.
    pub ink: Shade,
    pub stops: [Shade; STOPS],
}

impl Colours {
    pub fn of(palette: Palette) -> Self {
        let shade = |[red, green, blue, _]: [u8; 4]| [red, green, blue].map(f32::from);
        let stop = |index: usize| shade(palette.along(index as f64 / (STOPS - 1) as f64));
        let ink = if palette == Palette::Paper { [20.0, 24.0, 36.0] } else { [240.0, 242.0, 248.0] };
        Self { background: shade(palette.background()), ink, stops: std::array::from_fn(stop) }
    }

    /// From the colour of young cells, at 0, to that of old ones, at 1.
    pub fn ramp(&self, along: f32) -> Shade {
        let place = along.clamp(0.0, 1.0) * (STOPS - 1) as f32;
        let below = (place as usize).min(STOPS - 2);
        mix(self.stops[below], self.stops[below + 1], place - below as f32)
    }

    /// The colour of a step from an odd or an even number.
    pub fn step(&self, is_odd: bool) -> Shade {
        self.ramp(if is_odd { 0.05 } else { 0.95 })
    }
}

pub fn mix(from: Shade, to: Shade, share: f32) -> Shade {
    let channel = |index: usize| from[index] + (to[index] - from[index]) * share;
    [channel(0), channel(1), channel(2)]
}

pub fn bytes([red, green, blue]: Shade) -> [u8; 3] {
    [(red + 0.5) as u8, (green + 0.5) as u8, (blue + 0.5) as u8]
}
