//! One soup between two rounds: what is to wake, and whether it has come to an end.

use super::clusters::{Clusters, Sorter};
use super::fleet::{Fleet, ShipKinds};
use super::round::Outcome;
use super::tiles::{Id, OWN_CELLS, Plane, Rows, Tiles, WIDTH, place_of, rect_of};
use super::{Ending, FIRST_REVIEW, FURTHEST_CELL, LAST_GENERATION, MOST_AWAKE_TILES, Word};
use crate::sleep::change::Change;
use crate::sleep::tiling::{HALO, ROUND, ROWS};
use bytemuck::Zeroable;
use std::hash::BuildHasher;

/// The generations between two looks for spaceships, and between two looks for a repeat.
const SHIP_INTERVAL: u64 = 4 * ROUND as u64;
const REPEAT_INTERVAL: u64 = 20 * ROUND as u64;

/// How long a restless soup is traced. By then a puffer's envelope has taken in all of its engine.
const REVIEW_GENERATIONS: u64 = 10 * REPEAT_INTERVAL;

#[derive(Default)]
pub(super) struct Soup {
    pub number: u64,
    pub generation: u64,
    /// How many of its tiles are listed for the next round, and where they begin in the list.
    pub awake: usize,
    first_awake: usize,
    plane: Plane,
    fleet: Fleet,
    trace: Option<Trace>,
    /// A hash of the awake tiles at each look for a repeat, with its generation.
    hashes: Vec<(u64, u64)>,
    /// The generation from which there is more to do than to wake tiles.
    next_look: u64,
    next_review: u64,
}

struct Trace {
    last_generation: u64,
    ending: Ending,
    /// The cells of each tile at the start, if it is to prove a repeat.
    start: Option<Vec<Rows>>,
}

impl Soup {
    pub fn start(&mut self, number: u64, words: &[Word], tiles: &mut Tiles) {
        self.number = number;
        self.generation = 0;
        self.next_look = SHIP_INTERVAL;
        self.next_review = FIRST_REVIEW;
        self.first_awake = tiles.woken.len();
        self.paint(words, tiles);
        self.awake = tiles.woken.len() - self.first_awake;
    }

    /// Gives up its tiles. It is the last soup to have listed any.
    pub fn clear(&mut self, tiles: &mut Tiles) {
        tiles.woken.truncate(self.first_awake);
        tiles.remove_all(&mut self.plane);
        self.fleet.ships.clear();
        self.hashes.clear();
    }

    pub fn is_traced(&self) -> bool {
        self.trace.is_some()
    }

    /// Adds live cells, and wakes the tiles that see them.
    fn paint(&mut self, words: &[Word], tiles: &mut Tiles) {
        let mut painted: Vec<Id> = Vec::new();
        for &(mut x, y, mut bits) in words {
            while bits != 0 {
                x += i64::from(bits.trailing_zeros());
                bits >>= bits.trailing_zeros();
                let place = place_of(x, y);
                let rect = rect_of(place);
                let id = tiles.find_or_add(place, &mut self.plane);
                let row = &mut tiles.cells[id as usize].0[(y - rect.top) as usize];
                *row |= bits << (x - rect.left + HALO as i64) & OWN_CELLS;
                tiles.envelopes[id as usize].0[(y - rect.top) as usize] |= *row;
                bits >>= rect.right - x;
                x = rect.right;
                if !painted.contains(&id) {
                    painted.push(id);
                }
            }
        }
        for id in painted {
            let rows = &tiles.cells[id as usize].0;
            let columns = [&rows[..HALO], rows, &rows[ROWS - HALO..]].map(|rows| rows.iter().fold(0, |a, b| a | b));
            tiles.tiles[id as usize].has_cells = true;
            tiles.wake(id);
            tiles.wake_neighbours(id, Change::of(columns, WIDTH as u8).directions(), &mut self.plane);
            self.fleet.note_obstacle(rect_of(tiles.tile(id).place));
        }
    }

    /// Lists its tiles for the next round, given those that were stepped. It returns any ending that it has come to.
    #[inline]
    pub fn finish_round(
        &mut self,
        (ids, outcomes): (&[Id], &[Outcome]),
        tiles: &mut Tiles,
        ship_kinds: &mut ShipKinds,
    ) -> Option<Ending> {
        self.generation += ROUND as u64;
        self.first_awake = tiles.woken.len();
        for (&id, outcome) in ids.iter().zip(outcomes) {
            let tile = &mut tiles.tiles[id as usize];
            if outcome.has_cells & !tile.has_cells & !self.fleet.ships.is_empty() {
                self.fleet.note_obstacle(rect_of(tile.place));
            }
            tile.has_cells = outcome.has_cells;
            tile.sees_cells = outcome.sees_cells;
            if outcome.change.is_any() {
                tiles.wake(id);
                tiles.wake_neighbours(id, outcome.change.directions(), &mut self.plane);
            }
        }
        while let Some(words) = self.fleet.recall(self.generation) {
            self.paint(&words, tiles);
        }
        self.awake = tiles.woken.len() - self.first_awake;
        let has_more_to_do = self.generation >= self.next_look || self.awake == 0 || self.is_traced();
        if has_more_to_do { self.look(tiles, ship_kinds) } else { None }
    }

