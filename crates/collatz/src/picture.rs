//! What the three pictures have in common: they are painted some rows at a time, and saved atomically.

use super::Progress;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use teem_core::error::{Error, Result};
use teem_pictures::write_png_rows;

pub const DEFAULT_SIZE: &str = "1920x1200";

pub trait Picture {
    /// The width and height, in pixels.
    fn size(&self) -> [u32; 2];

    /// The pixels of some rows. Once `progress` is stopped, they may be wrong.
    fn paint(&self, rows: Range<u32>, progress: &Progress) -> Vec<[u8; 3]>;

    fn write_png(&self, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
        write_png_rows(out, self.size(), in_bands(self.size(), progress, |rows| self.paint(rows, progress)))
    }
}

/// What `work` makes of each band of rows, top first, until `progress` is stopped.
pub(super) fn in_bands<T>(
    [width, height]: [u32; 2],
    progress: &Progress,
    work: impl Fn(Range<u32>) -> T,
) -> impl Iterator<Item = io::Result<T>> {
    const BAND_PIXELS: u32 = 1 << 20;
    let rows = (BAND_PIXELS / width).max(1);
    (0..height).step_by(rows as usize).map(move |top| {
        let bottom = (top + rows).min(height);
        let band = work(top..bottom);
        progress.reach(f64::from(bottom) / f64::from(height)).map(|()| band)
    })
}

/// Which of `endings` the file's name has.
pub fn ending_of(path: &Path, endings: &[&'static str]) -> Result<&'static str> {
    let matches = |ending: &&str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(ending));
    endings.iter().copied().find(matches).ok_or_else(|| {
        let endings = endings.join(" or .");
        Error::invalid(format!("cannot tell a format from the name {}: end it in .{endings}", path.display()))
    })
}
