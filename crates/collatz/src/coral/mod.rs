//! The paths of many numbers, drawn backwards from 1.
//!
//! Paths that meet stay together, so they form a tree, and each number in it is one stroke.

mod drawing;
mod raster;
mod svg;

pub use drawing::{Drawing, Style};

use super::Limit;
use super::walk::Walk;
use std::collections::HashMap;
use std::f64::consts::FRAC_PI_2;
use teem_core::platform::in_turns;

pub const COUNT: Limit = Limit { noun: "a count", range: 1.0..=1e6 };
pub const ANGLE: Limit = Limit { noun: "an angle in radians", range: -6.3..=6.3 };
pub const ENDINGS: &[&str] = &["png", "svg"];

pub const DEFAULT_COUNT: u32 = 20_000;

const ROOT: [f64; 2] = [0.0; 2];

/// In radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Angles {
    /// The direction in which the coral sets out, anticlockwise from the right.
    pub root: f64,
    /// The turn to the left at an even number.
    pub even: f64,
    /// The turn to the right at an odd number.
    pub odd: f64,
}

impl Angles {
    pub const DEFAULT_EVEN: f64 = 0.15;
    pub const DEFAULT_ODD: f64 = 0.28;

    /// The coral is long and thin. It lies in a wide picture and stands in a tall one, so that it fills either.
    pub fn for_picture(even: f64, odd: f64, [width, height]: [u32; 2]) -> Self {
        let diagonal = f64::from(height).atan2(width.into());
        Self { root: (2.0 * diagonal - 0.62).clamp(0.2, FRAC_PI_2), even, odd }
    }

    /// The sine and cosine of the turn at an even number, then at an odd one.
    fn turns(self) -> [(f64, f64); 2] {
        [self.even.sin_cos(), (-self.odd).sin_cos()]
    }
}

/// The end of a stroke, and the direction that it had.
#[derive(Clone, Copy)]
struct Turtle {
    point: [f64; 2],
    heading: [f64; 2],
}

impl Turtle {
    fn root(angles: Angles) -> Self {
        Self { point: ROOT, heading: [angles.root.cos(), angles.root.sin()] }
    }

    fn after(self, (sin, cos): (f64, f64), length: f64) -> Self {
        let Self { point: [x, y], heading: [dx, dy] } = self;
        let heading = [dx * cos - dy * sin, dx * sin + dy * cos];
        Self { point: [x + length * heading[0], y + length * heading[1]], heading }
    }
}

fn stroke_length(number: f64) -> f64 {
    number / (1.0 + number.powf(1.3))
}

#[derive(Clone, Copy)]
struct Branch {
    number: u64,
    /// The index of the next number on the way to 1. The first branch, which is 1, has itself.
    parent: u32,
    /// How many of the paths pass through it.
    paths: u32,
    length: f32,
    /// How far it is from 1.
    steps: u16,
}

pub struct Coral {
    pub count: u32,
    /// Those of the longest path.
    most_steps: u16,
    /// The busiest first, and so each after its parent.
    branches: Vec<Branch>,
}

impl Coral {
    pub fn new(count: u32) -> Self {
        let branch = |number: u64, parent, steps| {
            let length = stroke_length(number as f64) as f32;
            Branch { number, parent, paths: (number <= count.into()).into(), length, steps }
        };
        let mut branches = vec![branch(1, 0, 0)];
        let mut unseen = Vec::new();
        let mut indices = Indices::new(count);
        indices.insert(1, 0);
        for mut number in in_turns(2..=u64::from(count)) {
            let mut parent = loop {
                if let Some(index) = indices.get(number) {
                    break index;
                }
                unseen.push(number);
                number = if number % 2 == 0 { number / 2 } else { 3 * number + 1 };
            };
            while let Some(number) = unseen.pop() {
                branches.push(branch(number, parent, branches[parent as usize].steps + 1));
                parent = branches.len() as u32 - 1;
                indices.insert(number, parent);
            }
        }
        for index in in_turns((1..branches.len()).rev()) {
            let Branch { parent, paths, .. } = branches[index];
            branches[parent as usize].paths += paths;
        }
        let most_steps = branches.iter().fold(0, |most, branch| branch.steps.max(most));
        Self { count, most_steps, branches: busiest_first(&branches) }
    }

    /// How many different numbers the paths visit.
    pub fn strokes(&self) -> usize {
        self.branches.len()
    }

    /// Where each branch ends.
    fn tips(&self, angles: Angles) -> Vec<Turtle> {
        let root = Turtle::root(angles);
        let turns = angles.turns();
        let mut tips = Vec::with_capacity(self.branches.len());
        for branch in in_turns(&self.branches) {
            let from = tips.get(branch.parent as usize).unwrap_or(&root);
            tips.push(from.after(turns[branch.number as usize % 2], branch.length.into()));
        }
        tips
    }

