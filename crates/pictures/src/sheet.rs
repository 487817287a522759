//! A contact sheet: small pictures of boards, each with a few lines below it.

use super::lettering::{font, shortened};
use super::picture::encode_png;
use super::{ImageSize, Palette, Shot};
use plotters::prelude::*;
use std::io;
use std::path::Path;
use teem_core::error::Result;
use teem_core::platform::files::write_file;

const TILE_SIDE: u32 = 256;

const GAP: u32 = 12;
const LINE_HEIGHT: u32 = 18;
const TITLE_HEIGHT: u32 = 44;

/// Red, green and blue for each pixel.
pub struct Tile(Vec<u8>);

impl Tile {
    pub const BYTES: u64 = 3 * (TILE_SIDE * TILE_SIDE) as u64;
    pub const SIZE: ImageSize = ImageSize::square(TILE_SIDE);

    /// The camera's screen is the size of a tile.
    pub fn new(shot: Shot<'_>) -> Result<Self> {
        shot.into_rgb().map(Self)
    }
}

pub struct Sheet {
    pub title: String,
    pub columns: usize,
    pub tiles: Vec<(Tile, [String; 3])>,
    pub palette: Palette,
}

impl Sheet {
    pub fn save(&self, path: &Path) -> Result<()> {
        write_file(path, |out| self.draw().and_then(|(size, pixels)| encode_png(out, size, &pixels)))
    }

    fn draw(&self) -> io::Result<([u32; 2], Vec<u8>)> {
        let across = TILE_SIDE + GAP;
        let down = TILE_SIDE + 3 * LINE_HEIGHT + GAP;
        // The title needs two columns.
        let width = GAP + across * self.columns.min(self.tiles.len()).max(2) as u32;
        let height = TITLE_HEIGHT + down * self.tiles.len().div_ceil(self.columns) as u32;
        let mut pixels = vec![0; 3 * width as usize * height as usize];
        let mut draw = || {
            let [r, g, b, _] = self.palette.surround();
            let ink = if self.palette == Palette::Paper { BLACK } else { WHITE };
            let mut sheet = BitMapBackend::with_buffer(&mut pixels, (width, height));
            sheet.draw_rect((0, 0), (width as i32, height as i32), &RGBColor(r, g, b), true)?;
            let lettering = |size: u32| (font(), size).into_font().color(&ink);
            sheet.draw_text(&self.title, &lettering(20), (GAP as i32, GAP as i32))?;
            for (index, (Tile(tile), lines)) in self.tiles.iter().enumerate() {
                let column = (index % self.columns) as u32;
                let row = (index / self.columns) as u32;
                let (x, y) = ((GAP + column * across) as i32, TITLE_HEIGHT + row * down);
                sheet.blit_bitmap((x, y as i32), (TILE_SIDE, TILE_SIDE), tile)?;
                for (line, y) in lines.iter().zip((y + TILE_SIDE + 4..).step_by(LINE_HEIGHT as usize)) {
                    let fits = |text: &String| {
                        sheet.estimate_text_size(text, &lettering(16)).is_ok_and(|size| size.0 <= TILE_SIDE)
                    };
                    let text = (1..=48).rev().map(|most| shortened(line, most)).find(fits).unwrap_or_default();
                    sheet.draw_text(&text, &lettering(16), (x, y as i32))?;
                }
            }
            sheet.present()
        };
        draw().map_err(io::Error::other)?;
        Ok(([width, height], pixels))
    }
}
