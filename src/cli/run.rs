//! `teem run`

use super::board::BoardOptions;
use super::checkpoints::CheckpointOptions;
use super::outputs::OutputOptions;
use super::report::Report;
use super::{complain, complain_of, interrupt};
use crate::studies::run::{Finished, Observer, Run};
use indicatif::{ProgressBar, ProgressStyle};
use num_bigint::BigUint;
use std::cell::Cell;
use std::path::PathBuf;
use std::process::ExitCode;
use teem_core::error::{Error, Result};
use teem_core::numbers::{grouped, parse_count};

pub(super) const EXAMPLES: &str = "\
Examples:
  teem run --size 16k --seed 1 -g 1000 -o ash.png
  teem run acorn --until-stable -g 1e6 --census
  teem run gosper-glider-gun -g 2^40 -o gun.mc
  teem run r-pentomino -g 300 --every 3 -o film.gif";

#[derive(clap::Args)]
pub(super) struct Options {
    /// How many generations to advance, as 1000, 1e6 or 2^40
    #[arg(short, long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true, required_unless_present = "to")]
    generations: Option<BigUint>,
    /// The generation to stop at, instead of -g
    #[arg(long, value_name = "G", value_parser = parse_count, allow_negative_numbers = true, conflicts_with = "generations")]
    to: Option<BigUint>,
    #[command(flatten)]
    outputs: OutputOptions,
    /// Write generation, population and density to a .csv file as the run goes, or plot them to a .png or .svg; can be repeated
    #[arg(long, value_name = "FILE")]
    series: Vec<PathBuf>,
    /// The generations between the frames of a film or the rows of a series [default: 1]
    #[arg(long, value_name = "K", value_parser = parse_interval, allow_negative_numbers = true)]
    every: Option<BigUint>,
    /// Stop where the board dies out, stops changing, repeats or settles; N is then the limit
    #[arg(long)]
    until_stable: bool,
    /// Count the still lifes, oscillators and spaceships on the final board
    #[arg(long)]
    census: bool,
    /// Print the result as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    checkpoints: CheckpointOptions,
    #[command(flatten)]
    board: BoardOptions,
}

fn parse_interval(text: &str) -> Result<BigUint> {
    Some(parse_count(text)?)
        .filter(|every| every.bits() > 0)
        .ok_or_else(|| Error::invalid("the interval must be 1 generation or more"))
}

pub(super) fn run(options: Options) -> Result<ExitCode> {
    let outputs = options.outputs.targets()?;
    let piped = outputs.iter().filter(|target| target.path.is_none()).count();
    if piped + usize::from(options.json) > 1 {
        return Err(Error::invalid("standard output can take only one of --json and -o -: write to a file"));
    }
    let checkpoints = options.checkpoints.schedule()?;
    let setup = options.board.into_setup()?;
    let start = setup.snapshot()?;
    drop(setup.pattern);
    let run = Run {
        goal: options.to.unwrap_or_else(|| &start.facts.generation + options.generations.unwrap_or_default()),
        until_stable: options.until_stable,
        census: options.census,
        outputs,
        framing: options.outputs.framing(),
        fps: options.outputs.fps,
        series: options.series,
        every: options.every,
        checkpoints,
    };

    interrupt::catch(|| ());
    let terminal = Terminal::new();
    let finished = run.make(start, &setup.resources, &terminal);
    terminal.bar.finish_and_clear();
    let Finished { mut simulation, generations, outcome, census } = finished?;

    let mut report = Report::default().with_summary(&simulation.summary()?).with_run(&simulation, generations);
    if let Some(outcome) = outcome {
        report = report.with_outcome(&outcome);
    }
    if options.census {
        report = report.with_census(census.as_ref());
    }
    if piped > 0 {
        report.print_aside();
    } else {
        report.print(options.json)?;
    }
    if interrupt::has_come() {
        complain(format!("interrupted at generation {}", grouped(simulation.generation())));
    }
    Ok(interrupt::exit_status(terminal.has_failed.get()))
}

/// Shows a run's progress and failures, and stops it on an interrupt.
struct Terminal {
    /// It draws only on a terminal.
    bar: ProgressBar,
    has_failed: Cell<bool>,
}

impl Terminal {
    const STEPS: u64 = 10_000;

    fn new() -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  generation {msg}  {eta} left");
        let bar = ProgressBar::new(Self::STEPS).with_style(style.expect("the template is valid"));
        Self { bar, has_failed: Cell::new(false) }
    }
}

impl Observer for Terminal {
    fn go_on(&self, generation: &BigUint, share: f64) -> bool {
        self.bar.set_position((share * Self::STEPS as f64) as u64);
        self.bar.set_message(grouped(generation));
        !interrupt::has_come()
    }

    fn fail(&self, error: Error) {
        self.has_failed.set(true);
        self.bar.suspend(|| complain_of(&error));
    }
}
