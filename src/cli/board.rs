//! The options that describe a board, which the viewer and `run` share.

use super::reading::ReadingOptions;
use crate::engine::choice::Resources;
use crate::simulation::{Address, Setup};
use std::path::{Path, PathBuf};
use teem_core::board::{Edges, Size};
use teem_core::error::Result;
use teem_core::numbers::{parse_bytes, parse_density};
use teem_core::rule::Rule;
use teem_engines::EngineKind;
use teem_formats::{NamedSoup, Symmetry};

#[derive(Clone, clap::Args)]
pub(super) struct BoardOptions {
    /// A pattern file, - for standard input, an apgcode, a link, or a name that `teem patterns` lists [default: a random soup]
    pattern: Option<PathBuf>,
    /// The board's width and height; 64k is 65,536 [default for a soup: 4096]
    #[arg(long, value_name = "W[xH]", allow_negative_numbers = true, help_heading = "Board")]
    size: Option<Size>,
    /// What lies beyond the board [default: the rule's suffix; wrap for a soup or with --size; else infinite]
    #[arg(long, ignore_case = true, help_heading = "Board")]
    edges: Option<Edges>,
    /// A rule such as B36/S23, 345/2/4, LifeHistory or WireWorld, or a .rule file; a suffix such as :T100,80 sets size and edges [default: the file's, else B3/S23]
    #[arg(long, help_heading = "Board")]
    rule: Option<String>,
    /// The share of a soup's cells that live, as 0.375 or 37.5% [default: 0.5]
    #[arg(long, value_name = "P", value_parser = parse_density, allow_negative_numbers = true, help_heading = "Soup")]
    density: Option<f64>,
    /// Fixes the soup, on every machine [default: random]
    #[arg(long, allow_negative_numbers = true, help_heading = "Soup")]
    seed: Option<u64>,
    /// The soup of this name, as `teem search` and apgsearch make it: a root and then an index
    #[arg(long, value_name = "NAME", conflicts_with_all = ["pattern", "density"], help_heading = "Soup")]
    soup: Option<String>,
    /// That soup's symmetry [default: C1]
    #[arg(
        long,
        value_name = "S",
        requires = "soup",
        ignore_case = true,
        hide_possible_values = true,
        help_heading = "Soup"
    )]
    symmetry: Option<Symmetry>,
    #[command(flatten)]
    reading: ReadingOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

#[derive(Clone, clap::Args)]
pub(super) struct ResourceOptions {
    /// What does the work
    #[arg(long, default_value = "auto", ignore_case = true, help_heading = "Machine")]
    engine: EngineKind,
    /// Threads for the CPU engine [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=Resources::MOST_THREADS), help_heading = "Machine")]
    threads: Option<u16>,
    /// A number that `teem devices` lists, or part of a name; several, as 0,1 or all, share a board
    #[arg(long, value_name = "N|NAME", help_heading = "Machine")]
    adapter: Option<String>,
    /// The most memory for the board and its ages, as 500M or 8G [default: what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes, help_heading = "Machine")]
    memory: Option<u64>,
}

impl From<ResourceOptions> for Resources {
    fn from(ResourceOptions { engine, threads, adapter, memory }: ResourceOptions) -> Self {
        Self { engine, threads: threads.map(usize::from), adapter, memory, ..Self::default() }
    }
}

impl BoardOptions {
    pub fn resources(&self) -> Resources {
        self.resources.clone().into()
    }

    pub fn pattern_file(&self) -> Option<PathBuf> {
        self.pattern.clone().filter(|name| name.is_file())
    }

    /// The window can open on a folder in place of a pattern.
    #[cfg(feature = "viewer")]
    pub fn without_a_folder(mut self) -> (Self, Option<PathBuf>) {
        let folder = self
            .pattern
            .take_if(|path| path.is_dir() && path.to_str().and_then(teem_formats::Pattern::builtin).is_none());
        (self, folder)
    }

    /// The board, and where a link in place of the pattern takes it.
    pub fn into_address(mut self) -> Result<Address> {
        let Some(linked) = self.pattern.as_deref().and_then(link_in).transpose()? else {
            return self.into_setup().map(Address::from);
        };
        self.pattern = None;
        Ok(linked.overridden_by(self.into_setup()?))
    }

    /// Reads the pattern, if there is one.
    fn into_setup(self) -> Result<Setup> {
        let Self { pattern, size, edges, rule, density, seed, soup, symmetry, reading, resources } = self;
        let rule = reading.rule(rule.as_deref(), pattern.as_deref())?;
        let pattern = pattern.map(|name| reading.pattern(&name, rule.as_ref(), resources.memory)).transpose()?;
        let soup_rule = rule.as_ref().map_or(Rule::LIFE, |chosen| chosen.rule.clone());
        let pattern = pattern.or(soup.map(|name| NamedSoup::pattern(&name, symmetry.unwrap_or_default(), &soup_rule)));
        let shelf = reading.folders.shelf();
        Ok(Setup { pattern, size, edges, rule, density, seed, resources: resources.into(), shelf, ..Setup::default() })
    }
}

/// The link that stands in place of a pattern. A file of that very name comes first.
pub(super) fn link_in(pattern: &Path) -> Option<Result<Address>> {
    pattern.to_str().filter(|_| !pattern.is_file()).and_then(Address::of_link)
}
