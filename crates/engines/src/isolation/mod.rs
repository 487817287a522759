//! Running a few cells alone, with a row in each 128-bit word. An engine would take longer to start than this to finish.

mod rows;

use rows::{Row, SIDE, Stepper, Wide};
use std::ops::Range;
use teem_core::board::{Rect, state_of};
use teem_core::rule::gates::Gates;
use teem_core::rule::{CompiledRule, Rule};

/// The limits of an object.
pub const LONGEST_SIDE: i64 = 100;
pub const MOST_CELLS: usize = 1000;
pub const LONGEST_PERIOD: usize = 256;

/// It sorts in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub y: i16,
    pub x: i16,
    pub state: u8,
}

pub fn bounds_of(cells: &[Cell]) -> Rect {
    let span = |coordinate: fn(&Cell) -> i16| {
        let all = cells.iter().map(coordinate).map(i64::from);
        all.clone().min().unwrap_or(0)..all.max().map_or(0, |last| last + 1)
    };
    Rect::spanning(span(|cell| cell.x), span(|cell| cell.y))
}

fn as_number([left, right]: Row) -> u128 {
    u128::from(left) | u128::from(right) << 64
}

fn set_bit(row: &mut Row, column: usize) {
    row[column / 64] |= 1 << (column % 64);
}

#[derive(Clone, PartialEq)]
struct Patch {
    /// The rows that are not empty.
    rows: Range<usize>,
    odd: bool,
    live: [Row; SIDE],
    /// The planes after the first.
    upper: Vec<[Row; SIDE]>,
    /// Where the cells' origin lies.
    origin: [i16; 2],
}

impl Patch {
    fn occupied(&self, row: usize) -> u128 {
        as_number(self.upper.iter().fold(self.live[row], |occupied, plane| Wide.or(occupied, plane[row])))
    }

    /// A quick test that is passed wherever the same cells lie.
    fn may_match(&self, other: &Self) -> bool {
        let from_its_first_cell = |patch: &Self, row: usize| {
            let cells = patch.occupied(row);
            cells.unbounded_shr(cells.trailing_zeros())
        };
        let mut rows = self.rows.clone().zip(other.rows.clone());
        self.odd == other.odd
            && self.rows.len() == other.rows.len()
            && rows.all(|(own, others)| from_its_first_cell(self, own) == from_its_first_cell(other, others))
    }

    fn cells(&self) -> Vec<Cell> {
        let mut cells = Vec::new();
        for row in self.rows.clone() {
            let mut left = self.occupied(row);
            while left != 0 {
                let column = left.trailing_zeros();
                left &= left - 1;
                let upper = self.upper.iter().map(|plane| as_number(plane[row]) >> column & 1 == 1);
                let state = state_of([true].into_iter().chain(upper));
                cells.push(Cell { y: row as i16 - self.origin[1], x: column as i16 - self.origin[0], state });
            }
        }
        cells
    }
}

/// Cells that it is given are in reading order, and so are those that it gives.
pub struct Isolator {
    compiled: CompiledRule,
    stepper: Stepper,
}

impl Isolator {
    pub fn new(rule: &Rule) -> Self {
        let compiled = CompiledRule::of(rule);
        Self { stepper: Stepper::new(&compiled), compiled }
    }

    /// The cells some generations on from an even or `odd` one, unless they outgrow the isolator.
    pub fn after(&mut self, cells: &[Cell], odd: bool, generations: usize) -> Option<Vec<Cell>> {
        let mut patch = self.place(cells, odd)?;
        (0..generations).try_for_each(|_| self.step(&mut patch))?;
        Some(patch.cells())
    }

    /// If the cells come back, wherever that is: each generation from now until then, both included.
    pub fn cycle(&mut self, cells: &[Cell], odd: bool) -> Option<Vec<Vec<Cell>>> {
        self.cycle_within(cells, odd, LONGEST_PERIOD)
    }

    /// The same, with another limit to the period.
    pub fn cycle_within(&mut self, cells: &[Cell], odd: bool, longest_period: usize) -> Option<Vec<Vec<Cell>>> {
        let start = self.place(cells, odd)?;
        let mut patch = start.clone();
        let mut milestone = start.clone();
        let shape = |cells: &[Cell]| {
            let first = cells[0];
            cells.iter().map(|cell| (cell.x - first.x, cell.y - first.y, cell.state)).collect::<Vec<_>>()
        };
        for period in 1..=longest_period {
            self.step(&mut patch)?;
            if patch.may_match(&start) && shape(&patch.cells()) == shape(cells) {
                let mut patch = start;
                let later = (0..period).map(|_| self.step(&mut patch).map(|()| patch.cells()));
                return [Some(cells.to_vec())].into_iter().chain(later).collect();
            } else if patch.rows.is_empty() || patch.may_match(&milestone) && patch == milestone {
                return None;
            } else if period.is_multiple_of(8) {
                milestone.clone_from(&patch);
            }
        }
        None
    }

    fn place(&self, cells: &[Cell], odd: bool) -> Option<Patch> {
        let bounds = bounds_of(cells);
        let planes = self.compiled.planes - 1;
        (bounds.width().max(bounds.height()) <= SIDE as i64 - 8).then_some(())?;
        let [left, top] = [bounds.width(), bounds.height()].map(|side| (SIDE as i64 - side) / 2);
        let mut patch = Patch {
            rows: top as usize..(top + bounds.height()) as usize,
            odd: odd && self.compiled.alternates(),
            live: [[0; 2]; SIDE],
            upper: vec![[[0; 2]; SIDE]; planes],
            origin: [(left - bounds.left) as i16, (top - bounds.top) as i16],
        };
        for cell in cells {
            let column = (cell.x + patch.origin[0]) as usize;
            let row = (cell.y + patch.origin[1]) as usize;
            if cell.state == 1 {
                set_bit(&mut patch.live[row], column);
            }
            for plane in (0..planes).filter(|plane| (cell.state - 1) >> plane & 1 == 1) {
                set_bit(&mut patch.upper[plane][row], column);
            }
        }
        Some(patch)
    }

    /// `None` once the cells have reached the edge of the patch.
    fn step(&mut self, patch: &mut Patch) -> Option<()> {
        const EDGE: u128 = 1 | 1 << (SIDE - 1);
        if patch.rows.is_empty() {
            return Some(());
        }
        (patch.rows.start >= 2 && patch.rows.end + 3 <= SIDE).then_some(())?;
        let reach = patch.rows.start - 1..patch.rows.end + 1;
        self.stepper.step(patch.odd, &mut patch.live, &mut patch.upper, reach.clone());
        let columns = patch.live[reach.clone()].iter().fold([0; 2], |any, &row| Wide.or(any, row));
        (as_number(columns) & EDGE == 0).then_some(())?;
        let mut occupied = reach.filter(|&row| patch.occupied(row) != 0);
        patch.rows = occupied.next().map_or(0..0, |first| first..occupied.next_back().unwrap_or(first) + 1);
        patch.odd ^= self.compiled.alternates();
        Some(())
    }
}
