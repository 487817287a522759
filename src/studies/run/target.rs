//! A file that a run writes, or standard output.

use crate::simulation::{FileKind, Framing, Simulation};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use teem_core::error::{Error, Result};
use teem_core::platform::files::{check_writable, write_file, write_standard_output};

#[derive(Clone)]
pub(crate) struct Target {
    /// `None` is standard output.
    pub path: Option<PathBuf>,
    pub kind: FileKind,
}

impl Target {
    /// Fails now, before a long run, if the file cannot be written.
    pub fn file(path: &Path, kind: FileKind) -> Result<Self> {
        check_writable(path).map(|()| Self { path: Some(path.into()), kind })
    }

    pub fn save(&self, simulation: &mut Simulation, framing: Framing) -> Result<()> {
        if let Some(loss) = self.kind.loss(simulation.facts()) {
            log::warn!("{loss}");
        }
        match (&self.path, self.kind) {
            (Some(path), FileKind::Checkpoint) => {
                simulation.save_checkpoint(path, &simulation.checkpoint_header(simulation.generation()), &[None])
            }
            _ => self.write(|out| simulation.write(out, self.kind, framing)),
        }
    }

    pub fn write(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        match &self.path {
            Some(path) => write_file(path, write),
            None => write_standard_output(write).map(drop),
        }
    }

    pub fn error(&self, cause: io::Error) -> Error {
        Error::file("write", self.path.as_deref().unwrap_or(Path::new("standard output")), cause)
    }
}
