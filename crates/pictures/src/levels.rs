//! Contrast. A block of many cells has nearly the density and the mean age of every other, so a large soup looks flat
//! unless the differences are stretched.

use teem_core::board::{Frame, OLDEST, Shading};

/// So many blocks of a frame stand for all of it.
const SAMPLES: usize = 1 << 14;

/// The brightness of a block of the usual density, and what one standard deviation adds.
const USUAL_BRIGHTNESS: f64 = 0.66;
const BRIGHTNESS_A_DEVIATION: f64 = 0.24;
const DIMMEST: f64 = 0.1;

/// The share of the palette that one standard deviation of age should take, and the most that it is stretched for that.
const COLOURS_A_DEVIATION: f64 = 0.2;
const GREATEST_AGE_GAIN: f64 = 3.0;

/// Stretching sets in between these shares of occupied blocks. A sparser board has contrast enough.
const STRETCHING_BEGINS: f64 = 0.5;
const STRETCHING_IS_FULL: f64 = 0.95;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Levels {
    /// The brightness of a block that is nearly empty, and what a full one adds.
    floor: f64,
    gain: f64,
    /// The place on the palette that stays, and the factor by which others move away from it.
    usual_age: f64,
    age_gain: f64,
}

impl Levels {
    /// The faintest block is still plain to see, so a lone glider shows on any board.
    pub const PLAIN: Self = Self { floor: 0.55, gain: 0.7, usual_age: 0.0, age_gain: 1.0 };

    /// For single cells, where any density short of full is a trail.
    const OF_CELLS: Self = Self { floor: 0.0, gain: 1.0, ..Self::PLAIN };

    pub fn suiting(frame: &Frame) -> Self {
        if frame.view.shift == 0 {
            return Self::OF_CELLS;
        }
        let samples = frame.blocks.iter().step_by((frame.blocks.len() / SAMPLES) | 1);
        let occupied: Vec<_> = samples.clone().filter(|[density, _]| *density > 0).collect();
        let share = occupied.len() as f64 / samples.count().max(1) as f64;
        let amount = ((share - STRETCHING_BEGINS) / (STRETCHING_IS_FULL - STRETCHING_BEGINS)).min(1.0);
        if amount <= 0.0 {
            return Self::PLAIN;
        }
        let (density, deviation) = mean_and_deviation(occupied.iter().map(|[density, _]| f64::from(*density) / 255.0));
        // Smaller differences are mostly those of rounding.
        let gain = BRIGHTNESS_A_DEVIATION / deviation.max(2.0 / 255.0);
        let (usual_age, deviation) = mean_and_deviation(occupied.iter().map(|[_, shade]| place_of_age(*shade)));
        let age_gain = (COLOURS_A_DEVIATION / deviation).clamp(1.0, GREATEST_AGE_GAIN);
        let partly = |plain: f64, stretched: f64| plain + amount * (stretched - plain);
        Self {
            floor: partly(Self::PLAIN.floor, USUAL_BRIGHTNESS - gain * density),
            gain: partly(Self::PLAIN.gain, gain),
            usual_age,
            age_gain: if frame.shading == Shading::Ages { partly(1.0, age_gain) } else { 1.0 },
        }
    }

    /// From 0, for an empty block, to 1.
    pub(crate) fn brightness(self, density: u8) -> f64 {
        if density == 0 {
            return 0.0;
        }
        let least = if self == Self::OF_CELLS { 0.0 } else { DIMMEST };
        (self.floor + self.gain * f64::from(density) / 255.0).clamp(least, 1.0)
    }

    /// Where on the palette a block lies whose cells have `survived` so long.
    pub(crate) fn place_of(self, survived: u8) -> f64 {
        (self.usual_age + self.age_gain * (place_of_age(survived) - self.usual_age)).clamp(0.0, 1.0)
    }
}

/// Most cells die young, so the early ages get most of the colours.
pub(crate) fn place_of_age(survived: u8) -> f64 {
    (f64::from(survived) + 1.0).ln() / f64::from(OLDEST + 1).ln()
}

fn mean_and_deviation(values: impl ExactSizeIterator<Item = f64>) -> (f64, f64) {
    let count = values.len() as f64;
    let (sum, squares) = values.fold((0.0, 0.0), |(sum, squares), value| (sum + value, squares + value * value));
    let mean = sum / count;
    (mean, (squares / count - mean * mean).max(0.0).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;
    use teem_core::board::{Rect, View};

    fn levels_of(block: impl Fn(usize) -> u8) -> Levels {
        let view = View { blocks: Rect::new(0, 0, 100, 100), shift: 5 };
        Levels::suiting(&Frame {
            view,
            blocks: (0..10_000).map(|index| [block(index), 0]).collect(),
            shading: Shading::None,
        })
    }

    #[test]
    fn small_differences_of_a_full_board_are_stretched_and_a_sparse_one_stays_visible() {
        let full = levels_of(|index| 120 + (index % 11) as u8);
        assert!(full.brightness(130) - full.brightness(120) > 0.6, "{full:?}");
        assert!(levels_of(|index| u8::from(index % 50 == 0)).brightness(1) > 0.5);
    }
}
