//! What a board can be saved as, and what each kind of file keeps of it.

use super::Facts;
use std::path::Path;
use teem_core::error::{Error, Result, quoted};
use teem_core::rule::Rule;
use teem_formats::text::{FORMATS, Format, Keeps};
use teem_pictures::FilmKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Cells { format: &'static Format, is_gzipped: bool },
    Macrocell { is_gzipped: bool },
    Checkpoint,
    Npy,
    Png,
    Film(FilmKind),
}

impl FileKind {
    pub fn of(path: &Path) -> Result<Self> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.match_indices('.').find_map(|(dot, _)| name[dot + 1..].parse().ok()).ok_or_else(|| {
            Error::invalid(format!(
                "cannot tell a format from the name {}: end it in {}",
                path.display(),
                Self::endings()
            ))
        })
    }

    /// Whether teem can open it again.
    pub fn is_pattern(self) -> bool {
        matches!(self, Self::Cells { .. } | Self::Macrocell { .. } | Self::Checkpoint)
    }

    /// The usual ending of each kind, as a phrase.
    pub fn endings() -> String {
        let written = FORMATS.iter().filter(|format| format.writer.is_some()).map(|format| format.endings[0]);
        format!("{} or mc, each also with .gz, or teem, npy, png, gif or mp4", Vec::from_iter(written).join(", "))
    }

    /// Its name and what it keeps, if it is a text format that keeps less than everything.
    fn lesser_format(self) -> Option<(&'static str, Keeps)> {
        let Self::Cells { format, .. } = self else { return None };
        Some((format.name, format.writer?.keeps)).filter(|&(_, keeps)| keeps != Keeps::Everything)
    }

    /// Whether it has the marks of History and Super, and not only the live cells.
    pub fn holds_marks(self) -> bool {
        self != Self::Npy && self.lesser_format().is_none()
    }

    /// Fails if it cannot hold the board's cells.
    pub fn check(self, facts: &Facts) -> Result<()> {
        match self.lesser_format() {
            Some((name, _)) if facts.rule.of_live_cells().states() > 2 => Err(Error::invalid(format!(
                "{name} holds only two states, and {} has more: save it as .rle or .mc",
                facts.rule
            ))),
            _ => Ok(()),
        }
    }

    /// A warning, if the board would not go on from the file as it does now.
    pub fn loss(self, facts: &Facts) -> Option<String> {
        let rule = facts.rule.of_live_cells();
        let suffix = facts.grid.suffix();
        let without_its_table = |name| format!("{name} names {rule}, but does not hold its table: .rle and .teem do");
        Some(match self.lesser_format() {
            _ if facts.chance.is_some() && self.is_pattern() && self != Self::Checkpoint => {
                "a pattern file does not keep noise or asynchronous updating: .teem does".into()
            }
            None if matches!(self, Self::Macrocell { .. }) && rule.needs_a_file() => {
                without_its_table("a macrocell file")
            }
            Some((name, Keeps::Cells)) if *rule != Rule::LIFE || !suffix.is_empty() => {
                format!("{name} does not keep the rule, {rule}{suffix}: .rle and .mc do")
            }
            Some((name, _)) if rule.needs_a_file() => without_its_table(name),
            Some((name, _)) if rule.alternates() && facts.generation.bit(0) => {
                format!("{name} does not keep the generation, which matters under B0: .rle and .mc do")
            }
            _ => return None,
        })
    }
}

impl std::str::FromStr for FileKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim_start_matches('.').to_ascii_lowercase();
        let (name, is_gzipped) = name.strip_suffix(".gz").map_or((&*name, false), |name| (name, true));
        let is_named = |format: &&Format| {
            format.writer.is_some_and(|writer| format.endings.contains(&name) || writer.aliases.contains(&name))
        };
        if let Some(format) = FORMATS.iter().copied().find(is_named) {
            return Ok(Self::Cells { format, is_gzipped });
        }
        match name {
            "mc" | "macrocell" => Ok(Self::Macrocell { is_gzipped }),
            "teem" if !is_gzipped => Ok(Self::Checkpoint),
            "npy" if !is_gzipped => Ok(Self::Npy),
            "png" if !is_gzipped => Ok(Self::Png),
            "gif" if !is_gzipped => Ok(Self::Film(FilmKind::Gif)),
            "mp4" if !is_gzipped => Ok(Self::Film(FilmKind::Mp4)),
            _ => Err(Error::invalid(format!("{} is not a format: use {}", quoted(text), Self::endings()))),
        }
    }
}
