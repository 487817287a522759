//! How much to ask of an engine at once, so that it runs at its full rate and still returns in about a slice.

use crate::world::SLICE;
use teem_core::platform::Instant;

#[derive(Clone, Copy)]
pub(crate) struct Pace {
    /// Of the engine's strides.
    strides: u64,
}

impl Default for Pace {
    fn default() -> Self {
        Self { strides: 1 }
    }
}

impl Pace {
    /// Calls `work` with some generations, up to `most`, and learns from the time that it takes.
    pub fn run<T>(&mut self, stride: u64, most: u64, work: impl FnOnce(u64) -> T) -> T {
        let generations = most.min(self.strides.saturating_mul(stride));
        let start = Instant::now();
        let result = work(generations);
        if start.elapsed() > 4 * SLICE {
            self.strides = self.strides.div_ceil(2);
        } else if start.elapsed() < SLICE / 2 && generations < most {
            self.strides = self.strides.saturating_mul(4);
        }
        result
    }
}
