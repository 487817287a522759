//! The part of a plane that a picture shows. The plane's y points up, and a picture's down.

use super::Limit;
use teem_core::error::{Error, Result, quoted};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub center: [f64; 2],
    pub width: f64,
}

impl Viewport {
    pub const COORDINATE: Limit = Limit { noun: "a coordinate", range: -1e12..=1e12 };
    pub const WIDTH: Limit = Limit { noun: "a width", range: 1e-14..=1e12 };

    pub fn parse_center(text: &str) -> Result<[f64; 2]> {
        let (x, y) = text.split_once(',').ok_or_else(|| {
            Error::invalid(format!("{} is not a point: write its real and imaginary parts, as 2.5,-0.1", quoted(text)))
        })?;
        Ok([Self::COORDINATE.real(x)?, Self::COORDINATE.real(y)?])
    }

    pub fn pixel_size(self, screen: [f64; 2]) -> f64 {
        self.width / screen[0]
    }

    pub fn point_at(self, [x, y]: [f64; 2], screen: [f64; 2]) -> [f64; 2] {
        let size = self.pixel_size(screen);
        [self.center[0] + (x - screen[0] / 2.0) * size, self.center[1] - (y - screen[1] / 2.0) * size]
    }

    pub fn pixel_of(self, [x, y]: [f64; 2], screen: [f64; 2]) -> [f64; 2] {
        let scale = screen[0] / self.width;
        [screen[0] / 2.0 + (x - self.center[0]) * scale, screen[1] / 2.0 - (y - self.center[1]) * scale]
    }
}

/// The multiples of `spacing` from `from` to `to`.
pub fn multiples(spacing: f64, [from, to]: [f64; 2]) -> impl Iterator<Item = f64> {
    ((from / spacing).ceil() as i64..=(to / spacing).floor() as i64).map(move |index| index as f64 * spacing)
}
