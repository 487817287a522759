//! The tiles that exist, with their links and their cells.
//!
//! A tile's cells lie in a slot. A round writes each awake tile's next cells to a spare slot, and then swaps the
//! two. So a sleeping tile takes one slot, and nothing is copied.

use super::tiling::{DIRECTIONS, Place, ROWS, Rows, Tiling, each_place};
use rustc_hash::FxHashMap;
use std::marker::PhantomData;
use teem_core::board::{Rect, prefer_large_pages, prefetch};
use teem_core::error::{Error, Remedy, Result};
use teem_core::numbers::in_units;
use teem_core::platform::memory::room_under_ulimits;

pub(super) type Id = u32;

/// An empty tile that stands in for every one that does not exist.
pub(super) const NOWHERE: Id = 0;

/// What a tile takes beside its cells: its links, its entries in the index and the lists, and its cached counts.
const BYTES_BESIDE_CELLS: u64 = 128;

/// Slots begin on a cache line, which has so many words.
const LINE: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Tile {
    pub links: [Id; 8],
    pub place: Place,
    pub width: u8,
    pub height: u8,
    pub west_width: u8,
    pub north_height: u8,
    /// A bit for each direction in which there is room for a tile, but none.
    pub gaps: u8,
    pub is_at_a_wall: bool,
    pub exists: bool,
}

pub(super) struct Store {
    pub tiling: Tiling,
    planes: usize,
    most_bytes: u64,
    tiles: Vec<Tile>,
    /// The numbers of tiles that have been removed. They keep their slots, which are empty.
    vacant: Vec<Id>,
    index: FxHashMap<Place, Id>,
    /// Each tile's slot. No slot appears twice in this list and the next.
    slots: Vec<u32>,
    spares: Vec<u32>,
    /// The slots, from word `start` on.
    words: Vec<u64>,
    start: usize,
}

/// The tiles' present cells.
#[derive(Clone, Copy)]
pub(super) struct Present<'a> {
    pub tiles: &'a [Tile],
    slots: &'a [u32],
    planes: usize,
    first: *const Rows,
    cells: PhantomData<&'a [Rows]>,
}

// SAFETY: it only reads slots that nothing writes while it lives.
unsafe impl Sync for Present<'_> {}

impl<'a> Present<'a> {
    #[inline(always)]
    pub fn planes(self, tile: Id) -> &'a [Rows] {
        let slot = self.slots[tile as usize] as usize;
        // SAFETY: the store holds every slot that a tile has, and lends only spare ones for writing.
        unsafe { std::slice::from_raw_parts(self.first.add(slot * self.planes), self.planes) }
    }

    /// Asks for the first plane of a tile's window. Each row of it comes from three tiles.
    #[inline(always)]
    pub fn prefetch_window(self, id: Id) {
        let [north_west, north, north_east, west, east, south_west, south, south_east] = self.tiles[id as usize].links;
        for above in [north_west, north, north_east] {
            prefetch(&self.planes(above)[0][ROWS - 1]);
        }
        for level in [west, id, east] {
            prefetch_rows(&self.planes(level)[0]);
        }
        for below in [south_west, south, south_east] {
            prefetch(&self.planes(below)[0][0]);
        }
    }
}

#[inline(always)]
pub(super) fn prefetch_rows(rows: &Rows) {
    rows.iter().step_by(LINE).for_each(prefetch);
}

impl Store {
    pub fn new(tiling: Tiling, planes: usize, most_bytes: u64) -> Self {
        let width = tiling.across.longest() as u8;
        let height = tiling.down.longest() as u8;
        let nowhere = Tile {
            links: [NOWHERE; 8],
            place: (0, 0),
            width,
            height,
            west_width: width,
            north_height: height,
            gaps: 0,
            is_at_a_wall: false,
            exists: false,
        };
        let words = vec![0; planes * ROWS + LINE];
        let start = to_next_line(&words);
        let index = FxHashMap::default();
        Self {
            tiling,
            planes,
            most_bytes,
            tiles: vec![nowhere],
            vacant: vec![],
            index,
            slots: vec![0],
            spares: vec![],
            words,
            start,
        }
    }

    /// The bytes that so many tiles take while they sleep.
    pub fn bytes_for(tiles: u64, planes: usize) -> u64 {
        tiles.saturating_mul(BYTES_BESIDE_CELLS + (planes * size_of::<Rows>()) as u64)
    }

