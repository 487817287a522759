//! What an engine offers so that `view_ages` can do without its ages.

use teem_core::board::{Bitmap, Rect};
use teem_core::error::Result;

/// The copies of its board that an engine can set aside.
pub const COPIES: usize = 2;

/// Copies of a board of two states, which its engine keeps in place of ages.
pub trait Past {
    /// The memory that they take.
    fn past_bytes(&self) -> u64;

    /// Makes room for the copies, or frees it. While there is room, frames are shaded as if by age.
    fn keep_past(&mut self, keep: bool) -> Result<()>;

    /// Sets the present cells aside as one of the [`COPIES`].
    fn remember(&mut self, copy: usize) -> Result<()>;

    fn recall(&mut self, copy: usize, rect: Rect) -> Result<Bitmap>;

    /// Sets the age that frames give to a live cell that is alive in every copy too. Other cells are newborn.
    fn set_steady_age(&mut self, age: u8);
}
