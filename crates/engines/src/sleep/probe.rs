//! Judging from a sample how many of a dense board's tiles would be awake.
//!
//! A few strips are read twice, a round apart, and cut into windows. Each probe takes other strips.

use super::tiling::{HALO, ROUND, TileSize};
use crate::Engine;
use teem_core::board::{Bitmap, Rect, bit_range};
use teem_core::error::Result;

const STRIPS: u64 = 4;
const WIDEST_STRIP: i64 = 2048;

/// Multiples of these fractions spread evenly over a square (Roberts's sequence).
const STRIDES: [f64; 2] = [0.754_877_666_246_693, 0.569_840_290_998_053];

pub(super) struct Probe {
    /// The generations until the board is next read.
    wait: u64,
    /// The strips as they were when the present probe began, if one has.
    strips: Vec<Vec<Bitmap>>,
    strips_taken: u64,
}

impl Probe {
    pub fn after(generations: u64) -> Self {
        Self { wait: generations, strips: Vec::new(), strips_taken: 0 }
    }

    /// Drops a probe that has begun, and begins the next after so many generations.
    pub fn put_off(&mut self, generations: u64) {
        self.wait = generations;
        self.strips.clear();
    }

    pub fn wait(&self) -> u64 {
        self.wait
    }

    /// Hears that the engine has gone on by no more than the wait. At the end of a probe it returns the share.
    pub fn follow(
        &mut self,
        generations: u64,
        engine: &mut dyn Engine,
        board: Rect,
        tile: TileSize,
    ) -> Result<Option<f64>> {
        self.wait -= generations;
        if self.wait > 0 {
            return Ok(None);
        }
        self.wait = ROUND as u64;
        if self.strips.is_empty() {
            let width = board.width().min(WIDEST_STRIP);
            let height = board.height().min((tile.height + 2 * HALO) as i64);
            for _ in 0..STRIPS.min((board.area() / (width * height) as u64).max(1)) {
                self.strips_taken += 1;
                let [across, down] = STRIDES.map(|stride| (stride * self.strips_taken as f64).fract());
                let left = board.left + (across * (board.width() - width) as f64) as i64;
                let top = board.top + (down * (board.height() - height) as f64) as i64;
                self.strips.push(engine.read(Rect::new(left, top, width, height))?);
            }
            return Ok(None);
        }
        let window = (tile.width + 2 * HALO) as i64;
        let mut windows = 0;
        let mut awake = 0;
        for before in std::mem::take(&mut self.strips) {
            let strip = before[0].rect();
            let after = engine.read(strip)?;
            for x in strip.columns().step_by(window as usize) {
                let differs = |(before, after): (&Bitmap, &Bitmap)| {
                    strip.rows().any(|y| (before.word(x, y) ^ after.word(x, y)) & bit_range(0, window) != 0)
                };
                windows += 1;
                awake += u32::from(before.iter().zip(&after).any(differs));
            }
        }
        Ok(Some(f64::from(awake) / f64::from(windows)))
    }
}
