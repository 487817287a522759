//! What a board can be saved as, and what each kind of file keeps of it.

use super::Facts;
use std::path::Path;
use teem_core::error::{Error, Result, quoted};
use teem_core::rule::Rule;
use teem_formats::Format;
use teem_pictures::FilmKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Cells { format: Format, is_gzipped: bool },
    Macrocell { is_gzipped: bool },
    Checkpoint,
    Npy,
    Png,
    Film(FilmKind),
}

const ENDINGS: &str = "rle, cells, lif or mc, each also with .gz, or teem, npy, png, gif or mp4";

impl FileKind {
    pub fn of(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.match_indices('.').find_map(|(dot, _)| name[dot + 1..].parse().ok()).ok_or_else(|| {
            Error::invalid(format!("cannot tell a format from the name {}: end it in {ENDINGS}", path.display()))
        })
    }

    /// Whether teem can open it again.
    pub fn is_pattern(self) -> bool {
        matches!(self, Self::Cells { .. } | Self::Macrocell { .. } | Self::Checkpoint)
    }

    /// Whether it has the marks of History and Super, and not only the live cells.
    pub fn holds_marks(self) -> bool {
        !matches!(self, Self::Npy | Self::Cells { format: Format::Plaintext | Format::Life106, .. })
    }

    /// Fails if it cannot hold the board's cells.
    pub fn check(self, facts: &Facts) -> Result<()> {
        match self {
            Self::Cells { format, .. } if format != Format::Rle && facts.rule.of_live_cells().states() > 2 => {
                Err(Error::invalid(format!(
                    "{} holds only two states, and {} has more: save it as .rle or .mc",
                    format.name(),
                    facts.rule
                )))
            }
            _ => Ok(()),
        }
    }

    /// A warning, if the board would not go on from the file as it does now.
    pub fn loss(self, facts: &Facts) -> Option<String> {
        let rule = facts.rule.of_live_cells();
        let format = match self {
            Self::Cells { format, .. } if format != Format::Rle => format,
            Self::Macrocell { .. } if rule.table().is_some_and(|table| table.text.is_some()) => {
                return Some(format!("a macrocell file names {rule}, but does not hold its table: .rle and .teem do"));
            }
            _ => return None,
        };
        let suffix = facts.grid.suffix();
        let lost = match format {
            Format::Plaintext if *rule != Rule::LIFE || !suffix.is_empty() => format!("the rule, {rule}{suffix}"),
            Format::Life106 if rule.table().is_some_and(|table| table.text.is_some()) => {
                return Some(format!("Life 1.06 names {rule}, but does not hold its table: .rle and .teem do"));
            }
            Format::Life106 if rule.alternates() && facts.generation.bit(0) => {
                "the generation, which matters under B0".into()
            }
            _ => return None,
        };
        Some(format!("{} does not keep {lost}: .rle and .mc do", format.name()))
    }
}

impl std::str::FromStr for FileKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim_start_matches('.').to_ascii_lowercase();
        let (name, is_gzipped) = name.strip_suffix(".gz").map_or((&*name, false), |name| (name, true));
        let format = match name {
            "rle" => Format::Rle,
            "cells" | "plaintext" => Format::Plaintext,
            "lif" | "life" | "life106" | "life1.06" => Format::Life106,
            "mc" | "macrocell" => return Ok(Self::Macrocell { is_gzipped }),
            "teem" if !is_gzipped => return Ok(Self::Checkpoint),
            "npy" if !is_gzipped => return Ok(Self::Npy),
            "png" if !is_gzipped => return Ok(Self::Png),
            "gif" if !is_gzipped => return Ok(Self::Film(FilmKind::Gif)),
            "mp4" if !is_gzipped => return Ok(Self::Film(FilmKind::Mp4)),
            _ => return Err(Error::invalid(format!("{} is not a format: use {ENDINGS}", quoted(text)))),
        };
        Ok(Self::Cells { format, is_gzipped })
    }
}
