//! Pattern files. `source` turns bytes into text, `detect` tells its format, and each format has a module.
//!
//! This crate is a part of `teem`, and has no stable API. Programs should depend on `teem`.

mod apgcode;
mod archive;
pub mod builtin;
pub mod checkpoint;
mod detect;
mod fence;
mod file_rule;
mod life105;
mod life106;
mod lines;
pub mod macrocell;
mod marks;
mod matrix;
mod mcell;
mod named_soup;
mod notes;
pub mod npy;
mod pattern;
mod picture;
mod placement;
mod plaintext;
mod png;
mod rle;
mod scatter;
mod shelf;
mod skipped;
mod source;
mod writing;

pub use apgcode::is_apgcode;
pub use named_soup::{NamedSoup, Symmetry};
pub use pattern::{Notes, Pattern};
pub use png::Tone;
pub use shelf::Shelf;
pub use writing::Header;

use detect::Kind;
use lines::Lines;
use source::Allowance;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::LazyLock;
use teem_core::error::{Error, Fault, Result};
use teem_core::platform::files::open_to_read;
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
#[derive(Clone, Copy)]
pub struct Choices<'a> {
    /// With a rule of the user's own, the file's need not be one that teem runs.
    pub rule: Option<&'a Rule>,
    /// It raises the limits on what a small file may expand to.
    pub memory: Option<u64>,
    pub shelf: &'a Shelf,
    /// With none, the live cells of a picture are the fewer kind of pixel.
    pub live: Option<Tone>,
}

impl Default for Choices<'_> {
    fn default() -> Self {
        static SHELF: LazyLock<Shelf> = LazyLock::new(Shelf::default);
        Self { rule: None, memory: None, shelf: &SHELF, live: None }
    }
}

impl Pattern {
    /// Reads a file of any format, which may be gzipped. Its content decides which.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(path.as_ref(), Choices::default())
    }

    /// A file, or else the built-in pattern or the apgcode of that name.
    pub fn named(name: &Path, choices: Choices<'_>) -> Result<Self> {
        let word = name.to_str().filter(|_| !name.is_file());
        if let Some(pattern) = word.and_then(Self::builtin) {
            return Ok(pattern);
        } else if let Some(code) = word.filter(|word| is_apgcode(word)) {
            return Self::read(code.as_bytes(), Path::new("the argument"), choices);
        } else if name.try_exists().is_ok_and(|exists| !exists) {
            let name = name.display();
            return Err(Error::pattern(format!(
                "there is no file or built-in pattern named {name}: check the path, or see `teem patterns`"
            )));
        }
        Self::open_with(name, choices)
    }

    pub fn open_with(path: &Path, choices: Choices<'_>) -> Result<Self> {
        let failed = |cause| Error::file("read", path, cause);
        let file = open_to_read(path).map_err(failed)?;
        if checkpoint::is_stored_in(&file).map_err(failed)? {
            checkpoint::open(file, path)
        } else {
            Self::read(file, path, Choices { shelf: &choices.shelf.beside(path), ..choices })
        }
    }

    /// `origin` names the source in messages.
    pub fn read(mut bytes: impl Read, origin: &Path, choices: Choices<'_>) -> Result<Self> {
        Self::read_from(&mut bytes, origin, choices, None)
    }

    /// A file in an archive shares the archive's allowance.
    fn read_from(
        bytes: &mut dyn Read,
        origin: &Path,
        choices: Choices<'_>,
        shared: Option<&Allowance>,
    ) -> Result<Self> {
        let failed = |cause| Error::file("read", origin, cause);
        let refused = |fault: Fault| fault.at(origin.display());
        let allowance = &shared.cloned().unwrap_or_else(|| Allowance::new(choices.memory));
        let bytes: Box<dyn Read> = if shared.is_some() { Box::new(bytes) } else { Box::new(allowance.counting(bytes)) };
        let (start, bytes) = source::unpack(bytes, allowance).map_err(failed)?;
        let mut pattern = if checkpoint::begins(&start) {
            return checkpoint::read(bytes, origin);
        } else if start.starts_with(archive::SIGNATURE) && shared.is_some() {
            return Err(refused("is a zip archive inside another: unpack it".into()));
        } else if start.starts_with(archive::SIGNATURE) {
            return archive::read(allowance.read_whole(bytes).map_err(failed)?, origin, choices, allowance);
        } else if start.starts_with(png::SIGNATURE) {
            png::read(&allowance.read_whole(bytes).map_err(failed)?, choices, allowance).map_err(refused)?
        } else if start.starts_with(npy::SIGNATURE) {
            npy::read(bytes, choices, allowance).map_err(failed)?
        } else {
            let (head, text) = source::decode(bytes).map_err(failed)?;
            Self::read_text(&mut Lines::new(text, origin, allowance.clone()), &head, choices)?
        };
        allowance.check_blocks(pattern.cells.occupied_blocks()).map_err(refused)?;
        pattern.rule.rule = pattern.suited(pattern.rule())?;
        if let Some(chosen) = choices.rule {
            pattern.under(chosen).map_err(|error| error.in_context(origin.display()))?;
        }
        for warning in &mut pattern.warnings {
            *warning = format!("{} {warning}", origin.display());
            log::warn!("{warning}");
        }
        Ok(pattern)
    }

    /// `head` is the start of the text.
    fn read_text(lines: &mut Lines<'_>, head: &str, choices: Choices<'_>) -> Result<Self> {
        let first_lines = detect::lines_of(head);
        let (kind, title_lines) = detect::kind_of(&first_lines).map_err(|cause| lines.error(cause))?;
        lines.skip(title_lines)?;
        let pattern = match kind {
            Kind::Rle(hidden_header) => rle::read(lines, choices, head, hidden_header),
            Kind::Plaintext => plaintext::read(lines, head),
            Kind::Picture(live) => picture::read(lines, live),
            Kind::Matrix => matrix::read(lines, choices),
            Kind::Life105 => life105::read(lines, choices),
            Kind::Life106 => life106::read(lines, choices),
            Kind::Macrocell => macrocell::read(lines, choices),
            Kind::MCell => mcell::read(lines, choices),
            Kind::Apgcode => apgcode::read(lines, choices),
        }?;
        let runs_as_life = choices.rule.is_none() && *pattern.rule() == Rule::LIFE;
        Ok(Self { warnings: skipped::warnings(&first_lines, kind, title_lines, runs_as_life), ..pattern })
    }
}

impl std::str::FromStr for Pattern {
    type Err = Error;

    /// Reads the text of any file that [`Pattern::open`] takes.
    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes(), Path::new("the text"), Choices::default())
    }
}
