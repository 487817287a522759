//! Where a walk's steps and values lie in its chart.

use super::Walk;
use crate::viewport::multiples;
use std::ops::RangeInclusive;
use teem_core::numbers::{grouped, round_spacing};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axes {
    /// The left and right of the plot, and its top and bottom, in pixels.
    pub across: [f32; 2],
    pub down: [f32; 2],
    /// The steps at the left and right.
    pub steps: [f64; 2],
    /// The logarithms of the lowest and highest values. A linear axis starts at 0 whatever the lowest is.
    log10: [f64; 2],
    logarithmic: bool,
    /// Pixels a point.
    pub unit: f32,
}

impl Axes {
    /// Fits the values of the steps that are shown, which are all of them by default.
    pub fn new(walk: &Walk, steps: Option<[f64; 2]>, logarithmic: bool, screen: [f32; 2], unit: f32) -> Self {
        let steps = steps.unwrap_or([0.0, walk.steps().max(1) as f64]);
        let [across, down] = [(screen[0], 78.0, 30.0), (screen[1], 66.0, 54.0)].map(|(side, before, after)| {
            // The margins shrink in a tiny picture.
            [(before * unit).min(side * 0.4), (side - after * unit).max(side * 0.6)]
        });
        let mut axes = Self { across, down, steps, log10: [0.0; 2], logarithmic, unit };
        let widen = |[low, high]: [f64; 2], stop: &super::Stop| [low.min(stop.log10), high.max(stop.log10)];
        let [low, high] = walk.stops[axes.shown(walk)].iter().fold([f64::MAX, 0.0], widen);
        axes.log10 = if logarithmic { [low.floor(), high.ceil().max(low.floor() + 1.0)] } else { [0.0, high + 0.02] };
        axes
    }

    /// The steps that reach into the plot.
    pub fn shown(&self, walk: &Walk) -> RangeInclusive<usize> {
        (self.steps[0] as usize).min(walk.steps())..=(self.steps[1].ceil() as usize).min(walk.steps())
    }

    pub fn pixels_a_step(&self) -> f64 {
        f64::from(self.across[1] - self.across[0]) / (self.steps[1] - self.steps[0])
    }

    pub fn x_of(&self, step: f64) -> f32 {
        self.across[0] + ((step - self.steps[0]) * self.pixels_a_step()) as f32
    }

    pub fn step_at(&self, x: f64) -> f64 {
        self.steps[0] + (x - f64::from(self.across[0])) / self.pixels_a_step()
    }

    /// The same plot, with other steps at its left and right.
    pub fn spanning(self, steps: [f64; 2]) -> Self {
        Self { steps, ..self }
    }

    pub fn y_of(&self, log10: f64) -> f32 {
        let [low, high] = self.log10;
        let height = if self.logarithmic { (log10 - low) / (high - low) } else { 10f64.powf(log10 - high) };
        self.down[1] + (self.down[0] - self.down[1]) * height as f32
    }

    pub(super) fn step_marks(&self) -> impl Iterator<Item = (f32, String)> {
        let spacing = round_spacing((f64::from(80.0 * self.unit) / self.pixels_a_step()).max(1.0));
        multiples(spacing, self.steps).map(|step| (self.x_of(step), grouped(step)))
    }

    pub(super) fn value_marks(&self) -> Vec<(f32, String)> {
        let [low, high] = self.log10;
        let room = f64::from((self.down[1] - self.down[0]) / (50.0 * self.unit));
        let power = high.floor();
        let mantissa = 10f64.powf(high.fract());
        let mark = |mantissa: f64, power: f64| {
            let label = match mantissa * 10f64.powf(power.min(7.0)) {
                value if power < 7.0 || value == 0.0 => grouped(value.round()),
                _ => format!("{}e{power}", (mantissa * 100.0).round() / 100.0),
            };
            (self.y_of(mantissa.log10() + power), label)
        };
        if self.logarithmic {
            let spacing = round_spacing(((high - low) / room).max(1.0));
            return multiples(spacing, self.log10).map(|power| mark(1.0, power)).collect();
        }
        let spacing = round_spacing((mantissa / room).max(10f64.powf(-power.min(2.0))));
        multiples(spacing, [0.0, mantissa]).map(|mantissa| mark(mantissa, power)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_of_any_size_get_round_marks_within_the_plot() {
        for (start, logarithmic, expected) in [
            ("27", true, "1 10 100 1,000 10,000"),
            ("27", false, "0 2,000 4,000 6,000 8,000"),
            ("1", false, "0 1"),
            ("5e400", false, "0 1e400 2e400 3e400 4e400 5e400"),
            ("5e400", true, "1 1e100 1e200 1e300 1e400"),
        ] {
            let axes = Axes::new(&Walk::of(start), None, logarithmic, [800.0, 500.0], 1.0);
            let (heights, labels): (Vec<_>, Vec<_>) = axes.value_marks().into_iter().unzip();
            assert_eq!(labels.join(" "), expected);
            assert!(heights.iter().all(|y| (axes.down[0]..=axes.down[1]).contains(y)), "{start}: {heights:?}");
        }
    }
}