    pub fn bytes(&self) -> u64 {
        Self::bytes_for(self.tiles.len() as u64, self.planes) + self.bytes_for_spares(self.spares.len())
    }

    fn bytes_for_spares(&self, count: usize) -> u64 {
        (count * self.planes * size_of::<Rows>()) as u64
    }

    pub fn set_most_bytes(&mut self, bytes: u64) {
        self.most_bytes = bytes;
    }

    /// How many tiles exist.
    pub fn count(&self) -> usize {
        self.index.len()
    }

    /// Every tile's number is below this.
    pub fn id_limit(&self) -> usize {
        self.tiles.len()
    }

    pub fn tile(&self, id: Id) -> &Tile {
        &self.tiles[id as usize]
    }

    pub fn find(&self, place: Place) -> Option<Id> {
        self.index.get(&place).copied()
    }

    pub fn all(&self) -> impl Iterator<Item = Id> {
        (0..).zip(&self.tiles).filter(|(_, tile)| tile.exists).map(|(id, _)| id)
    }

    /// The tiles that hold some of `cells`, in reading order.
    pub fn covering(&self, cells: Rect) -> Vec<Id> {
        let places = self.tiling.covering(cells);
        if places.area() <= self.count() as u64 {
            return each_place(places).filter_map(|place| self.find(place)).collect();
        }
        let place_of = |id: &Id| self.tile(*id).place;
        let mut found: Vec<_> = self.all().collect();
        found.retain(|id| places.contains(place_of(id).0.into(), place_of(id).1.into()));
        found.sort_unstable_by_key(|id| (place_of(id).1, place_of(id).0));
        found
    }

    /// Whether some tile that holds some of `cells` passes `test`. It stops at the first that does.
    pub fn any_covering(&self, cells: Rect, test: impl Fn(Id) -> bool) -> bool {
        let places = self.tiling.covering(cells);
        if places.area() <= self.count() as u64 {
            return each_place(places).filter_map(|place| self.find(place)).any(test);
        }
        self.all().any(|id| {
            let (column, row) = self.tile(id).place;
            places.contains(column.into(), row.into()) && test(id)
        })
    }

    /// The tile at a place, which is made empty if there is none.
    pub fn find_or_make(&mut self, place: Place) -> Result<Id> {
        if let Some(id) = self.find(place) {
            return Ok(id);
        }
        if !self.tiling.places().contains(place.0.into(), place.1.into()) {
            return Err(Error::memory("the pattern has spread further than tiles reach"));
        }
        self.index.try_reserve(1).map_err(|_| refused())?;
        let id = self.vacant.pop().map_or_else(|| self.add_number(), Ok)?;
        self.index.insert(place, id);
        let cells = self.tiling.cells_of(place);
        let mut tile =
            Tile { place, width: cells.width() as u8, height: cells.height() as u8, exists: true, ..self.tiles[0] };
        for (direction, step) in DIRECTIONS.into_iter().enumerate() {
            let Some(beside) = self.tiling.beside(place, direction) else {
                tile.is_at_a_wall = true;
                continue;
            };
            match step {
                (0, -1) => tile.north_height = self.tiling.down.span(beside.1).count() as u8,
                (-1, 0) => tile.west_width = self.tiling.across.span(beside.0).count() as u8,
                _ => {}
            }
            match self.find(beside) {
                Some(other) => {
                    tile.links[direction] = other;
                    self.tiles[other as usize].links[7 - direction] = id;
                    self.tiles[other as usize].gaps &= !(1 << (7 - direction));
                }
                None => tile.gaps |= 1 << direction,
            }
        }
        self.tiles[id as usize] = tile;
        Ok(id)
    }

    fn add_number(&mut self) -> Result<Id> {
        self.tiles.try_reserve(1).map_err(|_| refused())?;
        let slot = self.add_slots(1, Self::bytes_for(1, self.planes))?;
        self.slots.push(slot);
        self.tiles.push(self.tiles[0]);
        Ok(self.tiles.len() as Id - 1)
    }

