//! Spaceships that have escaped, and cost nothing until something gets in their way.
//!
//! A ship is kept as its kind and its position, from which any generation follows. That is exact for as long as
//! nothing comes near it. So the fleet holds a ship only while its whole future course is clear of every tile and of
//! every other ship's course. `launch` sees to the tiles.

use super::tiling::ROUND;
use std::sync::Arc;
use teem_core::board::{Bitmap, Cells, Rect};

/// A ship's period divides this. That takes in gliders and the common orthogonal ships.
pub(super) const LAP: u64 = 2 * ROUND as u64;

/// Cells with so many dead ones between them have no neighbour in common.
const GAP: i64 = 2;

type Velocity = (i64, i64);

pub(super) struct Kind {
    /// Each generation of a lap, and its bounds.
    phases: Vec<(Cells, Rect)>,
    /// The cells that it comes near in a lap.
    hull: Rect,
    /// How far it moves in a lap.
    velocity: Velocity,
}

impl Kind {
    /// From the generations of a lap and the one that follows, unless that is not the first in another place.
    pub fn of(mut phases: Vec<Cells>) -> Option<Self> {
        let bounds: Vec<_> = phases.iter().map(Cells::bounds).collect::<Option<_>>()?;
        let next = phases.pop()?;
        let velocity = (bounds[phases.len()].left - bounds[0].left, bounds[phases.len()].top - bounds[0].top);
        let hull = bounds.iter().copied().reduce(Rect::union)?.grown(GAP);
        let is_a_ship =
            velocity != (0, 0) && next.state_runs().eq(phases[0].moved(velocity.0, velocity.1).state_runs());
        is_a_ship.then(|| Self { phases: phases.into_iter().zip(bounds).collect(), hull, velocity })
    }
}

/// A rectangle that moves on by its velocity in each lap.
#[derive(Clone, Copy)]
pub(super) struct Course {
    hull: Rect,
    velocity: Velocity,
}

impl Course {
    fn after(self, laps: i64) -> Self {
        Self { hull: self.hull.moved(laps * self.velocity.0, laps * self.velocity.1), ..self }
    }

    /// The last lap from now in which it overlaps `cells`, if it ever does.
    #[inline]
    fn last_overlap(self, cells: Rect) -> Option<i64> {
        let Self { hull, velocity } = self;
        // Along each axis they overlap while the distance moved lies strictly between two bounds.
        let axes = [
            (velocity.0, cells.left - hull.right, cells.right - hull.left),
            (velocity.1, cells.top - hull.bottom, cells.bottom - hull.top),
        ];
        // Most courses lead away, and this spares them the divisions.
        if axes.iter().any(|&(speed, low, high)| (speed >= 0 && high <= 0) || (speed <= 0 && low >= 0)) {
            return None;
        }
        let mut first = 0;
        let mut last = i64::MAX;
        for (speed, low, high) in axes.into_iter().filter(|&(speed, _, _)| speed != 0) {
            let (low, high) = if speed > 0 { (low, high) } else { (-high, -low) };
            first = first.max(low.div_euclid(speed.abs()) + 1);
            last = last.min((high - 1).div_euclid(speed.abs()));
        }
        (first <= last).then_some(last)
    }

    pub fn meets(self, cells: Rect) -> bool {
        self.last_overlap(cells).is_some()
    }

    fn collides_with(self, other: Self) -> bool {
        let velocity = (self.velocity.0 - other.velocity.0, self.velocity.1 - other.velocity.1);
        Self { velocity, ..self }.meets(other.hull)
    }

    /// A rectangle round the course, until that leaves `cells` for good.
    pub fn until_beyond(self, cells: Rect) -> Rect {
        self.hull.union(self.after(self.last_overlap(cells).unwrap_or(0)).hull)
    }
}

pub(super) struct Ship {
    kind: Arc<Kind>,
    /// Its course as if it had flown since the fleet's first lap.
    course: Course,
}

#[derive(Default)]
pub(super) struct Fleet {
    /// The generations since it was formed. Ships join at the start of a lap.
    pub clock: u64,
    ships: Vec<Ship>,
}

impl Fleet {
    /// Beyond this, positions could overflow.
    pub const LAST_GENERATION: u64 = 1 << 59;

    /// Each new tile and each new ship is checked against them all.
    const MOST_SHIPS: usize = 1 << 14;

    pub fn len(&self) -> usize {
        self.ships.len()
    }

    pub fn is_full(&self) -> bool {
        self.ships.len() >= Self::MOST_SHIPS
    }

    fn laps(&self) -> i64 {
        (self.clock / LAP) as i64
    }

    /// A ship whose cells are now its kind's first, moved by `offset`, unless it would meet one of the fleet.
    pub fn enlist(&self, kind: Arc<Kind>, offset: (i64, i64)) -> Option<Ship> {
        let course = Course { hull: kind.hull.moved(offset.0, offset.1), velocity: kind.velocity };
        let is_clear = !self.ships.iter().any(|other| course.collides_with(self.course_of(other)));
        is_clear.then(|| Ship { kind, course: course.after(-self.laps()) })
    }

    pub fn add(&mut self, ship: Ship) {
        self.ships.push(ship);
    }

    pub fn remove(&mut self, index: usize) {
        self.ships.swap_remove(index);
    }

    /// From the present lap on.
    pub fn course_of(&self, ship: &Ship) -> Course {
        ship.course.after(self.laps())
    }

    /// A ship that is heading for `cells`.
    pub fn bound_for(&self, cells: Rect) -> Option<usize> {
        self.ships.iter().position(|ship| self.course_of(ship).meets(cells))
    }

    /// A ship's present cells, how far they are to be moved, and the bounds that they then have.
    pub fn sight(&self, index: usize) -> (&Cells, (i64, i64), Rect) {
        let ship = &self.ships[index];
        let hull = self.course_of(ship).hull;
        let (cells, bounds) = &ship.kind.phases[(self.clock % LAP) as usize];
        let (dx, dy) = (hull.left - ship.kind.hull.left, hull.top - ship.kind.hull.top);
        (cells, (dx, dy), bounds.moved(dx, dy))
    }

    pub fn sights(&self) -> impl Iterator<Item = (&Cells, (i64, i64), Rect)> {
        (0..self.ships.len()).map(|index| self.sight(index))
    }

    pub fn population(&self) -> u64 {
        self.sights().flat_map(|(cells, _, _)| cells.words()).map(|(_, _, bits)| u64::from(bits.count_ones())).sum()
    }

    pub fn planes_of(&self, index: usize, planes: usize) -> Vec<Bitmap> {
        let (cells, (dx, dy), bounds) = self.sight(index);
        let mut bitmaps = Bitmap::planes(bounds, planes);
        cells.draw(&mut bitmaps, dx, dy);
        bitmaps
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn a_course_overlaps_what_it_does_when_followed_lap_by_lap() {
        let mut random = StdRng::seed_from_u64(1);
        let mut number = |range| random.random_range::<i64, std::ops::Range<i64>>(range);
        for _ in 0..20_000 {
            let [hull, cells] = [0; 2].map(|_| Rect::new(number(-20..20), number(-20..20), number(1..9), number(1..9)));
            let course = Course { hull, velocity: (number(-6..7), number(-6..7)) };
            let expected = (0..60).rfind(|&laps| course.after(laps).hull.intersection(cells).is_some());
            let expected = if course.velocity == (0, 0) { expected.and(Some(i64::MAX)) } else { expected };
            assert_eq!(course.last_overlap(cells), expected, "{hull:?} at {:?} and {cells:?}", course.velocity);
        }
    }
}
