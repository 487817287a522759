//! Sorting a soup's cells into clusters. Two cells are in one cluster if a chain of envelope cells joins them, each of
//! which shares a neighbour with the next. So no cell ever sees two clusters at once, and each does the same alone.

use super::tiles::{BLOCKS, Tiles, WIDTH, bits_of};
use crate::isolation::Cell;
use crate::sleep::tiling::HALO;
use teem_core::board::Rect;

/// Cells that lie no further apart than this share a neighbour.
const REACH: usize = 2;

#[derive(Default)]
pub struct Clusters {
    cells: Vec<Cell>,
    ends: Vec<usize>,
}

impl Clusters {
    /// Each one's live cells, in reading order and counted from the corner of their bounds.
    pub fn iter(&self) -> impl Iterator<Item = &[Cell]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.cells[start..end])
    }

    pub(super) fn clear(&mut self) {
        self.cells.clear();
        self.ends.clear();
    }

    pub(super) fn push(&mut self, cells: &[Cell]) {
        self.cells.extend_from_slice(cells);
        self.ends.push(self.cells.len());
    }
}

/// A bit for each cell of a rectangle, in reading order. Eight bytes can be read or written from any cell on.
#[derive(Default)]
struct Bits(Vec<u8>);

impl Bits {
    #[inline(always)]
    fn bytes(&mut self, cell: usize) -> &mut [u8; 8] {
        self.0[cell / 8..].first_chunk_mut().expect("there is room after the last row")
    }

    #[inline(always)]
    fn get(&mut self, first: usize, mask: u64) -> u64 {
        u64::from_le_bytes(*self.bytes(first)) >> (first % 8) & mask
    }

    /// Sets up to 56 bits.
    #[inline(always)]
    fn set(&mut self, first: usize, bits: u64) {
        let bytes = self.bytes(first);
        *bytes = (u64::from_le_bytes(*bytes) | bits << (first % 8)).to_le_bytes();
    }

    /// Clears the bits of `mask`, and returns those that were set.
    #[inline(always)]
    fn take(&mut self, first: usize, mask: u64) -> u64 {
        let bytes = self.bytes(first);
        let word = u64::from_le_bytes(*bytes);
        *bytes = (word & !(mask << (first % 8))).to_le_bytes();
        word >> (first % 8) & mask
    }
}

#[derive(Default)]
pub(super) struct Sorter {
    pub clusters: Clusters,
    /// What has not been sorted yet. Sorting clears both, which leaves them ready for the next soup.
    envelope: Bits,
    live: Bits,
    /// The cells in a row of those.
    width: usize,
    /// Where each row begins of the blocks that have cells.
    seeds: Vec<(usize, usize)>,
    /// Envelope cells of the cluster in hand, as column and row.
    unsearched: Vec<(usize, usize)>,
    found: Vec<Cell>,
}

impl Sorter {
    pub fn add_plane(&mut self, plane: usize, tiles: &Tiles) {
        let rects = tiles.on_plane(plane).map(|(_, tile)| tile.rect(0..BLOCKS));
        let Some(bounds) = rects.reduce(Rect::union).map(|bounds| bounds.grown(REACH as i64)) else { return };
        self.width = (bounds.width() as usize).next_multiple_of(64);
        let bytes = self.width / 8 * bounds.height() as usize + 8;
        for bits in [&mut self.envelope, &mut self.live] {
            if bits.0.len() < bytes {
                bits.0 = vec![0; bytes];
            }
        }

        let mut seeds = std::mem::take(&mut self.seeds);
        for (id, tile) in tiles.on_plane(plane) {
            // A ship that has just been recalled has no envelope yet.
            for block in bits_of(tile.traced | tile.occupied) {
                let corner = tile.rect(block..block + 1).moved(-bounds.left, -bounds.top);
                let [envelope, live] = [&tiles.envelopes, &tiles.cells].map(|all| &all[id as usize][block].0);
                if envelope.iter().chain(live).fold(0, |any, row| any | row) == 0 {
                    continue;
                }
                let left = corner.left as usize;
                for (y, (envelope, live)) in (corner.top as usize..).zip(envelope.iter().zip(live)) {
                    self.envelope.set(y * self.width + left, (envelope | live) >> HALO);
                    self.live.set(y * self.width + left, live >> HALO);
                    seeds.push((left, y));
                }
            }
        }
        for (left, y) in seeds.drain(..) {
            while let unsorted @ 1.. = self.envelope.get(y * self.width + left, (1 << WIDTH) - 1) {
                let x = left + unsorted.trailing_zeros() as usize;
                self.envelope.take(y * self.width + x, 1);
                self.take_cluster(x, y);
            }
        }
        self.seeds = seeds;
    }

    /// The first cell has already been taken from the envelope.
    fn take_cluster(&mut self, x: usize, y: usize) {
        const SIDE: usize = 2 * REACH + 1;
        self.found.clear();
        self.unsearched.push((x, y));
        while let Some((x, y)) = self.unsearched.pop() {
            if self.live.take(y * self.width + x, 1) != 0 {
                self.found.push(Cell { y: y as i16, x: x as i16, state: 1 });
            }
            let (left, top) = (x - REACH, y - REACH);
            // A byte for each row of the square round the cell.
            let mut near = 0;
            for row in 0..SIDE {
                near |= self.envelope.take((top + row) * self.width + left, (1 << SIDE) - 1) << (8 * row);
            }
            while near != 0 {
                let bit = near.trailing_zeros() as usize;
                near &= near - 1;
                self.unsearched.push((left + bit % 8, top + bit / 8));
            }
        }

        // A restless soup has envelopes in which nothing is left alive.
        let Some(left) = self.found.iter().map(|cell| cell.x).min() else { return };
        self.found.sort_unstable_by_key(|cell| (cell.y as u32) << 16 | cell.x as u32);
        let top = self.found[0].y;
        for cell in &mut self.found {
            cell.x -= left;
            cell.y -= top;
        }
        self.clusters.push(&self.found);
    }
}
