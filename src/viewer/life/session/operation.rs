//! What the window can ask of a selection or a paste.

use teem_core::board::{Cells, Rect};
use teem_core::error::{Error, Result};

#[derive(Clone, Copy)]
pub enum Operation {
    /// Takes the cells to another rectangle, whose shape suits any `turn`. If it `goes_on` from the last move, as in a
    /// drag, undo takes both back together.
    Move {
        to: Rect,
        turn: Option<Turn>,
        goes_on: bool,
    },
    Shrink,
    /// Steps the cells as if they were alone.
    Advance,
    /// Steps the board without them.
    AdvanceRest,
    ClearRest,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Clockwise,
    LeftToRight,
    TopToBottom,
}

impl Turn {
    pub(super) fn map(self, x: i64, y: i64) -> (i64, i64) {
        match self {
            Self::Clockwise => (-y, x),
            Self::LeftToRight => (-x, y),
            Self::TopToBottom => (x, -y),
        }
    }

    pub fn of_cells(self, cells: &Cells) -> Result<Cells> {
        // More would stall the window.
        const MOST_CELLS: usize = 1 << 20;
        if cells.positions().nth(MOST_CELLS).is_some() {
            return Err(Error::invalid("over a million cells cannot be turned or flipped"));
        }
        Ok(cells.mapped(|x, y| self.map(x, y)))
    }

    pub(super) fn of_rect(self, rect: Rect) -> Rect {
        let corners = [(rect.left, rect.top), (rect.right - 1, rect.bottom - 1)].map(|(x, y)| self.map(x, y));
        let [one, other] = corners.map(|(x, y)| Rect::new(x, y, 1, 1));
        one.union(other)
    }

    /// About its middle. The rounding is such that two turns bring a rectangle back.
    pub fn in_place(self, rect: Rect) -> Rect {
        let excess = (rect.width() - rect.height()) / 2;
        if self == Self::Clockwise {
            Rect::new(rect.left + excess, rect.top - excess, rect.height(), rect.width())
        } else {
            rect
        }
    }
}

/// What becomes of the cells under a paste.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum PasteMode {
    /// Add the paste to the cells that are there
    #[default]
    Or,
    /// Replace all that is in the paste's rectangle
    Copy,
    /// Toggle the cells under the paste's own
    Xor,
}
