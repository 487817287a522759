//! The options that describe a board, which the viewer and `run` share.

use crate::engine::choice::Resources;
use crate::simulation::Setup;
use std::path::{Path, PathBuf};
use teem_core::board::{Edges, GridRule, Size};
use teem_core::error::{Error, Result};
use teem_core::numbers::{parse_bytes, parse_density};
use teem_engines::EngineKind;
use teem_formats::{Choices, Pattern, is_apgcode};

#[derive(Clone, clap::Args)]
pub(super) struct BoardOptions {
    /// A pattern file, - for standard input, an apgcode, or a name that `teem patterns` lists [default: a random soup]
    pattern: Option<PathBuf>,
    /// The board's width and height; 64k is 65,536 [default for a soup: 4096]
    #[arg(long, value_name = "W[xH]", allow_negative_numbers = true)]
    size: Option<Size>,
    /// What lies beyond the board [default: the rule's suffix; wrap for a soup or with --size; else infinite]
    #[arg(long, ignore_case = true)]
    edges: Option<Edges>,
    /// A rule such as B36/S23, B2-a/S12 or 345/2/4; a suffix such as :T100,80 sets size and edges [default: the file's, else B3/S23]
    #[arg(long)]
    rule: Option<GridRule>,
    /// The share of a soup's cells that live, as 0.375 or 37.5% [default: 0.5]
    #[arg(long, value_name = "P", value_parser = parse_density, allow_negative_numbers = true)]
    density: Option<f64>,
    /// Fixes the soup, on every machine [default: random]
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<u64>,
    #[command(flatten)]
    resources: ResourceOptions,
}

#[derive(Clone, clap::Args)]
pub(super) struct ResourceOptions {
    /// What does the work
    #[arg(long, default_value = "auto", ignore_case = true)]
    engine: EngineKind,
    /// Threads for the CPU engine [default: one a core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// A number that `teem devices` lists, or part of a name
    #[arg(long, value_name = "N|NAME")]
    adapter: Option<String>,
    /// The most memory for the board and its ages, as 500M or 8G [default: what is available]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    memory: Option<u64>,
}

impl From<ResourceOptions> for Resources {
    fn from(ResourceOptions { engine, threads, adapter, memory }: ResourceOptions) -> Self {
        Self { engine, threads: threads.map(usize::from), adapter, memory, ..Self::default() }
    }
}

impl BoardOptions {
    pub fn pattern_file(&self) -> Option<PathBuf> {
        self.pattern.clone().filter(|name| name.is_file())
    }

    /// Reads the pattern, if there is one.
    pub fn into_setup(self) -> Result<Setup> {
        let Self { pattern, size, edges, rule, density, seed, resources } = self;
        let choices = Choices { rule: rule.as_ref().map(|named| &named.rule), memory: resources.memory };
        let pattern = pattern.map(|name| load_pattern(&name, choices)).transpose()?;
        Ok(Setup { pattern, size, edges, rule, density, seed, resources: resources.into() })
    }
}

/// A file wins over a built-in pattern or an apgcode of the same name.
pub(super) fn load_pattern(name: &Path, choices: Choices<'_>) -> Result<Pattern> {
    if name == "-" {
        return Pattern::read(std::io::stdin().lock(), Path::new("standard input"), choices);
    }
    if let Some(pattern) = name.to_str().filter(|_| !name.is_file()).and_then(Pattern::builtin) {
        return Ok(pattern);
    }
    if let Some(code) = name.to_str().filter(|text| !name.is_file() && is_apgcode(text)) {
        return Pattern::read(code.as_bytes(), Path::new("the argument"), choices);
    }
    if name.try_exists().is_ok_and(|exists| !exists) {
        let name = name.display();
        return Err(Error::pattern(format!(
            "there is no file or built-in pattern named {name}: check the path, or see `teem patterns`"
        )));
    }
    Pattern::open_with(name, choices)
}
