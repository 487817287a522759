//! The window: a small shell, `app`, round two modes, `life` and `collatz`.
//!
//! A mode owns its state, and knows neither the other mode nor the shell's `App`. What both use is in `common`.

mod advice;
mod app;
mod collatz;
mod common;
mod launch;
mod life;
mod rescue;
mod settings;
#[cfg(test)]
mod tests;
mod window;

pub(crate) use life::time_flat_out;

use crate::simulation::Setup;
use common::shell::Mode;
use launch::Launch;
use settings::Settings;
use std::path::PathBuf;
use teem_core::error::Result;

/// Shows the board until the user closes the window. `path` is the pattern's file, or a folder to browse.
pub(crate) fn open(setup: Setup, path: Option<PathBuf>) -> Result<()> {
    run(Mode::Life, setup, path)
}

/// The same, beginning with the Collatz explorer.
pub(crate) fn open_collatz() -> Result<()> {
    run(Mode::Collatz, Setup::default(), None)
}

fn run(mode: Mode, setup: Setup, path: Option<PathBuf>) -> Result<()> {
    let (launch, failures) = Launch::prepare(mode, setup, path, Settings::usual_path())?;
    if let Some(warning) = &launch.warning {
        log::warn!("{warning}");
    }
    window::show(launch)?;
    match failures.try_recv() {
        Ok(error) => Err(error),
        Err(_) => Ok(()),
    }
}
