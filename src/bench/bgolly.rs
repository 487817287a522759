//! Timing Golly's command-line program on the same soup.

use super::{SEED, generations_for};
use crate::engine::choice::Resources;
use crate::simulation::{Simulation, Snapshot};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use teem_core::board::{Edges, Grid, Size, Soup};
use teem_core::error::{Error, Remedy, Result};
use teem_core::platform::Instant;
use teem_core::platform::files::write_file;
use teem_core::rule::{Rule, Transition};

/// bgolly takes minutes and gigabytes to load a larger soup.
pub(crate) const MOST_CELLS: u64 = 1 << 28;

pub(crate) fn is_installed() -> bool {
    Command::new("bgolly").stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok()
}

/// A soup, saved for bgolly, with any table beside it.
pub(crate) struct SavedSoup {
    folder: tempfile::TempDir,
    algorithm: &'static str,
    generations: u64,
}

impl SavedSoup {
    /// On the plane, which is QuickLife's fastest case.
    pub fn of_life(size: Size) -> Result<Self> {
        Self::new(Grid::new(size, Edges::Infinite), &Rule::LIFE, "QuickLife")
    }

    /// What teem is set beside. Any circuit is set beside Life, and any other rule beside itself on the same board.
    pub fn to_compare_with(grid: Grid, rule: &Rule) -> Result<Self> {
        match rule.transition() {
            Transition::Block(_) => Self::of_life(grid.size),
            Transition::Count(_) => Self::new(grid, rule, "Larger than Life"),
            Transition::States(_) => Self::new(grid, rule, "RuleLoader"),
        }
    }

    fn new(grid: Grid, rule: &Rule, algorithm: &'static str) -> Result<Self> {
        let folder = tempfile::tempdir().map_err(|cause| Error::file("write", std::env::temp_dir(), cause))?;
        let saved = Self { folder, algorithm, generations: generations_for(grid.size, rule) };
        let soup = Snapshot::soup(grid, rule.clone(), Soup::new(0.5, SEED)?);
        Simulation::new(&soup, &Resources::default(), None)?.save(&saved.path(), Default::default())?;
        if let Some(text) = rule.file_text() {
            write_file(&saved.folder.path().join(format!("{rule}.rule")), |out| out.write_all(text.as_bytes()))?;
        }
        Ok(saved)
    }

    /// The seconds that bgolly takes, less its loading.
    pub fn time(&self) -> Result<f64> {
        Ok(time(&self.path(), self.algorithm, self.generations)?.0)
    }

    pub fn path(&self) -> PathBuf {
        self.folder.path().join("soup.rle")
    }

    pub fn describe(&self) -> String {
        let place = if self.algorithm == "QuickLife" { "the plane" } else { "the same board" };
        format!("{}, on {place}", self.algorithm)
    }
}

/// The seconds that an algorithm takes over a file in one step, less its loading, and the final population.
pub(super) fn time(file: &Path, algorithm: &str, generations: u64) -> Result<(f64, String)> {
    let run = |generations: u64| {
        let mut command = Command::new("bgolly");
        command.args(["-a", algorithm, "-M", &(super::MEMORY >> 20).to_string(), "-m", &generations.to_string()]);
        command.arg("-s").arg(file.with_file_name(""));
        let start = Instant::now();
        match command.args(["-i", &generations.max(1).to_string()]).arg(file).output() {
            Ok(output) if output.status.success() => Ok((start.elapsed().as_secs_f64(), output.stdout)),
            Ok(output) => Err(Error::device(format!("bgolly failed ({})", output.status)).with(Remedy::LeaveOutPeer)),
            Err(cause) => Err(Error::file("run", "bgolly", cause)),
        }
    };
    let (loading, _) = run(0)?;
    let (seconds, printed) = run(generations)?;
    let population = String::from_utf8_lossy(&printed).split_whitespace().last().unwrap_or_default().replace(',', "");
    Ok(((seconds - loading).max(1e-6), population))
}
