//! Golly's macrocell format: a quadtree, a node to a line. It is never expanded into cells.
//!
//! Its root lies one row lower than a centred square would, so trees move by a row on the way in and out.

mod lines;
mod reader;
mod writer;

pub use writer::Writer;

use super::Format;

pub(super) const FORMAT: Format = Format {
    name: "macrocell",
    endings: &["mc"],
    signature: Some("[M2]"),
    read: |lines, choices, _| reader::read(lines, choices),
    writer: None,
};

/// The level of the squares that a two-state file draws cell by cell.
const DRAWN_LEVEL: u32 = 3;
