//! The coral as SVG.

use super::drawing::{Drawing, Stroke};
use crate::Progress;
use crate::colours::{Shade, bytes};
use std::io::{self, Write};

impl Drawing {
    pub(super) fn write_svg(&self, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
        // XML readers limit an attribute's length.
        const MOST_A_PATH: usize = 10_000;
        let [width, height] = self.size;
        let hex = |shade: Shade| bytes(shade).map(|channel| format!("{channel:02x}")).concat();
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
        )?;
        writeln!(out, "<title>The Collatz coral</title>")?;
        writeln!(out, r##"<rect width="{width}" height="{height}" fill="#{}"/>"##, hex(self.background))?;
        writeln!(out, r#"<g fill="none" stroke-linecap="round">"#)?;
        // Positions are true to a 100,000th of the picture, however small it is.
        let places = 5usize.saturating_sub(width.min(height).ilog10() as usize);
        let mut written = 0;
        for strokes in self.strokes.chunk_by(|a, b| a.pen == b.pen).flat_map(|alike| alike.chunks(MOST_A_PATH)) {
            let pen = strokes[0].pen;
            write!(out, r##"<path stroke="#{}" stroke-width="{:.*}" d=""##, hex(pen.shade), places + 1, pen.width)?;
            for &Stroke { from: [x1, y1], to: [x2, y2], .. } in strokes {
                write!(out, "M{x1:.places$} {y1:.places$}L{x2:.places$} {y2:.places$}")?;
            }
            writeln!(out, r#""/>"#)?;
            written += strokes.len();
            progress.reach(written as f64 / self.strokes.len() as f64)?;
        }
        writeln!(out, "</g>\n</svg>")
    }
}
