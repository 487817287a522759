//! What breaks an engine that lets tiles sleep. Random soups seldom do, since they keep every tile awake.

use super::twins::{Start, Twins, grid};
use crate::Aging;
use crate::sleep::{Awake, ROUND, TileSize};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use teem_core::board::{Bitmap, Edges, Grid, Rect, View};
use teem_core::rule::Rule;

pub(crate) const BLOCK: &str = "oo/oo";
pub(crate) const BLINKER: &str = ".../ooo/...";
const PENTADECATHLON: &str = "..o....o../oo.oooo.oo/..o....o..";
pub(crate) const PULSAR: &str = "..ooo...ooo../............./o....o.o....o/o....o.o....o/o....o.o....o/..ooo...ooo../\
    ............./..ooo...ooo../o....o.o....o/o....o.o....o/o....o.o....o/............./..ooo...ooo..";

/// Each with the direction in which it flies.
pub(crate) const SHIPS: [(&str, (i64, i64)); 8] = [
    (".o./..o/ooo", (1, 1)),
    (".o./o../ooo", (-1, 1)),
    ("ooo/..o/.o.", (1, -1)),
    ("ooo/o../.o.", (-1, -1)),
    (".o..o/o..../o...o/oooo.", (-1, 0)),
    ("o..o./....o/o...o/.oooo", (1, 0)),
    (".ooo/o..o/...o/...o/o.o.", (0, -1)),
    ("o.o./...o/...o/o..o/.ooo", (0, 1)),
];

/// A picture whose rows end at each `/`, and whose live cells are `o`s.
pub(crate) fn bitmap_of(picture: &str, left: i64, top: i64) -> Bitmap {
    let rows: Vec<_> = picture.split('/').collect();
    let mut bitmap = Bitmap::new(Rect::new(left, top, rows[0].len() as i64, rows.len() as i64));
    for (y, row) in (top..).zip(rows) {
        (left..).zip(row.chars()).for_each(|(x, cell)| bitmap.add_word(x, y, u64::from(cell == 'o')));
    }
    bitmap
}

/// An empty torus whose tiles meet at the origin.
fn four_tiles_or_more(start: &Start, tile: TileSize) -> Twins {
    let side = |tile: usize| 48u64.next_multiple_of(2 * tile as u64);
    Twins::with_soup(start, grid(side(tile.width), side(tile.height), Edges::Wrap), &Rule::LIFE, 0.0)
}

/// Each ship flies at the origin, and hits a blinker that sleeps just beyond it.
pub fn ships_enter_sleeping_tiles(start: &Start, tile: TileSize) {
    for (ship, (dx, dy)) in SHIPS {
        // Ships have period 4, so these meet the seam in every generation of a round and every phase of their own.
        for distance in 9..9 + ROUND as i64 {
            let mut twins = four_tiles_or_more(start, tile);
            twins.draw(BLINKER, 3 * dx - 1, 3 * dy - 1);
            twins.draw(ship, -distance * dx - 1, -distance * dy - 1);
            [31, 18, 25].into_iter().for_each(|generations| twins.advance_and_compare(generations));
        }
    }
}

pub fn oscillators_on_seams(start: &Start, tile: TileSize) {
    for oscillator in [BLINKER, PULSAR, PENTADECATHLON] {
        // From wholly on one side of the seams, with a phase that reaches across, to wholly on the other.
        for offset in [-13, -10, -6, -3, -2, -1, 0] {
            let mut twins = four_tiles_or_more(start, tile);
            twins.draw(oscillator, offset, offset);
            [19, 1, 1, 1, 1, 1, 1, 1, 5, 15].into_iter().for_each(|generations| twins.advance_and_compare(generations));
        }
    }
}

