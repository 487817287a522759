//! The command line. It is public only so that the binary can call it.

mod advice;
mod bench;
mod board;
mod checkpoints;
mod collatz;
mod devices;
mod info;
mod interrupt;
mod logging;
mod measures;
mod outputs;
mod patterns;
#[cfg_attr(not(feature = "mpi"), path = "no_ranks.rs")]
mod ranks;
mod reading;
mod report;
mod run;
mod search;
mod sweep;
mod view;

use crate::engine::strips::Team;
use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;
use teem_core::error::{Error, ErrorKind, Result};
use teem_core::platform::files::write_standard_output;

const FAILED: u8 = 1;
const BAD_USAGE: u8 = 2;
const INTERRUPTED: u8 = 130;

/// It fits a screen, so it only names the options. A test holds it to those of `teem view`.
const HELP: &str = "\
{about}

Usage: teem [PATTERN] [OPTIONS]   the viewer, on a soup, name, file or link
       teem COMMAND [OPTIONS]

Commands:
{subcommands}

Options, which `teem view --help` explains:
  Board    --size --edges --rule --rules --live
  Soup     --density --seed --soup --symmetry
  Machine  --engine --threads --adapter --memory
  Others   --verbose --help --version

Examples:
  teem                                     watch a random soup
  teem --size 16k --rule B36/S23           a larger one, under HighLife
  teem run --size 16k -g 1000 -o ash.png   the same work with no window
";

/// A fast, exact Life simulator for huge boards
#[derive(Parser)]
#[command(name = "teem", version, args_conflicts_with_subcommands = true, help_template = HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    board: board::BoardOptions,
    /// Say which engine, adapter and kernel are chosen, and why; -vv adds detail, and wgpu's messages
    #[arg(short, long, action = clap::ArgAction::Count, global = true)]
    verbose: u8,
}

#[derive(Subcommand)]
enum Command {
    /// Open the viewer
    View(board::BoardOptions),
    /// Advance a board with no window
    #[command(after_help = run::EXAMPLES)]
    Run(Box<run::Options>),
    /// Run many soups: every rule, with every size, density and seed
    #[command(after_help = sweep::EXAMPLES)]
    Sweep(Box<sweep::Options>),
    /// Count the objects that small soups leave, as apgsearch does
    #[command(after_help = search::EXAMPLES)]
    Search(search::Options),
    /// Show a pattern's name, rule, size and population
    #[command(after_help = "Example:\n  teem info gosper-glider-gun --json")]
    Info(info::Options),
    /// List the built-in patterns
    Patterns,
    /// List the adapters and SIMD levels, and which `auto` takes
    Devices(devices::Options),
    /// Check and time the engines on this machine
    Bench(bench::Options),
    /// Explore the Collatz problem
    Collatz(collatz::Options),
    /// Print a shell's script for completing commands
    #[command(after_help = "Example:\n  teem completions bash > teem.bash")]
    Completions { shell: clap_complete::Shell },
}

/// Runs the command that the process was given.
pub fn main() -> ExitCode {
    run(std::env::args_os().collect())
}

/// The first word is the program's name.
pub(crate) fn run(words: Vec<OsString>) -> ExitCode {
    crate::gpu::silence_handled_panics();
    // A mistake in the options is also for rank 0 alone to report.
    let is_a_rank = words.iter().take_while(|word| *word != "--").any(|word| word == "--mpi");
    let parsed = parse(with_the_command_first(words));
    if !is_a_rank {
        return obey(parsed, None);
    }
    let resources = match &parsed {
        Ok(Arguments { command: Some(Command::Run(options)), .. }) => options.board.resources(),
        _ => Default::default(),
    };
    ranks::take_part(resources, |team| obey(parsed, Some(team))).unwrap_or_else(|error| report(&error))
}

