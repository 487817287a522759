//! The spaceships that have escaped from a soup, and cost nothing more.
//!
//! A ship leaves its tiles once it is apart for good from every other block that has cells, and from every other ship.
//! That is, it lies beyond them along an axis on which they are not closing. If cells later turn up in a block that it
//! is not apart from, it is put back. Nothing can have touched it by then, so no collision is ever missed.

use super::Word;
use super::pieces::Pieces;
use super::tiles::{Tile, Tiles, runs_in};
use crate::isolation::{Cell, Isolator, bounds_of};
use crate::sleep::tiling::HALO;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::hash::BuildHasher;
use std::rc::Rc;
use teem_core::board::Rect;
use teem_core::rule::Rule;

/// The limits of what is tried as a ship. Ships that fly close together count as one.
const LONGEST_SIDE: i64 = 48;
const MOST_CELLS: u32 = 64;
const LONGEST_PERIOD: usize = 64;

/// The common ships are no larger.
const USUAL_SIDE: i64 = 7;
const MOST_CELLS_OF_A_TINY_OBJECT: u32 = 7;

/// How a spaceship moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Motion {
    /// Round all that it touches or affects in its first period, with room for how unevenly it advances.
    pub hull: Rect,
    pub displacement: [i64; 2],
    pub period: u64,
}

impl Motion {
    /// From what [`Isolator::cycle`] gives, unless that stays in place.
    pub fn of(cycle: &[Vec<Cell>]) -> Option<Self> {
        let first = bounds_of(cycle.first()?);
        let last = bounds_of(cycle.last()?);
        let displacement = [last.left - first.left, last.top - first.top];
        let stride = displacement[0].abs().max(displacement[1].abs());
        let hull = cycle.iter().map(|cells| bounds_of(cells)).reduce(Rect::union)?.grown(1 + stride);
        (stride > 0).then_some(Self { hull, displacement, period: cycle.len() as u64 - 1 })
    }

    /// Of whatever can happen to the cells of some blocks within a round.
    fn of_blocks(rect: Rect) -> Self {
        Self { hull: rect.grown(HALO as i64 + 1), displacement: [0; 2], period: 1 }
    }

    fn is_apart_for_good(self, other: Self) -> bool {
        let gain =
            |axis: usize| self.displacement[axis] * other.period as i64 - other.displacement[axis] * self.period as i64;
        let (own, others) = (self.hull, other.hull);
        gain(0) >= 0 && own.left >= others.right
            || gain(0) <= 0 && own.right <= others.left
            || gain(1) >= 0 && own.top >= others.bottom
            || gain(1) <= 0 && own.bottom <= others.top
    }
}

struct Kind {
    /// Each generation of a period, and the one after.
    cycle: Vec<Vec<Cell>>,
    motion: Motion,
}

/// Remembers which small objects are ships.
pub(super) struct ShipKinds {
    isolator: Isolator,
    /// By an object's rows.
    known: FxHashMap<Vec<u64>, Option<Rc<Kind>>>,
    /// Of the soup that is being looked at.
    pieces: Pieces,
}

impl ShipKinds {
    pub fn new(rule: &Rule) -> Self {
        Self { isolator: Isolator::new(rule), known: FxHashMap::default(), pieces: Pieces::default() }
    }

    fn kind_of(&mut self, rows: &[u64]) -> Option<Rc<Kind>> {
        const MOST_KNOWN: usize = 1 << 16;
        if let Some(kind) = self.known.get(rows) {
            return kind.clone();
        }
        let in_a_row = |(y, &row): (i16, &u64)| {
            (0..LONGEST_SIDE as i16).filter(move |x| row >> x & 1 == 1).map(move |x| Cell { y, x, state: 1 })
        };
        let cells: Vec<_> = (0..).zip(rows).flat_map(in_a_row).collect();
        let cycle = self.isolator.cycle_within(&cells, false, LONGEST_PERIOD);
        let kind = cycle.and_then(|cycle| Some(Rc::new(Kind { motion: Motion::of(&cycle)?, cycle })));
        if self.known.len() == MOST_KNOWN {
            self.known.clear();
        }
        self.known.insert(rows.to_vec(), kind.clone());
        kind
    }
}

pub(super) struct Ship {
    kind: Rc<Kind>,
    /// When it left its tiles, and where its corner then lay.
    since: u64,
    corner: (i64, i64),
}

