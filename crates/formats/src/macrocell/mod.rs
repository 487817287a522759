//! Golly's macrocell format: a quadtree, a node to a line. It is never expanded into cells.
//!
//! Its root lies one row lower than a centred square would, so trees move by a row on the way in and out.

mod lines;
mod reader;
mod writer;

pub(super) use reader::read;
pub use writer::Writer;

/// The level of the squares that a two-state file draws cell by cell.
const DRAWN_LEVEL: u32 = 3;
