//! Showing which tiles are awake.

use super::Tiles;
use super::tiling::Ends;
use teem_core::board::{Rect, View};

/// Far out, tiles are shown in squares whose side is 2 to this power of a view's blocks.
const SQUARE_SHIFT: u32 = 2;

/// Squares under 2 to this power of cells are no larger than tiles.
const SMALLEST_SQUARE_SHIFT: u32 = 6;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Awake {
    /// Of the whole of a bounded board, or of the tiles that an endless one has.
    pub share: f64,
    /// The cells of the awake tiles in a view. No two overlap.
    pub parts: Vec<Rect>,
}

impl Tiles {
    pub fn show_awake(&mut self, view: Option<View>) -> Awake {
        if !self.is_ready {
            self.list_the_awake();
        }
        let tiling = &self.store.tiling;
        let is_endless = tiling.across.ends == Ends::Endless || tiling.down.ends == Ends::Endless;
        let whole = if is_endless { self.count() as u64 } else { tiling.places().area() };
        let share = self.awake.len() as f64 / whole.max(1) as f64;
        Awake::new(share, view, self.awake.iter().map(|&id| self.cells_of(id)))
    }
}

impl Awake {
    /// `tiles` are the cells of those that are awake. Without a view, it lists no parts.
    pub fn new(share: f64, view: Option<View>, tiles: impl Iterator<Item = Rect>) -> Self {
        Self { share, parts: view.map(|view| Self::parts_in(view, tiles)).unwrap_or_default() }
    }

    fn parts_in(view: View, tiles: impl Iterator<Item = Rect>) -> Vec<Rect> {
        // Larger squares would overflow, and tiles reach less far anyway.
        const LARGEST_SQUARE_SHIFT: u32 = 60;
        let shift = (view.shift + SQUARE_SHIFT).min(LARGEST_SQUARE_SHIFT);
        let mut parts: Vec<_> = tiles.filter(|cells| cells.intersection(view.cells()).is_some()).collect();
        if shift >= SMALLEST_SQUARE_SHIFT {
            let squares = parts.iter().flat_map(|cells| cells.blocks(shift, shift).positions());
            parts = squares.map(|(x, y)| View { blocks: Rect::new(x, y, 1, 1), shift }.cells()).collect();
        }
        parts.sort_unstable_by_key(|cells| (cells.top, cells.left));
        parts.dedup_by(|next, run| {
            let is_joined = next.top == run.top && next.left <= run.right;
            if is_joined {
                run.right = next.right;
            }
            is_joined
        });
        parts
    }
}
