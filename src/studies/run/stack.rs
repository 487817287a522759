//! A run's frames as one NumPy array, of shape (frames, height, width).

use super::target::Target;
use crate::simulation::{Framing, Simulation};
use std::io::{self, Seek, Write};
use teem_core::board::{Grid, Rect};
use teem_core::error::{Error, Remedy, Result, Setting};
use teem_core::platform::files::{File, scratch_beside};
use teem_formats::npy;

pub(super) struct Stack {
    target: Target,
    rect: Rect,
    true_states: bool,
    /// The array's header comes first, and needs the number of frames.
    spool: File,
    frames: u64,
}

impl Stack {
    pub fn start(target: Target, grid: Grid, framing: Framing) -> Result<Self> {
        let rect = framing.region.or((!grid.is_endless()).then(|| grid.bounds())).ok_or_else(|| {
            Error::invalid("the frames of a stack are all of one size, so an endless board needs a region")
                .with(Remedy::Change(Setting::Region))
        })?;
        let spool = scratch_beside(target.path.as_deref()).map_err(|cause| target.error(cause))?;
        Ok(Self { target, rect, true_states: framing.true_states, spool, frames: 0 })
    }

    pub fn record(&mut self, simulation: &mut Simulation) -> Result<()> {
        if self.frames == 0 {
            simulation.facts().warn_of_inverted_arrays(self.true_states);
        }
        let mut states = Vec::new();
        for band in self.rect.bands() {
            states.clear();
            simulation.append_states(band, !self.true_states, &mut states)?;
            self.spool.write_all(&states).map_err(|cause| self.target.error(cause))?;
        }
        self.frames += 1;
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.target.write(|out| {
            npy::write_header(out, &[self.frames, self.rect.height() as u64, self.rect.width() as u64])?;
            self.spool.rewind()?;
            io::copy(&mut self.spool, out).map(drop)
        })
    }
}
