//! Judging from a sample how many of a dense board's tiles would be awake, and when to look again.
//!
//! A few strips are read twice, some rounds apart, and cut into windows. Each probe takes other strips. A spell of
//! sleep that does not repay its cost makes the next probe come later.

use super::tiling::{HALO, TileSize};
use teem_core::board::{Bitmap, Rect, bit_range};
use teem_core::error::Result;

const STRIPS: u64 = 4;
const WIDEST_STRIP: i64 = 2048;

/// Multiples of these fractions spread evenly over a square (Roberts's sequence).
const FRACTIONS: [f64; 2] = [0.754_877_666_246_693, 0.569_840_290_998_053];

/// The wait for a probe is at least the time spent dense over this, so a board that never settles is left alone.
const PROBES_TO_DOUBLE: u64 = 24;

/// Gives the bit planes of a strip of the board.
type Read<'a> = &'a mut dyn FnMut(Rect) -> Result<Vec<Bitmap>>;

/// When a board is read, in generations.
#[derive(Clone, Copy, Debug)]
pub struct Cadence {
    /// From one probe to the next.
    pub least_wait: u64,
    /// Waits are multiples of the dense engine's stride.
    pub stride: u64,
    /// From the first reading of a probe to the second.
    pub gap: u64,
}

pub struct Probe {
    board: Rect,
    tile: TileSize,
    cadence: Cadence,
    /// The generations until the board is next read.
    wait: u64,
    /// The generations since the board last fell asleep or woke.
    spell: u64,
    /// The least wait that spells in vain have led to.
    patience: u64,
    /// The strips as they were when the present probe began, if one has.
    strips: Vec<Vec<Bitmap>>,
    strips_taken: u64,
}

impl Probe {
    pub fn new(board: Rect, tile: TileSize, cadence: Cadence) -> Self {
        let mut probe =
            Self { board, tile, cadence, wait: 0, spell: 0, patience: 0, strips: Vec::new(), strips_taken: 0 };
        probe.put_off();
        probe
    }

    /// The generations that a dense board may go before it is [followed](Self::follow).
    pub fn wait(&self) -> u64 {
        self.wait
    }

    pub fn spell(&self) -> u64 {
        self.spell
    }

    /// Drops a probe that has begun, and sets the wait for the next.
    fn put_off(&mut self) {
        let wait = self.cadence.least_wait.max(self.spell / PROBES_TO_DOUBLE).max(self.patience);
        self.wait = wait.next_multiple_of(self.cadence.stride);
        self.strips.clear();
    }

    /// For a board with new cells.
    pub fn start_afresh(&mut self) {
        self.spell = 0;
        self.patience = 0;
        self.put_off();
    }

    pub fn note_falling_asleep(&mut self) {
        log::debug!("going from the dense engine to sleeping tiles after {} generations", self.spell);
        self.spell = 0;
    }

    pub fn note_waking(&mut self, was_repaid: bool) {
        log::debug!("going from sleeping tiles to the dense engine after {} generations", self.spell);
        self.patience = if was_repaid { 0 } else { 2 * self.patience.max(self.cadence.least_wait) };
        self.spell = 0;
        self.put_off();
    }

    pub fn note_no_room(&mut self) {
        self.patience = 2 * self.patience.max(self.spell);
        self.put_off();
    }

    /// Hears of generations in which the board cannot be probed, or need not be.
    pub fn pass_over(&mut self, generations: u64) {
        self.spell = self.spell.saturating_add(generations);
        self.wait = self.wait.saturating_sub(generations).max(1);
        self.strips.clear();
    }

    /// Hears that the board has gone on by no more than the wait. At the end of a probe it returns the share.
    pub fn follow(&mut self, generations: u64, read: Read<'_>) -> Result<Option<f64>> {
        self.spell = self.spell.saturating_add(generations);
        self.wait -= generations;
        if self.wait > 0 {
            return Ok(None);
        }
        self.wait = self.cadence.gap;
        if self.strips.is_empty() {
            return self.read_strips(read).map(|()| None);
        }
        let share = self.compare_strips(read)?;
        self.put_off();
        Ok(Some(share))
    }

    fn read_strips(&mut self, read: Read<'_>) -> Result<()> {
        let board = self.board;
        let width = board.width().min(WIDEST_STRIP);
        let height = board.height().min((self.tile.height + 2 * HALO) as i64);
        for _ in 0..STRIPS.min((board.area() / (width * height) as u64).max(1)) {
            self.strips_taken += 1;
            let [across, down] = FRACTIONS.map(|fraction| (fraction * self.strips_taken as f64).fract());
            let left = board.left + (across * (board.width() - width) as f64) as i64;
            let top = board.top + (down * (board.height() - height) as f64) as i64;
            self.strips.push(read(Rect::new(left, top, width, height))?);
        }
        Ok(())
    }

    fn compare_strips(&mut self, read: Read<'_>) -> Result<f64> {
        let width = (self.tile.width + 2 * HALO) as i64;
        let mut windows = 0;
        let mut awake = 0;
        for before in std::mem::take(&mut self.strips) {
            let strip = before[0].rect();
            let after = read(strip)?;
            for left in strip.columns().step_by(width as usize) {
                let window = Rect { left, right: left + width, ..strip };
                windows += 1;
                awake += u32::from(before.iter().zip(&after).any(|(before, after)| differ(before, after, window)));
            }
        }
        Ok(f64::from(awake) / f64::from(windows))
    }
}

fn differ(before: &Bitmap, after: &Bitmap, window: Rect) -> bool {
    window.columns().step_by(64).any(|x| {
        let within = bit_range(0, window.right - x);
        window.rows().any(|y| (before.word(x, y) ^ after.word(x, y)) & within != 0)
    })
}
