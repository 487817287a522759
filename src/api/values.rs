//! Rules, sizes and patterns.

use super::{Error, Result};
use std::fmt;
use std::path::Path;
use std::str::FromStr;
use teem_core::board::Summary;

/// What becomes of a cell, given its neighbours. It is read from any of Golly's spellings, and prints as Golly does.
///
/// ```
/// let rule: teem::Rule = "HighLife".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// # Ok::<(), teem::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rule(pub(super) teem_core::rule::Rule);

impl Rule {
    /// Conway's Life, B3/S23.
    pub const LIFE: Self = Self(teem_core::rule::Rule::LIFE);

    /// Reads a `.rule`, `.table` or `.tree` file, as Golly writes them. The rule takes the file's name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        teem_formats::Shelf::default().rule_in(path.as_ref()).map(Self).map_err(Error::worded)
    }

    /// How many states a cell has. State 0 is empty.
    pub fn states(&self) -> u16 {
        self.0.states()
    }
}

impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse().map(Self).map_err(Error::worded)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The width and height of a board, in cells.
///
/// ```
/// let size: teem::Size = "64kx100".parse()?;
/// assert_eq!((size.width(), size.height()), (65_536, 100));
/// # Ok::<(), teem::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size(pub(super) teem_core::board::Size);

impl Size {
    /// A size whose sides are each from 1 to 2^30.
    pub fn new(width: u64, height: u64) -> Result<Self> {
        teem_core::board::Size::new(width, height).map(Self).map_err(Error::worded)
    }

    /// The number of columns.
    pub fn width(self) -> u64 {
        self.0.width()
    }

    /// The number of rows.
    pub fn height(self) -> u64 {
        self.0.height()
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse().map(Self).map_err(Error::worded)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Live cells with the rule, position and notes that came with them.
#[derive(Clone, Debug, Default)]
pub struct Pattern {
    pub(super) inner: teem_formats::Pattern,
    rule: Rule,
}

impl Pattern {
    fn wrap(inner: teem_formats::Pattern) -> Self {
        Self { rule: Rule(inner.rule().of_live_cells().clone()), inner }
    }

    /// One of the patterns that `teem patterns` lists.
    pub fn builtin(name: &str) -> Option<Self> {
        teem_formats::Pattern::builtin(name).map(Self::wrap)
    }

    /// Reads a pattern file, a checkpoint, a NumPy array, a PNG or a zip archive. Its content decides the format, and
    /// it may be gzipped. A rule's table is sought in it, beside it, in the user's folder and in Golly's.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        teem_formats::Pattern::open(path).map(Self::wrap).map_err(Error::worded)
    }

    /// The rule that the file names, or else Life.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The name that the file gives the pattern.
    pub fn name(&self) -> Option<&str> {
        self.inner.name()
    }

    /// The pattern's numbers where its file puts it, without starting an engine.
    pub fn summary(&self) -> Result<Summary> {
        self.inner.summary().map_err(Error::worded)
    }
}

impl FromStr for Pattern {
    type Err = Error;

    /// Reads the text of any file that [`Pattern::open`] takes.
    fn from_str(text: &str) -> Result<Self> {
        text.parse().map(Self::wrap).map_err(Error::worded)
    }
}
