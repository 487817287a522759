//! Frames of a bounded board in tiles, and the [copies](crate::past::Past) that give it ages in a window.

use super::Tiles;
use crate::cpu::{Plane, RowSink, Scan};
use crate::simd::{Simd, with_simd};
use teem_core::board::{Bitmap, Rect};
use teem_core::error::Result;

/// Strips begin at multiples of 2 to this power, so that few rows of a frame's blocks straddle two.
const STRIP_SHIFT: u32 = 7;

fn strips_of(rect: Rect) -> Vec<Rect> {
    let strip = |index: i64| Rect { top: index << STRIP_SHIFT, bottom: (index + 1) << STRIP_SHIFT, ..rect };
    rect.blocks(0, STRIP_SHIFT).rows().filter_map(|index| strip(index).intersection(rect)).collect()
}

/// The occupied cells of a whole board, in strips. It outlives the engine that made it.
#[derive(Default)]
pub(super) struct PlainCopy(Vec<Bitmap>);

impl PlainCopy {
    pub fn new(bounds: Rect, read: impl FnMut(Rect) -> Result<Bitmap>) -> Result<Self> {
        strips_of(bounds).into_iter().map(read).collect::<Result<_>>().map(Self)
    }

    pub fn of_tiles(tiles: &Tiles, bounds: Rect) -> Self {
        Self(tiles.crew.share(strips_of(bounds), |stepper, strip| tiles.draw_patch(stepper, strip).swap_remove(0)))
    }

    pub fn read(&self, rect: Rect) -> Bitmap {
        let mut cells = Bitmap::new(rect);
        let first = self.0.partition_point(|strip| strip.rect().bottom <= rect.top);
        for strip in &self.0[first..] {
            let Some(shared) = strip.rect().intersection(rect) else { break };
            for (word, y) in shared.blocks(6, 0).positions() {
                cells.add_word(64 * word, y, strip.word(64 * word, y));
            }
        }
        cells
    }

    /// Clears the cells of a strip that are not in the copy.
    fn keep_only_own(&self, cells: &mut Bitmap) {
        let rect = cells.rect();
        let strip = self.0.get(self.0.partition_point(|strip| strip.rect().bottom <= rect.top));
        for y in rect.rows() {
            let own = strip.map(|strip| &strip.row(y)[(cells.origin() - strip.origin()) as usize / 64..]);
            match own {
                Some(own) => cells.row_mut(y).iter_mut().zip(own).for_each(|(word, own)| *word &= own),
                None => cells.row_mut(y).fill(0),
            }
        }
    }
}

pub(super) struct TilesAndCopies<'a> {
    pub tiles: &'a Tiles,
    pub bounds: Rect,
    pub copies: &'a [Option<PlainCopy>],
}

impl Scan for TilesAndCopies<'_> {
    fn bounds(&self) -> Rect {
        self.bounds
    }

    /// `planes` are the rule's, and perhaps the steady cells after them.
    fn scan_rows<K: RowSink>(&self, rect: Rect, planes: &[Plane], new_sink: impl Fn() -> K + Sync) {
        self.tiles.crew.share(strips_of(rect), |stepper, strip| {
            let mut bitmaps = self.tiles.draw_patch(stepper, strip);
            if matches!(planes.last(), Some(Plane::Steady)) {
                let mut steady = bitmaps[0].clone();
                self.copies.iter().flatten().for_each(|copy| copy.keep_only_own(&mut steady));
                bitmaps.push(steady);
            }
            with_simd!(self.tiles.crew.level(), feed(&bitmaps, &mut new_sink()));
        });
    }
}

fn feed<S: Simd>(simd: S, planes: &[Bitmap], sink: &mut impl RowSink) {
    let mut line = Vec::new();
    simd.run(
        #[inline(always)]
        || {
            for y in planes[0].rect().rows() {
                line.clear();
                planes.iter().for_each(|plane| line.extend_from_slice(plane.row(y)));
                sink.take_row(planes[0].origin(), y, &line);
            }
            sink.finish();
        },
    );
}
