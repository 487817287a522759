//! Running many small soups to ash on the plane, on one thread.
//!
//! Each soup has a plane of its own, made of `tiles` that [sleep](crate::sleep) in blocks of eight rows. One soup has
//! only two or three runs of blocks awake, so many soups go through each round together, to fill the SIMD lanes. What
//! happens to a soup depends on nothing but its cells.
//!
//! A soup goes through three stages.
//!
//! 1. It **runs**. Spaceships that have escaped leave its tiles for its `fleet`.
//! 2. Once its tiles seem to repeat, it is **traced** for one period. That proves the repeat, and gives its envelope:
//!    the cells that are ever alive.
//! 3. Its cells are sorted into `clusters` whose envelopes lie too far apart to affect each other.
//!
//! Nothing here is a heuristic: a soup that is reported as settled will never do anything else.

mod clusters;
mod fleet;
mod pieces;
mod roster;
mod round;
mod soup;
#[cfg(test)]
mod tests;
mod tiles;

pub use clusters::Clusters;
pub use fleet::Motion;

use crate::kernels::{Kernel, RowShape};
use crate::simd::{SimdLevel, with_simd};
use clusters::Sorter;
use fleet::ShipKinds;
use roster::{PLANES, Roster};
use round::{LONGEST_RUN, Outcome, Run, Stepper};
use soup::Soup;
use teem_core::rule::{CompiledRule, Rule};
use tiles::{Tiles, bits_of, runs_in};

/// A soup that has not settled is looked at here, and again at each doubling of this. The trail that a puffer has left
/// by then is counted with the ash, and is about as long as the one that apgsearch counts.
pub const FIRST_REVIEW: u64 = 36_000;

/// A soup is stopped at this generation, when its tiles reach this far from the origin, or with so many cells awake.
pub const LAST_GENERATION: u64 = 4 * FIRST_REVIEW;
pub const FURTHEST_CELL: i64 = 8192;
pub const MOST_AWAKE_CELLS: usize = 2_000_000;

/// Up to 64 cells of a row: where the first lies, and a bit for each.
pub type Word = (i64, i64, u64);

/// What a soup has come to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Each cluster is a spaceship that has escaped, or comes back after this many generations.
    Settled { period: u64 },
    /// It has not settled. It can go on unless it `is_at_a_limit`.
    Restless { is_at_a_limit: bool },
    /// Too much of it is changing. It has no clusters.
    Exploded,
}

pub struct Ash<'a> {
    /// What the client calls the soup.
    pub number: u64,
    /// It is even.
    pub generation: u64,
    pub ending: Ending,
    pub clusters: &'a Clusters,
    /// Of its tiles, at even intervals from its start.
    pub populations: &'a [u64],
}

impl Ash<'_> {
    /// A generation by which it had settled, if it has. A soup whose ships fly too close together to leave their tiles
    /// is never seen to settle, so then this goes by its population.
    pub fn settled_by(&self) -> u64 {
        if let Ending::Settled { period } = self.ending {
            return self.generation - period;
        }
        let steady =
            self.populations.iter().rev().take_while(|&population| Some(population) == self.populations.last());
        self.generation - (steady.count() as u64).saturating_sub(2) * soup::COUNT_INTERVAL
    }
}

/// Where soups come from, and where their ash goes.
pub trait Client {
    /// Adds the cells of another soup to `words`, and returns a number for it. `None` if there are no more.
    fn next_soup(&mut self, words: &mut Vec<Word>) -> Option<u64>;

    /// Returns whether it has what it wants. If not, a restless soup goes on.
    fn take(&mut self, ash: Ash<'_>) -> bool;

    /// It is asked some hundred times a second.
    fn go_on(&self) -> bool;
}

pub struct SoupRunner {
    stepper: Box<dyn Stepper>,
    tiles: Tiles,
    ship_kinds: ShipKinds,
    sorter: Sorter,
    /// The soup on each plane of the tiles.
    soups: Vec<Soup>,
    roster: Roster,
    /// The runs of a round by their length: of the soups that run, and of those that are traced.
    runs_by_length: [[Vec<Run>; LONGEST_RUN]; 2],
    runs: Vec<Run>,
    outcomes: Vec<Outcome>,
    words: Vec<Word>,
}

impl SoupRunner {
    pub fn can_run(rule: &Rule) -> bool {
        rule.block().is_some() && rule.states() == 2
    }

