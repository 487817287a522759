//! What each view shows, which is also what is saved: the `collatz` tables of the settings file.

use crate::viewer::common::as_text;
use serde::{Deserialize, Serialize};
use teem_collatz::coral::{ANGLE, Angles, COUNT, DEFAULT_COUNT};
use teem_collatz::fractal::{Bailout, DEFAULT_VIEWPORT, ITERATIONS, Plate, RADIUS};
use teem_collatz::picture::DEFAULT_SIZE;
use teem_collatz::{Limit, Start, Viewport};
use teem_core::error::Result;
use teem_pictures::{ImageSize, Palette};

pub const SPEED: Limit = Limit { noun: "a speed", range: 1.0..=1e5 };

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Walk,
    Coral,
    Fractal,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CollatzSettings {
    pub view: View,
    #[serde(with = "as_text")]
    pub image_size: ImageSize,
    pub walk: WalkSettings,
    pub coral: CoralSettings,
    pub fractal: FractalSettings,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WalkSettings {
    #[serde(with = "as_text")]
    pub start: Start,
    pub logarithmic: bool,
    /// Steps a second.
    pub speed: f64,
    pub palette: Palette,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CoralSettings {
    pub count: u32,
    pub even_angle: f64,
    pub odd_angle: f64,
    pub highlight: bool,
    pub palette: Palette,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FractalSettings {
    pub center: [f64; 2],
    pub width: f64,
    pub iterations: u32,
    pub radius: f64,
    pub integers: bool,
    pub palette: Palette,
}

impl Default for CollatzSettings {
    fn default() -> Self {
        Self {
            view: View::Walk,
            image_size: DEFAULT_SIZE.parse().expect("it is a size"),
            walk: WalkSettings::default(),
            coral: CoralSettings::default(),
            fractal: FractalSettings::default(),
        }
    }
}

impl Default for WalkSettings {
    fn default() -> Self {
        let start = Start::small(27).expect("it is positive");
        Self { start, logarithmic: true, speed: 8.0, palette: Palette::default() }
    }
}

impl Default for CoralSettings {
    fn default() -> Self {
        Self {
            count: DEFAULT_COUNT,
            even_angle: Angles::DEFAULT_EVEN,
            odd_angle: Angles::DEFAULT_ODD,
            highlight: true,
            palette: Palette::default(),
        }
    }
}

impl Default for FractalSettings {
    fn default() -> Self {
        let Viewport { center, width } = DEFAULT_VIEWPORT;
        let Bailout { iterations, radius } = Bailout::DEFAULT;
        Self { center, width, iterations, radius, integers: true, palette: Palette::default() }
    }
}

impl CollatzSettings {
    /// Holds a file that was edited by hand to the limits of the fields.
    pub fn check(&self) -> Result<()> {
        let Self { walk, coral, fractal, .. } = self;
        let numbers = [
            (SPEED, walk.speed),
            (COUNT, coral.count.into()),
            (ANGLE, coral.even_angle),
            (ANGLE, coral.odd_angle),
            (Viewport::COORDINATE, fractal.center[0]),
            (Viewport::COORDINATE, fractal.center[1]),
            (Viewport::WIDTH, fractal.width),
            (ITERATIONS, fractal.iterations.into()),
            (RADIUS, fractal.radius),
        ];
        numbers.iter().try_for_each(|(limit, number)| limit.check(*number))
    }

    /// That of the present view.
    pub fn palette_mut(&mut self) -> &mut Palette {
        match self.view {
            View::Walk => &mut self.walk.palette,
            View::Coral => &mut self.coral.palette,
            View::Fractal => &mut self.fractal.palette,
        }
    }
}

impl FractalSettings {
    pub fn viewport(&self) -> Viewport {
        Viewport { center: self.center, width: self.width }
    }

    pub fn look_at(&mut self, viewport: Viewport) {
        self.center = viewport.center;
        self.width = viewport.width;
    }

    pub fn bailout(&self) -> Bailout {
        Bailout { iterations: self.iterations, radius: self.radius }
    }

    pub fn plate(&self, size: [u32; 2], samples: u32) -> Plate {
        Plate { viewport: self.viewport(), bailout: self.bailout(), palette: self.palette, size, samples }
    }
}
