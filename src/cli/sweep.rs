//! `teem sweep`

use super::board::ResourceOptions;
use super::measures::MeasureOptions;
use super::reading::RuleFolders;
use super::report::Report;
use super::{complain, complain_of, interrupt};
use crate::engine::choice::Resources;
use crate::studies::Shard;
use crate::studies::gauge::Measuring;
use crate::studies::sweep::{
    Axis, Densities, Probabilities, Quantity, Seeds, SweepFiles, SweepJob, SweepObserver, SweepSetup, Wanted,
    parse_generation, rules_as_typed, rules_listed_in,
};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::PathBuf;
use std::process::ExitCode;
use teem_core::board::{Edges, Size};
use teem_core::error::{Error, Result};
use teem_core::numbers::grouped;
use teem_core::platform::files::write_standard_output;
use teem_pictures::Palette;

pub(super) const EXAMPLES: &str = "\
Examples:
  teem sweep --density 0.05:0.95:0.05 --seeds 1-100 --size 256 -g 5000 -o ash.csv --plot ash.png
  teem sweep --rule B3/S23 B36/S23 B3/S12345 --size 128 -g 500 --atlas rules.png
  teem sweep --size 16 32 64 --seeds 1-500 -g 1e5 --until-stable --plot ends.png --plot-y lifespan";

#[derive(clap::Args)]
pub(super) struct Options {
    /// Rules, .rule files or ranges such as B3/S23..B38/S238; a suffix such as :T100,80 sets size and edges [default: B3/S23]
    #[arg(long, value_name = "R", num_args = 1.., help_heading = "Board")]
    rule: Vec<String>,
    /// A file with a rule or a range on each line
    #[arg(long, value_name = "FILE", help_heading = "Board")]
    rules_from: Option<PathBuf>,
    #[command(flatten)]
    folders: RuleFolders,
    /// The soups' densities, as 0.3,37.5% or FROM:TO:STEP with both ends
    #[arg(long, value_name = "LIST", num_args = 1.., default_value = "0.5", allow_negative_numbers = true, help_heading = "Board")]
    density: Vec<Densities>,
    /// The soups' seeds, as 7,12 or FIRST-LAST with both ends
    #[arg(long, alias = "seed", value_name = "LIST", num_args = 1.., default_value = "1", allow_negative_numbers = true, help_heading = "Board")]
    seeds: Vec<Seeds>,
    /// The boards' widths and heights [default: 4096]
    #[arg(long, value_name = "W[xH]", num_args = 1.., value_delimiter = ',', allow_negative_numbers = true, help_heading = "Board")]
    size: Vec<Size>,
    /// What lies beyond each board [default: the rule's suffix, else wrap]
    #[arg(long, ignore_case = true, help_heading = "Board")]
    edges: Option<Edges>,
    /// The probabilities that a cell is flipped in a generation, written like densities
    #[arg(long, value_name = "LIST", num_args = 1.., allow_negative_numbers = true, help_heading = "Run")]
    noise: Vec<Probabilities>,
    /// The probabilities that a cell follows the rule in a generation [default: 1]
    #[arg(long, value_name = "LIST", num_args = 1.., allow_negative_numbers = true, help_heading = "Run")]
    update_probability: Vec<Probabilities>,
    /// How many generations to advance each soup, as 1000, 1e6 or 2^40
    #[arg(short, long, value_name = "N", value_parser = parse_generation, allow_negative_numbers = true, help_heading = "Run")]
    generations: u64,
    /// Stop each run where it dies out, stops changing, repeats or settles; N is then the limit
    #[arg(long, help_heading = "Run")]
    until_stable: bool,
    /// Make only every N-th run, from the K-th on
    #[arg(long, value_name = "K/N", help_heading = "Run")]
    shard: Option<Shard>,
    /// The CSV file; runs that it already has are not made again [default: standard output]
    #[arg(short, long, value_name = "FILE", help_heading = "Results")]
    output: Option<PathBuf>,
    /// Plot the mean of the seeds, to a .png or .svg file
    #[arg(long, value_name = "FILE", help_heading = "Pictures")]
    plot: Option<PathBuf>,
    /// The axis that the plot goes along [default: the first with several values]
    #[arg(long, value_name = "AXIS", ignore_case = true, requires = "plot", help_heading = "Pictures")]
    plot_x: Option<Axis>,
    /// What the plot shows of each run's end
    #[arg(
        long,
        value_name = "COLUMN",
        default_value = "density",
        ignore_case = true,
        requires = "plot",
        help_heading = "Pictures"
    )]
    plot_y: Quantity,
    /// Total the objects on the final boards over the seeds, to a .csv file
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    census: Option<PathBuf>,
    /// Average the population through time over the seeds, to a .csv file or a .png or .svg plot; can be repeated
    #[arg(long, value_name = "FILE", help_heading = "Series")]
    series: Vec<PathBuf>,
    #[command(flatten)]
    measures: MeasureOptions,
    /// Keep every run's boards in a .npy file
    #[arg(long, value_name = "FILE", help_heading = "Results")]
    boards: Option<PathBuf>,
    /// The generations of those boards, with spaces between them [default: the last]
    #[arg(long, value_name = "G", num_args = 1.., value_parser = parse_kept_generation, allow_negative_numbers = true, requires = "boards", help_heading = "Results")]
    at: Vec<u64>,
    /// Under a B0 rule, keep the cells as they are, and not their differences from the background
    #[arg(long, requires = "boards", help_heading = "Results")]
    true_states: bool,
    /// Draw a labelled contact sheet of the final boards, to a .png file
    #[arg(long, value_name = "FILE", help_heading = "Pictures")]
    atlas: Option<PathBuf>,
    /// The colours of the atlas
    #[arg(long, default_value = "spectrum", ignore_case = true, requires = "atlas", help_heading = "Pictures")]
    palette: Palette,
    /// Print the summary as one JSON object
    #[arg(long, help_heading = "Results")]
    json: bool,
    #[command(flatten)]
    resources: ResourceOptions,
}

