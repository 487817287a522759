//! The squares of cells that quadtrees are made of.

/// A square of cells. Its level, the logarithm of its side, is known from where it is used.
pub type Id = u32;

/// The empty square, of any level.
pub const EMPTY: Id = 0;

pub const LEAF_LEVEL: u32 = 5;

/// One plane of 32 rows of 32 cells. A stored leaf may lead on to a deeper one, which holds the next plane.
pub type Leaf = [u32; 32];

/// One plane of a block of 64 by 64 cells.
pub type Rows = [u64; 64];