    pub fn new(rule: &Rule, level: SimdLevel) -> Self {
        assert!(Self::can_run(rule));
        let kernel = Kernel::of(&CompiledRule::of(rule), level, RowShape::Spiral(1));
        Self {
            stepper: with_simd!(level, round::stepper(kernel)),
            tiles: Tiles::new(PLANES),
            ship_kinds: ShipKinds::new(rule),
            sorter: Sorter::default(),
            soups: (0..PLANES).map(Soup::on).collect(),
            roster: Roster::new(),
            runs_by_length: Default::default(),
            runs: Vec::new(),
            outcomes: Vec::new(),
            words: Vec::new(),
        }
    }

    /// Runs all the client's soups. It returns `false` if the client stopped it, and has then dropped those in hand.
    pub fn run(&mut self, client: &mut dyn Client) -> bool {
        const RUNS_BETWEEN_QUESTIONS: usize = 1 << 16;
        let mut has_more = true;
        let mut stepped = 0;
        loop {
            while has_more && self.roster.in_hand != u64::MAX {
                has_more = self.admit(self.roster.in_hand.trailing_ones() as usize, client);
            }
            if self.roster.in_hand == 0 {
                return true;
            }
            self.step();
            for plane in bits_of(self.roster.take_due()) {
                self.see_to(plane, client);
            }
            stepped += 1 + self.outcomes.len();
            if stepped > RUNS_BETWEEN_QUESTIONS {
                stepped = 0;
                if !client.go_on() {
                    bits_of(self.roster.in_hand).for_each(|plane| self.drop_soup(plane));
                    return false;
                }
            }
        }
    }

    /// Says whether the client had another soup.
    fn admit(&mut self, plane: usize, client: &mut dyn Client) -> bool {
        self.words.clear();
        let Some(number) = client.next_soup(&mut self.words) else { return false };
        self.tiles.paint(plane, &self.words);
        self.soups[plane].start(number);
        self.roster.enter(plane, &self.soups[plane]);
        true
    }

    /// Takes every soup through a round.
    fn step(&mut self) {
        self.list_runs();
        self.roster.begin_round();
        self.outcomes.clear();
        for (by_length, is_traced) in self.runs_by_length.iter_mut().zip([false, true]) {
            self.runs.clear();
            by_length.iter_mut().rev().filter(|runs| !runs.is_empty()).for_each(|runs| self.runs.append(runs));
            self.stepper.step(&mut self.tiles, &self.runs, is_traced, &mut self.outcomes);
        }
        for outcome in &self.outcomes {
            let tile = &mut self.tiles.tiles[outcome.id as usize];
            let gained = outcome.occupied & !tile.occupied;
            if (gained != 0) & self.roster.has_ships(tile.plane) {
                self.soups[tile.plane].fleet.note_obstacles(tile, gained);
                self.roster.make_due(tile.plane);
            }
            tile.occupied = tile.occupied & !outcome.stepped | outcome.occupied;
            tile.traced |= if self.roster.is_traced(tile.plane) { outcome.stepped } else { 0 };
            self.roster.note_change(tile.plane, outcome.wakes[1] != 0);
            self.tiles.wake(outcome.id, outcome.wakes);
        }
    }

    fn list_runs(&mut self) {
        for id in self.tiles.woken.drain(..) {
            let tile = &mut self.tiles.tiles[id as usize];
            let is_traced = self.roster.is_traced(tile.plane);
            let awake = std::mem::take(&mut tile.awake);
            // To step one sleeping block costs less than two more halos.
            for mut run in runs_in(awake | awake << 1 & awake >> 1) {
                while !run.is_empty() {
                    let blocks = run.len().min(LONGEST_RUN);
                    let part = Run { id, first: run.start as u8, blocks: blocks as u8 };
                    self.runs_by_length[usize::from(is_traced)][blocks - 1].push(part);
                    run.start += blocks;
                }
            }
        }
    }

    /// Drops the soup on a plane if it is finished.
    fn see_to(&mut self, plane: usize, client: &mut dyn Client) {
        let soup = &mut self.soups[plane];
        let (generation, is_asleep) = self.roster.state_of(plane);
        if let Some(ending) = soup.finish_round(generation, is_asleep, &mut self.tiles, &mut self.ship_kinds) {
            let clusters = soup.clusters(ending, &mut self.tiles, &mut self.sorter);
            let ash = Ash { number: soup.number, generation, ending, clusters, populations: &soup.populations };
            if client.take(ash) || ending != (Ending::Restless { is_at_a_limit: false }) {
                return self.drop_soup(plane);
            }
        }
        self.roster.update(plane, soup);
    }

    fn drop_soup(&mut self, plane: usize) {
        self.roster.leave(plane);
        self.tiles.remove_all(plane);
    }
}
