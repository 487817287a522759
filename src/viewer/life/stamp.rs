//! A pattern that has been pasted or picked up. It follows the pointer until a click puts it down.

use std::sync::Arc;
use teem_core::board::{Cells, Rect};
use teem_core::error::{Error, Result};

#[derive(Clone)]
pub struct Stamp {
    pub cells: Arc<Cells>,
    bounds: Rect,
    /// The side of a board on which it has room to work.
    pub room: u32,
}

impl Stamp {
    /// `None` if there are no cells.
    pub fn new(cells: Arc<Cells>, room: u32) -> Option<Self> {
        Some(Self { bounds: cells.bounds()?, cells, room })
    }

    /// Where the stamp lands with the pointer on `cell`: centred there, but never over the board's edge.
    pub fn landing(&self, [x, y]: [i64; 2], board: Rect) -> Rect {
        let width = self.bounds.width();
        let height = self.bounds.height();
        let left = (x - width / 2).min(board.right - width).max(board.left);
        let top = (y - height / 2).min(board.bottom - height).max(board.top);
        Rect::new(left, top, width, height)
    }

    pub fn offset_to(&self, landing: Rect) -> (i64, i64) {
        (landing.left - self.bounds.left, landing.top - self.bounds.top)
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Moves every cell by `map`: a turn or a flip.
    pub fn transform(&mut self, map: fn(i64, i64) -> (i64, i64)) -> Result<()> {
        // More would stall the window.
        const MOST_CELLS: usize = 1 << 20;
        if self.cells.positions().nth(MOST_CELLS).is_some() {
            return Err(Error::invalid("A paste of over a million cells cannot be turned or flipped"));
        }
        self.cells = Arc::new(self.cells.mapped(map));
        self.bounds = self.cells.bounds().unwrap_or_default();
        Ok(())
    }
}
