//! Whether tiles or a packed board would step a pattern faster. The figures are those of a typical processor: only
//! their ratios decide, and the schedule corrects the rest by the clock.

use crate::sleep::Tiles;
use teem_core::board::Tree;
use teem_core::rule::{Rule, Transition};

/// The seconds that one thread takes over a cell of a packed board, and over a generation of a tile, under Life.
const PACKED_CELL: f64 = 7.5e-12;
const TILE: f64 = 2.8e-8;

/// What a round of tiles costs when next to none is awake, as so many more of them.
const TILES_TO_START: f64 = 4.0;

/// The seconds to copy a cell from the tree to a packed board and back, and to start doing so.
const COPIED_CELL: f64 = 3e-10;
const START_OF_A_ROUND: f64 = 2e-4;

/// How much longer than Life other rules take, and how many threads a graphics card is worth.
const ISOTROPIC: f64 = 3.0;
const COUNT: f64 = 20.0;
const STATES: f64 = 400.0;
const CARD: f64 = 50.0;

/// Leaving tiles must gain this much, since it takes a copy of the pattern.
const RELUCTANCE: f64 = 1.15;

const CELLS_IN_A_BLOCK: u64 = 64 * 64;
const TILES_IN_A_BLOCK: f64 = 2.5;

/// How large a pattern is, and how much of it is changing.
#[derive(Clone, Copy)]
pub(super) struct Activity {
    pub tiles: u64,
    awake: u64,
    /// The memory of its distinct nodes, when it was last in a tree.
    tree_bytes: u64,
    pub is_a_young_soup: bool,
}

impl Activity {
    /// From the looks of a pattern that has not been stepped.
    pub fn guess(tree: &mut Tree) -> Self {
        // Ash has about half as many live cells, and a block of distinct leaves takes more bytes.
        const CROWDED: u64 = CELLS_IN_A_BLOCK / 16;
        const BYTES_OF_A_NOVEL_BLOCK: u64 = 512;
        const AWAKE_IF_THIN: f64 = 0.3;
        let blocks = tree.occupied_blocks();
        let tree_bytes = tree.store.bytes_under(tree.root);
        let is_crowded = tree.store.population(tree.root) / CROWDED > blocks;
        let tiles = blocks as f64 * TILES_IN_A_BLOCK;
        Self {
            tiles: tiles as u64,
            awake: if is_crowded { tiles } else { tiles * AWAKE_IF_THIN } as u64,
            tree_bytes,
            is_a_young_soup: is_crowded && tree_bytes / BYTES_OF_A_NOVEL_BLOCK >= blocks,
        }
    }

    pub fn in_tiles(self, tiles: &Tiles) -> Self {
        Self { tiles: tiles.count() as u64, awake: tiles.awake() as u64, ..self }
    }

    pub fn after_a_round(self, tree: &Tree, changed_blocks: u64) -> Self {
        // A block that has changed in a whole round need not be changing still, and a tile is smaller than a block.
        const STILL_AWAKE: f64 = 0.85;
        let tiles = (tree.occupied_blocks() as f64 * TILES_IN_A_BLOCK) as u64;
        Self { tiles, awake: (changed_blocks as f64 * TILES_IN_A_BLOCK * STILL_AWAKE) as u64, ..self }
    }

    /// The seconds that it takes to go from the tree to tiles and back, if HashLife may well need less for the job.
    /// That is so where a small tree stands for a vast, regular pattern.
    pub fn time_worth_saving(self) -> f64 {
        const SECONDS_A_TILE: f64 = 2e-6;
        let seconds = self.tiles as f64 * SECONDS_A_TILE;
        if self.least_time_for_hashlife() < seconds { seconds } else { 0.0 }
    }

    /// The seconds below which HashLife cannot get anywhere, since it must work on every distinct node many times.
    pub fn least_time_for_hashlife(self) -> f64 {
        const SECONDS_A_BYTE: f64 = 4e-8;
        self.tree_bytes as f64 * SECONDS_A_BYTE
    }
}

/// The seconds for each generation in either way, which are infinite where that cannot be used.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    pub tiled: f64,
    pub packed: f64,
}

impl Outlook {
    pub fn favours_tiles(self, is_in_tiles: bool) -> bool {
        self.tiled < self.packed * if is_in_tiles { RELUCTANCE } else { 1.0 }
    }
}

pub(super) struct Costs {
    /// The time that the rule takes on this machine, over Life's on one thread.
    in_tiles: f64,
    when_packed: f64,
}

impl Costs {
    pub fn new(rule: &Rule, threads: usize, is_on_a_card: bool) -> Self {
        let slowness = match rule.transition() {
            Transition::Block(block) if block.counts().is_some() => rule.planes() as f64,
            Transition::Block(_) => ISOTROPIC,
            Transition::Count(_) => COUNT,
            Transition::States(_) => STATES,
        };
        let in_tiles = slowness / threads as f64;
        Self { in_tiles, when_packed: if is_on_a_card { in_tiles.min(slowness / CARD) } else { in_tiles } }
    }

    pub fn tiled(&self, activity: Activity) -> f64 {
        (activity.awake as f64 * self.in_tiles + TILES_TO_START) * TILE
    }

    /// For a round of so many generations on so many cells.
    pub fn packed(&self, area: f64, generations: u64) -> f64 {
        area * PACKED_CELL * self.when_packed + (START_OF_A_ROUND + area * COPIED_CELL) / generations as f64
    }
}
