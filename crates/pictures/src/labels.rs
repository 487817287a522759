//! What a picture or a film can have over its board: the generation, and a key to its colours.

use crate::lettering::{outline, shortened};
use crate::spot::{INKS, Spot};
use teem_core::board::{OLDEST, Shading};
use teem_core::rule::Rule;
use tiny_skia::{FillRule, Mask, Transform};

/// A key lists no more states than this.
const MOST_LISTED: u16 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Labels {
    pub counter: bool,
    pub key: bool,
}

/// Lines of lettering and swatches, on a plate.
pub(crate) struct Label {
    corner: [usize; 2],
    rows: Vec<Vec<Spot>>,
}

impl Label {
    /// It lies at the top left.
    pub fn counter(generation: &str, screen: [f64; 2]) -> Self {
        let size = line_height(screen);
        let line = lettering(&format!("Generation {}", shortened(generation, 40)), size);
        Self { corner: [size / 2; 2], rows: on_a_plate(line, size) }
    }

    /// It lies at the bottom left. There is none if all cells look the same.
    pub fn key(shading: Shading, rule: &Rule, screen: [f64; 2]) -> Option<Self> {
        let size = line_height(screen);
        let lines = match (shading, rule.looks()) {
            (Shading::None, _) => return None,
            (Shading::Ages, _) => {
                let survived = |place: f64| (f64::from(OLDEST + 1).powf(place) - 1.0).round() as u8;
                strip("age 1", survived, &format!("{}+", OLDEST + 1), size)
            }
            (Shading::States(states), Some(looks)) => {
                let line = |state: u16| {
                    let name = looks.names[usize::from(state)].clone().unwrap_or(format!("state {state}"));
                    let swatch = swatch(size, size, |_| shading.shade_of(state as u8));
                    side_by_side([swatch, lettering(&format!(" {}", shortened(&name, 30)), size)])
                };
                (1..states.min(MOST_LISTED + 1)).flat_map(line).collect()
            }
            (Shading::States(states), None) => {
                strip("alive", |place| shading.shade_of(1 + (place * f64::from(states - 1)) as u8), "dying", size)
            }
        };
        let rows = on_a_plate(lines, size);
        Some(Self { corner: [size / 2, (screen[1] as usize).saturating_sub(rows.len() + size / 2)], rows })
    }

    /// Where its part of a row of the picture begins, and that part.
    pub fn row(&self, y: usize) -> Option<(usize, &[Spot])> {
        Some((self.corner[0], self.rows.get(y.checked_sub(self.corner[1])?)?))
    }
}

fn line_height(screen: [f64; 2]) -> usize {
    (screen[1].min(screen[0]) as usize / 30).max(14)
}

fn lettering(text: &str, height: usize) -> Vec<Vec<Spot>> {
    // As shares of the height.
    const EM: f32 = 0.88;
    const BASELINE: f32 = 0.8;
    let Some((letters, width)) = outline(text, EM * height as f32) else { return vec![Vec::new(); height] };
    let width = width as usize + 1;
    let mut mask = Mask::new(width as u32, height as u32).expect("it has pixels");
    let lowered = Transform::from_translate(0.0, (BASELINE * height as f32).round());
    mask.fill_path(&letters, FillRule::Winding, true, lowered);
    let ink = |&cover: &u8| Spot::Ink((u16::from(cover) * u16::from(INKS - 1)).div_ceil(255) as u8);
    mask.data().chunks(width).map(|row| row.iter().map(ink).collect()).collect()
}

/// `shade_at` takes a place from 0 up to 1.
fn swatch(width: usize, height: usize, shade_at: impl Fn(f64) -> u8) -> Vec<Vec<Spot>> {
    let cells: Vec<_> = (0..width).map(|x| Spot::Block([255, shade_at(x as f64 / width as f64)])).collect();
    let is_margin = |y: usize| y < height / 6 || y >= height - height / 6;
    (0..height).map(|y| if is_margin(y) { vec![Spot::Ink(0); width] } else { cells.clone() }).collect()
}

fn strip(first: &str, shade_at: impl Fn(f64) -> u8, last: &str, size: usize) -> Vec<Vec<Spot>> {
    side_by_side([
        lettering(&format!("{first} "), size),
        swatch(7 * size, size, shade_at),
        lettering(&format!(" {last}"), size),
    ])
}

fn side_by_side<const N: usize>(parts: [Vec<Vec<Spot>>; N]) -> Vec<Vec<Spot>> {
    (0..parts[0].len()).map(|y| parts.iter().flat_map(|part| part[y].clone()).collect()).collect()
}

fn on_a_plate(rows: Vec<Vec<Spot>>, size: usize) -> Vec<Vec<Spot>> {
    let [across, down] = [size / 2, size / 4];
    let width = rows.iter().map(Vec::len).max().unwrap_or(0) + 2 * across;
    let mut plate = vec![vec![Spot::Ink(0); width]; rows.len() + 2 * down];
    for (whole, row) in plate[down..].iter_mut().zip(rows) {
        whole[across..][..row.len()].copy_from_slice(&row);
    }
    plate
}
