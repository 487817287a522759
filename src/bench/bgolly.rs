//! Timing Golly's command-line program on the same soup.

use super::{SEED, generations_for};
use crate::simulation::Setup;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;
use teem_core::board::{Edges, Size};
use teem_core::error::{Error, Remedy, Result};

/// bgolly takes minutes and gigabytes to load a larger soup.
pub(crate) const MOST_CELLS: u64 = 1 << 28;

pub(crate) fn is_installed() -> bool {
    Command::new("bgolly").stdout(Stdio::null()).stderr(Stdio::null()).status().is_ok()
}

/// A soup, saved for bgolly.
pub(crate) struct SavedSoup {
    file: tempfile::TempPath,
    size: Size,
}

impl SavedSoup {
    pub fn new(size: Size) -> Result<Self> {
        let file = tempfile::NamedTempFile::with_suffix(".rle");
        let file = file.map_err(|cause| Error::file("write", std::env::temp_dir(), cause))?.into_temp_path();
        let soup = Setup { size: Some(size), seed: Some(SEED), edges: Some(Edges::Infinite), ..Setup::default() };
        soup.start()?.save(&file)?;
        Ok(Self { file, size })
    }

    /// The seconds that QuickLife takes to run Life on the unbounded plane, its fastest case, less its loading.
    pub fn time(&self) -> Result<f64> {
        Ok(time(&self.file, "QuickLife", generations_for(self.size))?.0)
    }

    pub fn path(&self) -> &Path {
        &self.file
    }
}

/// The seconds that an algorithm takes over a file in one step, less its loading, and the final population.
pub(super) fn time(file: &Path, algorithm: &str, generations: u64) -> Result<(f64, String)> {
    let run = |generations: u64| {
        let mut command = Command::new("bgolly");
        command.args(["-a", algorithm, "-M", &(super::MEMORY >> 20).to_string(), "-m", &generations.to_string()]);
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
