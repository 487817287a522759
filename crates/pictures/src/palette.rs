//! The colours of ages and of dying states.

use crate::levels::place_of_age;
use crate::spot::INKS;
use teem_core::board::{OLDEST, Shading};

pub(crate) type Colour = [u8; 4];

/// The changes of colour from the first shade to the last. A GIF has too few colours to give every state its own.
pub(crate) const COLOUR_STEPS: u8 = OLDEST;

/// How ages and dying states are coloured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Palette {
    /// Red and orange when young, then green and blue
    #[default]
    Spectrum,
    /// Yellow when young, then purple
    Plasma,
    /// Yellow when young, then teal
    Viridis,
    /// Yellow when young, then blue; safe for colour-blind eyes
    Cividis,
    /// Dark on white, for print
    Paper,
}

impl Palette {
    /// A dead cell.
    pub fn background(self) -> Colour {
        if self == Self::Paper { [252, 251, 247, 255] } else { [9, 11, 17, 255] }
    }

    /// What lies beyond the board.
    pub fn surround(self) -> Colour {
        if self == Self::Paper { [214, 213, 208, 255] } else { [34, 37, 46, 255] }
    }

    /// Every tenth line of a grid. The others have the colour of the surround.
    pub fn bold_line(self) -> Colour {
        self.ink(1)
    }

    /// From a label's plate, at 0, to its letters.
    pub(crate) fn ink(self, level: u8) -> Colour {
        let letters = if self == Self::Paper { [0, 0, 0, 255] } else { [255; 4] };
        mix(self.surround(), letters, f64::from(level) / f64::from(INKS - 1))
    }

    /// The colour of a cell of some shade, from 0 to the last of its `shading`.
    pub fn cell(self, shading: Shading, shade: u8) -> Colour {
        match shading {
            Shading::None if self == Self::Paper => [20, 24, 36, 255],
            Shading::None => [150, 226, 208, 255],
            Shading::Ages => self.along(place_of_age(shade)),
            Shading::States(_) if shade == 0 => {
                if self == Self::Paper {
                    [20, 24, 36, 255]
                } else {
                    [255, 250, 232, 255]
                }
            }
            Shading::States(_) => {
                let step = (u16::from(shade) * u16::from(COLOUR_STEPS)).div_ceil(shading.last_shade().into());
                let decay = f64::from(step) / f64::from(COLOUR_STEPS);
                mix(
                    self.background(),
                    self.along(if self == Self::Paper { (1.0 - decay) / 2.0 } else { decay }),
                    1.0 - 0.25 * decay,
                )
            }
        }
    }

    /// From the young end of the palette, at 0, to the old one, at 1.
    pub fn along(self, along: f64) -> Colour {
        // Each stops short of the end that would sink into the background.
        let (gradient, young, old) = match self {
            Self::Spectrum => (colorous::SPECTRAL, 0.17, 0.9),
            Self::Plasma => (colorous::PLASMA, 1.0, 0.28),
            Self::Viridis => (colorous::VIRIDIS, 1.0, 0.33),
            Self::Cividis => (colorous::CIVIDIS, 1.0, 0.25),
            Self::Paper => (colorous::INFERNO, 0.7, 0.05),
        };
        let colour = gradient.eval_continuous(young + (old - young) * along);
        [colour.r, colour.g, colour.b, 255]
    }
}

pub(crate) fn mix(from: Colour, to: Colour, share: f64) -> Colour {
    [0, 1, 2, 3].map(|c| (f64::from(from[c]) * (1.0 - share) + f64::from(to[c]) * share).round() as u8)
}
