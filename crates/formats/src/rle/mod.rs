//! Run-length encoded patterns, with Golly's `#CXRLE` line for position and generation.

mod body;
mod header;
mod reader;
mod writer;

pub(super) use body::{Body, Dialect};
pub(super) use header::{begins_a_header, find_header};
pub(super) use reader::read;
pub(super) use writer::write;
