//! A weighted count in the form that steppers run.
//!
//! Steppers work on differences between neighbouring weights, so a hole in the middle would cost them time. Here the
//! cell itself has whatever weight fits the shape, and the sums at which it lives are moved to match. Under B0 they
//! are also turned into those of the cells that a board keeps, which differ from the background.

use super::{CountRanges, WeightedCount, merged};
use crate::rect::Rect;
use std::ops::RangeInclusive;

#[derive(Clone, Debug)]
pub struct CompiledCount {
    pub range: i64,
    pub states: u16,
    pub is_triangular: bool,
    /// What a cell in each state counts. With none, a live cell counts 1 and any other 0.
    pub values: Option<Vec<u8>>,
    /// All that a cell can come to.
    pub possible_sums: RangeInclusive<i64>,
    weights: Vec<i32>,
    /// For even generations, and for odd ones if that differs.
    phases: Vec<Sums>,
}

/// Those at which a cell is alive in the next generation. They lie among the possible ones.
#[derive(Clone, Debug)]
pub struct Sums {
    pub birth: CountRanges,
    pub survival: CountRanges,
}

impl CompiledCount {
    pub fn of(count: &WeightedCount) -> Self {
        let shape = &count.shape;
        let [dead, alive] = [0, 1].map(|state| i32::from(count.values[state]));
        let is_usual = count.values.iter().enumerate().all(|(state, &value)| value == u8::from(state == 1));
        // With two states, the values can go into the weights.
        let values = (count.states() > 2 && !is_usual).then(|| count.values.clone());
        let scale = if values.is_some() { 1 } else { alive - dead };
        let weights: Vec<_> = shape.square().positions().map(|(x, y)| scale * shape.weight(x, y)).collect();
        let total = |keep: fn(i32, i32) -> i32| weights.iter().map(|&weight| i64::from(keep(weight, 0))).sum::<i64>();
        let [negative, positive] = [total(i32::min), total(i32::max)];
        let largest = i64::from(values.iter().flatten().copied().max().unwrap_or(1));
        let possible_sums = largest * negative..=largest * positive;

        let of_empty_space = if values.is_some() { 0 } else { count.count_when_all_are_in(0) };
        let birth = moved(&count.birth, -of_empty_space);
        let survival = moved(&count.survival, i64::from(shape.weight(0, 0) - count.centre) - of_empty_space);
        // `before` and `after` say whether empty space is alive.
        let phase = |before: bool, after: bool| {
            let [birth, survival] = match before {
                true => [&survival, &birth].map(|ranges| subtracted_from(negative + positive, ranges)),
                false => [birth.clone(), survival.clone()],
            };
            let [birth, survival] = [birth, survival].map(|ranges| within(&possible_sums, ranges, after));
            Sums { birth, survival }
        };
        let phases = match count.alternates() {
            true => vec![phase(false, true), phase(true, false)],
            false => vec![phase(count.has_b0(), count.has_b0())],
        };
        let is_triangular = shape.is_triangular();
        Self { range: shape.reach(), states: count.states(), is_triangular, values, possible_sums, weights, phases }
    }

    /// The offsets that can have a weight.
    pub fn square(&self) -> Rect {
        Rect::new(0, 0, 1, 1).grown(self.range)
    }

    /// For any offset. Every other cell of a triangular rule has them `upside_down`.
    #[inline]
    pub fn weight(&self, x: i64, y: i64, upside_down: bool) -> i32 {
        let y = if upside_down { -y } else { y };
        if self.square().contains(x, y) { self.weights[self.square().index_of(x, y)] } else { 0 }
    }

    pub fn phases(&self) -> &[Sums] {
        &self.phases
    }

    /// For the step from an even generation, or an `odd` one.
    pub fn sums(&self, odd: bool) -> &Sums {
        &self.phases[usize::from(odd) % self.phases.len()]
    }
}

fn moved(ranges: &CountRanges, distance: i64) -> CountRanges {
    ranges.iter().map(|range| range.start() + distance..=range.end() + distance).collect()
}

fn subtracted_from(total: i64, ranges: &CountRanges) -> CountRanges {
    merged(ranges.iter().map(|range| total - range.end()..=total - range.start()))
}

/// The part of `whole` that the ranges cover, or else the rest of it.
fn within(whole: &RangeInclusive<i64>, ranges: CountRanges, wants_the_rest: bool) -> CountRanges {
    let covered = merged(ranges.iter().map(|range| *range.start().max(whole.start())..=*range.end().min(whole.end())));
    if !wants_the_rest {
        return covered;
    }
    let starts = [*whole.start()].into_iter().chain(covered.iter().map(|range| range.end() + 1));
    let ends = covered.iter().map(|range| range.start() - 1).chain([*whole.end()]);
    merged(starts.zip(ends).map(|(start, end)| start..=end))
}
