//! A pattern that has been pasted or picked up. It follows the pointer or the cursor until it is put down.

use super::session::Turn;
use std::sync::Arc;
use teem_core::board::{Cells, Rect};
use teem_core::error::{Error, Result};
use teem_core::rule::Rule;
use teem_formats::Pattern;

#[derive(Clone)]
pub struct Stamp {
    pub cells: Arc<Cells>,
    bounds: Rect,
    /// What it was made from.
    pub pattern: Arc<Pattern>,
}

impl Stamp {
    /// Marks are left out if the board's `rule` has none. Any states that it lacks are kept, as the rule may yet change.
    pub fn new(pattern: Arc<Pattern>, rule: &Rule) -> Result<Self> {
        let (cells, _) = pattern.under(rule).map_or_else(|_| pattern.flattened(), |suited| suited.flattened())?;
        let bounds = cells.bounds().ok_or_else(|| Error::pattern("that pattern has no live cells"))?;
        Ok(Self { cells, bounds, pattern })
    }

    /// The rule that it was made for, if that is not the board's.
    pub fn other_rule(&self, boards_rule: &Rule) -> Option<&Rule> {
        let own = self.pattern.rule();
        let is_alike = own.to_string() == boards_rule.to_string() || own == boards_rule.of_live_cells();
        (!is_alike).then_some(own)
    }

    /// Where the stamp lands with the pointer on `cell`: centred there, but never over the board's edge.
    pub fn landing(&self, [x, y]: [i64; 2], board: Rect) -> Rect {
        let width = self.bounds.width();
        let height = self.bounds.height();
        within(Rect::new(x - width / 2, y - height / 2, width, height), board)
    }

    pub fn offset_to(&self, landing: Rect) -> (i64, i64) {
        (landing.left - self.bounds.left, landing.top - self.bounds.top)
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    pub fn turn(&mut self, turn: Turn) -> Result<()> {
        self.cells = turn.of_cells(&self.cells)?.into();
        self.bounds = self.cells.bounds().unwrap_or_default();
        Ok(())
    }
}

/// The rectangle, moved onto the board as far as it fits.
pub fn within(rect: Rect, board: Rect) -> Rect {
    let left = rect.left.min(board.right - rect.width()).max(board.left);
    let top = rect.top.min(board.bottom - rect.height()).max(board.top);
    Rect::new(left, top, rect.width(), rect.height())
}
