//! The engines that need no GPU. An [`Engine`] steps a packed, bounded board. A [`world::World`] is what a
//! simulation runs: one such engine, or the infinite plane.
//!
//! This crate is a part of `teem`, and has no stable API. Programs should depend on `teem`.

mod aging;
pub mod batch;
pub mod board;
pub mod bounded;
mod chance;
pub mod conformance;
pub mod cpu;
pub mod hashlife;
pub mod isolation;
pub mod kernels;
pub mod memory;
mod pace;
pub mod past;
mod pending;
pub mod plane;
pub mod reference;
pub mod simd;
pub mod sleep;
pub mod soups;
pub mod view_ages;
pub mod world;

pub use pending::PendingFrame;

use std::ops::Range;
use teem_core::board::{Bitmap, Frame, Rect, Soup, Survey, View};
use teem_core::error::Result;
use teem_core::platform::Instant;
use teem_core::rule::Rule;

/// Which engine steps a board. All of them give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum EngineKind {
    /// Whichever is fastest for the job
    #[default]
    Auto,
    /// Compute shaders on a graphics adapter
    Gpu,
    /// SIMD on all cores
    Cpu,
    /// For regular patterns on the infinite plane, to any generation
    Hashlife,
    /// Plain and slow, for checking the others
    Reference,
}

impl std::fmt::Display for EngineKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// Whether a step updates the ages that an engine keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Aging {
    Track,
    /// Full speed. Ages are exact again after [`OLDEST`](teem_core::board::OLDEST) tracked generations,
    /// by when each cell has either died or reached the cap.
    Skip,
}

/// A bounded board and the means to step it. Regions that are read or written lie within the board.
pub trait Engine: Send {
    fn kind(&self) -> EngineKind;

    /// The hardware, in words.
    fn device(&self) -> String;

    /// The fewest generations that run at the full rate.
    fn stride(&self) -> u64;

    /// The new rule [suits the board](Rule::suits_the_board_of) of the old one.
    fn set_rule(&mut self, rule: &Rule) -> Result<()>;

    /// Says whether the cells are those of an odd generation, which matters under some B0 rules. They start even.
    fn set_parity(&mut self, odd: bool);

    /// Returns when the work is done, on the device too. Callers stay responsive by asking for little at a time.
    fn advance(&mut self, generations: u64, aging: Aging) -> Result<()>;

    /// Advances by `every` generations for each of `populations`, without ages, and puts there the population within
    /// the `margins`.
    fn advance_counting(&mut self, every: u64, margins: &[Rect], populations: &mut [u64]) -> Result<()> {
        for population in populations {
            self.advance(every, Aging::Skip)?;
            *population = self.population_within(margins)?;
        }
        Ok(())
    }

    /// An engine whose rate varies may stop early, once it has passed the deadline. It returns the generations done,
    /// which can then be none.
    fn advance_until(&mut self, generations: u64, aging: Aging, _deadline: Option<Instant>) -> Result<u64> {
        self.advance(generations, aging).map(|()| generations)
    }

    /// The memory that it holds for now, beyond what it spent at its start and on ages.
    fn extra_bytes(&self) -> u64 {
        0
    }

    /// The memory that keeping ages would add.
    fn age_bytes(&self) -> u64;

    /// Starts keeping ages, with every live cell newborn, or stops and frees them. Only two-state rules have ages.
    fn keep_ages(&mut self, keep: bool) -> Result<()>;

    /// Replaces the whole board with newborn cells.
    fn fill(&mut self, soup: Soup) -> Result<()>;

    /// Replaces the cells in the rectangle of some bit planes. Those that stay alive keep their ages.
    fn write(&mut self, planes: &[Bitmap]) -> Result<()>;

    /// Each of the rule's bit planes.
    fn read(&mut self, rect: Rect) -> Result<Vec<Bitmap>>;

    /// Cheaper than a survey.
    fn population(&mut self) -> Result<u64>;

    /// `margins` are whole rows at the top or the bottom of the board, which are left out.
    fn population_within(&mut self, margins: &[Rect]) -> Result<u64> {
        let mut population = self.population()?;
        for band in margins.iter().flat_map(|margin| margin.bands()) {
            population -= self.read(band)?[0].population();
        }
        Ok(population)
    }

    fn survey(&mut self) -> Result<Survey>;

    /// The view may reach beyond the board, where it is empty.
    fn frame(&mut self, view: View) -> Result<Frame>;

    /// A frame for a window, where time counts. It may take the memory of `spare`, and may estimate the mean ages
    /// of blocks that hold several cells.
    fn live_frame(&mut self, view: View, _spare: Frame) -> Result<PendingFrame> {
        self.frame(view).map(PendingFrame::Ready)
    }

    /// How much of the board is awake, and which parts of a view. `None` unless it is in sleeping tiles.
    fn awake(&mut self, _view: Option<View>) -> Option<sleep::Awake> {
        None
    }

    /// Its means of keeping copies of the board, if it has any.
    fn past(&mut self) -> Option<&mut dyn past::Past> {
        None
    }

    /// What it does where the cells lie, if those are in the hands of several ranks.
    fn spread(&mut self) -> Option<&mut dyn board::Spread> {
        None
    }
}

/// Part `index` of `whole`, when that is cut into `parts` whose lengths differ by one at most.
pub fn even_part(whole: Range<i64>, parts: usize, index: usize) -> Range<i64> {
    let cut = |index: usize| whole.start + (whole.end - whole.start) * index as i64 / parts as i64;
    cut(index)..cut(index + 1)
}