pub fn edits_and_rule_changes_while_asleep(start: &Start) {
    let mut random = StdRng::seed_from_u64(15);
    let rules = ["B3/S23", "B36/S125", "B3/S2-i34q", "B0123478/S01234678", "B01234568/S012345678", "B017/S1", "B3/S23"];
    let mut twins = Twins::with_soup(start, grid(110, 70, Edges::Dead), &Rule::LIFE, 0.0);
    for (index, rule) in (0..).zip(rules) {
        twins.set_rule(&Rule::LIFE);
        twins.agree("clearing", |engine| engine.write(&[Bitmap::new(Rect::new(-55, -35, 110, 70))]));
        for (x, y) in [(-50, -30), (-3, -2), (20, 9)] {
            twins.draw(BLINKER, x, y);
            twins.draw(BLOCK, x + 9, y + 14);
        }
        twins.advance_and_compare(18 + index);
        twins.draw("ooo/.o.", random.random_range(-6..2), random.random_range(-5..3));
        twins.advance_and_compare(0);
        twins.advance_and_compare(13 + index);
        twins.set_rule(&rule.parse().unwrap());
        twins.advance_and_compare(25);
        twins.agree("the parity", |engine| {
            engine.set_parity(index % 2 == 1);
            Ok(())
        });
        twins.advance_and_compare(8);
        let view = View { blocks: twins.bounds.blocks(2, 2), shift: 2 };
        twins.agree("a frame", |engine| engine.frame(view));
    }
}

pub fn crossing_edges(start: &Start) {
    let grids = ["T61,50", "P61,50", "T61+17,50", "T61,50-7", "K61*,50", "K62,50*+1", "C61,50", "S55"];
    for (index, suffix) in grids.into_iter().enumerate() {
        let mut twins = Twins::with_soup(start, Grid::from_suffix(suffix).unwrap().unwrap(), &Rule::LIFE, 0.0);
        let Rect { left, top, right, bottom } = twins.bounds;
        // Some of their cells are beyond the edge in every other generation.
        twins.draw("ooo", -14, top);
        twins.draw("o/o/o", right - 1, 11);
        twins.draw(BLOCK, left + 1, -3);
        twins.draw(BLOCK, 9, bottom - 3);
        twins.advance_and_compare(20);
        for (ship, (dx, dy)) in [SHIPS[index % 4], SHIPS[4 + index / 2]] {
            twins.draw(ship, 16 * dx, 11 * dy);
            [41, 37, 60, 49].into_iter().for_each(|generations| twins.advance_and_compare(generations));
        }
    }
}

/// Whole rounds with nothing between them but edits, on boards whose sides lie just beyond a multiple of 128 cells.
pub fn sparse_boards(start: &Start) {
    let mut random = StdRng::seed_from_u64(6);
    for suffix in ["T258,61", "T1030,75", "T263,13", "P900,70", "K515*,64"] {
        let mut twins = Twins::with_soup(start, Grid::from_suffix(suffix).unwrap().unwrap(), &Rule::LIFE, 0.05);
        let bounds = twins.bounds;
        for turn in 0..8 {
            twins.advance_and_compare(8 * ROUND as u64);
            for (ship, (dx, _)) in [SHIPS[turn], SHIPS[7 - turn]] {
                // Each is about to cross a side of the board, or a seam.
                let seam =
                    if random.random() { bounds.left } else { random.random_range(bounds.columns()) / 128 * 128 };
                let left = (seam - 9 * dx - bounds.left).rem_euclid(bounds.width()) + bounds.left;
                twins.draw(ship, left, random.random_range(bounds.rows()));
            }
            twins.agree("the population after an edit", |engine| engine.population());
        }
    }
}

/// The engine must always sleep.
pub fn only_what_changes_is_awake(start: &Start) {
    let board = grid(2048, 512, Edges::Wrap);
    let view = View { blocks: board.bounds(), shift: 0 };
    let mut engine = start(board, &Rule::LIFE);
    for (picture, x) in [(BLOCK, -600), (BLINKER, -300)] {
        engine.write(&[bitmap_of(picture, x, 0)]).unwrap();
    }
    engine.advance(ROUND as u64 * (1 << 40), Aging::Skip).unwrap();
    assert_eq!(engine.awake(Some(view)), Some(Awake::default()));

    engine.write(&[bitmap_of(SHIPS[0].0, 100, 10)]).unwrap();
    engine.advance(ROUND as u64 * 100, Aging::Skip).unwrap();
    let Awake { share, parts } = engine.awake(Some(view)).unwrap();
    assert!(share > 0.0 && share < 0.01, "{share}");
    assert!(parts.iter().any(|part| part.contains(251, 161)), "{parts:?}");
    assert!(parts.iter().all(|part| Rect::new(0, 64, 512, 192).encloses(*part)), "{parts:?}");
    assert_eq!(engine.population().unwrap(), 12);
}