    /// The number whose stroke ends nearest to `point`, and how far away that is.
    pub fn nearest(&self, angles: Angles, [x, y]: [f64; 2]) -> (u64, f64) {
        let distances = self.tips(angles).into_iter().map(|tip| (tip.point[0] - x).hypot(tip.point[1] - y));
        let numbers = self.branches.iter().map(|branch| branch.number);
        numbers.zip(distances).min_by(|a, b| a.1.total_cmp(&b.1)).expect("there is always the branch of 1")
    }
}

/// Finds the branch at which a new path joins the tree.
struct Indices {
    starts: Vec<Option<u32>>,
    /// Past the starts, paths can meet only at numbers that both a halving and a tripling lead to: 6k + 4.
    forks: HashMap<u64, u32>,
}

impl Indices {
    fn new(count: u32) -> Self {
        Self { starts: vec![None; count as usize + 1], forks: HashMap::with_capacity(count as usize) }
    }

    fn get(&self, number: u64) -> Option<u32> {
        match self.starts.get(number as usize) {
            Some(&index) => index,
            None if number % 6 == 4 => self.forks.get(&number).copied(),
            None => None,
        }
    }

    fn insert(&mut self, number: u64, index: u32) {
        match self.starts.get_mut(number as usize) {
            Some(known) => *known = Some(index),
            None if number % 6 == 4 => drop(self.forks.insert(number, index)),
            None => {}
        }
    }
}

/// Among equals the nearest to 1 is first, which puts strokes that look alike together.
fn busiest_first(branches: &[Branch]) -> Vec<Branch> {
    let mut order: Vec<_> =
        (0u32..).zip(in_turns(branches)).map(|(index, branch)| ((!branch.paths, branch.steps), index)).collect();
    order.sort_unstable();
    let mut new_index = vec![0; branches.len()];
    (0..).zip(in_turns(&order)).for_each(|(new, &(_, old))| new_index[old as usize] = new);
    let moved = |branch: Branch| Branch { parent: new_index[branch.parent as usize], ..branch };
    in_turns(&order).map(|&(_, old)| moved(branches[old as usize])).collect()
}

/// The points of one walk in the coral, from the root outwards, whether or not the coral holds it.
fn trace(walk: &Walk, angles: Angles) -> Vec<[f64; 2]> {
    // Beyond this, all the remaining strokes together are far shorter than a pixel.
    const LARGEST_LOG10: f64 = 60.0;
    let turns = angles.turns();
    let stops = walk.stops.iter().rev().take_while(|stop| stop.log10 < LARGEST_LOG10);
    let points = stops.scan(Turtle::root(angles), |turtle, stop| {
        *turtle = turtle.after(turns[usize::from(stop.is_odd)], stroke_length(10f64.powf(stop.log10)));
        Some(turtle.point)
    });
    std::iter::once(ROOT).chain(points).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn path(start: u64) -> Vec<u64> {
        let next = |&n: &u64| (n > 1).then(|| if n % 2 == 0 { n / 2 } else { 3 * n + 1 });
        std::iter::successors(Some(start), next).collect()
    }

    #[test]
    fn each_number_on_a_path_is_one_branch() {
        for count in [1, 2, 27, 500] {
            let mut expected = HashMap::new();
            (1..=count).flat_map(path).for_each(|number| *expected.entry(number).or_insert(0) += 1);
            let coral = Coral::new(count as u32);
            assert_eq!(coral.strokes(), expected.len());
            assert_eq!(expected, coral.branches.iter().map(|branch| (branch.number, branch.paths)).collect());
        }
    }

    #[test]
    fn branches_and_traces_end_where_the_formula_says() {
        let coral = Coral::new(100);
        let angles = Angles { root: 1.0, even: 0.2, odd: 0.35 };
        for start in 1..=100 {
            let mut heading = 1f64;
            let mut point = [0.0; 2];
            for number in path(start).into_iter().rev() {
                heading += if number % 2 == 0 { 0.2 } else { -0.35 };
                let length = number as f64 / (1.0 + (number as f64).powf(1.3));
                point = [point[0] + length * heading.cos(), point[1] + length * heading.sin()];
            }
            let (number, distance) = coral.nearest(angles, point);
            assert!(number == start && distance < 1e-5, "{start}");
            let end = trace(&Walk::of(&start.to_string()), angles).pop().unwrap();
            assert!((end[0] - point[0]).hypot(end[1] - point[1]) < 1e-9, "{start}");
        }
    }
}
