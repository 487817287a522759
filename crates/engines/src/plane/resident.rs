//! An endless board while it lives in sleeping tiles. They are filled from the tree once, and the tree is then
//! brought up to date only when someone reads it.

use crate::hashlife::HashLife;
use crate::sleep::{Crew, TileSize, Tiles};
use std::sync::Arc;
use teem_core::board::{EMPTY, Grid, Rect};
use teem_core::error::Result;
use teem_core::platform::Instant;
use teem_core::rule::{CompiledRule, Rule};

/// Tiles are filled from squares of the first level, and filling can pause after each of the second.
const SQUARE_LEVEL: u32 = 7;
const PAUSE_LEVEL: u32 = 12;

pub(super) struct Resident {
    pub tiles: Tiles,
    planes: usize,
    /// The parts of the tree that are not yet in the tiles, the last first.
    unloaded: Vec<Rect>,
    /// Whether the tiles hold a later generation than the tree.
    is_ahead: bool,
}

impl Resident {
    /// What tiles may take. The rest is for the tree that they turn back into.
    pub fn allowance(hashlife: &HashLife) -> u64 {
        hashlife.bytes_left() / 3
    }

    /// The tree's cells must lie within the [reach](Tiles::reach) of tiles.
    pub fn new(hashlife: &HashLife, grid: Grid, rule: &Rule, size: TileSize, crew: Arc<Crew>) -> Result<Self> {
        let mut tiles = Tiles::new(grid, CompiledRule::of(rule), size, crew, Self::allowance(hashlife));
        tiles.set_parity(hashlife.odd)?;
        // A small tree gives its quarters, whatever level is asked for.
        let side = 1 << PAUSE_LEVEL.min(hashlife.tree.level - 1);
        let squares = hashlife.tree.nodes(Rect::PLANE, PAUSE_LEVEL).map(|(_, x, y)| Rect::new(x, y, side, side));
        let mut unloaded: Vec<_> = squares.collect();
        unloaded.reverse();
        Ok(Self { tiles, planes: rule.planes(), unloaded, is_ahead: false })
    }

    pub fn is_loaded(&self) -> bool {
        self.unloaded.is_empty()
    }

    pub fn is_ahead(&self) -> bool {
        self.is_ahead
    }

    /// Returns the generations done by the deadline, which are none while the tiles are being filled.
    pub fn advance(&mut self, most: u64, hashlife: &mut HashLife, deadline: Instant) -> Result<u64> {
        let done = self.load(hashlife, deadline).and_then(|()| match self.is_loaded() {
            true => self.tiles.advance(most, usize::MAX, Some(deadline)),
            false => Ok(0),
        });
        hashlife.lent_bytes = self.tiles.bytes();
        done.inspect(|&done| self.is_ahead |= done > 0)
    }

    fn load(&mut self, hashlife: &HashLife, deadline: Instant) -> Result<()> {
        while let Some(part) = self.unloaded.pop() {
            for (_, x, y) in hashlife.tree.nodes(part, SQUARE_LEVEL) {
                self.tiles
                    .write(&hashlife.tree.read(Rect::new(x, y, 1 << SQUARE_LEVEL, 1 << SQUARE_LEVEL), self.planes))?;
            }
            if self.unloaded.is_empty() {
                self.tiles.let_ships_escape();
            } else if Instant::now() >= deadline {
                break;
            }
        }
        Ok(())
    }

    /// Garbage is first collected if there is more than `tolerated` bytes, or too little room.
    pub fn update_tree(&mut self, hashlife: &mut HashLife, tolerated: u64) {
        if !std::mem::take(&mut self.is_ahead) {
            return;
        }
        hashlife.tree.root = EMPTY;
        hashlife.tree.shrink();
        let tolerated = if hashlife.bytes_left() < self.tiles.bytes() { 0 } else { tolerated };
        // An empty tree fits any memory.
        hashlife.tidy(tolerated).ok();
        self.tiles.add_to_tree(&mut hashlife.tree);
    }
}
