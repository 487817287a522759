//! How the GPU engine cuts a board into textures.
//!
//! A texel holds 128 cells of a row, aligned to the plane. Each tile owns a rectangle of the board,
//! and its texture adds a halo of copies all round. The step kernel treats the halo like any other
//! cells, which spoils it from the outside by the rule's range each generation; a separate pass refreshes it.
//! So the kernel knows nothing of seams or wrapping, and the board can have any size.
//! The bit planes of the cells lie one below another in each texture.

use crate::gpu::Gpu;
use teem_core::board::{AGE_PLANES, Edges, Grid, Rect};
use teem_core::rule::Rule;
use teem_engines::even_part;

/// A texel holds two to the power of this many cells. Mirrored in `shaders/texel.wgsl`.
pub(super) const TEXEL_SHIFT: u32 = 7;
pub(super) const TEXEL_BYTES: u64 = 16;

/// The cells in a word of a bitmap on the host.
pub(super) const WORD_CELLS: i64 = 64;
pub(super) const WORDS_IN_A_TEXEL: i64 = (1 << TEXEL_SHIFT) / WORD_CELLS;

/// The deepest halo for a circuit, in cells.
const DEEPEST_HALO: i64 = 64;

/// Bounds on the shape of tiles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextureLimits {
    /// The most texels in a row, at least 6.
    pub columns: i64,
    /// The most rows, at least 4 for each plane.
    pub rows: i64,
    /// The most texels in all. It keeps one dispatch short, and a tile's population within 32 bits.
    pub texels: i64,
    /// The depth of the halo in cells. For a circuit it is at most [`DEEPEST_HALO`], and for any other rule its range.
    pub halo: i64,
}

impl TextureLimits {
    pub fn of(gpu: &Gpu) -> Self {
        let limits = gpu.device.limits();
        let side = i64::from(limits.max_texture_dimension_2d);
        let texels_in_tens_of_milliseconds = match &gpu.adapter {
            adapter if adapter.is_discrete() => 1 << 24,
            adapter if adapter.is_software() => 1 << 20,
            _ => 1 << 22,
        };
        let texels_with_ages =
            limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / (AGE_PLANES as u64 * TEXEL_BYTES);
        Self {
            columns: side,
            rows: side,
            texels: texels_with_ages.min(texels_in_tens_of_milliseconds) as i64,
            halo: DEEPEST_HALO,
        }
    }

    /// Whether a texture has room for a tile with the halo that a rule needs. A tile must be as large as its
    /// neighbours' halos, and can be half as large as the largest.
    pub fn can_hold(self, rule: &Rule) -> bool {
        let halo = Self { halo: rule.range().into(), ..self };
        self.rows / rule.planes() as i64 >= 4 * halo.halo && self.columns >= halo.fewest_columns()
    }

    /// The texels that a texture has for its halo, at each end of a row.
    fn halo_texels(self) -> i64 {
        ((self.halo - 1) >> TEXEL_SHIFT) + 1
    }

    fn fewest_columns(self) -> i64 {
        4 * self.halo_texels() + 2
    }

    fn for_one_plane(self, grid: Grid, rule: &Rule) -> Self {
        let planes = rule.planes();
        let rows = self.rows / planes as i64;
        // The halos above and below may take half of the rows.
        let deepest = self.halo.min(rows / 4);
        // The seams of a twisted grid are stitched at every generation, and only a circuit takes several at a time.
        let halo = if grid.is_twisted() || rule.block().is_none() { rule.range().into() } else { deepest };
        Self { rows, texels: self.texels / planes as i64, halo, ..self }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub bounds: Rect,
    pub grid: Grid,
    pub planes: usize,
    /// For one plane.
    pub limits: TextureLimits,
    /// The tiles across the board.
    pub columns: usize,
    /// The tiles down the board.
    pub rows: usize,
}

/// The cells that a tile owns, and the texels of the plane that its texture holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub owned: Rect,
    pub texels: Rect,
}

impl Place {
    /// The position of the texture's first cell.
    pub fn origin(&self) -> [i32; 2] {
        [(self.texels.left << TEXEL_SHIFT) as i32, self.texels.top as i32]
    }
}

impl Layout {
    pub fn new(grid: Grid, rule: &Rule, limits: TextureLimits) -> Self {
        // Lower tiles would be largely halo.
        const GOOD_HEIGHT: i64 = 8192;
        let limits = limits.for_one_plane(grid, rule);
        let bounds = grid.bounds();
        let parts = |length: i64, longest: i64| (length as u64).div_ceil(longest as u64) as i64;
        let texels = bounds.blocks(TEXEL_SHIFT, 0);
        let height = (bounds.height() + 2 * limits.halo).min(GOOD_HEIGHT).min(limits.rows);
        let widest = (limits.texels / height).max(limits.fewest_columns()).min(limits.columns);
        let columns = parts(texels.width(), widest - 2 * limits.halo_texels());
        let width = parts(texels.width(), columns) + 2 * limits.halo_texels();
        let tallest = (limits.texels / width).max(4 * limits.halo).min(limits.rows);
        let rows = parts(bounds.height(), tallest - 2 * limits.halo);
        Self { bounds, grid, planes: rule.planes(), limits, columns: columns as usize, rows: rows as usize }
    }

