//! A view of the fractal, as colours or as counts.

use super::{Bailout, ENDINGS, Escape};
use crate::colours::{Colours, Shade, bytes, mix};
use crate::picture::{Picture, ending_of, in_bands};
use crate::{Progress, Viewport};
use npyz::WriterBuilder;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use teem_core::error::Result;
use teem_core::platform::files::write_file;
use teem_core::platform::threads::share_among_all;
use teem_pictures::Palette;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plate {
    pub viewport: Viewport,
    pub bailout: Bailout,
    pub palette: Palette,
    pub size: [u32; 2],
    /// Where there is detail, a pixel's colour is the mean of this many samples across, by as many down.
    pub samples: u32,
}

impl Plate {
    pub const SAMPLES_FOR_A_FILE: u32 = 3;

    /// Whether each pixel has coordinates of its own.
    pub fn suits_f64(&self) -> bool {
        self.floats_a_pixel(f64::EPSILON) >= 1.0
    }

    /// How many floats of some precision lie across a pixel.
    pub(super) fn floats_a_pixel(&self, epsilon: f64) -> f64 {
        let [x, y] = self.viewport.center;
        // Orbits soon pass through numbers of about 1, however near 0 they begin.
        let largest = x.abs().max(y.abs()).max(1.0);
        self.viewport.pixel_size(self.size.map(f64::from)) / (largest * epsilon)
    }

    /// To a `.png` or `.npy` file.
    pub fn save(&self, path: &Path, progress: &Progress) -> Result<()> {
        match ending_of(path, ENDINGS)? {
            "npy" => write_file(path, |out| self.write_npy(out, progress)),
            _ => write_file(path, |out| self.write_png(out, progress)),
        }
    }

    /// The steps that the centre of each pixel takes to escape, or -1.
    pub fn counts(&self, rows: Range<u32>, progress: &Progress) -> Vec<i32> {
        each_pixel([self.size[0], rows.len() as u32], progress, |x, y| {
            let centre = [x, rows.start + y].map(|corner| f64::from(corner) + 0.5);
            self.escape_at(centre).map_or(-1, |escape| escape.steps as i32)
        })
    }

    fn write_npy(&self, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
        let shape = [self.size[1].into(), self.size[0].into()];
        let mut array = npyz::WriteOptions::<i32>::new().default_dtype().shape(&shape).writer(out).begin_nd()?;
        in_bands(self.size, progress, |rows| self.counts(rows, progress)).try_for_each(|band| array.extend(band?))?;
        array.finish()
    }

    fn escape_at(&self, pixel: [f64; 2]) -> Option<Escape> {
        self.bailout.escape(self.viewport.point_at(pixel, self.size.map(f64::from)))
    }
}

impl Picture for Plate {
    fn size(&self) -> [u32; 2] {
        self.size
    }

    fn paint(&self, rows: Range<u32>, progress: &Progress) -> Vec<[u8; 3]> {
        let colours = Colours::of(self.palette);
        let samples = self.samples;
        let size = [self.size[0], rows.len() as u32];
        let sample = |x: u32, y: u32, [across, down]: [f64; 2]| {
            shade(&colours, self.escape_at([f64::from(x) + across, f64::from(rows.start + y) + down]))
        };
        if samples == 1 {
            return each_pixel(size, progress, |x, y| bytes(sample(x, y, [0.5; 2])));
        }
        // With a border, so that every pixel has neighbours.
        let centres = each_pixel(size.map(|side| side + 2), progress, |x, y| sample(x, y, [-0.5; 2]));
        let stride = size[0] as usize + 2;
        each_pixel(size, progress, |x, y| {
            let at = (y as usize + 1) * stride + x as usize + 1;
            let is_even = |apart: usize| {
                let expected = mix(centres[at - apart], centres[at + apart], 0.5);
                expected.iter().zip(centres[at]).all(|(expected, found)| (expected - found).abs() < 0.5)
            };
            // Most pixels lie on an even slope of colour, where more samples would change nothing.
            if is_even(1) && is_even(stride) {
                return bytes(centres[at]);
            }
            bytes((0..samples * samples).fold([0.0; 3], |mean, index| {
                let offset = [index % samples, index / samples].map(|n| (f64::from(n) + 0.5) / f64::from(samples));
                mix(mean, sample(x, y, offset), 1.0 / (index + 1) as f32)
            }))
        })
    }
}

/// What `work` makes of each column and row, on all cores.
fn each_pixel<T: Default + Send>(
    [width, height]: [u32; 2],
    progress: &Progress,
    work: impl Fn(u32, u32) -> T + Sync,
) -> Vec<T> {
    let pixel = |index: u32| if progress.is_stopped() { T::default() } else { work(index % width, index / width) };
    // Costs differ widely, so the pieces are kept small enough to share out.
    const PIECE: usize = 256;
    let piece = |first: u32| Vec::from_iter((first..width * height).take(PIECE).map(pixel));
    share_among_all((0..width * height).step_by(PIECE), piece).into_iter().flatten().collect()
}

/// Points that leave at once fade into the background. The rest sweep to and fro through the palette, so that there
/// is contrast at any depth.
fn shade(colours: &Colours, escape: Option<Escape>) -> Shade {
    const STEPS_A_SWEEP: f32 = 5.0;
    let Some(Escape { smooth, .. }) = escape else { return colours.background };
    let along = 0.5 + 0.5 * (std::f32::consts::PI * (smooth - 1.5).max(0.0) / STEPS_A_SWEEP).cos();
    let strength = (smooth / 3.0).min(1.0);
    mix(colours.background, colours.ramp(along), strength * strength * (3.0 - 2.0 * strength))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fractal::DEFAULT_VIEWPORT;

    #[test]
    fn bands_join_without_a_seam() {
        let viewport = DEFAULT_VIEWPORT;
        let bailout = Bailout::DEFAULT;
        let progress = &Progress::default();
        let plate = Plate { viewport, bailout, palette: Palette::default(), size: [120, 50], samples: 3 };
        let bands = [0..1, 1..24, 24..50];
        assert!(bands.clone().map(|rows| plate.paint(rows, progress)).concat() == plate.paint(0..50, progress));
        assert!(bands.map(|rows| plate.counts(rows, progress)).concat() == plate.counts(0..50, progress));
    }
}
