//! `teem collatz coral` and `teem collatz fractal`

use super::{PROGRESS, interrupted, with_progress_bar};
use crate::cli::complain;
use std::path::PathBuf;
use teem_collatz::coral::{self, ANGLE, Angles, COUNT, Coral, Drawing, Style};
use teem_collatz::fractal::{self, Bailout, DEFAULT_VIEWPORT, ITERATIONS, Plate, RADIUS};
use teem_collatz::picture::{DEFAULT_SIZE, ending_of};
use teem_collatz::walk::Walk;
use teem_collatz::{Start, Viewport};
use teem_core::error::Result;
use teem_core::platform::files::check_writable;
use teem_pictures::{ImageSize, Palette};

#[derive(clap::Args)]
pub(super) struct PictureOptions {
    /// The size of the picture, in pixels
    #[arg(long, value_name = "WxH", default_value = DEFAULT_SIZE, allow_hyphen_values = true)]
    pub image_size: ImageSize,
    /// The colours of the picture
    #[arg(long, default_value = "spectrum", ignore_case = true)]
    pub palette: Palette,
}

#[derive(clap::Args)]
pub(super) struct CoralOptions {
    /// Write a .png or .svg file; can be repeated
    #[arg(short, long, value_name = "FILE", required = true)]
    output: Vec<PathBuf>,
    /// Draw the paths of the numbers from 1 to this; at most 1e6
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    #[arg(default_value_t = coral::DEFAULT_COUNT, value_parser = |text: &str| COUNT.whole::<u32>(text))]
    count: u32,
    /// The turn to the left at an even number
    #[arg(long, value_name = "RADIANS", allow_hyphen_values = true)]
    #[arg(default_value_t = Angles::DEFAULT_EVEN, value_parser = |text: &str| ANGLE.real(text))]
    even_angle: f64,
    /// The turn to the right at an odd number
    #[arg(long, value_name = "RADIANS", allow_hyphen_values = true)]
    #[arg(default_value_t = Angles::DEFAULT_ODD, value_parser = |text: &str| ANGLE.real(text))]
    odd_angle: f64,
    /// Pick out the path of this number
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    highlight: Option<Start>,
    #[command(flatten)]
    picture: PictureOptions,
}

#[derive(clap::Args)]
pub(super) struct FractalOptions {
    /// Write a .png picture, or a .npy array of escape times (int32, -1 for none); can be repeated
    #[arg(short, long, value_name = "FILE", required = true)]
    output: Vec<PathBuf>,
    /// The point in the middle of the picture [default: 1.5,0]
    #[arg(long, alias = "centre", value_name = "RE,IM", allow_hyphen_values = true, value_parser = Viewport::parse_center)]
    center: Option<[f64; 2]>,
    /// How much of the real axis the picture spans
    #[arg(long, value_name = "W", allow_hyphen_values = true)]
    #[arg(default_value_t = DEFAULT_VIEWPORT.width, value_parser = |text: &str| Viewport::WIDTH.real(text))]
    width: f64,
    /// The most steps that a point is followed for
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    #[arg(default_value_t = Bailout::DEFAULT.iterations, value_parser = |text: &str| ITERATIONS.whole::<u32>(text))]
    iterations: u32,
    /// A point has escaped when it is further than this from 0
    #[arg(long, value_name = "R", allow_hyphen_values = true)]
    #[arg(default_value_t = Bailout::DEFAULT.radius, value_parser = |text: &str| RADIUS.real(text))]
    radius: f64,
    #[command(flatten)]
    picture: PictureOptions,
}

/// Finds a file that cannot be written before any work is done.
pub(super) fn check(paths: &[PathBuf], endings: &[&'static str]) -> Result<()> {
    paths.iter().try_for_each(|path| ending_of(path, endings).and_then(|_| check_writable(path)))
}

pub(super) fn coral(options: &CoralOptions) -> Result<()> {
    check(&options.output, coral::ENDINGS)?;
    let size = options.picture.image_size.pixels();
    let angles = Angles::for_picture(options.even_angle, options.odd_angle, size);
    let style = Style { angles, palette: options.picture.palette, viewport: None, size };
    with_progress_bar(|_| {
        let walk = options.highlight.as_ref().map(|start| Walk::new(start, &PROGRESS).ok_or_else(interrupted));
        let drawing = Drawing::new(&Coral::new(options.count), walk.transpose()?.as_ref(), style);
        options.output.iter().try_for_each(|path| drawing.save(path, &PROGRESS))
    })
}

pub(super) fn fractal(options: &FractalOptions) -> Result<()> {
    check(&options.output, fractal::ENDINGS)?;
    let plate = Plate {
        viewport: Viewport { center: options.center.unwrap_or(DEFAULT_VIEWPORT.center), width: options.width },
        bailout: Bailout { iterations: options.iterations, radius: options.radius },
        palette: options.picture.palette,
        size: options.picture.image_size.pixels(),
        samples: Plate::SAMPLES_FOR_A_FILE,
    };
    if !plate.suits_f64() {
        complain("the pixels are closer together than f64 can tell, so they will repeat: give a wider --width");
    }
    with_progress_bar(|_| options.output.iter().try_for_each(|path| plate.save(path, &PROGRESS)))
}
