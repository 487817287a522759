//! `teem info`

use super::board::load_pattern;
use super::report::Report;
use std::path::PathBuf;
use std::process::ExitCode;
use teem_core::board::GridRule;
use teem_core::error::Result;
use teem_core::numbers::parse_bytes;
use teem_formats::Choices;

#[derive(clap::Args)]
pub(super) struct Options {
    /// A file, - for standard input, an apgcode, or a name that `teem patterns` lists
    pattern: PathBuf,
    /// The most memory that a small file may expand to, as 500M or 8G
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    memory: Option<u64>,
    /// Takes the file's cells for this rule, whatever its own is
    #[arg(long)]
    rule: Option<GridRule>,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options) -> Result<ExitCode> {
    let choices = Choices { rule: options.rule.as_ref().map(|named| &named.rule), memory: options.memory };
    let mut pattern = load_pattern(&options.pattern, choices)?;
    if let Some(GridRule { rule, grid }) = options.rule.clone() {
        pattern.check_states(&rule)?;
        pattern.rule = GridRule { rule, grid: grid.or(pattern.rule.grid) };
    }
    let report = Report::default().with("name", pattern.name(), pattern.name().map(String::from));
    report.with_summary(&pattern.summary()?).print(options.json)?;
    Ok(ExitCode::SUCCESS)
}
