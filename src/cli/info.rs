//! `teem info`

use super::board::link_in;
use super::reading::ReadingOptions;
use super::report::Report;
use crate::engine::choice::Resources;
use crate::simulation::Setup;
use crate::studies::identity::identify;
use std::path::PathBuf;
use std::process::ExitCode;
use teem_core::board::GridRule;
use teem_core::error::{Error, Result};
use teem_core::numbers::parse_bytes;

#[derive(clap::Args)]
pub(super) struct Options {
    /// A file, - for standard input, an apgcode, or a name that `teem patterns` lists
    pattern: PathBuf,
    /// The most memory that a small file may expand to, as 500M or 8G
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    memory: Option<u64>,
    /// Takes the file's cells for this rule, whatever its own is
    #[arg(long, help_heading = "Board")]
    rule: Option<String>,
    #[command(flatten)]
    reading: ReadingOptions,
    /// Run it to see whether it is a still life, an oscillator or a spaceship, and measure that
    #[arg(long)]
    identify: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
}

pub(super) fn run(options: &Options) -> Result<ExitCode> {
    if link_in(&options.pattern).is_some() {
        return Err(Error::invalid("a link's board has to be run: use `teem run LINK -g 0`"));
    }
    let rule = options.reading.rule(options.rule.as_deref(), Some(&options.pattern))?;
    let mut pattern = options.reading.pattern(&options.pattern, rule.as_ref(), options.memory)?;
    if let Some(GridRule { rule, grid }) = rule {
        pattern = pattern.under(&rule)?.into_owned();
        pattern.rule = GridRule { rule: pattern.suited(&rule)?, grid: grid.or(pattern.rule.grid) };
    }
    let report = Report::default().with("name", pattern.name(), pattern.name().map(String::from));
    let mut report = report.with_summary(&pattern.summary()?);
    if options.identify {
        let cells = Setup { pattern: Some(pattern), ..Setup::default() }.without_marks()?.snapshot()?;
        let resources = Resources { memory: options.memory, ..Resources::default() };
        report = report.with_identity(&identify(&cells, &resources, &|| true)?.expect("nothing stops it"));
    }
    report.print(options.json)?;
    Ok(ExitCode::SUCCESS)
}
