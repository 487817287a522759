//! Many small boards of one rule and grid, stepped side by side.
//!
//! An engine cuts one board into parts and spends a share of its work on their halos. A small board
//! would be mostly halo, and could not fill a card. A batch instead gives each SIMD lane, or each
//! workgroup, a whole board.

use teem_core::board::{Bitmap, Soup};
use teem_core::error::Result;

/// One board of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Job {
    pub soup: Soup,
    /// Where it stops: at most [`Job::MOST_GENERATIONS`].
    pub generations: u64,
}

impl Job {
    /// Shaders count in 32 bits.
    pub const MOST_GENERATIONS: u64 = u32::MAX as u64;
}

pub trait Batch {
    /// Works for a moment, and says whether every board has reached its stop.
    ///
    /// If there are `traces`, there must be on every call. Each board's is extended with a hash of each
    /// generation, from 0 to its stop. Equal cells have equal hashes, and an empty board has 0.
    fn advance(&mut self, traces: Option<&mut [Vec<u32>]>) -> Result<bool>;

    /// The bit planes of each board, once all have stopped.
    fn into_boards(self: Box<Self>) -> Result<Vec<Vec<Bitmap>>>;
}