/// `0,100` would otherwise be read as a hundred.
fn parse_kept_generation(text: &str) -> Result<u64> {
    if text.contains(',') {
        Err(Error::invalid("put spaces between generations, and no commas"))
    } else {
        parse_generation(text)
    }
}

impl Options {
    fn setup(&self) -> Result<SweepSetup> {
        let shelf = &self.folders.shelf();
        let mut rules = Vec::new();
        for text in &self.rule {
            rules.extend(rules_as_typed(shelf, text).map_err(|error| error.in_context("--rule"))?);
        }
        if let Some(path) = &self.rules_from {
            rules.extend(rules_listed_in(shelf, path)?);
        }
        let joined = |lists: &[Probabilities]| lists.iter().flat_map(|list| &list.0).copied().collect();
        Ok(SweepSetup {
            rules,
            sizes: self.size.clone(),
            edges: self.edges,
            noises: joined(&self.noise),
            update_probabilities: joined(&self.update_probability),
            densities: self.density.iter().flat_map(|list| &list.0).copied().collect(),
            seeds: self.seeds.clone(),
            generations: self.generations,
            until_stable: self.until_stable,
            shard: self.shard,
        })
    }

    fn wanted(&self) -> Wanted {
        let MeasureOptions { every, columns, flip } = self.measures.clone();
        let measuring = Measuring { interval: every.unwrap_or_default(), columns, flips: flip };
        let last = (self.boards.is_some() && self.at.is_empty()).then_some(self.generations);
        Wanted {
            census: self.census.is_some(),
            series: (!self.series.is_empty()).then_some(measuring),
            boards_at: self.at.iter().copied().chain(last).collect(),
            true_states: self.true_states,
        }
    }

    fn files(&self) -> SweepFiles {
        SweepFiles {
            input: self.rules_from.clone(),
            table: self.output.clone().filter(|path| path.as_path() != "-"),
            plot: self.plot.clone(),
            plot_x: self.plot_x,
            plot_y: self.plot_y,
            atlas: self.atlas.clone(),
            palette: self.palette,
            census: self.census.clone(),
            series: self.series.clone(),
            boards: self.boards.clone(),
        }
    }
}

pub(super) fn run(options: &Options) -> Result<ExitCode> {
    let files = &options.files();
    if options.json && files.table.is_none() {
        return Err(Error::invalid("standard output cannot take both --json and the rows: add -o FILE"));
    } else if options.measures.every.is_some() && options.series.is_empty() {
        return Err(Error::invalid("--every spaces out a series, and there is none: add --series FILE"));
    }
    let sweep = &options.setup()?.plan()?;
    interrupt::catch(|| ());
    let terminal = Terminal::new();
    let swept = SweepJob { sweep, wanted: options.wanted(), files }
        .make(&Resources::from(options.resources.clone()), &terminal);
    terminal.0.finish_and_clear();
    let mut swept = swept?;
    swept.failures.iter().for_each(complain_of);
    if files.table.is_none() {
        write_standard_output(|out| swept.table.columns().write_csv(out))?;
    }
    let means = swept.means?;

    let rows = swept.table.rows();
    if files.table.is_some() {
        let mut report = Report::default();
        let finished = rows - swept.resumed;
        for (key, count) in
            [("runs", sweep.runs()), ("resumed", swept.resumed), ("finished", finished), ("batched", means.batched)]
        {
            report = report.with(key, count, Some(grouped(count)));
        }
        let (engine, device) = means.engine.map(|(engine, device)| (engine.to_string(), device)).unzip();
        let seconds = swept.time.as_secs_f64();
        report
            .with("engine", engine.clone(), engine)
            .with("device", device.clone(), device)
            .with("seconds", seconds, Some(format!("{seconds:.3}")))
            .print(options.json)?;
    }
    if interrupt::has_come() {
        let way_on = if files.table.is_some() { ": the same command makes the rest" } else { "" };
        complain(format!("interrupted with {} of {} runs made{way_on}", grouped(rows), grouped(sweep.runs())));
    }
    Ok(interrupt::exit_status(!swept.failures.is_empty()))
}

/// Shows a sweep's progress, though only on a terminal, and stops it on an interrupt.
struct Terminal(ProgressBar);

impl Terminal {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} runs  {eta} left");
        Self(ProgressBar::no_length().with_style(style.expect("the template is valid")))
    }
}

impl SweepObserver for Terminal {
    fn go_on(&self) -> bool {
        !interrupt::has_come()
    }

    fn progress(&self, made: usize, due: usize) {
        self.0.set_length(due as u64);
        self.0.set_position(made as u64);
    }
}