    /// Adds empty slots, which cost `bytes`, and returns the first.
    fn add_slots(&mut self, count: usize, bytes: u64) -> Result<u32> {
        let first = self.slots.len() + self.spares.len();
        if self.bytes() + bytes > self.most_bytes || u32::try_from(first + count).is_err() {
            let allowed = in_units(self.most_bytes);
            return Err(Error::memory(format!("the pattern has outgrown {allowed} of memory")).with(Remedy::MoreMemory));
        }
        let slot_words = self.planes * ROWS;
        // A limit on addresses may have come since the start, and the cells still need room to leave the tiles.
        let is_growing = self.words.capacity() - self.words.len() < count * slot_words;
        if is_growing && room_under_ulimits() / 2 < self.bytes() + bytes {
            return Err(refused());
        }
        self.words.try_reserve(count * slot_words).map_err(|_| refused())?;
        if is_growing {
            prefer_large_pages(&mut self.words);
        }
        self.realign(first);
        self.words.resize((first + count) * slot_words + LINE, 0);
        self.words[self.start + first * slot_words..].fill(0);
        Ok(first as u32)
    }

    /// An aligned allocation could grow only by being copied, which would need twice the memory.
    fn realign(&mut self, slots: usize) {
        let start = to_next_line(&self.words);
        if start != self.start {
            self.words.copy_within(self.start..self.start + slots * self.planes * ROWS, start);
            self.start = start;
        }
    }

    /// The tile must be empty.
    pub fn remove(&mut self, id: Id) {
        let tile = self.tiles[id as usize];
        for (direction, other) in tile.links.into_iter().enumerate().filter(|&(_, other)| other != NOWHERE) {
            self.tiles[other as usize].links[7 - direction] = NOWHERE;
            self.tiles[other as usize].gaps |= 1 << (7 - direction);
        }
        self.tiles[id as usize] = self.tiles[0];
        self.index.remove(&tile.place);
        self.vacant.push(id);
    }

    pub fn present(&self) -> Present<'_> {
        let first = self.words[self.start..].as_ptr().cast();
        Present { tiles: &self.tiles, slots: &self.slots, planes: self.planes, first, cells: PhantomData }
    }

    pub fn planes_mut(&mut self, tile: Id) -> &mut [Rows] {
        let slot_words = self.planes * ROWS;
        self.words[self.start + self.slots[tile as usize] as usize * slot_words..][..slot_words].as_chunks_mut().0
    }

    /// The present cells, and room for the next cells of `count` tiles.
    pub fn lend_spares(&mut self, count: usize) -> Result<(Present<'_>, Vec<&mut [Rows]>)> {
        if let Some(lacking) = count.checked_sub(self.spares.len()).filter(|&lacking| lacking > 0) {
            let first = self.add_slots(lacking, self.bytes_for_spares(lacking))?;
            self.spares.extend(first..first + lacking as u32);
        }
        let planes = self.planes;
        let first: *mut Rows = self.words[self.start..].as_mut_ptr().cast();
        // SAFETY: the store holds each spare slot, which is no tile's and is listed once. It stays borrowed meanwhile.
        let lend = |&slot: &u32| unsafe { std::slice::from_raw_parts_mut(first.add(slot as usize * planes), planes) };
        let spares = self.spares[..count].iter().map(lend).collect();
        Ok((Present { tiles: &self.tiles, slots: &self.slots, planes, first, cells: PhantomData }, spares))
    }

    /// Gives each of `tiles` the cells that were written to the spare in the same place of the list.
    pub fn take_up_spares(&mut self, tiles: &[Id]) {
        for (&tile, spare) in tiles.iter().zip(&mut self.spares) {
            std::mem::swap(&mut self.slots[tile as usize], spare);
        }
    }

    /// Gives the memory of the spare slots back to the system.
    pub fn release_spares(&mut self) {
        let kept = self.slots.len();
        let slot_words = self.planes * ROWS;
        let holes = std::mem::take(&mut self.spares).into_iter().filter(|&slot| (slot as usize) < kept);
        for (slot, hole) in self.slots.iter_mut().filter(|slot| **slot as usize >= kept).zip(holes) {
            let from = self.start + *slot as usize * slot_words;
            self.words.copy_within(from..from + slot_words, self.start + hole as usize * slot_words);
            *slot = hole;
        }
        self.words.truncate(kept * slot_words + LINE);
        self.words.shrink_to_fit();
        self.realign(kept);
    }
}

fn to_next_line(words: &[u64]) -> usize {
    (words.as_ptr().addr() / size_of::<u64>()).wrapping_neg() % LINE
}

fn refused() -> Error {
    Error::memory("the system refused more memory").with(Remedy::SmallerBoard)
}
