//! Running many small soups to ash on the plane, on one thread.
//!
//! Each soup has a plane of its own, made of [sleeping tiles](crate::sleep). One soup has only three or four of them
//! awake, so a dozen soups go through each round together, to fill the SIMD lanes. What happens to a soup depends on
//! nothing but its cells.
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
use round::{Outcome, Stepper};
use soup::Soup;
use teem_core::rule::{CompiledRule, Rule};
use tiles::{Id, Tiles};

/// A soup that has not settled is looked at here, and again at each doubling of this.
pub const FIRST_REVIEW: u64 = 20_040;

/// A soup is stopped at this generation, when its tiles reach this far from the origin, or with so many tiles awake.
pub const LAST_GENERATION: u64 = 8 * FIRST_REVIEW;
pub const FURTHEST_CELL: i64 = 8192;
pub const MOST_AWAKE_TILES: usize = 1024;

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
    soups: Vec<Soup>,
    /// Finished soups, kept for their memory.
    spare_soups: Vec<Soup>,
    /// The tiles of a round, of the soups that run and of those that are traced. Each soup's lie together.
    lists: [Vec<Id>; 2],
    outcomes: [Vec<Outcome>; 2],
    words: Vec<Word>,
}

impl SoupRunner {
    /// Fewer would leave lanes empty, and more would not fit the first-level cache.
    const TILES_IN_A_ROUND: usize = 48;

    pub fn can_run(rule: &Rule) -> bool {
        rule.block().is_some() && rule.states() == 2
    }

    pub fn new(rule: &Rule, level: SimdLevel) -> Self {
        assert!(Self::can_run(rule));
        let kernel = Kernel::of(&CompiledRule::of(rule), level, RowShape::Spiral(1));
        Self {
            stepper: with_simd!(level, round::stepper(kernel)),
            tiles: Tiles::new(),
            ship_kinds: ShipKinds::new(rule),
            sorter: Sorter::default(),
            soups: Vec::new(),
            spare_soups: Vec::new(),
            lists: Default::default(),
            outcomes: Default::default(),
            words: Vec::new(),
        }
    }

    /// Runs all the client's soups. It returns `false` if the client stopped it, and has then dropped those in hand.
    pub fn run(&mut self, client: &mut dyn Client) -> bool {
        const TILES_BETWEEN_QUESTIONS: usize = 1 << 16;
        let mut stepped = 0;
        loop {
            self.admit(client);
            if self.soups.is_empty() {
                return true;
            }
            stepped += self.step();
            self.move_soups_on(client);
            if stepped > TILES_BETWEEN_QUESTIONS {
                stepped = 0;
                if !client.go_on() {
                    self.drop_soups();
                    return false;
                }
            }
        }
    }

    fn admit(&mut self, client: &mut dyn Client) {
        while self.tiles.woken.len() < Self::TILES_IN_A_ROUND && self.soups.len() < Self::TILES_IN_A_ROUND {
            self.words.clear();
            let Some(number) = client.next_soup(&mut self.words) else { return };
            let mut soup = self.spare_soups.pop().unwrap_or_default();
            soup.start(number, &self.words, &mut self.tiles);
            self.soups.push(soup);
        }
    }

    /// Takes every soup through a round, and returns how many tiles that took.
    fn step(&mut self) -> usize {
        self.tiles.begin_round(&mut self.lists);
        for (list, is_traced) in [(0, false), (1, true)] {
            self.stepper.step(&mut self.tiles, &self.lists[list], is_traced, &mut self.outcomes[list]);
        }
        self.lists.iter().map(Vec::len).sum()
    }

    fn move_soups_on(&mut self, client: &mut dyn Client) {
        let mut done = [0; 2];
        let finished = self.soups.extract_if(.., |soup| {
            let list = usize::from(soup.is_traced());
            let own = done[list]..done[list] + soup.awake;
            done[list] = own.end;
            let stepped = (&self.lists[list][own.clone()], &self.outcomes[list][own]);
            let Some(ending) = soup.finish_round(stepped, &mut self.tiles, &mut self.ship_kinds) else { return false };
            let clusters = soup.clusters(ending, &self.tiles, &mut self.sorter);
            let is_taken = client.take(Ash { number: soup.number, generation: soup.generation, ending, clusters });
            let goes_on = !is_taken && ending == Ending::Restless { is_at_a_limit: false };
            if !goes_on {
                soup.clear(&mut self.tiles);
            }
            !goes_on
        });
        self.spare_soups.extend(finished);
    }

    fn drop_soups(&mut self) {
        self.soups.clear();
        self.tiles = Tiles::new();
    }
}
