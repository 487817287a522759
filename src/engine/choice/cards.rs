//! Whether a job gets a graphics card, and which.

use super::Resources;
use crate::gpu::{Adapter, Gpu, unusable_cards};
use std::sync::OnceLock;
use teem_core::error::{Error, Result};
use teem_engines::EngineKind;

/// Below this many cells, a card spends its time starting dispatches.
const FEWEST_CELLS_FOR_A_GPU: u64 = 1 << 18;

/// A processor finishes this many cell updates in about the time that a card takes to start.
const FEWEST_UPDATES_FOR_A_GPU: f64 = 2e11;

impl Resources {
    /// The card for work that keeps so many cells in flight, if the options name one or it is worth starting.
    pub fn card_for(&self, cells: u64, updates: Option<f64>) -> Result<Option<Gpu>> {
        match self.asked_for() {
            EngineKind::Gpu => self.open_gpu().map(Some),
            EngineKind::Auto => Ok(self.automatic_card(cells, updates)),
            _ => Ok(None),
        }
    }

    /// The card that `auto` takes, if the work is worth starting one and there is one that works.
    pub(super) fn automatic_card(&self, cells: u64, updates: Option<f64>) -> Option<Gpu> {
        if self.shuns_cards {
            return None;
        }
        if cells < FEWEST_CELLS_FOR_A_GPU {
            log::info!("not using a GPU: the job has too few cells to keep one busy");
            return None;
        }
        if updates.is_some_and(|updates| updates < FEWEST_UPDATES_FOR_A_GPU) {
            log::info!("not using a GPU: the job is too short to repay starting one");
            return None;
        }
        match self.open_card() {
            Ok(Some(gpu)) => {
                log::info!("the job is large enough for {}", gpu.adapter);
                Some(gpu)
            }
            Ok(None) => {
                log::info!("not using a GPU: there is no graphics card, and the CPU engine beats a software driver");
                None
            }
            Err(cause) => {
                warn_of_fallback(&cause);
                None
            }
        }
    }

    pub(super) fn open_gpu(&self) -> Result<Gpu> {
        if let Some(gpu) = self.gpu.get() {
            return Ok(gpu.clone());
        }
        let gpu = Gpu::open(self.seat.take(&Adapter::choices(self.adapter.as_deref())?))?;
        Ok(self.gpu.get_or_init(|| gpu).clone())
    }

    /// `None` if the machine has no card. An error if it has one that cannot be opened, or that has failed since.
    pub(super) fn open_card(&self) -> Result<Option<Gpu>> {
        if let Some(gpu) = self.gpu.get() {
            gpu.check()?;
            return Ok(Some(gpu.clone()));
        }
        let Some(cards) = automatic_cards() else { return Ok(None) };
        let gpu = Gpu::open(self.seat.take(cards))?;
        Ok(Some(self.gpu.get_or_init(|| gpu).clone()))
    }
}

pub(crate) fn warn_of_fallback(cause: &Error) {
    log::warn!("falling back from the GPU to the CPU: {cause}");
}

/// The adapters that `auto` takes one of for a large job. The CPU engine beats any software driver.
fn automatic_cards() -> Option<&'static [Adapter]> {
    // Looking takes a good part of a second.
    static FOUND: OnceLock<Option<Vec<Adapter>>> = OnceLock::new();
    let find = || {
        let found = Adapter::choices(None).ok();
        if found.is_none() {
            unusable_cards(&[]).iter().for_each(|obstacle| log::warn!("{obstacle}"));
        }
        found.filter(|adapters| !adapters[0].is_software())
    };
    FOUND.get_or_init(find).as_deref()
}
