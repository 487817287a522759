//! A copy of a bounded board in the host's memory. It is never larger than the packed cells, and far smaller
//! where they are sparse.

use super::{Bitmap, Cells, Rect, Stored, Survey};
use crate::error::Result;
use crate::platform::memory::check_room;
use std::borrow::Cow;

#[derive(Debug)]
pub struct BoardCopy {
    planes: usize,
    /// From the top.
    bands: Vec<Band>,
}

#[derive(Debug)]
enum Band {
    Packed(Vec<Bitmap>),
    Sparse(Rect, Cells),
}

/// The most that a live word takes in [`Cells`]: itself and a span, in lists that may be half empty.
const SPARSE_WORD_BYTES: usize = 64;

impl BoardCopy {
    /// The size of a copy whose cells are nowhere sparse.
    pub fn most_bytes(bounds: Rect, planes: usize) -> u64 {
        bounds.blocks(6, 0).area().saturating_mul(8 * planes as u64)
    }

    /// `read` gives the bit planes of a band of the board.
    pub fn new(bounds: Rect, planes: usize, mut read: impl FnMut(Rect) -> Result<Vec<Bitmap>>) -> Result<Self> {
        check_room("a copy of the board", Self::most_bytes(bounds, planes))?;
        let mut bands = Vec::new();
        for rect in bounds.bands() {
            let bitmaps = read(rect)?;
            let live_words: usize = bitmaps.iter().map(Bitmap::count_live_words).sum();
            if live_words * SPARSE_WORD_BYTES < planes * bitmaps[0].size_in_bytes() {
                let mut cells = Cells::default();
                cells.append(&bitmaps);
                bands.push(Band::Sparse(rect, cells));
            } else {
                bands.push(Band::Packed(bitmaps));
            }
        }
        Ok(Self { planes, bands })
    }

    /// `rect` is one of the bands of its board.
    pub fn band(&self, rect: Rect) -> Cow<'_, [Bitmap]> {
        self.unpacked(&self.bands[self.bands.partition_point(|band| band.rect().top < rect.top)])
    }

    fn unpacked<'a>(&self, band: &'a Band) -> Cow<'a, [Bitmap]> {
        match band {
            Band::Packed(bitmaps) => bitmaps.into(),
            Band::Sparse(rect, cells) => {
                let mut bitmaps = Bitmap::planes(*rect, self.planes);
                cells.draw(&mut bitmaps, 0, 0);
                bitmaps.into()
            }
        }
    }
}

impl Band {
    fn rect(&self) -> Rect {
        match self {
            Self::Packed(bitmaps) => bitmaps[0].rect(),
            Self::Sparse(rect, _) => *rect,
        }
    }
}

impl Stored for BoardCopy {
    fn survey(&self) -> Survey {
        let surveys = self.bands.iter().map(|band| match band {
            Band::Packed(bitmaps) => Survey::of_bitmaps(bitmaps),
            Band::Sparse(_, cells) => cells.survey(),
        });
        surveys.fold(Survey::default(), Survey::merge)
    }

    fn size_in_bytes(&self) -> usize {
        let sizes = self.bands.iter().map(|band| match band {
            Band::Packed(bitmaps) => bitmaps.iter().map(Bitmap::size_in_bytes).sum(),
            Band::Sparse(_, cells) => cells.size_in_bytes(),
        });
        sizes.sum()
    }

    fn for_each_band(&self, visit: &mut dyn FnMut(&[Bitmap]) -> Result<()>) -> Result<()> {
        self.bands.iter().try_for_each(|band| visit(&self.unpacked(band)))
    }
}