/// With no command, clap would take a stray word for one, and a stray option for a pattern's name.
fn parse(words: Vec<OsString>) -> Result<Arguments, clap::Error> {
    use clap::error::{ContextKind, ErrorKind};
    Arguments::try_parse_from(&words).map_err(|error| {
        let has_a_command = words.get(1).is_some_and(|word| Arguments::command().find_subcommand(word).is_some());
        let stray = [ContextKind::InvalidSubcommand, ContextKind::InvalidArg].iter().find_map(|&kind| error.get(kind));
        let is_stray =
            error.kind() == ErrorKind::UnknownArgument || error.get(ContextKind::InvalidSubcommand).is_some();
        let is_misspelt =
            error.get(ContextKind::SuggestedArg).or(error.get(ContextKind::SuggestedSubcommand)).is_some();
        match stray.filter(|_| is_stray && !has_a_command && !is_misspelt) {
            Some(stray) => {
                let advice = "`teem run` runs and saves a board, and `teem --help` lists the commands";
                let cause =
                    format!("with no command, teem opens one pattern in the viewer, and '{stray}' is unexpected");
                clap::Error::raw(error.kind(), format!("{cause}: {advice}"))
            }
            None => error,
        }
    })
}

fn obey(parsed: Result<Arguments, clap::Error>, team: Option<Team>) -> ExitCode {
    let arguments = match parsed {
        Ok(arguments) => arguments,
        Err(error) if error.use_stderr() => {
            // clap follows the cause and its tips with a summary of the usage.
            let text = error.to_string();
            let cause = text.split("\n\n").filter(|part| !part.starts_with("Usage:") && !part.starts_with("For more"));
            complain(cause.collect::<Vec<_>>().join("; ").trim_start_matches("error: "));
            return BAD_USAGE.into();
        }
        Err(help) => {
            let _ = help.print();
            return ExitCode::SUCCESS;
        }
    };
    logging::start(arguments.verbose);
    let outcome = match arguments.command.unwrap_or(Command::View(arguments.board)) {
        // Some systems allow a window only on the main thread.
        Command::View(board) => view::run(board),
        Command::Run(options) => on_a_deep_stack(|| run::run(*options, team)),
        Command::Sweep(options) => sweep::run(&options),
        Command::Search(options) => on_a_deep_stack(move || search::run(&options)),
        Command::Info(options) => on_a_deep_stack(move || info::run(&options)),
        Command::Patterns => patterns::run(),
        Command::Devices(options) => devices::run(&options),
        Command::Bench(options) => bench::run(options),
        Command::Collatz(options) => collatz::run(options),
        Command::Completions { shell } => print_completions(shell),
    };
    outcome.unwrap_or_else(|error| report(&error))
}

fn report(error: &Error) -> ExitCode {
    complain_of(error);
    if error.kind() == ErrorKind::Invalid { BAD_USAGE } else { FAILED }.into()
}

/// Any option before a command would make that the name of a pattern for the viewer, and people write `teem -v run`.
fn with_the_command_first(mut words: Vec<OsString>) -> Vec<OsString> {
    let is_verbose = |word: &&OsString| ["-v", "-vv", "-vvv", "--verbose"].iter().any(|flag| word == flag);
    let command = 1 + words.iter().skip(1).take_while(is_verbose).count();
    // Building all the commands is a good part of the time that teem takes to start.
    if command > 1 && words.get(command).is_some_and(|word| Arguments::command().find_subcommand(word).is_some()) {
        words[1..=command].rotate_right(1);
    }
    words
}

fn print_completions(shell: clap_complete::Shell) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "teem", &mut script);
    say(String::from_utf8_lossy(&script).trim_end()).map(|()| ExitCode::SUCCESS)
}

fn on_a_deep_stack(work: impl FnOnce() -> Result<ExitCode> + Send + 'static) -> Result<ExitCode> {
    let thread = teem_core::platform::threads::with_a_deep_stack()
        .spawn(work)
        .map_err(|cause| Error::memory(format!("cannot start a thread: {cause}")))?;
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Prints an error, with its advice in terms of options.
fn complain_of(error: &Error) {
    complain(error.message(advice::word));
}

/// Prints one line to standard error.
fn complain(message: impl ToString) {
    let _ = writeln!(std::io::stderr(), "teem: {}", one_line(&message.to_string()));
}

/// Control characters, as in a file's name, are spelled out so that the terminal does not obey them.
fn one_line(message: &str) -> String {
    let line = message.split_whitespace().collect::<Vec<_>>().join(" ");
    line.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.into() }).collect()
}

/// Prints to standard output. A reader that has gone away is no failure.
fn say(text: impl std::fmt::Display) -> Result<()> {
    write_standard_output(|out| writeln!(out, "{text}")).map(drop)
}
