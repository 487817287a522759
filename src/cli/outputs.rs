//! What `teem run` writes, and where.

use crate::simulation::{FileKind, Framing};
use crate::studies::run::Target;
use std::path::{Path, PathBuf};
use teem_core::board::Rect;
use teem_core::error::{Error, Result, quoted};
use teem_pictures::{HIGHEST_FPS, ImageSize, Labels, Palette, USUAL_FPS};

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct OutputOptions {
    #[arg(help = format!("Write the final board, or a film of the run: {}; - is standard output; can be repeated", FileKind::endings()))]
    #[arg(short, long, value_name = "FILE", help_heading = "Results")]
    output: Vec<PathBuf>,
    /// The format for standard output, and for a name that gives none, as rle or mc.gz
    #[arg(long, value_name = "F", requires = "output", help_heading = "Results")]
    format: Option<FileKind>,
    /// The part of the board that goes into a picture, film or .npy file: its top-left cell and its size
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_region, allow_hyphen_values = true, help_heading = "Pictures, films and arrays")]
    region: Option<Rect>,
    /// The size of a picture or film, in pixels [default: the board's shape, at most 2048 a side]
    #[arg(long, value_name = "WxH", help_heading = "Pictures, films and arrays")]
    image_size: Option<ImageSize>,
    /// The colours of a picture or film
    #[arg(long, default_value = "spectrum", ignore_case = true, help_heading = "Pictures, films and arrays")]
    palette: Palette,
    /// Write the generation on a picture or film
    #[arg(long, help_heading = "Pictures, films and arrays")]
    counter: bool,
    /// Draw a key to the colours on a picture or film
    #[arg(long, help_heading = "Pictures, films and arrays")]
    key: bool,
    /// Write the frames of the run to a .npy file, as one array; -o does so under --every, if there is no film or series
    #[arg(long, value_name = "FILE", help_heading = "Pictures, films and arrays")]
    stack: Vec<PathBuf>,
    /// Under a B0 rule, write arrays of the cells as they are, and not of their differences from the background
    #[arg(long, help_heading = "Pictures, films and arrays")]
    true_states: bool,
    /// A film's frames a second
    #[arg(long, value_name = "N", default_value_t = USUAL_FPS, value_parser = clap::value_parser!(u8).range(1..=i64::from(HIGHEST_FPS)), help_heading = "Pictures, films and arrays")]
    pub fps: u8,
}

/// It also takes the `bounds` of the JSON as they are printed.
fn parse_region(text: &str) -> Result<Rect> {
    let numbers = text.trim().trim_matches(['[', ']']).split(',').map(|number| number.trim().parse::<i64>().ok());
    match numbers.collect::<Option<Vec<_>>>().as_deref() {
        Some(all @ &[x, y, width @ (1..), height @ (1..)])
            if all.iter().all(|number| number.unsigned_abs() <= 1 << 60) =>
        {
            Ok(Rect::new(x, y, width, height))
        }
        _ => Err(Error::invalid(format!(
            "{} is not a region: write X,Y,W,H, as in -100,-50,200,100, with W and H from 1 and nothing past 2^60",
            quoted(text)
        ))),
    }
}

impl OutputOptions {
    pub fn targets(&self) -> Result<Vec<Target>> {
        let targets: Vec<_> = self.output.iter().map(|path| self.target(path)).collect::<Result<_>>()?;
        if self.format.is_some_and(|format| targets.iter().all(|target| target.kind != format)) {
            Err(Error::invalid("--format contradicts the names of the outputs: drop it, or add -o -"))
        } else if self.region.is_some()
            && self.stack.is_empty()
            && targets.iter().all(|target| target.kind.is_pattern())
        {
            Err(Error::invalid("--region needs a .png, .gif, .mp4 or .npy output: pattern files hold the whole board"))
        } else {
            Ok(targets)
        }
    }

    pub fn stacks(&self) -> Result<Vec<Target>> {
        let stack = |path: &PathBuf| match FileKind::of(path) {
            Ok(FileKind::Npy) => Target::file(path, FileKind::Npy),
            _ => Err(Error::invalid(format!("the name of a stack must end in .npy, and {} does not", path.display()))),
        };
        self.stack.iter().map(stack).collect()
    }

    pub fn framing(&self) -> Framing {
        let labels = Labels { counter: self.counter, key: self.key };
        Framing {
            size: self.image_size,
            palette: self.palette,
            region: self.region,
            viewpoint: None,
            labels,
            true_states: self.true_states,
        }
    }

    fn target(&self, path: &Path) -> Result<Target> {
        if path == "-" {
            let kind = self.format.ok_or_else(|| Error::invalid("-o - needs a format, as in --format rle"))?;
            return Ok(Target { path: None, kind });
        }
        Target::file(path, FileKind::of(path).or_else(|error| self.format.ok_or(error))?)
    }
}
