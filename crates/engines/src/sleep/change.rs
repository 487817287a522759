//! Which tiles a change of cells wakes: the tile itself, and each neighbour whose halo holds some of those cells.

use super::marks::Marker;
use super::store::{Id, Tile};
use super::tiling::HALO;

/// A bit for each direction whose neighbour sees the change, and two more.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Change(u16);

const ITSELF: u16 = 1 << 8;
const DESERTED: u16 = 1 << 9;

impl Change {
    /// No change, since neither the tile nor its halo has any cells.
    pub const DESERTED: Self = Self(DESERTED);

    /// From the columns that differ: within a halo of the top, in any row, and within a halo of the bottom.
    #[inline(always)]
    pub fn of([top, any, bottom]: [u64; 3], width: u8) -> Self {
        const STRIP: u64 = (1 << HALO) - 1;
        let west = STRIP << HALO;
        let east = STRIP << width;
        let parts = [top & west, top, top & east, any & west, any & east, bottom & west, bottom, bottom & east, any];
        let mut bits = 0;
        for (bit, part) in parts.into_iter().enumerate() {
            bits |= u16::from(part != 0) << bit;
        }
        Self(bits)
    }

    pub fn is_any(self) -> bool {
        self.0 & ITSELF != 0
    }

    /// Marks the tiles that it wakes. It returns a bit for each direction in which one must first be made.
    #[inline(always)]
    pub fn wake(self, id: Id, tile: &Tile, marker: Marker<'_>) -> u8 {
        if self.is_any() {
            marker.mark(id);
            for (direction, &link) in tile.links.iter().enumerate() {
                // A branch here could not be predicted.
                marker.mark(std::hint::select_unpredictable(self.0 >> direction & 1 == 1, link, id));
            }
        }
        self.0 as u8 & tile.gaps
    }
}
