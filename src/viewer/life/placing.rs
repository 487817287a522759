//! Whether a pattern has room on the board. If it has not, the user is offered a larger one.

use super::stamp::Stamp;
use num_traits::ToPrimitive;
use teem_core::board::{Grid, Rect, Size};
use teem_core::error::{Error, Result};
use teem_formats::Pattern;

/// The most cells that a larger board has to spare beside the pattern.
const LARGEST_MARGIN: i64 = 2048;

/// A pattern on its way to the board.
pub enum Arrival {
    /// It replaces what is on the board.
    Opened(Box<Pattern>),
    PickedUp(Stamp),
}

/// A larger board for a pattern.
#[derive(Clone, Copy)]
pub struct Offer {
    pub larger: Size,
    /// Whether the present board holds its cells, and only lacks the room for it to work.
    pub fits: bool,
}

impl Arrival {
    /// `None` if it has all the room that it needs on `grid`.
    pub fn offer_instead_of(&self, grid: Grid) -> Result<Option<Offer>> {
        let board = grid.bounds();
        let cells = self.bounds();
        let room = i64::from(self.room());
        let fits = cells.width() <= board.width() && cells.height() <= board.height();
        if fits && room <= board.width().min(board.height()) {
            return Ok(None);
        }
        let larger = larger_size(grid.size.centred(), cells, room)?;
        Ok(Some(Offer { larger, fits }))
    }

    /// A rectangle of the pattern's size.
    fn bounds(&self) -> Rect {
        match self {
            Self::Opened(pattern) => {
                let [width, height] =
                    pattern.dimensions().map(|side| side.to_i64().unwrap_or(i64::MAX).min(Rect::PLANE.width()));
                Rect::new(0, 0, width, height)
            }
            Self::PickedUp(stamp) => stamp.bounds(),
        }
    }

    /// The side of a board on which it has room to work.
    fn room(&self) -> u32 {
        match self {
            Self::Opened(pattern) => pattern.room,
            Self::PickedUp(stamp) => stamp.room,
        }
    }
}

/// A board that holds both the present one and the pattern, with a margin.
fn larger_size(board: Rect, cells: Rect, room: i64) -> Result<Size> {
    let side = |present: i64, pattern: i64| {
        let margin = (pattern / 2).min(LARGEST_MARGIN);
        present.max(pattern + margin).max(room) as u64
    };
    Size::new(side(board.width(), cells.width()), side(board.height(), cells.height())).map_err(|_| {
        Error::pattern(format!(
            "The pattern is {}x{}, too large for a bounded board: choose infinite edges",
            cells.width(),
            cells.height()
        ))
    })
}
