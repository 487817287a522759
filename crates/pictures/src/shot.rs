//! What a camera sees of a board, as rows of pixels. Mirrors `shaders/present.wgsl`.

use super::labels::Label;
use super::spot::Spot;
use super::{Camera, ColourTable, Colouring, Labels};
use std::borrow::Cow;
use std::io::{self, Write};
use teem_core::board::{Caption, Frame, GridRule, Rect, Shading, View};
use teem_core::error::{Error, Result};
use teem_core::numbers::grouped;
use teem_core::rule::Rule;

/// An engine takes up to 32 bytes for each block of a frame, so a large picture is made from bands of this many.
const BLOCKS_IN_A_BAND: i64 = 1 << 20;

type FrameSource<'a> = Box<dyn FnMut(View) -> Result<Frame> + 'a>;

pub struct Shot<'a> {
    pub camera: Camera,
    pub colouring: Colouring,
    /// Beyond it is the palette's surround.
    board: Rect,
    /// The band that is being drawn, or else the whole view.
    frame: Cow<'a, Frame>,
    source: Option<FrameSource<'a>>,
    labels: Vec<Label>,
}

impl<'a> Shot<'a> {
    /// `frame` covers all that the camera sees.
    pub fn of_frame(frame: &'a Frame, camera: Camera, board: Rect, colouring: Colouring) -> Self {
        Self { camera, colouring, board, frame: Cow::Borrowed(frame), source: None, labels: Vec::new() }
    }

    /// `source` is asked for a band of the view at a time.
    pub fn in_bands(
        mut source: impl FnMut(View) -> Result<Frame> + 'a,
        camera: Camera,
        board: Rect,
        colouring: Colouring,
    ) -> Result<Self> {
        let view = camera.view(board, 0.0);
        let frame = Cow::Owned(source(band_of(view, view.blocks.top))?);
        Ok(Self { camera, colouring, board, frame, source: Some(Box::new(source)), labels: Vec::new() })
    }

    /// Puts the labels that are `wanted` over the board.
    #[must_use]
    pub fn labelled(mut self, wanted: Labels, rule: &Rule, generation: &impl ToString) -> Self {
        let screen = self.camera.screen;
        let has_key = wanted.key && !(self.colouring.hides_ages && self.shading() == Shading::Ages);
        self.labels.extend(wanted.counter.then(|| Label::counter(&grouped(generation.to_string()), screen)));
        self.labels.extend(has_key.then(|| Label::key(self.shading(), rule, screen)).flatten());
        self
    }

    /// Red, green and blue for each pixel.
    pub fn into_rgb(self) -> Result<Vec<u8>> {
        let mut pixels = Vec::with_capacity(3 * self.camera.screen.iter().product::<f64>() as usize);
        self.write_rgb(&mut pixels).map_err(|cause| Error::file("draw", "a picture", cause))?;
        Ok(pixels)
    }

    pub(super) fn shading(&self) -> Shading {
        self.frame.shading
    }

    pub(super) fn shows_single_cells(&self) -> bool {
        self.frame.view.shift == 0
    }

    /// What a reader needs to find the cells in the pixels again, if they are squares and nothing covers them.
    pub(super) fn caption(&self, rule: &GridRule, generation: String) -> Option<Caption> {
        if self.camera.is_hexagonal || !self.labels.is_empty() {
            return None;
        }
        let cells = self.camera.view(self.board, 0.0).cells();
        let states = if let Shading::States(states) = self.shading() { states } else { 2 };
        let colour = |state: u16| {
            let [r, g, b, _] = self.colouring.state(self.shading(), state as u8);
            [r, g, b]
        };
        Some(Caption {
            pixels: self.camera.screen.map(|side| side as u32),
            cells: [cells.left, cells.top, cells.width(), cells.height()],
            corner: self.camera.pixel_of([cells.left, cells.top]),
            scale: self.camera.scale,
            colours: (0..states).map(colour).collect(),
            rule: rule.to_string(),
            generation,
        })
    }

