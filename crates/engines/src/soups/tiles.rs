//! The tiles of all the soups in hand. A soup's tiles are linked to each other, and last as long as it does.
//!
//! A tile is tall, and each of its blocks of eight rows sleeps or wakes by itself. A mask has a bit for each block.

use super::Word;
use crate::sleep::tiling::{DIRECTIONS, HALO, Place};
use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;
use std::ops::Range;
use teem_core::board::Rect;

/// A row is one word, with the tile's own cells from bit [`HALO`] on.
pub(super) const WIDTH: usize = 64 - 2 * HALO;
pub(super) const OWN_CELLS: u64 = ((1 << WIDTH) - 1) << HALO;

/// The cells of a row that the tile to the west sees, the tile itself, and the one to the east.
pub(super) const SEEN_CELLS: [u64; 3] = [((1 << HALO) - 1) << HALO, OWN_CELLS, ((1 << HALO) - 1) << WIDTH];

pub(super) const BLOCK_ROWS: usize = 8;

/// It is odd, so that the middles of different tiles do not compete for the same part of the cache.
pub(super) const BLOCKS: usize = 31;
const HEIGHT: usize = BLOCKS * BLOCK_ROWS;

/// The corner of the tile at place (0, 0), which has the origin in its middle.
const CORNER: (i64, i64) = (-(WIDTH as i64) / 2, -(HEIGHT as i64) / 2);

/// Some of [`DIRECTIONS`].
const NORTH: usize = 1;
const WEST: usize = 3;
const EAST: usize = 4;
const SOUTH: usize = 6;

pub(super) type Id = u32;

/// An empty tile that stands for all those that do not exist.
pub(super) const NOWHERE: Id = 0;

#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Block(pub [u64; BLOCK_ROWS]);

pub(super) type Blocks = [Block; BLOCKS];

/// The blocks that see some cells, in the tiles to the west, the tile itself and those to the east. Bit 0 of each is
/// the last block of the tile above, so the tile's own begin at bit 1.
pub(super) type Wakes = [u64; 3];

#[derive(Clone, Copy, Default)]
pub(super) struct Tile {
    /// In the order of [`DIRECTIONS`].
    pub links: [Id; 8],
    pub place: Place,
    /// Which of the planes it is on.
    pub plane: usize,
    /// Masks: of the blocks to step in the next round, of those with cells, and of those that may have an envelope.
    pub awake: u32,
    pub occupied: u32,
    pub traced: u32,
}

/// One soup's tiles.
#[derive(Default)]
pub(super) struct Plane {
    by_place: FxHashMap<Place, Id>,
    pub ids: Vec<Id>,
    /// How far from the origin they lie, in cells.
    pub reach: i64,
}

pub(super) struct Tiles {
    pub planes: Vec<Plane>,
    pub tiles: Vec<Tile>,
    pub cells: Vec<Blocks>,
    /// The cells that have been alive while their soup was traced.
    pub envelopes: Vec<Blocks>,
    /// They are empty.
    free: Vec<Id>,
    /// It has every tile with blocks awake, and perhaps some that have been removed since.
    pub woken: Vec<Id>,
}

/// The set bits of a mask.
pub(super) fn bits_of(mask: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut mask = mask.into();
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// The unbroken runs of set bits in a mask.
pub(super) fn runs_in(mut mask: u32) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let first = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        let run = first..first + (mask >> first).trailing_ones() as usize;
        mask &= !mask_of(run.clone());
        Some(run)
    })
}

pub(super) fn mask_of(blocks: Range<usize>) -> u32 {
    (1 << blocks.end) - (1 << blocks.start)
}

impl Tile {
    /// The cells of some of its blocks.
    pub fn rect(&self, blocks: Range<usize>) -> Rect {
        let left = CORNER.0 + i64::from(self.place.0) * WIDTH as i64;
        let top = CORNER.1 + i64::from(self.place.1) * HEIGHT as i64 + (blocks.start * BLOCK_ROWS) as i64;
        Rect::new(left, top, WIDTH as i64, (blocks.len() * BLOCK_ROWS) as i64)
    }
}

