//! The options that bear on reading patterns and rules.

use std::path::{Path, PathBuf};
use teem_core::board::GridRule;
use teem_core::error::{Error, Result};
use teem_formats::{Choices, Pattern, Shelf, Tone};

#[derive(Clone, clap::Args)]
pub(super) struct RuleFolders {
    /// A folder of .rule files; can be repeated [also searched: the pattern's folder, your own and Golly's]
    #[arg(long, value_name = "DIR", value_parser = parse_folder, help_heading = "Board")]
    rules: Vec<PathBuf>,
}

fn parse_folder(text: &str) -> Result<PathBuf> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or_else(|| Error::invalid("there is no such folder"))
}

impl RuleFolders {
    pub fn shelf(&self) -> Shelf {
        Shelf::with_folders(self.rules.clone())
    }

    /// What `--rule` says.
    pub fn rule(&self, text: &str) -> Result<GridRule> {
        rule_on(&self.shelf(), text)
    }
}

fn rule_on(shelf: &Shelf, text: &str) -> Result<GridRule> {
    shelf.rule_as_typed(text).map_err(|error| error.in_context("--rule"))
}

#[derive(Clone, clap::Args)]
pub(super) struct ReadingOptions {
    #[command(flatten)]
    pub folders: RuleFolders,
    /// Which pixels of a PNG are live cells [default: the fewer]
    #[arg(long, ignore_case = true, help_heading = "Board")]
    live: Option<Tone>,
}

impl ReadingOptions {
    /// What `--rule` says, which may name a table beside the pattern.
    pub fn rule(&self, text: Option<&str>, pattern: Option<&Path>) -> Result<Option<GridRule>> {
        let shelf = self.folders.shelf();
        let shelf = pattern.filter(|path| path.is_file()).map_or(shelf.clone(), |path| shelf.beside(path));
        text.map(|text| rule_on(&shelf, text)).transpose()
    }

    pub fn pattern(&self, name: &Path, rule: Option<&GridRule>, memory: Option<u64>) -> Result<Pattern> {
        let shelf = &self.folders.shelf();
        let choices = Choices { rule: rule.map(|named| &named.rule), memory, shelf, live: self.live };
        if name == "-" {
            return Pattern::read(std::io::stdin().lock(), Path::new("standard input"), choices);
        }
        Pattern::named(name, choices)
    }
}
