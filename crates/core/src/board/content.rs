//! The cells of a whole board, apart from any engine.

use super::{Bitmap, Cells, Rect, Soup, Survey, Tree};
use crate::error::Result;
use crate::platform::memory::Growth;
use std::sync::Arc;

/// A bounded board's cells in bands: in a [`BoardCopy`](super::BoardCopy), or left in their file, since memory may have
/// no room for a second copy.
pub trait Stored: std::any::Any + std::fmt::Debug + Send + Sync {
    fn survey(&self) -> Survey;

    /// The memory that it holds.
    fn size_in_bytes(&self) -> usize;

    /// Goes through the bit planes of the whole board, from the top.
    fn for_each_band(&self, visit: &mut dyn FnMut(&[Bitmap]) -> Result<()>) -> Result<()>;
}

/// Any form can be put on any board, which takes the part that lies on it.
#[derive(Clone, Debug)]
pub enum Content {
    Soup(Soup),
    /// Cells, and how far to move them to put them on the board.
    Cells(Arc<Cells>, (i64, i64)),
    Tree(Arc<Tree>),
    Stored(Arc<dyn Stored>),
}

impl Content {
    pub fn size_in_bytes(&self) -> usize {
        match self {
            Self::Soup(_) => 0,
            Self::Stored(board) => board.size_in_bytes(),
            Self::Cells(cells, _) => cells.size_in_bytes(),
            Self::Tree(tree) => tree.store.size_in_bytes() as usize,
        }
    }

    /// Where a pattern's cells lie.
    pub fn pattern_bounds(&self) -> Option<Rect> {
        match self {
            Self::Soup(_) => None,
            Self::Cells(cells, (dx, dy)) => cells.bounds().map(|bounds| bounds.moved(*dx, *dy)),
            Self::Tree(tree) => tree.extent().map(|extent| extent.clamped()),
            Self::Stored(board) => board.survey().bounds,
        }
    }

    /// Goes from the top through bands of so many bit `planes`. Between them they cover all the cells within `rect`.
    pub fn for_each_band(
        &self,
        rect: Rect,
        planes: usize,
        visit: &mut dyn FnMut(&[Bitmap]) -> Result<()>,
    ) -> Result<()> {
        let mut draw_bands = |draw: &mut dyn FnMut(&mut Vec<Bitmap>)| {
            rect.bands().try_for_each(|band| {
                let mut bitmaps = Bitmap::planes(band, planes);
                draw(&mut bitmaps);
                visit(&bitmaps)
            })
        };
        match self {
            Self::Soup(soup) => draw_bands(&mut |bitmaps| soup.draw(&mut bitmaps[0])),
            Self::Cells(cells, (dx, dy)) => draw_bands(&mut |bitmaps| cells.draw(bitmaps, *dx, *dy)),
            Self::Tree(tree) => draw_bands(&mut |bitmaps| tree.draw(bitmaps)),
            Self::Stored(board) => board.for_each_band(&mut |bitmaps| match bitmaps[0].rect().intersection(rect) {
                Some(shared) if shared == bitmaps[0].rect() => visit(bitmaps),
                Some(shared) => visit(&bitmaps.iter().map(|bitmap| bitmap.cropped(shared)).collect::<Vec<_>>()),
                None => Ok(()),
            }),
        }
    }

    /// The cells as a quadtree. A soup fills `patch`.
    pub fn to_tree(&self, patch: Rect) -> Result<Tree> {
        let mut tree = Tree::default();
        let mut growth = Growth::of("the pattern");
        let mut write = |bitmaps: &[Bitmap]| {
            tree.write(bitmaps);
            growth.check(tree.store.size_in_bytes())
        };
        match self {
            Self::Soup(_) => self.for_each_band(patch, 1, &mut write)?,
            Self::Stored(board) => board.for_each_band(&mut write)?,
            Self::Cells(cells, offset) => tree.paint(cells, *offset, true),
            Self::Tree(own) => tree = own.copy()?,
        }
        Ok(tree)
    }
}