    pub(super) fn write_rgb(self, out: &mut dyn Write) -> io::Result<()> {
        let table = ColourTable::new(&self.colouring, self.shading());
        let palette = self.colouring.palette;
        let colour = |spot: Spot| {
            let [r, g, b, _] = match spot {
                Spot::Beyond => palette.surround(),
                Spot::Block(block) => table.colour(block),
                Spot::Ink(level) => palette.ink(level),
            };
            [r, g, b]
        };
        self.for_each_row(colour, |row| out.write_all(row.as_flattened()))
    }

    /// Makes each row of the screen from what each pixel shows.
    pub(super) fn for_each_row<Pixel>(
        self,
        pixel: impl Fn(Spot) -> Pixel,
        mut visit: impl FnMut(&[Pixel]) -> io::Result<()>,
    ) -> io::Result<()> {
        let Self { camera, board, mut frame, mut source, labels, .. } = self;
        let view = camera.view(board, 0.0);
        let shift = frame.view.shift;
        let board = board.blocks(shift, shift);
        let [width, height] = camera.screen.map(|side| side as usize);
        let block_at = |x: usize, y: usize| camera.cell_at([x as f64 + 0.5, y as f64 + 0.5]).map(|cell| cell >> shift);
        let mut blocks: Vec<_> = (0..width).map(|x| block_at(x, 0)).collect();
        let mut row = Vec::new();
        // The row of squares that `row` shows, with no label over it.
        let mut drawn = None;
        for y in 0..height {
            let [_, first] = block_at(0, y);
            if camera.is_hexagonal || drawn != Some(first) {
                for (x, block) in blocks.iter_mut().enumerate() {
                    *block = if camera.is_hexagonal { block_at(x, y) } else { [block[0], first] };
                }
                // A row of pixels can cross two rows of hexagons.
                let reach = i64::from(camera.is_hexagonal);
                if let Some(source) = &mut source
                    && (frame.view.blocks.bottom..view.blocks.bottom).contains(&(first + reach))
                {
                    frame = Cow::Owned(source(band_of(view, (first - reach).max(view.blocks.top)))?);
                }
                let spot = |&[x, y]: &[i64; 2]| {
                    if board.contains(x, y) { Spot::Block(frame.block(x, y)) } else { Spot::Beyond }
                };
                row.clear();
                row.extend(blocks.iter().map(spot).map(&pixel));
                drawn = Some(first);
            }
            for (left, spots) in labels.iter().filter_map(|label| label.row(y)) {
                row.iter_mut().skip(left).zip(spots).for_each(|(covered, &spot)| *covered = pixel(spot));
                drawn = None;
            }
            visit(&row)?;
        }
        Ok(())
    }
}

fn band_of(view: View, top: i64) -> View {
    let height = (BLOCKS_IN_A_BAND / view.blocks.width().max(1)).max(1);
    View { blocks: Rect { top, bottom: (top + height).min(view.blocks.bottom), ..view.blocks }, ..view }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Palette;
    use teem_core::board::{Content, Soup};

    #[test]
    fn bands_give_the_pixels_of_one_whole_frame() {
        let board = Rect::new(-700, -450, 1500, 900);
        let mut tree = Content::Soup(Soup::new(0.3, 1).unwrap()).to_tree(board).unwrap();
        let mut frame_of = |view| Frame::new(view, &tree.tallies(view), Shading::None);
        let camera = Camera::fitting(board, [1600.0, 1100.0]);
        let whole = frame_of(camera.view(board, 0.0));
        let mut expected = Vec::new();
        Shot::of_frame(&whole, camera, board, Palette::Paper.into()).write_rgb(&mut expected).unwrap();
        let mut bands = Vec::new();
        let source = |view: View| {
            bands.push(view.blocks.area());
            Ok(frame_of(view))
        };
        let mut pixels = Vec::new();
        Shot::in_bands(source, camera, board, Palette::Paper.into()).unwrap().write_rgb(&mut pixels).unwrap();
        assert!(pixels == expected);
        assert!(bands.len() == 2 && bands.iter().all(|&blocks| blocks <= BLOCKS_IN_A_BAND as u64), "{bands:?}");
    }
}