impl Ship {
    /// As they were when it left, counted from their corner.
    pub fn cells(&self) -> &[Cell] {
        &self.kind.cycle[0]
    }

    /// How far its kind's cells are to be moved for the period that it is in.
    fn offset(&self, generation: u64) -> (i64, i64) {
        let Motion { displacement: [dx, dy], period, .. } = self.kind.motion;
        let periods = ((generation - self.since) / period) as i64;
        (self.corner.0 + periods * dx, self.corner.1 + periods * dy)
    }

    fn motion(&self, generation: u64) -> Motion {
        let (dx, dy) = self.offset(generation);
        Motion { hull: self.kind.motion.hull.moved(dx, dy), ..self.kind.motion }
    }
}

#[derive(Default)]
pub(super) struct Fleet {
    pub ships: Vec<Ship>,
    /// The blocks that have gained cells since the ships were last checked.
    obstacles: Vec<Rect>,
    /// Hashes of the larger objects that might have been ships.
    sightings: FxHashSet<u64>,
}

impl Fleet {
    pub fn clear(&mut self) {
        self.ships.clear();
        self.obstacles.clear();
        self.sightings.clear();
    }

    pub fn note_obstacles(&mut self, tile: &Tile, blocks: u32) {
        self.obstacles.extend(runs_in(blocks).map(|run| tile.rect(run)));
    }

    /// Gives up a ship that a new obstacle may be in the way of, and returns its present cells.
    #[inline]
    pub fn recall(&mut self, generation: u64) -> Option<Vec<Word>> {
        while let Some(&obstacle) = self.obstacles.last() {
            let is_blocked = |ship: &Ship| !ship.motion(generation).is_apart_for_good(Motion::of_blocks(obstacle));
            if let Some(index) = self.ships.iter().position(is_blocked) {
                let ship = self.ships.swap_remove(index);
                let (dx, dy) = ship.offset(generation);
                let cells = &ship.kind.cycle[((generation - ship.since) % ship.kind.motion.period) as usize];
                return Some(cells.iter().map(|cell| (i64::from(cell.x) + dx, i64::from(cell.y) + dy, 1)).collect());
            }
            self.obstacles.pop();
        }
        None
    }

    /// Looks for ships among the awake blocks of a plane. Only a `thorough` look finds large ones.
    pub fn take_in_escapees(
        &mut self,
        plane: usize,
        tiles: &mut Tiles,
        kinds: &mut ShipKinds,
        generation: u64,
        thorough: bool,
    ) {
        // A common ship that is by itself keeps no more than three blocks awake in a row.
        let has_a_short_run = |(_, tile): (_, &Tile)| runs_in(tile.awake).any(|run| run.len() <= 3);
        if !thorough && !tiles.on_plane(plane).any(has_a_short_run) {
            return;
        }
        let longest_side = if thorough { LONGEST_SIDE } else { USUAL_SIDE };
        kinds.pieces.list(plane, tiles, longest_side);
        while let Some(bounds) = kinds.pieces.next_group(tiles, longest_side) {
            let mut rows = [0; LONGEST_SIDE as usize];
            let rows = &mut rows[..bounds.height() as usize];
            kinds.pieces.draw_group(tiles, bounds, rows);
            let Some(kind) = self.is_worth_a_trial(rows).then(|| kinds.kind_of(rows)).flatten() else { continue };
            let ship = Ship { kind, since: generation, corner: (bounds.left, bounds.top) };
            let motion = ship.motion(generation);
            if kinds.pieces.others().all(|blocks| motion.is_apart_for_good(Motion::of_blocks(blocks)))
                && self.ships.iter().all(|other| motion.is_apart_for_good(other.motion(generation)))
            {
                kinds.pieces.remove_group(tiles);
                self.ships.push(ship);
            }
        }
    }

    /// Tiny objects are of few kinds, which are soon all known. A larger one must first be seen twice, as a ship will be.
    fn is_worth_a_trial(&mut self, rows: &[u64]) -> bool {
        match rows.iter().map(|row| row.count_ones()).sum() {
            ..=MOST_CELLS_OF_A_TINY_OBJECT => true,
            cells if cells <= MOST_CELLS => !self.sightings.insert(FxBuildHasher.hash_one(rows)),
            _ => false,
        }
    }
}
