//! The spaceships that have escaped from a soup, and cost nothing more.
//!
//! A ship leaves its tiles once it is apart for good from every other tile that has cells, and from every other ship.
//! That is, it lies beyond them along an axis on which they are not closing. If cells later turn up in a tile that it
//! is not apart from, it is put back. Nothing can have touched it by then, so no collision is ever missed.

use super::Word;
use super::tiles::{Id, NOWHERE, Plane, Tiles, rect_of};
use crate::isolation::{Cell, Isolator, bounds_of};
use crate::sleep::tiling::HALO;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use teem_core::board::Rect;
use teem_core::rule::Rule;

/// The limits of what is tried as a ship. Ships that fly close together count as one.
const LONGEST_SIDE: i64 = 48;
const MOST_CELLS: u32 = 64;
const LONGEST_PERIOD: usize = 64;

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

    /// Of whatever can happen to the cells of a tile within a round.
    fn of_a_tile(rect: Rect) -> Self {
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
}

impl ShipKinds {
    pub fn new(rule: &Rule) -> Self {
        Self { isolator: Isolator::new(rule), known: FxHashMap::default() }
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
    /// The tiles that have gained cells since the ships were last checked.
    obstacles: Vec<Rect>,
    /// The tiles of the object in hand.
    group: Vec<Id>,
}

impl Fleet {
    pub fn note_obstacle(&mut self, tile: Rect) {
        self.obstacles.push(tile);
    }

    /// Gives up a ship that a new obstacle may be in the way of, and returns its present cells.
    #[inline]
    pub fn recall(&mut self, generation: u64) -> Option<Vec<Word>> {
        while let Some(&tile) = self.obstacles.last() {
            let is_blocked = |ship: &Ship| !ship.motion(generation).is_apart_for_good(Motion::of_a_tile(tile));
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

    /// Looks for ships in the soup's awake tiles, which are listed from `first_awake` on.
    pub fn take_in_escapees(
        &mut self,
        first_awake: usize,
        tiles: &mut Tiles,
        plane: &Plane,
        kinds: &mut ShipKinds,
        generation: u64,
    ) {
        for index in first_awake..tiles.woken.len() {
            let Some(ship) = self.ship_at(tiles.woken[index], tiles, kinds, generation) else { continue };
            let motion = ship.motion(generation);
            let is_clear_of = |id: &Id| {
                let tile = tiles.tile(*id);
                !tile.has_cells
                    || motion.is_apart_for_good(Motion::of_a_tile(rect_of(tile.place)))
                    || self.group.contains(id)
            };
            if plane.ids.iter().all(is_clear_of)
                && self.ships.iter().all(|other| motion.is_apart_for_good(other.motion(generation)))
            {
                self.group.iter().for_each(|&id| tiles.empty(id));
                self.ships.push(ship);
            }
        }
    }

    /// The cells of a tile and of those that they come near, if together they are a ship.
    fn ship_at(&mut self, id: Id, tiles: &Tiles, kinds: &mut ShipKinds, generation: u64) -> Option<Ship> {
        let bounds = self.gather_group(id, tiles)?;
        let mut rows = [0; LONGEST_SIDE as usize];
        let rows = &mut rows[..bounds.height() as usize];
        for &id in &self.group {
            let rect = rect_of(tiles.tile(id).place);
            let shift = rect.left - HALO as i64 - bounds.left;
            for y in rect.top.max(bounds.top)..rect.bottom.min(bounds.bottom) {
                let row = tiles.cells[id as usize].0[(y - rect.top) as usize];
                rows[(y - bounds.top) as usize] |= if shift < 0 { row >> -shift } else { row << shift };
            }
        }
        (rows.iter().map(|row| row.count_ones()).sum::<u32>() <= MOST_CELLS).then_some(())?;
        Some(Ship { kind: kinds.kind_of(rows)?, since: generation, corner: (bounds.left, bounds.top) })
    }

    /// Lists the tiles in `group`, and returns the bounds of their cells, unless that is too large for a ship.
    fn gather_group(&mut self, first: Id, tiles: &Tiles) -> Option<Rect> {
        /// A ship that lies nearer to a tile than this may not count as apart from it.
        const NEAR: i64 = 2 * HALO as i64;
        let is_small = |bounds: &Rect| bounds.width().max(bounds.height()) <= LONGEST_SIDE;
        tiles.tile(first).has_cells.then_some(())?;
        let mut bounds = Some(tiles.bounds(first)).filter(is_small)?;
        self.group.clear();
        self.group.push(first);
        let mut searched = 0;
        while let Some(&id) = self.group.get(searched) {
            for neighbour in tiles.tile(id).links {
                let tile = tiles.tile(neighbour);
                if neighbour != NOWHERE
                    && tile.has_cells
                    && bounds.grown(NEAR).intersection(rect_of(tile.place)).is_some()
                    && !self.group.contains(&neighbour)
                {
                    bounds = Some(bounds.union(tiles.bounds(neighbour))).filter(is_small)?;
                    self.group.push(neighbour);
                }
            }
            searched += 1;
        }
        Some(bounds)
    }
}
