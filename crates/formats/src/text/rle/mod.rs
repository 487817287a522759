//! Run-length encoded patterns, with Golly's `#CXRLE` line for position and generation.

mod body;
mod header;
mod reader;
mod writer;

pub(super) use body::{Body, Dialect};
pub(super) use header::{begins_a_header, find_header};

use super::{Cost, Format, Keeps, Writer};

pub const FORMAT: Format = Format {
    name: "RLE",
    endings: &["rle"],
    signature: None,
    read: |lines, choices, head| reader::read(lines, choices, head.text, head.hidden_header),
    writer: Some(WRITER),
};

pub const WRITER: Writer = Writer { write: writer::write, keeps: Keeps::Everything, cost: Cost::Runs, aliases: &[] };