impl Tiles {
    pub fn new(planes: usize) -> Self {
        Self {
            planes: std::iter::repeat_with(Plane::default).take(planes).collect(),
            tiles: vec![Tile::default()],
            cells: vec![Blocks::zeroed()],
            envelopes: vec![Blocks::zeroed()],
            free: Vec::new(),
            woken: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn tile(&self, id: Id) -> &Tile {
        &self.tiles[id as usize]
    }

    pub fn on_plane(&self, plane: usize) -> impl Iterator<Item = (Id, &Tile)> {
        self.planes[plane].ids.iter().map(|&id| (id, self.tile(id)))
    }

    pub fn sort(&mut self, plane: usize) {
        self.planes[plane].ids.sort_unstable_by_key(|&id| self.tiles[id as usize].place);
    }

    pub fn rows(&self, id: Id, blocks: Range<usize>) -> &[u64] {
        bytemuck::cast_slice(&self.cells[id as usize][blocks])
    }

    #[inline(always)]
    pub fn wake(&mut self, id: Id, [west, own, east]: Wakes) {
        self.wake_column(id, own);
        for (direction, blocks) in [(WEST, west), (EAST, east)] {
            let mut neighbour = self.tile(id).links[direction];
            if (neighbour == NOWHERE) & (blocks != 0) {
                neighbour = self.neighbour(id, direction);
            }
            self.wake_column(neighbour, blocks);
        }
    }

    #[inline(always)]
    fn wake_column(&mut self, id: Id, blocks: u64) {
        const BEYOND: [u64; 2] = [1, 1 << (BLOCKS + 1)];
        self.wake_blocks(id, (blocks >> 1) as u32 & mask_of(0..BLOCKS));
        if blocks & (BEYOND[0] | BEYOND[1]) != 0 {
            for (direction, beyond, block) in [(NORTH, BEYOND[0], BLOCKS - 1), (SOUTH, BEYOND[1], 0)] {
                if blocks & beyond != 0 {
                    let neighbour = self.neighbour(id, direction);
                    self.wake_blocks(neighbour, 1 << block);
                }
            }
        }
    }

    #[inline(always)]
    fn wake_blocks(&mut self, id: Id, blocks: u32) {
        let awake = &mut self.tiles[id as usize].awake;
        let is_new = (*awake == 0) & (blocks != 0);
        *awake |= blocks;
        // A branch here could not be predicted.
        self.woken.push(id);
        self.woken.truncate(self.woken.len() - usize::from(!is_new));
    }

    /// Wakes every block that sees the cells of these.
    pub fn wake_round(&mut self, id: Id, blocks: u32) {
        let mut wakes = [0; 3];
        for block in bits_of(blocks) {
            let rows = self.rows(id, block..block + 1);
            for (bit, rows) in (block..).zip([&rows[..HALO], rows, &rows[BLOCK_ROWS - HALO..]]) {
                let columns = rows.iter().fold(0, |columns, row| columns | row);
                for (wakes, seen) in wakes.iter_mut().zip(SEEN_CELLS) {
                    *wakes |= u64::from(columns & seen != 0) << bit;
                }
            }
        }
        self.wake(id, wakes);
    }

    #[inline(never)]
    fn neighbour(&mut self, id: Id, direction: usize) -> Id {
        match *self.tile(id) {
            Tile { links, .. } if links[direction] != NOWHERE => links[direction],
            Tile { place, plane, .. } => self.add(beside(place, direction), plane),
        }
    }

    fn add(&mut self, place: Place, plane: usize) -> Id {
        let id = self.free.pop().unwrap_or_else(|| {
            self.tiles.push(Tile::default());
            self.cells.push(Blocks::zeroed());
            self.envelopes.push(Blocks::zeroed());
            self.tiles.len() as Id - 1
        });
        let mut tile = Tile { place, plane, ..Tile::default() };
        let plane = &mut self.planes[plane];
        for (direction, link) in tile.links.iter_mut().enumerate() {
            if let Some(&neighbour) = plane.by_place.get(&beside(place, direction)) {
                *link = neighbour;
                self.tiles[neighbour as usize].links[7 - direction] = id;
            }
        }
        let rect = tile.rect(0..BLOCKS);
        plane.reach = plane.reach.max(rect.left.abs()).max(rect.top.abs());
        plane.by_place.insert(place, id);
        plane.ids.push(id);
        self.tiles[id as usize] = tile;
        id
    }

    /// Adds live cells to a plane, and returns the tiles that they lie in, each with a mask.
    pub fn paint(&mut self, plane: usize, words: &[Word]) -> Vec<(Id, u32)> {
        let mut painted = Vec::new();
        for &(mut x, y, mut bits) in words {
            while bits != 0 {
                x += i64::from(bits.trailing_zeros());
                bits >>= bits.trailing_zeros();
                let place =
                    ((x - CORNER.0).div_euclid(WIDTH as i64) as i32, (y - CORNER.1).div_euclid(HEIGHT as i64) as i32);
                let id = self.planes[plane].by_place.get(&place).copied().unwrap_or_else(|| self.add(place, plane));
                let rect = self.tile(id).rect(0..BLOCKS);
                let row = (y - rect.top) as usize;
                let block = row / BLOCK_ROWS;
                self.cells[id as usize][block].0[row % BLOCK_ROWS] |= bits << (x - rect.left + HALO as i64) & OWN_CELLS;
                match painted.last_mut() {
                    Some((last, blocks)) if *last == id => *blocks |= 1 << block,
                    _ => painted.push((id, 1 << block)),
                }
                bits >>= rect.right - x;
                x = rect.right;
            }
        }
        for &(id, blocks) in &painted {
            self.tiles[id as usize].occupied |= blocks;
            self.wake_round(id, blocks);
        }
        painted
    }

    pub fn empty(&mut self, id: Id, blocks: u32) {
        bits_of(blocks).for_each(|block| self.cells[id as usize][block] = Block::zeroed());
        self.tiles[id as usize].occupied &= !blocks;
    }

    pub fn empty_envelope(&mut self, id: Id) {
        let traced = std::mem::take(&mut self.tiles[id as usize].traced);
        bits_of(traced).for_each(|block| self.envelopes[id as usize][block] = Block::zeroed());
    }

    pub fn remove_all(&mut self, plane: usize) {
        while let Some(id) = self.planes[plane].ids.pop() {
            self.empty(id, self.tile(id).occupied);
            self.empty_envelope(id);
            self.tiles[id as usize].awake = 0;
            self.free.push(id);
        }
        self.planes[plane].by_place.clear();
        self.planes[plane].reach = 0;
    }
}

fn beside((column, row): Place, direction: usize) -> Place {
    (column + DIRECTIONS[direction].0, row + DIRECTIONS[direction].1)
}
