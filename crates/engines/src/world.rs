//! A running board of either kind, bounded or endless, as a simulation sees it.

use super::board::Board;
use super::sleep::Awake;
use super::{Aging, EngineKind, PendingFrame};
use num_bigint::BigUint;
use std::time::Duration;
use teem_core::board::{Bitmap, Cells, Chance, Content, Frame, Rect, Soup, View};
use teem_core::error::{Error, Result};
use teem_core::platform::IN_A_BROWSER;
use teem_core::rule::Rule;

/// About how long [`World::advance_some`] works before it returns. In a browser, the page may be waiting for that.
pub const SLICE: Duration = Duration::from_millis(if IN_A_BROWSER { 20 } else { 50 });

/// A change to some cells. What reaches beyond the board does nothing.
#[derive(Clone, Copy)]
pub enum Edit<'a> {
    /// Replaces the cells in the rectangle of some bit planes, which lies on the board.
    Write(&'a [Bitmap]),
    Fill(Rect, Soup),
    /// Gives `cells`, moved by `offset`, their states, or empties them unless `alive`.
    Paint {
        cells: &'a Cells,
        offset: (i64, i64),
        alive: bool,
    },
}

/// Every method means something on every kind of board. What only one kind has is reached through [`Board`].
pub trait World: Send {
    /// The engine that has done most of the work.
    fn kind(&self) -> EngineKind;

    /// Its hardware, in words.
    fn device(&self) -> String;

    /// The fewest generations that run at the full rate.
    fn stride(&self) -> u64 {
        1
    }

    /// The memory that a second world could have beside this one.
    fn spare_bytes(&self) -> u64;

    /// The new rule [suits the board](Rule::suits_the_board_of) of the old one.
    fn set_rule(&mut self, rule: &Rule) -> Result<()>;

    /// Works for a moment towards `most` generations, and returns how many are complete. That can be
    /// none, in the middle of a long step. An error leaves the board as it was.
    /// `odd` is the parity of the present generation.
    fn advance_some(&mut self, most: &BigUint, aging: Aging, odd: bool) -> Result<BigUint>;

    /// Works for a moment towards `most` steps of `every` generations, without ages, and returns the population after
    /// each step that it made. It makes none where that would be no faster than advancing and then counting.
    fn advance_counting(&mut self, _every: u64, _most: u64, _odd: bool) -> Result<Vec<u64>> {
        Ok(Vec::new())
    }

    /// Works for a moment towards `most` generations from this one on, and returns how many it made. Only a bounded
    /// board can. It does not keep ages.
    fn advance_by_chance(&mut self, _rule: &Rule, _chance: Chance, _generation: u64, _most: u64) -> Result<u64> {
        Err(Error::invalid("noise and asynchronous updating need a bounded board"))
    }

    /// Keeps ages if they take no more than `allowance` bytes and fit the memory, and says whether it does.
    fn keep_ages_within(&mut self, allowance: Option<u64>) -> Result<bool>;

    /// Replaces the whole board with newborn cells.
    fn load(&mut self, content: &Content) -> Result<()>;

    fn edit(&mut self, edit: Edit<'_>) -> Result<()>;

    /// The view may reach beyond the board, where it is empty.
    fn frame(&mut self, view: View) -> Result<Frame>;

    /// As [`Engine::live_frame`](crate::Engine::live_frame).
    fn live_frame(&mut self, view: View, _spare: Frame) -> Result<PendingFrame> {
        self.frame(view).map(PendingFrame::Ready)
    }

    /// The same as the board's, for a world that can count without getting its board ready.
    fn population(&mut self) -> Result<BigUint> {
        self.board().population()
    }

    /// As [`Engine::awake`](crate::Engine::awake).
    fn awake(&mut self, view: Option<View>) -> Option<Awake>;

    /// The cells, for reading.
    fn board(&mut self) -> Board<'_>;
}
