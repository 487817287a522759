//! Finding the small objects of a soup that lie by themselves. A piece is a run of a tile's blocks that have cells, and
//! a group is some pieces that lie near each other.

use super::tiles::{BLOCK_ROWS, Id, Tiles, mask_of, runs_in};
use crate::sleep::tiling::HALO;
use std::ops::Range;
use teem_core::board::Rect;

/// A ship that lies nearer to a piece than this may not count as apart from it.
const NEAR: i64 = 2 * HALO as i64;

struct Piece {
    id: Id,
    blocks: Range<usize>,
    rect: Rect,
    /// Whether a group is still to be sought round it.
    is_a_lead: bool,
    is_in_the_group: bool,
}

impl Piece {
    fn columns(&self, tiles: &Tiles) -> u64 {
        tiles.rows(self.id, self.blocks.clone()).iter().fold(0, |columns, row| columns | row)
    }

    /// Round its cells, unless that is longer than `longest_side`.
    fn bounds(&self, tiles: &Tiles, longest_side: i64) -> Option<Rect> {
        (self.blocks.len() <= longest_side as usize / BLOCK_ROWS + 2).then_some(())?;
        let columns = self.columns(tiles);
        let across = i64::from(columns.trailing_zeros())..64 - i64::from(columns.leading_zeros());
        (across.end - across.start <= longest_side).then_some(())?;
        let rows = tiles.rows(self.id, self.blocks.clone());
        let down = rows.iter().position(|&row| row != 0)? as i64..rows.iter().rposition(|&row| row != 0)? as i64 + 1;
        (down.end - down.start <= longest_side).then_some(())?;
        Some(Rect::spanning(across, down).moved(self.rect.left - HALO as i64, self.rect.top))
    }
}

#[derive(Default)]
pub(super) struct Pieces(Vec<Piece>);

impl Pieces {
    /// Takes those of a plane. The leads are the small ones that are awake.
    pub fn list(&mut self, plane: usize, tiles: &Tiles, longest_side: i64) {
        self.0.clear();
        let mut has_leads = false;
        for (id, tile) in tiles.on_plane(plane) {
            for blocks in runs_in(tile.occupied) {
                let is_awake = mask_of(blocks.clone()) & !tile.awake == 0;
                let mut piece =
                    Piece { id, rect: tile.rect(blocks.clone()), blocks, is_a_lead: false, is_in_the_group: false };
                piece.is_a_lead = is_awake && piece.bounds(tiles, longest_side).is_some();
                has_leads |= piece.is_a_lead;
                self.0.push(piece);
            }
        }
        // The order of the tiles depends on what else was being stepped, and nothing else may.
        if has_leads {
            self.0.sort_unstable_by_key(|piece| (piece.rect.left, piece.rect.top));
        }
    }

    /// Forms the next group that is small enough, and returns the bounds of its cells.
    pub fn next_group(&mut self, tiles: &Tiles, longest_side: i64) -> Option<Rect> {
        loop {
            let lead = self.0.iter().position(|piece| piece.is_a_lead)?;
            if let Some(bounds) = self.gather(lead, tiles, longest_side) {
                return Some(bounds);
            }
        }
    }

    fn gather(&mut self, lead: usize, tiles: &Tiles, longest_side: i64) -> Option<Rect> {
        self.0.iter_mut().for_each(|piece| piece.is_in_the_group = false);
        let mut bounds = Rect::default();
        let mut next = Some(lead);
        while let Some(index) = next {
            let piece = &mut self.0[index];
            piece.is_a_lead = false;
            piece.is_in_the_group = true;
            let own = piece.bounds(tiles, longest_side)?;
            bounds = if index == lead { own } else { bounds.union(own) };
            (bounds.width().max(bounds.height()) <= longest_side).then_some(())?;
            let near = bounds.grown(NEAR);
            next = self.0.iter().position(|piece| !piece.is_in_the_group && near.intersection(piece.rect).is_some());
        }
        Some(bounds)
    }

    fn group(&self) -> impl Iterator<Item = &Piece> {
        self.0.iter().filter(|piece| piece.is_in_the_group)
    }

    /// The blocks of the pieces that are not in the group.
    pub fn others(&self) -> impl Iterator<Item = Rect> {
        self.0.iter().filter(|piece| !piece.is_in_the_group).map(|piece| piece.rect)
    }

    /// Puts the group's cells in `rows`, from the corner of its `bounds`.
    pub fn draw_group(&self, tiles: &Tiles, bounds: Rect, rows: &mut [u64]) {
        for piece in self.group() {
            let shift = piece.rect.left - HALO as i64 - bounds.left;
            let own = tiles.rows(piece.id, piece.blocks.clone());
            for y in piece.rect.top.max(bounds.top)..piece.rect.bottom.min(bounds.bottom) {
                let row = own[(y - piece.rect.top) as usize];
                rows[(y - bounds.top) as usize] |= if shift < 0 { row >> -shift } else { row << shift };
            }
        }
    }

    pub fn remove_group(&mut self, tiles: &mut Tiles) {
        self.group().for_each(|piece| tiles.empty(piece.id, mask_of(piece.blocks.clone())));
        self.0.retain(|piece| !piece.is_in_the_group);
    }
}
