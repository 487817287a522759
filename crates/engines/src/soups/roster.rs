//! What each round needs to know of the soups in hand. Most rounds need no more, and leave the soups out of the cache.

use super::soup::Soup;
use crate::sleep::ROUND;

/// How many soups are in hand. Fewer would leave lanes empty, and more would not fit the cache.
pub(super) const PLANES: usize = u64::BITS as usize;

/// A mask has a bit for the soup on each plane. Times count the generations since the roster was made.
pub(super) struct Roster {
    now: u64,
    starts: [u64; PLANES],
    next_looks: [u64; PLANES],
    pub in_hand: u64,
    traced: u64,
    with_ships: u64,
    /// In this round.
    changed: u64,
    due: u64,
}

impl Roster {
    pub fn new() -> Self {
        let never = [0; PLANES];
        Self { now: 0, starts: never, next_looks: never, in_hand: 0, traced: 0, with_ships: 0, changed: 0, due: 0 }
    }

    pub fn enter(&mut self, plane: usize, soup: &Soup) {
        self.in_hand |= 1 << plane;
        self.starts[plane] = self.now;
        self.update(plane, soup);
    }

    pub fn update(&mut self, plane: usize, soup: &Soup) {
        let with = |mask: u64, is_set: bool| mask & !(1 << plane) | u64::from(is_set) << plane;
        self.traced = with(self.traced, soup.is_traced());
        self.with_ships = with(self.with_ships, !soup.fleet.ships.is_empty());
        self.next_looks[plane] = self.starts[plane] + soup.next_look;
    }

    pub fn leave(&mut self, plane: usize) {
        self.in_hand &= !(1 << plane);
    }

    pub fn is_traced(&self, plane: usize) -> bool {
        self.traced >> plane & 1 == 1
    }

    pub fn has_ships(&self, plane: usize) -> bool {
        self.with_ships >> plane & 1 == 1
    }

    pub fn begin_round(&mut self) {
        self.now += ROUND as u64;
        self.changed = 0;
    }

    pub fn note_change(&mut self, plane: usize, has_changed: bool) {
        self.changed |= u64::from(has_changed) << plane;
    }

    pub fn make_due(&mut self, plane: usize) {
        self.due |= 1 << plane;
    }

    /// The soups that are to be seen to after this round.
    pub fn take_due(&mut self) -> u64 {
        let looked_at = self.next_looks.iter().rev().fold(0, |mask, &time| mask << 1 | u64::from(time == self.now));
        (std::mem::take(&mut self.due) | looked_at | !self.changed) & self.in_hand
    }

    /// A soup's generation, and whether this round has left it as it was.
    pub fn state_of(&self, plane: usize) -> (u64, bool) {
        (self.now - self.starts[plane], self.changed >> plane & 1 == 0)
    }
}
