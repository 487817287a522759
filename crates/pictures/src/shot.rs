//! What a camera sees of a board, as rows of pixels. Mirrors `shaders/present.wgsl`.

use super::{Camera, ColourTable, Colouring};
use std::borrow::Cow;
use std::io::{self, Write};
use teem_core::board::{Caption, Frame, GridRule, Rect, Shading, View};
use teem_core::error::Result;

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
}

impl<'a> Shot<'a> {
    /// `frame` covers all that the camera sees.
    pub fn of_frame(frame: &'a Frame, camera: Camera, board: Rect, colouring: Colouring) -> Self {
        Self { camera, colouring, board, frame: Cow::Borrowed(frame), source: None }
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
        Ok(Self { camera, colouring, board, frame, source: Some(Box::new(source)) })
    }

    pub(super) fn shading(&self) -> Shading {
        self.frame.shading
    }

    pub(super) fn shows_single_cells(&self) -> bool {
        self.frame.view.shift == 0
    }

    /// What a reader needs to find the cells in the pixels again.
    pub(super) fn caption(&self, rule: &GridRule, generation: String) -> Caption {
        let cells = self.camera.view(self.board, 0.0).cells();
        let states = if let Shading::States(states) = self.shading() { states } else { 2 };
        let colour = |state: u16| {
            let [r, g, b, _] = self.colouring.state(self.shading(), state as u8);
            [r, g, b]
        };
        Caption {
            pixels: self.camera.screen.map(|side| side as u32),
            cells: [cells.left, cells.top, cells.width(), cells.height()],
            corner: self.camera.pixel_of([cells.left, cells.top]),
            scale: self.camera.scale,
            colours: (0..states).map(colour).collect(),
            rule: rule.to_string(),
            generation,
        }
    }

    pub(super) fn write_rgb(self, out: &mut dyn Write) -> io::Result<()> {
        let table = ColourTable::new(&self.colouring, self.shading());
        let surround = self.colouring.palette.surround();
        let colour = |block: Option<[u8; 2]>| {
            let [r, g, b, _] = block.map_or(surround, |block| table.colour(block));
            [r, g, b]
        };
        self.for_each_row(colour, |row| out.write_all(row.as_flattened()))
    }

    /// Makes each row of the screen from the block that each pixel shows, which is `None` beyond the board.
    pub(super) fn for_each_row<Pixel>(
        self,
        pixel: impl Fn(Option<[u8; 2]>) -> Pixel,
        mut visit: impl FnMut(&[Pixel]) -> io::Result<()>,
    ) -> io::Result<()> {
        let Self { camera, board, mut frame, mut source, .. } = self;
        let view = camera.view(board, 0.0);
        let shift = frame.view.shift;
        let blocks_along = |axis: usize| {
            (0..camera.screen[axis] as u32).map(move |pixel| camera.cell_at([f64::from(pixel) + 0.5; 2])[axis] >> shift)
        };
        let board = board.blocks(shift, shift);
        let columns = blocks_along(0).collect::<Vec<_>>();
        let mut row = Vec::new();
        let mut last = None;
        for y in blocks_along(1) {
            if let Some(source) = &mut source
                && (frame.view.blocks.bottom..view.blocks.bottom).contains(&y)
            {
                frame = Cow::Owned(source(band_of(view, y))?);
            }
            if last.replace(y) != Some(y) {
                row.clear();
                row.extend(columns.iter().map(|&x| pixel(board.contains(x, y).then(|| frame.block(x, y)))));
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
