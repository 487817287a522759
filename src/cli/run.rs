//! `teem run`

use super::board::BoardOptions;
use super::checkpoints::CheckpointOptions;
use super::measures::MeasureOptions;
use super::outputs::OutputOptions;
use super::report::Report;
use super::{INTERRUPTED, complain, complain_of, interrupt};
use crate::engine::strips::Team;
use crate::simulation::{Address, FileKind, Framing, Setup};
use crate::studies::run::{Finished, Goal, Observer, Run, Target};
use indicatif::{ProgressBar, ProgressStyle};
use num_bigint::BigUint;
use std::cell::Cell;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use teem_core::error::{Error, Result};
use teem_core::numbers::{grouped, parse_count, parse_probability};

pub(super) const EXAMPLES: &str = "\
Examples:
  teem run --size 16k --seed 1 -g 1000 -o ash.png
  teem run acorn --until-stable -g 1e6 --census
  teem run gosper-glider-gun -g 2^40 -o gun.mc
  teem run r-pentomino -g 300 --every 3 -o film.gif";

#[derive(clap::Args)]
pub(super) struct Options {
    /// How many generations to advance, as 1000, 1e6 or 2^40
    #[arg(short, long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true, required_unless_present = "to", help_heading = "Run")]
    generations: Option<BigUint>,
    /// The generation to stop at, instead of -g
    #[arg(long, value_name = "G", value_parser = parse_count, allow_negative_numbers = true, conflicts_with = "generations", help_heading = "Run")]
    to: Option<BigUint>,
    #[command(flatten)]
    outputs: OutputOptions,
    /// Write generation, population and density to a .csv file as the run goes, or plot them to a .png or .svg; can be repeated
    #[arg(long, value_name = "FILE", help_heading = "Series")]
    series: Vec<PathBuf>,
    #[command(flatten)]
    measures: MeasureOptions,
    /// The probability that a cell is flipped, in each generation; --seed fixes which
    #[arg(long, value_name = "P", value_parser = parse_probability, allow_negative_numbers = true, help_heading = "Run")]
    noise: Option<f64>,
    /// The probability that a cell follows the rule in a generation, and does not stay as it is [default: 1]
    #[arg(long, value_name = "A", value_parser = parse_probability, allow_negative_numbers = true, help_heading = "Run")]
    update_probability: Option<f64>,
    /// Stop where the board dies out, stops changing, repeats or settles; N is then the limit
    #[arg(long, help_heading = "Run")]
    until_stable: bool,
    /// Count the still lifes, oscillators and spaceships on the final board
    #[arg(long, help_heading = "Results")]
    census: bool,
    /// Print the result as one JSON object
    #[arg(long, help_heading = "Results")]
    json: bool,
    #[command(flatten)]
    checkpoints: CheckpointOptions,
    /// Share the board among the ranks that mpirun or srun has started
    #[arg(long, help_heading = "Machine")]
    mpi: bool,
    #[command(flatten)]
    pub board: BoardOptions,
}

impl Options {
    /// Refuses what would take the whole board through one rank.
    fn check_suits_ranks(&self, outputs: &[Target], stacks: &[Target]) -> Result<()> {
        let is_shared = |target: &&Target| {
            target.kind == FileKind::Png || target.kind == FileKind::Checkpoint && target.path.is_some()
        };
        let output = outputs.iter().find(|target| !is_shared(target));
        let output = output.map(|target| format!("-o {}", target.path.as_deref().unwrap_or("-".as_ref()).display()));
        let options = [
            ("--census", self.census),
            ("--stack", !stacks.is_empty()),
            ("--columns", !self.measures.columns.is_empty()),
            ("--flip", !self.measures.flip.is_empty()),
            ("--noise", self.noise.is_some()),
            ("--update-probability", self.update_probability.is_some()),
        ];
        match options.into_iter().find(|&(_, is_given)| is_given).map(|(name, _)| name.to_owned()).or(output) {
            Some(name) => Err(Error::invalid(format!(
                "{name} does not go with --mpi: save a .teem file, and run that without --mpi"
            ))),
            None => Ok(()),
        }
    }
}

/// `team` is the ranks of an MPI job.
pub(super) fn run(options: Options, team: Option<Team>) -> Result<ExitCode> {
    let mut outputs = options.outputs.targets()?;
    let mut stacks = options.outputs.stacks()?;
    if options.mpi {
        options.check_suits_ranks(&outputs, &stacks)?;
    }
    let piped = outputs.iter().filter(|target| target.path.is_none()).count();
    if piped + usize::from(options.json) > 1 {
        return Err(Error::invalid("standard output can take only one of --json and -o -: write to a file"));
    }
    // Beside a film or a series, an array has always been of the last board.
    let has_a_film = outputs.iter().any(|target| matches!(target.kind, FileKind::Film(_)));
    if options.measures.every.is_some() && !has_a_film && options.series.is_empty() && stacks.is_empty() {
        stacks.extend(outputs.extract_if(.., |target| target.kind == FileKind::Npy));
    }
    let checkpoints = options.checkpoints.schedule()?;
    let input = options.board.pattern_file();
    let Address { setup, generation: linked, viewpoint, .. } = options.board.into_address()?;
    let generations = options.generations.unwrap_or_default();
    // A link's board is the one at its generation.
    let goal = options.to.or(linked.map(|linked| linked + &generations));
    let run = Run {
        goal: goal.map_or(Goal::After(generations), Goal::At),
        until_stable: options.until_stable,
        census: options.census,
        input,
        outputs,
        framing: Framing { viewpoint, ..options.outputs.framing() },
        fps: options.outputs.fps,
        stacks,
        series: options.series,
        columns: options.measures.columns,
        flips: options.measures.flip,
        every: options.measures.every,
        checkpoints,
    };
    let Options { noise, update_probability, .. } = options;
    let mut setup = Setup { noise, update_probability, ..setup };
    setup.resources.team = team;

    // A rank has caught interrupts since it joined its job.
    if !options.mpi {
        interrupt::catch(quit_unless_there_is_a_board);
    }
    let terminal = Terminal::new();
    let finished = run.make(setup, &terminal);
    HAS_A_BOARD.store(true, Ordering::Relaxed);
    terminal.bar.finish_and_clear();
    let Finished { simulation, summary, generations, outcome, may_be_earlier, census } = finished?;

    let mut report = Report::default().with_summary(&summary).with_run(&simulation, generations);
    if let Some(outcome) = outcome {
        report = report.with_outcome(&outcome, may_be_earlier);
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
        complain(format!("interrupted at generation {}", grouped(summary.generation)));
    }
    Ok(interrupt::exit_status(terminal.has_failed.get()))
}

static HAS_A_BOARD: AtomicBool = AtomicBool::new(false);

/// Filling or loading a huge board takes long, and until it is done there is nothing to save.
fn quit_unless_there_is_a_board() {
    const PATIENCE: Duration = Duration::from_millis(800);
    std::thread::spawn(|| {
        std::thread::sleep(PATIENCE);
        if !HAS_A_BOARD.load(Ordering::Relaxed) {
            complain("interrupted before the run began");
            std::process::exit(INTERRUPTED.into());
        }
    });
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
        HAS_A_BOARD.store(true, Ordering::Relaxed);
        self.bar.set_position((share * Self::STEPS as f64) as u64);
        self.bar.set_message(grouped(generation));
        !interrupt::has_come()
    }

    fn fail(&self, error: Error) {
        self.has_failed.set(true);
        self.bar.suspend(|| complain_of(&error));
    }
}
