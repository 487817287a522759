//! The colours of a rule's cells, as one look-up table for the viewer's render pass and for pictures.

use crate::Levels;
use crate::palette::{Colour, Palette, mix};
use std::sync::Arc;
use teem_core::board::Shading;
use teem_core::rule::{Looks, Rule};

#[derive(Clone, Debug, PartialEq)]
pub struct Colouring {
    pub palette: Palette,
    pub levels: Levels,
    /// Whether cells look as if they had no ages, since those that they have are not the true ones.
    pub hides_ages: bool,
    /// One for each state from 0 on, unless the states are only steps of decay.
    states: Option<Arc<[Colour]>>,
}

impl Colouring {
    /// A rule's own colours come first, and the palette gives the rest.
    pub fn new(palette: Palette, rule: &Rule) -> Self {
        let looks = rule.looks().filter(|_| !rule.shows_ages());
        Self { states: looks.map(|looks| colours_of(looks, palette)), ..palette.into() }
    }

    pub fn has_a_colour_for_each_state(&self) -> bool {
        self.states.is_some()
    }

    /// An empty cell.
    pub fn background(&self) -> Colour {
        self.states.as_ref().map_or(self.palette.background(), |states| states[0])
    }

    /// A cell of some shade. A block of several cells has the colour of the state that is nearest to their mean.
    pub fn cell(&self, shading: Shading, shade: u8) -> Colour {
        let Some(states) = &self.states else {
            return match shading {
                Shading::Ages if self.hides_ages => self.palette.cell(Shading::None, 0),
                Shading::Ages => self.palette.along(self.levels.place_of(shade)),
                _ => self.palette.cell(shading, shade),
            };
        };
        let occupied = 1..=(states.len() - 1) as u8;
        let nearest = occupied.min_by_key(|&state| shading.shade_of(state).abs_diff(shade));
        states[usize::from(nearest.unwrap_or(1))]
    }

    /// A cell in some state, apart from any age.
    pub fn state(&self, shading: Shading, state: u8) -> Colour {
        if state == 0 { self.background() } else { self.cell(shading, shading.shade_of(state)) }
    }
}

impl From<Palette> for Colouring {
    fn from(palette: Palette) -> Self {
        Self { palette, levels: Levels::PLAIN, hides_ages: false, states: None }
    }
}

fn colours_of(looks: &Looks, palette: Palette) -> Arc<[Colour]> {
    // Those who choose a table's colours see them on a dark board.
    let palette = if looks.has_colours() && palette == Palette::Paper { Palette::default() } else { palette };
    let steps = (looks.colours.len() - 2).max(1);
    let colour = |(state, own): (usize, &Option<[u8; 3]>)| match (state, *own) {
        (_, Some([r, g, b])) => [r, g, b, 255],
        (0, None) => palette.background(),
        (_, None) => palette.along((state - 1) as f64 / steps as f64),
    };
    looks.colours.iter().enumerate().map(colour).collect()
}

/// A row for each shade, and in it a colour for each density.
pub struct ColourTable(pub Vec<[Colour; 256]>);

impl ColourTable {
    pub fn new(colouring: &Colouring, shading: Shading) -> Self {
        let row = |shade: u8| {
            let dead = colouring.background();
            let live = colouring.cell(shading, shade);
            std::array::from_fn(|density| mix(dead, live, colouring.levels.brightness(density as u8)))
        };
        Self((0..=shading.last_shade()).map(row).collect())
    }

    pub fn colour(&self, [density, shade]: [u8; 2]) -> Colour {
        self.0[usize::from(shade)][usize::from(density)]
    }
}
