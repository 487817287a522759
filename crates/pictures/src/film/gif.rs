//! Animated GIF. A palette's colours are known beforehand, so they are chosen once and never flicker.

use super::Film;
use crate::palette::COLOUR_STEPS;
use crate::spot::{INKS, Spot};
use crate::{ColourTable, Colouring, Shot};
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;
use teem_core::board::Shading;
use teem_core::platform::files::{File, scratch_beside};
use teem_core::platform::threads::{Pool, share};

const MOST_COLOURS: usize = 256;

/// Compression takes most of the time, so frames wait until each core has one, or they have this many pixels.
const MOST_WAITING_PIXELS: usize = 1 << 24;

pub(super) struct Gif {
    encoder: gif::Encoder<BufWriter<File>>,
    fps: u64,
    frames: u64,
    swatches: Option<Swatches>,
    waiting: Vec<gif::Frame<'static>>,
    pool: Pool,
}

/// The colours of a frame, of which the first are the inks of labels. The faintest of those is the surround.
struct Swatches {
    /// With whether blocks are single cells.
    made_for: (Colouring, Shading, bool),
    colours: Vec<[u8; 3]>,
    /// The nearest colour, for each shade and density.
    indices: Vec<[u8; 256]>,
}

impl Swatches {
    fn new(made_for: (Colouring, Shading, bool)) -> Self {
        let (ref colouring, shading, shows_cells) = made_for;
        let table = ColourTable::new(colouring, shading);
        let rgb = |[r, g, b, _]: [u8; 4]| [r, g, b];
        let (shades, densities) = samples(colouring, shading, shows_cells);
        let blocks = shades.iter().flat_map(|&shade| densities.iter().map(move |&density| [density, shade]));
        let mut colours: Vec<_> = (0..INKS).map(|level| rgb(colouring.palette.ink(level))).collect();
        colours.push(rgb(colouring.background()));
        colours.extend(blocks.map(|block| rgb(table.colour(block))));
        colours.dedup();
        colours.truncate(MOST_COLOURS);
        let nearest = |wanted: [u8; 4]| {
            let distance = |index: &usize| {
                colours[*index].iter().zip(wanted).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>()
            };
            (INKS.into()..colours.len()).min_by_key(distance).unwrap_or(0) as u8
        };
        let alike_rows = table.0.chunk_by(|a, b| a == b);
        let indices = alike_rows.flat_map(|rows| std::iter::repeat_n(rows[0].map(nearest), rows.len())).collect();
        Self { made_for, indices, colours }
    }
}

/// The shades and the densities whose colours a frame gets exactly.
fn samples(colouring: &Colouring, shading: Shading, shows_cells: bool) -> (Vec<u8>, Vec<u8>) {
    // Colours stop brightening at two thirds full.
    const DENSITIES: [u8; 7] = [4, 16, 32, 56, 88, 124, 255];
    let shade = |step: u8| (u16::from(step) * u16::from(shading.last_shade()) / u16::from(COLOUR_STEPS)) as u8;
    match shading {
        Shading::States(states) if colouring.has_a_colour_for_each_state() => {
            let shades: Vec<_> = (1..states).map(|state| shading.shade_of(state as u8)).collect();
            let room = if shows_cells {
                1
            } else {
                ((MOST_COLOURS - usize::from(INKS) - 1) / shades.len()).clamp(1, DENSITIES.len())
            };
            (shades, DENSITIES[DENSITIES.len() - room..].into())
        }
        _ if shows_cells => ((0..=COLOUR_STEPS).map(shade).collect(), vec![255]),
        Shading::None => (vec![0], (1..=255).collect()),
        // Colours change fastest among the young.
        _ => {
            let steps = (0..12).chain((12..24).step_by(2)).chain((24..=COLOUR_STEPS).step_by(3));
            (steps.map(shade).collect(), DENSITIES.into())
        }
    }
}

impl Gif {
    pub fn start([width, height]: [u16; 2], fps: u8, beside: Option<&Path>) -> io::Result<Self> {
        let mut encoder =
            gif::Encoder::new(BufWriter::new(scratch_beside(beside)?), width, height, &[]).map_err(cause_of)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(cause_of)?;
        let pool = Pool::for_tasks(MOST_WAITING_PIXELS / (usize::from(width) * usize::from(height)));
        Ok(Self { encoder, fps: fps.into(), frames: 0, swatches: None, waiting: Vec::new(), pool })
    }

    fn write_the_waiting(&mut self) -> io::Result<()> {
        self.pool.install(|| share(&mut self.waiting, gif::Frame::make_lzw_pre_encoded));
        self.waiting.drain(..).try_for_each(|frame| self.encoder.write_lzw_pre_encoded_frame(&frame)).map_err(cause_of)
    }
}

impl Film for Gif {
    fn add(&mut self, shot: Shot<'_>) -> io::Result<()> {
        let wanted = (shot.colouring.clone(), shot.shading(), shot.shows_single_cells());
        self.swatches.take_if(|swatches| swatches.made_for != wanted);
        let swatches = self.swatches.get_or_insert_with(|| Swatches::new(wanted));
        let [width, height] = shot.camera.screen.map(|side| side as u16);
        let mut pixels = Vec::with_capacity(usize::from(width) * usize::from(height));
        let index = |spot: Spot| match spot {
            Spot::Beyond => 0,
            Spot::Block([density, shade]) => swatches.indices[usize::from(shade)][usize::from(density)],
            Spot::Ink(level) => level,
        };
        shot.for_each_row(index, |row| pixels.write_all(row))?;
        // Delays are whole hundredths of a second, so they are rounded to keep the rate on average.
        let delay = (100 * (self.frames + 1) / self.fps - 100 * self.frames / self.fps) as u16;
        self.frames += 1;
        let picture = gif::Frame::from_palette_pixels(width, height, pixels, swatches.colours.as_flattened(), None);
        self.waiting.push(gif::Frame { delay, ..picture });
        if self.waiting.len() < self.pool.threads() { Ok(()) } else { self.write_the_waiting() }
    }

    fn finish(mut self: Box<Self>, out: &mut dyn Write) -> io::Result<()> {
        self.write_the_waiting()?;
        let mut scratch = self.encoder.into_inner().map_err(cause_of)?.into_inner()?;
        scratch.rewind()?;
        io::copy(&mut scratch, out).map(drop)
    }
}

fn cause_of(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(cause) => cause,
        other => io::Error::other(other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Palette;
    use clap::ValueEnum;

    #[test]
    fn colours_are_exact_for_single_cells_or_density_alone_and_otherwise_close() {
        for &palette in Palette::value_variants() {
            for shading in [Shading::None, Shading::Ages, Shading::States(256)] {
                let table = ColourTable::new(&palette.into(), shading);
                for (shows_cells, densities) in [(true, vec![0, 255]), (false, (0..=255).collect())] {
                    let swatches = Swatches::new((palette.into(), shading, shows_cells));
                    assert!(swatches.colours.len() <= 256);
                    let tolerance = if shows_cells || shading == Shading::None { 0 } else { 20 };
                    for (shade, &density) in (0..=shading.last_shade())
                        .flat_map(|shade| densities.iter().map(move |density| (shade, density)))
                    {
                        let chosen =
                            swatches.colours[usize::from(swatches.indices[usize::from(shade)][usize::from(density)])];
                        let errors = chosen.iter().zip(table.colour([density, shade])).map(|(a, b)| a.abs_diff(b));
                        assert!(errors.max() <= Some(tolerance), "{palette:?}, {shading:?}, {shade}, {density}");
                    }
                }
            }
        }
    }
}
