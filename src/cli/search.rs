//! `teem search`

use super::board::ResourceOptions;
use super::reading::RuleFolders;
use super::report::Report;
use super::{complain, interrupt, say};
use crate::studies::Shard;
use crate::studies::search::{Outputs, Record, Search, SearchJob, SearchObserver, merge};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::PathBuf;
use std::process::ExitCode;
use teem_core::error::Result;
use teem_core::numbers::{counted, grouped, parse_count};
use teem_formats::Symmetry;

pub(super) const EXAMPLES: &str = "\
Examples:
  teem search --soups 1e6 -o haul.json -o rarest.png
  teem search --rule tlife --symmetry D4_+1 --root mine_ --soups 1e8 --shard 1/2 -o first.json
  teem search --rule tlife --symmetry D4_+1 --root mine_ --soups 1e8 --shard 2/2 -o second.json
  teem search --merge first.json second.json -o all.csv";

#[derive(clap::Args)]
pub(super) struct Options {
    /// How many soups, as 1000, 1e6 or 2^30
    #[arg(long, value_name = "N", value_parser = parse_soups, allow_negative_numbers = true, required_unless_present = "merge", help_heading = "Soups")]
    soups: Option<u64>,
    /// A two-state rule of the 3x3 block
    #[arg(long, value_name = "R", default_value = "B3/S23", help_heading = "Board")]
    rule: String,
    #[command(flatten)]
    folders: RuleFolders,
    /// The soups' symmetry, as apgsearch names it
    #[arg(long, value_name = "S", default_value = "C1", ignore_case = true, help_heading = "Soups")]
    symmetry: Symmetry,
    /// A soup's name is this and its index [default: that of the record in -o, else random]
    #[arg(long, value_name = "TEXT", help_heading = "Soups")]
    root: Option<String>,
    /// The index of the first soup
    #[arg(long, value_name = "I", default_value = "0", value_parser = parse_soups, allow_negative_numbers = true, help_heading = "Soups")]
    first: u64,
    /// Run only every N-th soup, from the K-th on
    #[arg(long, value_name = "K/N", help_heading = "Soups")]
    shard: Option<Shard>,
    /// Run nothing, and add up the searches that wrote these files
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["soups", "rule", "symmetry", "root", "first", "shard"], help_heading = "Results")]
    merge: Vec<PathBuf>,
    /// A .json, .csv, .txt (apgsearch's haul) or .png (the rarest objects); can be repeated. The search goes on from it
    #[arg(short, long, value_name = "FILE", help_heading = "Results")]
    output: Vec<PathBuf>,
    /// Print the result as one JSON object
    #[arg(long, help_heading = "Results")]
    json: bool,
    #[command(flatten)]
    resources: ResourceOptions,
}

fn parse_soups(text: &str) -> Result<u64> {
    Ok(u64::try_from(parse_count(text)?).unwrap_or(u64::MAX))
}

impl Options {
    fn search(&self, soups: u64) -> Result<Search> {
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        Ok(Search {
            rule: Search::rule_of(self.folders.rule(&self.rule)?)?,
            symmetry: self.symmetry,
            root: self.root.clone(),
            first: self.first,
            soups,
            shard,
        })
    }
}

pub(super) fn run(options: &Options) -> Result<ExitCode> {
    let outputs = &Outputs::new(&options.output)?;
    let record = match options.soups {
        None => merge(&options.merge, outputs)?,
        Some(soups) => {
            let job = SearchJob { search: &options.search(soups)?, outputs, earlier: None };
            interrupt::catch(|| ());
            let terminal = Terminal::new();
            let record = job.make(&options.resources.clone().into(), &terminal);
            terminal.0.finish_and_clear();
            record?
        }
    };
    if options.json { say(record.to_json()) } else { Report::default().with_search(&record).print(false) }?;
    if interrupt::has_come() {
        let way_on = match outputs.record() {
            Some(_) => "the same command goes on from there",
            None => "with -o, a search can go on where it stopped",
        };
        complain(format!("interrupted after {}: {way_on}", counted(record.count(), "soup")));
    }
    Ok(interrupt::exit_status(false))
}

/// Shows a search's progress and rare finds, though only on a terminal, and stops it on an interrupt.
struct Terminal(ProgressBar);

impl Terminal {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} soups  {msg}  {eta} left");
        Self(ProgressBar::no_length().with_style(style.expect("the template is valid")))
    }
}

impl SearchObserver for Terminal {
    fn go_on(&self) -> bool {
        !interrupt::has_come()
    }

    fn progress(&self, record: &Record, due: u64) {
        let Self(bar) = self;
        bar.set_position(record.count());
        // The soups of an earlier run say nothing of this one's rate.
        if bar.length().is_none() {
            bar.reset_eta();
        }
        bar.set_length(due);
        bar.set_message(format!("{} a second", grouped(bar.per_sec() as u64)));
    }

    fn found(&self, apgcode: &str, soup: &str) {
        let name = Record::name_of(apgcode).map(|name| format!(" ({name})")).unwrap_or_default();
        self.0.println(format!("found {apgcode}{name} in {soup}"));
    }
}
