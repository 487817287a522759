//! A weighted count as a few entries of tables of running sums.
//!
//! The first table has the sum of each row up to every cell, so that a run of equal weights takes two entries, or
//! *taps*. Further tables sum that one along a line, and so replace a straight stretch of taps with two. A square then
//! takes 4 taps at any range, and a diamond about 8. Rounder shapes take some in each row.

use teem_core::rule::CompiledCount;

/// The step from one entry of a table's line to the next.
pub(super) type Direction = [i64; 2];

/// That of the first table, which adds nothing to the sums of rows.
pub(super) const NO_LINE: Direction = [0, 0];
const ACROSS: Direction = [1, 0];
const DOWN: Direction = [0, 1];
const DOWN_RIGHT: Direction = [1, 1];
const DOWN_LEFT: Direction = [-1, 1];

/// Filling a table takes about as long as this many taps.
const TAPS_FOR_A_TABLE: usize = 3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Tap {
    pub table: Direction,
    pub x: i64,
    pub y: i64,
    pub weight: i64,
}

/// Their offsets go from -range - 2 to range + 1 across, and from -range - 1 to range down.
pub(super) fn taps_of(rule: &CompiledCount, upside_down: bool) -> Vec<Tap> {
    let square = rule.square();
    let weight = |x, y| i64::from(rule.weight(x, y, upside_down));
    let tap = |(x, y)| Tap { table: NO_LINE, x, y, weight: weight(x, y) - weight(x + 1, y) };
    let in_rows: Vec<_> =
        square.union(square.moved(-1, 0)).positions().map(tap).filter(|tap| tap.weight != 0).collect();
    let choices: [&[Direction]; 6] =
        [&[], &[DOWN], &[ACROSS], &[DOWN, DOWN_RIGHT], &[DOWN_RIGHT, DOWN_LEFT], &[DOWN, DOWN_RIGHT, DOWN_LEFT]];
    let plans = choices.into_iter().map(|directions| {
        let taps = directions.iter().fold(in_rows.clone(), |taps, &direction| joined_along(direction, taps));
        (taps.len() + TAPS_FOR_A_TABLE * directions.len(), taps)
    });
    plans.min_by_key(|&(cost, _)| cost).expect("there are choices").1
}

/// Replaces each stretch of three or more equal taps of the first table.
fn joined_along(table @ [dx, dy]: Direction, mut taps: Vec<Tap>) -> Vec<Tap> {
    taps.sort_unstable_by_key(|tap| (tap.table, tap.x * dy - tap.y * dx, tap.y, tap.x));
    let continues = |one: &Tap, next: &Tap| {
        [one.table, next.table] == [NO_LINE; 2] && (next.x - one.x, next.y - one.y, next.weight) == (dx, dy, one.weight)
    };
    let mut joined = Vec::new();
    for stretch in taps.chunk_by(continues) {
        match *stretch {
            [first, _, .., last] => {
                joined.push(Tap { table, x: first.x - dx, y: first.y - dy, weight: -first.weight });
                joined.push(Tap { table, ..last });
            }
            _ => joined.extend(stretch),
        }
    }
    joined
}

#[test]
fn no_named_shape_has_taps_for_the_square_of_its_range() {
    use teem_core::rule::{Rule, Transition};
    for (letters, most) in [("M", 4), ("NH+X*#A3L", 32), ("C2BDG", 8 * 101)] {
        for letter in letters.chars() {
            let rule: Rule = format!("R50,C0,S2,B3,N{letter}").parse().unwrap();
            let Transition::Count(count) = rule.transition() else { panic!("{rule} is no count") };
            let taps = taps_of(&CompiledCount::of(count), false).len();
            assert!(taps <= most, "{rule} has {taps}");
        }
    }
}
