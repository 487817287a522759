//! Run-length encoded patterns, with Golly's `#CXRLE` line for position and generation.

mod body;
mod reader;
mod writer;

pub(super) use body::{Body, Dialect};
pub(super) use reader::read;
pub(super) use writer::write;
