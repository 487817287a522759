//! The sizes of pictures, and PNG files.

use super::Shot;
use std::io::{self, Write};
use teem_core::board::{Caption, GridRule, Rect, Size};
use teem_core::error::{Error, Result, quoted};

/// The width and height of a picture, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageSize(Size);

impl ImageSize {
    const LONGEST_SIDE: u64 = 16_384;
    pub const FOR_A_FILM_OF_THE_PLANE: Self = Self(Size::square(768));

    pub(super) const fn square(side: u32) -> Self {
        Self(Size::square(side))
    }

    /// The board's shape, at about a screen's size and with whole pixels to a cell or cells to a pixel.
    pub fn suiting(board: Rect) -> Self {
        let longest = board.width().max(board.height()) as u64;
        let pixels = (1024 / longest).max(1);
        let cells = longest.div_ceil(2048).next_power_of_two();
        let [width, height] = [board.width(), board.height()].map(|side| (side as u64 * pixels).div_ceil(cells));
        Self(Size::new(width, height).expect("both sides are from 1 to 2048"))
    }

    /// About a screen's size, with the even sides that video needs.
    pub fn even_within(screen: [f64; 2]) -> Self {
        let [width, height] = screen.map(|side| (side as u64).clamp(2, Self::LONGEST_SIDE) & !1);
        Self(Size::new(width, height).expect("both sides are in range"))
    }

    pub fn pixels(self) -> [u32; 2] {
        self.screen().map(|side| side as u32)
    }

    pub fn screen(self) -> [f64; 2] {
        [self.0.width() as f64, self.0.height() as f64]
    }
}

impl std::fmt::Display for ImageSize {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::str::FromStr for ImageSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let size = text.parse().ok().filter(|size: &Size| size.width().max(size.height()) <= Self::LONGEST_SIDE);
        size.map(Self).ok_or_else(|| {
            let text = quoted(text);
            let most = Self::LONGEST_SIDE;
            Error::invalid(format!("{text} is not a picture's size: write W or WxH, with 1 to {most} pixels a side"))
        })
    }
}

/// Writes a board a row at a time, with a caption by which it can be read again.
pub fn write_png(out: impl Write, shot: Shot<'_>, rule: &GridRule, generation: &impl ToString) -> io::Result<()> {
    let caption = shot.caption(rule, generation.to_string());
    write_png_with(out, shot.camera.screen.map(|side| side as u32), caption.as_ref(), |rows| shot.write_rgb(rows))
}

/// Writes a PNG from batches of whole rows, top first, so that a large picture is never in memory.
pub fn write_png_rows(
    out: impl Write,
    size: [u32; 2],
    mut batches: impl Iterator<Item = io::Result<Vec<[u8; 3]>>>,
) -> io::Result<()> {
    write_png_with(out, size, None, |rows| batches.try_for_each(|batch| rows.write_all(batch?.as_flattened())))
}

/// Writes a picture that is whole in memory, as red, green and blue bytes.
pub(super) fn encode_png(out: impl Write, size: [u32; 2], pixels: &[u8]) -> io::Result<()> {
    write_png_with(out, size, None, |rows| rows.write_all(pixels))
}

fn write_png_with(
    out: impl Write,
    [width, height]: [u32; 2],
    caption: Option<&Caption>,
    write_rows: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    // Above a screen's size, good compression would take longer than the drawing.
    let is_large = u64::from(width) * u64::from(height) > 1 << 21;
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(if is_large { png::Compression::Fast } else { png::Compression::Balanced });
    if let Some(caption) = caption {
        encoder.add_itxt_chunk(Caption::KEYWORD.into(), serde_json::to_string(caption)?)?;
    }
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer()?;
    write_rows(&mut rows)?;
    rows.finish()?;
    Ok(writer.finish()?)
}
