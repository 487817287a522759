//! `teem sweep`

use super::board::ResourceOptions;
use super::reading::RuleFolders;
use super::report::Report;
use super::{complain, complain_of, interrupt};
use crate::engine::choice::Resources;
use crate::simulation::Setup;
use crate::studies::sweep::{Densities, Seeds, Shard, Sweep, SweepJob, SweepObserver};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use teem_core::board::{Edges, Size};
use teem_core::error::{Error, Result};
use teem_core::numbers::{grouped, parse_count};
use teem_core::platform::files::{check_writable, is_same_file, write_standard_output};
use teem_pictures::Palette;
use teem_pictures::plot::PlotKind;

pub(super) const EXAMPLES: &str = "\
Examples:
  teem sweep --density 0.05:0.95:0.05 --seeds 1-100 --size 256 -g 5000 -o ash.csv --plot ash.png
  teem sweep --rule B3/S23 B36/S23 B3/S12345 --size 128 -g 500 --atlas rules.png";

#[derive(clap::Args)]
pub(super) struct Options {
    /// The rules, or .rule files; a suffix such as :T100,80 sets size and edges
    #[arg(long, value_name = "R", num_args = 1.., default_value = "B3/S23")]
    rule: Vec<String>,
    #[command(flatten)]
    folders: RuleFolders,
    /// The soups' densities, as 0.3,37.5% or FROM:TO:STEP with both ends
    #[arg(long, value_name = "LIST", num_args = 1.., default_value = "0.5", allow_negative_numbers = true)]
    density: Vec<Densities>,
    /// The soups' seeds, as 7,12 or FIRST-LAST with both ends
    #[arg(long, alias = "seed", value_name = "LIST", num_args = 1.., default_value = "1", allow_negative_numbers = true)]
    seeds: Vec<Seeds>,
    /// Each board's width and height [default: 4096]
    #[arg(long, value_name = "W[xH]", allow_negative_numbers = true)]
    size: Option<Size>,
    /// What lies beyond each board [default: the rule's suffix, else wrap]
    #[arg(long, ignore_case = true)]
    edges: Option<Edges>,
    /// How many generations to advance each soup, as 1000, 1e6 or 2^40
    #[arg(short, long, value_name = "N", value_parser = parse_generations, allow_negative_numbers = true)]
    generations: u64,
    /// Stop each run where it dies out, stops changing, repeats or settles; N is then the limit
    #[arg(long)]
    until_stable: bool,
    /// Make only every N-th run, from the K-th on
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// The CSV file; runs that it already has are not made again [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Plot final against starting density, to a .png or .svg file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Draw a labelled contact sheet of the final boards, to a .png file
    #[arg(long, value_name = "FILE")]
    atlas: Option<PathBuf>,
    /// The colours of the atlas
    #[arg(long, default_value = "spectrum", ignore_case = true, requires = "atlas")]
    palette: Palette,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    resources: ResourceOptions,
}

fn parse_generations(text: &str) -> Result<u64> {
    let generations = u64::try_from(parse_count(text)?).ok().filter(|&generations| generations <= 1 << 62);
    generations.ok_or_else(|| Error::invalid("a sweep goes to generation 2^62 at most"))
}

impl Options {
    fn sweep(&self) -> Result<Sweep> {
        let on_its_board = |text: &String| {
            let rule = Some(self.folders.rule(text)?);
            let setup = Setup { rule, size: self.size, edges: self.edges, ..Setup::default() };
            setup.snapshot().map(|start| (start.facts.rule, start.facts.grid))
        };
        let rules = self.rule.iter().map(on_its_board).collect::<Result<Vec<_>>>()?;
        let densities = self.density.iter().flat_map(|list| &list.0).copied().collect();
        let seeds = self.seeds.iter().flat_map(|list| &list.0).copied().collect();
        let mut sweep = Sweep::new(rules, densities, seeds, self.generations)?;
        sweep.until_stable = self.until_stable;
        sweep.shard = self.shard.unwrap_or(Shard::WHOLE);
        Ok(sweep)
    }

    fn table(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != "-")
    }

    /// Fails now, before a long sweep, if a file cannot be written.
    fn check_outputs(&self) -> Result<()> {
        let kind = |path: &Option<PathBuf>| path.as_deref().map(PlotKind::of);
        let mistake = match (kind(&self.output), kind(&self.plot), kind(&self.atlas)) {
            _ if self.json && self.table().is_none() => {
                "standard output cannot take both --json and the rows: add -o FILE"
            }
            (Some(Some(_)), ..) => "-o takes the rows, as CSV: for a picture, use --plot or --atlas",
            (_, Some(None), _) => "the name of --plot must end in .png or .svg",
            (.., Some(None | Some(PlotKind::Svg))) => "the name of --atlas must end in .png",
            _ if self.plot.iter().zip(&self.atlas).any(|(plot, atlas)| is_same_file(plot, atlas)) => {
                "--plot and --atlas name the same file"
            }
            _ => return self.plot.iter().chain(&self.atlas).try_for_each(|path| check_writable(path)),
        };
        Err(Error::invalid(mistake))
    }
}

pub(super) fn run(options: &Options) -> Result<ExitCode> {
    options.check_outputs()?;
    let sweep = &options.sweep()?;
    let job = SweepJob {
        sweep,
        table: options.table(),
        plot: options.plot.as_deref().and_then(|path| Some((path, PlotKind::of(path)?))),
        atlas: options.atlas.as_deref().map(|path| (path, options.palette)),
    };
    interrupt::catch(|| ());
    let terminal = Terminal::new();
    let swept = job.make(&Resources::from(options.resources.clone()), &terminal);
    terminal.bar.finish_and_clear();
    let swept = swept?;
    if options.table().is_none() {
        write_standard_output(|out| swept.table.write(out))?;
    }
    let means = swept.means?;

    let rows = swept.table.rows();
    if options.table().is_some() {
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
        let way_on = if options.table().is_some() { ": the same command makes the rest" } else { "" };
        complain(format!("interrupted with {} of {} runs made{way_on}", grouped(rows), grouped(sweep.runs())));
    }
    Ok(interrupt::exit_status(terminal.has_failed.into_inner()))
}

/// Shows a sweep's progress and failures, and stops it on an interrupt.
struct Terminal {
    /// It draws only on a terminal.
    bar: ProgressBar,
    has_failed: AtomicBool,
}

impl Terminal {
    fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len} runs  {eta} left");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
        Self { bar, has_failed: AtomicBool::new(false) }
    }
}

impl SweepObserver for Terminal {
    fn go_on(&self) -> bool {
        !interrupt::has_come()
    }

    fn progress(&self, made: usize, due: usize) {
        self.bar.set_length(due as u64);
        self.bar.set_position(made as u64);
    }

    fn fail(&self, error: Error) {
        self.has_failed.store(true, Ordering::Relaxed);
        self.bar.suspend(|| complain_of(&error));
    }
}
