//! From bytes to a pattern, whatever the format. Its first bytes tell a binary one, and `text` tells the others.

use crate::lines::Lines;
use crate::source::{self, Allowance};
use crate::{Choices, Pattern, archive, checkpoint, is_apgcode, npy, png, text};
use std::io::Read;
use std::path::Path;
use teem_core::error::{Error, Fault, Result};
use teem_core::platform::files::open_to_read;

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
    pub(crate) fn read_from(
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
            text::read(&mut Lines::new(text, origin, allowance.clone()), &head, choices)?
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
}

impl std::str::FromStr for Pattern {
    type Err = Error;

    /// Reads the text of any file that [`Pattern::open`] takes.
    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes(), Path::new("the text"), Choices::default())
    }
}
