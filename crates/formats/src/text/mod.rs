//! The formats that are text. Each is one file, and one name in `FORMATS`.

mod apgcode;
mod detect;
mod life105;
mod life106;
pub mod macrocell;
mod matrix;
mod mcell;
mod picture;
mod plaintext;
mod rle;
mod scatter;
mod skipped;
mod writing;

pub use apgcode::is_apgcode;
pub use rle::{FORMAT as RLE, WRITER as RLE_WRITER};
pub use writing::{Cost, Header, Keeps, Writer};

use crate::lines::Lines;
use crate::{Choices, Pattern};
use teem_core::error::Result;
use teem_core::rule::Rule;

/// Where formats that can be written share an ending, the first takes it.
pub const FORMATS: &[&Format] = &[
    &rle::FORMAT,
    &plaintext::FORMAT,
    &life106::FORMAT,
    &life105::FORMAT,
    &macrocell::FORMAT,
    &mcell::FORMAT,
    &matrix::FORMAT,
    &picture::FORMAT,
    &apgcode::FORMAT,
];

#[derive(Debug)]
pub struct Format {
    pub name: &'static str,
    /// Those of its files, the usual one first.
    pub endings: &'static [&'static str],
    /// What a line above its cells begins with, whatever the case and spacing. With none, `detect` must know its cells.
    signature: Option<&'static str>,
    /// Any title above the pattern has been skipped.
    read: fn(&mut Lines<'_>, Choices<'_>, &Head<'_>) -> Result<Pattern>,
    /// Macrocell files have none, since they are written from a tree.
    pub writer: Option<Writer>,
}

impl PartialEq for Format {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Format {}

/// What the start of a text has shown.
struct Head<'a> {
    text: &'a str,
    format: &'static Format,
    title_lines: u64,
    /// The number of a line that has RLE's header behind other words, if no line begins with one.
    hidden_header: Option<u64>,
    /// That of a picture's live cells.
    live_symbol: Option<char>,
}

/// The endings of them all.
pub fn endings() -> impl Iterator<Item = &'static str> {
    FORMATS.iter().flat_map(|format| format.endings).copied()
}

/// `start` is the first part of the text.
pub(crate) fn read(lines: &mut Lines<'_>, start: &str, choices: Choices<'_>) -> Result<Pattern> {
    let first_lines = detect::lines_of(start);
    let head = detect::head_of(start, &first_lines).map_err(|cause| lines.error(cause))?;
    lines.skip(head.title_lines)?;
    let pattern = (head.format.read)(lines, choices, &head)?;
    let runs_as_life = choices.rule.is_none() && *pattern.rule() == Rule::LIFE;
    Ok(Pattern { warnings: skipped::warnings(&first_lines, &head, runs_as_life), ..pattern })
}
