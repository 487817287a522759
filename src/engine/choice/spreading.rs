//! Whether a board is cut into strips, and what each rank then has to work with.

use super::Resources;
use crate::engine::strips::{HALVES, StartEngine, Strips, Team};
use crate::gpu::{Adapter, Gpu};
use std::sync::{Arc, OnceLock};
use teem_core::board::Grid;
use teem_core::error::{Error, Remedy, Result, Setting};

/// A rank's place on its host. One process alone has the default.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seat {
    place: usize,
    /// They divide its memory.
    pub(super) engines_on_host: u64,
}

impl Default for Seat {
    fn default() -> Self {
        Self { place: 0, engines_on_host: 1 }
    }
}

impl Seat {
    /// Ranks share an adapter only if there are too few.
    pub(super) fn take(self, adapters: &[Adapter]) -> Adapter {
        adapters[self.place % adapters.len()].clone()
    }
}

impl Resources {
    /// Those of one of so many ranks on a host.
    pub fn seated(self, place: usize, ranks_on_host: usize) -> Self {
        Self { seat: Seat { place, engines_on_host: (HALVES * ranks_on_host) as u64 }, ..self }
    }

    /// What starts the engines of a rank that has these resources.
    pub fn for_halves(&self) -> StartEngine {
        let resources = Self { memory: self.memory.map(|bytes| bytes / HALVES as u64), team: None, ..self.clone() };
        Box::new(move |grid, rule, generations| {
            resources.check_adapter()?;
            resources.start(grid, rule, generations)
        })
    }

    /// Whether a device that it has opened has been lost, or has run out of memory.
    pub fn has_a_failed_gpu(&self) -> bool {
        self.gpu.get().into_iter().chain(self.more_gpus.get().into_iter().flatten()).any(|gpu| gpu.check().is_err())
    }

    /// For work that is not one board.
    pub fn check_is_one_adapter(&self) -> Result<()> {
        let error = Error::invalid("several adapters can share one board, and no other kind of job");
        if self.names_several_adapters() { Err(error.with(Remedy::Change(Setting::Adapter))) } else { Ok(()) }
    }

    fn names_several_adapters(&self) -> bool {
        self.adapter.as_deref().is_some_and(Adapter::names_several)
    }

    /// The ranks for a board, unless it is to run on one engine.
    pub(super) fn team_for(&self, grid: Grid) -> Result<Option<Team>> {
        if self.team.is_some() || !self.names_several_adapters() {
            return Ok(self.team.clone());
        } else if !Strips::suit(grid) {
            log::warn!("{} cannot be cut into strips, so it runs on the first adapter alone", name_of(grid));
            return Ok(None);
        }
        let gpus = Vec::from_iter([self.open_gpu()?].into_iter().chain(self.open_more_gpus()?));
        let on = |gpu: &Gpu| Self { gpu: Arc::new(OnceLock::from(gpu.clone())), ..self.clone() }.for_halves();
        (gpus.len() > 1).then(|| Team::of_threads(gpus.iter().map(on).collect())).transpose()
    }

    fn open_more_gpus(&self) -> Result<Vec<Gpu>> {
        if let Some(gpus) = self.more_gpus.get() {
            return Ok(gpus.clone());
        }
        // Each is looked for anew, since the devices of one OpenGL adapter would share a lock.
        let choices = || Adapter::choices(self.adapter.as_deref());
        let open = |place| Gpu::open(Seat { place, ..self.seat }.take(&choices()?));
        let gpus = (1..choices()?.len()).map(open).collect::<Result<_>>()?;
        Ok(self.more_gpus.get_or_init(|| gpus).clone())
    }
}

pub(super) fn check_suits_ranks(grid: Grid) -> Result<()> {
    if Strips::suit(grid) {
        return Ok(());
    }
    let error =
        Error::invalid(format!("ranks can share only a torus or a board with dead edges, not {}", name_of(grid)));
    Err(error.with(Remedy::Change(Setting::Edges)).with(Remedy::OneProcess))
}

fn name_of(grid: Grid) -> String {
    if grid.is_plane() { "the infinite plane".into() } else { format!("the grid {}", grid.suffix()) }
}
