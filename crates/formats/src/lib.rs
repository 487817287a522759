//! Pattern files. `source` turns bytes into text, `detect` tells its format, and each format has a module.
//!
//! This crate is a part of `teem`, and has no stable API. Programs should depend on `teem`.

mod apgcode;
pub mod builtin;
pub mod checkpoint;
mod detect;
mod file_rule;
mod life105;
mod life106;
mod lines;
pub mod macrocell;
mod mcell;
mod notes;
pub mod npy;
mod pattern;
mod placement;
mod plaintext;
mod rle;
mod scatter;
mod source;
mod writing;

pub use apgcode::is_apgcode;
pub use pattern::{Notes, Pattern};
pub use writing::Header;

use detect::Kind;
use lines::Lines;
use std::io::{self, Read, Write};
use std::path::Path;
use teem_core::error::{Error, Result};
use teem_core::rule::Rule;
use writing::Bands;

/// A format that lists cells. Macrocell files are written from a tree instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Rle,
    Plaintext,
    Life106,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rle => "RLE",
            Self::Plaintext => "plaintext",
            Self::Life106 => "Life 1.06",
        }
    }

    pub fn write(self, out: &mut dyn Write, header: Header<'_>, bands: Bands<'_>) -> io::Result<()> {
        match self {
            Self::Rle => rle::write(out, header, bands),
            Self::Plaintext => plaintext::write(out, header, bands),
            Self::Life106 => life106::write(out, header, bands),
        }
    }
}

/// What the user has chosen that bears on reading a file.
#[derive(Clone, Copy, Default)]
pub struct Choices<'a> {
    /// With a rule of the user's own, the file's need not be one that teem runs.
    pub rule: Option<&'a Rule>,
    /// It raises the limits on what a small file may expand to.
    pub memory: Option<u64>,
}

impl Pattern {
    /// Reads an RLE, plaintext, Life 1.05, Life 1.06, macrocell, MCell, apgcode or checkpoint file, which may be gzipped.
    /// Its content decides the format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path.as_ref(), Choices::default())
    }

    pub fn open_with(path: &Path, choices: Choices<'_>) -> Result<Self> {
        let failed = |cause| Error::file("read", path, cause);
        let file = std::fs::File::open(path).map_err(failed)?;
        if checkpoint::is_stored_in(&file).map_err(failed)? {
            checkpoint::open(file, path)
        } else {
            Self::read(file, path, choices)
        }
    }

    /// `origin` names the source in messages.
    pub fn read(bytes: impl Read, origin: &Path, choices: Choices<'_>) -> Result<Self> {
        let (head, text, allowance) =
            source::decode(bytes, choices.memory).map_err(|cause| Error::file("read", origin, cause))?;
        if checkpoint::begins(&head) {
            return checkpoint::read(text, origin);
        }
        let lines = &mut Lines::new(text, origin, allowance);
        let (kind, title_lines) = detect::kind_of(&head).map_err(|cause| lines.error(cause))?;
        lines.skip(title_lines)?;
        let pattern = match kind {
            Kind::Rle => rle::read(lines, choices.rule),
            Kind::Plaintext => plaintext::read(lines, &head),
            Kind::Life105 => life105::read(lines, choices.rule),
            Kind::Life106 => life106::read(lines, choices.rule),
            Kind::Macrocell => macrocell::read(lines, choices.rule),
            Kind::MCell => mcell::read(lines, choices.rule),
            Kind::Apgcode => apgcode::read(lines, choices.rule),
        }?;
        lines.allowance().check_blocks(pattern.cells.occupied_blocks()).map_err(|cause| lines.error(cause))?;
        Ok(pattern)
    }
}

impl std::str::FromStr for Pattern {
    type Err = Error;

    /// Reads the text of any file that [`Pattern::open`] takes.
    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes(), Path::new("the text"), Choices::default())
    }
}
