//! The coral as strokes on a picture: where they go, and how they look.

use super::{Angles, Branch, Coral, ENDINGS, ROOT, trace};
use crate::colours::{Colours, Shade, mix};
use crate::picture::{Picture, ending_of};
use crate::walk::Walk;
use crate::{Progress, Viewport};
use std::path::Path;
use teem_core::error::Result;
use teem_core::platform::files::write_file;
use teem_pictures::Palette;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub angles: Angles,
    pub palette: Palette,
    /// `None` fits the coral to the picture.
    pub viewport: Option<Viewport>,
    pub size: [u32; 2],
}

/// In pixels.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub from: [f32; 2],
    pub to: [f32; 2],
    pub pen: Pen,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pen {
    pub width: f32,
    pub shade: Shade,
}

impl Pen {
    /// Hue tells the steps from 1. Busier branches are wider and brighter, so that they stand out from the thicket.
    fn of(branch: &Branch, coral: &Coral, colours: &Colours, unit: f32) -> Self {
        const TRUNK_WIDTH: f32 = 11.0;
        // Only a few stragglers are longer than this share of the longest path.
        const PALETTE_END: f32 = 0.62;
        let girth = (branch.paths as f32 / coral.count.max(100) as f32).cbrt();
        let hue = colours.ramp(f32::from(branch.steps) / (PALETTE_END * f32::from(coral.most_steps.max(1))));
        Self { width: unit * TRUNK_WIDTH * girth, shade: mix(colours.background, hue, (0.62 + 1.6 * girth).min(1.0)) }
    }
}

pub struct Drawing {
    pub(super) size: [u32; 2],
    pub(super) background: Shade,
    /// The lowest first.
    pub(super) strokes: Vec<Stroke>,
    /// The viewport that holds the whole coral.
    pub fitted: Viewport,
    /// The points of the highlighted walk: the root, the end of 1's stroke, and so on outwards.
    pub trace: Vec<[f64; 2]>,
}

impl Drawing {
    pub fn new(coral: &Coral, highlight: Option<&Walk>, style: Style) -> Self {
        let tips = coral.tips(style.angles);
        let screen = style.size.map(f64::from);
        let colours = Colours::of(style.palette);
        let trace = highlight.map(|walk| trace(walk, style.angles)).unwrap_or_default();
        let fitted = fitting(tips.iter().map(|tip| tip.point).chain(trace.iter().copied()), screen);
        let viewport = style.viewport.unwrap_or(fitted);
        let pixel_of = |point| viewport.pixel_of(point, screen).map(|pixels| pixels as f32);

        // Lines thicken more slowly than the view zooms, so that zooming in parts them.
        let zoom = (fitted.width / viewport.width).sqrt().min(8.0);
        let unit = (screen[0].min(screen[1]) / 1000.0 * zoom) as f32;
        let mut strokes = Vec::with_capacity(tips.len() + 2 * trace.len() + 2);
        let mut branches = teem_core::platform::in_turns(coral.branches.iter().zip(&tips).rev()).peekable();
        while let Some(&(&first, _)) = branches.peek() {
            let pen = Pen::of(&first, coral, &colours, unit);
            while let Some((branch, tip)) =
                branches.next_if(|(next, _)| (next.paths, next.steps) == (first.paths, first.steps))
            {
                let from = if branch.number == 1 { ROOT } else { tips[branch.parent as usize].point };
                strokes.push(Stroke { from: pixel_of(from), to: pixel_of(tip.point), pen });
            }
        }

        let unit = unit / zoom.sqrt() as f32;
        for (border, shade) in [(3.0 * unit, colours.background), (0.0, colours.ink)] {
            let stroke = |from, to, width: f32| Stroke {
                from: pixel_of(from),
                to: pixel_of(to),
                pen: Pen { width: width * unit + border, shade },
            };
            strokes.extend(trace.windows(2).map(|ends| stroke(ends[0], ends[1], 3.0)));
            strokes.extend(trace.last().map(|&end| stroke(end, end, 11.0)));
        }
        Self { size: style.size, background: colours.background, strokes, fitted, trace }
    }

    /// To a `.png` or `.svg` file.
    pub fn save(&self, path: &Path, progress: &Progress) -> Result<()> {
        match ending_of(path, ENDINGS)? {
            "svg" => write_file(path, |out| self.write_svg(out, progress)),
            _ => write_file(path, |out| self.write_png(out, progress)),
        }
    }
}

/// Holds the root and `points`, with a margin.
fn fitting(points: impl Iterator<Item = [f64; 2]>, screen: [f64; 2]) -> Viewport {
    const FILLED: f64 = 0.9;
    let [left, bottom, right, top] = points
        .fold([0f64; 4], |[left, bottom, right, top], [x, y]| [left.min(x), bottom.min(y), right.max(x), top.max(y)]);
    let width = (right - left).max((top - bottom) * screen[0] / screen[1]) / FILLED;
    Viewport { center: [left.midpoint(right), bottom.midpoint(top)], width }
}
