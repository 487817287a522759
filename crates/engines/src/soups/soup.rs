//! One soup between two rounds: its stage, and whether it has come to an end.

use super::clusters::{Clusters, Sorter};
use super::fleet::{Fleet, ShipKinds};
use super::tiles::{BLOCK_ROWS, Block, Id, Tile, Tiles, WIDTH, bits_of, runs_in};
use super::{Ending, FIRST_REVIEW, FURTHEST_CELL, LAST_GENERATION, MOST_AWAKE_CELLS};
use crate::sleep::ROUND;
use std::hash::BuildHasher;

/// The generations between two looks for the common spaceships, and between two looks for others and for a repeat.
const LOOK_INTERVAL: u64 = 4 * ROUND as u64;
const THOROUGH_INTERVAL: u64 = 10 * LOOK_INTERVAL;

/// The generations between two counts of its cells. Most soups never get to the first.
pub(super) const COUNT_INTERVAL: u64 = 4 * THOROUGH_INTERVAL;

/// How long a restless soup is traced. By then a puffer's envelope has taken in all of its engine.
const REVIEW_GENERATIONS: u64 = 200 * ROUND as u64;

#[derive(Default)]
pub(super) struct Soup {
    pub number: u64,
    generation: u64,
    pub populations: Vec<u64>,
    plane: usize,
    pub fleet: Fleet,
    trace: Option<Trace>,
    /// A hash of the awake blocks at each thorough look, with its generation.
    hashes: Vec<(u64, u64)>,
    pub next_look: u64,
    next_review: u64,
}

struct Trace {
    last_generation: u64,
    ending: Ending,
    /// The blocks that had cells at the start, if it is to prove a repeat.
    start: Option<Vec<(Id, usize, Block)>>,
}

impl Soup {
    pub fn on(plane: usize) -> Self {
        Self { plane, ..Self::default() }
    }

    /// Begins again as another soup. It keeps its memory.
    pub fn start(&mut self, number: u64) {
        self.number = number;
        self.generation = 0;
        self.next_look = LOOK_INTERVAL;
        self.next_review = FIRST_REVIEW;
        self.trace = None;
        self.populations.clear();
        self.hashes.clear();
        self.fleet.clear();
    }

    pub fn is_traced(&self) -> bool {
        self.trace.is_some()
    }

    /// Returns any ending that it has come to. It need only be called if the soup `is_asleep`, has new obstacles or
    /// has got to its next look.
    pub fn finish_round(
        &mut self,
        generation: u64,
        is_asleep: bool,
        tiles: &mut Tiles,
        ship_kinds: &mut ShipKinds,
    ) -> Option<Ending> {
        self.generation = generation;
        while let Some(words) = self.fleet.recall(generation) {
            for (id, blocks) in tiles.paint(self.plane, &words) {
                self.fleet.note_obstacles(tiles.tile(id), blocks);
            }
        }
        if is_asleep || generation == self.next_look { self.look(is_asleep, tiles, ship_kinds) } else { None }
    }

    fn look(&mut self, is_asleep: bool, tiles: &mut Tiles, ship_kinds: &mut ShipKinds) -> Option<Ending> {
        let now = self.generation;
        self.next_look = (now + 1).next_multiple_of(LOOK_INTERVAL);
        let awake_blocks =
            || tiles.on_plane(self.plane).map(|(_, tile)| tile.awake.count_ones() as usize).sum::<usize>();
        if now.is_multiple_of(THOROUGH_INTERVAL) && awake_blocks() * BLOCK_ROWS * WIDTH > MOST_AWAKE_CELLS {
            return Some(Ending::Exploded);
        }
        if now.is_multiple_of(COUNT_INTERVAL) {
            let rows = self.occupied_blocks(tiles).flat_map(|(_, _, block)| block.0);
            self.populations.push(rows.map(|row| u64::from(row.count_ones())).sum());
        }
        if let Some(trace) = self.trace.take_if(|trace| trace.last_generation == now) {
            return trace.start.is_none_or(|start| self.occupied_blocks(tiles).eq(start)).then_some(trace.ending);
        }
        if !self.is_traced() {
            if !is_asleep {
                self.fleet.take_in_escapees(self.plane, tiles, ship_kinds, now, now.is_multiple_of(THOROUGH_INTERVAL));
            }
            self.trace = self.trace_that_is_due(is_asleep, tiles);
            if self.is_traced() {
                self.wake_to_trace(tiles);
            }
        }
        if let Some(trace) = &self.trace {
            self.next_look = self.next_look.min(trace.last_generation);
        }
        None
    }

    fn trace_that_is_due(&mut self, is_asleep: bool, tiles: &Tiles) -> Option<Trace> {
        let now = self.generation;
        if is_asleep {
            let period = ROUND as u64;
            return Some(Trace { last_generation: now + period, ending: Ending::Settled { period }, start: None });
        }
        let is_at_a_limit = now >= LAST_GENERATION || tiles.planes[self.plane].reach >= FURTHEST_CELL;
        if is_at_a_limit || now >= self.next_review {
            self.next_review *= 2;
            let ending = Ending::Restless { is_at_a_limit };
            return Some(Trace { last_generation: now + REVIEW_GENERATIONS, ending, start: None });
        }
        let period = self.likely_period(tiles)?;
        let start = Some(self.occupied_blocks(tiles).collect());
        Some(Trace { last_generation: now + period, ending: Ending::Settled { period }, start })
    }

    /// How long ago the awake blocks last looked as they do now. It is only a lead, so a cheap hash will do.
    fn likely_period(&mut self, tiles: &Tiles) -> Option<u64> {
        self.generation.is_multiple_of(THOROUGH_INTERVAL).then_some(())?;
        // A gun's tiles repeat while its fleet grows.
        let mut hash = self.fleet.ships.len() as u64;
        for (id, tile) in tiles.on_plane(self.plane) {
            for run in runs_in(tile.awake) {
                let cells = tiles.rows(id, run.clone()).iter().fold(0, |hash: u64, &row| hash.rotate_left(7) ^ row);
                hash = hash.wrapping_add(rustc_hash::FxBuildHasher.hash_one((tile.place, run.start, cells)));
            }
        }
        let earlier = self.hashes.iter().rfind(|&&(earlier, _)| earlier == hash).map(|&(_, generation)| generation);
        self.hashes.push((hash, self.generation));
        Some(self.generation - earlier?)
    }

    /// Sleeping blocks have envelopes too, so they are stepped once more.
    fn wake_to_trace(&self, tiles: &mut Tiles) {
        for index in 0..tiles.planes[self.plane].ids.len() {
            let id = tiles.planes[self.plane].ids[index];
            tiles.empty_envelope(id);
            tiles.wake_round(id, tiles.tile(id).occupied);
        }
    }

    fn occupied_blocks(&self, tiles: &Tiles) -> impl Iterator<Item = (Id, usize, Block)> {
        let of_a_tile = move |(id, tile): (Id, &Tile)| {
            bits_of(tile.occupied).map(move |block| (id, block, tiles.cells[id as usize][block]))
        };
        tiles.on_plane(self.plane).flat_map(of_a_tile)
    }

    pub fn clusters<'a>(&self, ending: Ending, tiles: &mut Tiles, sorter: &'a mut Sorter) -> &'a Clusters {
        sorter.clusters.clear();
        if ending != Ending::Exploded {
            // The order of the tiles depends on what else was being stepped, and that of the clusters may not.
            tiles.sort(self.plane);
            sorter.add_plane(self.plane, tiles);
            self.fleet.ships.iter().for_each(|ship| sorter.clusters.push(ship.cells()));
        }
        &sorter.clusters
    }
}
