//! The coral's strokes as antialiased pixels.
//!
//! Most strokes are a few pixels long and far less than one wide. A general path renderer spends its time setting
//! each up, and rounds their faint ink away in 8 bits, so they are drawn here by distance, in floating point.

use super::drawing::{Drawing, Stroke};
use crate::Progress;
use crate::colours::{Shade, bytes, mix};
use crate::picture::Picture;
use std::ops::Range;
use teem_core::platform::in_turns;
use teem_core::platform::threads::share_among_all;

impl Picture for Drawing {
    fn size(&self) -> [u32; 2] {
        self.size
    }

    fn paint(&self, rows: Range<u32>, _: &Progress) -> Vec<[u8; 3]> {
        let width = self.size[0] as usize;
        let strip_rows = rows.len().div_ceil(4 * rayon::current_num_threads());
        let mut pixels = vec![[0; 3]; width * rows.len()];
        share_among_all(pixels.chunks_mut(width * strip_rows).enumerate(), |(index, pixels)| {
            let top = rows.start as usize + index * strip_rows;
            let shades = vec![self.background; pixels.len()];
            let mut strip = Strip { width, rows: top..top + pixels.len() / width, shades };
            in_turns(&self.strokes).for_each(|stroke| strip.draw(stroke));
            pixels.iter_mut().zip(strip.shades).for_each(|(pixel, shade)| *pixel = bytes(shade));
        });
        pixels
    }
}

struct Strip {
    width: usize,
    rows: Range<usize>,
    shades: Vec<Shade>,
}

/// The pixels within `bounds` whose centres are within `reach` of the span from `a` to `b`.
fn pixels_near(a: f32, b: f32, reach: f32, bounds: &Range<usize>) -> Range<usize> {
    ((a.min(b) - reach + 0.5) as usize).max(bounds.start)..((a.max(b) + reach + 0.5) as usize).min(bounds.end)
}

impl Strip {
    fn draw(&mut self, &Stroke { from, to, pen }: &Stroke) {
        let reach = pen.width / 2.0 + 0.5;
        let rows = pixels_near(from[1], to[1], reach, &self.rows);
        if rows.is_empty() {
            return;
        }
        let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
        let length = (dx * dx + dy * dy).sqrt();
        let [cos, sin] = if length > 0.0 { [dx / length, dy / length] } else { [1.0, 0.0] };
        for row in rows {
            let y = row as f32 + 0.5 - from[1];
            let x_at = |y: f32| from[0] + dx * (y / dy).clamp(0.0, 1.0);
            let (a, b) = if dy.abs() > 2.0 { (x_at(y - reach), x_at(y + reach)) } else { (from[0], to[0]) };
            for column in pixels_near(a, b, reach, &(0..self.width)) {
                let x = column as f32 + 0.5 - from[0];
                let along = x * cos + y * sin;
                let across = x * sin - y * cos;
                let cover = if pen.width < 1.0 {
                    // Round ends would overlap, and show as beads on a faint line.
                    overlap(across, -pen.width / 2.0, pen.width / 2.0) * overlap(along, 0.0, length)
                } else {
                    let beyond = along - along.clamp(0.0, length);
                    (reach - (beyond * beyond + across * across).sqrt()).clamp(0.0, 1.0)
                };
                let shade = &mut self.shades[(row - self.rows.start) * self.width + column];
                *shade = mix(*shade, pen.shade, cover);
            }
        }
    }
}

/// How much of the pixel round `centre` lies between `start` and `end`.
fn overlap(centre: f32, start: f32, end: f32) -> f32 {
    ((centre + 0.5).min(end) - (centre - 0.5).max(start)).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::coral::drawing::Pen;
    use crate::coral::{Angles, Coral, Style};

    #[test]
    fn a_stroke_leaves_ink_in_proportion_to_its_area() {
        for (width, angle) in
            [0.1, 0.7, 3.0].into_iter().flat_map(|width| (0..21).map(move |n| (width, n as f32 * 0.3)))
        {
            let mut strip = Strip { width: 100, rows: 0..100, shades: vec![[0.0; 3]; 10_000] };
            let to = [50.3 + 40.0 * angle.cos(), 50.1 + 40.0 * angle.sin()];
            strip.draw(&Stroke { from: [50.3, 50.1], to, pen: Pen { width, shade: [1.0; 3] } });
            let ink: f32 = strip.shades.iter().map(|shade| shade[0]).sum();
            assert!((0.9..1.12).contains(&(ink / (40.0 * width))), "{width} wide at {angle}: {ink}");
        }
    }

    #[test]
    fn bands_join_without_a_seam() {
        let style = Style {
            angles: Angles::for_picture(0.15, 0.28, [400, 300]),
            palette: Default::default(),
            viewport: None,
            size: [400, 300],
        };
        let drawing = Drawing::new(&Coral::new(500), None, style);
        let progress = &Progress::default();
        let bands = [0..1, 1..130, 130..300].map(|rows| drawing.paint(rows, progress));
        assert!(bands.concat() == drawing.paint(0..300, progress));
    }
}