    /// The generations that a fresh halo lasts a circuit.
    pub fn halo_life(&self) -> u32 {
        self.limits.halo as u32
    }

    /// The texels at each end of a row that can hold halo cells. A tile need not end where a texel does.
    pub fn side_texels(&self) -> i64 {
        self.limits.halo_texels() + 1
    }

    /// The texels in one plane of the largest texture.
    pub fn largest_plane_texels(&self) -> u64 {
        let across = (self.bounds.blocks(TEXEL_SHIFT, 0).width() as u64).div_ceil(self.columns as u64);
        (across + 2 * self.limits.halo_texels() as u64) * self.pitch() as u64
    }

    pub fn tiles(&self) -> usize {
        self.columns * self.rows
    }

    /// The most rows that a tile owns.
    pub fn tallest(&self) -> i64 {
        (self.bounds.height() as u64).div_ceil(self.rows as u64) as i64
    }

    /// The rows from one plane of a texture to the next, which are the same in every tile.
    pub fn pitch(&self) -> i64 {
        self.tallest() + 2 * self.limits.halo
    }

    /// Tiles are numbered in reading order.
    pub fn place(&self, tile: usize) -> Place {
        let texels = even_part(self.bounds.blocks(TEXEL_SHIFT, 0).columns(), self.columns, tile % self.columns);
        let rows = even_part(self.bounds.rows(), self.rows, tile / self.columns);
        let columns =
            self.bounds.left.max(texels.start << TEXEL_SHIFT)..self.bounds.right.min(texels.end << TEXEL_SHIFT);
        let halo = self.limits.halo;
        let margin = self.limits.halo_texels();
        Place {
            owned: Rect::spanning(columns, rows.clone()),
            texels: Rect::spanning(texels.start - margin..texels.end + margin, rows.start - halo..rows.end + halo),
        }
    }

    /// The tiles to the west and east, wrapping round.
    pub fn beside(&self, tile: usize) -> [usize; 2] {
        let first_in_row = tile - tile % self.columns;
        [self.columns - 1, 1].map(|step| first_in_row + (tile + step) % self.columns)
    }

    /// The tiles to the north and south, wrapping round.
    pub fn above_and_below(&self, tile: usize) -> [usize; 2] {
        [self.tiles() - self.columns, self.columns].map(|step| (tile + step) % self.tiles())
    }

    /// Whether any halo cell is ever alive.
    pub fn needs_halos(&self) -> bool {
        self.grid.edges != Edges::Dead || self.tiles() > 1
    }

    /// The bytes of one bit plane of the whole board.
    pub fn plane_bytes(&self) -> u64 {
        let halos = 2 * self.limits.halo_texels() as u64 * self.columns as u64;
        let width = self.bounds.blocks(TEXEL_SHIFT, 0).width() as u64 + halos;
        width * self.pitch() as u64 * self.rows as u64 * TEXEL_BYTES
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use teem_core::board::Size;

    #[test]
    fn a_half_million_square_fits_an_80_gb_card_and_its_32_bit_indices() {
        let grid = Grid::new(Size::square(524_288), Edges::Wrap);
        for side in [16_384, 32_768] {
            let limits = TextureLimits { columns: side, rows: side, texels: 1 << 24, halo: 64 };
            let layout = Layout::new(grid, &Rule::LIFE, limits);
            assert!(2 * layout.plane_bytes() < 72_000_000_000);
            let places: Vec<_> = (0..layout.tiles()).map(|tile| layout.place(tile)).collect();
            assert_eq!(places.iter().map(|place| place.owned.area()).sum::<u64>(), 1 << 38);
            assert!(places.iter().map(|place| place.texels.area() * TEXEL_BYTES).sum::<u64>() <= layout.plane_bytes());
            for (tile, Place { owned, texels }) in places.iter().enumerate() {
                assert!(texels.width() <= side && texels.height() <= layout.pitch() && layout.pitch() <= side);
                assert!(u32::try_from(owned.area()).is_ok(), "a tile's population");
                assert!(i32::try_from(texels.area() * AGE_PLANES as u64).is_ok(), "an index into its ages");
                assert_eq!(i64::from(places[tile].origin()[0]), owned.left - 128);
                let east = places[layout.beside(tile)[1]].owned;
                let south = places[layout.above_and_below(tile)[1]].owned;
                assert_eq!(((east.left - owned.right) % 524_288, east.top), (0, owned.top));
                assert_eq!(((south.top - owned.bottom) % 524_288, south.left), (0, owned.left));
            }
        }
    }
}
