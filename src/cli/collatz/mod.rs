//! `teem collatz`

mod path;
mod pictures;
mod records;

use super::{INTERRUPTED, complain_of, interrupt};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::LazyLock;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;
use teem_collatz::Progress;
use teem_core::error::{Error, ErrorKind, Result};

const EXAMPLES: &str = "\
With no command, it opens the explorer's window.

Examples:
  teem collatz path 27
  teem collatz records 1e8
  teem collatz coral -o coral.png
  teem collatz fractal --center 3,0 --width 0.5 -o fractal.png";

/// Ctrl-C stops it.
static PROGRESS: LazyLock<Progress> = LazyLock::new(Progress::default);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Options {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print the sequence from N down to 1
    Path(path::Options),
    /// List each start that takes more steps than all smaller ones
    Records(records::Options),
    /// Draw the paths of many numbers, backwards from 1
    Coral(pictures::CoralOptions),
    /// Draw the escape time of the rule, extended to complex numbers
    Fractal(pictures::FractalOptions),
}

pub(super) fn run(options: Options) -> Result<ExitCode> {
    let Some(command) = options.command else { return super::view::collatz() };
    interrupt::catch(|| PROGRESS.stop());
    let outcome = match command {
        Command::Path(options) => path::run(&options),
        Command::Records(options) => records::run(&options),
        Command::Coral(options) => pictures::coral(&options),
        Command::Fractal(options) => pictures::fractal(&options),
    };
    match outcome {
        Err(error) if PROGRESS.is_stopped() => {
            complain_of(&if error.kind() == ErrorKind::Invalid { error } else { interrupted() });
            Ok(INTERRUPTED.into())
        }
        outcome => outcome.map(|()| ExitCode::SUCCESS),
    }
}

fn interrupted() -> Error {
    Error::invalid("interrupted")
}

/// Shows a bar, on a terminal, if `work` takes a while.
fn with_progress_bar<T>(work: impl FnOnce(&ProgressBar) -> T) -> T {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left").expect("the template is valid");
    let bar = &ProgressBar::hidden().with_style(style);
    let (working, ended) = channel::<()>();
    bar.set_length(10_000);
    let outcome = std::thread::scope(|scope| {
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
                if bar.is_hidden() && io::stderr().is_terminal() {
                    bar.set_draw_target(indicatif::ProgressDrawTarget::stderr());
                }
                bar.set_position((PROGRESS.share() * 10_000.0) as u64);
            }
        });
        let _working = working;
        work(bar)
    });
    bar.finish_and_clear();
    outcome
}