    fn look(&mut self, tiles: &mut Tiles, ship_kinds: &mut ShipKinds) -> Option<Ending> {
        self.next_look = (self.generation + 1).next_multiple_of(SHIP_INTERVAL);
        if self.awake > MOST_AWAKE_TILES {
            self.trace = None;
            return Some(Ending::Exploded);
        }
        let generation = self.generation;
        if let Some(trace) = self.trace.take_if(|trace| trace.last_generation == generation) {
            return self.is_as_it_began(&trace, tiles).then_some(trace.ending);
        }
        if !self.is_traced() {
            self.fleet.take_in_escapees(self.first_awake, tiles, &self.plane, ship_kinds, generation);
            self.trace = self.trace_that_is_due(tiles);
            if self.is_traced() {
                self.wake_to_trace(tiles);
            }
        }
        if self.is_traced() {
            self.awake = tiles.woken.len() - self.first_awake;
            tiles.woken_to_trace.extend(tiles.woken.drain(self.first_awake..));
        }
        None
    }

    fn trace_that_is_due(&mut self, tiles: &Tiles) -> Option<Trace> {
        let now = self.generation;
        if self.awake == 0 {
            let period = ROUND as u64;
            return Some(Trace { last_generation: now + period, ending: Ending::Settled { period }, start: None });
        }
        let is_at_a_limit = now >= LAST_GENERATION || self.plane.reach >= FURTHEST_CELL;
        if is_at_a_limit || now >= self.next_review {
            self.next_review *= 2;
            let ending = Ending::Restless { is_at_a_limit };
            return Some(Trace { last_generation: now + REVIEW_GENERATIONS, ending, start: None });
        }
        let period = self.likely_period(tiles)?;
        let start = self.plane.ids.iter().map(|&id| tiles.cells[id as usize]).collect();
        Some(Trace { last_generation: now + period, ending: Ending::Settled { period }, start: Some(start) })
    }

    /// How long ago the awake tiles last looked as they do now. It is only a lead, so a cheap hash will do.
    fn likely_period(&mut self, tiles: &Tiles) -> Option<u64> {
        self.generation.is_multiple_of(REPEAT_INTERVAL).then_some(())?;
        let hash_of = |&id: &Id| {
            let cells = tiles.cells[id as usize].0.iter().fold(0, |hash: u64, &row| hash.rotate_left(7) ^ row);
            // A gun's tiles repeat while its fleet grows.
            rustc_hash::FxBuildHasher.hash_one((tiles.tile(id).place, cells, self.fleet.ships.len()))
        };
        let hash = tiles.woken[self.first_awake..].iter().map(hash_of).fold(0, u64::wrapping_add);
        let earlier = self.hashes.iter().rfind(|&&(earlier, _)| earlier == hash).map(|&(_, generation)| generation);
        self.hashes.push((hash, self.generation));
        Some(self.generation - earlier?)
    }

    /// Sleeping tiles have envelopes too, so they are stepped once more.
    fn wake_to_trace(&self, tiles: &mut Tiles) {
        for &id in &self.plane.ids {
            tiles.envelopes[id as usize] = Rows::zeroed();
            if tiles.tile(id).sees_cells {
                tiles.wake(id);
            }
        }
    }

    fn is_as_it_began(&self, trace: &Trace, tiles: &Tiles) -> bool {
        let Some(start) = &trace.start else { return true };
        let (old, new) = self.plane.ids.split_at(start.len());
        old.iter().zip(start).all(|(&id, cells)| tiles.cells[id as usize] == *cells)
            && new.iter().all(|&id| !tiles.tile(id).has_cells)
    }

    pub fn clusters<'a>(&self, ending: Ending, tiles: &Tiles, sorter: &'a mut Sorter) -> &'a Clusters {
        sorter.clusters.clear();
        if ending != Ending::Exploded {
            sorter.add_tiles(&self.plane.ids, tiles);
            self.fleet.ships.iter().for_each(|ship| sorter.clusters.push(ship.cells()));
        }
        &sorter.clusters
    }
}
