//! PNG pictures as boards. A pixel is a cell, unless the picture has teem's own [`Caption`].

use super::file_rule::FileRule;
use super::source::Allowance;
use crate::{Choices, Pattern};
use std::collections::HashMap;
use std::io::Cursor;
use teem_core::board::{Caption, Cells, Run, Size};
use teem_core::error::Fault;

/// With its first byte replaced, as that is not UTF-8.
pub(super) const SIGNATURE: &str = "\u{fffd}PNG";

/// Which pixels of a picture are live cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Tone {
    Dark,
    Light,
}

struct Picture {
    width: usize,
    height: usize,
    channels: usize,
    bytes: Vec<u8>,
    caption: Option<Caption>,
}

pub(super) fn read(bytes: &[u8], choices: Choices<'_>, allowance: &Allowance) -> Result<Pattern, Fault> {
    let picture = Picture::decode(bytes, allowance)?;
    match picture.caption.as_ref().filter(|_| choices.live.is_none()) {
        Some(caption) => picture.as_captioned(caption, choices),
        None => picture.by_brightness(choices.live),
    }
}

impl Picture {
    fn decode(bytes: &[u8], allowance: &Allowance) -> Result<Self, Fault> {
        let damaged = |cause: png::DecodingError| format!("is a PNG that is damaged or cut short ({cause})");
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(damaged)?;
        let length = reader.output_buffer_size().unwrap_or(usize::MAX);
        allowance
            .check_bytes(length as u64)
            .map_err(|excess| Fault { cause: format!("is too large: {excess}"), ..excess })?;
        let mut bytes = vec![0; length];
        let frame = reader.next_frame(&mut bytes).map_err(damaged)?;
        let texts = reader.info().utf8_text.iter().filter(|chunk| chunk.keyword == Caption::KEYWORD);
        let mut captions = texts.filter_map(|chunk| serde_json::from_str::<Caption>(&chunk.get_text().ok()?).ok());
        // An editor may have cropped the picture, and kept its caption.
        let caption = captions.find(|caption| caption.pixels == [frame.width, frame.height]);
        let channels = frame.color_type.samples();
        Ok(Self { width: frame.width as usize, height: frame.height as usize, channels, bytes, caption })
    }

    /// `None` if it is transparent.
    fn colour(&self, x: usize, y: usize) -> Option<[u8; 3]> {
        match self.bytes[(y * self.width + x) * self.channels..][..self.channels] {
            [grey] | [grey, 128..=255] => Some([grey; 3]),
            [r, g, b] | [r, g, b, 128..=255] => Some([r, g, b]),
            _ => None,
        }
    }

    fn brightness(&self, x: usize, y: usize) -> Option<usize> {
        self.colour(x, y).map(|[r, g, b]| (54 * usize::from(r) + 183 * usize::from(g) + 19 * usize::from(b)) >> 8)
    }

    fn by_brightness(&self, live: Option<Tone>) -> Result<Pattern, Fault> {
        let size = Size::new(self.width as u64, self.height as u64).map_err(|error| error.to_string())?;
        let pixels = || (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)));
        let mut counts = [0; 256];
        pixels().filter_map(|(x, y)| self.brightness(x, y)).for_each(|brightness| counts[brightness] += 1);
        let first_light = first_light(&counts);
        let [dark, light] = [&counts[..first_light], &counts[first_light..]].map(|part| part.iter().sum::<u64>());
        // Cells of one colour on a transparent ground are all alive.
        let has_ground = dark + light < (self.width * self.height) as u64 && dark.min(light) == 0;
        let lights_live = live.map_or((light <= dark) != has_ground, |tone| tone == Tone::Light);
        let mut cells = Cells::default();
        for (x, y) in pixels() {
            if self.brightness(x, y).is_some_and(|brightness| (brightness >= first_light) == lights_live) {
                cells.push(Run { x: x as i64, y: y as i64, length: 1 });
            }
        }
        Ok(Pattern::of_a_board(cells, size))
    }

    fn as_captioned(&self, caption: &Caption, choices: Choices<'_>) -> Result<Pattern, Fault> {
        let [left, top, width, height] = caption.cells;
        if caption.scale < 1.0 {
            return Err(
                "shows several cells in a pixel, and so does not hold the board: save that as .rle or .npy".into()
            );
        }
        // For each cell, the pixel whose middle is nearest to its own.
        let middles = |axis: usize, cells: i64, pixels: usize| {
            let middles = (0..cells.min(pixels as i64 + 2))
                .map(move |cell| (cell, (caption.corner[axis] + (cell as f64 + 0.5) * caption.scale - 1.0).ceil()));
            middles
                .filter(move |(_, pixel)| (0.0..pixels as f64).contains(pixel))
                .map(|(cell, pixel)| (cell, pixel as usize))
        };
        let mut rule = FileRule::new(choices);
        rule.set(&caption.rule).map_err(|fault| Fault { cause: format!("cannot be read, as its {fault}"), ..fault })?;
        // A colour that stands for several states tells none of them.
        let mut states = HashMap::new();
        for (state, colour) in caption.colours.iter().enumerate() {
            states.entry(Some(*colour)).and_modify(|known| *known = None).or_insert(Some(state));
        }
        let mut cells = Cells::default();
        for (y, row) in middles(1, height, self.height) {
            for (x, column) in middles(0, width, self.width) {
                let state = states.get(&self.colour(column, row)).unwrap_or(&Some(1));
                let state = state.ok_or(
                    "shows several states in one colour, and so does not hold the board: save that as .rle or .npy",
                )?;
                if let state @ 1.. = rule.state(state).map_err(|cause| format!("is damaged: {cause}"))? {
                    cells.push_state(Run { x, y, length: 1 }, state);
                }
            }
        }
        let corner = Some((left.into(), top.into()));
        let generation = caption.generation.parse().unwrap_or_default();
        Ok(Pattern { cells: cells.into(), corner, rule: rule.named, generation, ..Pattern::default() })
    }
}

/// The brightness that best parts the pixels into two kinds (Otsu, 1979). Where all are alike, it is the middle one.
fn first_light(counts: &[u64; 256]) -> usize {
    let totals = |part: std::ops::Range<usize>| {
        part.fold([0.0; 2], |[pixels, sum], level| {
            [pixels + counts[level] as f64, sum + counts[level] as f64 * level as f64]
        })
    };
    let separation = |first: usize| {
        let [[dark, dark_sum], [light, light_sum]] = [totals(0..first), totals(first..256)];
        dark * light * (light_sum / light - dark_sum / dark).powi(2)
    };
    let candidates = (1..256).map(|first| (separation(first), first)).filter(|(separation, _)| separation.is_finite());
    candidates.max_by(|one, other| one.0.total_cmp(&other.0)).map_or(128, |(_, first)| first)
}
