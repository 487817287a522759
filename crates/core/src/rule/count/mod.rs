//! The transition of Larger than Life and HROT: a cell's fate follows from a weighted count of the cells round it.

mod compiled;
mod shape;

pub use compiled::{CompiledCount, Sums};
pub(super) use shape::{Outline, Shape};

use std::ops::RangeInclusive;

/// Sorted, with gaps between them.
pub type CountRanges = Vec<RangeInclusive<i64>>;

/// With more than two states, cells decay as under a Generations rule.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WeightedCount {
    pub(super) shape: Shape,
    /// The weight of the cell itself.
    pub(super) centre: i32,
    /// What a cell in each state counts, before its weight.
    pub values: Vec<u8>,
    pub birth: CountRanges,
    pub survival: CountRanges,
}

impl WeightedCount {
    pub fn states(&self) -> u16 {
        self.values.len() as u16
    }

    pub fn range(&self) -> u32 {
        self.shape.reach() as u32
    }

    /// Whether the weights are upside down for every other cell: those an odd number of steps from the top left one.
    pub fn is_triangular(&self) -> bool {
        self.shape.is_triangular()
    }

    /// The cells that count, as their offsets and weights.
    pub fn weights(&self) -> impl Iterator<Item = (i64, i64, i32)> {
        let weigh = |(x, y)| (x, y, if (x, y) == (0, 0) { self.centre } else { self.shape.weight(x, y) });
        self.shape.square().positions().map(weigh).filter(|&(.., weight)| weight != 0)
    }

    /// Whether a cell that is not dying lives in the next generation.
    pub fn lives(&self, is_alive: bool, count: i64) -> bool {
        let ranges = if is_alive { &self.survival } else { &self.birth };
        ranges.iter().any(|range| range.contains(&count))
    }

    /// Whether empty space comes alive.
    pub fn has_b0(&self) -> bool {
        self.lives(false, self.count_when_all_are_in(0))
    }

    /// Whether empty space comes alive, and then dies again.
    pub fn alternates(&self) -> bool {
        self.has_b0() && !self.lives(true, self.count_when_all_are_in(1))
    }

    fn count_when_all_are_in(&self, state: usize) -> i64 {
        match self.values[state] {
            // A wide neighbourhood takes milliseconds to go through.
            0 => 0,
            value => i64::from(value) * self.weights().map(|(.., weight)| i64::from(weight)).sum::<i64>(),
        }
    }
}

/// Sorts some ranges, and joins those that touch.
pub(super) fn merged(ranges: impl IntoIterator<Item = RangeInclusive<i64>>) -> CountRanges {
    let mut sorted: Vec<_> = ranges.into_iter().filter(|range| !range.is_empty()).collect();
    sorted.sort_unstable_by_key(|range| *range.start());
    let mut merged = CountRanges::new();
    for range in sorted {
        match merged.last_mut() {
            Some(last) if *range.start() <= last.end() + 1 => *last = *last.start()..=*last.end().max(range.end()),
            _ => merged.push(range),
        }
    }
    merged
}
