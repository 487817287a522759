//! Whether a paste has room on the board. If it has not, the user is offered a larger one.

use super::stamp::Stamp;
use teem_core::board::{Grid, Rect, Size};

/// The most cells that a larger board has to spare beside the pattern.
const LARGEST_MARGIN: i64 = 2048;

#[derive(Clone, Copy)]
pub struct Offer {
    /// `None` if only the plane is large enough.
    pub larger: Option<Size>,
    /// Whether the present board holds its cells, and only lacks the room for it to work.
    pub fits: bool,
}

impl Offer {
    /// `None` if it has all the room that it needs on `grid`.
    pub fn instead_of(grid: Grid, stamp: &Stamp) -> Option<Self> {
        let board = grid.bounds();
        let cells = stamp.bounds();
        let room = i64::from(stamp.pattern.room);
        let fits = cells.width() <= board.width() && cells.height() <= board.height();
        let has_room = fits && room <= board.width().min(board.height());
        (!has_room).then(|| Self { larger: larger_size(grid.size.centred(), cells, room), fits })
    }
}

/// A board that holds both the present one and the pattern, with a margin.
fn larger_size(board: Rect, cells: Rect, room: i64) -> Option<Size> {
    let side = |present: i64, pattern: i64| {
        let margin = (pattern / 2).min(LARGEST_MARGIN);
        present.max(pattern + margin).max(room) as u64
    };
    Size::new(side(board.width(), cells.width()), side(board.height(), cells.height())).ok()
}
